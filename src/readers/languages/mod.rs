//! One file for each language that tree-sitter parses. To add a language, describe it in a new
//! file and list it in [`ALL`].

mod c;
mod cpp;
mod csharp;
pub mod csharp_projects;
mod go;
mod java;
mod javascript;
mod javascript_modules;
mod javascript_paths;
mod kotlin;
mod php;
mod python;
pub mod razor;
mod ruby;
mod rust;
mod scala;
mod single_file_components;
mod typescript;

use super::frameworks::mybatis;
use super::java_ee::pages;
use super::syntax::Language;
use crate::facts::{SourceFile, paths};

/// Where two languages share an extension, the first that claims a file reads it.
pub static ALL: &[&Language] = &[
    &cpp::CPP,
    &c::C,
    &csharp::CSHARP,
    &go::GO,
    &java::JAVA,
    &javascript::JAVASCRIPT,
    &kotlin::KOTLIN,
    &php::PHP,
    &python::PYTHON,
    &ruby::RUBY,
    &rust::RUST,
    &scala::SCALA,
    &typescript::TYPESCRIPT,
    &typescript::TSX,
    &pages::JSP,
    &pages::JSF,
    &razor::RAZOR,
    &single_file_components::VUE,
    &single_file_components::SVELTE,
    &mybatis::MAPPER,
];

pub fn by_extension(path: &str) -> impl Iterator<Item = &'static Language> {
    let extension = paths::extension(path);
    ALL.iter()
        .copied()
        .filter(move |language| language.extensions.split(' ').any(|it| it.eq_ignore_ascii_case(extension)))
}

/// The language that read `file`, if tree-sitter did.
pub fn of(file: &SourceFile) -> Option<&'static Language> {
    by_extension(&file.path).find(|language| language.name == file.language)
}

pub fn has_source_extension(path: &str) -> bool {
    by_extension(path).any(|language| !language.is_rare_use_of_extension)
}
