//! The system at a glance, for a person who has just opened it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Workspace;
use crate::base::text::prose::first_sentence;
use crate::facts::{Analysis, EntryKind, paths};

/// A README says what the system is within this many lines, or not at all.
const README_LINES: usize = 40;
/// In bytes.
const LONGEST_DESCRIPTION: usize = 200;

#[derive(Clone, Debug)]
pub struct Overview {
    /// The sentence of its README that says what it is.
    pub description: Option<String>,
    /// Each list has the most common first. These count lines.
    pub languages: Vec<(&'static str, usize)>,
    /// Each kind as a noun, such as "route".
    pub entry_points: Vec<(&'static str, usize)>,
    pub stores: usize,
    pub top_modules: usize,
    /// Of the top modules.
    pub accepted_modules: usize,
}

pub fn overview(workspace: &Workspace) -> Overview {
    let (analysis, placement) = (workspace.analysis(), workspace.prompts().placement());
    let product = || analysis.components.iter().filter(|code| !code.declared.is_test);
    let entry_points = product().flat_map(|code| &code.declared.entry_points);
    let stores: FxHashSet<_> = product().flat_map(|code| &code.data_access).map(|it| &it.store).collect();
    let top = || placement.modules.iter().filter(|placed| placed.path.depth() == 1);
    Overview {
        description: description(analysis),
        languages: summed(analysis.files.iter().map(|file| (file.language, file.line_count as usize))),
        entry_points: summed(entry_points.map(|entry| (noun(entry.kind), 1))),
        stores: stores.len(),
        top_modules: top().count(),
        accepted_modules: top().filter(|placed| placed.module.accepted.is_some()).count(),
    }
}

fn summed<K: Ord>(counts: impl Iterator<Item = (K, usize)>) -> Vec<(K, usize)> {
    let mut sums = BTreeMap::new();
    counts.for_each(|(key, count)| *sums.entry(key).or_default() += count);
    let mut sums: Vec<_> = sums.into_iter().collect();
    sums.sort_by_key(|&(_, sum)| Reverse(sum));
    sums
}

fn noun(kind: EntryKind) -> &'static str {
    match kind {
        EntryKind::Route | EntryKind::Servlet | EntryKind::StrutsAction | EntryKind::WebSocket => "route",
        EntryKind::Transaction => "transaction",
        EntryKind::Job => "job",
        EntryKind::Schedule => "timer",
        EntryKind::Listener => "listener",
        EntryKind::Main => "main program",
        _ => "other entry point",
    }
}

fn description(analysis: &Analysis) -> Option<String> {
    let is_readme = |path: &&String| !path.contains('/') && paths::stem(path).eq_ignore_ascii_case("readme");
    let text = analysis.read_other(analysis.other_files.iter().find(is_readme)?).ok()?;
    let lines: Vec<_> = text.lines().take(README_LINES).map(str::trim).collect();
    lines.split(|line| !line.starts_with(char::is_alphabetic)).find_map(|paragraph| {
        let paragraph = paragraph.join(" ");
        let sentence = first_sentence(&paragraph);
        let defines = [" is a ", " is an "].iter().any(|verb| sentence.contains(verb));
        (defines && sentence.len() <= LONGEST_DESCRIPTION && !sentence.contains("]("))
            .then(|| sentence.replace(['*', '`'], ""))
    })
}
