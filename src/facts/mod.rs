//! What is known of a code base, and the queries over it. Nothing here parses code or reads a disk.

mod analysis;
mod component;
pub mod dictionary;
mod ids;
pub mod lines;
mod names;
pub mod paths;

pub use analysis::*;
pub use component::*;
pub use names::{NameId, Names};
