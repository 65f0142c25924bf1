//! Code in a language that has no reader. Each file is one component, linked by the names in it.

mod language;
mod link;
mod scan;

pub use language::{Language, may_be};
pub use link::link;
pub use scan::{Named, Scanned, scan};
