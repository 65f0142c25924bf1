//! What a reader learns once it has all the files. It returns this, and changes nothing itself.

use compact_str::CompactString;

use super::linking::{Import, Reference};
use crate::facts::{Access, Clue, ComponentIndex, Edge, EntryPoint, Mention, Unresolved};

#[derive(Default)]
pub struct Found {
    pub facts: Vec<(ComponentIndex, Fact)>,
    pub unresolved: Vec<Unresolved>,
    /// Those of the analysis's unresolved names that it has found after all.
    pub resolved: Vec<Unresolved>,
    pub warnings: Vec<String>,
}

/// Something that is true of one component.
pub enum Fact {
    Edge(Edge),
    Access(Access),
    EntryPoint(EntryPoint),
    /// A framework creates or calls it, for this reason.
    Managed(CompactString),
    Clue(Clue),
    /// The member with this number is kept in a file or a table.
    Stored(u32),
    /// Member numbers, each with its offset and length.
    Layouts(Vec<(u32, Option<u64>, Option<u64>)>),

    /// Replaces its accesses, now that the names in them are resolved.
    Accesses(Vec<Access>),
    /// Replaces its entry points likewise.
    EntryPoints(Vec<EntryPoint>),
    /// Replaces its mentions likewise.
    Mentions(Vec<Mention>),
    /// Replaces its clues likewise.
    Clues(Vec<Clue>),

    // The rest are for the linker, so they count only if they are found before it runs. Their
    // `owner` is filled in when they are applied.
    /// The component is in this registry under this name.
    Registered(&'static str, String),
    Reference(Reference),
    Import(Import),
}

impl Found {
    pub fn add(&mut self, component: ComponentIndex, fact: Fact) {
        self.facts.push((component, fact));
    }
}
