//! What is known of a code base, and the queries over it. Nothing here parses code or reads a disk.

mod access;
mod analysis;
mod component;
mod corrected;
mod correction;
pub mod dictionary;
mod edge;
mod entry_point;
mod identity;
mod ids;
mod language;
pub mod lines;
pub mod logic;
mod names;
pub mod paths;
mod place;
mod source_file;
mod unread;

pub use access::{Access, ColumnUse, DataAccess, Mode, StoreKind, UseRole};
pub use analysis::{Analysis, Skipped};
pub use component::*;
pub use correction::{Correction, Corrections};
pub use edge::{Dependency, DependencyKind, Edge, Unresolved};
pub use entry_point::{EntryKind, EntryPoint};
pub use identity::{ComponentId, ComponentIndex, FileIndex};
pub use language::LanguageProfile;
pub use names::{Mention, NameId, Names};
pub use place::{Lines, Place};
pub use source_file::SourceFile;
pub use unread::Unread;
