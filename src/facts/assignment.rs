//! Values that pass from one field to another.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// A `MOVE` or an assignment, with one of its targets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assignment {
    pub from: Operand,
    pub to: CompactString,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operand {
    Literal(CompactString),
    Variable(CompactString),
}

impl Operand {
    pub fn text(&self) -> &str {
        let (Self::Literal(text) | Self::Variable(text)) = self;
        text
    }
}
