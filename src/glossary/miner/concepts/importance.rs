//! How much each concept matters to an analyst.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::Spelling;
use super::standing::Standing;
use crate::base::text::words::{is_business_word, is_filler, is_record_word, is_word, look_up};
use crate::facts::Analysis;
use crate::glossary::entry::Category;
use crate::glossary::miner::weights::{importance as weight, log2};
use crate::glossary::miner::word::is_telling;
use crate::glossary::miner::word_roles::is_generic;
use crate::projection::CodeProvenance;

pub struct Ranker<'a> {
    analysis: &'a Analysis,
    provenance: Option<&'a CodeProvenance>,
    /// For each word, how much it is this business's own, from 0 to 1.
    salience: FxHashMap<&'a str, f32>,
    /// The words in the names of stored things.
    stored_words: FxHashSet<&'a str>,
    /// How often the code mentions each name, by its number.
    uses: Vec<u32>,
}

impl<'a> Ranker<'a> {
    pub fn new(
        analysis: &'a Analysis,
        spellings: &'a [Spelling],
        provenance: Option<&'a CodeProvenance>,
    ) -> Self {
        let mut counts = FxHashMap::<&str, u32>::default();
        for spelling in spellings {
            let count = match (spelling.standing, spelling.category) {
                (Standing::Stored, Category::Entity) => weight::WORDS_OF_STORED_ENTITY,
                (Standing::Stored, _) => weight::WORDS_OF_STORED_FIELD,
                _ => 1,
            };
            for word in spelling.words.iter().filter(|word| is_telling(word) && !is_generic(word)) {
                *counts.entry(word).or_default() += count;
            }
        }
        let most = log2(2.0 + counts.values().copied().max().unwrap_or(0) as f32);
        let salience =
            |(word, count): (&'a str, u32)| (word, specificity(word) * log2(2.0 + count as f32) / most);
        let mut uses = vec![0_u32; analysis.names.iter().len()];
        for mention in analysis.components.iter().flat_map(|component| &component.mentions) {
            let total = &mut uses[mention.name.0 as usize];
            *total = total.saturating_add(mention.count);
        }
        let stored = spellings.iter().filter(|spelling| spelling.standing == Standing::Stored);
        let stored_words = stored.flat_map(|spelling| &spelling.words).map(|word| word.as_str()).collect();
        Self {
            analysis,
            provenance,
            salience: counts.into_iter().map(salience).collect(),
            stored_words,
            uses,
        }
    }

    /// Whether a word of its name is one that businesses use, or that this one stores. Code that
    /// stores next to nothing cannot show which words are its own, so there any word counts.
    pub fn has_business_word(&self, spelling: &Spelling) -> bool {
        const LEAST_STORED_WORDS: usize = 30;
        let mut telling = spelling.words.iter().filter(|word| is_telling(word) && !is_generic(word));
        self.stored_words.len() < LEAST_STORED_WORDS
            || telling.any(|word| {
                self.stored_words.contains(word.as_str()) || is_record_word(word) || is_business_word(word)
            })
    }

    /// `spellings` are those of one concept, the main one first.
    pub fn importance(&self, spellings: &[&Spelling], is_defined: bool) -> f32 {
        let main = spellings[0];
        let standing = spellings.iter().map(|spelling| spelling.standing).fold(main.standing, Standing::max);
        let kind = match (main.category, standing) {
            (Category::Operation, _) if main.is_mainframe => weight::PROGRAM,
            (Category::Operation, _) => weight::OPERATION,
            (Category::Entity, Standing::Stored) => weight::STORED_ENTITY,
            (Category::Entity, _) => weight::OTHER_ENTITY,
            (_, Standing::Stored) => weight::STORED_FIELD,
            (_, Standing::Shared) => weight::SHARED_FIELD,
            _ => weight::LOCAL_FIELD,
        };
        let users: usize = spellings.iter().map(|spelling| spelling.users).sum();
        let uses: f32 = spellings.iter().map(|spelling| self.uses_of(spelling) as f32).sum();
        let spread = 1.0
            + weight::PER_DOUBLING_OF_USERS * log2(1.0 + users as f32)
            + weight::PER_DOUBLING_OF_USES * log2(1.0 + uses.min(1e6));
        let readable = weight::UNREADABLE + (1.0 - weight::UNREADABLE) * main.confidence.value() as f32;
        kind * (weight::LEAST_WORDING + self.wording(main))
            * spread
            * readable
            * if is_defined { weight::DEFINED } else { 1.0 }
            * if self.is_runtime(main) { weight::RUNTIME } else { 1.0 }
    }

    fn uses_of(&self, spelling: &Spelling) -> u32 {
        self.analysis
            .names
            .find(spelling.site.name(self.analysis))
            .map_or(0, |name| self.uses[name.0 as usize])
    }

    /// The name's best word counts for half, and the mean of the words that say whose value it is for half.
    fn wording(&self, spelling: &Spelling) -> f32 {
        let (mut best, mut sum, mut count) = (0.0_f32, 0.0, 0.0_f32);
        for word in spelling.words.iter().filter(|word| !is_filler(word) && !is_generic(word)) {
            let salience = self.salience.get(word.as_str()).copied().unwrap_or_default();
            (best, sum, count) = (best.max(salience), sum + salience, count + 1.0);
        }
        let length = 1.0 + weight::LONG_NAME * spelling.words.len().saturating_sub(3) as f32;
        (best + sum / count.max(1.0)) / 2.0 / length
    }

    /// Whether the projection says that it comes from a runtime library, or is boilerplate.
    fn is_runtime(&self, spelling: &Spelling) -> bool {
        let Some(provenance) = self.provenance else { return false };
        let identifier = spelling.site.name(self.analysis);
        let path = &self.analysis.file_of(spelling.site.component).path;
        let is_in = |package: &String| {
            let folder = package.trim_end_matches(['*', '.']).replace('.', "/");
            !folder.is_empty() && path.contains(&folder)
        };
        let is_named = |pattern: &String| {
            let name = pattern.split('(').next().unwrap_or_default().rsplit('.').next().unwrap_or_default();
            match name.split_once('*') {
                Some((start, end)) => {
                    name != "*" && identifier.starts_with(start) && identifier.ends_with(end)
                }
                None => identifier == name,
            }
        };
        provenance.runtime_library_packages.iter().any(is_in)
            || provenance.known_boilerplate_patterns.iter().any(is_named)
    }
}

/// A word matters if this code uses it much, and other code does not.
fn specificity(word: &str) -> f32 {
    match look_up(word).map_or(u8::MAX, |known| known.rarity) {
        _ if is_business_word(word) || is_record_word(word) => weight::BUSINESS_WORD,
        _ if !is_word(word) => weight::FRAGMENT,
        ..=8 => weight::COMMON_WORD,
        _ => weight::RARE_WORD,
    }
}
