//! What a member says about other members, by name. Names are in upper case.

mod data;
mod jobs;

pub use data::{Entry, Item, Part, Replacement, Usage};
pub use jobs::{JobStatement, Step, StepFile, Symbols};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

pub use crate::facts::Mode;
use crate::facts::logic::FlowKind;
use crate::facts::{ColumnUse, Lines};
pub use crate::readers::token::Operand;

/// What a file refers to, kept until all files are read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub(super) units: Vec<Unit>,
}

/// The facts of one component.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unit {
    pub name: CompactString,
    /// The names under which others find it.
    pub defines: Vec<(Target, CompactString)>,
    pub references: Vec<Reference>,
    pub accesses: Vec<Access>,
    /// Of several with the same ends and kind, only the first.
    pub flows: Vec<ValueFlow>,
    /// A variable, and the parts that it is put together from. An unknown part is a variable with no name.
    pub joins: Vec<(CompactString, Vec<Operand>)>,
    /// An 88 level, its field, and the text that `SET … TO TRUE` puts there.
    pub conditions: Vec<(CompactString, CompactString, CompactString)>,
    /// A file, and what it is assigned to.
    pub files: Vec<(CompactString, Operand)>,
    /// Its data and the members that it copies in, in source order.
    pub entries: Vec<Entry>,
    /// The items that it reads from or writes to a file or table.
    pub records: Vec<CompactString>,
    /// The screen fields of a map or of its generated copybook.
    pub screen_fields: Vec<CompactString>,
    pub bindings: Vec<Binding>,
    pub job_statements: Vec<JobStatement>,
    /// The names of what a caller passes to it.
    pub parameters: Vec<CompactString>,
    /// The line on which its statements start.
    pub start: Option<u32>,
    /// Whether it gives CICS a command.
    pub is_online: bool,
    /// Whether it has a replacement that does more than put one name for another.
    pub rewrites_entries: bool,
    pub marks: LineMarks,
}

impl Unit {
    /// A measure of the work of copying it in.
    pub fn size(&self) -> usize {
        let lists = [
            self.entries.len(),
            self.references.len(),
            self.accesses.len(),
            self.flows.len(),
            self.records.len(),
        ];
        1 + lists.iter().sum::<usize>()
    }
}

/// Each kind has names of its own: a map and its copybook usually share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    Program,
    /// Also a NATURAL data area or copycode.
    Copybook,
    Map,
    Transaction,
    /// A JCL procedure or include group.
    Procedure,
    /// The same, where an `INCLUDE` names it.
    JobInclude,
    /// A program, where a CICS resource definition names it.
    DefinedProgram,
    Subroutine,
    Table,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ValueFlow {
    pub from: Operand,
    pub to: CompactString,
    pub kind: FlowKind,
    pub line: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reference {
    pub target: Target,
    pub name: Operand,
    /// What a call passes. Anything but a text or a variable is an empty literal.
    pub arguments: Vec<Operand>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Access {
    pub store: Store,
    pub name: Operand,
    pub mode: Mode,
    pub columns: Vec<ColumnUse>,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Store {
    /// A batch file, which a job's DD statement ties to a data set.
    DdName,
    /// An online file, which a CSD definition ties to a data set.
    CicsFile,
    DataSet,
    /// A CICS temporary storage or transient data queue.
    Queue,
    Table,
    /// An IMS segment, which counts as a table.
    Segment,
}

/// One name that stands for another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding {
    pub kind: BindingKind,
    pub name: CompactString,
    pub stands_for: CompactString,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BindingKind {
    /// A CICS transaction and its program.
    Transaction,
    /// A CICS file and its data set.
    CicsFile,
}

/// What is needed to read a COBOL member again once its sequence columns are gone. Both are sorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LineMarks {
    /// The lines that continue the one before.
    pub continuing: Vec<u32>,
    /// Those that are not code and do not start with `*`.
    pub ignored: Vec<u32>,
}

impl LineMarks {
    pub fn within(&self, lines: Lines) -> Self {
        let cut = |all: &[u32]| {
            all[all.partition_point(|&it| it < lines.start)..all.partition_point(|&it| it <= lines.end)]
                .to_vec()
        };
        Self { continuing: cut(&self.continuing), ignored: cut(&self.ignored) }
    }
}
