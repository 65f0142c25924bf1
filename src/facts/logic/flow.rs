//! Values that pass from one name to another.

use serde::{Deserialize, Serialize};

use crate::facts::{ComponentIndex, NameId};

/// Somewhere in `component`, `to` gets a value from `from`. Names are spelled as their declarations
/// spell them: a screen field is `RATE` and not `RATEI`, and `REPLACING` is undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow {
    pub from: NameId,
    pub to: NameId,
    pub kind: FlowKind,
    pub component: ComponentIndex,
    /// The first line of the component on which it happens.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum FlowKind {
    /// The same value, perhaps edited, trimmed or converted: `MOVE`, `:=`, `FUNCTION NUMVAL`.
    Copy,
    /// `MOVE CORRESPONDING` and `MOVE BY NAME`, between two groups.
    ByName,
    /// The source is an operand of arithmetic or of a function.
    Calculation,
    /// One is a part of the other: `STRING`, `UNSTRING`, `COMPRESS`, a substring.
    Part,
    /// From a caller's argument or COMMAREA to the parameter in the same position.
    Argument,
    /// Between a column and its host variable.
    Column,
}
