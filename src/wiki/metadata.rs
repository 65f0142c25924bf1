//! `metadata.json`, with CodeWiki's keys and our findings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Report, git};
use crate::base::sign_off::timestamp;
use crate::grouping::ModuleTree;
use crate::prompt::Prompts;

pub const FILE: &str = "metadata.json";

#[derive(Serialize, Deserialize)]
pub struct Metadata {
    generation_info: Generation,
    statistics: Statistics,
    files_generated: Vec<String>,
    projection: Option<String>,
    /// Whether every page is current.
    complete: bool,
    findings: BTreeMap<String, Vec<String>>,
}

#[derive(Serialize, Deserialize)]
struct Generation {
    timestamp: String,
    main_model: Option<String>,
    generator_version: String,
    /// The project's name: a path on one machine would only leak from a published wiki.
    repo_path: String,
    commit_id: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Statistics {
    total_components: usize,
    leaf_nodes: usize,
    max_depth: usize,
}

impl Metadata {
    pub fn new(
        prompts: &Prompts,
        tree: &ModuleTree,
        files: Vec<String>,
        model: Option<String>,
        report: &Report,
    ) -> Self {
        let (session, modules) = (prompts.session(), tree.walk());
        let sentences = |findings: &Vec<_>| findings.iter().map(ToString::to_string).collect();
        Self {
            generation_info: Generation {
                timestamp: timestamp(),
                main_model: model,
                generator_version: env!("CARGO_PKG_VERSION").to_owned(),
                repo_path: session.settings.project.clone(),
                commit_id: git::commit_id(&prompts.analysis().root),
            },
            statistics: Statistics {
                total_components: prompts.analysis().components.len(),
                leaf_nodes: modules.iter().filter(|(_, module)| module.children.is_empty()).count(),
                max_depth: modules.iter().map(|(path, _)| path.depth()).max().unwrap_or_default(),
            },
            files_generated: files,
            projection: session.projection.as_ref().map(|projection| projection.name.clone()),
            complete: report.unwritten == 0,
            findings: report
                .findings
                .iter()
                .map(|(file, findings)| (file.clone(), sentences(findings)))
                .collect(),
        }
    }

    pub fn says_complete(text: &str) -> bool {
        serde_json::from_str::<Self>(text).is_ok_and(|metadata| metadata.complete)
    }

    /// Keeps the time, model and commit of the `earlier` file, so that a run that wrote no page leaves
    /// no diff.
    pub fn dated_as(self, earlier: &str) -> Self {
        match serde_json::from_str::<Self>(earlier) {
            Ok(earlier) => Self { generation_info: earlier.generation_info, ..self },
            Err(_) => self,
        }
    }
}
