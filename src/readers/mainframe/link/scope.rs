//! A component's data as its compiler sees it: with the copybooks copied in.

use std::borrow::Cow;

use compact_str::{CompactString, format_compact};
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::Catalogue;
use super::layout::Place;
use crate::facts::{ComponentKind, FILLER};
use crate::readers::mainframe::facts::{Entry, Item, Operand, Part, Replacement};

// With these limits no arrangement of copybooks costs more than a fixed amount per file.
const DEEPEST_NESTING: usize = 12;
const MOST_COPIES_OF_ONE: usize = 100;
/// The items and statements that a file may copy in, shared among its programs.
const MOST_COPIED: usize = 200_000;
const LONGEST_NAME: usize = 128;

pub struct ScopeItem<'a> {
    /// As `REPLACING` left it.
    pub item: Cow<'a, Item>,
    /// The unit that declares it.
    pub unit: usize,
    /// Whether an absent copybook stands just before it.
    pub follows_gap: bool,
}

#[derive(Default)]
pub struct Scope<'a> {
    pub items: Vec<ScopeItem<'a>>,
    /// The component itself, then each of its copybooks once.
    pub units: Vec<usize>,
    /// The names that `REPLACING` gave, each with the name that the copybook has.
    pub renamed: Vec<(CompactString, CompactString)>,
    /// Whether a limit was reached.
    pub is_incomplete: bool,
    /// The copybooks that are being copied, outermost first, with their replacements.
    open: Vec<(usize, &'a [Replacement])>,
    times_copied: FxHashMap<usize, usize>,
    /// The `REPLACE` statement in force.
    replace: &'a [Replacement],
    allowance: usize,
    in_gap: bool,
}

impl<'a> Scope<'a> {
    pub fn new(unit: usize, catalogue: &'a Catalogue) -> Self {
        let allowance = MOST_COPIED / catalogue.units_in_file(unit);
        let mut scope = Self { units: vec![unit], allowance, ..Self::default() };
        scope.copy(unit, &[], catalogue);
        scope
    }

    fn copy(&mut self, unit: usize, replacing: &'a [Replacement], catalogue: &'a Catalogue) {
        self.open.push((unit, replacing));
        for entry in &catalogue[unit].entries {
            match entry {
                Entry::Item(item) => self.add(item, unit),
                Entry::Replace(pairs) => self.replace = pairs,
                Entry::Copy { name, replacing } => match catalogue.copybook(self.units[0], name) {
                    Some(copybook) if self.admit(copybook, catalogue) => {
                        self.copy(copybook, replacing, catalogue)
                    }
                    _ => self.in_gap = true,
                },
            }
        }
        self.open.pop();
    }

    fn admit(&mut self, copybook: usize, catalogue: &Catalogue) -> bool {
        if self.open.iter().any(|&(open, _)| open == copybook) {
            return false;
        }
        let times = self.times_copied.entry(copybook).or_default();
        let size = catalogue[copybook].size();
        if self.open.len() > DEEPEST_NESTING || *times >= MOST_COPIES_OF_ONE || size > self.allowance {
            self.is_incomplete = true;
            return false;
        }
        if *times == 0 {
            self.units.push(copybook);
        }
        *times += 1;
        self.allowance -= size;
        true
    }

    fn add(&mut self, declared: &'a Item, unit: usize) {
        let mut item = Cow::Borrowed(declared);
        let phrases = self.open.iter().rev().map(|&(_, replacing)| replacing).chain([self.replace]);
        for replacing in phrases.filter(|replacing| !replacing.is_empty()) {
            let item = item.to_mut();
            for text in [&mut item.name, &mut item.redefines, &mut item.picture] {
                replace(text, replacing);
            }
            let is_level = |it: &&Replacement| it.part == Part::Whole && it.from.parse() == Ok(item.level);
            item.level =
                replacing.iter().find(is_level).and_then(|it| it.to.parse().ok()).unwrap_or(item.level);
        }
        if item.name != declared.name {
            self.renamed.push((item.name.clone(), declared.name.clone()));
        }
        self.items.push(ScopeItem { item, unit, follows_gap: std::mem::take(&mut self.in_gap) });
    }

    /// The units and member numbers of the items that are kept in a file or table: those of a record
    /// that is read or written, that such a record is moved to or from, or that a copybook calls one.
    pub fn stored(&self, places: &[Place], catalogue: &Catalogue) -> Vec<(usize, u32)> {
        let units = || self.units.iter().map(|&unit| &catalogue[unit]);
        let in_files: FxHashSet<_> = self
            .items
            .iter()
            .map(|it| &it.item)
            .filter(|it| it.is_record && it.level == 1)
            .map(|it| &it.name)
            .collect();
        let mut records: FxHashSet<_> = units().flat_map(|unit| &unit.records).collect();
        for (to, from) in units().flat_map(|unit| &unit.flows) {
            match from {
                Operand::Variable(from) if in_files.contains(from) => records.insert(to),
                Operand::Variable(from) if in_files.contains(to) => records.insert(from),
                _ => false,
            };
        }
        let mut is_stored = Vec::with_capacity(self.items.len());
        for (ScopeItem { item, unit, .. }, place) in self.items.iter().zip(places) {
            let is_named_so = || item.name.ends_with("-RECORD") || item.name.ends_with("-REC");
            is_stored.push(
                item.is_record
                    || records.contains(&item.name)
                    || place.parent.map_or_else(
                        || catalogue.kind(*unit) == ComponentKind::Copybook && is_named_so(),
                        |parent| is_stored[parent],
                    ),
            );
        }
        let stored =
            self.items.iter().zip(is_stored).filter(|(it, is_stored)| *is_stored && it.item.name != FILLER);
        stored.filter_map(|(it, _)| Some((it.unit, it.item.member?))).collect()
    }
}

/// Applies every tag, and the first other pair that matches.
fn replace(text: &mut CompactString, replacing: &[Replacement]) {
    for Replacement { from, to, part } in replacing {
        if text.len().max(to.len()) > LONGEST_NAME {
            return;
        }
        let replaced = match part {
            Part::Whole => (text == from).then(|| to.clone()),
            Part::Leading => text.strip_prefix(from.as_str()).map(|rest| format_compact!("{to}{rest}")),
            Part::Trailing => text.strip_suffix(from.as_str()).map(|rest| format_compact!("{rest}{to}")),
            Part::Anywhere => text.contains(from.as_str()).then(|| text.replace(from.as_str(), to).into()),
        };
        if let Some(replaced) = replaced {
            *text = replaced;
            if *part != Part::Anywhere {
                return;
            }
        }
    }
}
