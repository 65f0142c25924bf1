//! From resolved names to edges: which of several definitions is meant, what a file pulls
//! in, and which components are parts of one thing.

use std::cmp::Reverse;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::resolver::Resolver;
use super::space::Definition;
use super::{Binding, Origin, Reference, Role, Start, Unit};
use crate::facts::{
    Component, ComponentIndex, ComponentKind, DependencyKind, Edge, Place, Unresolved, paths,
};

/// One file's edges, each with the component that has it, and its included files that are absent.
#[derive(Default)]
pub struct Linked {
    pub edges: Vec<(ComponentIndex, Edge)>,
    pub unresolved: Vec<Unresolved>,
}

impl Linked {
    fn add(&mut self, from: u32, target: u32, kind: DependencyKind, place: &Place, member: Option<u32>) {
        let edge = Edge { member, ..Edge::new(ComponentIndex(target), kind, place.clone()) };
        self.edges.extend((from != target).then_some((ComponentIndex(from), edge)));
    }
}

struct Linker<'a> {
    resolver: &'a Resolver<'a>,
    components: &'a [Component],
    /// For each import of each unit, the unit that it pulls in.
    pulled: Vec<Vec<Option<usize>>>,
    /// For each component, the numbers of its members by name.
    members: Vec<OnceLock<FxHashMap<&'a str, u32>>>,
}

/// The edges of each unit.
pub fn link(resolver: &Resolver<'_>, components: &[Component]) -> Vec<Linked> {
    let units = resolver.units;
    let by_path: FxHashMap<_, _> = units.iter().enumerate().map(|(index, unit)| (unit.path, index)).collect();
    let pulled_by = |(index, unit): (usize, &Unit<'_>)| {
        let pulled = unit.links.imports.iter().enumerate().map(|(position, import)| {
            let is_file = matches!(import.binding, Binding::File(_));
            by_path.get(resolver.located((index, position)).filter(|_| is_file)?).copied()
        });
        pulled.collect()
    };
    let pulled = units.iter().enumerate().map(pulled_by).collect();
    let linker = Linker { resolver, components, pulled, members: vec![OnceLock::new(); components.len()] };
    (0..units.len()).into_par_iter().map(|unit| linker.edges_of(unit)).collect()
}

impl Linker<'_> {
    fn edges_of(&self, unit: usize) -> Linked {
        let mut linked = Linked::default();
        let Unit { links, components, .. } = &self.resolver.units[unit];
        let included = self.included_by(unit);
        for reference in &links.references {
            if let Some(target) = self.target(unit, reference, &included) {
                let member = self.member(target, &reference.path);
                for place in &reference.places {
                    linked.add(components.start + reference.owner, target, reference.kind, place, member);
                }
            }
        }
        self.link_files(unit, &mut linked);
        self.link_parts(unit, &included, &mut linked);
        linked
    }

    /// The member of `target` that the dotted `path` names, as `total` in `Order.total`.
    fn member(&self, target: u32, path: &str) -> Option<u32> {
        let declared = &self.components[target as usize].declared;
        let mut names = path.split('.');
        let name = match names.find(|name| declared.name == *name) {
            Some(_) => names.next()?,
            None => path.split('.').next()?,
        };
        let by_name = || {
            let numbered = declared.members.iter().enumerate().rev();
            numbered.map(|(number, member)| (member.name.as_str(), number as u32)).collect()
        };
        self.members[target as usize].get_or_init(by_name).get(name).copied()
    }

    /// The units whose text `unit` pulls in, directly or not.
    fn included_by(&self, unit: usize) -> FxHashSet<usize> {
        let (mut included, mut waiting) = (FxHashSet::default(), vec![unit]);
        while let Some(next) = waiting.pop() {
            waiting.extend(self.pulled[next].iter().flatten().filter(|&&pulled| included.insert(pulled)));
        }
        included
    }

    fn target(&self, unit: usize, reference: &Reference, included: &FxHashSet<usize>) -> Option<u32> {
        let units = self.resolver.units;
        let definitions = self.resolver.space.definitions(self.resolver.resolve(unit, reference)?);
        let is_seen =
            |definition: &Definition| definition.unit == unit || included.contains(&definition.unit);
        if (units[unit].language.needs_include)(reference) && !definitions.iter().any(is_seen) {
            return None;
        }
        let usable = definitions.iter().filter(|definition| match definition.role {
            Role::Extension => true,
            _ if reference.start == Start::Value => false,
            Role::Private => definition.unit == unit,
            _ => true,
        });
        let best = usable.max_by_key(|definition| {
            let Unit { path, is_test, .. } = units[definition.unit];
            let is_named_after_file = paths::stem(path)
                .eq_ignore_ascii_case(&self.components[definition.component as usize].declared.name);
            (
                definition.role != Role::Prototype,
                definition.unit == unit,
                is_seen(definition),
                !is_test || units[unit].is_test,
                definition.role == Role::Partial && is_named_after_file,
                paths::closeness(units[unit].path, path),
                Reverse(definition.component),
            )
        });
        best.map(|definition| definition.component)
    }

    /// A file that declares nothing is used by being pulled in; a source pairs with its header.
    fn link_files(&self, unit: usize, linked: &mut Linked) {
        let units = self.resolver.units;
        for (position, import) in units[unit].links.imports.iter().enumerate() {
            let (Binding::File(kind), Some(owner)) = (&import.binding, import.owner) else { continue };
            let from = units[unit].components.start + owner;
            let Some(pulled) = self.pulled[unit][position].map(|pulled| &units[pulled]) else {
                if let Origin::Located(name) = &import.origin
                    && *kind == DependencyKind::Includes
                    && !name.starts_with('<')
                {
                    let (from, name) = (ComponentIndex(from), name.to_string());
                    linked.unresolved.push(Unresolved { from, kind: *kind, name, line: import.place.line });
                }
                continue;
            };
            let Some(first) = pulled.components.clone().next() else { continue };
            if is_header_of(pulled, &units[unit]) {
                linked.add(from, first, DependencyKind::Pairs, &import.place, None);
            } else if matches!(
                self.components[first as usize].declared.kind,
                ComponentKind::File | ComponentKind::Page
            ) {
                linked.add(from, first, *kind, &import.place, None);
            }
        }
    }

    /// Links a definition to its prototype in a header, and the parts of a type to one another.
    fn link_parts(&self, unit: usize, included: &FxHashSet<usize>, linked: &mut Linked) {
        const MAX_PARTS: usize = 64;
        let units = self.resolver.units;
        for (symbol, &place) in units[unit].links.symbols.iter().zip(&self.resolver.space.places[unit]) {
            let Some(from) = symbol.owner.map(|owner| units[unit].components.start + owner) else { continue };
            for other in self.resolver.space.definitions(place).iter().take(MAX_PARTS) {
                let kind = match (symbol.role, other.role) {
                    (Role::Partial, Role::Partial) => DependencyKind::Pairs,
                    (Role::Definition, Role::Prototype) if included.contains(&other.unit) => {
                        let is_own = is_header_of(&units[other.unit], &units[unit]);
                        if is_own { DependencyKind::Pairs } else { DependencyKind::Includes }
                    }
                    _ => continue,
                };
                let place = Place::at(self.components[from as usize].declared.lines.start);
                linked.add(from, other.component, kind, &place, None);
            }
        }
    }
}

fn is_header_of(header: &Unit<'_>, source: &Unit<'_>) -> bool {
    header.language.family == "c"
        && paths::stem(header.path).eq_ignore_ascii_case(paths::stem(source.path))
        && paths::extension(header.path) != paths::extension(source.path)
}
