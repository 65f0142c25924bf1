//! Joins the pieces of what a person would call one rule.

use super::found::{Found, MOST_OUTCOMES, Outcome};
use crate::facts::logic::{Action, Logic, Routine};

/// `found` is in source order.
pub fn join(logic: &Logic, found: &mut Vec<Found<'_>>) {
    // The steps of one calculation may have other statements between them.
    found.dedup_by(|next, first| {
        let is_same = first.whenever.zip(next.whenever).is_some_and(|(a, b)| std::ptr::eq(a, b));
        let joins = is_same
            && first.span.file == next.span.file
            && first.then.len() + next.then.len() <= MOST_OUTCOMES;
        if joins {
            first.span.lines.end = next.span.lines.end;
            first.then.append(&mut next.then);
        }
        joins
    });
    // A calculation that only one decision leads to is that decision's outcome.
    for calculation in 0..found.len() {
        let Some(routine) = found[calculation].whenever.filter(|it| is_performed_once(logic, it)) else {
            continue;
        };
        let runs_it = |outcome: &Outcome| matches!(outcome, Outcome::Runs(it) if std::ptr::eq(*it, routine));
        let has_room = |it: &Found| it.then.len() + found[calculation].then.len() <= MOST_OUTCOMES;
        let mut places = found.iter().enumerate().filter(|(_, it)| has_room(it));
        let place = places.find_map(|(rule, it)| Some((rule, it.then.iter().position(runs_it)?)));
        if let Some((rule, position)) = place {
            let steps = std::mem::take(&mut found[calculation].then);
            found[rule].then.splice(position + 1..position + 1, steps);
        }
    }
    found.retain(|it| !it.then.is_empty());
}

fn is_performed_once(logic: &Logic, routine: &Routine) -> bool {
    let labels = logic.statements().filter_map(|statement| match &statement.action {
        Action::Perform(labels) => labels[0].routine,
        Action::GoTo(labels) => labels.first()?.routine,
        _ => None,
    });
    labels.filter(|&it| std::ptr::eq(&logic.routines[it], routine)).count() == 1
}
