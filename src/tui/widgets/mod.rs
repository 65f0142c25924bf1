//! Pieces of screen that know nothing of modules, terms or prompts.

mod cursor;
mod document;
mod field;
mod frame;
pub mod text;

pub use cursor::{Cursor, Motion};
pub use document::{Bookmark, Cell, Document, Reader, Row};
pub use field::Field;
pub use frame::{draw_box, draw_details, draw_scrollbar, hints, progress_line};
