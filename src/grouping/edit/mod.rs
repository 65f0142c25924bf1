//! Edits of the tree.
//!
//! Whatever an edit brings into a module, that module's ancestors list too. Everything else about
//! an untidy tree stays as it is. A module whose code changes loses its sign-off.

mod listing;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::tree::MAX_DEPTH;
use super::{Module, ModulePath, ModuleTree, Origin, Pattern};
use crate::base::sign_off::SignOff;
use crate::facts::ComponentId;
use listing::{all_ids, missing_from};

/// One place where an id is listed. The root stands for a component that the tree lacks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Occurrence {
    pub module: ModulePath,
    pub id: ComponentId,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TreeEdit {
    Move {
        entries: Vec<Occurrence>,
        to: ModulePath,
    },
    /// Moves entries, unless they are there already, and records how each came to be there.
    Place {
        entries: Vec<(Occurrence, Option<Origin>)>,
        to: ModulePath,
    },
    /// Sets a module's patterns, and moves nothing.
    Match {
        module: ModulePath,
        patterns: Vec<Pattern>,
    },
    /// Takes entries out of the tree.
    Remove {
        entries: Vec<Occurrence>,
    },
    New {
        parent: ModulePath,
        name: String,
        entries: Vec<Occurrence>,
    },
    Rename {
        module: ModulePath,
        name: String,
    },
    /// Their code, children, notes and patterns join `into`.
    Merge {
        modules: Vec<ModulePath>,
        into: ModulePath,
    },
    /// Gives a module these children in place of its own. Code that they leave out stays with the
    /// module. At the root it replaces the tree.
    Regroup {
        module: ModulePath,
        children: Vec<Arc<Module>>,
    },
    /// Its children and code go to its parent; a top module's code becomes unassigned.
    Dissolve {
        module: ModulePath,
    },
    /// Nests or lifts a module.
    Reparent {
        module: ModulePath,
        parent: ModulePath,
    },
    Note {
        module: ModulePath,
        note: String,
    },
    /// Accepting a module confirms what is in it.
    Accept {
        module: ModulePath,
        sign_off: Option<SignOff>,
    },
}

impl ModuleTree {
    /// Returns the path of the module that the edit made or changed. An error, worded for the
    /// user, leaves the tree as it was.
    pub fn apply(&mut self, edit: TreeEdit) -> Result<ModulePath> {
        let mut edited = self.clone();
        let changed = edited.perform(edit)?;
        ensure!(
            height(&edited.modules) <= MAX_DEPTH,
            "modules can be nested {MAX_DEPTH} levels deep at most"
        );
        edited.drop_needless_ids();
        *self = edited;
        Ok(changed)
    }

    fn perform(&mut self, edit: TreeEdit) -> Result<ModulePath> {
        match edit {
            TreeEdit::Move { entries, to } => self.move_entries(entries, &to).map(|()| to),
            TreeEdit::Place { entries, to } => self.place(entries, &to).map(|()| to),
            TreeEdit::Match { module, patterns } => {
                self.module_mut(&module)?.patterns = patterns;
                Ok(module)
            }
            TreeEdit::Remove { entries } => {
                let from = entries.first().map(|entry| entry.module.clone()).unwrap_or_default();
                self.move_entries(entries, &ModulePath::root()).map(|()| from)
            }
            TreeEdit::New { parent, name, entries } => {
                let name = valid_name(&name)?;
                let path = self.adopt(&parent, Arc::new(Module::new(name, Vec::new(), Vec::new())))?;
                self.move_entries(entries, &path).map(|()| path)
            }
            TreeEdit::Rename { module, name } => self.rename(&module, valid_name(&name)?),
            TreeEdit::Merge { modules, into } => self.merge(modules, &into).map(|()| into),
            TreeEdit::Regroup { module, children } => self.regroup(&module, children).map(|()| module),
            TreeEdit::Dissolve { module } => self.absorb(&module, &module.parent()).map(|_| module.parent()),
            TreeEdit::Reparent { module, parent } => self.reparent(&module, &parent),
            TreeEdit::Note { module, note } => {
                self.module_mut(&module)?.note = note.trim().to_owned();
                Ok(module)
            }
            TreeEdit::Accept { module, sign_off } => {
                let accepted = self.module_mut(&module)?;
                accepted.origins.retain(|_, origin| sign_off.is_none() || *origin == Origin::ByHand);
                accepted.accepted = sign_off;
                Ok(module)
            }
        }
    }

    fn move_entries(&mut self, entries: Vec<Occurrence>, to: &ModulePath) -> Result<()> {
        self.children(to)?;
        let mut sources = BTreeMap::<_, Vec<_>>::new();
        for entry in entries.into_iter().filter(|entry| entry.module != *to) {
            sources.entry(entry.module).or_default().push(entry.id);
        }
        for (from, ids) in &sources {
            self.check_entries(from, ids)?;
        }
        self.list(to, &sources.values().flatten().cloned().collect::<Vec<_>>())?;
        for (from, ids) in &sources {
            self.unlist_once(from, ids, to)?;
            if !from.is_root() {
                let origins = &mut self.module_mut(from)?.origins;
                ids.iter().for_each(|id| drop(origins.remove(id)));
            }
            self.drop_sign_off(from)?;
            self.drop_sign_off(to)?;
        }
        Ok(())
    }

    fn place(&mut self, entries: Vec<(Occurrence, Option<Origin>)>, to: &ModulePath) -> Result<()> {
        self.move_entries(entries.iter().map(|(entry, _)| entry.clone()).collect(), to)?;
        let origins = &mut self.module_mut(to)?.origins;
        for (entry, origin) in entries {
            match origin {
                Some(origin) => origins.insert(entry.id, origin),
                None => origins.remove(&entry.id),
            };
        }
        Ok(())
    }

    fn rename(&mut self, module: &ModulePath, name: &str) -> Result<ModulePath> {
        if name != module.name() {
            self.check_free(&module.parent(), name)?;
        }
        self.keep_id(module)?;
        self.module_mut(module)?.name = name.to_owned();
        Ok(module.parent().child(name))
    }

    fn merge(&mut self, mut modules: Vec<ModulePath>, into: &ModulePath) -> Result<()> {
        self.module(into)?;
        modules.retain(|module| module != into);
        modules.sort();
        modules.dedup();
        // Descendants go first, while their paths still hold.
        modules.sort_by_key(|module| std::cmp::Reverse(module.depth()));
        for module in &modules {
            ensure!(!into.is_within(module), "\"{module}\" cannot be merged into a module that it holds");
            let note = self.absorb(module, into)?.note.clone();
            let target = self.module_mut(into)?;
            if !target.note.contains(&note) {
                target.note = format!("{}\n\n{note}", target.note).trim().to_owned();
            }
        }
        Ok(())
    }

    /// Removes a module, and gives its code and children to `heir`.
    fn absorb(&mut self, path: &ModulePath, heir: &ModulePath) -> Result<Arc<Module>> {
        for child in self.module(path)?.children.clone() {
            self.keep_id(&path.child(&child.name))?;
        }
        let (module, position) = self.detach(path, heir)?;
        let siblings = self.children_mut(heir)?;
        let start = if *heir == path.parent() { position } else { siblings.len() };
        for (offset, child) in module.children.iter().enumerate() {
            let mut child = child.clone();
            while siblings.iter().any(|sibling| sibling.name == child.name) {
                Arc::make_mut(&mut child).name = format!("{} ({})", child.name, module.name);
            }
            siblings.insert(start + offset, child);
        }
        if !heir.is_root() {
            let target = self.module_mut(heir)?;
            target.origins.extend(module.origins.clone());
            let added = module.patterns.iter().filter(|pattern| !target.patterns.contains(pattern));
            target.patterns.extend(added.cloned().collect::<Vec<_>>());
        }
        self.drop_sign_off(heir)?;
        Ok(module)
    }

    fn reparent(&mut self, path: &ModulePath, parent: &ModulePath) -> Result<ModulePath> {
        self.module(path)?;
        ensure!(!parent.is_within(path), "\"{path}\" cannot be nested in itself");
        if *parent == path.parent() {
            return Ok(path.clone());
        }
        self.keep_id(path)?;
        let (module, _) = self.detach(path, parent)?;
        let moved = self.adopt(parent, module)?;
        // A lifted module stays beside the one that it left.
        if path.is_within(parent) {
            let siblings = self.children_mut(parent)?;
            let left = siblings.iter().position(|sibling| sibling.name == path.0[parent.depth()]);
            siblings[left.map_or(0, |position| position + 1)..].rotate_right(1);
        }
        Ok(moved)
    }

    fn regroup(&mut self, path: &ModulePath, children: Vec<Arc<Module>>) -> Result<()> {
        check_names(&children)?;
        if path.is_root() {
            self.modules = children;
            return Ok(());
        }
        let held = all_ids(std::slice::from_ref(self.module(path)?));
        let claimed = missing_from(&held, &all_ids(&children));
        let taken = self.occurrences(&claimed);
        self.move_entries(taken, path)?;
        self.list(path, &[held, claimed].concat())?;
        let module = self.module_mut(path)?;
        if module.children != children {
            all_ids(&children).iter().for_each(|id| drop(module.origins.remove(id)));
            (module.children, module.accepted) = (children, None);
        }
        Ok(())
    }

    /// Takes a module out of the tree, with its position among its siblings. Its code comes to be
    /// listed by `heir`.
    fn detach(&mut self, path: &ModulePath, heir: &ModulePath) -> Result<(Arc<Module>, usize)> {
        let ids = all_ids(std::slice::from_ref(self.module(path)?));
        self.list(heir, &ids)?;
        let siblings = self.children_mut(&path.parent())?;
        let position = position_of(siblings, path)?;
        let module = siblings.remove(position);
        self.unlist(&path.parent(), &ids, heir)?;
        Ok((module, position))
    }

    fn adopt(&mut self, parent: &ModulePath, module: Arc<Module>) -> Result<ModulePath> {
        self.check_free(parent, &module.name)?;
        let path = parent.child(&module.name);
        self.children_mut(parent)?.push(module);
        Ok(path)
    }

    fn check_free(&self, parent: &ModulePath, name: &str) -> Result<()> {
        if self.children(parent)?.iter().any(|sibling| sibling.name == name) {
            bail!(
                "there is already a module \"{}\". Choose another name, or merge them.",
                parent.child(name)
            );
        }
        Ok(())
    }

    /// Stores the id of a module whose path is about to change.
    fn keep_id(&mut self, path: &ModulePath) -> Result<()> {
        self.module_mut(path)?.stored_id = self.id_of(path);
        Ok(())
    }

    fn drop_sign_off(&mut self, path: &ModulePath) -> Result<()> {
        if self.get(path).is_some_and(|module| module.accepted.is_some()) {
            self.module_mut(path)?.accepted = None;
        }
        Ok(())
    }

    fn module(&self, path: &ModulePath) -> Result<&Arc<Module>> {
        self.get(path).with_context(|| no_module(path))
    }

    fn children(&self, path: &ModulePath) -> Result<&[Arc<Module>]> {
        Ok(if path.is_root() { &self.modules } else { &self.module(path)?.children })
    }

    pub fn module_mut(&mut self, path: &ModulePath) -> Result<&mut Module> {
        ensure!(!path.is_root(), no_module(path));
        let siblings = self.children_mut(&path.parent())?;
        let position = position_of(siblings, path)?;
        Ok(Arc::make_mut(&mut siblings[position]))
    }

    fn children_mut(&mut self, path: &ModulePath) -> Result<&mut Vec<Arc<Module>>> {
        Ok(if path.is_root() { &mut self.modules } else { &mut self.module_mut(path)?.children })
    }
}

fn position_of(siblings: &[Arc<Module>], path: &ModulePath) -> Result<usize> {
    siblings.iter().position(|module| module.name == path.name()).with_context(|| no_module(path))
}

fn no_module(path: &ModulePath) -> String {
    if path.is_root() { "choose a module first".to_owned() } else { format!("there is no module \"{path}\"") }
}

fn valid_name(name: &str) -> Result<&str> {
    let name = name.trim();
    ensure!(!name.is_empty(), "a module needs a name");
    ensure!(!name.contains(char::is_control), "a module's name must be one line of text");
    Ok(name)
}

fn check_names(siblings: &[Arc<Module>]) -> Result<()> {
    let mut names = rustc_hash::FxHashSet::default();
    for module in siblings {
        ensure!(names.insert(&module.name), "two modules side by side are called \"{}\"", module.name);
        check_names(&module.children)?;
    }
    Ok(())
}

fn height(modules: &[Arc<Module>]) -> usize {
    modules.iter().map(|module| 1 + height(&module.children)).max().unwrap_or(0)
}
