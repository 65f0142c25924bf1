//! Keeps the lists of a module's ancestors in step with its own.

use std::sync::Arc;

use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::ComponentId;
use crate::grouping::tree::visit_ids;
use crate::grouping::{Module, ModulePath, ModuleTree, Occurrence};

impl ModuleTree {
    /// Makes a module and its ancestors list `ids`. A sorted list stays sorted, so that moving an
    /// entry away and back changes no byte of the file.
    pub(super) fn list(&mut self, path: &ModulePath, ids: &[ComponentId]) -> Result<()> {
        for holder in path.upwards() {
            let added = missing_from(&self.module(&holder)?.components, ids);
            if !added.is_empty() {
                let module = self.module_mut(&holder)?;
                let was_sorted = module.components.is_sorted();
                module.components.extend(added);
                if was_sorted {
                    module.components.sort();
                }
                module.accepted = None;
            }
        }
        Ok(())
    }

    /// Takes one listing of each of `ids` from a module, on their way to `heir`.
    pub(super) fn unlist_once(
        &mut self,
        path: &ModulePath,
        ids: &[ComponentId],
        heir: &ModulePath,
    ) -> Result<()> {
        if heir.is_within(path) {
            return Ok(());
        }
        let mut left = FxHashMap::<_, usize>::default();
        for id in ids {
            *left.entry(id.clone()).or_default() += 1;
        }
        self.module_mut(path)?
            .components
            .retain(|id| left.get_mut(id).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
        self.unlist(&path.parent(), ids, heir)
    }

    /// Takes those of `ids` that no descendant lists any longer from a module and its ancestors,
    /// up to the first that holds `heir`.
    pub(super) fn unlist(&mut self, path: &ModulePath, ids: &[ComponentId], heir: &ModulePath) -> Result<()> {
        for holder in path.upwards().take_while(|holder| !heir.is_within(holder)) {
            let module = self.module_mut(&holder)?;
            let gone = absent_from(&module.children, ids);
            if !gone.is_empty() {
                module.components.retain(|id| !gone.contains(id));
                module.accepted = None;
            }
        }
        Ok(())
    }

    /// Fails unless each of `ids` is an entry of this very module or, for the root, of none.
    pub(super) fn check_entries(&self, path: &ModulePath, ids: &[ComponentId]) -> Result<()> {
        let not_below = absent_from(self.children(path)?, ids);
        if let Some(id) = ids.iter().find(|id| !not_below.contains(id)) {
            let holders = self.occurrences(std::slice::from_ref(id));
            let holder = holders.iter().map(|entry| &entry.module).find(|holder| holder.is_within(path));
            bail!("{id} is in \"{}\"; move it from there", holder.unwrap_or(path));
        }
        match self.get(path).and_then(|module| missing_from(&module.components, ids).pop()) {
            Some(id) => bail!("{id} is not in \"{path}\""),
            None => Ok(()),
        }
    }

    /// Every place where one of `ids` is a module's own entry.
    pub fn occurrences(&self, ids: &[ComponentId]) -> Vec<Occurrence> {
        let wanted: FxHashSet<_> = ids.iter().collect();
        let mut found = Vec::new();
        for (path, module) in self.walk() {
            let listed: Vec<_> = module.components.iter().filter(|id| wanted.contains(id)).cloned().collect();
            let own = absent_from(&module.children, &listed);
            let own = listed.iter().filter(|id| own.contains(id));
            found.extend(own.map(|id| Occurrence { module: path.clone(), id: id.clone() }));
        }
        found
    }
}

/// Each id that these modules or their descendants list, once.
pub(super) fn all_ids(modules: &[Arc<Module>]) -> Vec<ComponentId> {
    let (mut seen, mut ids) = (FxHashSet::default(), Vec::new());
    visit_ids(modules, &mut |id| {
        if seen.insert(id) {
            ids.push(id.clone());
        }
    });
    ids
}

/// Those of `ids` that `list` lacks, each once and in order.
pub(super) fn missing_from(list: &[ComponentId], ids: &[ComponentId]) -> Vec<ComponentId> {
    let mut missing: FxHashSet<_> = ids.iter().collect();
    for id in list {
        missing.remove(id);
    }
    ids.iter().filter(|id| missing.remove(id)).cloned().collect()
}

/// Those of `ids` that neither these modules nor their descendants list.
fn absent_from<'a>(modules: &[Arc<Module>], ids: &'a [ComponentId]) -> FxHashSet<&'a ComponentId> {
    let mut absent: FxHashSet<_> = ids.iter().collect();
    if !absent.is_empty() {
        visit_ids(modules, &mut |id| {
            absent.remove(id);
        });
    }
    absent
}
