//! The statements of a job or a procedure.

use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::facts::Mode;

/// JCL symbols, without their `&`, and their values.
pub type Symbols = BTreeMap<CompactString, CompactString>;

/// A statement of a job or procedure. The names in it may still hold symbols such as `&HLQ`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum JobStatement {
    Job,
    Set(Vec<(CompactString, CompactString)>),
    Procedure {
        name: CompactString,
        defaults: Vec<(CompactString, CompactString)>,
    },
    /// `PEND`.
    End,
    Include {
        member: CompactString,
        line: u32,
    },
    Step(Step),
    File(StepFile),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub name: CompactString,
    pub line: u32,
    /// A program, or a procedure if `is_procedure`.
    pub runs: CompactString,
    pub is_procedure: bool,
    /// Its `PARM`.
    pub parameter: CompactString,
    /// The values that it gives to the procedure's symbols.
    pub symbols: Symbols,
}

/// A DD statement.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepFile {
    /// `NAME`, `STEP.NAME` for a step of the procedure that is called, or empty in a concatenation.
    pub dd_name: CompactString,
    /// Empty for `DUMMY`, a listing or in-stream data. `None` if the statement does not say.
    pub data_set: Option<CompactString>,
    /// As far as its `DISP` tells.
    pub mode: Option<Mode>,
    /// The control statements that follow it in the stream.
    pub commands: Vec<CompactString>,
    pub line: u32,
    /// Whether the job chooses what is in it. Otherwise a catalogued procedure does, which only
    /// `link::jobs` can tell.
    pub is_named_by_job: bool,
}
