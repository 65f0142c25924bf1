//! The classes that are kept in tables.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::facts::{Access, Clue, ClueKind, ComponentIndex, DependencyKind, Edge, Mode, Place, StoreKind};
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::system::{ClassId, ClassRef, InFile, System};
use crate::readers::wiring::Type;

pub struct Entities<'s, 'a> {
    pub system: &'s System<'a>,
    tables: FxHashMap<ClassId, CompactString>,
    /// By the name that queries use, in lower case.
    by_name: FxHashMap<CompactString, Vec<ClassRef<'a>>>,
}

/// An access, with the component that maps its table if one does.
#[derive(Clone)]
pub struct Use {
    pub access: Access,
    pub entity: Option<ComponentIndex>,
}

impl Use {
    /// The same, made by a call at `place`.
    pub fn at(&self, place: &Place) -> Self {
        let mut moved = self.clone();
        moved.access.place = place.clone();
        moved.access.columns.iter_mut().for_each(|column| column.line = place.line);
        moved
    }

    pub fn add_to(self, found: &mut Found, component: ComponentIndex) {
        if let Some(entity) = self.entity.filter(|&entity| entity != component) {
            found.add(
                component,
                Fact::Edge(Edge::new(entity, DependencyKind::Data, self.access.place.clone())),
            );
        }
        found.add(component, Fact::Access(self.access));
    }
}

impl From<Access> for Use {
    fn from(access: Access) -> Self {
        Self { access, entity: None }
    }
}

impl<'s, 'a> Entities<'s, 'a> {
    pub fn new(system: &'s System<'a>) -> Self {
        Self { system, tables: FxHashMap::default(), by_name: FxHashMap::default() }
    }

    /// Notes that `class`, which queries call `name`, is kept in `table`. The first word on a class holds.
    pub fn insert(&mut self, class: ClassRef<'a>, name: &str, table: &str) -> bool {
        if self.tables.contains_key(&class.id()) {
            return false;
        }
        let table = table.rsplit('.').next().unwrap_or_default().trim_matches(['"', '`', '[', ']']);
        self.tables.insert(class.id(), table.to_uppercase().into());
        self.by_name.entry(name.to_lowercase().into()).or_default().push(class);
        true
    }

    /// Like [`Self::insert`], and the class then counts as reading and writing its table.
    pub fn map(&mut self, found: &mut Found, class: ClassRef<'a>, name: &str, table: &str) {
        if !self.insert(class, name, table) {
            return;
        }
        let (component, line) = (self.system.component(class), class.it.site.line);
        let clue = |kind, text: &str| {
            Fact::Clue(Clue { identifier: class.it.name.dotted.clone(), kind, text: text.into(), line })
        };
        if name != class.it.name.dotted {
            found.add(component, clue(ClueKind::Descriptor, name));
        }
        found.add(component, clue(ClueKind::Column, table));
        found.add(component, Fact::Access(Access::mapped_table(&self.tables[&class.id()], Place::at(line))));
    }

    pub fn table(&self, class: ClassRef<'_>) -> Option<&str> {
        self.tables.get(&class.id()).map(CompactString::as_str)
    }

    /// The entity with this name, in any letter case, that is nearest to `unit`.
    pub fn named(&self, unit: usize, name: &str) -> Option<ClassRef<'a>> {
        let all = self.by_name.get(name.to_lowercase().as_str())?;
        self.system.nearest(unit, all.iter().copied(), |it| it.unit)
    }

    /// The entity that a type is, or is a collection of.
    pub fn of_type(&self, declared: InFile<'_, Type>) -> Option<ClassRef<'a>> {
        let name = &declared.it.element().name;
        match self.system.class(declared.with(name)) {
            Some(class) => self.system.lineage(class).classes().find(|&it| self.table(it).is_some()),
            None => self.named(declared.unit, name.last()),
        }
    }

    /// A use of the table of `entity`, which is called after the class if nothing maps it.
    pub fn use_of(&self, entity: ClassRef<'_>, mode: Mode, place: Place) -> Use {
        let table = self.table(entity).map_or_else(|| entity.it.name.dotted.to_uppercase(), Into::into);
        Use {
            access: Access::new(&table, StoreKind::Table, mode, place),
            entity: Some(self.system.component(entity)),
        }
    }
}
