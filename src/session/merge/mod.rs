//! The three-way merge of our edits with changes that reached the disk meanwhile.

mod referee;
mod terms;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

pub use referee::{Conflict, Side};
use referee::{Referee, Versions};

use super::Session;
use crate::facts::ComponentId;

/// Merges two descendants of `base`. The nth conflict goes to the nth of `choices`, or to our side
/// when they run out. Which conflicts there are does not depend on the choices.
pub fn merge(base: &Session, ours: &Session, theirs: &Session, choices: &[Side]) -> (Session, Vec<Conflict>) {
    let sessions = Versions { base, ours, theirs };
    let mut referee = Referee::new(choices);
    let projection =
        referee.pick(sessions.map(|session| &session.projection), "The projection", |projection| {
            projection.as_ref().map_or("none".to_owned(), |projection| projection.name.clone())
        });
    let mut merged = Session {
        projection: projection.clone(),
        settings: referee.by_key(sessions.map(|session| &session.settings), "Setting"),
        templates: referee.by_key(sessions.map(|session| &session.templates), "Template"),
        tree: tree::merge(sessions.map(|session| &session.tree), &mut referee),
        glossary: terms::merge(sessions.map(|session| &session.glossary), &mut referee),
        out_of_scope: referee.by_key(sessions.map(|session| &session.out_of_scope), "Out of scope:"),
        threads: referee.by_key(sessions.map(|session| &session.threads), "Thread"),
    };
    // Where one side moved what the other ruled out, the choice made for the tree stands.
    let [listed, by_us, by_them] = [&merged, ours, theirs].map(Session::listed_ids);
    let stays_out = |id: &ComponentId| {
        !listed.contains(id)
            || by_us.contains(id) && ours.out_of_scope.contains_key(id)
            || by_them.contains(id) && theirs.out_of_scope.contains_key(id)
    };
    Arc::make_mut(&mut merged.out_of_scope).retain(|id, _| stays_out(id));
    (merged, referee.conflicts)
}
