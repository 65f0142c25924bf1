//! The tables that a statement and those around it have named, and whose column a name is.

use compact_str::CompactString;

use crate::facts::{Access, ColumnUse, UseRole};

/// No more tables of one statement are searched, which keeps the work linear.
const MOST_SOURCES: usize = 64;

/// A table, a subquery or a common table expression, as one statement names it.
pub struct Source {
    pub name: CompactString,
    pub alias: CompactString,
    /// The number of its access. Only a table has one.
    pub access: Option<usize>,
}

/// A column, with its table where that is certain. Both are empty for an expression.
#[derive(Clone, Default)]
pub struct Column {
    pub table: CompactString,
    pub name: CompactString,
}

/// The sources of each statement that is open, the outermost first.
#[derive(Default)]
pub struct Scopes(Vec<Vec<Source>>);

impl Scopes {
    pub fn open(&mut self) {
        self.0.push(Vec::new());
    }

    pub fn close(&mut self) {
        self.0.pop();
    }

    pub fn add(&mut self, source: Source) {
        if let Some(sources) = self.0.last_mut().filter(|sources| sources.len() < MOST_SOURCES) {
            sources.push(source);
        }
    }

    pub fn innermost(&self) -> &[Source] {
        self.0.last().map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, name: &str) -> Option<&Source> {
        self.0.iter().rev().flatten().find(|source| source.alias == name || source.name == name)
    }

    /// Notes the use on the access of the column's table. A bare name among several tables is noted
    /// on each as inferred, for their definitions to decide.
    pub fn note(
        &self,
        qualifier: &str,
        name: &str,
        role: UseRole,
        line: u32,
        accesses: &mut [Access],
    ) -> Column {
        let aliased = self.innermost().iter().find(|source| qualifier.is_empty() && source.alias == name);
        let (sources, name) = match (aliased, qualifier) {
            // JPQL selects a whole entity by its alias.
            (Some(source), _) => (std::slice::from_ref(source), "*"),
            (None, "") => (self.innermost(), name),
            (None, _) => match self.find(qualifier) {
                Some(source) => (std::slice::from_ref(source), name),
                // A field of a record or of a trigger's row, or a sequence.
                None => return Column::default(),
            },
        };
        let inferred = sources.len() > 1 && name != "*";
        let mut column = Column { table: "".into(), name: if name == "*" { "" } else { name }.into() };
        for access in sources.iter().filter_map(|source| source.access) {
            accesses[access].columns.push(ColumnUse { name: name.into(), role, line, inferred });
            if !inferred {
                column.table = accesses[access].store.clone();
            }
        }
        column
    }
}
