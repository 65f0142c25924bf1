//! Build units that are named for what they do, such as `shop-orders` and `shop-billing`.
//!
//! Their authors have drawn the business map already. Layers, such as `shop-web` and `shop-model`,
//! are told from them by the names of their files, which do not repeat the unit's name.

use std::collections::BTreeMap;

use super::Code;
use super::draft::{Label, Part};
use super::folders::{families, product_prefixes};
use super::scale::Scale;
use crate::base::text::words::{pieces, singular};
use crate::facts::paths;
use crate::grouping::weights;
use crate::grouping::word_lists::{DULL_FOLDERS, LAYER_WORDS};

/// Fewer build units with a subject than this show no habit.
const FEWEST_SUBJECTS: usize = 3;

impl Code<'_> {
    /// A part for each build unit, or for a few that belong together. `None` unless most carry a subject.
    pub fn by_build_units(&self, members: &[usize], scale: &Scale) -> Option<Vec<Part>> {
        let mut by_name = BTreeMap::<&str, Vec<usize>>::new();
        for &member in members {
            let unit = self.analysis.build_unit_of(&self.units[member].path);
            by_name.entry(paths::name(unit)).or_default().push(member);
        }
        let loose = by_name.remove("");
        let prefixes = product_prefixes(by_name.keys().copied().collect());
        let carries_subject = |(name, members): &(&&str, &Vec<usize>)| {
            let own =
                prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix)).min_by_key(|own| own.len());
            self.is_named_for_subject(own.unwrap_or(name), members)
        };
        let subjects = by_name.iter().filter(carries_subject).count();
        let is_loose = loose.as_ref().is_some_and(|loose| scale.dominates(loose));
        if subjects < FEWEST_SUBJECTS || 2 * subjects < by_name.len() || is_loose {
            return None;
        }
        let named = by_name.into_iter().map(|(name, members)| (name.to_owned(), members)).collect();
        let parts =
            families(named).into_iter().map(|(name, members)| Part::new(Label::Folder(name), members));
        let parts: Vec<_> = parts.chain(loose.map(|loose| Part::new(Label::Rest, loose))).collect();
        let tidied = self.tidied(parts.clone(), &self.affinity(members), members, scale, 0);
        Some(self.relabelled(tidied, &parts, scale)).filter(|parts| parts.len() > 1)
    }

    fn is_named_for_subject(&self, folder: &str, members: &[usize]) -> bool {
        let words = |name: &str| -> Vec<String> {
            pieces(name).map(|word| singular(&word.to_lowercase()).into_owned()).collect()
        };
        let mut subjects = words(folder);
        subjects.retain(|word| !LAYER_WORDS.has(word) && !DULL_FOLDERS.has(word));
        let repeats =
            |&&member: &&usize| words(self.units[member].stem()).iter().any(|word| subjects.contains(word));
        members.iter().filter(repeats).count() as f32 >= weights::SUBJECT_IN_NAMES * members.len() as f32
    }
}
