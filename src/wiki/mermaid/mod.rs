//! Mermaid diagrams: repairing the labels that models get wrong, checking their syntax, and drawing
//! them as SVG.

mod drawing;
mod labels;
mod layout;
mod syntax;

pub use drawing::{Drawings, draw_all};
pub use labels::repair;
pub use syntax::syntax_error;
