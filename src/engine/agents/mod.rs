//! What a coding agent needs of a session: to look things up in one that stays current, to write
//! the wiki, and to propose changes that a person then takes or dismisses.

pub mod lookup;
pub mod pages;
pub mod proposals;
pub mod watched;
