//! Edges from plain components to what they name, and to them from the code that names them.

use compact_str::CompactString;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Named;
use crate::facts::lines::LineIndex;
use crate::facts::{Analysis, ComponentIndex, ComponentKind, DependencyKind, Edge, FileIndex, Place, paths};
use crate::readers::found::{Fact, Found};

/// Of more components with one name, none is taken to be meant.
const MOST_NAMESAKES: usize = 32;

/// Components by their names in upper case.
struct Targets<'a> {
    analysis: &'a Analysis,
    by_name: FxHashMap<CompactString, Vec<ComponentIndex>>,
}

pub fn link(analysis: &Analysis, plain: &[(ComponentIndex, Vec<Named>)]) -> Found {
    let mut found = Found::default();
    if plain.is_empty() {
        return found;
    }
    let mut targets = Targets { analysis, by_name: FxHashMap::default() };
    for index in analysis.indices() {
        targets.by_name.entry(analysis[index].declared.name.to_uppercase()).or_default().push(index);
    }
    let outgoing = plain.par_iter().flat_map_iter(|(from, named)| {
        named.iter().filter_map(|named| Some((*from, Fact::Edge(targets.edge(*from, named)?))))
    });
    found.facts.par_extend(outgoing);

    let is_plain = |index: ComponentIndex| analysis.file_of(index).profile().is_plain;
    for missing in &analysis.unresolved {
        if let Some(target) = targets.nearest(missing.from, paths::stem(&missing.name), is_plain) {
            found.add(missing.from, Fact::Edge(Edge::new(target, missing.kind, Place::at(missing.line))));
            found.resolved.push(missing.clone());
        }
    }
    let extensions = plain.iter().map(|(index, _)| paths::extension(&analysis.file_of(*index).path));
    let endings: FxHashSet<String> =
        extensions.filter(|it| !it.is_empty()).map(|it| format!(".{it}")).collect();
    let files = (0..analysis.files.len() as u32).into_par_iter().map(FileIndex);
    let parsed = files.filter(|&file| !analysis[file].profile().is_plain);
    found.facts.par_extend(parsed.flat_map_iter(|file| targets.file_names_in(file, &endings)));
    found
}

impl Targets<'_> {
    fn nearest(
        &self,
        from: ComponentIndex,
        name: &str,
        is_wanted: impl Fn(ComponentIndex) -> bool,
    ) -> Option<ComponentIndex> {
        let named = self
            .by_name
            .get(&CompactString::from(name).to_uppercase())
            .filter(|it| it.len() <= MOST_NAMESAKES)?;
        let path = |index| self.analysis.file_of(index).path.as_str();
        // Of two that share as many folders with `from`, the one beside it is meant.
        let rank = |&index: &ComponentIndex| {
            (
                paths::closeness(path(from), path(index)),
                std::cmp::Reverse((path(index).matches('/').count(), index)),
            )
        };
        named.iter().copied().filter(|&index| is_wanted(index)).max_by_key(rank)
    }

    fn edge(&self, from: ComponentIndex, Named { word, kind, line }: &Named) -> Option<Edge> {
        let analysis = self.analysis;
        let is_meant = |index: ComponentIndex| {
            let declared = &analysis[index].declared;
            let ignores_case = [from, index].iter().any(|&it| analysis.file_of(it).profile().ignores_case);
            // Too many functions are called `main`, `init` or `log`.
            let is_common = declared.kind == ComponentKind::Function && word.chars().all(char::is_lowercase);
            let is_cut_off = analysis.is_mainframe(from)
                && !analysis.is_mainframe(index)
                && *kind == DependencyKind::Mentions;
            (declared.name == *word || ignores_case)
                && (!declared.is_test || analysis[from].declared.is_test)
                && !(is_common && *kind == DependencyKind::Mentions)
                && !is_cut_off
        };
        let target = self.nearest(from, word, is_meant)?;
        Some(Edge { inferred: true, ..Edge::new(target, *kind, Place::at(*line)) })
    }

    /// Where a file that has a reader names a plain one, as in `load("Promo.drl")`.
    fn file_names_in(&self, file: FileIndex, endings: &FxHashSet<String>) -> Vec<(ComponentIndex, Fact)> {
        let (analysis, text) = (self.analysis, &self.analysis[file].text);
        let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
        let (mut facts, mut lines) = (Vec::new(), None);
        let mut ends: Vec<_> =
            endings.iter().flat_map(|ending| text.match_indices(ending.as_str())).collect();
        ends.sort_unstable();
        for (at, ending) in ends {
            // Only a quoted name counts, since `order.do` may as well be a member.
            if !text[at + ending.len()..].starts_with(['"', '\'', ' ']) {
                continue;
            }
            let start = text[..at].trim_end_matches(is_in_name).len();
            let (stem, name) = (&text[start..at], &text[start..at + ending.len()]);
            let is_that_file = |index| paths::name(&analysis.file_of(index).path) == name;
            if !text[..start].ends_with(['"', '\'', '/', '\\', ':'])
                || !self.by_name.contains_key(&CompactString::from(stem).to_uppercase())
            {
                continue;
            }
            let line = lines.get_or_insert_with(|| LineIndex::new(text)).line_at(at);
            let holds =
                |&index: &ComponentIndex| analysis[index].spans.iter().any(|span| span.contains(line));
            if let Some(from) = analysis.components_in(file).find(holds)
                && let Some(target) = self.nearest(from, stem, is_that_file)
            {
                let edge =
                    Edge { inferred: true, ..Edge::new(target, DependencyKind::Mentions, Place::at(line)) };
                facts.push((from, Fact::Edge(edge)));
            }
        }
        facts
    }
}
