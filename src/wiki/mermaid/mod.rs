//! Mermaid diagrams: repairing the labels that models get wrong, and drawing them as SVG.

mod drawing;
mod labels;

pub use drawing::{Drawings, draw_all};
pub use labels::repair;
