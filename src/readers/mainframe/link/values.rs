//! The names that a variable may hold, from `VALUE`s, `MOVE`s, `STRING`s and tables of constants. The
//! order of statements is ignored, so these are possibilities.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::Catalogue;
use super::layout::ItemPlace;
use super::scope::Scope;
use crate::facts::FILLER;
use crate::facts::logic::FlowKind;
use crate::readers::mainframe::builder::upper;
use crate::readers::mainframe::facts::{Operand, Store};

/// The assignments and constants that are looked at for one variable.
const MOST_STEPS: usize = 20_000;
/// The same for all the variables of one file.
const MOST_STEPS_IN_ALL: usize = 500_000;
const MOST_VALUES: usize = 256;

pub struct Values<'a> {
    scope: &'a Scope<'a>,
    places: &'a [ItemPlace],
    catalogue: &'a Catalogue,
    /// Built on first use, since many components have no variable to follow.
    index: OnceCell<Index<'a>>,
    known: FxHashMap<CompactString, Vec<CompactString>>,
    steps_left: usize,
}

/// Where a variable gets a value from.
enum Source<'a> {
    Text(&'a str),
    Variable(&'a str),
    Parts(&'a [Operand]),
    Unknown,
}

#[derive(Default)]
struct Index<'a> {
    assigned: FxHashMap<&'a str, Vec<Source<'a>>>,
    /// What each file is assigned to.
    files: FxHashMap<&'a str, &'a Operand>,
    declared: FxHashMap<&'a str, Vec<usize>>,
    /// The items with a `VALUE`, by record.
    constants: FxHashMap<usize, Vec<usize>>,
}

impl<'a> Values<'a> {
    pub fn new(scope: &'a Scope<'a>, places: &'a [ItemPlace], catalogue: &'a Catalogue) -> Self {
        let steps_left = MOST_STEPS_IN_ALL / catalogue.units_in_file(scope.units[0]);
        Self { scope, places, catalogue, steps_left, index: OnceCell::new(), known: FxHashMap::default() }
    }

    fn index(&self) -> &Index<'a> {
        self.index.get_or_init(|| self.build_index())
    }

    /// Sorted. In a text that is put together, `*` stands for a part that is unknown.
    pub fn texts(&mut self, variable: &str) -> &[CompactString] {
        if !self.known.contains_key(variable) {
            let mut steps = 0..MOST_STEPS.min(self.steps_left);
            self.known.insert(variable.into(), self.follow(variable, self.index(), &mut steps));
            self.steps_left -= steps.start;
        }
        &self.known[variable]
    }

    /// The texts that could be the name of a member or a file.
    pub fn names(&mut self, variable: &str) -> Vec<CompactString> {
        self.texts(variable).iter().filter(|text| !text.contains([' ', '*', '?'])).cloned().collect()
    }

    /// Names of which only a part is known, such as `OCR*`.
    pub fn patterns(&mut self, variable: &str) -> Vec<CompactString> {
        let is_pattern = |text: &&CompactString| {
            text.contains('*') && !text.contains(' ') && text.replace('*', "").len() >= 2
        };
        self.texts(variable).iter().filter(is_pattern).cloned().collect()
    }

    /// What a statement's file, queue or view is called outside the program.
    pub fn stores(&mut self, store: Store, name: &Operand) -> Vec<CompactString> {
        let assigned =
            (store == Store::DdName).then(|| self.index().files.get(name.text()).copied()).flatten();
        let variable = match assigned.unwrap_or(name) {
            Operand::Literal(name) => return vec![name.clone()],
            Operand::Variable(variable) => variable,
        };
        let mut names = self.names(variable);
        match store {
            Store::Queue => names.extend(self.patterns(variable)),
            // A CICS file in a variable that gets no value is unknown. Other names stand for themselves.
            Store::CicsFile => return names,
            _ => {}
        }
        if names.is_empty() { vec![without_device(variable).into()] } else { names }
    }

    fn build_index(&self) -> Index<'a> {
        let mut index = Index::default();
        let units = || self.scope.units.iter().map(|&unit| &self.catalogue[unit]);
        let conditions: FxHashMap<_, _> = units()
            .flat_map(|unit| &unit.conditions)
            .map(|(name, field, text)| (name, (field, text)))
            .collect();
        for flow in units().flat_map(|unit| &unit.flows) {
            let (to, from) = match (&flow.from, conditions.get(&flow.to)) {
                (_, Some(&(field, text))) => (field, Source::Text(text)),
                (Operand::Literal(text), None) => (&flow.to, Source::Text(text)),
                (Operand::Variable(other), None) if flow.kind == FlowKind::Copy => {
                    (&flow.to, Source::Variable(other))
                }
                _ => (&flow.to, Source::Unknown),
            };
            index.assigned.entry(to).or_default().push(from);
        }
        for (variable, parts) in units().flat_map(|unit| &unit.joins) {
            index.assigned.entry(variable).or_default().push(Source::Parts(parts));
        }
        index.files =
            units().flat_map(|unit| &unit.files).map(|(file, name)| (file.as_str(), name)).collect();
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
            for (source, _) in index.assigned.get(variable).into_iter().flatten().zip(&mut *steps) {
                match source {
                    Source::Text(text) => _ = found.insert((*text).into()),
                    Source::Variable(other) if seen.insert(other) => pending.push(other),
                    Source::Parts(parts) => _ = found.insert(self.joined(parts, index)),
                    _ => {}
                }
            }
            for &at in index.declared.get(variable).into_iter().flatten().take(steps.len()) {
                steps.next();
                let own = self.of_group(at, index);
                let constants = index.constants.get(&self.places[at].record).into_iter().flatten();
                let is_own_field = !own.is_empty();
                found.extend(own);
                let others =
                    constants.filter(|&&constant| !is_own_field || self.places[constant].parent != Some(at));
                let texts = others
                    .flat_map(|&constant| [None].into_iter().chain(self.overlaid(at, constant).map(Some)));
                found.extend(texts.zip(&mut *steps).filter_map(|(text, _)| text));
            }
        }
        let is_text = |text: &CompactString| text.contains(char::is_alphabetic);
        found.into_iter().filter(is_text).take(MOST_VALUES).collect()
    }

    /// The one text that a variable ever holds, if there is one: its `VALUE`, or a literal moved to it.
    fn only_text<'t>(&'t self, variable: &str, index: &'t Index) -> Option<&'t str> {
        let initial = index.declared.get(variable).map(|at| self.scope.items[at[0]].item.value.as_str());
        match (
            initial.filter(|it| !it.trim().is_empty()),
            index.assigned.get(variable).map_or(&[][..], Vec::as_slice),
        ) {
            (Some(text), []) => Some(text),
            (None, [Source::Text(text)]) => Some(text),
            _ => None,
        }
    }

    fn joined(&self, parts: &[Operand], index: &Index) -> CompactString {
        let texts = parts.iter().map(|part| match part {
            Operand::Literal(text) => text.as_str(),
            Operand::Variable(name) => self.only_text(name, index).map_or("*", str::trim),
        });
        upper(&texts.collect::<String>())
    }

    /// The texts of a group: its fields end to end, once for each literal that its first field is given.
    fn of_group(&self, group: usize, index: &Index) -> Vec<CompactString> {
        const MOST_FIELDS: usize = 8;
        let fields = (group + 1..self.places.len())
            .take_while(|&at| self.places[at].parent.is_some_and(|it| it >= group));
        let fields: Vec<usize> =
            fields.take(MOST_FIELDS).filter(|&at| !self.scope.items[at].item.picture.is_empty()).collect();
        let Some((&first, others)) = fields.split_first() else { return Vec::new() };
        let padded = |at: usize, text: &str| {
            format!("{text:0$}", self.places[at].length.map_or(0, |it| it.min(64) as usize))
        };
        let text_of = |&at: &usize| {
            let item = &self.scope.items[at].item;
            let text = if item.name == FILLER {
                Some(item.value.as_str())
            } else {
                self.only_text(&item.name, index)
            };
            text.map_or("*".to_owned(), |text| padded(at, text))
        };
        let (item, rest) = (&self.scope.items[first].item, others.iter().map(text_of).collect::<String>());
        let moved =
            index.assigned.get(item.name.as_str()).into_iter().flatten().take(MOST_VALUES).filter_map(
                |source| match source {
                    Source::Text(text) => Some(*text),
                    _ => None,
                },
            );
        let starts = moved.chain([item.value.as_str()]).filter(|text| !text.trim().is_empty());
        starts.map(|start| upper((padded(first, start) + &rest).trim_end())).collect()
    }

    /// The text that each occurrence of a variable gets from a constant in the same storage: from
    /// its own `VALUE`, or, in a menu table, from those of the items that the table redefines.
    fn overlaid(&self, variable: usize, constant: usize) -> impl Iterator<Item = CompactString> {
        let text = &self.scope.items[constant].item.value;
        let occurrences = || {
            let ItemPlace { offset, length, .. } = self.places[variable];
            let start = self.places[constant].offset?;
            let mut holders = std::iter::successors(Some(variable), |&at| self.places[at].parent);
            let table = holders.find_map(|at| Some((self.places[at].length?, self.scope.items[at].occurs?)));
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

/// The DD name in `UT-S-LOANIN`.
fn without_device(assignment: &str) -> &str {
    match assignment.rsplit_once('-') {
        Some((device, name))
            if matches!(device.rsplit('-').next(), Some("S" | "AS" | "I" | "R" | "D" | "DA" | "UT")) =>
        {
            name
        }
        _ => assignment,
    }
}
