//! What a member says about other members, by name. Names are in upper case.

use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::facts::ColumnUse;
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
    /// A variable, and a value that it is given somewhere.
    pub flows: Vec<(CompactString, Operand)>,
    /// Its data and the members that it copies in, in source order.
    pub entries: Vec<Entry>,
    /// The items that it reads from or writes to a file or table.
    pub records: Vec<CompactString>,
    /// The screen fields of a map or of its generated copybook.
    pub screen_fields: Vec<CompactString>,
    pub bindings: Vec<Binding>,
    pub steps: Vec<Step>,
    /// The JCL symbols that it sets, or gives defaults to.
    pub symbols: Symbols,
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
    Subroutine,
    Table,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reference {
    pub target: Target,
    pub name: Operand,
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
    Table,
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
    /// A VSAM path or alternate index, and what it leads to.
    Path,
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
    /// The most occurrences of a table.
    pub occurs: Option<u64>,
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

/// A JCL step. Its names may still hold symbols such as `&HLQ`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Step {
    pub name: CompactString,
    pub line: u32,
    /// The programs that it runs, with those that a utility such as TSO starts for it.
    pub programs: Vec<CompactString>,
    pub procedure: Option<CompactString>,
    /// The values that it gives to the procedure's symbols.
    pub symbols: Symbols,
    pub files: Vec<StepFile>,
    /// The files that its control statements write to.
    pub written_dd_names: Vec<CompactString>,
}

/// A DD statement that names a data set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepFile {
    /// `NAME`, or `STEP.NAME` for a step of the procedure that is called.
    pub dd_name: CompactString,
    pub data_set: CompactString,
    /// As far as the JCL alone tells.
    pub mode: Mode,
}
