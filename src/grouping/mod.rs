//! The module tree: its file, its edits, where it puts the analysed code, the first guess, and advice.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::analysis::{Analysis, ComponentId, ComponentIndex};
use crate::files::FileError;
use crate::glossary::Miner;
use crate::projection::{CodeProvenance, GroupingStyle};
use crate::sign_off::SignOff;

/// A module's names from the top down. The empty path is the root, whose page is the overview.
/// Displays as `Trading/Orders`, with `\/` for a slash in a name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModulePath(pub Vec<String>);

impl ModulePath {
    pub fn root() -> Self {
        Self::default()
    }
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }
    pub fn parse(text: &str) -> Self {
        todo!()
    }
    /// The last name, or `""` for the root.
    pub fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }
    pub fn depth(&self) -> usize {
        self.0.len()
    }
    /// The root is its own parent.
    pub fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }
    pub fn child(&self, name: &str) -> Self {
        Self([&self.0[..], &[name.to_owned()]].concat())
    }
    /// Whether this is `other` or lies below it.
    pub fn is_within(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        todo!()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub name: String,
    /// As the file lists them: a parent lists its children's too.
    pub components: Vec<ComponentId>,
    pub children: Vec<Arc<Module>>,
    pub note: String,
    pub accepted: Option<SignOff>,
}

/// Cloning is cheap, and an edit copies only the modules that it touches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModuleTree {
    pub modules: Vec<Arc<Module>>,
}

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
    /// Their code, children and notes join `into`.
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
    Accept {
        module: ModulePath,
        sign_off: Option<SignOff>,
    },
    /// Gives every occurrence of an id a new spelling, when its code has moved.
    Respell {
        from: ComponentId,
        to: ComponentId,
    },
}

impl ModuleTree {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        todo!()
    }
    pub fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        todo!()
    }
    /// An unedited tree gives the JSON value that it was read from, in the same order.
    pub fn to_json(&self) -> String {
        todo!()
    }
    /// With the ids of CodeWiki 1.
    pub fn dotted(&self, analysis: &Analysis) -> Self {
        todo!()
    }
    pub fn get(&self, path: &ModulePath) -> Option<&Arc<Module>> {
        todo!()
    }
    /// Every module, parents before their children.
    pub fn walk(&self) -> Vec<(ModulePath, &Arc<Module>)> {
        todo!()
    }
    /// The module that a user means by a path or, where it is unique, a bare name.
    pub fn find(&self, name: &str) -> anyhow::Result<ModulePath> {
        todo!()
    }
    /// Returns the path of the module that the edit made or changed. An error, worded for the
    /// user, leaves the tree as it was.
    pub fn apply(&mut self, edit: TreeEdit) -> anyhow::Result<ModulePath> {
        todo!()
    }
}

/// A tree laid over an analysis. Quick enough to rebuild after each edit of the tree.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// Parents before their children.
    pub modules: Vec<PlacedModule>,
    /// Components in scope that the tree lacks.
    pub unassigned: Vec<ComponentIndex>,
}

#[derive(Clone, Debug)]
pub struct PlacedModule {
    pub path: ModulePath,
    pub module: Arc<Module>,
    /// Positions in [`Placement::modules`].
    pub children: Vec<usize>,
    /// The ids that it lists and no descendant does, with their code; `None` is missing code.
    pub entries: Vec<(ComponentId, Option<ComponentIndex>)>,
    /// The code of `entries` that is in scope, without repeats and sorted: what its prompt shows.
    pub own: Vec<ComponentIndex>,
    /// Components in scope and their tokens, descendants included.
    pub component_count: usize,
    pub tokens: usize,
}

impl Placement {
    pub fn new<'a>(
        analysis: &Analysis,
        tree: &ModuleTree,
        out_of_scope: impl IntoIterator<Item = &'a ComponentId>,
    ) -> Self {
        todo!()
    }
    pub fn get(&self, path: &ModulePath) -> Option<&PlacedModule> {
        todo!()
    }
    /// The first module whose own code holds the component.
    pub fn home(&self, component: ComponentIndex) -> Option<&PlacedModule> {
        todo!()
    }
    /// The code of a module and its descendants, sorted; for the root, all placed code.
    pub fn components_within(&self, path: &ModulePath) -> Vec<ComponentIndex> {
        todo!()
    }
}

#[derive(Clone, Debug)]
pub struct GuessOptions {
    pub style: GroupingStyle,
    pub provenance: Option<CodeProvenance>,
    pub max_module_tokens: usize,
    pub max_depth: Option<u32>,
    /// 0 is the default; each step up gives finer modules and each step down coarser ones.
    pub granularity: i8,
}

/// Groups these components, each into exactly one leaf. `miner` reads identifiers, for the names.
pub fn first_guess(
    analysis: &Analysis,
    components: &[ComponentIndex],
    miner: &Miner,
    options: &GuessOptions,
) -> ModuleTree {
    ModuleTree::default()
}

/// Like `first_guess`, but gives at least two modules whenever there are two components.
pub fn split(
    analysis: &Analysis,
    components: &[ComponentIndex],
    miner: &Miner,
    options: &GuessOptions,
) -> Vec<Arc<Module>> {
    todo!()
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub module: ModulePath,
    /// From 0 to 1.
    pub score: f32,
    /// "7 of its 9 ties lead there".
    pub reason: String,
}

/// The modules that suit these components, best first; never empty if the tree has a leaf.
/// Quick enough for a key press.
pub fn best_fits(analysis: &Analysis, placement: &Placement, components: &[ComponentIndex]) -> Vec<Fit> {
    todo!()
}

#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// The share of its ties that stay inside, from 0 to 1.
    pub cohesion: f32,
    /// Other modules and the number of ties to them, strongest first.
    pub ties: Vec<(ModulePath, usize)>,
    /// Its own components that would fit better elsewhere.
    pub misplaced: Vec<(ComponentIndex, Fit)>,
}

/// Quick enough for a key press.
pub fn advise(analysis: &Analysis, placement: &Placement, module: &ModulePath) -> Advice {
    todo!()
}
