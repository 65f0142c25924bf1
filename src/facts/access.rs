//! Reads and writes of files, tables and queues.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::Place;

/// One statement's use of one store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    /// The data set, file or table, under the one name that online and batch code share.
    pub store: CompactString,
    /// The DD or CICS name by which a mainframe program knows it. May be empty.
    pub local_name: CompactString,
    pub kind: StoreKind,
    pub mode: Mode,
    /// Empty where the statement does not say.
    pub columns: Vec<ColumnUse>,
    pub place: Place,
}

impl Access {
    pub fn new(store: &str, kind: StoreKind, mode: Mode, place: Place) -> Self {
        Self { store: store.into(), local_name: "".into(), kind, mode, columns: Vec::new(), place }
    }

    /// That of a class which a mapper loads from and saves to `table`.
    pub fn mapped_table(table: &str, place: Place) -> Self {
        Self::new(&table.to_uppercase(), StoreKind::Table, Mode::UPDATE, place)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum StoreKind {
    File,
    Table,
    Queue,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mode {
    pub reads: bool,
    pub writes: bool,
}

impl Mode {
    pub const READ: Self = Self { reads: true, writes: false };
    pub const WRITE: Self = Self { reads: false, writes: true };
    pub const UPDATE: Self = Self { reads: true, writes: true };

    pub fn add(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ColumnUse {
    /// In upper case. `*` stands for every column.
    pub name: CompactString,
    pub role: UseRole,
    /// In the file of the access.
    pub line: u32,
    /// The statement names several tables and does not say whose column this is. Linking keeps it
    /// only for a table whose definition has it.
    pub inferred: bool,
}

/// What a statement does with a field or a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UseRole {
    Set,
    Test,
    Read,
}

/// All of one component's accesses to one store.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct DataAccess {
    pub store: CompactString,
    pub is_table: bool,
    pub reads: bool,
    pub writes: bool,
}

impl DataAccess {
    /// One for each store of `accesses`, sorted by store.
    pub(super) fn all_from(accesses: &[Access]) -> Vec<Self> {
        let single = |Access { store, kind, mode, .. }: &Access| Self {
            store: store.clone(),
            is_table: *kind == StoreKind::Table,
            reads: mode.reads,
            writes: mode.writes,
        };
        let mut stores: Vec<_> = accesses.iter().map(single).collect();
        stores.sort_unstable();
        stores.dedup_by(|later, kept| {
            let is_same = (&later.store, later.is_table) == (&kept.store, kept.is_table);
            kept.reads |= is_same && later.reads;
            kept.writes |= is_same && later.writes;
            is_same
        });
        stores
    }
}
