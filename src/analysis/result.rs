//! What the analysis of a source folder holds.

use std::ops::Index;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::{Component, ComponentId, ComponentIndex, Lines};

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
}

impl SourceFile {
    /// The text of these lines, cut to the file.
    pub fn slice(&self, lines: Lines) -> &str {
        todo!()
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

/// An identifier's number in [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(pub u32);

/// Every identifier that the code mentions. Languages that ignore case give theirs in upper case.
#[derive(Debug, Default)]
pub struct Names {}

impl Names {
    pub fn find(&self, identifier: &str) -> Option<NameId> {
        todo!()
    }

    pub fn text(&self, name: NameId) -> &str {
        todo!()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (NameId, &str)> {
        std::iter::empty()
    }

    /// The components that mention `name`, sorted.
    pub fn users(&self, name: NameId) -> &[ComponentIndex] {
        todo!()
    }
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

    /// The component that `id` stands for, in our style or CodeWiki 1's dotted one. An id that
    /// names a member or a nested class gives its owner.
    pub fn resolve(&self, id: &ComponentId) -> Option<ComponentIndex> {
        todo!()
    }

    /// The id that CodeWiki 1 gives this component.
    pub fn dotted_id(&self, component: ComponentIndex) -> ComponentId {
        todo!()
    }

    /// The text of a component's spans.
    pub fn code(&self, component: ComponentIndex) -> String {
        todo!()
    }

    /// The decoded and masked text of one of `other_files`, or the reason why it cannot be had.
    pub fn read_other(&self, path: &str) -> Result<String, String> {
        todo!()
    }

    /// The innermost of `build_units` that holds `path`, or `""`.
    pub fn build_unit_of(&self, path: &str) -> &str {
        todo!()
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
