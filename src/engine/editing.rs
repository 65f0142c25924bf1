//! Edits, each of them one step to undo.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::Workspace;
use crate::grouping::{self, GuessOptions, Module, ModulePath};
use crate::projection::Projection;
use crate::session::Session;

impl Workspace {
    /// Makes one undoable edit, named like "Rename Orders". An error, or no change, records nothing.
    pub fn edit<T>(
        &mut self,
        label: impl Into<String>,
        change: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let mut session = self.session().clone();
        let result = change(&mut session)?;
        self.replace(label, session);
        Ok(result)
    }

    /// Switches the projection, by name or path. The tree and the glossary stay as they are.
    pub fn set_projection(&mut self, name: Option<&str>) -> Result<()> {
        let projection = name.map(|name| Projection::find(name, &self.analysis().root)).transpose()?;
        let label = match &projection {
            Some(projection) => format!("Use projection {}", projection.name),
            None => "Use no projection".to_owned(),
        };
        self.edit(label, |session| {
            session.projection = projection.map(Arc::new);
            Ok(())
        })
    }

    /// Adds or corrects expansions; an empty one drops its word. Renames the unreviewed terms that
    /// hold them, and says how many.
    pub fn set_abbreviations(&mut self, expansions: BTreeMap<String, String>) -> Result<usize> {
        let (analysis, miner) = (self.analysis().clone(), self.miner.clone());
        let changed: Vec<_> = expansions.keys().map(|short| short.trim().to_lowercase()).collect();
        let label = match &changed[..] {
            [short] => format!("Correct the abbreviation {short}"),
            _ => format!("Correct {} abbreviations", changed.len()),
        };
        self.edit(label, |session| {
            let abbreviations = &mut session.settings_mut().abbreviations;
            abbreviations
                .extend(changed.iter().cloned().zip(expansions.values().map(|long| long.trim().to_owned())));
            Ok(miner.get(&analysis, session).rename_with(&mut session.glossary, &changed))
        })
    }

    /// New children for a module, to offer as a `TreeEdit::Regroup`. The root regroups all code in scope.
    pub fn guess_tree(&self, module: &ModulePath, granularity: i8) -> Vec<Arc<Module>> {
        let placement = self.prompts.placement();
        let mut components = placement.components_within(module);
        let mut options = GuessOptions { granularity, ..self.guess_options() };
        let guess = if module.is_root() {
            components.extend(&placement.unassigned);
            components.sort_unstable();
            grouping::first_guess(self.analysis(), &components, &self.miner(), &options).modules
        } else {
            options.max_depth =
                options.max_depth.map(|depth| depth.saturating_sub(module.depth() as u32).max(1));
            grouping::split(self.analysis(), &components, &self.miner(), &options)
        };
        placement.in_own_spelling(self.analysis(), module, &guess)
    }
}
