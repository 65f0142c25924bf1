//! What changed between two versions of a system: its rules, routes, fields and tables.
//!
//! Comments and layout are no change. A changed line that none of those accounts for is listed by
//! itself, so that no change goes untold.

mod items;
mod lines;
mod matching;
mod versions;

use rayon::prelude::*;
use serde::Serialize;

use super::rules::Names;
use crate::facts::{Analysis, ComponentId, ComponentIndex};
use versions::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Removed,
    Changed,
    /// To another file.
    Moved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Rule,
    /// Any entry point.
    Route,
    Field,
    /// A table, a column, or the use of any store.
    Table,
    Other,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    #[serde(skip)]
    pub topic: Topic,
    pub change: Status,
    /// In the glossary's words. For a rule or other code, the method or paragraph that holds it.
    pub name: String,
    pub identifier: String,
    pub old: Option<String>,
    pub new: Option<String>,
    /// The words that differ between `old` and `new`, where they are few.
    pub values: Vec<ChangedValue>,
    pub component: ComponentId,
    /// In the new version, unless it was removed.
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChangedValue {
    pub old: String,
    pub new: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct ChangedComponent {
    pub id: ComponentId,
    /// In the glossary's words.
    pub name: String,
    pub identifier: String,
    pub kind: &'static str,
    pub change: Status,
    #[serde(skip)]
    pub old: Option<ComponentIndex>,
    #[serde(skip)]
    pub new: Option<ComponentIndex>,
    #[serde(skip)]
    pub changes: Vec<Change>,
}

/// The components that differ, in the order of the new version. Those that were removed come last.
pub fn changes(old: &Analysis, new: &Analysis, names: Names) -> Vec<ChangedComponent> {
    let pairs = versions::differing(old, new);
    pairs.par_iter().filter_map(|(before, after)| compared(before.as_ref(), after.as_ref(), names)).collect()
}

fn compared(old: Option<&Version>, new: Option<&Version>, names: Names) -> Option<ChangedComponent> {
    let latest = new.or(old)?;
    let change = match (old, new) {
        (None, _) => Status::Added,
        (_, None) => Status::Removed,
        (Some(old), Some(new)) if old.component().id != new.component().id => Status::Moved,
        _ => Status::Changed,
    };
    let is_whole = old.is_none() || new.is_none();
    let [before, after] =
        [old, new].map(|it| it.map(|it| items::of(it, names, is_whole)).unwrap_or_default());
    let mut pairs = matching::differing(before, after);
    if let Some((old, new)) = old.zip(new) {
        pairs.extend(lines::untold(old, new, &pairs));
    }
    let (component, declared) = (latest.component(), &latest.component().declared);
    Some(ChangedComponent {
        id: component.id.clone(),
        name: names(&declared.name, "").unwrap_or_else(|| declared.name.to_string()),
        identifier: declared.name.to_string(),
        kind: declared.kind.as_str(),
        change,
        old: old.map(|old| old.index),
        new: new.map(|new| new.index),
        changes: pairs.into_iter().filter_map(|pair| pair.into_change(&component.id)).collect(),
    })
}
