//! How slow work tells a front end where it is, and learns that it should stop.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// A handle that workers write and a front end polls. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    stage: Mutex<String>,
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

/// Where the work stands. A `total` of 0 means that the amount is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub stage: String,
    pub done: usize,
    pub total: usize,
}

impl Progress {
    /// Begins a stage of `total` steps, named for people: "Reading files".
    pub fn start(&self, stage: impl Into<String>, total: usize) {
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage.into();
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    pub fn step(&self) {
        self.0.done.fetch_add(1, Relaxed);
    }

    pub fn status(&self) -> Status {
        let stage = self.0.stage.lock().unwrap_or_else(PoisonError::into_inner);
        Status { stage: stage.clone(), done: self.0.done.load(Relaxed), total: self.0.total.load(Relaxed) }
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }
}
