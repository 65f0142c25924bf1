//! The curated state, with undo, saving, recovery and drift.

mod drift;
mod history;
mod merge;
mod outline;
mod recovery;
mod state;
pub mod store;
mod summary;
mod term_state;
pub mod threads;

pub use drift::{Baseline, Drift, Fingerprints, Move};
pub use history::History;
pub use merge::{Conflict, Side, merge};
pub use recovery::{RecoveryFiles, UnsavedEdits};
pub use state::{DocType, Session, Settings};
pub use summary::Summary;
