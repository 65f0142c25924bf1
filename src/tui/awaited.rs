//! What a pane shows and another thread makes, so that a key never waits for the code to be read.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::actions::Action;
use super::effect::{Effect, Job, Kind, Mode};
use super::jobs::caught;

/// One value is made at a time, so a held key skips those that it has passed.
#[derive(Default)]
pub struct Awaited<V> {
    is_stale: bool,
    making: Option<Arc<Handover<V>>>,
}

#[derive(Default)]
struct Handover<V> {
    /// Whether the job has ended, and what it made.
    state: Mutex<(bool, V)>,
    ended: Condvar,
}

impl<V> Handover<V> {
    fn state(&self) -> MutexGuard<'_, (bool, V)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<V: Default + Send + 'static> Awaited<V> {
    /// Outdates the value on show, and any that is being made.
    pub fn refresh(&mut self) {
        self.is_stale = true;
    }

    pub fn is_lacking(&self) -> bool {
        self.is_stale || self.making.is_some()
    }

    /// The value that has been made since the last call, unless it is outdated already.
    pub fn take(&mut self) -> Option<V> {
        let made = self.making.take_if(|making| making.state().0)?;
        let value = std::mem::take(&mut made.state().1);
        (!self.is_stale).then_some(value)
    }

    /// The job that makes the value, if one is needed and none is running. `order` gives its work.
    pub fn ask<W: FnOnce() -> V + Send + 'static>(&mut self, order: impl FnOnce() -> W) -> Effect {
        if !self.is_stale || self.making.is_some() {
            return Effect::Nothing;
        }
        let (make, handover) = (order(), Arc::<Handover<V>>::default());
        (self.is_stale, self.making) = (false, Some(handover.clone()));
        let work = move |_, _: &_| {
            let mut value = V::default();
            let outcome = caught(|| {
                value = make();
                Ok(())
            });
            *handover.state() = (true, value);
            handover.ended.notify_all();
            outcome
        };
        Effect::Start(Job::new(Kind::ForPane, work, |(), _| Ok(Effect::Nothing)))
    }

    /// False if a job is still running at the deadline.
    pub fn wait_until(&self, deadline: Instant) -> bool {
        self.making.as_ref().is_none_or(|making| {
            let patience = deadline.saturating_duration_since(Instant::now());
            let waited = making.ended.wait_timeout_while(making.state(), patience, |state| !state.0);
            waited.is_ok_and(|(state, _)| state.0)
        })
    }

    /// While the value is being made, a job that holds the keys until it is, and then does `action`.
    pub fn wait_to(&self, action: Action) -> Option<Effect> {
        let making = self.making.clone()?;
        let wait = move |_, _: &_| {
            drop(making.ended.wait_while(making.state(), |state| !state.0));
            Ok(())
        };
        Some(Effect::job("Reading the code", Mode::Uninterrupted, wait, move |(), _| Ok(Effect::Do(action))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::progress::Progress;
    use crate::engine::{OpenOptions, Workspace};

    /// Whether the job went well.
    fn run(effect: Effect) -> bool {
        let Effect::Start(job) = effect else { panic!("no job was asked for") };
        let source = tempfile::tempdir().unwrap();
        std::fs::write(source.path().join("a.py"), "def a(): pass").unwrap();
        let options = OpenOptions { path: source.path().into(), no_cache: true, ..OpenOptions::default() };
        let workspace = Workspace::open(&options, &Progress::default()).unwrap();
        (job.work)(workspace, &Progress::default()).is_ok()
    }

    #[test]
    fn an_outdated_value_is_never_shown_and_only_the_latest_is_made_next() {
        let mut awaited = Awaited::default();
        awaited.refresh();
        let first = awaited.ask(|| || 1);
        awaited.refresh();
        assert!(matches!(awaited.ask(|| || 2), Effect::Nothing));
        assert!(!awaited.wait_until(Instant::now()));
        assert!(run(first));
        assert_eq!((awaited.take(), awaited.is_lacking()), (None, true));
        assert!(run(awaited.ask(|| || 3)));
        assert_eq!((awaited.take(), awaited.is_lacking()), (Some(3), false));
    }

    #[test]
    fn a_fault_is_reported_and_leaves_nobody_waiting() {
        let mut awaited = Awaited::<u8>::default();
        awaited.refresh();
        assert!(!run(awaited.ask(|| || panic!("a fault"))));
        assert_eq!((awaited.take(), awaited.is_lacking()), (Some(0), false));
    }
}
