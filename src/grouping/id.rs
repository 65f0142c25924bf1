//! The identity of a module, which lasts through renaming and nesting.
//!
//! A module's id is the path that it had when it was made. So a tree that nobody has renamed needs no
//! ids in its file, and two people who add the same module add one.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Module, ModulePath, ModuleTree};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(String);

impl ModuleId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The id of a child that has none stored.
    fn child(&self, name: &str) -> Self {
        let name = ModulePath::root().child(name);
        Self(if self.0.is_empty() { name.to_string() } else { format!("{self}/{name}") })
    }
}

impl From<&str> for ModuleId {
    fn from(id: &str) -> Self {
        Self(id.to_owned())
    }
}

impl fmt::Display for ModuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl ModuleTree {
    /// The id of every module, in the order of [`Self::walk`]. No two are equal: a new module that
    /// takes the former name of another gets a number.
    pub fn ids(&self) -> Vec<ModuleId> {
        let walk = self.walk();
        let stored: FxHashSet<_> = walk.iter().filter_map(|(_, module)| module.stored_id.as_ref()).collect();
        let (mut ids, mut taken) = (Vec::new(), FxHashSet::default());
        let mut ancestors = vec![ModuleId::default()];
        for (path, module) in &walk {
            ancestors.truncate(path.depth());
            let wanted = module.stored_id.clone();
            let wanted = wanted.unwrap_or_else(|| ancestors[path.depth() - 1].child(&module.name));
            let (mut id, mut number) = (wanted.clone(), 1);
            while taken.contains(&id) || (stored.contains(&id) && module.stored_id.as_ref() != Some(&id)) {
                number += 1;
                id = ModuleId(format!("{wanted}#{number}"));
            }
            taken.insert(id.clone());
            ancestors.push(id.clone());
            ids.push(id);
        }
        ids
    }

    pub(super) fn id_of(&self, path: &ModulePath) -> Option<ModuleId> {
        let position = self.walk().iter().position(|(other, _)| other == path)?;
        Some(self.ids().swap_remove(position))
    }

    /// Forgets the stored ids that a module's place gives anyway, so that renaming a module and
    /// renaming it back leaves no trace.
    pub fn drop_needless_ids(&mut self) {
        fn tidied(modules: &[Arc<Module>], parent: &ModuleId) -> Vec<Arc<Module>> {
            let tidy = |module: &Arc<Module>| {
                let implied = parent.child(&module.name);
                let stored_id = module.stored_id.clone().filter(|id| *id != implied);
                let children = tidied(&module.children, stored_id.as_ref().unwrap_or(&implied));
                if stored_id == module.stored_id && children == module.children {
                    return module.clone();
                }
                Arc::new(Module { stored_id, children, ..Module::clone(module) })
            };
            modules.iter().map(tidy).collect()
        }
        self.modules = tidied(&self.modules, &ModuleId::default());
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::grouping::TreeEdit;

    #[test]
    fn a_module_keeps_its_id_through_edits_and_its_file() {
        let parse = |json: &str| ModuleTree::parse(Path::new("tree.json"), json).unwrap();
        let ids = |tree: &ModuleTree| tree.ids().iter().map(ToString::to_string).collect::<Vec<_>>();
        let rename = |from, to: &str| TreeEdit::Rename { module: ModulePath::parse(from), name: to.into() };
        let original = parse(r#"{"Sales": {"children": {"Orders": {}}}, "Stock": {}}"#);

        let mut tree = original.clone();
        tree.apply(rename("Sales", "Trade")).unwrap();
        assert_eq!(ids(&tree), ids(&original));
        let mut restored = parse(&tree.to_json());
        restored.apply(rename("Trade", "Sales")).unwrap();
        assert_eq!(restored.to_json(), original.to_json());

        tree.apply(TreeEdit::New { parent: ModulePath::root(), name: "Sales".into(), entries: vec![] })
            .unwrap();
        tree.apply(TreeEdit::Dissolve { module: ModulePath::parse("Stock") }).unwrap();
        assert_eq!(ids(&tree), ["Sales", "Sales/Orders", "Sales#2"]);
        tree.apply(TreeEdit::Merge {
            modules: vec![ModulePath::parse("Trade")],
            into: ModulePath::parse("Sales"),
        })
        .unwrap();
        assert_eq!(ids(&parse(&tree.to_json()))[1], "Sales/Orders");
    }
}
