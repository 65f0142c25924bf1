//! From a name on a page to the components and routines that it may mean, and what these can run.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::words::{Words, looks_like_code, qualified, without_number, words};
use crate::facts::{Analysis, ComponentIndex, DependencyKind, Edge, Lines, Member, MemberKind, Place, paths};
use crate::readers::bare_lines;

/// A component, or one of its methods, paragraphs or steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    pub component: ComponentIndex,
    pub routine: Option<usize>,
}

impl Unit {
    pub fn whole(component: ComponentIndex) -> Self {
        Self { component, routine: None }
    }
}

pub struct Code<'a> {
    pub analysis: &'a Analysis,
    /// By each name in lower case: a component's own and its file's, a routine's with and without its number.
    units: FxHashMap<String, Vec<Unit>>,
    /// For each file, its numbered lines without their comments.
    bare_files: Vec<OnceLock<Vec<(u32, String)>>>,
}

impl<'a> Code<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let bare_files = analysis.files.iter().map(|_| OnceLock::new()).collect();
        let mut code = Self { analysis, units: FxHashMap::default(), bare_files };
        for component in analysis.indices() {
            let whole = Unit::whole(component);
            let mut named =
                vec![(code.name(whole), whole), (paths::name(&analysis.file_of(component).path), whole)];
            for routine in code.routines(component) {
                named.extend(
                    [code.name(routine), without_number(code.name(routine))].map(|name| (name, routine)),
                );
            }
            named.dedup();
            for (name, unit) in named {
                code.units.entry(name.to_lowercase()).or_default().push(unit);
            }
        }
        code
    }

    pub fn name(&self, unit: Unit) -> &'a str {
        self.member(unit).map_or(&self.analysis[unit.component].declared.name, |member| &member.name)
    }

    pub fn member(&self, unit: Unit) -> Option<&'a Member> {
        Some(&self.analysis[unit.component].declared.members[unit.routine?])
    }

    pub fn routines(&self, component: ComponentIndex) -> impl Iterator<Item = Unit> + use<'a> {
        let members = self.analysis[component].declared.members.iter().enumerate();
        let routines = members.filter(|(_, member)| member.kind == MemberKind::Operation);
        routines.map(move |(number, _)| Unit { component, routine: Some(number) })
    }

    /// The components and routines of one word, or of a file's name. `order` is no class `Order`.
    pub fn called(&self, name: &str) -> Vec<Unit> {
        let is_spelt_so = |unit: &Unit| {
            let file = self.analysis.file_of(unit.component);
            self.name(*unit) == name
                || file.profile().ignores_case && name.contains(char::is_uppercase)
                || unit.routine.is_none() && paths::name(&file.path) == name
        };
        let namesakes = self.units.get(&name.to_lowercase()).into_iter().flatten();
        let mut units: Vec<_> = namesakes.copied().filter(is_spelt_so).collect();
        // Where there is a class `Order`, that name does not mean the table `ORDER` as well.
        if name.contains(char::is_lowercase) && units.iter().any(|&unit| self.name(unit) == name) {
            units.retain(|&unit| self.name(unit) == name);
        }
        units
    }

    pub fn components_called(&self, name: &str) -> Vec<ComponentIndex> {
        self.called(name)
            .into_iter()
            .filter(|unit| unit.routine.is_none())
            .map(|unit| unit.component)
            .collect()
    }

    /// All that a name may mean. A class beats its constructors, and in `Order.total` the class decides.
    pub fn meant_by(&self, name: &str) -> Vec<Unit> {
        let (owner, last) = qualified(name);
        for component in [paths::name(name), last] {
            let components = self.components_called(component);
            if !components.is_empty() {
                return components.into_iter().map(Unit::whole).collect();
            }
        }
        let mut routines = self.called(last);
        let owners = owner.map(|owner| self.components_called(owner)).unwrap_or_default();
        if !owners.is_empty() {
            let family: Vec<_> = owners.into_iter().flat_map(|owner| self.family(owner)).collect();
            routines.retain(|routine| family.contains(&routine.component));
        }
        routines
    }

    /// Whether a word outside a code span can only be a name from the code.
    pub fn is_named_in_prose(&self, word: &str) -> bool {
        let first = word.split(['.', '(']).next().unwrap_or(word);
        looks_like_code(first) && !self.called(first).is_empty()
    }

    /// A component with all that stands in for it: its supertypes and implementations, its other
    /// halves, and the mainframe members that it copies in.
    pub fn family(&self, component: ComponentIndex) -> Vec<ComponentIndex> {
        use DependencyKind::{Extends, ImplementedBy, Includes, Pairs};
        let mut family = vec![component];
        let upwards: &[_] = if self.analysis.is_mainframe(component) { &[Includes] } else { &[Extends] };
        for kinds in [&[ImplementedBy, Pairs], upwards] {
            let mut next = 0;
            while let Some(&member) = family.get(next) {
                let edges = self.analysis[member].edges.iter().filter(|edge| kinds.contains(&edge.kind));
                let pairs_with_it = |user: &ComponentIndex| {
                    let ties = &self.analysis[*user].depends_on;
                    kinds.contains(&Pairs) && ties.iter().any(|tie| tie.target == member && tie.kind == Pairs)
                };
                let halves = self.analysis[member].used_by.iter().copied().filter(pairs_with_it);
                for other in edges.map(|edge| edge.target).chain(halves) {
                    if !family.contains(&other) {
                        family.push(other);
                    }
                }
                next += 1;
            }
        }
        family
    }

    /// What runs as part of `unit` without a call to another component.
    pub fn within(&self, unit: Unit) -> Vec<Unit> {
        let family = self.family(unit.component);
        if unit.routine.is_none() {
            return family.into_iter().map(Unit::whole).collect();
        }
        let (mut found, mut next) = (vec![unit], 0);
        while let Some(&routine) = found.get(next) {
            let text = self.text(routine);
            for other in words(&text).flat_map(|word| self.called(word)) {
                let is_constructor = self.name(other) == self.name(Unit::whole(other.component));
                if other.routine.is_some()
                    && !is_constructor
                    && family.contains(&other.component)
                    && !found.contains(&other)
                {
                    found.push(other);
                }
            }
            next += 1;
        }
        found
    }

    /// Without comments.
    pub fn text(&self, unit: Unit) -> String {
        let (component, file) = (&self.analysis[unit.component], self.analysis.file_of(unit.component));
        let lines = self.bare_files[component.file.0 as usize].get_or_init(|| bare_lines(file));
        let spans = match self.member(unit) {
            Some(member) => std::slice::from_ref(&member.lines),
            None if component.spans.is_empty() => std::slice::from_ref(&component.declared.lines),
            None => &component.spans[..],
        };
        let within = |span: &Lines| {
            let (first, end) = (span.start, span.end);
            lines[lines.partition_point(|line| line.0 < first)..].iter().take_while(move |line| line.0 <= end)
        };
        spans.iter().flat_map(within).flat_map(|(_, line)| [line.as_str(), "\n"]).collect()
    }

    pub fn words_of(&self, units: &[Unit]) -> Words {
        let mut words = Words::default();
        units.iter().for_each(|&unit| words.add(&self.text(unit)));
        words
    }

    /// Whether a fact of the unit's component may belong to the unit. One from another file may.
    pub fn holds(&self, unit: Unit, place: &Place) -> bool {
        place.path.is_some() || self.member(unit).is_none_or(|member| member.lines.contains(place.line))
    }

    pub fn edges(&self, unit: Unit) -> impl Iterator<Item = &'a Edge> {
        self.analysis[unit.component].edges.iter().filter(move |edge| self.holds(unit, &edge.place))
    }

    /// The components that have one of these lines of a file.
    pub fn components_at(&self, file: crate::facts::FileIndex, lines: Lines) -> Vec<ComponentIndex> {
        let is_there = |component: &ComponentIndex| {
            let component = &self.analysis[*component];
            component.spans.iter().chain([&component.declared.lines]).any(|span| overlap(*span, lines))
        };
        self.analysis.components_in(file).filter(is_there).collect()
    }
}

pub fn overlap(one: Lines, other: Lines) -> bool {
    one.start <= other.end && other.start <= one.end
}
