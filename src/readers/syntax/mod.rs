//! What all tree-sitter languages share: the parse, a flat copy of the tree, the outline that a
//! language fills in, and the pass that finds mentions and references.

pub mod comments;
mod grammar;
mod language;
mod outline;
mod parsing;
mod recovery;
mod references;
mod sql;
mod tree;

pub use language::{Language, Manifest, Modules};
pub use outline::{Holder, Mark, Outline};
pub use parsing::parse;
pub use tree::Node;

use super::reading::Parsed;

/// Reads one file, or says why it cannot be read.
pub fn read(language: &'static Language, path: &str, text: &str) -> Result<Parsed, String> {
    let tree = tree::Tree::new(language, text)?;
    let mut outline = Outline::new(language, path, &tree);
    outline.visit_children(tree.root(), None);
    (language.finish)(&mut outline, tree.root());
    Ok(outline.into_parsed())
}
