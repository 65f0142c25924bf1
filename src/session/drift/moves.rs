//! Pairs components that went with components that came.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sketch::Sketch;
use crate::facts::{ComponentId, paths};
use crate::glossary::Entry;
use crate::session::Session;

/// A component that is on one side of the comparison only.
pub struct Stray {
    pub id: ComponentId,
    pub sketch: Sketch,
}

/// The path and the name in one of our ids.
pub fn split(id: &ComponentId) -> (&str, &str) {
    id.as_str().split_once("::").unwrap_or(("", id.as_str()))
}

impl Stray {
    fn path(&self) -> &str {
        split(&self.id).0
    }

    fn name(&self) -> &str {
        split(&self.id).1
    }

    fn file_name(&self) -> &str {
        paths::name(self.path())
    }

    fn extension(&self) -> &str {
        self.file_name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }
}

/// Strays are compared when `shared` gives the same for both.
struct Pass {
    shared: for<'a> fn(&'a Stray) -> [&'a str; 2],
    least_likeness: u8,
}

/// The less of its id a component kept, the more of its code it must have kept.
const PASSES: [Pass; 4] = [
    Pass { shared: |stray| [stray.name(), stray.file_name()], least_likeness: 10 },
    Pass { shared: |stray| [stray.name(), ""], least_likeness: 30 },
    Pass { shared: |stray| [stray.path(), ""], least_likeness: 60 },
    Pass { shared: |stray| [stray.extension(), ""], least_likeness: 75 },
];

/// A group with more pairs than this is not compared.
const MAX_PAIRS: usize = 100_000_000;
/// How many of its best matches a stray may fall back on, when others take them first.
const MAX_CHOICES: usize = 8;

/// The new id of each gone component that came back. No id is in two pairs.
pub fn pair(gone: &[Stray], came: &[Stray]) -> BTreeMap<ComponentId, ComponentId> {
    let mut pairs = BTreeMap::new();
    let mut taken = FxHashSet::default();
    for pass in &PASSES {
        let mut groups = FxHashMap::<_, (Vec<_>, Vec<_>)>::default();
        for stray in gone.iter().filter(|stray| !pairs.contains_key(&stray.id)) {
            groups.entry((pass.shared)(stray)).or_default().0.push(stray);
        }
        for stray in came.iter().filter(|stray| !taken.contains(&stray.id)) {
            groups.entry((pass.shared)(stray)).or_default().1.push(stray);
        }
        let mut matches: Vec<_> = groups
            .par_iter()
            .filter(|(_, (gone, came))| gone.len() * came.len() <= MAX_PAIRS)
            .flat_map(|(_, (gone, came))| gone.par_iter().flat_map_iter(|old| best_matches(old, came, pass)))
            .collect();
        matches.sort_unstable();
        for Match { old, new, .. } in matches {
            if !pairs.contains_key(old) && taken.insert(new) {
                pairs.insert(old.clone(), new.clone());
            }
        }
    }
    pairs
}

/// Sorts best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Match<'a> {
    /// Of the code, then of the ids.
    likeness: Reverse<(u8, usize)>,
    old: &'a ComponentId,
    new: &'a ComponentId,
}

fn best_matches<'a>(old: &'a Stray, came: &[&'a Stray], pass: &Pass) -> Vec<Match<'a>> {
    let least_if_renamed = old.sketch.telling_likeness();
    let compare = |new: &&'a Stray| {
        let likeness = old.sketch.likeness(&new.sketch);
        (likeness >= pass.least_likeness && (old.name() == new.name() || likeness >= least_if_renamed)).then(
            || Match {
                likeness: Reverse((likeness, shared_ends(old.id.as_str(), new.id.as_str()))),
                old: &old.id,
                new: &new.id,
            },
        )
    };
    let mut matches: Vec<_> = came.iter().filter_map(compare).collect();
    matches.sort_unstable();
    matches.truncate(MAX_CHOICES);
    matches
}

fn shared_ends(a: &str, b: &str) -> usize {
    let same = |(a, b): &(u8, u8)| a == b;
    a.bytes().zip(b.bytes()).take_while(same).count()
        + a.bytes().rev().zip(b.bytes().rev()).take_while(same).count()
}

/// Gives the session's ids their new spellings.
pub fn respell(session: &mut Session, moves: &BTreeMap<ComponentId, ComponentId>) {
    if moves.is_empty() {
        return;
    }
    session.tree.respell(|id| moves.get(id).cloned());
    let new_id = |id| moves.get(id).unwrap_or(id).clone();
    let out_of_scope = session.out_of_scope.iter().map(|(id, reason)| (new_id(id), reason.clone()));
    session.out_of_scope = Arc::new(out_of_scope.collect());
    for (entry, is_rejected) in session.glossary.clone().with_rejected() {
        match followed(entry, moves) {
            Some(entry) if is_rejected => session.glossary.put_rejected(entry),
            Some(entry) => session.glossary.put(entry),
            None => {}
        }
    }
}

/// The entry with the places where it is declared now, if any of them moved.
fn followed(entry: &Entry, moves: &BTreeMap<ComponentId, ComponentId>) -> Option<Entry> {
    fn files(ids: &[ComponentId]) -> Vec<String> {
        ids.iter().filter_map(|id| Some(id.as_str().split_once("::")?.0.to_owned())).collect()
    }
    entry.component_ids.iter().find(|id| moves.contains_key(*id))?;
    let component_ids: Vec<_> =
        entry.component_ids.iter().map(|id| moves.get(id).unwrap_or(id).clone()).collect();
    let left = files(&entry.component_ids);
    let mut source_files = files(&component_ids);
    source_files.extend(entry.source_files.iter().filter(|file| !left.contains(file)).cloned());
    source_files.sort();
    source_files.dedup();
    Some(Entry { component_ids, source_files, ..entry.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUM: &str = "def NAME(rows): return sum(row.price * row.count for row in rows if row.paid)";
    const MAIL: &str = "def NAME(user): server.send(user.address, template.render(user))";

    fn pairs(gone: &[(&str, &str)], came: &[(&str, &str)]) -> Vec<String> {
        let strays = |all: &[(&str, &str)]| -> Vec<_> {
            all.iter().map(|&(id, code)| Stray { id: id.into(), sketch: Sketch::of(code, "NAME") }).collect()
        };
        pair(&strays(gone), &strays(came)).iter().map(|(old, new)| format!("{old} {new}")).collect()
    }

    #[test]
    fn code_is_followed_under_a_new_name_in_a_new_file() {
        let came = [("b.py::notify", MAIL), ("b.py::total", SUM)];
        assert_eq!(pairs(&[("a.py::add", SUM)], &came), ["a.py::add b.py::total"]);
    }

    #[test]
    fn a_shared_name_or_a_trivial_body_is_not_enough() {
        assert!(pairs(&[("a.py::main", SUM)], &[("b.py::main", MAIL)]).is_empty());
        assert!(
            pairs(&[("a.py::one", "def NAME(x): return 1")], &[("a.py::two", "def NAME(x): return 2")])
                .is_empty()
        );
        let empty = "public class NAME {}";
        assert!(pairs(&[("A.java::A", empty)], &[("B.java::B", empty)]).is_empty());
    }

    #[test]
    fn copies_go_to_the_nearest_path() {
        let gone = [("old/eu/t.py::add", SUM), ("old/us/t.py::add", SUM)];
        let came = [("new/us/t.py::add", SUM), ("new/eu/t.py::add", SUM)];
        assert_eq!(
            pairs(&gone, &came),
            ["old/eu/t.py::add new/eu/t.py::add", "old/us/t.py::add new/us/t.py::add"]
        );
    }
}
