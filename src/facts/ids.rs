//! From an id, in our style or CodeWiki 1's, to the component that it stands for.

use rustc_hash::FxHashMap;

use super::{Analysis, ComponentId, ComponentIndex, FileIndex, paths};

impl Analysis {
    /// The component that `id` stands for, in our style or CodeWiki 1's dotted one. An id that
    /// names a member or a nested class gives its owner.
    pub fn resolve(&self, id: &ComponentId) -> Option<ComponentIndex> {
        let exact = self
            .ids
            .exact
            .get_or_init(|| self.indices().map(|index| (self[index].id.clone(), index)).collect());
        // Where a header and its source share a dotted id, the first in order has it.
        let by_dotted_id = || {
            (0..self.components.len() as u32)
                .rev()
                .map(ComponentIndex)
                .map(|index| (self.dotted_id(index), index))
                .collect()
        };
        let dotted = || self.ids.dotted.get_or_init(by_dotted_id).get(id).copied();
        exact
            .get(id)
            .copied()
            .or_else(dotted)
            .or_else(|| self.resolve_member(id.as_str()))
            .or_else(|| self.resolve_dotted(id.as_str()))
    }

    /// The id that CodeWiki 1 gives this component.
    pub fn dotted_id(&self, component: ComponentIndex) -> ComponentId {
        format!("{}.{}", self.dotted_module(self[component].file), self[component].declared.name)
            .as_str()
            .into()
    }

    fn dotted_module(&self, file: FileIndex) -> String {
        let namespace = self[file].namespace.clone();
        namespace.unwrap_or_else(|| paths::without_extension(&self[file].path).replace('/', "."))
    }

    fn resolve_member(&self, id: &str) -> Option<ComponentIndex> {
        let (path, name) = id.split_once("::")?;
        let path = path.replace('\\', "/");
        let file =
            self.files.binary_search_by(|file| file.path.as_str().cmp(path.trim_start_matches("./"))).ok()?;
        self.named_in(&[FileIndex(file as u32)], name)
    }

    fn resolve_dotted(&self, id: &str) -> Option<ComponentIndex> {
        let by = |keys: &dyn Fn(FileIndex) -> Vec<String>| {
            let mut table = FxHashMap::<String, Vec<FileIndex>>::default();
            for file in (0..self.files.len() as u32).map(FileIndex) {
                keys(file).into_iter().for_each(|key| table.entry(key).or_default().push(file));
            }
            table
        };
        let modules = self.ids.modules.get_or_init(|| {
            by(&|file| {
                let path = &self[file].path;
                // CodeWiki leaves on the extensions that it does not know.
                let spellings = [paths::without_extension(path), path].map(|path| path.replace('/', "."));
                spellings.into_iter().chain(self[file].namespace.clone()).collect()
            })
        });
        // `Clerk.java::Clerk` is one of ours whose file is gone, and not `java::Clerk` in module `Clerk`.
        if id.split_once("::").is_some_and(|(path, _)| {
            let is_its_extension = |known: &&str| known.eq_ignore_ascii_case(paths::extension(path));
            path.contains('/') || self.ids.source_extensions.iter().any(is_its_extension)
        }) {
            return None;
        }
        let mut splits = id.rmatch_indices('.').map(|(dot, _)| (&id[..dot], &id[dot + 1..]));
        splits.find_map(|(module, name)| self.named_in(modules.get(module)?, name)).or_else(|| {
            let stems =
                self.ids.stems.get_or_init(|| by(&|file| vec![paths::stem(&self[file].path).to_owned()]));
            let (stem, name) = id.split_once('.').filter(|(_, name)| !name.contains(['.', ':']))?;
            let mut found = stems.get(stem)?.iter().filter_map(|&file| self.named_in(&[file], name));
            found.next().filter(|_| found.next().is_none())
        })
    }

    /// The component in `files` that is called `name`, or holds a member of that name.
    fn named_in(&self, files: &[FileIndex], name: &str) -> Option<ComponentIndex> {
        let components = || files.iter().flat_map(|&file| self.components_in(file));
        let called = |name: &str| components().find(|&index| self[index].declared.name == name);
        let holding = |name: &str| {
            components().find(|&index| self[index].declared.members.iter().any(|member| member.name == name))
        };
        let first = name.split(['.', ':', '#', '$', '(']).next()?;
        called(name)
            .or_else(|| called(first))
            .or_else(|| holding(first))
            .or_else(|| called(name.rsplit(['.', ':', '\\']).next()?))
    }
}
