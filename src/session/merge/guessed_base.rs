//! A base for two sessions that do not record one: the first guess, which both began as.

use std::sync::Arc;

use super::terms::Term;
use crate::glossary::Glossary;
use crate::grouping::{ModuleTree, TreeEdit};
use crate::session::term_state::TermState;
use crate::session::{Session, Settings};

/// The guess is today's, and either session may be older. So the base leaves out what a side may
/// never have had, since the merge would take that for a removal.
pub fn guessed_base(mut tree: ModuleTree, guess: &Glossary, ours: &Session, theirs: &Session) -> Session {
    let guessed = Session { tree: tree.clone(), ..Session::default() }.listed_ids();
    let mut unknown = Vec::new();
    for side in [ours, theirs] {
        let listed = side.listed_ids();
        let lacked =
            guessed.iter().filter(|id| !listed.contains(*id) && !side.out_of_scope.contains_key(*id));
        unknown.extend(lacked.cloned());
    }
    if tree.apply(TreeEdit::Remove { entries: tree.occurrences(&unknown) }).is_err() {
        tree = ModuleTree::default();
    }

    let mut glossary = Glossary::default();
    for (entry, _) in theirs.glossary.with_rejected() {
        let states =
            [guess, &ours.glossary, &theirs.glossary].map(|side| TermState::of(side, &entry.identifier));
        let [guessed, mine, other] = states.each_ref().map(Term::of);
        let is_decided = |term: &Option<Term>| term.as_ref().is_some_and(|term| term.review.is_decided());
        let is_as_guessed =
            mine.as_ref().zip(guessed).is_some_and(|(mine, guessed)| mine.content == guessed.content);
        let [as_guessed, as_ours, as_theirs] = states;
        let base = match (is_decided(&mine), is_decided(&other)) {
            (true, true) => as_guessed,
            (false, true) => TermState::Absent,
            (false, false) if is_as_guessed => as_ours,
            (_, false) => as_theirs,
        };
        base.put_in(&mut glossary, &entry.identifier);
    }
    let settings = Settings { project: theirs.settings.project.clone(), ..Settings::default() };
    Session { tree, glossary, settings: Arc::new(settings), ..Session::default() }
}
