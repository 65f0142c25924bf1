//! What a reader returns for one file.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::linking::Links;
use super::{mainframe, plain};
use crate::facts::{Access, Declaration, Lines};

/// What a file says by itself. It depends only on the file's path and bytes, so it can be cached.
#[derive(Debug, Serialize, Deserialize)]
pub struct Parsed {
    /// In source order. Each becomes a component.
    pub parts: Vec<Part>,
    pub warnings: Vec<String>,
    pub facts: Facts,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Part {
    pub declared: Declaration,
    pub spans: Vec<Lines>,
    pub tokens: u32,
    /// A word may be listed more than once.
    pub mentions: Vec<(CompactString, u32)>,
    pub accesses: Vec<Access>,
}

/// What a file refers to, kept until all files are read.
#[derive(Debug, Serialize, Deserialize)]
pub enum Facts {
    Code(Box<Links>),
    Plain(Vec<plain::Named>),
    Mainframe(Box<mainframe::Facts>),
}
