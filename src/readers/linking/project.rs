//! The source files and folders, for a language to find what an import's text means.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Analysis, paths};

/// A name under which a build file lets code import a folder or a file.
#[derive(Debug)]
pub struct Alias {
    pub name: String,
    pub target: String,
    /// The folder whose code may use it.
    pub within: String,
}

impl Alias {
    /// What `read` makes of the folder and the text of each file called `name`.
    pub fn from_files(analysis: &Analysis, name: &str, read: fn(&str, &str) -> Vec<Self>) -> Vec<Self> {
        let files = analysis.other_files.iter().filter(|path| paths::name(path) == name);
        files
            .flat_map(|path| read(paths::folder(path), analysis.unmasked_other(path).unwrap_or_default()))
            .collect()
    }

    pub fn everywhere(name: &str, target: &str) -> Self {
        Self { name: name.to_owned(), target: target.to_owned(), within: String::new() }
    }
}

pub struct Project<'a> {
    /// The name of the root folder.
    pub name: &'a str,
    files: FxHashSet<&'a str>,
    folders: FxHashSet<&'a str>,
    /// Files and folders by their last name, in the order of their paths.
    by_name: FxHashMap<&'a str, Vec<&'a str>>,
    aliases: Vec<(&'static str, Alias)>,
}

impl<'a> Project<'a> {
    /// Each alias comes with the family of languages that it is for.
    pub fn new(
        name: &'a str,
        files: impl Iterator<Item = &'a str>,
        aliases: Vec<(&'static str, Alias)>,
    ) -> Self {
        let mut project = Self {
            name,
            files: FxHashSet::default(),
            folders: FxHashSet::default(),
            by_name: FxHashMap::default(),
            aliases,
        };
        for file in files {
            project.files.insert(file);
            let new_folders = paths::ancestors(file).take_while(|folder| project.folders.insert(folder));
            for path in new_folders.chain([file]) {
                project.by_name.entry(paths::name(path)).or_default().push(path);
            }
        }
        project
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    pub fn has_folder(&self, path: &str) -> bool {
        self.folders.contains(path)
    }

    /// The files and folders whose paths end with the whole names in `tail`.
    pub fn ending_with(&self, tail: &str) -> impl Iterator<Item = &'a str> {
        let named = self.by_name.get(paths::name(tail)).into_iter().flatten().copied();
        named.filter(move |path| {
            path.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'))
        })
    }

    /// The file that `from` means by `relative`: the one beside it, or else the nearest whose path
    /// ends so, as if every folder were on the search path.
    pub fn search(&self, from: &str, relative: &str) -> Option<String> {
        let beside = paths::join(paths::folder(from), relative).filter(|path| self.has_file(path));
        beside.or_else(|| {
            let tail = relative.trim_start_matches(['.', '/']);
            Self::nearest(from, self.ending_with(tail).filter(|path| self.has_file(path))).map(Into::into)
        })
    }

    pub fn nearest<'p>(from: &str, candidates: impl Iterator<Item = &'p str>) -> Option<&'p str> {
        candidates.min_by_key(|path| (Reverse(paths::closeness(from, path)), path.len(), *path))
    }

    pub fn has_aliases(&self, family: &str) -> bool {
        self.aliases.iter().any(|(of, _)| *of == family)
    }

    /// The paths that aliases give `import`, the most specific first.
    pub fn aliased(&self, family: &str, from: &str, import: &str) -> Vec<String> {
        let usable =
            self.aliases.iter().filter(|(of, alias)| *of == family && paths::is_within(from, &alias.within));
        let mut found: Vec<_> = usable
            .filter_map(|(_, alias)| {
                let rest = import.strip_prefix(&alias.name)?;
                let is_whole = rest.is_empty() || rest.starts_with('/') || alias.name.is_empty();
                let rank = Reverse((alias.name.len(), paths::closeness(from, &alias.target)));
                Some((rank, paths::join(&alias.target, rest).filter(|_| is_whole)?))
            })
            .collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, path)| path).collect()
    }
}
