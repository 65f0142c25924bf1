//! Plain text: decoding bytes, counting tokens, splitting and expanding words, masking secrets,
//! and making text safe to show.

pub mod decode;
pub mod fuzzy;
pub mod mask;
pub mod prose;
pub mod tokens;
pub mod words;

mod display;

pub use display::{counted, first_few, printable, short_number};
