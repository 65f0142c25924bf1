//! The ways to divide some code, their features, and the score that chooses between them.

use super::Code;
use super::draft::{Label, Part, labels};
use super::folders::Hierarchy;
use super::scale::Scale;
use crate::base::text::words::{is_word, pieces};
use crate::grouping::weights;
use crate::projection::GroupingStyle;

/// Fewer units than this show no communities worth the name.
const FEWEST_TO_CLUSTER: usize = 6;

/// What a map follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Folders,
    Packages,
    BuildUnits,
    /// The folders that stand on their own, with the code and data that each uses.
    Areas,
    Subjects,
    Communities,
}

impl Basis {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Folders => "by folder",
            Self::Packages => "by package",
            Self::BuildUnits => "by build unit",
            Self::Areas => "by business area",
            Self::Subjects => "by subject",
            Self::Communities => "by what works together",
        }
    }
}

pub struct Candidate {
    pub basis: Basis,
    pub parts: Vec<Part>,
}

impl Code<'_> {
    /// The parts of one level. May give one part.
    pub fn divide(&self, members: &[usize], scale: &Scale) -> Vec<Part> {
        let chosen = self.choose(self.candidates(members, scale, self.options.style), members, scale);
        chosen.unwrap_or_else(|| vec![Part::new(Label::Topic, members.to_vec())])
    }

    /// Each has at least two parts.
    pub fn candidates(&self, members: &[usize], scale: &Scale, style: GroupingStyle) -> Vec<Candidate> {
        let mut found = Vec::new();
        if style == GroupingStyle::Structure {
            for (basis, hierarchy) in
                [(Basis::Folders, Hierarchy::Disk), (Basis::Packages, Hierarchy::Packages)]
            {
                found.push(Candidate { basis, parts: self.by_folders(members, scale, hierarchy) });
            }
            found.retain(|candidate| candidate.parts.len() > 1);
        }
        let is_worth_clustering =
            scale.is_over_budget(members) || (scale.is_top && members.len() >= FEWEST_TO_CLUSTER);
        let is_named = |candidate: &Candidate| candidate.parts.iter().all(|part| !self.has_coded_name(part));
        if style == GroupingStyle::Business
            && is_worth_clustering
            && let Some(parts) = self.by_build_units(members, scale)
        {
            return vec![Candidate { basis: Basis::BuildUnits, parts }];
        }
        if is_worth_clustering && !found.iter().any(is_named) {
            found.extend(self.by_content(members, scale, style));
        }
        found
    }

    /// The parts of the candidate with the best score.
    pub fn choose(&self, candidates: Vec<Candidate>, members: &[usize], scale: &Scale) -> Option<Vec<Part>> {
        self.ranked(candidates, members, scale).into_iter().next().map(|best| best.parts)
    }

    /// The best first. Folders are judged by their dependencies, and content by likeness and names.
    pub fn ranked(&self, candidates: Vec<Candidate>, members: &[usize], scale: &Scale) -> Vec<Candidate> {
        if candidates.len() < 2 {
            return candidates;
        }
        let follows_folders =
            |candidate: &Candidate| matches!(candidate.basis, Basis::Folders | Basis::Packages);
        let is_structure = candidates.iter().any(follows_folders);
        let graph = if is_structure { self.dependencies(members) } else { self.affinity(members) };
        let score = |candidate: &Candidate| {
            let parts = &candidate.parts;
            let modularity = graph.modularity(&labels(parts, members));
            if is_structure {
                // Layers depend on each other and not on themselves, yet they are what a developer looks
                // for. So dependencies overrule only folders whose names say nothing either.
                let folders = if follows_folders(candidate) { self.folder_share(parts, scale) } else { 0.0 };
                let missing = if scale.is_top {
                    (weights::FEWEST_TOP_MODULES - parts.len() as f32).max(0.0)
                } else {
                    0.0
                };
                weights::STRUCTURE_DEPENDENCIES * modularity + weights::STRUCTURE_FOLDERS * folders
                    - weights::MISSING_MODULE * missing
            } else {
                let named = parts.iter().map(|part| self.named_units(part)).sum::<usize>() as f32;
                let bulk = |members: &[usize]| {
                    scale.share(members) * (scale.files(members) as f32 / weights::MANY_FILES).min(1.0)
                };
                let largest = parts.iter().map(|part| bulk(&part.members)).fold(0.0, f32::max);
                weights::CONTENT_LIKENESS * modularity + weights::CONTENT_NAMED * named / members.len() as f32
                    - weights::CONTENT_LARGEST * largest
                    + weights::MODULE_WHEN_FINER * (scale.fineness - 1.0) * parts.len() as f32
            }
        };
        let scores: Vec<_> = candidates.iter().map(score).collect();
        let mut scored: Vec<_> = candidates.into_iter().zip(scores).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().map(|(candidate, _)| candidate).collect()
    }

    /// The share of the code that lies in folders, those with a code for a name counting for less.
    fn folder_share(&self, parts: &[Part], scale: &Scale) -> f32 {
        let coded = parts.iter().filter(|part| self.has_coded_name(part));
        1.0 - (1.0 - weights::CODED_FOLDER) * coded.map(|part| scale.share(&part.members)).sum::<f32>()
    }

    fn has_coded_name(&self, part: &Part) -> bool {
        let Label::Folder(name) = &part.label else { return false };
        let reading = self.miner.read(name).business_name.to_lowercase();
        name.ends_with(|c: char| c.is_ascii_digit())
            || !pieces(&reading).any(|word| word.len() > 1 && is_word(word))
    }

    /// How many of its units one name would fit: that of a folder, or of their commonest subject.
    fn named_units(&self, part: &Part) -> usize {
        match part.label {
            Label::Folder(_) | Label::Shared => part.members.len(),
            _ => self.commonest_subject(&part.members).map_or(0, |(_, count)| count),
        }
    }
}
