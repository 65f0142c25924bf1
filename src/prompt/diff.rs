//! The difference between two texts, by line and by word.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    /// Unchanged lines beside a change.
    Same(Vec<String>),
    /// Unchanged lines far from any change, by count.
    Folded(usize),
    Changed {
        old: Vec<ChangedLine>,
        new: Vec<ChangedLine>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedLine {
    pub text: String,
    /// The byte ranges of the words that changed. Empty when the whole line came or went.
    pub marks: Vec<Range<usize>>,
}

/// Empty when the texts are equal. `context` unchanged lines stay on each side of a change.
pub fn blocks(old: &str, new: &str, context: usize) -> Vec<Block> {
    todo!()
}
