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

pub use language::Language;
pub use outline::{Holder, Mark, Outline};
pub use parsing::parse;
pub use tree::Node;

pub use super::linking::Modules;
use super::parsed::Parsed;

/// Reads one file, or says why it cannot be read.
pub fn read(language: &'static Language, path: &str, text: &str) -> Result<Parsed, String> {
    let tree = tree_of(language, text)?;
    let mut outline = Outline::new(language.outline_rules(), path, &tree);
    outline.visit_children(tree.root(), None);
    (language.finish)(&mut outline, tree.root());
    Ok(outline.into_parsed(language.frameworks))
}

/// What `work` makes of the tree of a text that was read before.
pub fn with_tree<T>(
    language: &'static Language,
    text: &str,
    work: impl for<'t> FnOnce(Node<'t>) -> T,
) -> Option<T> {
    tree_of(language, text).ok().map(|tree| work(tree.root()))
}

fn tree_of<'t>(language: &'static Language, text: &'t str) -> Result<tree::Tree<'t>, String> {
    let grammar = grammar::Grammar::of(std::ptr::from_ref(language).addr(), language.node_kinds());
    tree::Tree::new(grammar, text, (language.prepare)(text).as_deref().unwrap_or(text))
}
