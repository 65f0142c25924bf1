//! NATURAL objects.

use super::comments::Comments;
use super::draft::{self, File};
use super::{Scanned, joined};
use crate::analysis::ComponentKind;

pub fn scan(file: &File) -> Scanned {
    draft::finish([file.draft(ComponentKind::Program)], &Comments::default())
}

pub fn clean(text: &str) -> String {
    joined(text.lines())
}
