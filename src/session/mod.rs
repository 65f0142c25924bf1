//! The curated state, with undo, saving, recovery and drift.

mod history;
mod state;
pub mod threads;

pub use history::History;
pub use state::{DocType, Session, Settings};
