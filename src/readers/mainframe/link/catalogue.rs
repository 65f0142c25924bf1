//! Every mainframe component, and the names under which it is found.

use std::ops::Index;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::facts::{Analysis, ComponentIndex, ComponentKind, DependencyKind, FileIndex, paths};
use crate::readers::mainframe::builder::member_name;
use crate::readers::mainframe::facts::{BindingKind, Facts, Target, Unit};

struct Listed {
    unit: Unit,
    component: ComponentIndex,
    kind: ComponentKind,
    path: String,
    units_in_file: usize,
}

/// Units are numbered in the order of their paths.
#[derive(Default)]
pub struct Catalogue {
    units: Vec<Listed>,
    /// By the name of the file. It wins, since programs that were cloned often keep their PROGRAM-ID.
    by_member_name: FxHashMap<(Target, CompactString), Vec<usize>>,
    by_other_name: FxHashMap<(Target, CompactString), Vec<usize>>,
    bindings: FxHashMap<(BindingKind, CompactString), CompactString>,
    sorted_names: FxHashMap<Target, Vec<CompactString>>,
}

impl Catalogue {
    pub fn new(analysis: &Analysis, mut files: Vec<(FileIndex, Facts)>) -> Self {
        files.sort_by_key(|(file, _)| *file);
        let mut catalogue = Self::default();
        for (file, facts) in files {
            let by_name: FxHashMap<_, _> =
                analysis.components_in(file).map(|index| (&analysis[index].declared.name, index)).collect();
            let units_in_file = facts.units.len();
            for unit in facts.units {
                let Some(&component) = by_name.get(&unit.name) else { continue };
                let (declared, path) = (&analysis[component].declared, analysis[file].path.clone());
                catalogue.add(Listed { unit, component, kind: declared.kind, path, units_in_file });
            }
        }
        let transactions = catalogue.bindings.keys().filter(|key| key.0 == BindingKind::Transaction);
        let defined = catalogue.by_member_name.keys().chain(catalogue.by_other_name.keys()).cloned();
        for (target, name) in defined.chain(transactions.map(|key| (Target::Transaction, key.1.clone()))) {
            catalogue.sorted_names.entry(target).or_default().push(name);
        }
        catalogue.sorted_names.values_mut().for_each(|names| names.sort_unstable());
        catalogue
    }

    fn add(&mut self, listed: Listed) {
        let member = member_name(&listed.path);
        for key in &listed.unit.defines {
            let names = if key.1 == member { &mut self.by_member_name } else { &mut self.by_other_name };
            names.entry(key.clone()).or_default().push(self.units.len());
        }
        for binding in &listed.unit.bindings {
            self.bindings
                .entry((binding.kind, binding.name.clone()))
                .or_insert_with(|| binding.stands_for.clone());
        }
        self.units.push(listed);
    }

    pub fn len(&self) -> usize {
        self.units.len()
    }

    pub fn component(&self, unit: usize) -> ComponentIndex {
        self.units[unit].component
    }

    pub fn kind(&self, unit: usize) -> ComponentKind {
        self.units[unit].kind
    }

    pub fn units_in_file(&self, unit: usize) -> usize {
        self.units[unit].units_in_file
    }

    pub fn binding(&self, kind: BindingKind, name: &str) -> Option<&CompactString> {
        self.bindings.get(&(kind, name.into()))
    }

    /// Of several members with this name, the one that shares the most folders with `from`. In path
    /// order, that is one of its two neighbours.
    pub fn find(&self, from: usize, target: Target, name: &str) -> Option<usize> {
        self.nearest(target, name, from, &self.units[from].path)
    }

    /// The same for a file that is not a mainframe member.
    pub fn program_near(&self, path: &str, name: &str) -> Option<usize> {
        self.nearest(Target::Program, name, self.units.partition_point(|it| it.path.as_str() < path), path)
    }

    fn nearest(&self, target: Target, name: &str, position: usize, path: &str) -> Option<usize> {
        let key = (target, name.into());
        let candidates = self.by_member_name.get(&key).or_else(|| self.by_other_name.get(&key))?;
        let next = candidates.partition_point(|&unit| unit < position);
        let shared_folders = |&unit: &usize| paths::closeness(&self.units[unit].path, path);
        candidates[next.saturating_sub(1)..].iter().take(2).copied().max_by_key(shared_folders)
    }

    /// The known names that fit a pattern such as `OCR*`. One that fits very many says nothing.
    pub fn names_like(&self, target: Target, pattern: &str) -> Vec<CompactString> {
        const MOST_NAMES: usize = 32;
        let start = pattern.split('*').next().unwrap_or_default();
        let candidates = self
            .sorted_names
            .get(&target)
            .map_or(&[][..], |names| &names[names.partition_point(|it| it.as_str() < start)..]);
        let fitting =
            candidates.iter().take_while(|name| name.starts_with(start)).filter(|name| fits(name, pattern));
        let names: Vec<_> = fitting.take(MOST_NAMES + 1).cloned().collect();
        if names.len() > MOST_NAMES { Vec::new() } else { names }
    }

    /// Whether an absent copybook is known to hold whole records: CICS's, DB2's, or a symbolic map.
    pub fn holds_records(&self, from: usize, name: &str) -> bool {
        name.starts_with("DFH")
            || matches!(name, "SQLCA" | "SQLDA")
            || self.find(from, Target::Map, name).is_some()
    }

    /// Frees all that is not needed to find a member and read it again.
    pub fn keep_only_names(&mut self) {
        for listed in &mut self.units {
            let Unit { name, screen_fields, marks, .. } = std::mem::take(&mut listed.unit);
            listed.unit = Unit { name, screen_fields, marks, ..Unit::default() };
        }
    }

    /// The member that a `COPY` takes in: a copybook, or else source that was filed as a program.
    pub fn copybook(&self, from: usize, name: &str) -> Option<usize> {
        let program = || self.find(from, Target::Program, name).filter(|&unit| unit != from);
        self.find(from, Target::Copybook, name).or_else(program)
    }

    /// The unit that a reference leads to, and the kind of edge that it makes.
    pub fn resolve(&self, from: usize, target: Target, name: &str) -> Option<(usize, DependencyKind)> {
        let unit = match target {
            Target::Transaction => {
                self.find(from, Target::Program, self.binding(BindingKind::Transaction, name)?)
            }
            // A symbolic map is generated at build time, so often only its map is at hand.
            Target::Copybook if self.find(from, target, name).is_none() => {
                self.find(from, Target::Map, name).or_else(|| self.copybook(from, name))
            }
            Target::JobInclude => self.find(from, Target::Procedure, name),
            Target::DefinedProgram => self.find(from, Target::Program, name),
            _ => self.find(from, target, name),
        }?;
        let kind = match self.kind(unit) {
            ComponentKind::Map if self.is_symbolic_map(from) => DependencyKind::Pairs,
            ComponentKind::Map => DependencyKind::Screen,
            _ => dependency_kind(target),
        };
        Some((unit, kind))
    }

    fn is_symbolic_map(&self, unit: usize) -> bool {
        self.kind(unit) == ComponentKind::Copybook && !self[unit].screen_fields.is_empty()
    }

    /// Whether a target that is not found should be listed as missing. Tables and transactions are
    /// usually defined outside the source.
    pub fn expects_source(&self, from: usize, target: Target) -> bool {
        !matches!(target, Target::Table | Target::Transaction) && !self.is_symbolic_map(from)
    }
}

impl Index<usize> for Catalogue {
    type Output = Unit;

    fn index(&self, unit: usize) -> &Unit {
        &self.units[unit].unit
    }
}

/// Whether `name` fits a pattern in which `*` is any text.
fn fits(name: &str, pattern: &str) -> bool {
    let (start, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = name.strip_suffix(end);
    start.split('*').fold(rest, |rest, part| Some(rest?.split_once(part)?.1)).is_some()
}

pub fn dependency_kind(target: Target) -> DependencyKind {
    match target {
        Target::Program | Target::Procedure | Target::Subroutine | Target::Transaction => {
            DependencyKind::Calls
        }
        Target::Copybook | Target::JobInclude => DependencyKind::Includes,
        Target::DefinedProgram => DependencyKind::Installs,
        Target::Map => DependencyKind::Screen,
        Target::Table => DependencyKind::Data,
    }
}
