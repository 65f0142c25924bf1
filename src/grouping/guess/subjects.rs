//! Grouping by subject: an order's entity, service and screen all have "order" at their heart.

use std::collections::BTreeMap;

use super::Code;
use super::draft::{Label, Part};
use super::scale::Scale;
use super::vocabulary::Word;
use crate::facts::ComponentKind;
use crate::grouping::graph::{Graph, Tally, best};
use crate::grouping::likeness::is_layout;
use crate::grouping::weights;

/// With more files than this in all, a subject needs three and not two.
const FEW_FILES: f32 = 16.0;

impl Code<'_> {
    /// A part for each subject of some size, and the units that belong to none. `None`
    /// unless subjects cover much of the code. `graph` is that of `members`.
    pub fn by_subject(
        &self,
        members: &[usize],
        graph: &Graph,
        scale: &Scale,
    ) -> Option<(Vec<Part>, Vec<usize>)> {
        let mut parts = self.subjects(members);
        // A screen of its own makes even one program something that users know by name.
        let stands = |part: &Part| {
            !scale.is_tiny(&part.members)
                || (self.has_screen(part)
                    && scale.share(&part.members) > weights::LEAST_SCREEN_SHARE / scale.fineness)
        };
        let fewest_files = if scale.files(members) as f32 > FEW_FILES * scale.fineness { 3 } else { 2 };
        parts.retain(|part| scale.files(&part.members) >= fewest_files && stands(part));
        if parts.len() < 2
            || parts.iter().map(|part| scale.share(&part.members)).sum::<f32>() < weights::SUBJECTS_COVER
        {
            return None;
        }
        let homes = self.homes(&parts);
        let mut homes: Vec<_> = members.iter().map(|&member| homes[member]).collect();
        // The second round reaches what hangs on the first, such as the job of a program.
        for _ in 0..2 {
            homes = attracted(graph, &homes, parts.len());
        }
        parts.iter_mut().for_each(|part| part.members.clear());
        let mut others = Vec::new();
        for (&member, home) in members.iter().zip(homes) {
            home.map_or(&mut others, |home| &mut parts[home].members).push(member);
        }
        Some((parts, others))
    }

    /// The subject that most of these units have, and their number.
    pub fn commonest_subject(&self, members: &[usize]) -> Option<(Word, usize)> {
        self.support(members).into_iter().rev().max_by_key(|&(_, count)| count)
    }

    /// Labels each community with its subject, if most of it has one. Two with one subject become one
    /// where that fits the budget.
    pub fn with_subjects(&self, communities: Vec<Part>, scale: &Scale) -> Vec<Part> {
        let mut parts = Vec::<Part>::new();
        for mut part in communities {
            let least = (weights::SUBJECT_SHARE * part.members.len() as f32).max(2.0);
            let subject = self.commonest_subject(&part.members).filter(|&(_, count)| count as f32 >= least);
            if let Some((word, _)) = subject {
                part.label = Label::Subject(word);
                let room = scale.budget.saturating_sub(scale.tokens(&part.members));
                let has_room =
                    |other: &&mut Part| other.label == part.label && scale.tokens(&other.members) <= room;
                if let Some(other) = parts.iter_mut().find(has_room).filter(|_| scale.fineness <= 1.0) {
                    other.members.extend(part.members);
                    other.members.sort();
                    continue;
                }
            }
            parts.push(part);
        }
        parts
    }

    /// How many of these units may have each word for their subject.
    fn support(&self, members: &[usize]) -> BTreeMap<Word, usize> {
        let mut support = BTreeMap::new();
        for (word, _) in members.iter().flat_map(|&member| &self.wordings[member].subjects) {
            *support.entry(*word).or_default() += 1;
        }
        support
    }

    /// Each unit takes the likeliest of its words, and rather one that others have too.
    fn subjects(&self, members: &[usize]) -> Vec<Part> {
        let mut support = self.support(members);
        support.retain(|_, count| *count as f32 <= weights::COMMON_WORD_SHARE * members.len() as f32);
        let mut groups = BTreeMap::<Word, Vec<usize>>::new();
        for &member in members {
            let score = |&(word, weight): &(Word, f32)| {
                Some((word, weight * (*support.get(&word)? as f32).sqrt().sqrt()))
            };
            if let Some((subject, _)) = best(self.wordings[member].subjects.iter().filter_map(score)) {
                groups.entry(subject).or_default().push(member);
            }
        }
        groups.into_iter().map(|(subject, members)| Part::new(Label::Subject(subject), members)).collect()
    }

    /// Puts the communities that are nearly all jobs together, and likewise layouts and tables:
    /// with no subject to go by, their kind says most about them.
    pub fn gather_by_kind(&self, parts: &mut Vec<Part>) {
        let is_job = |kind| matches!(kind, ComponentKind::Job | ComponentKind::Procedure);
        let is_table = |kind| kind == ComponentKind::Table;
        let kinds =
            [(Label::Jobs, is_job as fn(_) -> bool), (Label::Layouts, is_layout), (Label::Tables, is_table)];
        for (label, is_of_kind) in kinds {
            gather(parts, label, |part| {
                let kinds =
                    part.members.iter().map(|&member| self.analysis[self.units[member].lead].declared.kind);
                3 * kinds.filter(|&kind| is_of_kind(kind)).count() > 2 * part.members.len()
            });
        }
    }

    /// Beside subjects, puts the slight communities whose members do not use each other together.
    /// Only a chance word made them, and it would make a misleading name.
    pub fn gather_scraps(&self, parts: &mut Vec<Part>, scale: &Scale) {
        if scale.fineness > 1.0 || !parts.iter().any(|part| matches!(part.label, Label::Subject(_))) {
            return;
        }
        gather(parts, Label::Loose, |part| {
            scale.fills(&part.members) < weights::SCRAP
                && self.dependencies(&part.members).edges().next().is_none()
        });
    }

    fn has_screen(&self, part: &Part) -> bool {
        let mut components = part.members.iter().flat_map(|&member| &self.units[member].components);
        components.any(|&component| self.analysis[component].declared.kind == ComponentKind::Map)
    }
}

/// Makes one part of the communities that are `wanted`.
fn gather(parts: &mut Vec<Part>, label: Label, wanted: impl Fn(&Part) -> bool) {
    let taken = parts.extract_if(.., |part| part.label == Label::Topic && wanted(part));
    let mut members: Vec<_> = taken.flat_map(|part| part.members).collect();
    members.sort();
    parts.extend((!members.is_empty()).then(|| Part::new(label, members)));
}

/// Gives each homeless node the home that most of its links lead to, if one stands out.
fn attracted(graph: &Graph, homes: &[Option<usize>], count: usize) -> Vec<Option<usize>> {
    let mut links = Tally::new(count);
    let mut strongest = |node: usize| {
        for (other, weight) in graph.neighbours(node) {
            homes[other].into_iter().for_each(|home| links.add(home, weight));
        }
        best(links.take())
            .filter(|&(_, weight)| weight >= weights::DECISIVE_SHARE * graph.degree(node))
            .map(|(home, _)| home)
    };
    homes.iter().enumerate().map(|(node, home)| home.or_else(|| strongest(node))).collect()
}
