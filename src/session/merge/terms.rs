//! Merges glossaries term by term, and a term that both sides edited field by field.

use super::referee::{Referee, Versions};
use crate::glossary::{Entry, Glossary, Status};
use crate::session::term_state::TermState;

/// Their glossary with our changes in it. `base` and `ours` need hold only the terms that differ.
pub fn merge(glossaries: Versions<&Glossary>, referee: &mut Referee) -> Glossary {
    let mut merged = glossaries.theirs.clone();
    for identifier in glossaries.base.differences(glossaries.ours) {
        let term = glossaries.map(|glossary| TermState::of(glossary, &identifier));
        merge_term(term, &identifier, referee).put_in(&mut merged, &identifier);
    }
    merged
}

fn merge_term(term: Versions<TermState>, identifier: &str, referee: &mut Referee) -> TermState {
    if let Some(side) = term.undisputed() {
        return term.of(side);
    }
    let is_proposal = |state: &TermState| matches!(state, TermState::Listed(entry) if !entry.is_reviewed());
    match (&term.base, &term.ours, &term.theirs) {
        (_, TermState::Rejected(_), TermState::Rejected(_)) => term.theirs,
        (TermState::Listed(base), TermState::Listed(ours), TermState::Listed(theirs))
            if ours.is_reviewed() == theirs.is_reviewed() =>
        {
            let entries = Versions { base, ours, theirs }.map(|entry| &**entry);
            TermState::Listed(merge_fields(entries, referee).into())
        }
        // What one side changed without reviewing it was a guess, and a decision beats a guess.
        (_, ours, _) if is_proposal(ours) => term.theirs,
        (_, _, theirs) if is_proposal(theirs) => term.ours,
        _ => referee.pick(term, format_args!("Term {identifier}"), describe),
    }
}

fn merge_fields(entry: Versions<&Entry>, referee: &mut Referee) -> Entry {
    let subject = |field| format!("The {field} of {}", entry.ours.identifier);
    let mut text = |field, part: fn(&Entry) -> &String| {
        referee.pick(entry.map(part), subject(field), |text| (*text).clone()).clone()
    };
    let edited = [entry.ours, entry.theirs].iter().any(|entry| entry.status == Status::Edited);
    Entry {
        business_name: text("business name", |entry| &entry.business_name),
        definition: text("definition", |entry| &entry.definition),
        semantic_category: text("semantic category", |entry| &entry.semantic_category),
        category: referee
            .pick(entry.map(|entry| entry.category), subject("category"), |kind| kind.as_str().into()),
        synonyms: referee
            .pick(entry.map(|entry| &entry.synonyms), subject("synonyms"), |all| all.join(", "))
            .clone(),
        status: if edited { Status::Edited } else { entry.ours.status },
        extra: entry.map(|entry| &entry.extra).preferring_ours().clone(),
        ..entry.ours.clone()
    }
}

fn describe(state: &TermState) -> String {
    match state {
        TermState::Absent => "removed".to_owned(),
        TermState::Rejected(_) => "rejected".to_owned(),
        TermState::Listed(entry) if entry.definition.is_empty() => entry.business_name.clone(),
        TermState::Listed(entry) => format!("{}: {}", entry.business_name, entry.definition),
    }
}
