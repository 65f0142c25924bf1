//! `fingerprints.json`: the code as it was at the save.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::declared::{Declarations, Declared};
use super::sketch::Sketch;
use crate::facts::{Analysis, ComponentId, ComponentIndex, ComponentKind};
use crate::session::Session;

/// Goes up when a release reads code that the last one did not. A file with no number counts as 0.
const READERS: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprints {
    /// The [`READERS`] that found `components`.
    pub(super) readers: u32,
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
        let declarations = Declarations::of(analysis);
        let declared =
            |identifier: &String| Some((identifier.clone(), declarations.fingerprint(identifier)?));
        let mut taken = Self {
            readers: READERS,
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

    /// Whether the release that saved these would have passed `component` by.
    pub(super) fn could_not_hold(&self, analysis: &Analysis, component: ComponentIndex) -> bool {
        use ComponentKind::*;
        const FIRST_LANGUAGES: &str = "c cpp csharp go java javascript kotlin php python ruby rust scala typescript \
            jsp jsf cobol jcl bms csd sql natural";
        let (language, kind) = (analysis.file_of(component).language, analysis[component].declared.kind);
        let is_new_kind = matches!(kind, Routine | Package | Trigger) || language == "sql" && kind == File;
        self.readers < READERS
            && !self.components.is_empty()
            && (is_new_kind || !FIRST_LANGUAGES.split(' ').any(|first| first == language))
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
