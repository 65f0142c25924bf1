//! The second step of every framework reader: the wiring of all files, with names resolved.

mod constants;
mod lineage;
mod settings;
mod target;

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::lineage::{Ancestor, Lineage};
use self::settings::Settings;
pub use self::target::{Action, Target};
use crate::facts::{Analysis, ComponentIndex, Member, MemberKind, Place, paths};
use crate::readers::linking::{Resolver, SymbolId, Unit};
use crate::readers::wiring::{Class, ClassKind, Name, Receiver, Site, Type, Wiring};

/// Something that one file says. Its names are looked up from that file.
pub struct InFile<'a, T> {
    pub unit: usize,
    pub it: &'a T,
}

impl<T> Clone for InFile<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for InFile<'_, T> {}

impl<T> InFile<'_, T> {
    /// Something else from the same file.
    pub fn with<U>(self, it: &U) -> InFile<'_, U> {
        InFile { unit: self.unit, it }
    }
}

pub type ClassRef<'a> = InFile<'a, Class>;

/// The same for every reference to one class, and for no other.
pub type ClassId = usize;

impl ClassRef<'_> {
    pub fn id(self) -> ClassId {
        std::ptr::from_ref(self.it) as usize
    }
}

pub struct System<'a> {
    pub analysis: &'a Analysis,
    pub units: &'a [Unit<'a>],
    resolver: &'a Resolver<'a>,
    /// Modules of one build may each have a class of the same full name.
    classes: FxHashMap<SymbolId, Vec<ClassRef<'a>>>,
    lineages: FxHashMap<ClassId, Lineage<'a>>,
    extended: FxHashSet<ClassId>,
    settings: OnceLock<Settings>,
}

impl<'a> System<'a> {
    pub fn new(analysis: &'a Analysis, resolver: &'a Resolver<'a>) -> Self {
        let mut system = Self {
            analysis,
            units: resolver.units,
            resolver,
            classes: FxHashMap::default(),
            lineages: FxHashMap::default(),
            extended: FxHashSet::default(),
            settings: OnceLock::new(),
        };
        let all: Vec<_> = system.all(None, |wiring| &wiring.classes).collect();
        let symbol = |class: &ClassRef<'a>| {
            let found = system.symbol(class.with(&class.it.name));
            found.filter(|(_, rest)| rest.is_empty() && class.it.kind != ClassKind::Page).map(|it| it.0)
        };
        let symbols: Vec<_> = all.par_iter().map(symbol).collect();
        for (symbol, &class) in symbols.into_iter().zip(&all) {
            symbol.into_iter().for_each(|symbol| system.classes.entry(symbol).or_default().push(class));
        }
        let lineages: Vec<_> = all.par_iter().map(|&class| system.trace_lineage(class, Vec::new())).collect();
        for (class, lineage) in all.iter().zip(lineages) {
            if !system.is_test(*class) {
                let others = lineage
                    .classes()
                    .filter(|it| !class.it.is_partial || it.it.name.dotted != class.it.name.dotted);
                system.extended.extend(others.map(ClassRef::id).filter(|&id| id != class.id()));
            }
            system.lineages.insert(class.id(), lineage);
        }
        system
    }

    /// The items of one list, from every file of a family of languages or from all files.
    pub fn all<T: 'a>(
        &self,
        family: Option<&'static str>,
        list: fn(&Wiring) -> &Vec<T>,
    ) -> impl Iterator<Item = InFile<'a, T>> + use<'a, T> {
        let units = self.units.iter().enumerate();
        let units = units.filter(move |(_, unit)| family.is_none_or(|family| unit.language.family == family));
        units.flat_map(move |(unit, file)| list(&file.links.wiring).iter().map(move |it| InFile { unit, it }))
    }

    pub fn classes(&self, family: &'static str) -> impl Iterator<Item = ClassRef<'a>> + use<'a> {
        self.all(Some(family), |wiring| &wiring.classes)
    }

    pub fn path(&self, unit: usize) -> &'a str {
        self.units[unit].path
    }

    pub fn component_at(&self, unit: usize, site: Site) -> ComponentIndex {
        ComponentIndex(self.units[unit].components.start + site.owner)
    }

    pub fn component(&self, class: ClassRef<'_>) -> ComponentIndex {
        self.component_at(class.unit, class.it.site)
    }

    pub fn is_test(&self, class: ClassRef<'_>) -> bool {
        self.analysis[self.component(class)].declared.is_test
    }

    /// The symbol that `name` leads to, and the rest of the name, which is a member of that symbol.
    pub fn symbol<'n>(&self, name: InFile<'n, Name>) -> Option<(SymbolId, &'n str)> {
        self.resolver.symbol(name.unit, name.it.scope, &name.it.dotted)
    }

    pub fn name_of(&self, symbol: SymbolId) -> Option<&'a str> {
        self.resolver.name_of(symbol)
    }

    /// The component that declares `symbol`, nearest to `unit` if several do.
    pub fn declarer(&self, symbol: SymbolId, unit: usize) -> Option<ComponentIndex> {
        let declarers = self.resolver.declarers(symbol);
        self.nearest(unit, declarers, |&(unit, _)| unit).map(|(_, component)| component)
    }

    /// Of things in several files, the first of those whose path is most like that of `unit`.
    pub fn nearest<T>(
        &self,
        unit: usize,
        all: impl Iterator<Item = T>,
        unit_of: impl Fn(&T) -> usize,
    ) -> Option<T> {
        all.min_by_key(|it| {
            let other = &self.units[unit_of(it)];
            (
                other.is_test && !self.units[unit].is_test,
                std::cmp::Reverse(paths::closeness(self.path(unit), other.path)),
            )
        })
    }

    pub fn class(&self, name: InFile<'_, Name>) -> Option<ClassRef<'a>> {
        self.nearest(name.unit, self.classes_called(name).iter().copied(), |it| it.unit)
    }

    fn classes_called(&self, name: InFile<'_, Name>) -> &[ClassRef<'a>] {
        let symbol = self.symbol(name).filter(|(_, rest)| rest.is_empty());
        symbol.and_then(|(symbol, _)| self.classes.get(&symbol)).map_or(&[], Vec::as_slice)
    }

    pub fn lineage(&self, class: ClassRef<'_>) -> &Lineage<'a> {
        &self.lineages[&class.id()]
    }

    /// Whether another class, tests aside, extends or implements it.
    pub fn is_extended(&self, class: ClassRef<'_>) -> bool {
        self.extended.contains(&class.id())
    }

    pub fn class_around(&self, receiver: InFile<'_, Receiver>) -> Option<ClassRef<'a>> {
        let classes = &self.units[receiver.unit].links.wiring.classes;
        Some(InFile { unit: receiver.unit, it: classes.get(receiver.it.within? as usize)? })
    }

    /// The lineage of the type that a call is made on.
    pub fn lineage_of_receiver(&self, receiver: InFile<'a, Receiver>) -> Option<Lineage<'a>> {
        let around = self.class_around(receiver).map(|class| self.lineage(class));
        let declared: InFile<'a, Type> = match &receiver.it.declared {
            Some(declared) => receiver.with(declared),
            None if receiver.it.name.is_empty() => return around.cloned(),
            None => around?.member_type(&receiver.it.name)?,
        };
        Some(self.lineage_of_type(declared))
    }

    /// The methods of a class, with or without annotations.
    pub fn operations(&self, class: ClassRef<'_>) -> impl Iterator<Item = &'a Member> + use<'a> {
        let members = &self.analysis[self.component(class)].declared.members;
        let holder =
            members.iter().position(|it| it.kind == MemberKind::Type && it.name == class.it.name.dotted);
        let holder = holder.map(|position| position as u32);
        members.iter().filter(move |it| it.kind == MemberKind::Operation && it.parent == holder)
    }

    /// A line in the file of `unit`, as a place for a fact about `component`.
    pub fn place(&self, component: ComponentIndex, unit: usize, line: u32) -> Place {
        match self.units[unit].components.contains(&component.0) {
            true => Place::at(line),
            false => Place::in_file(self.path(unit), line),
        }
    }

    /// The value of a key in the Spring or Quarkus settings that go with `unit`.
    pub fn setting(&self, unit: usize, key: &str) -> Option<&str> {
        self.settings().nearest(self.path(unit), key, "")
    }

    /// Like [`Self::setting`], only from the settings of the same build unit.
    pub fn own_setting(&self, unit: usize, key: &str) -> Option<&str> {
        self.settings().nearest(self.path(unit), key, self.analysis.build_unit_of(self.path(unit)))
    }

    fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| Settings::read(self.analysis))
    }
}
