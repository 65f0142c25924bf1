//! What object mappers have in common: entities with their tables, and repositories of entities.

mod entities;
mod repositories;

pub use entities::{Entities, Use};
pub use repositories::{GenericUse, Statements, mode_of, read_calls};
