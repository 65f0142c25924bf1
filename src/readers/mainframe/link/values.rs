//! The names that a variable may hold, from `VALUE`s, `MOVE`s and tables of constants. The order of
//! statements is ignored, so these are possibilities.

use std::collections::BTreeSet;
use std::ops::Range;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::Catalogue;
use super::layout::Place;
use super::scope::Scope;
use crate::readers::mainframe::draft::upper;
use crate::readers::mainframe::facts::Operand;

/// The assignments and constants that are looked at for one variable.
const MOST_STEPS: usize = 20_000;
/// The same for all the variables of one file.
const MOST_STEPS_IN_ALL: usize = 500_000;
const MOST_VALUES: usize = 256;

pub struct Values<'a> {
    scope: &'a Scope<'a>,
    places: &'a [Place],
    catalogue: &'a Catalogue,
    /// Built on first use, since many components have no variable to follow.
    index: Option<Index<'a>>,
    known: FxHashMap<CompactString, Vec<CompactString>>,
    steps_left: usize,
}

#[derive(Default)]
struct Index<'a> {
    assigned: FxHashMap<&'a str, Vec<&'a Operand>>,
    declared: FxHashMap<&'a str, Vec<usize>>,
    /// The items with a `VALUE`, by record.
    constants: FxHashMap<usize, Vec<usize>>,
}

impl<'a> Values<'a> {
    pub fn new(scope: &'a Scope<'a>, places: &'a [Place], catalogue: &'a Catalogue) -> Self {
        let steps_left = MOST_STEPS_IN_ALL / catalogue.units_in_file(scope.units[0]);
        Self { scope, places, catalogue, steps_left, index: None, known: FxHashMap::default() }
    }

    /// Sorted, and only those that could be the name of a member or a file.
    pub fn of(&mut self, variable: &str) -> &[CompactString] {
        if !self.known.contains_key(variable) {
            let index = self.index.take().unwrap_or_else(|| self.build_index());
            let mut steps = 0..MOST_STEPS.min(self.steps_left);
            self.known.insert(variable.into(), self.follow(variable, &index, &mut steps));
            self.steps_left -= steps.start;
            self.index = Some(index);
        }
        &self.known[variable]
    }

    fn build_index(&self) -> Index<'a> {
        let mut index = Index::default();
        for (variable, value) in self.scope.units.iter().flat_map(|&unit| &self.catalogue[unit].flows) {
            index.assigned.entry(variable).or_default().push(value);
        }
        for (at, declared) in self.scope.items.iter().enumerate() {
            index.declared.entry(&declared.item.name).or_default().push(at);
            if !declared.item.value.is_empty() {
                index.constants.entry(self.places[at].record).or_default().push(at);
            }
        }
        index
    }

    fn follow(&self, variable: &str, index: &Index, steps: &mut Range<usize>) -> Vec<CompactString> {
        let mut found = BTreeSet::new();
        let (mut pending, mut seen) = (vec![variable], FxHashSet::from_iter([variable]));
        while let Some(variable) = pending.pop() {
            for (value, _) in index.assigned.get(variable).into_iter().flatten().zip(&mut *steps) {
                match value {
                    Operand::Literal(text) => _ = found.insert(text.clone()),
                    Operand::Variable(other) if seen.insert(other) => pending.push(other),
                    Operand::Variable(_) => {}
                }
            }
            for &at in index.declared.get(variable).into_iter().flatten().take(steps.len()) {
                steps.next();
                let constants = index.constants.get(&self.places[at].record).into_iter().flatten();
                let texts = constants
                    .flat_map(|&constant| [None].into_iter().chain(self.overlaid(at, constant).map(Some)));
                found.extend(texts.zip(&mut *steps).filter_map(|(text, _)| text));
            }
        }
        let is_name =
            |text: &CompactString| text.contains(char::is_alphabetic) && !text.contains([' ', '*', '?']);
        found.into_iter().filter(is_name).take(MOST_VALUES).collect()
    }

    /// The text that each occurrence of a variable gets from a constant in the same storage: from
    /// its own `VALUE`, or, in a menu table, from those of the items that the table redefines.
    fn overlaid(&self, variable: usize, constant: usize) -> impl Iterator<Item = CompactString> {
        let text = &self.scope.items[constant].item.value;
        let occurrences = || {
            let Place { offset, length, .. } = self.places[variable];
            let start = self.places[constant].offset?;
            let mut holders = std::iter::successors(Some(variable), |&at| self.places[at].parent);
            let table =
                holders.find_map(|at| Some((self.places[at].length?, self.scope.items[at].item.occurs?)));
            let (stride, count) = table.filter(|&(stride, _)| stride > 0).unwrap_or((1, 1));
            let (offset, length) = (offset?, usize::try_from(length?).ok()?);
            let skipped = start.saturating_sub(offset).div_ceil(stride);
            Some((skipped..count).map_while(move |number| {
                let from = offset.checked_add(number.checked_mul(stride)?)? - start;
                let rest = text.get(usize::try_from(from).ok()?..).filter(|rest| !rest.is_empty())?;
                Some(&rest[..rest.floor_char_boundary(length.min(64))])
            }))
        };
        let is_own = variable == constant;
        let others = occurrences().filter(|_| !is_own).into_iter().flatten();
        is_own.then_some(text.as_str()).into_iter().chain(others).map(|text| upper(text.trim()))
    }
}
