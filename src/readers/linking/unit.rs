//! A file as the linker sees it, with the rules of its language.

use super::{Links, Project, Reference};
use crate::facts::FileIndex;

/// The part of a `Language` that the linker goes by. The fields are described there.
#[derive(Clone, Copy)]
pub struct LinkRules {
    pub family: &'static str,
    pub modules: Modules,
    pub has_module_paths: bool,
    pub locate: fn(&Project<'_>, &str, &str) -> Option<String>,
    pub needs_include: fn(&Reference) -> bool,
}

/// Where a file's declarations live.
#[derive(Clone, Copy)]
pub enum Modules {
    /// In the packages or namespaces that it names.
    Declared,
    /// In a module of its own, whose path follows from the file's. It passes its imports on.
    PerFile(fn(&str) -> &str),
    /// In a package that it shares with its folder.
    PerFolder,
}

/// A file that tree-sitter has read.
pub struct CodeFile {
    pub file: FileIndex,
    pub language: LinkRules,
    pub links: Links,
}

/// One file, as the linker sees it.
pub struct Unit<'a> {
    pub path: &'a str,
    pub language: LinkRules,
    pub links: &'a Links,
    /// The indices of its components in the analysis.
    pub components: std::ops::Range<u32>,
    pub is_test: bool,
}
