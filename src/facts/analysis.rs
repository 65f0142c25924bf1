//! What the analysis of a source folder holds.

use std::ops::Index;
use std::path::PathBuf;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::corrected::Corrected;
use super::logic::{Flow, LogicSource};
use super::{
    Component, ComponentId, ComponentIndex, DataAccess, Dependency, EntryPoint, FileIndex, Names, Place,
    SourceFile, Unresolved, paths,
};
use crate::base::text::mask::{Masker, Syntax};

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
    /// Sorted by component. Only COBOL and NATURAL have them.
    pub flows: Vec<Flow>,
    /// Behind [`Analysis::logic`].
    pub logic: LogicSource,
    pub corrected: Corrected,
    /// For each of `other_files`, its unmasked text or the reason why it has none.
    other_texts: Vec<Result<String, String>>,
    masker: Masker,
    pub(super) ids: IdTables,
}

/// For looking components up by id. Each table is built when it is first needed.
#[derive(Debug, Default)]
pub(super) struct IdTables {
    pub exact: OnceLock<FxHashMap<ComponentId, ComponentIndex>>,
    pub dotted: OnceLock<FxHashMap<ComponentId, ComponentIndex>>,
    /// Files by the dotted names of their modules.
    pub modules: OnceLock<FxHashMap<String, Vec<FileIndex>>>,
    /// Files by their bare names, as CodeWiki spells those that it was given by another path.
    pub stems: OnceLock<FxHashMap<String, Vec<FileIndex>>>,
    /// They tell `Clerk.java::Clerk` from a dotted id.
    pub source_extensions: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

impl Analysis {
    /// One with no files yet.
    pub fn new(root: PathBuf, masker: Masker, source_extensions: Vec<&'static str>) -> Self {
        Self { root, masker, ids: IdTables { source_extensions, ..IdTables::default() }, ..Self::default() }
    }

    /// Sets `other_files`, each with its unmasked text or the reason why it has none.
    pub fn set_other_files(&mut self, mut files: Vec<(String, Result<String, String>)>) {
        files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        (self.other_files, self.other_texts) = files.into_iter().unzip();
    }

    /// Sorts the facts, and works out everything that is derived from them.
    pub fn derive(&mut self) {
        self.drop_banners();
        self.components.par_iter_mut().enumerate().for_each(|(index, component)| {
            component.edges.retain(|edge| edge.target.0 as usize != index);
            component.edges.sort_by(|a, b| (&a.place, a.target, a.kind).cmp(&(&b.place, b.target, b.kind)));
            component.edges.shrink_to_fit();
            component.accesses.sort_by(|a, b| (&a.place, &a.store).cmp(&(&b.place, &b.store)));
            component.accesses.dedup();
            component.depends_on = Dependency::all_from(&component.edges);
            component.data_access = DataAccess::all_from(&component.accesses);
            component.declared.entry_point = EntryPoint::summary(&component.declared.entry_points);
            component.declared.members.shrink_to_fit();
        });
        let mut users = vec![Vec::new(); self.components.len()];
        for user in self.indices() {
            for dependency in &self[user].depends_on {
                users[dependency.target.0 as usize].push(user);
            }
        }
        self.components.iter_mut().zip(users).for_each(|(component, users)| component.used_by = users);
        let mentions: Vec<_> = self.components.iter().map(|component| &component.mentions[..]).collect();
        self.names.index_users(&mentions);
        self.unresolved.sort_by(|a, b| (a.from, a.line, &a.name).cmp(&(b.from, b.line, &b.name)));
        self.unresolved.dedup();
    }

    /// A comment that stands word for word on much of the code is the project's banner, and describes none of it.
    fn drop_banners(&mut self) {
        const FEWEST_COPIES: usize = 12;
        const ONE_IN: usize = 20;
        let mut copies = FxHashMap::<&str, usize>::default();
        let docs = self.components.iter().map(|component| component.declared.doc.as_str());
        docs.filter(|doc| !doc.is_empty()).for_each(|doc| *copies.entry(doc).or_default() += 1);
        copies.retain(|_, count| *count >= FEWEST_COPIES.max(self.components.len() / ONE_IN));
        let banners: Vec<String> = copies.into_keys().map(str::to_owned).collect();
        for component in self.components.iter_mut().filter(|it| banners.contains(&it.declared.doc)) {
            component.declared.doc.clear();
        }
    }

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

    pub fn is_mainframe(&self, component: ComponentIndex) -> bool {
        self.file_of(component).profile().is_mainframe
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

    /// The file that holds `place`, which belongs to a fact of `component`.
    pub fn path_of<'a>(&'a self, component: ComponentIndex, place: &'a Place) -> &'a str {
        place.path.as_deref().unwrap_or(&self.file_of(component).path)
    }

    /// The masked text of one of `other_files`, or the reason why it has none. It reads no disk.
    pub fn read_other(&self, path: &str) -> Result<String, String> {
        let mut text = self.other_text(path).ok_or("not among the analysed files")?.clone()?;
        self.masker.mask(Syntax::Data, &mut text);
        Ok(text)
    }

    /// The same with its secrets, for a reader that only looks for a sign or a name in it.
    pub fn unmasked_other(&self, path: &str) -> Option<&str> {
        self.other_text(path)?.as_deref().ok()
    }

    fn other_text(&self, path: &str) -> Option<&Result<String, String>> {
        self.other_texts.get(self.other_files.binary_search_by(|other| other.as_str().cmp(path)).ok()?)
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
