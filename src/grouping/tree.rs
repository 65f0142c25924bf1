//! Modules and the tree that they form.

use std::sync::Arc;

use anyhow::bail;
use rustc_hash::FxHashSet;

use super::file::{Layout, Wrapper};
use super::{ModuleId, ModulePath, Origins, Pattern};
use crate::base::sign_off::SignOff;
use crate::facts::{Analysis, ComponentId};

/// The deepest level that a file may hold or an edit may make.
pub(super) const MAX_DEPTH: usize = 32;

// With `Eq`, comparing two trees skips the modules that they share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    pub name: String,
    /// Its id, once a rename or a move has made that differ from its path. See [`ModuleTree::ids`].
    pub stored_id: Option<ModuleId>,
    /// As the file lists them: a parent lists its children's too.
    pub components: Vec<ComponentId>,
    pub children: Vec<Arc<Module>>,
    pub note: String,
    pub accepted: Option<SignOff>,
    /// What it catches of the code that no module lists, `match` in the file.
    pub patterns: Vec<Pattern>,
    /// Which of its own entries were placed by hand, and which are unconfirmed.
    pub origins: Origins,
    /// The folder that holds its code, `path` in the file. May be empty.
    pub folder: String,
    /// How its file spelled it. The default suits a new module.
    pub layout: Layout,
}

impl Module {
    /// A module with this code of its own, which also lists that of its children.
    pub fn new(name: impl Into<String>, own: Vec<ComponentId>, children: Vec<Arc<Self>>) -> Self {
        let mut components = own;
        components.extend(children.iter().flat_map(|child| &child.components).cloned());
        components.sort();
        components.dedup();
        Self { name: name.into(), components, children, ..Self::default() }
    }

    /// The ids that it lists and no descendant does.
    pub fn own_entries(&self) -> Vec<ComponentId> {
        let mut below = FxHashSet::default();
        visit_ids(&self.children, &mut |id| {
            below.insert(id);
        });
        self.components.iter().filter(|id| !below.contains(id)).cloned().collect()
    }
}

/// Calls `visit` with every listing in these modules and their descendants.
pub(super) fn visit_ids<'a>(modules: &'a [Arc<Module>], visit: &mut impl FnMut(&'a ComponentId)) {
    for module in modules {
        module.components.iter().for_each(&mut *visit);
        visit_ids(&module.children, visit);
    }
}

/// These modules with every id that `spell` knows in its new spelling. The modules that list none
/// of them stay shared.
pub(super) fn respelled(
    modules: &[Arc<Module>],
    spell: &impl Fn(&ComponentId) -> Option<ComponentId>,
) -> Vec<Arc<Module>> {
    let respell = |module: &Arc<Module>| {
        let children = respelled(&module.children, spell);
        let same_children = children.iter().zip(&module.children).all(|(new, old)| Arc::ptr_eq(new, old));
        if same_children && module.components.iter().all(|id| spell(id).is_none()) {
            return module.clone();
        }
        // Two ids that come to share a spelling are listed once; the file's own repeats stay.
        let mut sources = rustc_hash::FxHashMap::default();
        let components = module.components.iter().filter_map(|old| {
            let new = spell(old).unwrap_or_else(|| old.clone());
            (*sources.entry(new.clone()).or_insert(old) == old).then_some(new)
        });
        let mut components: Vec<_> = components.collect();
        if module.components.is_sorted() {
            components.sort();
        }
        let origins = module.origins.iter();
        let origins =
            origins.map(|(id, origin)| (spell(id).unwrap_or_else(|| id.clone()), origin.clone())).collect();
        Arc::new(Module { components, children, origins, ..Module::clone(module) })
    };
    modules.iter().map(respell).collect()
}

/// Cloning is cheap, and an edit copies only the modules that it touches.
/// Siblings never share a name, so a [`ModulePath`] names at most one module.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModuleTree {
    pub modules: Vec<Arc<Module>>,
    /// The keys around `module_tree`, if its file had the wrapped form.
    pub wrapper: Wrapper,
}

impl From<Vec<Arc<Module>>> for ModuleTree {
    fn from(modules: Vec<Arc<Module>>) -> Self {
        Self { modules, wrapper: Wrapper::default() }
    }
}

impl ModuleTree {
    /// In the plain form that a wiki and CodeWiki's viewer need, whatever form it was read from.
    pub fn unwrapped(&self) -> Self {
        self.modules.clone().into()
    }

    /// With the ids of CodeWiki 1, in the plain form. Ids that are dotted already, or match no
    /// code, stay as they are.
    pub fn dotted(&self, analysis: &Analysis) -> Self {
        let spell = |id: &ComponentId| {
            let component = id.as_str().contains("::").then(|| analysis.resolve(id))??;
            Some(analysis.dotted_id(component))
        };
        respelled(&self.modules, &spell).into()
    }

    /// Gives every id that `spell` knows its new spelling, when code has moved.
    pub fn respell(&mut self, spell: impl Fn(&ComponentId) -> Option<ComponentId>) {
        self.modules = respelled(&self.modules, &spell);
    }

    pub fn get(&self, path: &ModulePath) -> Option<&Arc<Module>> {
        let (mut found, mut siblings) = (None, &self.modules);
        for name in &path.0 {
            let module = siblings.iter().find(|module| module.name == *name)?;
            (found, siblings) = (Some(module), &module.children);
        }
        found
    }

    /// Every module, parents before their children.
    pub fn walk(&self) -> Vec<(ModulePath, &Arc<Module>)> {
        fn descend<'a>(
            modules: &'a [Arc<Module>],
            parent: &ModulePath,
            found: &mut Vec<(ModulePath, &'a Arc<Module>)>,
        ) {
            for module in modules {
                let path = parent.child(&module.name);
                found.push((path.clone(), module));
                descend(&module.children, &path, found);
            }
        }
        let mut found = Vec::new();
        descend(&self.modules, &ModulePath::root(), &mut found);
        found
    }

    /// The module that a user means by a path or, where it is unique, a bare name.
    /// Case counts only where it tells modules apart.
    pub fn find(&self, name: &str) -> anyhow::Result<ModulePath> {
        let wanted = ModulePath::parse(name);
        if self.get(&wanted).is_some() {
            return Ok(wanted);
        }
        let paths: Vec<_> = self.walk().into_iter().map(|(path, _)| path).collect();
        let lower = name.to_lowercase();
        let matching = |test: &dyn Fn(&ModulePath) -> bool| paths.iter().filter(|path| test(path)).collect();
        let mut found: Vec<_> =
            matching(&|path| path.name() == name || (!wanted.is_root() && path.0.ends_with(&wanted.0)));
        if found.is_empty() {
            found = matching(&|path| {
                path.name().to_lowercase() == lower || path.to_string().to_lowercase() == lower
            });
        }
        match found[..] {
            [path] => Ok(path.clone()),
            [] => match &matching(&|path| path.name().to_lowercase().contains(&lower))[..] {
                [] => bail!("there is no module \"{name}\". `codebrief group --format tree` lists them."),
                near => bail!("there is no module \"{name}\". Did you mean {}?", choices(near)),
            },
            _ => bail!("several modules are called \"{name}\". Give its path: {}.", choices(&found)),
        }
    }
}

fn choices(paths: &[&ModulePath]) -> String {
    paths.iter().take(5).map(|path| format!("\"{path}\"")).collect::<Vec<_>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_module_is_found_by_its_path_or_a_unique_name() {
        let json = r#"{"A": {"children": {"Utils": {}, "I/O": {}}}, "B": {"children": {"Utils": {}}}}"#;
        let tree = ModuleTree::parse(Path::new("t.json"), json).unwrap();
        let find = |name| tree.find(name).map_or_else(|error| error.to_string(), |path| path.to_string());
        assert_eq!(["B/Utils", "I/O"].map(find), ["B/Utils", r"A/I\/O"]);
        assert_eq!(find("b/utils"), "B/Utils");
        assert!(find("Utils").ends_with(r#"Give its path: "A/Utils" or "B/Utils"."#));
        assert!(find("til").contains("Did you mean"));
    }
}
