//! Refinement threads: what a person and a model said about a term or the tree.

use serde::{Deserialize, Serialize};

/// A session's threads, saved as `threads.json` when there are any.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Threads {}

impl Threads {
    pub fn is_empty(&self) -> bool {
        true
    }
}
