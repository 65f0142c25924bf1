//! What a member says about other members, by name. Names are in upper case.

use std::collections::BTreeMap;

use compact_str::{CompactString, format_compact};
use serde::{Deserialize, Serialize};

use crate::facts::logic::FlowKind;
use crate::facts::{ColumnUse, Lines};
pub use crate::facts::{Mode, Operand};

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
    /// The first of each that is alike.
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Entry {
    Item(Item),
    Copy {
        name: CompactString,
        replacing: Vec<Replacement>,
    },
    /// A `REPLACE` statement, which holds until the next.
    Replace(Vec<Replacement>),
    /// Its value is words with a space between them: `12`, or `ROWS * 2`.
    Constant {
        name: CompactString,
        value: CompactString,
    },
    /// A 66 level, and the items at its two ends.
    Renames {
        member: u32,
        first: CompactString,
        last: CompactString,
    },
}

/// A data item that takes up storage.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Item {
    pub level: u8,
    pub name: CompactString,
    /// Its place among the component's members, unless it is folded into another.
    pub member: Option<u32>,
    pub picture: CompactString,
    pub usage: Option<Usage>,
    pub has_separate_sign: bool,
    pub is_synchronised: bool,
    /// Whether it has a clause that is not understood, so that its size is unknown.
    pub has_unknown_clause: bool,
    /// The most occurrences of a table, or the bounds of a NATURAL array, as written.
    pub occurs: CompactString,
    pub redefines: CompactString,
    /// The text that it holds at the start.
    pub value: CompactString,
    /// Whether it is a record of the file section.
    pub is_record: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    Display,
    Binary,
    /// `COMP-X`: as few bytes as hold the digits.
    Compact,
    Packed,
    /// `COMP-6`: packed, with no sign.
    UnsignedPacked,
    National,
    /// A size that needs no picture: pointers, floating point and NATURAL's formats.
    Bytes(u64),
}

/// One pair of a `REPLACING` phrase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub from: CompactString,
    pub to: CompactString,
    pub part: Part,
}

impl Replacement {
    /// Applies to one word every pair for a tag, and the first other pair that matches.
    pub fn apply(pairs: &[Self], word: &mut CompactString) {
        const LONGEST_NAME: usize = 128;
        for Self { from, to, part } in pairs.iter().filter(|pair| !pair.from.is_empty()) {
            let replaced = match part {
                _ if word.len().max(to.len()) > LONGEST_NAME => None,
                Part::Whole => (word == from).then(|| to.clone()),
                Part::Leading => word.strip_prefix(from.as_str()).map(|rest| format_compact!("{to}{rest}")),
                Part::Trailing => word.strip_suffix(from.as_str()).map(|rest| format_compact!("{rest}{to}")),
                Part::Anywhere => {
                    word.contains(from.as_str()).then(|| word.replace(from.as_str(), to).into())
                }
            };
            if let Some(replaced) = replaced {
                *word = replaced;
                if *part != Part::Anywhere {
                    return;
                }
            }
        }
    }
}

/// The part of a word that a replacement matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Whole,
    Leading,
    Trailing,
    /// A tag such as `:PREFIX:`, wherever it stands.
    Anywhere,
}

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
    /// Whether the job chooses what is in it. Otherwise a catalogued procedure does.
    pub is_named_by_job: bool,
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
