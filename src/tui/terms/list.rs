//! The rows of the glossary pane: concepts, each of which opens into its spellings and values.

use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text::fuzzy;
use crate::engine::{Difference, Entry, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// A position among the terms.
    pub term: usize,
    /// A position among the concept's entries, unless this is the concept's own row.
    pub entry: Option<usize>,
}

/// How far the review has come. Rejected concepts count for neither side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub concepts: i64,
    pub reviewed: i64,
    uses: i64,
    reviewed_uses: i64,
}

impl Tally {
    /// The share of the code's uses that a person has reviewed. It is rounded down, and has as many
    /// decimals as it takes for a first review to show.
    pub fn share(self) -> String {
        match 1000 * self.reviewed_uses / self.uses.max(1) {
            0 if self.reviewed_uses > 0 => "<0.1%".to_owned(),
            thousandths @ (0 | 1000) => format!("{}%", thousandths / 10),
            thousandths => format!("{}.{}%", thousandths / 10, thousandths % 10),
        }
    }

    /// Counts a term in or, with a `sign` of -1, out.
    fn add(&mut self, term: &Term, sign: i64) {
        let count = sign * i64::from(!term.is_rejected);
        let reviewed = count * i64::from(term.concept.main().is_reviewed());
        self.concepts += count;
        self.uses += count * i64::from(term.uses);
        self.reviewed += reviewed;
        self.reviewed_uses += reviewed * i64::from(term.uses);
    }
}

#[derive(Default)]
pub struct TermList {
    /// Every concept of the scope, in order.
    pub terms: Vec<Term>,
    pub rows: Vec<Row>,
    pub tally: Tally,
    /// The position of each entry's term.
    homes: FxHashMap<CompactString, usize>,
    /// The identifier and the business name of each entry that the selection admits, with the
    /// position of its term. Filtering these copies spares a cache miss for each.
    names: Vec<(usize, [CompactString; 2])>,
    /// The positions of the terms that are selected and match the filter.
    matching: Vec<usize>,
    /// Each concept that is open, by its first spelling.
    open: FxHashSet<String>,
}

impl TermList {
    pub fn fill(&mut self, terms: Vec<Term>, admits: impl Fn(&Term) -> bool) {
        (self.tally, self.homes, self.names) = Default::default();
        for (at, term) in terms.iter().enumerate() {
            self.tally.add(term, 1);
            self.homes
                .extend(term.concept.entries().map(|entry| (CompactString::new(&entry.identifier), at)));
            if admits(term) {
                self.names.extend(term.concept.entries().map(|entry| (at, names_of(entry))));
            }
        }
        self.terms = terms;
    }

    /// Follows an edit, with work only for what it changed. `now` gives an entry and whether it is
    /// rejected. False if the list must be filled anew: an entry came, went or changed its concept.
    pub fn follow(&mut self, edit: &Difference, now: impl Fn(&str) -> Option<(Arc<Entry>, bool)>) -> bool {
        let home = |identifier: &String| self.homes.get(identifier.as_str()).copied();
        let touched: FxHashSet<usize> = edit.terms.iter().filter_map(home).collect();
        // A concept that comes back also brings the spellings that this scope does not list.
        let keys: FxHashSet<&str> =
            touched.iter().map(|&at| self.terms[at].concept.main().concept_key()).collect();
        let mut unlisted = edit.new_terms.iter().filter(|new| home(new).is_none()).filter_map(|new| now(new));
        if unlisted.any(|(entry, _)| !keys.contains(entry.concept_key())) {
            return false;
        }
        touched.into_iter().all(|at| self.refresh(at, &now))
    }

    fn refresh(&mut self, at: usize, now: impl Fn(&str) -> Option<(Arc<Entry>, bool)>) -> bool {
        let (mut term, mut are_rejected) = (self.terms[at].clone(), None);
        for entry in term.concept.spellings.iter_mut().chain(&mut term.concept.values) {
            match now(&entry.identifier) {
                Some((new, is_rejected))
                    if new.link == entry.link && *are_rejected.get_or_insert(is_rejected) == is_rejected =>
                {
                    *entry = new;
                }
                _ => return false,
            }
        }
        term.is_rejected = are_rejected == Some(true);
        self.tally.add(&self.terms[at], -1);
        self.tally.add(&term, 1);
        let first = self.names.partition_point(|(other, _)| *other < at);
        let own = self.names[first..].iter_mut().take_while(|(other, _)| *other == at);
        own.zip(term.concept.entries()).for_each(|((_, names), entry)| *names = names_of(entry));
        self.terms[at] = term;
        true
    }

    pub fn filter(&mut self, filter: &str) {
        let ranked = fuzzy::rank(filter, &self.names, |(_, names)| names.each_ref().map(|it| it.as_str()));
        let mut seen = vec![false; self.terms.len()];
        let terms = ranked.into_iter().map(|at| self.names[at].0);
        self.matching = terms.filter(|&term| !std::mem::replace(&mut seen[term], true)).collect();
        self.lay_out();
    }

    /// The terms that are listed.
    pub fn matching(&self) -> impl ExactSizeIterator<Item = &Term> {
        self.matching.iter().map(|&at| &self.terms[at])
    }

    /// The entry that a row stands for: for a concept, its main spelling.
    pub fn entry(&self, row: Row) -> &Arc<Entry> {
        let concept = &self.terms[row.term].concept;
        row.entry.and_then(|at| concept.entries().nth(at)).unwrap_or(concept.main())
    }

    /// The row of the concept that has this identifier, which is likely to be at or just above `near`.
    pub fn row_of(&self, identifier: &str, near: usize) -> Option<usize> {
        let wanted = Row { term: *self.homes.get(identifier)?, entry: None };
        let split = self.rows.len().min(near + 1);
        (0..split).rev().chain(split..self.rows.len()).find(|&at| self.rows[at] == wanted)
    }

    /// `None` for a concept with nothing inside.
    pub fn is_open(&self, term: usize) -> Option<bool> {
        let concept = &self.terms[term].concept;
        concept.entries().nth(1).map(|_| self.open.contains(&concept.spellings[0].identifier))
    }

    pub fn set_open(&mut self, term: usize, is_open: bool) {
        let key = &self.terms[term].concept.spellings[0].identifier;
        if is_open {
            self.open.insert(key.clone())
        } else {
            self.open.remove(key)
        };
        self.lay_out();
    }

    fn lay_out(&mut self) {
        let mut rows = Vec::with_capacity(self.matching.len());
        for &term in &self.matching {
            rows.push(Row { term, entry: None });
            if !self.open.is_empty() && self.is_open(term) == Some(true) {
                rows.extend(
                    (0..self.terms[term].concept.entries().count()).map(|at| Row { term, entry: Some(at) }),
                );
            }
        }
        self.rows = rows;
    }
}

fn names_of(entry: &Entry) -> [CompactString; 2] {
    [&entry.identifier, &entry.business_name].map(CompactString::new)
}
