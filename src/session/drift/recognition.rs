//! Whether some code is the code that a session was saved for.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::fingerprints::{Fingerprints, sketch};
use crate::facts::{Analysis, ComponentIndex};

/// The likeness, in percent, from which a component counts as the one that was saved.
const SAME_COMPONENT: u8 = 50;

impl Fingerprints {
    /// Whether any saved component's file is in `root`. It reads none of them.
    pub fn has_a_file_in(&self, root: &Path) -> bool {
        let mut paths = self.components.keys().filter_map(|id| id.as_str().split_once("::"));
        paths.any(|(path, _)| root.join(path).is_file())
    }

    /// Whether components were saved, and `analysis` has none of them by id or by content.
    pub fn share_nothing_with(&self, analysis: &Analysis) -> bool {
        if self.components.is_empty()
            || analysis.components.iter().any(|it| self.components.contains_key(&it.id))
        {
            return false;
        }
        let saved: FxHashSet<_> = self.components.values().collect();
        !analysis.indices().any(|component| saved.contains(&sketch(analysis, component)))
    }

    /// Whether at least half of `components` were saved, under their ids and with much the same
    /// code. Only someone who has that code can write such fingerprints.
    pub fn know_most_of(&self, analysis: &Analysis, components: &[ComponentIndex]) -> bool {
        let is_known = |&&component: &&ComponentIndex| {
            let saved = self.components.get(&analysis[component].id);
            saved.is_some_and(|saved| saved.likeness(&sketch(analysis, component)) >= SAME_COMPONENT)
        };
        let needed = components.len().div_ceil(2).max(1);
        components.iter().filter(is_known).take(needed).count() == needed
    }
}
