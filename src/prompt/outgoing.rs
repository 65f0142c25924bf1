//! The glossary as it may leave, in prompts and in the wiki.
//!
//! A saved glossary outlives the code and the settings that it was mined under. So an entry may hold
//! a word that has been masked since, or a comment of code that has gone out of scope.

use std::hash::BuildHasher;
use std::sync::{Mutex, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::locked;
use crate::base::text::mask::Masker;
use crate::facts::{Analysis, ComponentIndex};
use crate::glossary::{Entry, Glossary, Qualified};
use crate::session::Session;

/// A sentence is taken from some code if that has this share of its pairs of neighbouring words.
/// Mining tidies a comment, so not all of them are there.
const TAKEN_PERCENT: usize = 66;

/// Hashes of neighbouring words.
type Pairs = FxHashSet<u64>;

/// Holds for one analysis, one list of masking patterns and one set of components out of scope.
pub struct GlossaryFilter {
    masker: Option<Masker>,
    out_of_scope: FxHashSet<ComponentIndex>,
    out_of_scope_pairs: OnceLock<Pairs>,
    /// The glossary last filtered and what became of it, so that an edit costs only its own entries.
    last: Mutex<(Glossary, Replacements)>,
}

/// For each entry that cannot leave as it is, what stands in its place, if anything.
type Replacements = FxHashMap<String, Option<Entry>>;

/// The pairs of the components in scope that have been looked at.
type InScope = FxHashMap<ComponentIndex, Pairs>;

impl GlossaryFilter {
    pub fn new(analysis: &Analysis, session: &Session) -> Self {
        let patterns = &session.settings.mask;
        Self {
            masker: (!patterns.is_empty()).then(|| Masker::of_valid(patterns)),
            out_of_scope: session.out_of_scope.keys().filter_map(|id| analysis.resolve(id)).collect(),
            out_of_scope_pairs: OnceLock::new(),
            last: Mutex::default(),
        }
    }

    /// Whether two sessions give the same filter.
    pub fn is_shared(one: &Session, other: &Session) -> bool {
        one.settings.mask == other.settings.mask && one.out_of_scope == other.out_of_scope
    }

    /// Without the entries whose identifier is masked.
    pub fn glossary(&self, analysis: &Analysis, glossary: &Glossary) -> Glossary {
        if self.masker.is_none() && self.out_of_scope.is_empty() {
            return glossary.clone();
        }
        let (last, replacements) = &mut *locked(&self.last);
        let mut in_scope = InScope::default();
        for identifier in last.differences(glossary) {
            replacements.remove(&identifier);
            let Some(entry) = glossary.get(&identifier) else { continue };
            let is_masked = self.masked(&identifier) != identifier;
            let replacement = (!is_masked).then(|| self.filtered(analysis, entry, &mut in_scope));
            if replacement.as_ref() != Some(&**entry) {
                replacements.insert(identifier, replacement);
            }
        }
        *last = glossary.clone();
        let mut filtered = glossary.clone();
        for (identifier, replacement) in replacements.iter() {
            match replacement {
                Some(entry) => filtered.put(entry.clone()),
                None => filtered.remove(identifier),
            }
        }
        filtered
    }

    pub fn entry(&self, analysis: &Analysis, entry: &Entry) -> Entry {
        self.filtered(analysis, entry, &mut InScope::default())
    }

    /// `entry`, masked. If nobody has reviewed it, it also loses what only code out of scope says.
    fn filtered(&self, analysis: &Analysis, entry: &Entry, in_scope: &mut InScope) -> Entry {
        let mut filtered = entry.clone();
        if !entry.is_reviewed() && !self.out_of_scope.is_empty() {
            let mut may_leave = |text: &str| !self.is_only_out_of_scope(analysis, entry, text, in_scope);
            filtered.definition = entry.definition.split_inclusive(". ").filter(|it| may_leave(it)).collect();
            filtered.synonyms.retain(|synonym| may_leave(synonym));
            if !spells_out(entry) && !may_leave(&entry.business_name) {
                filtered.business_name = entry.identifier.clone();
            }
        }
        for text in
            [&mut filtered.business_name, &mut filtered.definition].into_iter().chain(&mut filtered.synonyms)
        {
            *text = self.masked(text);
        }
        filtered
    }

    fn masked(&self, text: &str) -> String {
        self.masker.as_ref().map_or_else(|| text.to_owned(), |masker| masker.outgoing(text))
    }

    /// Whether `text` was taken from code out of scope, and the entry's code in scope does not say
    /// the same. Dead code is often a copy of live code.
    fn is_only_out_of_scope(
        &self,
        analysis: &Analysis,
        entry: &Entry,
        text: &str,
        in_scope: &mut InScope,
    ) -> bool {
        let known = self.out_of_scope_pairs.get_or_init(|| {
            self.out_of_scope.iter().flat_map(|&component| pairs(&analysis.code(component))).collect()
        });
        let mut taken = pairs(text);
        let count = taken.len();
        taken.retain(|pair| known.contains(pair));
        if taken.len() * 100 < count * TAKEN_PERCENT {
            return false;
        }
        for user in users(analysis, entry).into_iter().filter(|user| !self.out_of_scope.contains(user)) {
            if taken.is_empty() {
                break;
            }
            let shared =
                || pairs(&analysis.code(user)).into_iter().filter(|pair| known.contains(pair)).collect();
            let said = in_scope.entry(user).or_insert_with(shared);
            taken.retain(|pair| !said.contains(pair));
        }
        !taken.is_empty()
    }
}

fn users(analysis: &Analysis, entry: &Entry) -> Vec<ComponentIndex> {
    let name = analysis.names.find(Qualified::parse(&entry.identifier).name);
    let mentioning = name.into_iter().flat_map(|name| analysis.names.users(name)).copied();
    entry.component_ids.iter().filter_map(|id| analysis.resolve(id)).chain(mentioning).collect()
}

/// Whether the initials of the business name stand in the identifier in their order, as when the
/// name only expands its abbreviations.
fn spells_out(entry: &Entry) -> bool {
    let (identifier, name) = (entry.identifier.to_lowercase(), entry.business_name.to_lowercase());
    let mut letters = identifier.chars();
    name.split_whitespace().all(|word| letters.any(|letter| word.starts_with(letter)))
}

/// A letter outside ASCII counts as a word, since some scripts put no spaces between theirs.
fn pairs(text: &str) -> Vec<u64> {
    let text = text.to_lowercase();
    let runs = text.split(|c: char| !c.is_alphanumeric());
    let words: Vec<_> = runs.flat_map(|run| run.split_inclusive(|c: char| !c.is_ascii())).collect();
    words.windows(2).map(|pair| FxBuildHasher.hash_one(pair)).collect()
}
