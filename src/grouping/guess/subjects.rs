//! Grouping by subject: the order's entity, service and screen all have "order" at their heart.

use std::collections::BTreeMap;

use super::Code;
use super::graph::{best, numbered};
use super::scale::Scale;
use super::units::grouped;
use super::vocabulary::Word;

impl Code<'_> {
    /// The units of each subject, and every other unit alone. `None` unless a few subjects cover
    /// much of the code.
    pub fn by_subject(&self, members: &[usize], scale: &Scale) -> Option<Vec<Vec<usize>>> {
        let mut support = BTreeMap::<Word, usize>::new();
        for (word, _) in members.iter().flat_map(|&member| &self.wordings[member].subjects) {
            *support.entry(*word).or_default() += 1;
        }
        // A word that most of the code has, such as the product's name, tells nothing apart.
        support.retain(|_, count| 5 * *count <= 3 * members.len());
        let subject = |&member: &usize| {
            let candidates = self.wordings[member].subjects.iter();
            let scores = candidates.filter_map(|&(word, weight)| {
                Some((word, weight * (*support.get(&word)? as f32).sqrt().sqrt()))
            });
            best(scores).map(|(word, _)| word).ok_or(member)
        };
        let groups = grouped(members, &numbered(members.iter().map(subject)));
        let (subjects, others): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| scale.files(group) > 1 && !scale.is_tiny(group));
        let covered = scale.share(&subjects.concat());
        let alone = others.into_iter().flatten().map(|member| vec![member]);
        (subjects.len() > 1 && covered >= 0.5).then(|| subjects.into_iter().chain(alone).collect())
    }
}
