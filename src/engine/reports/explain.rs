//! Reading any identifier, with or without code around it.

use std::sync::Arc;

use anyhow::Result;
use serde::{Serialize, Serializer};

use crate::engine::{OpenOptions, Workspace};
use crate::glossary::{Confidence, Glossary, Miner, MiningOptions, read_abbreviations};
use crate::projection::Projection;

/// A miner to read with, and a glossary whose reviewed names beat it.
pub struct Explainer {
    miner: Arc<Miner>,
    glossary: Glossary,
}

#[derive(Serialize)]
pub struct Explanation {
    pub identifier: String,
    pub words: Vec<String>,
    pub business_name: String,
    #[serde(serialize_with = "as_number")]
    pub confidence: Confidence,
    /// The session's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub definition: String,
}

fn as_number<S: Serializer>(confidence: &Confidence, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(confidence.value())
}

/// Uses the code, and the session's abbreviations and reviewed terms, as evidence.
pub fn explainer(workspace: &Workspace) -> Explainer {
    Explainer { miner: workspace.miner(), glossary: workspace.session().glossary.clone() }
}

impl Explainer {
    /// Uses only the projection, the abbreviations and the glossary that `options` name.
    pub fn without_code(options: &OpenOptions) -> Result<Self> {
        let projection = options.projection.as_ref().map(|name| Projection::find(name, &options.path));
        let abbreviations = options.abbreviations.as_deref().map(read_abbreviations);
        let mining = MiningOptions {
            provenance: projection.transpose()?.and_then(|projection| projection.code_provenance),
            abbreviations: abbreviations.transpose()?.unwrap_or_default(),
        };
        let glossary = options.load_glossary.as_deref().map(Glossary::read).transpose()?.unwrap_or_default();
        Ok(Self { miner: Arc::new(Miner::new(Arc::default(), &mining)), glossary })
    }

    pub fn explain(&self, identifier: &str) -> Explanation {
        let reading = self.miner.read(identifier);
        // COBOL and SQL names are kept in capitals, and typed in either case.
        let held = self.glossary.get(identifier).or_else(|| self.glossary.get(&identifier.to_uppercase()));
        let (business_name, confidence) = match held {
            Some(entry) if entry.is_reviewed() => (entry.business_name.clone(), entry.confidence),
            _ => (reading.business_name, reading.confidence),
        };
        let definition = held.map(|entry| entry.definition.clone()).unwrap_or_default();
        Explanation {
            identifier: identifier.to_owned(),
            words: reading.words,
            business_name,
            confidence,
            definition,
        }
    }

    /// A line for each piece of evidence.
    pub fn evidence(&self, identifier: &str) -> Vec<String> {
        let lines = self.miner.evidence(identifier).into_iter().map(|evidence| {
            let place = evidence.place.map(|place| format!(" ({})", place.describe(self.miner.analysis())));
            format!("{}: {}{}", evidence.kind, evidence.text, place.unwrap_or_default())
        });
        lines.collect()
    }
}
