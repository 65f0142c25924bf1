//! A name as a statement gives it: written out, or in a variable.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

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
