//! `fingerprints.json`: the code as it was at the save.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::sketch::{Sketch, stable_hash};
use crate::analysis::{Analysis, ComponentId, ComponentIndex};
use crate::glossary::{self, TermDeclaration};
use crate::session::Session;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprints {
    /// Every component, placed or not, and those that the session lists but the code has lost.
    pub(super) components: BTreeMap<ComponentId, Sketch>,
    /// What the session's dotted ids and ids of members stood for.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) spellings: BTreeMap<ComponentId, ComponentId>,
    /// Every declared term, reviewed or not, since a review may be typed into `glossary.json` later.
    pub(super) terms: BTreeMap<String, Declared>,
    #[serde(flatten)]
    pub(super) unknown: serde_json::Map<String, serde_json::Value>,
}

impl Fingerprints {
    /// The code as it is. What the session lists and the code lacks keeps its `previous`
    /// fingerprint, so that it is still known if it turns up elsewhere.
    pub(super) fn take(analysis: &Analysis, session: &Session, previous: &Self) -> Self {
        let indices: Vec<_> = analysis.indices().collect();
        let entries: Vec<_> = session.glossary.entries().collect();
        let declared = |identifier: &String| Some((identifier.clone(), Declared::of(analysis, identifier)?));
        let mut taken = Self {
            components: indices
                .par_iter()
                .map(|&index| (analysis[index].id.clone(), sketch(analysis, index)))
                .collect(),
            spellings: BTreeMap::new(),
            terms: entries.par_iter().filter_map(|entry| declared(&entry.identifier)).collect(),
            unknown: previous.unknown.clone(),
        };
        for id in session.listed_ids().iter().chain(session.out_of_scope.keys()) {
            let meant =
                analysis.resolve(id).map_or_else(|| previous.meaning(id), |index| &analysis[index].id);
            if meant != id {
                taken.spellings.insert(id.clone(), meant.clone());
            }
            if let Some(sketch) = previous.components.get(meant) {
                taken.components.entry(meant.clone()).or_insert(*sketch);
            }
        }
        taken
    }

    /// The component that a session's id stood for.
    pub(super) fn meaning<'a>(&'a self, id: &'a ComponentId) -> &'a ComponentId {
        self.spellings.get(id).unwrap_or(id)
    }
}

/// Of the declaration alone: imports and package lines change with every move.
pub(super) fn sketch(analysis: &Analysis, component: ComponentIndex) -> Sketch {
    let declared = &analysis[component].declared;
    Sketch::of(analysis.file_of(component).slice(declared.lines), &declared.name)
}

/// A term's most telling declarations, as `owner:text` hashes with spaces between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Declared(String);

impl Declared {
    const MAX_PLACES: usize = 4;

    fn of(analysis: &Analysis, identifier: &str) -> Option<Self> {
        let declarations = glossary::declarations(analysis, identifier);
        let mut places: Vec<_> = declarations
            .iter()
            .take(Self::MAX_PLACES)
            .map(|place| hashes(analysis, place).join(":"))
            .collect();
        places.sort();
        places.dedup();
        (!places.is_empty()).then(|| Self(places.join(" ")))
    }

    /// False if one of its owners now declares it differently, or no declaration is left as it
    /// was. Another class that takes up the same name, or drops it, changes nothing.
    pub fn still_holds(&self, analysis: &Analysis, identifier: &str) -> bool {
        let now: Vec<_> = glossary::declarations(analysis, identifier)
            .iter()
            .map(|place| hashes(analysis, place))
            .collect();
        let mut before = self.0.split(' ').filter_map(|place| place.split_once(':'));
        let is_changed = |(owner, text): (&str, &str)| {
            now.iter().any(|place| place[0] == owner) && !now.iter().any(|place| *place == [owner, text])
        };
        !before.clone().any(is_changed) && before.any(|(_, text)| now.iter().any(|place| place[1] == text))
    }
}

fn hashes(analysis: &Analysis, declaration: &TermDeclaration) -> [String; 2] {
    let owner = &analysis[declaration.place.component].declared.name;
    let text = format!("{} {}", declaration.type_name, declaration.text);
    [owner.as_str(), &text].map(|text| format!("{:08x}", stable_hash(text) as u32))
}
