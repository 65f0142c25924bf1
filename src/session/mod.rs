//! The curated state, with undo, saving, merging, recovery and drift.

mod clash;
mod drift;
pub mod git_conflict;
mod history;
mod merge;
mod outline;
mod recovery;
mod state;
pub mod store;
mod summary;
mod term_state;
pub mod threads;

pub use clash::{SAVED_SESSION, ShownClash, Side};
pub use drift::{Baseline, Drift, Fingerprints, Move};
pub use history::{Arrival, History};
pub use merge::{Versions, guessed_base, merge, merge_sheet};
pub use recovery::{RecoveryFiles, UnsavedEdits};
pub use state::{DocType, Session, Settings};
pub use summary::Summary;
