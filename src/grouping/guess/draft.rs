//! Modules before they have names.

use super::vocabulary::Word;
use crate::facts::ComponentIndex;

/// The most children that a module is given in order to save a level.
const MOST_CHILDREN: usize = 16;

/// Why some code is together, which tells what to call it.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    /// A folder, by its name.
    Folder(String),
    /// A folder's own files and tiny folders, once its larger folders are taken out.
    Rest,
    /// The same where the tiny folders make up most of it. Holds their names, the largest first.
    Folders(Vec<String>),
    /// Its dependencies and words.
    Topic,
    /// A word that is at the heart of its names.
    Subject(Word),
    /// A stretch of one unit that is over budget.
    Stretch,
    /// Jobs, copybooks and tables that belong to no subject.
    Jobs,
    Layouts,
    Tables,
    /// Scraps that have no subject and do not use each other.
    Loose,
    Shared,
    Tests,
    Runtime,
    Boilerplate,
}

/// Units that stay together, sorted.
#[derive(Clone, Debug)]
pub struct Part {
    pub label: Label,
    pub members: Vec<usize>,
    /// The folder that it was taken out of, where no parent module stands for that folder.
    pub within: Option<String>,
}

impl Part {
    pub fn new(label: Label, members: Vec<usize>) -> Self {
        Self { label, members, within: None }
    }

    /// Has `parts`, which take its place, remember it.
    pub fn hand_down<'a>(&self, parts: impl IntoIterator<Item = &'a mut Self>) {
        let folder = if let Label::Folder(name) = &self.label { Some(name) } else { self.within.as_ref() };
        for part in parts.into_iter().filter(|part| part.within.is_none()) {
            part.within = folder.cloned();
        }
    }
}

/// For each of the sorted `members`, the position of its part.
pub fn labels(parts: &[Part], members: &[usize]) -> Vec<usize> {
    let mut labels = vec![0; members.len()];
    for (label, part) in parts.iter().enumerate() {
        for member in &part.members {
            labels[members.partition_point(|other| other < member)] = label;
        }
    }
    labels
}

#[derive(Debug)]
pub struct Draft {
    pub part: Part,
    pub children: Vec<Draft>,
    /// The code of a leaf.
    pub components: Vec<ComponentIndex>,
}

impl Draft {
    pub fn parent(part: Part, children: Vec<Self>) -> Self {
        Self { part, children, components: Vec::new() }
    }

    pub fn leaf(part: Part, components: Vec<ComponentIndex>) -> Self {
        Self { part, children: Vec::new(), components }
    }

    fn leaf_count(&self) -> usize {
        self.children.iter().map(Self::leaf_count).sum::<usize>().max(1)
    }

    /// Its children in its place, or itself if it has none.
    fn unfolded(mut self) -> Vec<Self> {
        if self.children.is_empty() {
            return vec![self];
        }
        self.part.hand_down(self.children.iter_mut().map(|child| &mut child.part));
        self.children
    }
}

/// Keeps the drafts within `levels`. Leaves are never joined, so the token limit still holds.
pub fn limit_depth(drafts: Vec<Draft>, levels: usize) -> Vec<Draft> {
    let limit = |mut draft: Draft| {
        draft.children = limit_depth(draft.children, levels.saturating_sub(1));
        if levels <= 1 { draft.unfolded() } else { vec![draft] }
    };
    drafts.into_iter().flat_map(limit).collect()
}

/// Saves levels below a top module: all of them if it has few leaves, and otherwise those that
/// stand for no folder, while there is room.
pub fn compact(draft: &mut Draft) {
    draft.children.iter_mut().for_each(compact);
    let is_small = draft.leaf_count() <= MOST_CHILDREN;
    let mut room = MOST_CHILDREN.saturating_sub(draft.children.len());
    for child in std::mem::take(&mut draft.children) {
        let added = child.children.len().saturating_sub(1);
        if is_small || (added <= room && !matches!(child.part.label, Label::Folder(_) | Label::Tests)) {
            room = room.saturating_sub(added);
            draft.children.extend(child.unfolded());
        } else {
            draft.children.push(child);
        }
    }
}
