//! One file for each language that tree-sitter parses. To add a language, describe it in a new
//! file and list it in [`ALL`].

mod java;
mod python;
mod rust;

use super::paths;
use super::syntax::Language;

/// Where two languages share an extension, the first that claims a file reads it.
pub static ALL: &[&Language] = &[&java::JAVA, &python::PYTHON, &rust::RUST];

pub fn by_extension(path: &str) -> impl Iterator<Item = &'static Language> {
    let extension = paths::extension(path);
    ALL.iter()
        .copied()
        .filter(move |language| language.extensions.split(' ').any(|it| it.eq_ignore_ascii_case(extension)))
}
