//! Reads a source folder into components, their members and their dependencies.

mod component;
pub mod mainframe;
mod result;

use std::path::{Path, PathBuf};

pub use component::*;
pub use result::*;

use crate::progress::Progress;
use crate::text::decode::Encoding;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub encoding: Option<Encoding>,
    /// The user's own masking patterns.
    pub mask: Vec<String>,
    /// Analyse generated and vendored files, which are otherwise skipped with that reason.
    pub keep_generated: bool,
    /// Where parsed files are cached. `None` turns the cache off.
    pub cache: Option<PathBuf>,
}

/// Fails when `root` is not a folder or holds no supported file.
pub fn analyse(root: &Path, options: &Options, progress: &Progress) -> anyhow::Result<Analysis> {
    todo!()
}
