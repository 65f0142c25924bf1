//! Where in the source a fact is stated.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Lines counted from 1, with both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Lines {
    pub start: u32,
    pub end: u32,
}

impl Lines {
    pub fn contains(self, line: u32) -> bool {
        (self.start..=self.end).contains(&line)
    }
}

/// The line that states a fact about a component.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// Set where the line is not in the component's own file but in another, such as a descriptor.
    pub path: Option<Arc<str>>,
    pub line: u32,
}

impl Place {
    /// In the component's own file.
    pub fn at(line: u32) -> Self {
        Self { path: None, line }
    }

    pub fn in_file(path: &str, line: u32) -> Self {
        Self { path: Some(path.into()), line }
    }
}
