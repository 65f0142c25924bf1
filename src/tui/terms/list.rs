//! The rows of the glossary pane: concepts, each of which opens into its spellings and values.

use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use crate::base::text::fuzzy;
use crate::engine::{Entry, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// A position among the terms.
    pub term: usize,
    /// A position among the concept's entries, unless this is the concept's own row.
    pub entry: Option<usize>,
}

#[derive(Default)]
pub struct TermList {
    /// Every concept of the scope, in order.
    pub terms: Vec<Term>,
    pub rows: Vec<Row>,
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
        let selected: Vec<usize> = (0..terms.len()).filter(|&at| admits(&terms[at])).collect();
        self.terms = terms;
        self.note_names(selected);
    }

    /// Follows a change of wording, with the same terms selected.
    pub fn refresh_names(&mut self) {
        let mut selected: Vec<usize> = self.names.iter().map(|(at, _)| *at).collect();
        selected.dedup();
        self.note_names(selected);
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

    /// The row of the concept that has this identifier.
    pub fn row_of(&self, identifier: &str) -> Option<usize> {
        let has_it = |term: &Term| term.concept.entries().any(|entry| entry.identifier == identifier);
        self.rows.iter().position(|row| row.entry.is_none() && has_it(&self.terms[row.term]))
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

    fn note_names(&mut self, selected: Vec<usize>) {
        let names = |entry: &Arc<Entry>| [&entry.identifier, &entry.business_name].map(CompactString::new);
        let terms = &self.terms;
        let of_term = |at: usize| terms[at].concept.entries().map(move |entry| (at, names(entry)));
        self.names = selected.into_iter().flat_map(of_term).collect();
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
