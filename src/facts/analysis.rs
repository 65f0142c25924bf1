//! What the analysis of a source folder holds.

use std::ops::Index;
use std::path::PathBuf;

use super::ids::Ids;
use super::lines::LineIndex;
use super::{Component, ComponentIndex, Lines, Names, paths};

/// The code of one folder. Files are sorted by path and components by file and line, so the same
/// folder gives the same value on any machine.
#[derive(Debug, Default)]
pub struct Analysis {
    /// Absolute. Never enters a prompt.
    pub root: PathBuf,
    pub files: Vec<SourceFile>,
    pub components: Vec<Component>,
    pub names: Names,
    /// The files that passed the filters but are not source: descriptors, documents, data. Sorted.
    pub other_files: Vec<String>,
    /// Folders that hold a build file such as `pom.xml`; the root is `""`. Sorted.
    pub build_units: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub unresolved: Vec<Unresolved>,
    pub warnings: Vec<String>,
    pub source: Option<Box<dyn Source>>,
    pub ids: Ids,
}

/// The folder that was analysed.
pub trait Source: std::fmt::Debug + Send + Sync {
    fn unmasked(&self, path: &str) -> Result<String, String>;
    fn masked(&self, path: &str, text: String) -> String;
    fn has_source_extension(&self, path: &str) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileIndex(pub u32);

#[derive(Debug)]
pub struct SourceFile {
    /// Relative to the root, with `/`.
    pub path: String,
    /// In lower case: `java`, `cobol`.
    pub language: &'static str,
    pub line_count: u32,
    /// Decoded and masked, with sequence columns and padding dropped and every line in its place.
    pub text: String,
    pub lines: LineIndex,
    /// What CodeWiki puts in place of the path in an id: a PHP file's namespace.
    pub namespace: Option<String>,
}

impl SourceFile {
    /// The text of these lines with their line ends, cut to the file.
    pub fn slice(&self, lines: Lines) -> &str {
        self.lines.slice(&self.text, lines)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

/// A call or an include whose target is not in the folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unresolved {
    pub from: ComponentIndex,
    pub kind: super::DependencyKind,
    pub name: String,
    pub line: u32,
}

impl Analysis {
    /// The folder's own name.
    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn indices(&self) -> impl ExactSizeIterator<Item = ComponentIndex> + use<> {
        (0..self.components.len() as u32).map(ComponentIndex)
    }

    pub fn file_of(&self, component: ComponentIndex) -> &SourceFile {
        &self[self[component].file]
    }

    /// The components of one file, in source order.
    pub fn components_in(&self, file: FileIndex) -> impl ExactSizeIterator<Item = ComponentIndex> + use<> {
        let start = self.components.partition_point(|component| component.file < file);
        let end = self.components.partition_point(|component| component.file <= file);
        (start as u32..end as u32).map(ComponentIndex)
    }

    /// The text of a component's spans.
    pub fn code(&self, component: ComponentIndex) -> String {
        let file = self.file_of(component);
        self[component].spans.iter().map(|&span| file.slice(span)).collect()
    }

    /// The decoded and masked text of one of `other_files`, or the reason why it cannot be had.
    pub fn read_other(&self, path: &str) -> Result<String, String> {
        if self.other_files.binary_search_by(|other| other.as_str().cmp(path)).is_err() {
            return Err("not among the analysed files".to_owned());
        }
        self.source().unmasked(path).map(|text| self.source().masked(path, text))
    }

    pub fn source(&self) -> &dyn Source {
        self.source.as_deref().expect("an analysis has its source")
    }

    /// The innermost of `build_units` that holds `path`, or `""`.
    pub fn build_unit_of(&self, path: &str) -> &str {
        let position =
            |folder: &str| self.build_units.binary_search_by(|unit| unit.as_str().cmp(folder)).ok();
        std::iter::once(path)
            .chain(paths::ancestors(path))
            .find_map(position)
            .map_or("", |unit| &self.build_units[unit])
    }
}

impl Index<ComponentIndex> for Analysis {
    type Output = Component;

    fn index(&self, index: ComponentIndex) -> &Component {
        &self.components[index.0 as usize]
    }
}

impl Index<FileIndex> for Analysis {
    type Output = SourceFile;

    fn index(&self, index: FileIndex) -> &SourceFile {
        &self.files[index.0 as usize]
    }
}
