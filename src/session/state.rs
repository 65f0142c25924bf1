//! What a session holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::clash::Clash;
use super::threads::Threads;
use crate::facts::{Analysis, ComponentId, Corrections};
use crate::glossary::Glossary;
use crate::glossary::definitions::SessionContext;
use crate::grouping::{ModulePath, ModuleTree, Occurrence, Placement, TreeEdit};
use crate::projection::Projection;

/// Everything that a person has decided. Cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    pub settings: Arc<Settings>,
    pub projection: Option<Arc<Projection>>,
    /// The user's prompt templates by file name, in place of the built-in ones.
    pub templates: Arc<BTreeMap<String, String>>,
    pub tree: ModuleTree,
    pub glossary: Glossary,
    /// Components that enter no prompt, with the reason.
    pub out_of_scope: Arc<BTreeMap<ComponentId, String>>,
    pub threads: Arc<Threads>,
    /// What merges have left for a person to settle.
    pub clashes: Arc<Vec<Clash>>,
}

/// Each field is a key of `session.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The code base's name in prompts. It is saved, so that a clone under another name agrees.
    pub project: String,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Paths or modules that the pages should treat in more depth.
    pub focus: Vec<String>,
    pub keep_generated: bool,
    pub encoding: Option<String>,
    pub mask: Vec<String>,
    pub instructions: String,
    /// What the pages are written in, such as "Dutch". Empty leaves it to the model.
    pub language: String,
    pub doc_type: Option<DocType>,
    pub max_token_per_module: usize,
    pub max_token_per_leaf_module: usize,
    pub max_depth: Option<u32>,
    pub granularity: i8,
    pub tools: bool,
    pub abbreviations: BTreeMap<String, String>,
    pub corrections: Corrections,
    pub context: SessionContext,
    /// The context strategies for threads. Empty leaves the choice to the projection.
    pub context_strategies: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            project: String::new(),
            include: Vec::new(),
            exclude: Vec::new(),
            focus: Vec::new(),
            keep_generated: false,
            encoding: None,
            mask: Vec::new(),
            instructions: String::new(),
            language: String::new(),
            doc_type: None,
            max_token_per_module: 36_369,
            max_token_per_leaf_module: 16_000,
            max_depth: None,
            granularity: 0,
            tools: true,
            abbreviations: BTreeMap::new(),
            corrections: Corrections::new(),
            context: SessionContext::default(),
            context_strategies: Vec::new(),
        }
    }
}

impl Settings {
    /// The first key whose value is out of range, and what is wrong with it.
    pub(super) fn fault(&self) -> Option<(&'static str, &'static str)> {
        const POSITIVE: &str = "must be 1 or more";
        let checks = [
            (self.max_token_per_module == 0, ("max_token_per_module", POSITIVE)),
            (self.max_token_per_leaf_module == 0, ("max_token_per_leaf_module", POSITIVE)),
            (self.max_depth == Some(0), ("max_depth", POSITIVE)),
            (!(-3..=3).contains(&self.granularity), ("granularity", "must be from -3 to 3")),
        ];
        checks.into_iter().find_map(|(failed, fault)| failed.then_some(fault))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum DocType {
    Api,
    Architecture,
    UserGuide,
    Developer,
}

impl Session {
    pub fn settings_mut(&mut self) -> &mut Settings {
        Arc::make_mut(&mut self.settings)
    }

    /// The depth limit that the settings or the projection ask for.
    pub fn max_depth(&self) -> Option<u32> {
        self.settings.max_depth.or_else(|| self.projection.as_ref()?.max_depth_override)
    }

    pub fn placement(&self, analysis: &Analysis) -> Placement {
        Placement::new(analysis, &self.tree, self.out_of_scope.keys())
    }

    /// The modules that nobody has accepted. Accepting a parent does not accept its children.
    pub fn unaccepted_modules(&self) -> Vec<ModulePath> {
        let modules = self.tree.walk().into_iter();
        modules.filter(|(_, module)| module.accepted.is_none()).map(|(path, _)| path).collect()
    }

    /// Every id in the tree, as the tree spells it.
    pub(super) fn listed_ids(&self) -> FxHashSet<ComponentId> {
        self.tree.walk().into_iter().flat_map(|(_, module)| module.components.iter().cloned()).collect()
    }

    /// Applies an edit to the tree. An out-of-scope id that it places comes back in scope.
    pub fn edit_tree(&mut self, edit: TreeEdit) -> anyhow::Result<ModulePath> {
        let placed = match &edit {
            TreeEdit::Move { entries, .. } | TreeEdit::New { entries, .. } => entries.clone(),
            TreeEdit::Place { entries, .. } => entries.iter().map(|(entry, _)| entry.clone()).collect(),
            _ => Vec::new(),
        };
        let path = self.tree.apply(edit)?;
        for entry in placed {
            if self.out_of_scope.contains_key(&entry.id) {
                Arc::make_mut(&mut self.out_of_scope).remove(&entry.id);
            }
        }
        Ok(path)
    }

    /// Takes these entries out of the tree, and records why they enter no prompt.
    pub fn set_out_of_scope(&mut self, entries: &[Occurrence], reason: &str) -> anyhow::Result<()> {
        let listed: Vec<_> = entries.iter().filter(|entry| !entry.module.is_root()).cloned().collect();
        if !listed.is_empty() {
            self.tree.apply(TreeEdit::Remove { entries: listed })?;
        }
        let reasons = entries.iter().map(|entry| (entry.id.clone(), reason.trim().to_owned()));
        Arc::make_mut(&mut self.out_of_scope).extend(reasons);
        Ok(())
    }
}
