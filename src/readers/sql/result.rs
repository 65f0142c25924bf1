//! What a piece of SQL comes to.

use compact_str::CompactString;

use crate::facts::{Access, UseRole};

#[derive(Debug, Default)]
pub struct Sql {
    pub accesses: Vec<Access>,
    /// The routines that `CALL` or `EXEC` names, each with its schema or package and its line.
    pub calls: Vec<(CompactString, u32)>,
    pub hosts: Vec<HostVariable>,
}

/// A variable of the program that a statement names, with the column that it meets.
#[derive(Clone, Debug, PartialEq)]
pub struct HostVariable {
    pub name: CompactString,
    /// Empty where it is not known, as `column` is.
    pub table: CompactString,
    pub column: CompactString,
    /// What happens to the column: if it is read, its value goes into the variable.
    pub role: UseRole,
    pub line: u32,
}
