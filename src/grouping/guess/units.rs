//! Units: the code that the first guess keeps together, and the ties between units.
//!
//! A unit is a file, with its header or its other parts, and with the maps and copybooks that no
//! other file uses.

use std::collections::BTreeMap;

use super::folders::{Folders, header_library};
use super::graph::{Tally, label_count, numbered};
use crate::facts::{Analysis, ComponentIndex, ComponentKind, Dependency, DependencyKind};

pub struct Unit<'a> {
    /// Sorted.
    pub components: Vec<ComponentIndex>,
    /// The component that speaks for it: the largest that does something.
    pub lead: ComponentIndex,
    /// The path of the lead's file.
    pub path: &'a str,
    pub folders: Folders<'a>,
    pub files: usize,
    pub tokens: usize,
    pub is_test: bool,
    pub is_mainframe: bool,
    /// The units that it depends on, and how strongly.
    pub uses: Vec<(usize, f32)>,
    /// The units that depend on it, tests aside.
    pub users: Vec<usize>,
}

impl<'a> Unit<'a> {
    /// The name of its file, without extensions.
    pub fn stem(&self) -> &'a str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// A number that depends on its path alone (FNV-1a).
    pub fn key(&self) -> u64 {
        self.path
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325, |key, byte| (key ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
}

/// The units of these sorted components, sorted by path.
pub fn units<'a>(analysis: &'a Analysis, components: &[ComponentIndex]) -> Vec<Unit<'a>> {
    let position = |component: ComponentIndex| components.binary_search(&component).ok();
    let mut sets = Sets::new(components.len());
    for (at, &component) in components.iter().enumerate() {
        let file_mate =
            at.checked_sub(1).filter(|&before| analysis[components[before]].file == analysis[component].file);
        let bound = pairs(analysis, component).chain(only_user(analysis, component)).filter_map(position);
        bound.chain(file_mate).for_each(|other| sets.join(at, other));
    }
    let library = header_library(analysis.files.iter().map(|file| file.path.as_str()));
    let mut units: Vec<_> =
        sets.groups(components).into_iter().map(|members| unit(analysis, members, library)).collect();
    units.sort_by_key(|unit| unit.path);
    tie(analysis, &mut units);
    units
}

/// The components that belong in one module with this one.
pub fn pairs(analysis: &Analysis, component: ComponentIndex) -> impl Iterator<Item = ComponentIndex> {
    let dependencies = analysis[component].depends_on.iter();
    dependencies
        .filter(|dependency| dependency.kind == DependencyKind::Pairs)
        .map(|dependency| dependency.target)
}

/// The one program that uses a map, a copybook or a data area.
fn only_user(analysis: &Analysis, component: ComponentIndex) -> Option<ComponentIndex> {
    let code = &analysis[component];
    let mut users = code.used_by.iter().copied().filter(|&user| is_active(analysis[user].declared.kind));
    users.next().filter(|_| is_layout(code.declared.kind) && users.next().is_none())
}

pub fn is_layout(kind: ComponentKind) -> bool {
    matches!(kind, ComponentKind::Map | ComponentKind::Copybook | ComponentKind::DataArea)
}

fn is_active(kind: ComponentKind) -> bool {
    !is_layout(kind) && kind != ComponentKind::Resources
}

fn unit<'a>(analysis: &'a Analysis, components: Vec<ComponentIndex>, library: Option<&str>) -> Unit<'a> {
    let mut files = BTreeMap::<_, usize>::new();
    for &component in &components {
        *files.entry(analysis[component].file).or_default() += analysis[component].tokens as usize;
    }
    let rank = |&component: &ComponentIndex| {
        let code = &analysis[component];
        let is_header =
            [".h", ".hh", ".hpp", ".hxx"].iter().any(|end| analysis[code.file].path.ends_with(end));
        (is_active(code.declared.kind) && !is_header, files[&code.file], code.tokens)
    };
    let lead = components.iter().copied().max_by_key(rank).expect("a unit has a component");
    let path = &analysis.file_of(lead).path;
    use ComponentKind::*;
    let is_mainframe = !matches!(
        analysis[lead].declared.kind,
        Class | Interface | Enum | Struct | Type | Function | File | Page
    );
    Unit {
        lead,
        path,
        folders: Folders::of(path, is_mainframe, library),
        files: files.len(),
        tokens: files.values().sum(),
        is_test: components.iter().all(|&component| analysis[component].declared.is_test),
        is_mainframe,
        components,
        uses: Vec::new(),
        users: Vec::new(),
    }
}

fn tie(analysis: &Analysis, units: &mut [Unit]) {
    let mut unit_of = vec![None; analysis.components.len()];
    for (number, unit) in units.iter().enumerate() {
        unit.components.iter().for_each(|component| unit_of[component.0 as usize] = Some(number));
    }
    let mut strengths = Tally::new(units.len());
    for number in 0..units.len() {
        for dependency in
            units[number].components.iter().flat_map(|&component| &analysis[component].depends_on)
        {
            if let Some(target) = unit_of[dependency.target.0 as usize].filter(|&target| target != number) {
                strengths.add(target, strength(dependency));
            }
        }
        // Square roots damp large counts, and unlike logarithms give the same bits on every machine.
        let uses: Vec<_> = strengths.take().into_iter().map(|(target, sum)| (target, sum.sqrt())).collect();
        if !units[number].is_test {
            uses.iter().for_each(|&(target, _)| units[target].users.push(number));
        }
        units[number].uses = uses;
    }
}

fn strength(dependency: &Dependency) -> f32 {
    let worth = match dependency.kind {
        DependencyKind::Pairs | DependencyKind::Extends | DependencyKind::Screen => 4.0,
        _ if dependency.inferred => 0.5,
        _ => 1.0,
    };
    worth * (dependency.count.max(1) as f32).sqrt()
}

/// Disjoint sets of the numbers from 0.
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// The items at the numbers of each set, in order.
    pub fn groups<T: Copy>(mut self, items: &[T]) -> Vec<Vec<T>> {
        grouped(items, &numbered((0..items.len()).map(|member| self.root(member))))
    }
}

/// The items under each label.
pub fn grouped<T: Copy>(items: &[T], labels: &[usize]) -> Vec<Vec<T>> {
    let mut groups = vec![Vec::new(); label_count(labels)];
    for (&item, &label) in items.iter().zip(labels) {
        groups[label].push(item);
    }
    groups
}
