//! Yearly and copied versions of one program.

use std::collections::BTreeMap;

use crate::base::text::words::pieces;
use crate::facts::{Analysis, ComponentIndex, ComponentKind, Mention, paths};
use crate::grouping::graph::Sets;
use crate::grouping::weights;

/// Shorter code is alike by chance.
const FEWEST_IDENTIFIERS: usize = 30;
/// A program is compared with this many of those before it in the order of names.
const COMPARED: usize = 4;
/// What people add to the name of a copy.
const MARKS: [&str; 9] = ["backup", "bak", "copy", "new", "old", "orig", "original", "save", "v"];

/// The sets of programs in one build unit that have the same stores, nearly the same identifiers, and
/// names that differ only in digits or in a mark such as `OLD`. Each set is in the order of names.
pub fn versions(analysis: &Analysis, components: &[ComponentIndex]) -> Vec<Vec<ComponentIndex>> {
    use ComponentKind::{Class, File, Program, Subprogram};
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    for &component in components {
        let (code, path) = (&analysis[component], &analysis.file_of(component).path);
        let speaks_for_file = match code.declared.kind {
            Program | Subprogram | File => true,
            Class => code.declared.name == paths::stem(path),
            _ => false,
        };
        if speaks_for_file && !code.declared.is_test && code.mentions.len() >= FEWEST_IDENTIFIERS {
            namesakes.entry((analysis.build_unit_of(path), bare_name(path))).or_default().push(component);
        }
    }
    let mut found = Vec::new();
    for mut programs in namesakes.into_values().filter(|programs| programs.len() > 1) {
        programs.sort_by_key(|&program| paths::stem(&analysis.file_of(program).path));
        let mut sets = Sets::new(programs.len());
        for (at, &program) in programs.iter().enumerate() {
            for before in at.saturating_sub(COMPARED)..at {
                let shared = overlap(&analysis[program].mentions, &analysis[programs[before]].mentions);
                let stores = |of: ComponentIndex| analysis[of].data_access.iter().map(|access| &access.store);
                if shared >= weights::VERSION_OVERLAP && stores(program).eq(stores(programs[before])) {
                    sets.join(before, at);
                }
            }
        }
        found.extend(sets.groups(&programs).into_iter().filter(|set| set.len() > 1));
    }
    found
}

fn bare_name(path: &str) -> String {
    let words = pieces(paths::stem(path)).map(str::to_lowercase);
    words.filter(|word| !word.starts_with(char::is_numeric) && !MARKS.contains(&word.as_str())).collect()
}

/// The identifiers that both have, as a share of those that either has.
fn overlap(a: &[Mention], b: &[Mention]) -> f32 {
    let is_shared = |mention: &&Mention| b.binary_search_by_key(&mention.name, |other| other.name).is_ok();
    let shared = a.iter().filter(is_shared).count();
    shared as f32 / (a.len() + b.len() - shared) as f32
}
