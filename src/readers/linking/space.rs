//! The symbols of all files as one tree, with a branch for each family of languages.

use rustc_hash::FxHashMap;

use super::{Binding, Links, Modules, Role, Unit};
use crate::facts::paths;

/// A package, module, type or function in the [`Space`].
pub type EntryId = u32;

/// An import, by the positions of its unit and of itself.
pub type ImportId = (usize, usize);

#[derive(Clone, Copy)]
pub struct Definition {
    pub unit: usize,
    pub component: u32,
    pub role: Role,
}

#[derive(Default)]
pub struct Entry {
    pub parent: EntryId,
    pub definitions: Vec<Definition>,
    /// Shared imports that bring in all the members of something else.
    pub wildcards: Vec<ImportId>,
}

pub struct Space<'a> {
    pub entries: Vec<Entry>,
    /// For each unit, the place of each of its symbols.
    pub places: Vec<Vec<EntryId>>,
    /// Shared imports that bind one name.
    pub exports: FxHashMap<(EntryId, &'a str), ImportId>,
    children: FxHashMap<(EntryId, &'a str), EntryId>,
}

impl<'a> Space<'a> {
    const ROOT: EntryId = 0;

    pub fn new(units: &[Unit<'a>]) -> Self {
        let symbols = units.iter().map(|unit| unit.links.symbols.len()).sum();
        let children = FxHashMap::with_capacity_and_hasher(symbols, rustc_hash::FxBuildHasher);
        let mut space = Self {
            entries: vec![Entry::default()],
            places: Vec::new(),
            exports: FxHashMap::default(),
            children,
        };
        for (index, unit) in units.iter().enumerate() {
            space.add_symbols(index, unit);
            space.add_exports(index, unit);
        }
        space
    }

    fn add_symbols(&mut self, index: usize, unit: &Unit<'a>) {
        let module = match unit.language.modules {
            Modules::Declared => "",
            Modules::PerFile(module_of) => module_of(unit.path),
            Modules::PerFolder => paths::folder(unit.path),
        };
        let top = route(unit.language.family, module).fold(Self::ROOT, |parent, name| self.add(parent, name));
        let family = self.add(Self::ROOT, unit.language.family);
        let mut places: Vec<EntryId> = Vec::with_capacity(unit.links.symbols.len());
        for symbol in &unit.links.symbols {
            let place = match places.get(symbol.parent as usize) {
                None => top,
                // A registry is for all files, also where each has a module of its own.
                Some(_) if symbol.parent == Links::TOP && symbol.name.starts_with('#') => {
                    self.add(family, &symbol.name)
                }
                Some(&parent) => self.add(parent, &symbol.name),
            };
            places.push(place);
            let component = symbol.owner.map(|owner| unit.components.start + owner);
            let definition =
                component.map(|component| Definition { unit: index, component, role: symbol.role });
            self.entries[place as usize].definitions.extend(definition);
        }
        self.places.push(places);
    }

    fn add_exports(&mut self, index: usize, unit: &Unit<'a>) {
        for (position, import) in unit.links.imports.iter().enumerate().filter(|(_, import)| import.is_shared)
        {
            let place = self.places[index][import.scope as usize];
            match &import.binding {
                Binding::Name(name) => {
                    self.exports.entry((place, name)).or_insert((index, position));
                }
                Binding::Members => self.entries[place as usize].wildcards.push((index, position)),
                Binding::File(_) => {}
            }
        }
    }

    fn add(&mut self, parent: EntryId, name: &'a str) -> EntryId {
        *self.children.entry((parent, name)).or_insert_with(|| {
            self.entries.push(Entry { parent, ..Entry::default() });
            self.entries.len() as EntryId - 1
        })
    }

    pub fn child(&self, parent: EntryId, name: &str) -> Option<EntryId> {
        self.children.get(&(parent, name)).copied()
    }

    /// The module at the path `module`; `""` is the family's outermost package.
    pub fn module(&self, family: &str, module: &str) -> Option<EntryId> {
        route(family, module).try_fold(Self::ROOT, |parent, name| self.child(parent, name))
    }

    pub fn definitions(&self, place: EntryId) -> &[Definition] {
        &self.entries[place as usize].definitions
    }
}

fn route<'a>(family: &'a str, module: &'a str) -> impl Iterator<Item = &'a str> {
    std::iter::once(family).chain(module.split('/').filter(|name| !name.is_empty()))
}
