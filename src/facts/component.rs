//! Components and their members.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{
    Access, ComponentId, ComponentIndex, DataAccess, Dependency, Edge, EntryPoint, FileIndex, Lines, Mention,
};

/// What a reader finds out about a component from its own file.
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

    /// What may be calls of database routines, as `NAME` or `QUALIFIER.NAME`, each with its line.
    pub routine_calls: Vec<(CompactString, u32)>,
    pub entry_points: Vec<EntryPoint>,
    /// Derived: `entry_points` in a few words, such as "CICS transaction CM00" or "servlet /app".
    #[serde(skip)]
    pub entry_point: Option<String>,
    /// Why a framework creates or calls it, though no code may name it: "Spring bean". Empty if none does.
    pub managed_by: CompactString,
    pub is_test: bool,
}

impl Declaration {
    /// What its comment says that it is for. May be empty.
    pub fn purpose(&self) -> &str {
        crate::base::text::prose::purpose(&self.doc, &self.name)
    }

    /// The number of the innermost method, paragraph or step that holds `line`.
    pub fn operation_at(&self, line: u32) -> Option<u32> {
        let holds = |member: &Member| member.kind == MemberKind::Operation && member.lines.contains(line);
        self.members.iter().rposition(holds).map(|number| number as u32)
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
    /// The identifiers in its code, comments aside, sorted by [`NameId`](super::NameId).
    pub mentions: Vec<Mention>,
    /// One for each place where it names another component, sorted by place.
    pub edges: Vec<Edge>,
    /// One for each statement and each store that the statement uses, sorted by place.
    pub accesses: Vec<Access>,
    /// Derived from `edges`: one for each target, sorted by target.
    pub depends_on: Vec<Dependency>,
    /// Derived from the `depends_on` of the others. Sorted.
    pub used_by: Vec<ComponentIndex>,
    /// Derived from `accesses`: one for each store, sorted by store.
    pub data_access: Vec<DataAccess>,
}

impl Component {
    /// One that is not yet linked to any other.
    pub fn new(
        id: ComponentId,
        file: FileIndex,
        declared: Declaration,
        spans: Vec<Lines>,
        tokens: u32,
    ) -> Self {
        Self {
            id,
            file,
            declared,
            spans,
            tokens,
            mentions: Vec::new(),
            edges: Vec::new(),
            accesses: Vec::new(),
            depends_on: Vec::new(),
            used_by: Vec::new(),
            data_access: Vec::new(),
        }
    }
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
    /// A file with code and no declarations, or one that no parser reads.
    #[default]
    File,
    /// A JSP, JSF or Razor page, or a Vue or Svelte component.
    Page,
    /// A MyBatis file of SQL statements.
    Mapper,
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
    /// A stored procedure or function of a database.
    Routine,
    /// A PL/SQL package.
    Package,
    Trigger,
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
            Self::Mapper => "mapper",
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
            Self::Routine => "routine",
            Self::Package => "package",
            Self::Trigger => "trigger",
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
    /// Layout and values, for mainframe data and SQL columns.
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
    /// The literals of an 88 level, a `VALUE` clause or a column's `CHECK`.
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
    /// The type of a parameter or local variable.
    Type,
    /// The name or description that a descriptor or annotation gives it.
    Descriptor,
}
