//! The concepts of a code base.
//!
//! Each declared name that could be a business's becomes a spelling. Spellings are joined by their
//! words and by the values that flow between them. Of the groups, the important ones are kept.

mod found;
mod importance;
mod joining;
mod spelling;
mod standing;

pub use found::{Concepts, FoundConcept};
pub use standing::{is_in_passing_record, is_noise};
