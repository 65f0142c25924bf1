//! Merges glossaries term by term, and a term that both sides changed field by field.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::referee::{Referee, Versions, by_key};
use crate::base::sign_off::SignOff;
use crate::glossary::{Confidence, Content, Entry, Glossary, Status};
use crate::session::clash::{Side, Subject};
use crate::session::term_state::TermState;

/// What a person made of a term.
#[derive(Clone, PartialEq)]
pub struct Review {
    pub status: Status,
    pub is_rejected: bool,
    pub sign_off: Option<SignOff>,
}

impl Review {
    pub const NONE: Self = Self { status: Status::Proposed, is_rejected: false, sign_off: None };

    pub fn is_decided(&self) -> bool {
        self.is_rejected || self.status != Status::Proposed
    }
}

/// One side's version of a term.
#[derive(Clone)]
pub struct Term {
    pub entry: Arc<Entry>,
    pub content: Content,
    pub review: Review,
}

impl Term {
    pub fn of(state: &TermState) -> Option<Self> {
        let (entry, is_rejected) = match state {
            TermState::Absent => return None,
            TermState::Listed(entry) => (entry, false),
            TermState::Rejected(entry) => (entry, true),
        };
        let review = Review { status: entry.status, is_rejected, sign_off: entry.reviewed.clone() };
        Some(Self { entry: entry.clone(), content: entry.content(), review })
    }

    pub fn into_state(self) -> serde_json::Result<TermState> {
        let Review { status, is_rejected, sign_off } = self.review;
        let mut entry = Entry { status, reviewed: sign_off, ..self.entry.with_content(self.content)? };
        if entry.is_reviewed() {
            entry.confidence = Confidence::CERTAIN;
        }
        Ok(if is_rejected { TermState::Rejected(entry.into()) } else { TermState::Listed(entry.into()) })
    }
}

/// The term that both sides started from.
pub struct Base {
    pub content: Content,
    /// `None` where that is not known, so that each side's review counts as a new one.
    pub review: Option<Review>,
}

pub fn merge(glossaries: Versions<&Glossary>, referee: &mut Referee) -> Glossary {
    let Versions { base, ours, theirs } = glossaries;
    if let Some(side) = glossaries.undisputed() {
        return glossaries.of(side).clone();
    }
    let changed = base.differences(theirs);
    let is_changed: FxHashSet<_> = changed.iter().collect();
    // In their order, which new terms keep.
    let held =
        theirs.with_rejected().map(|(entry, _)| &entry.identifier).filter(|id| is_changed.contains(id));
    let mut merged = ours.clone();
    for identifier in held.chain(changed.iter().filter(|identifier| !theirs.contains(identifier))) {
        let states = glossaries.map(|glossary| TermState::of(glossary, identifier));
        merge_states(states, referee).put_in(&mut merged, identifier);
    }
    merged.extra = glossaries.map(|glossary| &glossary.extra).preferring_ours().clone();
    merged
}

fn merge_states(states: Versions<TermState>, referee: &mut Referee) -> TermState {
    if let Some(side) = states.undisputed() {
        return states.of(side);
    }
    let terms = states.each_ref().map(Term::of);
    match (terms.ours, terms.theirs) {
        (Some(ours), Some(theirs)) => {
            let base = terms.base.map(|base| Base { content: base.content, review: Some(base.review) });
            merge_term(base, &ours, &theirs, referee).into_state().unwrap_or(states.ours)
        }
        // A term that one side removed stays if the other side reviewed it.
        (Some(kept), None) if kept.review.is_decided() => states.ours,
        (None, Some(kept)) if kept.review.is_decided() => states.theirs,
        _ => TermState::Absent,
    }
}

/// With no `base`, each side came by the term on its own.
pub fn merge_term(base: Option<Base>, ours: &Term, theirs: &Term, referee: &mut Referee) -> Term {
    let base = match (base, ours.review.is_decided(), theirs.review.is_decided()) {
        (Some(base), ..) => base,
        (None, _, false) => return ours.clone(),
        (None, false, true) => return Term { entry: ours.entry.clone(), ..theirs.clone() },
        (None, true, true) => {
            Base { content: Content::from_iter([("definition".to_owned(), "".into())]), review: None }
        }
    };
    let content = merge_content(&base, ours, theirs, referee);
    let review = merge_review(&base, ours, theirs, &content, referee);
    // A guess takes its confidence from the side that made it.
    let is_their_guess = !review.is_decided() && content != ours.content;
    Term { entry: if is_their_guess { theirs } else { ours }.entry.clone(), content, review }
}

fn merge_content(base: &Base, ours: &Term, theirs: &Term, referee: &mut Referee) -> Content {
    let overrules = |reviewer: &Term, other: &Term| {
        reviewer.review.is_decided()
            && Some(&reviewer.review) != base.review.as_ref()
            && !other.review.is_decided()
    };
    let reviewer = [(Side::Ours, ours, theirs), (Side::Theirs, theirs, ours)]
        .into_iter()
        .find_map(|(side, reviewer, other)| overrules(reviewer, other).then_some((side, reviewer, other)));
    let was_guess = !base.review.as_ref().is_some_and(Review::is_decided);
    let subject = |keys| Subject::TermField { term: ours.entry.identifier.clone(), keys };
    let contents = Versions { base: &base.content, ours: &ours.content, theirs: &theirs.content };
    by_key(contents, |key, value| match reviewer.filter(|_| Entry::WORDING.contains(&key)) {
        None => referee.json(value, vec![key.to_owned()], &subject),
        // A review beats a guess. But a definition that was drafted meanwhile may be worth more
        // than the one that the reviewer let pass, and yet nobody has signed it.
        Some((side, reviewer, other)) => {
            let is_new_draft = key == "definition"
                && value.of(side) == value.base
                && value.ours != value.theirs
                && other.content.get(key).is_some_and(|draft| *draft != "");
            if is_new_draft && was_guess && !reviewer.review.is_rejected {
                referee.clash(subject(vec![key.to_owned()]), value.ours.clone(), value.theirs.clone());
                return value.ours.clone();
            }
            value.of(side).clone()
        }
    })
}

fn merge_review(base: &Base, ours: &Term, theirs: &Term, merged: &Content, referee: &mut Referee) -> Review {
    let is_as_before = |term: &Term| Some(&term.review) == base.review.as_ref();
    let is_untouched =
        |term: &Term| is_as_before(term) && (!term.review.is_decided() || term.content == base.content);
    if is_untouched(theirs) {
        return ours.review.clone();
    }
    if is_untouched(ours) || !ours.review.is_decided() {
        return theirs.review.clone();
    }
    if !theirs.review.is_decided() {
        return ours.review.clone();
    }
    if ours.review.is_rejected != theirs.review.is_rejected {
        let subject = Subject::Rejection { term: ours.entry.identifier.clone() };
        referee.clash(subject, ours.review.is_rejected.into(), theirs.review.is_rejected.into());
        return ours.review.clone();
    }
    // The sign-off is that of whoever saw the merged wording, or else our own.
    let has_seen = |term: &Term| term.content == *merged && !is_as_before(term);
    let signer = if has_seen(theirs) && !has_seen(ours) { theirs } else { ours };
    let is_edited = [ours, theirs].iter().any(|term| term.review.status == Status::Edited);
    Review { status: if is_edited { Status::Edited } else { signer.review.status }, ..signer.review.clone() }
}
