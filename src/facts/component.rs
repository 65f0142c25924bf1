//! Components, with their members and ties.

use std::fmt;
use std::sync::Arc;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{FileIndex, NameId};

/// `path::Name`, or an id as a loaded tree spells it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ComponentId(Arc<str>);

impl ComponentId {
    pub fn new(path: &str, name: &str) -> Self {
        Self(format!("{path}::{name}").into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for ComponentId {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl fmt::Display for ComponentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A component's position in one [`Analysis`](super::Analysis); meaningless in any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentIndex(pub u32);

/// Lines counted from 1, with both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Lines {
    pub start: u32,
    pub end: u32,
}

/// What a front end finds out about a component from its own file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    pub name: CompactString,
    pub kind: ComponentKind,
    pub lines: Lines,
    /// Its comment, without comment markers. Never a licence header.
    pub doc: String,
    /// In source order.
    pub members: Vec<Member>,
    pub clues: Vec<Clue>,
    /// How the outside starts it: "CICS transaction CM00", "servlet /app", "main".
    pub entry_point: Option<String>,
    pub is_test: bool,
}

impl Declaration {
    /// Adds a way in which the outside starts it, if that is new and there is room.
    pub fn add_entry_point(&mut self, how: &str) {
        const MAX_BYTES: usize = 200;
        match &mut self.entry_point {
            Some(known) if known.len() > MAX_BYTES || known.split(", ").any(|known| known == how) => {}
            Some(known) => *known = format!("{known}, {how}"),
            none => *none = Some(how.to_owned()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Component {
    pub id: ComponentId,
    pub file: FileIndex,
    pub declared: Declaration,
    /// The lines that its prompt shows, in order. Every line of a file but the licence header is in
    /// the spans of exactly one component, so imports and loose statements are never dropped.
    pub spans: Vec<Lines>,
    /// An estimate of the tokens in [`Analysis::code`](super::Analysis::code).
    pub tokens: u32,
    /// The identifiers in its code, comments aside, sorted by id.
    pub mentions: Vec<Mention>,
    /// Sorted by target, one per target, never itself.
    pub depends_on: Vec<Dependency>,
    /// Sorted.
    pub used_by: Vec<ComponentIndex>,
    pub data_access: Vec<DataAccess>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ComponentKind {
    Class,
    Interface,
    Enum,
    Struct,
    Type,
    Function,
    /// A file with code and no declarations.
    #[default]
    File,
    /// A JSP or JSF page.
    Page,
    Program,
    Subprogram,
    Subroutine,
    Copybook,
    DataArea,
    Job,
    Procedure,
    Map,
    /// An SQL table or view, or a NATURAL DDM.
    Table,
    /// CICS resource definitions.
    Resources,
}

impl ComponentKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Interface => "interface",
            Self::Enum => "enum",
            Self::Struct => "struct",
            Self::Type => "type",
            Self::Function => "function",
            Self::File => "file",
            Self::Page => "page",
            Self::Program => "program",
            Self::Subprogram => "subprogram",
            Self::Subroutine => "subroutine",
            Self::Copybook => "copybook",
            Self::DataArea => "data_area",
            Self::Job => "job",
            Self::Procedure => "procedure",
            Self::Map => "map",
            Self::Table => "table",
            Self::Resources => "resources",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub name: CompactString,
    pub kind: MemberKind,
    pub lines: Lines,
    /// The declared or returned type, or the picture: `BigDecimal`, `PIC S9(10)V99`. May be empty.
    pub type_name: CompactString,
    /// Its comment, without comment markers.
    pub doc: String,
    /// The member that holds it: a nested class, an enum, a group item, or the field of a condition.
    pub parent: Option<u32>,
    /// Whether it is stored or shown: a column, a record's field, a screen field.
    pub is_stored: bool,
    /// Layout and values, for mainframe data.
    pub data: Option<Box<DataItem>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MemberKind {
    #[default]
    Field,
    Constant,
    /// An enum's variant or an 88 level: an allowed value of its parent.
    Value,
    /// A method, paragraph, inline subroutine or job step. Prompts are cut between these.
    Operation,
    /// A nested type, or a group item that holds fields.
    Type,
}

/// The name of a data item that has none.
pub const FILLER: &str = "FILLER";

/// Layout and values of a data item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DataItem {
    /// The level number, or 0 where there is none.
    pub level: u8,
    /// As written: `COMP-3`, `NOT NULL`. Empty for plain display.
    pub usage: CompactString,
    /// `12`, or `1 to 12 depending on LINE-COUNT`. Empty for a single item.
    pub occurs: CompactString,
    pub redefines: CompactString,
    /// Bytes from the start of the record, counted from 0.
    pub offset: Option<u64>,
    /// The bytes in one occurrence.
    pub length: Option<u64>,
    /// The literals of an 88 level or a `VALUE` clause.
    pub values: Vec<String>,
}

/// Something in the code that tells what an identifier means.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clue {
    pub identifier: CompactString,
    pub kind: ClueKind,
    pub text: CompactString,
    /// In the file of the component that holds the clue.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ClueKind {
    /// The label beside the field on a screen or page.
    Label,
    /// The column or table that stores it.
    Column,
    /// The other field of a `MOVE` or an assignment.
    Moved,
    /// The type of a parameter or local variable.
    Type,
    /// The name or description that a descriptor or annotation gives it.
    Descriptor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub name: NameId,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub target: ComponentIndex,
    pub kind: DependencyKind,
    /// How many places in the code make it.
    pub count: u32,
    /// Whether it was worked out from the values that a variable may hold.
    pub inferred: bool,
}

/// Where a component has several ties to one target, the earliest kind here stands for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum DependencyKind {
    /// A header and its source, or parts of one partial class: they belong in one module.
    Pairs,
    Extends,
    Screen,
    Includes,
    Calls,
    Data,
    Uses,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DataAccess {
    /// The data set, file or table, under the one name that online and batch code share.
    pub store: CompactString,
    pub is_table: bool,
    pub reads: bool,
    pub writes: bool,
}

impl DataAccess {
    /// That of a class which a mapper loads from and saves to `table`.
    pub fn mapped_table(table: &str) -> Self {
        Self { store: table.to_uppercase().into(), is_table: true, reads: true, writes: true }
    }

    /// That of code which loads or saves what may be an entity. Linking makes it a table, or drops it.
    pub fn of_entity(name: &str, writes: bool) -> Self {
        Self { store: name.to_uppercase().into(), is_table: false, reads: !writes, writes }
    }
}
