//! Which component of the old code each one of the new code continues.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Analysis, Component, ComponentIndex, FileIndex, Lines, SourceFile};
use crate::readers::{bare_code, bare_lines};

type BareLines = Arc<Vec<(u32, String)>>;

/// A component as one version of the system has it.
pub struct Version<'a> {
    pub analysis: &'a Analysis,
    pub index: ComponentIndex,
    /// Those of its whole file.
    pub bare_lines: BareLines,
}

impl<'a> Version<'a> {
    pub fn component(&self) -> &'a Component {
        &self.analysis[self.index]
    }

    pub fn file(&self) -> &'a SourceFile {
        self.analysis.file_of(self.index)
    }

    /// These lines without comments and layout.
    pub fn bare(&self, spans: &[Lines]) -> String {
        bare_code(self.file(), &self.bare_lines, spans)
    }

    pub fn bare_line(&self, line: u32) -> Option<&str> {
        let at = self.bare_lines.binary_search_by_key(&line, |(number, _)| *number).ok()?;
        Some(&self.bare_lines[at].1)
    }

    /// The method or paragraph that holds `line`, or else the component.
    pub fn holder_of(&self, line: u32) -> &'a str {
        let declared = &self.component().declared;
        declared.operation_at(line).map_or(&declared.name, |at| &declared.members[at as usize].name)
    }
}

/// The pairs whose code differs, and the components that only one version has.
pub fn differing<'a>(
    old: &'a Analysis,
    new: &'a Analysis,
) -> Vec<(Option<Version<'a>>, Option<Version<'a>>)> {
    let mut pairs = pairs(old, new);
    let mut same_files = FxHashMap::default();
    pairs.retain(|pair| match *pair {
        (Some(before), Some(after)) if !differs_outside(old, before, new, after) => {
            let is_same = || old.file_of(before).text == new.file_of(after).text;
            !*same_files.entry(new[after].file).or_insert_with(is_same)
        }
        _ => true,
    });
    let old_lines = bare_files(old, pairs.iter().filter_map(|pair| pair.0));
    let new_lines = bare_files(new, pairs.iter().filter_map(|pair| pair.1));
    let version = |analysis: &'a Analysis, lines: &FxHashMap<FileIndex, BareLines>, index: ComponentIndex| {
        Version { analysis, index, bare_lines: lines[&analysis[index].file].clone() }
    };
    let versions = pairs.into_iter().map(|(before, after)| {
        (before.map(|it| version(old, &old_lines, it)), after.map(|it| version(new, &new_lines, it)))
    });
    let code = |version: &Version| version.bare(&version.component().spans);
    let differs = |pair: &(Option<Version>, Option<Version>)| match pair {
        (Some(before), Some(after)) => {
            differs_outside(old, before.index, new, after.index) || code(before) != code(after)
        }
        _ => true,
    };
    versions.filter(differs).collect()
}

/// Whether it has moved, or a descriptor gives it other entry points.
fn differs_outside(old: &Analysis, before: ComponentIndex, new: &Analysis, after: ComponentIndex) -> bool {
    let described = |analysis: &Analysis, component: ComponentIndex| {
        let is_descriptor =
            |path: &str| analysis.other_files.binary_search_by(|it| it.as_str().cmp(path)).is_ok();
        let entries = analysis[component].declared.entry_points.iter();
        let entries = entries.filter(|entry| entry.place.path.as_deref().is_some_and(is_descriptor));
        entries.map(|entry| (entry.kind, entry.name.clone(), entry.verb.clone())).collect::<FxHashSet<_>>()
    };
    old[before].id != new[after].id || described(old, before) != described(new, after)
}

/// By id, and then by a name and a kind that one component has lost and one gained.
fn pairs(old: &Analysis, new: &Analysis) -> Vec<(Option<ComponentIndex>, Option<ComponentIndex>)> {
    let mut unclaimed: FxHashMap<_, _> = old.indices().map(|index| (&old[index].id, index)).collect();
    let mut pairs: Vec<_> = new.indices().map(|index| (unclaimed.remove(&new[index].id), index)).collect();
    let mut namesakes = FxHashMap::<_, (Vec<ComponentIndex>, Vec<usize>)>::default();
    for &index in unclaimed.values() {
        namesakes.entry((&old[index].declared.name, old[index].declared.kind)).or_default().0.push(index);
    }
    for (at, &(_, index)) in pairs.iter().enumerate().filter(|(_, pair)| pair.0.is_none()) {
        namesakes.entry((&new[index].declared.name, new[index].declared.kind)).or_default().1.push(at);
    }
    for (gone, come) in namesakes.into_values() {
        if let (&[gone], &[come]) = (&gone[..], &come[..]) {
            pairs[come].0 = unclaimed.remove(&old[gone].id);
        }
    }
    let removed = old.indices().filter(|&index| unclaimed.contains_key(&old[index].id));
    let pairs = pairs.into_iter().map(|(before, after)| (before, Some(after)));
    pairs.chain(removed.map(|index| (Some(index), None))).collect()
}

fn bare_files(
    analysis: &Analysis,
    code: impl Iterator<Item = ComponentIndex>,
) -> FxHashMap<FileIndex, BareLines> {
    let files: FxHashSet<_> = code.map(|component| analysis[component].file).collect();
    files.into_par_iter().map(|file| (file, Arc::new(bare_lines(&analysis[file])))).collect()
}
