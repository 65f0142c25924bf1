//! Code that stands apart: what is shared widely, tests, and a transpiler's runtime and boilerplate.

use globset::{GlobBuilder, GlobSet};
use rustc_hash::FxHashMap;

use super::draft::{Label, Part};
use super::folders::tested_folder;
use super::graph::{Tally, best};
use super::scale::Scale;
use super::units::Unit;
use super::{Code, knob};

/// Shared code is used by at least this many other modules.
const FEWEST_SHARING: usize = 3;

impl Code<'_> {
    /// Moves the units that most parts use, and none owns, into a part of their own.
    pub fn set_shared_apart(&self, parts: &mut Vec<Part>, scale: &Scale) {
        let homes = self.homes(parts);
        let mut users = Tally::new(parts.len());
        let others = parts.len().saturating_sub(1) as f32;
        let mut shared = Vec::new();
        for (home, part) in parts.iter_mut().enumerate() {
            let is_folder = matches!(part.label, Label::Folder(_));
            let mut is_shared = |member: &usize| {
                let unit = &self.units[*member];
                unit.users.iter().filter_map(|&user| homes[user]).for_each(|part| users.add(part, 1.0));
                let at_home = users.get(home);
                let sharing = users.take().iter().filter(|(part, _)| *part != home).count();
                // A folder gives up only what stands on nothing else in it.
                let is_rooted = is_folder && unit.uses.iter().any(|&(used, _)| homes[used] == Some(home));
                sharing >= FEWEST_SHARING
                    && sharing as f32 >= others * if is_folder { 0.75 } else { knob("spread", 0.4) }
                    && at_home * 3.0 < unit.users.len() as f32
                    && unit.users.len() > 2 * unit.uses.len()
                    && !is_rooted
            };
            let found: Vec<_> = part
                .members
                .iter()
                .copied()
                .filter(|member| is_shared(member) && !self.is_subject(*member, part))
                .collect();
            // A folder of shared code is such a module already.
            if !is_folder || !self.serves_others(part, &homes) || scale.is_tiny(&part.members) {
                part.members.retain(|member| found.binary_search(member).is_err());
                shared.extend(found);
            }
        }
        parts.retain(|part| !part.members.is_empty());
        if !shared.is_empty() {
            shared.sort();
            parts.push(Part { label: Label::Shared, members: shared });
        }
    }

    /// Whether a unit is what its part is about, as the account record is for the account programs.
    fn is_subject(&self, member: usize, part: &Part) -> bool {
        let others = || part.members.iter().filter(|&&other| other != member);
        self.wordings[member].title.iter().any(|word| {
            let alike = others().filter(|&&other| self.wordings[other].title.contains(word)).count();
            alike > 0 && 3 * alike >= others().count()
        })
    }

    /// Whether most of the uses of a part come from outside it.
    fn serves_others(&self, part: &Part, homes: &[Option<usize>]) -> bool {
        let users = || {
            part.members
                .iter()
                .flat_map(|&member| self.units[member].users.iter().map(move |&user| (member, user)))
        };
        let served = part
            .members
            .iter()
            .filter(|&&member| self.units[member].users.iter().any(|&user| homes[user] != homes[member]));
        2 * served.count() >= part.members.len()
            && 2 * users().filter(|&(member, user)| homes[user] != homes[member]).count() > users().count()
    }

    /// For each unit, the position of its part.
    fn homes(&self, parts: &[Part]) -> Vec<Option<usize>> {
        let mut homes = vec![None; self.units.len()];
        for (home, part) in parts.iter().enumerate() {
            part.members.iter().for_each(|&member| homes[member] = Some(home));
        }
        homes
    }

    /// The tests of each part, and then all the others. A test belongs to a part that holds nearly
    /// all the code of its build unit or folder.
    pub fn tests_by_part(&self, parts: &[Part], tests: &[usize]) -> (Vec<Vec<usize>>, Vec<usize>) {
        let homes = self.homes(parts);
        let mut counts = Tally::new(parts.len());
        let mut owner_of = |folder: &str| {
            let start = self.units.partition_point(|unit| unit.path < folder);
            let within =
                (start..self.units.len()).take_while(|&member| self.units[member].path.starts_with(folder));
            within.filter_map(|member| homes[member]).for_each(|home| counts.add(home, 1.0));
            let counts = counts.take();
            let all: f32 = counts.iter().map(|(_, count)| count).sum();
            best(counts).filter(|&(_, count)| !folder.is_empty() && count >= 0.8 * all).map(|(home, _)| home)
        };
        let mut owners = FxHashMap::default();
        let (mut owned, mut others) = (vec![Vec::new(); parts.len()], Vec::new());
        for &test in tests {
            let folder = tested_folder(self.units[test].path);
            match *owners.entry(folder).or_insert_with(|| owner_of(folder)) {
                Some(owner) if parts.len() > 1 => owned[owner].push(test),
                _ => others.push(test),
            }
        }
        (owned, others)
    }

    /// The units that the projection's provenance names as runtime or boilerplate.
    pub fn scaffolding(&self) -> Vec<Part> {
        let Some(provenance) = &self.options.provenance else { return Vec::new() };
        let package_pattern = |package: &String| {
            let folder = package.trim().trim_end_matches(['*', '.', '/']).replace('.', "/");
            format!("**/{folder}/**")
        };
        let runtime = patterns(provenance.runtime_library_packages.iter().map(package_pattern));
        let boilerplate = patterns(provenance.known_boilerplate_patterns.iter().cloned());
        let label = |unit: &Unit| {
            let names = [self.analysis[unit.lead].declared.name.as_str(), unit.stem()];
            let is_boilerplate = names.iter().any(|name| boilerplate.is_match(name));
            runtime
                .is_match(unit.path)
                .then_some(Label::Runtime)
                .or(is_boilerplate.then_some(Label::Boilerplate))
        };
        let labels: Vec<_> = self.units.iter().map(label).collect();
        let part = |label: Label| {
            let members =
                (0..labels.len()).filter(|&member| labels[member].as_ref() == Some(&label)).collect();
            Part { label, members }
        };
        [Label::Runtime, Label::Boilerplate]
            .map(part)
            .into_iter()
            .filter(|part| !part.members.is_empty())
            .collect()
    }
}

/// A projection may describe boilerplate in prose; what is no pattern matches nothing.
fn patterns(texts: impl Iterator<Item = String>) -> GlobSet {
    let globs = texts.filter_map(|text| GlobBuilder::new(text.trim()).build().ok());
    GlobSet::new(globs).unwrap_or_default()
}
