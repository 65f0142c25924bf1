//! Units: the code that is kept together, and the dependencies between units.
//!
//! A unit is a file, with its header or its other parts, with its other versions, and with the maps
//! and copybooks that no other file uses.

use std::collections::BTreeMap;

use crate::facts::{Analysis, ComponentIndex, ComponentKind, Dependency, DependencyKind, paths};
use crate::grouping::graph::{Sets, Tally};
use crate::grouping::weights;

#[derive(Debug)]
pub struct Unit {
    /// Sorted.
    pub components: Vec<ComponentIndex>,
    /// The component that speaks for it: the largest that does something.
    pub lead: ComponentIndex,
    /// The path of the lead's file.
    pub path: String,
    pub files: usize,
    pub tokens: usize,
    pub is_test: bool,
    pub is_mainframe: bool,
    /// Whether it holds several versions of one program.
    pub has_versions: bool,
    /// The units that it depends on, and how strongly.
    pub uses: Vec<(usize, f32)>,
    /// The units that depend on it, tests aside, sorted.
    pub users: Vec<usize>,
}

impl Unit {
    /// The name of its file, without extensions.
    pub fn stem(&self) -> &str {
        paths::stem(&self.path)
    }

    /// A number that depends on its path alone (FNV-1a).
    pub fn key(&self) -> u64 {
        self.path
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325, |key, byte| (key ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
}

/// The units of these sorted components, sorted by path, and the unit of each component.
pub fn units(
    analysis: &Analysis,
    components: &[ComponentIndex],
    versions: &[Vec<ComponentIndex>],
) -> (Vec<Unit>, Vec<Option<u32>>) {
    let position = |component: ComponentIndex| components.binary_search(&component).ok();
    let mut sets = Sets::new(components.len());
    for (at, &component) in components.iter().enumerate() {
        let file_mate =
            at.checked_sub(1).filter(|&before| analysis[components[before]].file == analysis[component].file);
        let bound = pairs(analysis, component).chain(only_user(analysis, component)).filter_map(position);
        bound.chain(file_mate).for_each(|other| sets.join(at, other));
    }
    for pair in versions.iter().flat_map(|set| set.windows(2)) {
        position(pair[0]).zip(position(pair[1])).into_iter().for_each(|(a, b)| sets.join(a, b));
    }
    let mut units: Vec<_> =
        sets.groups(components).into_iter().map(|members| unit(analysis, members)).collect();
    units.sort_by(|a, b| a.path.cmp(&b.path));
    let mut unit_of = vec![None; analysis.components.len()];
    for (number, unit) in units.iter().enumerate() {
        unit.components.iter().for_each(|component| unit_of[component.0 as usize] = Some(number as u32));
    }
    for unit in versions.iter().filter_map(|set| unit_of[set[0].0 as usize]) {
        units[unit as usize].has_versions = true;
    }
    add_dependencies(analysis, &mut units, &unit_of);
    (units, unit_of)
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

fn unit(analysis: &Analysis, components: Vec<ComponentIndex>) -> Unit {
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
    let path = analysis.file_of(lead).path.clone();
    let is_mainframe = analysis.is_mainframe(lead);
    Unit {
        lead,
        path,
        files: files.len(),
        tokens: files.values().sum(),
        is_test: components.iter().all(|&component| analysis[component].declared.is_test),
        is_mainframe,
        has_versions: false,
        components,
        uses: Vec::new(),
        users: Vec::new(),
    }
}

fn add_dependencies(analysis: &Analysis, units: &mut [Unit], unit_of: &[Option<u32>]) {
    let mut strengths = Tally::new(units.len());
    for number in 0..units.len() {
        for dependency in
            units[number].components.iter().flat_map(|&component| &analysis[component].depends_on)
        {
            let target = unit_of[dependency.target.0 as usize].map(|target| target as usize);
            if let Some(target) = target.filter(|&target| target != number) {
                strengths.add(target, strength(dependency));
            }
        }
        for edge in units[number].components.iter().flat_map(|&component| &analysis[component].edges) {
            let is_indirect = matches!(edge.kind, DependencyKind::SharesData | DependencyKind::Installs);
            let target = unit_of[edge.target.0 as usize].map(|target| target as usize);
            if let Some(target) =
                target.filter(|&target| is_indirect && target != number && strengths.get(target) == 0.0)
            {
                strengths.add(target, weights::INDIRECT_DEPENDENCY);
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
        DependencyKind::Pairs | DependencyKind::Extends | DependencyKind::Screen => weights::CLOSE_DEPENDENCY,
        _ if dependency.inferred => weights::INFERRED_DEPENDENCY,
        _ => 1.0,
    };
    worth * (dependency.count.max(1) as f32).sqrt()
}
