//! The one three-way merge, for a returned sheet, another session, a changed folder and git.
//!
//! A field that one side changed takes that side's value. A field that both changed keeps ours, and
//! leaves a [`Clash`] in the session. No date decides anything.
//!
//! A new field of a term, a module or the settings is merged as soon as its file holds it. A new field
//! of [`Session`] takes one line in `parts.rs`.

mod guessed_base;
mod parts;
mod referee;
mod settle;
mod sheet;
mod terms;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

pub use guessed_base::guessed_base;
pub(super) use parts::PARTS;
pub use referee::Versions;
use referee::{Referee, by_item};
pub use sheet::merge_sheet;

use super::Session;
use super::clash::{Clash, Subject};
use crate::facts::ComponentId;

/// Merges two descendants of a base. `from` tells a person where their side came from.
pub fn merge(sessions: Versions<&Session>, from: &str) -> Session {
    let mut referee = Referee::new(from);
    let mut merged = sessions.ours.clone();
    merged.tree = tree::merge(sessions, &mut referee);
    merged.glossary = terms::merge(sessions.map(|session| &session.glossary), &mut referee);
    let projections = sessions.map(|session| session.projection.clone());
    merged.projection = referee.pick(projections, || Subject::Projection, settle::projection_value);
    for part in PARTS.iter().filter(|part| !(part.is_same)(sessions.base, sessions.theirs)) {
        let values = sessions.map(part.get);
        let subject = |keys| Subject::Part { part: part.name.to_owned(), keys };
        let value = referee.json(values.each_ref(), Vec::new(), &subject);
        if (part.set)(&mut merged, value).is_err() {
            referee.clash(subject(Vec::new()), values.ours, values.theirs);
        }
    }
    bring_placed_code_into_scope(&mut merged, sessions, &referee.clashes);
    let earlier = sessions.map(|session| session.clashes.as_slice());
    merged.clashes = Arc::new(by_item(earlier, |clash| (&clash.subject, &clash.theirs)));
    merged.add_clashes(referee.clashes);
    merged
}

/// Where one side moved what the other ruled out, the merged tree decides.
fn bring_placed_code_into_scope(merged: &mut Session, sessions: Versions<&Session>, clashes: &[Clash]) {
    if merged.out_of_scope.is_empty() {
        return;
    }
    let Versions { ours, theirs, .. } = sessions;
    let [listed, by_us, by_them] = [&*merged, ours, theirs].map(Session::listed_ids);
    let disputed: FxHashSet<_> = clashes.iter().map(|clash| &clash.subject).collect();
    let was_both = |id: &ComponentId| {
        by_us.contains(id) && ours.out_of_scope.contains_key(id)
            || by_them.contains(id) && theirs.out_of_scope.contains_key(id)
    };
    Arc::make_mut(&mut merged.out_of_scope).retain(|id, _| {
        !listed.contains(id) || was_both(id) && !disputed.contains(&Subject::Home { component: id.clone() })
    });
}

/// Merges what no person wrote, key by key. Ours stands where both changed it.
pub(super) fn merge_quietly<T: Clone + Serialize + DeserializeOwned>(value: Versions<&T>) -> T {
    let subject = |keys| Subject::Part { part: String::new(), keys };
    let merged = Referee::new("").json(value.map(|value| json!(value)).each_ref(), Vec::new(), &subject);
    serde_json::from_value(merged).unwrap_or_else(|_| value.ours.clone())
}
