//! Looks a dotted name up as a compiler would: scope by scope, through imports and re-exports.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::space::{EntryId, ImportId, Space};
use super::{Binding, Links, Origin, Project, Reference, Role, Start, Unit};
use crate::facts::ComponentIndex;

/// The longest chain of re-exports that is followed.
const MAX_ROUNDS: usize = 12;

pub struct Resolver<'a> {
    pub units: &'a [Unit<'a>],
    pub space: Space<'a>,
    project: &'a Project<'a>,
    tables: Vec<ImportTable<'a>>,
    /// For each import of each unit, what it stands for.
    targets: Vec<Vec<Option<EntryId>>>,
}

/// One unit's imports, ready for look-ups.
#[derive(Default)]
struct ImportTable<'a> {
    named: FxHashMap<(u32, &'a str), usize>,
    wildcards: FxHashMap<u32, Vec<usize>>,
    /// What `locate` made of each import.
    located: Vec<Option<String>>,
}

impl<'a> ImportTable<'a> {
    fn new(unit: &Unit<'a>, project: &Project<'_>) -> Self {
        let mut table = Self::default();
        for (position, import) in unit.links.imports.iter().enumerate() {
            match &import.binding {
                Binding::Name(name) => {
                    table.named.entry((import.scope, name)).or_insert(position);
                }
                Binding::Members => table.wildcards.entry(import.scope).or_default().push(position),
                Binding::File(_) => {}
            }
            table.located.push(match &import.origin {
                Origin::Located(text) => (unit.language.locate)(project, unit.path, text),
                _ => None,
            });
        }
        table
    }
}

impl<'a> Resolver<'a> {
    pub fn new(units: &'a [Unit<'a>], project: &'a Project<'a>) -> Self {
        let tables = || units.par_iter().map(|unit| ImportTable::new(unit, project)).collect();
        let (space, tables) = rayon::join(|| Space::new(units), tables);
        let targets = units.iter().map(|unit| vec![None; unit.links.imports.len()]).collect();
        let mut resolver = Self { units, space, project, tables, targets };
        // Each round sees only the one before, so cycles end and threads cannot change the result.
        for _ in 0..MAX_ROUNDS {
            let of_unit = |unit: usize| {
                (0..units[unit].links.imports.len())
                    .map(|import| resolver.import_target((unit, import)))
                    .collect()
            };
            let targets: Vec<Vec<_>> = (0..units.len()).into_par_iter().map(of_unit).collect();
            if targets == resolver.targets {
                break;
            }
            resolver.targets = targets;
        }
        resolver
    }

    /// The module or the file that an import's text means.
    pub fn located(&self, (unit, import): ImportId) -> Option<&str> {
        self.tables[unit].located[import].as_deref()
    }

    pub fn resolve(&self, unit: usize, reference: &Reference) -> Option<EntryId> {
        let place = match reference.start {
            Start::Top => self.follow(self.top(unit)?, &reference.path),
            Start::Scope | Start::Value => self.look_up(unit, reference.scope, &reference.path, None),
        }?;
        // A module that is used as a value stands for its default export.
        if self.is_defined(place) { Some(place) } else { self.member(place, "default") }
    }

    /// The symbol that `dotted` leads to, and the rest of the name, which is a member of that symbol.
    pub fn symbol<'n>(&self, unit: usize, scope: u32, dotted: &'n str) -> Option<(EntryId, &'n str)> {
        let find = |path: &str| {
            let entry = self.look_up(unit, scope, path, None)?;
            Some(self.member(entry, "default").unwrap_or(entry))
        };
        let (symbol, mut end) = (find(dotted)?, dotted.len());
        while let Some(dot) = dotted[..end].rfind('.').filter(|&dot| find(&dotted[..dot]) == Some(symbol)) {
            end = dot;
        }
        Some((symbol, dotted.get(end + 1..).unwrap_or_default()))
    }

    /// The components that declare `symbol`, each with its unit.
    pub fn declarers(&self, symbol: EntryId) -> impl Iterator<Item = (usize, ComponentIndex)> {
        self.space.definitions(symbol).iter().map(|it| (it.unit, ComponentIndex(it.component)))
    }

    /// The name under which `symbol` is declared.
    pub fn name_of(&self, symbol: EntryId) -> Option<&'a str> {
        let unit = self.space.definitions(symbol).first()?.unit;
        let position = self.space.places[unit].iter().position(|&entry| entry == symbol)?;
        Some(self.units[unit].links.symbols[position].name.as_str())
    }

    fn top(&self, unit: usize) -> Option<EntryId> {
        self.space.module(self.units[unit].language.family, "")
    }

    fn import_target(&self, id: ImportId) -> Option<EntryId> {
        let unit = &self.units[id.0];
        let import = &unit.links.imports[id.1];
        match import.origin {
            _ if matches!(import.binding, Binding::File(_)) => None,
            Origin::Top => self.follow(self.top(id.0)?, &import.path),
            Origin::Scope => self.look_up(id.0, import.scope, &import.path, Some(id.1)),
            Origin::Located(_) => {
                let module = self.space.module(unit.language.family, self.located(id)?)?;
                self.follow(module, &import.path).or((import.path == "default").then_some(module))
            }
        }
    }

    /// Finds `path` from `scope` outwards. An import being resolved must not find itself.
    fn look_up(&self, unit: usize, mut scope: u32, path: &str, resolving: Option<usize>) -> Option<EntryId> {
        let (head, rest) = path.split_once('.').unwrap_or((path, ""));
        let Unit { links, language, .. } = &self.units[unit];
        let table = &self.tables[unit];
        let imported = |import: usize| self.targets[unit][import];
        if language.has_module_paths
            && let Some(place) = self.relative_module(unit, scope, head)
        {
            return self.follow(place, rest);
        }
        loop {
            let symbol = &links.symbols[scope as usize];
            let place = self.space.places[unit][scope as usize];
            if let Some(&import) =
                table.named.get(&(scope, head)).filter(|&&import| Some(import) != resolving)
            {
                // An import from outside the project still hides the other meanings of its name.
                let own = || self.space.child(place, head).filter(|&own| self.is_defined_in(own, unit));
                return self.follow(imported(import).or_else(own)?, rest);
            }
            let is_open = symbol.is_visible || scope == Links::TOP && !rest.is_empty();
            let within = |place| {
                self.follow(self.member(place, head).filter(|&found| self.is_usable(found, unit))?, rest)
            };
            let wildcards =
                table.wildcards.get(&scope).into_iter().flatten().filter_map(|&import| imported(import));
            let found = is_open.then_some(place).into_iter().chain(wildcards).find_map(within);
            if found.is_some() {
                return found;
            }
            if scope == Links::TOP {
                return self.sibling_crate(unit, head).and_then(|place| self.follow(place, rest));
            }
            scope = symbol.parent;
        }
    }

    /// What `self` and `super` mean in a path.
    fn relative_module(&self, unit: usize, scope: u32, head: &str) -> Option<EntryId> {
        let symbols = &self.units[unit].links.symbols;
        let mut scopes = std::iter::successors(Some(scope), |&scope| Some(symbols[scope as usize].parent));
        let module = scopes.find(|&scope| !symbols[scope as usize].name.starts_with('{'))?;
        let place = self.space.places[unit][module as usize];
        match head {
            "self" => Some(place),
            "super" => Some(self.space.entries[place as usize].parent),
            _ => None,
        }
    }

    /// A path may start at a crate that no import names.
    fn sibling_crate(&self, unit: usize, head: &str) -> Option<EntryId> {
        let Unit { language, path, .. } = self.units[unit];
        let module = language.has_module_paths.then(|| (language.locate)(self.project, path, head))??;
        self.space.module(language.family, &module)
    }

    /// Follows `path` as far as it is known. What lies beyond a definition is a member of it.
    fn follow(&self, mut place: EntryId, path: &str) -> Option<EntryId> {
        for name in path.split('.').filter(|name| !name.is_empty()) {
            place = match self.member(place, name) {
                _ if name == "super" && !self.is_defined(place) => self.space.entries[place as usize].parent,
                Some(member) => member,
                None if self.is_defined(place) => break,
                None => return self.member(place, "default"),
            };
        }
        Some(place)
    }

    fn member(&self, place: EntryId, name: &str) -> Option<EntryId> {
        self.own_member(place, name).or_else(|| {
            let wildcards = |place: EntryId| {
                let imports = self.space.entries[place as usize].wildcards.iter();
                imports.filter_map(|&(unit, import)| self.targets[unit][import])
            };
            let mut waiting: Vec<EntryId> = wildcards(place).collect();
            let mut seen = FxHashSet::default();
            while let Some(source) = waiting.pop().filter(|_| name != "default") {
                if seen.insert(source) {
                    match self.own_member(source, name) {
                        None => waiting.extend(wildcards(source)),
                        found => return found,
                    }
                }
            }
            None
        })
    }

    /// A definition beats a re-export, and that beats a submodule of the same name.
    fn own_member(&self, place: EntryId, name: &str) -> Option<EntryId> {
        let child = self.space.child(place, name);
        let is_declared = |&child: &EntryId| {
            let definition = self.space.definitions(child).first();
            definition.is_some_and(|definition| self.space.places[definition.unit][0] != child)
        };
        let exported =
            || self.space.exports.get(&(place, name)).and_then(|&(unit, import)| self.targets[unit][import]);
        child.filter(is_declared).or_else(exported).or(child)
    }

    fn is_defined(&self, place: EntryId) -> bool {
        !self.space.definitions(place).is_empty()
    }

    fn is_defined_in(&self, place: EntryId, unit: usize) -> bool {
        self.space.definitions(place).iter().any(|definition| definition.unit == unit)
    }

    fn is_usable(&self, place: EntryId, unit: usize) -> bool {
        let definitions = self.space.definitions(place);
        definitions.is_empty() || definitions.iter().any(|it| it.role != Role::Private || it.unit == unit)
    }
}
