//! From resolved names to dependencies: which of several definitions is meant, what a file pulls
//! in, and which components are parts of one thing.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::resolver::Resolver;
use super::space::Definition;
use super::{Binding, Origin, Project, Reference, Role, Start, Unit};
use crate::facts::{Component, ComponentIndex, ComponentKind, Dependency, DependencyKind, Unresolved, paths};

/// Each dependency with the component that has it, and the included files that are absent.
#[derive(Default)]
pub struct Ties {
    pub dependencies: Vec<(ComponentIndex, Dependency)>,
    pub unresolved: Vec<Unresolved>,
}

impl Ties {
    fn add(&mut self, from: u32, target: u32, kind: DependencyKind, count: u32) {
        let dependency = Dependency { target: ComponentIndex(target), kind, count, inferred: false };
        self.dependencies.extend((from != target).then_some((ComponentIndex(from), dependency)));
    }
}

struct Linker<'a> {
    resolver: Resolver<'a>,
    components: &'a [Component],
    /// For each import of each unit, the unit that it pulls in.
    pulled: Vec<Vec<Option<usize>>>,
}

/// The ties of each unit.
pub fn link(units: &[Unit<'_>], project: &Project<'_>, components: &[Component]) -> Vec<Ties> {
    let resolver = Resolver::new(units, project);
    let by_path: FxHashMap<_, _> = units.iter().enumerate().map(|(index, unit)| (unit.path, index)).collect();
    let pulled_by = |(index, unit): (usize, &Unit<'_>)| {
        let pulled = unit.links.imports.iter().enumerate().map(|(position, import)| {
            let is_file = matches!(import.binding, Binding::File(_));
            by_path.get(resolver.located((index, position)).filter(|_| is_file)?).copied()
        });
        pulled.collect()
    };
    let pulled = units.iter().enumerate().map(pulled_by).collect();
    let linker = Linker { resolver, components, pulled };
    (0..units.len()).into_par_iter().map(|unit| linker.ties_of(unit)).collect()
}

impl Linker<'_> {
    fn ties_of(&self, unit: usize) -> Ties {
        let mut ties = Ties::default();
        let Unit { links, components, .. } = &self.resolver.units[unit];
        let included = self.included_by(unit);
        for reference in &links.references {
            if let Some(target) = self.target(unit, reference, &included) {
                ties.add(components.start + reference.owner, target, reference.kind, reference.count);
            }
        }
        self.tie_files(unit, &mut ties);
        self.tie_parts(unit, &included, &mut ties);
        ties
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
    fn tie_files(&self, unit: usize, ties: &mut Ties) {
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
                    ties.unresolved.push(Unresolved { from, kind: *kind, name, line: import.line });
                }
                continue;
            };
            let Some(first) = pulled.components.clone().next() else { continue };
            if is_header_of(pulled, &units[unit]) {
                ties.add(from, first, DependencyKind::Pairs, 1);
            } else if matches!(
                self.components[first as usize].declared.kind,
                ComponentKind::File | ComponentKind::Page
            ) {
                ties.add(from, first, *kind, 1);
            }
        }
    }

    /// Ties a definition to its prototype in a header, and the parts of a type to one another.
    fn tie_parts(&self, unit: usize, included: &FxHashSet<usize>, ties: &mut Ties) {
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
                ties.add(from, other.component, kind, 1);
            }
        }
    }
}

fn is_header_of(header: &Unit<'_>, source: &Unit<'_>) -> bool {
    header.language.family == "c"
        && paths::stem(header.path).eq_ignore_ascii_case(paths::stem(source.path))
        && paths::extension(header.path) != paths::extension(source.path)
}
