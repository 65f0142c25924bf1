//! Proposes concepts and their names from the code.
//!
//! A survey looks over the whole code once: what is declared where, which words it uses and which
//! abbreviations it spells out. A reader then reads one name at a time, choosing among the meanings
//! of each word by a score. The names are joined into concepts, and the plumbing is left out.
//! The weights of these choices are in `weights.rs`.

mod abbreviations;
mod candidates;
mod comments;
mod concepts;
mod evidence;
mod hints;
mod kinds;
mod learned;
mod manuals;
mod meaning;
mod names;
mod own_words;
mod pasted;
mod prefixes;
mod proposals;
mod reader;
mod subject;
mod survey;
#[cfg(test)]
mod tests;
mod weights;
mod word;
mod word_roles;

pub use abbreviations::Abbreviation;
pub(super) use concepts::is_in_passing_record;
pub use evidence::Evidence;
pub use proposals::{Miner, MiningOptions};
