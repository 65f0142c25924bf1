//! The difference between two texts, and a comparison of prompts written out for people.

mod blocks;
mod html;
pub(super) mod plain_text;
mod report;

pub use blocks::{Block, ChangedLine, blocks};
pub use report::{Report, unified};
