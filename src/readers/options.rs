//! What the user can say about how a folder is read.

use std::path::PathBuf;

use super::encoding::Encoding;
use crate::facts::Corrections;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub encoding: Option<Encoding>,
    /// The user's own masking patterns.
    pub mask: Vec<String>,
    /// Analyse generated and vendored files, which are otherwise skipped with that reason.
    pub keep_generated: bool,
    pub corrections: Corrections,
    /// Where parsed files are cached. `None` turns the cache off.
    pub cache: Option<PathBuf>,
}
