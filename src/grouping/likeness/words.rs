//! Words, numbered so that `Accounts`, `ACCT` and `accounting` are one.

use compact_str::CompactString;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::text::words::{Sureness, expansions, is_filler, is_spelled_out, pieces, singular};

#[derive(Debug, Default)]
pub struct Words {
    /// Each stem, with the word that first had it.
    stems: IndexMap<CompactString, CompactString, FxBuildHasher>,
    by_piece: FxHashMap<CompactString, Vec<u32>>,
}

impl Words {
    /// Adds the numbers of the words of an identifier or a sentence to `found`.
    pub fn read(&mut self, text: &str, found: &mut Vec<u32>) {
        for piece in pieces(text) {
            if !self.by_piece.contains_key(piece) {
                let numbers = spelled_out(piece).into_iter().map(|word| self.number(word)).collect();
                self.by_piece.insert(piece.into(), numbers);
            }
            found.extend(&self.by_piece[piece]);
        }
    }

    /// The number of a word or a name, taken whole.
    pub fn number(&mut self, word: CompactString) -> u32 {
        let entry = self.stems.entry(stem(&word).into());
        let number = entry.index();
        entry.or_insert(word);
        number as u32
    }

    /// The words of `text` that the code has too.
    pub fn find(&self, text: &str) -> Vec<u32> {
        let words = pieces(text).flat_map(spelled_out);
        words.filter_map(|word| Some(self.stems.get_index_of(stem(&word))? as u32)).collect()
    }

    pub fn text(&self, word: u32) -> &str {
        &self.stems[word as usize]
    }

    pub fn count(&self) -> usize {
        self.stems.len()
    }
}

/// The words that a piece stands for, in lower case and in the singular.
fn spelled_out(piece: &str) -> Vec<CompactString> {
    let lower = piece.to_lowercase();
    if lower.len() < 2 || !lower.starts_with(char::is_alphabetic) || is_filler(&lower) {
        return Vec::new();
    }
    let usual = expansions(&lower).iter().find(|expansion| expansion.sureness >= Sureness::Usual);
    let long = usual.filter(|_| !is_spelled_out(&lower)).map_or(lower.as_str(), |expansion| expansion.long);
    long.split([' ', '-']).map(|word| singular(&word.to_lowercase()).as_ref().into()).collect()
}

/// "Price" and "pricing" have one stem, and so have "sale" and "sales".
fn stem(word: &str) -> &str {
    let mut stems = ["ing", "es", "e"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.len() > 2).unwrap_or(word)
}
