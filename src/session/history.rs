//! Undo and redo, which take back only one's own edits.

use std::sync::Arc;

use imbl::Vector;

use super::{SAVED_SESSION, Session, Side, Versions, merge};
use crate::base::sign_off::SignOff;

/// The states before and after the present one. States share all that an edit left alone, so a
/// step is small, and cloning the history is cheap. Only the last `MAX_STEPS` edits can be undone.
#[derive(Clone, Debug, Default)]
pub struct History {
    past: Vector<Step>,
    future: Vector<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    label: String,
    session: Session,
    /// What has come from others since. It is merged in only if the step is taken.
    arrivals: Vec<Arc<Arrival>>,
}

/// Other people's changes, which were merged into the present state.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub base: Session,
    pub theirs: Session,
    /// What the present state became.
    pub merged: Session,
}

impl Arrival {
    /// `session` as it would be had it been the present state. Where going back would replace what
    /// the others wrote, theirs stands.
    fn merged_into(&self, session: &Session, sign_off: &SignOff) -> Session {
        let mut merged =
            merge(Versions { base: &self.base, ours: session, theirs: &self.theirs }, SAVED_SESSION);
        let earlier = self.merged.clashes.iter().chain(&*session.clashes).chain(&*self.theirs.clashes);
        let known = Session { clashes: Arc::new(earlier.cloned().collect()), ..Session::default() };
        for clash in merged.clashes_since(&known) {
            // One that cannot be settled stays, for a person to see.
            let _ = merged.settle(&clash, Side::Theirs, sign_off);
        }
        merged
    }
}

impl History {
    const MAX_STEPS: usize = 1_000;

    /// Records an edit that was made to `before`.
    pub fn record(&mut self, label: String, before: Session) {
        self.future.clear();
        self.past.push_back(Step { label, session: before, arrivals: Vec::new() });
        if self.past.len() > Self::MAX_STEPS {
            self.past.pop_front();
        }
    }

    /// Makes other people's changes outlast every undo and redo.
    pub fn keep(&mut self, arrival: Arrival) {
        let arrival = Arc::new(arrival);
        self.steps().for_each(|step| step.arrivals.push(arrival.clone()));
    }

    /// The label of the last edit, and the state without it.
    pub fn undo(&mut self, present: &Session, sign_off: impl Fn() -> SignOff) -> Option<(String, Session)> {
        step(&mut self.past, &mut self.future, present, sign_off)
    }

    /// The label of the edit last undone, and the state with it.
    pub fn redo(&mut self, present: &Session, sign_off: impl Fn() -> SignOff) -> Option<(String, Session)> {
        step(&mut self.future, &mut self.past, present, sign_off)
    }

    /// Changes every state, for what is no edit and so must outlast an undo.
    pub fn rewrite(&mut self, change: impl Fn(&mut Session)) {
        // Steps share their arrivals, so each is changed once.
        let mut changed = rustc_hash::FxHashMap::<*const Arrival, (Arc<Arrival>, Arc<Arrival>)>::default();
        for step in self.steps() {
            change(&mut step.session);
            for arrival in &mut step.arrivals {
                let (_, new) = changed.entry(Arc::as_ptr(arrival)).or_insert_with(|| {
                    let mut new = Arrival::clone(arrival);
                    [&mut new.base, &mut new.theirs].into_iter().for_each(&change);
                    (arrival.clone(), Arc::new(new))
                });
                *arrival = new.clone();
            }
        }
    }

    fn steps(&mut self) -> impl Iterator<Item = &mut Step> {
        self.past.iter_mut().chain(self.future.iter_mut())
    }
}

fn step(
    from: &mut Vector<Step>,
    to: &mut Vector<Step>,
    present: &Session,
    sign_off: impl Fn() -> SignOff,
) -> Option<(String, Session)> {
    let Step { label, session, arrivals } = from.pop_back()?;
    to.push_back(Step { label: label.clone(), session: present.clone(), arrivals: Vec::new() });
    Some((
        label,
        arrivals.iter().fold(session, |session, arrival| arrival.merged_into(&session, &sign_off())),
    ))
}
