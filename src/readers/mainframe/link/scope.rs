//! A component's data as its compiler sees it: with the copybooks copied in.

use std::borrow::Cow;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::Catalogue;
use super::constants::Constants;
use super::layout::ItemPlace;
use crate::facts::logic::FlowKind;
use crate::facts::{ComponentKind, FILLER};
use crate::readers::mainframe::facts::{Entry, Item, Operand, Replacement, ValueFlow};

// With these limits no arrangement of copybooks costs more than a fixed amount per file.
const DEEPEST_NESTING: usize = 12;
const MOST_COPIES_OF_ONE: usize = 100;
/// The items and statements that a file may copy in, shared among its programs.
const MOST_COPIED: usize = 200_000;

pub struct ScopeItem<'a> {
    /// As `REPLACING` left it.
    pub item: Cow<'a, Item>,
    /// The unit that declares it.
    pub unit: usize,
    /// The elements of a table; `u64::MAX` if their number is unknown.
    pub occurs: Option<u64>,
    /// Whether an absent copybook stands just before it.
    pub follows_gap: bool,
    /// Whether one stands just after it that may hold more of its record.
    pub precedes_gap: bool,
}

/// A 66 level.
pub struct Renaming {
    pub unit: usize,
    pub member: u32,
    pub first: CompactString,
    pub last: CompactString,
    /// How many items come before it. Its record ends with the last of them.
    pub items_before: usize,
}

#[derive(Default)]
pub struct Scope<'a> {
    pub items: Vec<ScopeItem<'a>>,
    pub renamings: Vec<Renaming>,
    constants: Constants,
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

    /// The scope of entries whose copybooks are in place already. Any `COPY` left in them is a gap.
    pub fn of_entries(entries: &'a [Entry]) -> Self {
        let mut scope = Self::default();
        entries.iter().for_each(|entry| scope.add(entry, 0));
        scope
    }

    fn copy(&mut self, unit: usize, replacing: &'a [Replacement], catalogue: &'a Catalogue) {
        self.open.push((unit, replacing));
        for entry in &catalogue[unit].entries {
            match entry {
                Entry::Copy { name, replacing } => match catalogue.copybook(self.units[0], name) {
                    Some(copybook) if self.admit(copybook, catalogue) => {
                        self.copy(copybook, replacing, catalogue)
                    }
                    None if catalogue.holds_records(self.units[0], name) => self.in_gap = true,
                    _ => self.add(entry, unit),
                },
                _ => self.add(entry, unit),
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

    fn add(&mut self, entry: &'a Entry, unit: usize) {
        match entry {
            Entry::Item(item) => self.add_item(item, unit),
            Entry::Replace(pairs) => self.replace = pairs,
            Entry::Constant { name, value } => self.constants.define(&self.replaced(name), value),
            Entry::Renames { member, first, last } => {
                let (first, last) = (self.replaced(first), self.replaced(last));
                self.renamings.push(Renaming {
                    unit,
                    member: *member,
                    first,
                    last,
                    items_before: self.items.len(),
                });
            }
            Entry::Copy { .. } => {
                self.in_gap = true;
                self.items.last_mut().into_iter().for_each(|last| last.precedes_gap = true);
            }
        }
    }

    /// The phrases that are in force, innermost first.
    fn replacings(&self) -> impl Iterator<Item = &'a [Replacement]> {
        self.open
            .iter()
            .rev()
            .map(|&(_, replacing)| replacing)
            .chain([self.replace])
            .filter(|it| !it.is_empty())
    }

    fn replaced(&self, word: &CompactString) -> CompactString {
        let mut word = word.clone();
        self.replacings().for_each(|replacing| Replacement::apply(replacing, &mut word));
        word
    }

    fn add_item(&mut self, declared: &'a Item, unit: usize) {
        let mut item = Cow::Borrowed(declared);
        if self.replacings().next().is_some() {
            let item = item.to_mut();
            for word in [&mut item.name, &mut item.redefines, &mut item.picture, &mut item.occurs] {
                *word = self.replaced(word);
            }
        }
        if item.name != declared.name {
            self.renamed.push((item.name.clone(), declared.name.clone()));
        }
        if let Some(picture) = self.constants.in_picture(&item.picture) {
            item.to_mut().picture = picture;
        }
        let occurs =
            (!item.occurs.is_empty()).then(|| self.constants.elements(&item.occurs).unwrap_or(u64::MAX));
        let follows_gap = std::mem::take(&mut self.in_gap);
        self.items.push(ScopeItem { item, unit, occurs, follows_gap, precedes_gap: false });
    }

    /// The units and member numbers of the items that are kept in a file or table: those of a record
    /// that is read or written, that such a record is moved to or from, or that a copybook calls one.
    pub fn stored(&self, places: &[ItemPlace], catalogue: &Catalogue) -> Vec<(u32, u32)> {
        let units = || self.units.iter().map(|&unit| &catalogue[unit]);
        let in_files: FxHashSet<_> = self
            .items
            .iter()
            .map(|it| &it.item)
            .filter(|it| it.is_record && it.level == 1)
            .map(|it| &it.name)
            .collect();
        let mut records: FxHashSet<_> = units().flat_map(|unit| &unit.records).collect();
        for ValueFlow { from, to, .. } in
            units().flat_map(|unit| &unit.flows).filter(|it| it.kind != FlowKind::Calculation)
        {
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
        stored.filter_map(|(it, _)| Some((it.unit as u32, it.item.member?))).collect()
    }
}
