//! Code that stands apart: what is shared widely, tests, and a transpiler's runtime and boilerplate.

use globset::{GlobBuilder, GlobSet};
use rustc_hash::FxHashMap;

use super::Code;
use super::draft::{Label, Part};
use super::folders::tested_folder;
use crate::facts::ComponentKind;
use crate::grouping::graph::{Tally, best};
use crate::grouping::likeness::Unit;
use crate::grouping::weights;

/// Shared code is used by at least this many other modules.
const FEWEST_SHARING: usize = 3;
/// With this many it is shared however many modules there are.
const MANY_SHARING: usize = 6;

impl Code<'_> {
    /// Moves the units that most parts use, and none owns, into a part of their own. A folder stays whole.
    pub fn set_shared_apart(&self, parts: &mut Vec<Part>) {
        let homes = self.homes(parts);
        let others = parts.len().saturating_sub(1) as f32;
        let mut shared = Vec::new();
        for part in parts.iter_mut().filter(|part| !matches!(part.label, Label::Folder(_))) {
            let is_shared = |&member: &usize| {
                let sharing = self.sharing(member, &homes);
                let is_wide = sharing as f32 >= weights::SHARED_BY * others || sharing >= MANY_SHARING;
                sharing >= FEWEST_SHARING && is_wide && !self.is_subject(member, part)
            };
            let (found, kept): (Vec<_>, Vec<_>) = part.members.iter().copied().partition(is_shared);
            part.members = kept;
            shared.extend(found);
        }
        parts.retain(|part| !part.members.is_empty());
        if !shared.is_empty() {
            shared.sort();
            parts.push(Part::new(Label::Shared, shared));
        }
    }

    /// How many other parts use a unit. None count if its own part makes much of the use, or if it
    /// needs nearly as much as it gives.
    fn sharing(&self, member: usize, homes: &[Option<usize>]) -> usize {
        let unit = &self.units[member];
        // CICS definitions serve the programs that they name.
        let is_registry = self.analysis[unit.lead].declared.kind == ComponentKind::Resources;
        let served =
            if is_registry { unit.uses.iter().map(|&(used, _)| used).collect() } else { unit.users.clone() };
        let mut elsewhere: Vec<_> = served.iter().filter_map(|&other| homes[other]).collect();
        elsewhere.retain(|&part| Some(part) != homes[member]);
        let is_owned = elsewhere.len() as f32 <= (1.0 - weights::OWN_USE) * served.len() as f32;
        elsewhere.sort();
        elsewhere.dedup();
        let serves = (!is_owned || elsewhere.len() >= MANY_SHARING)
            && (is_registry || served.len() > 2 * unit.uses.len());
        if serves { elsewhere.len() } else { 0 }
    }

    /// Whether a unit is what its part is about, as the account record is for the account programs.
    fn is_subject(&self, member: usize, part: &Part) -> bool {
        let others = || part.members.iter().filter(|&&other| other != member);
        self.wordings[member].title.iter().any(|word| {
            let alike = others().filter(|&&other| self.wordings[other].title.contains(word)).count();
            alike > 0 && 3 * alike >= others().count()
        })
    }

    /// For each unit, the position of its part.
    pub fn homes(&self, parts: &[Part]) -> Vec<Option<usize>> {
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
            let start = self.units.partition_point(|unit| unit.path.as_str() < folder);
            let within =
                (start..self.units.len()).take_while(|&member| self.units[member].path.starts_with(folder));
            within.filter_map(|member| homes[member]).for_each(|home| counts.add(home, 1.0));
            let counts = counts.take();
            let all: f32 = counts.iter().map(|(_, count)| count).sum();
            best(counts)
                .filter(|&(_, count)| !folder.is_empty() && count >= weights::TESTED_SHARE * all)
                .map(|(home, _)| home)
        };
        let mut owners = FxHashMap::default();
        let (mut owned, mut others) = (vec![Vec::new(); parts.len()], Vec::new());
        for &test in tests {
            let folder = tested_folder(&self.units[test].path);
            match *owners.entry(folder).or_insert_with(|| owner_of(folder)) {
                Some(owner) if parts.len() > 1 => owned[owner].push(test),
                _ => others.push(test),
            }
        }
        // Tests are either mostly with their build units or all in one place.
        if 2 * others.len() > tests.len() {
            (vec![Vec::new(); parts.len()], tests.to_vec())
        } else {
            (owned, others)
        }
    }

    /// The units that the projection's provenance names as runtime or boilerplate.
    pub fn scaffolding(&self) -> Vec<Part> {
        let Some(provenance) = &self.options.provenance else { return Vec::new() };
        let package_pattern = |package: &String| {
            let folder = package.trim().trim_end_matches(['*', '.', '/']).replace('.', "/");
            format!("**/{folder}/**")
        };
        // `Base.initialize()` names a member of the component `Base`.
        let owner = |pattern: &String| {
            pattern.split(['.', '(']).next().filter(|owner| *owner != "*").unwrap_or_default().to_owned()
        };
        let runtime = patterns(provenance.runtime_library_packages.iter().map(package_pattern));
        let boilerplate = patterns(provenance.known_boilerplate_patterns.iter().map(owner));
        let label = |unit: &Unit| {
            let names = [self.analysis[unit.lead].declared.name.as_str(), unit.stem()];
            let is_boilerplate = names.iter().any(|name| boilerplate.is_match(name));
            runtime
                .is_match(&unit.path)
                .then_some(Label::Runtime)
                .or(is_boilerplate.then_some(Label::Boilerplate))
        };
        let labels: Vec<_> = self.units.iter().map(label).collect();
        let part = |label: Label| {
            let members =
                (0..labels.len()).filter(|&member| labels[member].as_ref() == Some(&label)).collect();
            Part::new(label, members)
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
