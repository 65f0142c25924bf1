//! What people ask of a system, answered from the facts with a line for every statement.
//!
//! Everything here reads [`Analysis::logic`](crate::facts::Analysis::logic), so it treats COBOL,
//! NATURAL, Java and C# alike. Each answer says in its notes what it did not follow.

pub mod assess;
pub mod changes;
pub mod impact;
pub mod rules;
pub mod trace;
pub mod uses;

mod business_data;
mod calls;
mod fields;

pub use fields::{Wanted, unfollowed_languages};
