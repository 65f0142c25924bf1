//! The words that a short form may have been made from, as `SHPMNT` is from "shipment", and those
//! that it may misspell.
//!
//! Every cost is a negative logarithm: that of the word's frequency, plus that of shortening it so.

use std::sync::OnceLock;

use compact_str::CompactString;

use super::dictionaries::is_usual_short_form;
use super::lexicon::{Known, is_record_word, listed_word, singular, words_starting_with};
use super::shortening::{is_drawn_from, is_vowel};

/// What each step from a word to its short form costs.
mod cost {
    /// Words that are frequent in systems software are no likelier than this in other code.
    pub const LEAST_RARITY: f32 = 10.0;
    /// And those that are rare there are less rare in other code: so much of the excess counts.
    pub const FULLY_COUNTED_RARITY: f32 = 13.0;
    pub const SHARE_OF_GREATER_RARITY: f32 = 0.4;
    pub const RECORD_WORD: f32 = 9.5;
    pub const RECORD_WORD_IN_PLURAL: f32 = 10.5;
    pub const SHORTENING: f32 = 1.5;
    /// Also the second of a double letter.
    pub const DROPPED_VOWEL: f32 = 0.35;
    /// A vowel that stays although earlier letters went.
    pub const KEPT_VOWEL: f32 = 0.5;
    pub const DROPPED_CONSONANT: f32 = 2.2;
    /// Each further consonant in the same gap.
    pub const WIDER_GAP: f32 = 0.7;
    pub const CUT_END: f32 = 1.2;
    pub const EACH_LETTER_CUT: f32 = 0.15;
    pub const CUT_AFTER_GAP: f32 = 1.0;
    pub const MISSPELLING: f32 = 5.0;
}

const MOST_RESTORATIONS: usize = 8;
/// Three letters fit too many rare words to guess from.
const RAREST_FOR_FEW_LETTERS: u8 = 13;
const SHORTEST_MISSPELLING: usize = 6;
/// A word that the list lacks is likelier than a slip in a very rare one.
const RAREST_MISSPELLED: u8 = 15;
const LONGEST_SHORT_FORM: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Restored {
    pub word: &'static str,
    pub cost: f32,
}

/// The words that start with one letter.
struct Index {
    words: Vec<(&'static str, Known)>,
    /// For each 64 of them and each letter, a bit for every word that has it after its first.
    holders: Vec<[u64; 26]>,
}

/// The likeliest words behind `short`, which is in lower case, the likeliest first.
pub fn restorations(short: &str) -> Vec<Restored> {
    let is_apt = (2..=LONGEST_SHORT_FORM).contains(&short.len());
    if !is_apt || !short.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Vec::new();
    }
    let mut found = misspelled(short);
    for (word, known) in with_letters_of(short.as_bytes()) {
        if word.len() > short.len()
            && (short.len() > 3 || known.rarity <= RAREST_FOR_FEW_LETTERS)
            && is_drawn_from(short.as_bytes(), word.as_bytes())
        {
            let shortening = |keeps_last| shortening_cost(short.as_bytes(), word.as_bytes(), keeps_last);
            found.push(Restored {
                word,
                cost: word_cost(word, *known) + shortening(false).min(shortening(true)),
            });
        }
    }
    found.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost).then(a.word.cmp(b.word)));
    found.retain(|restored| {
        !is_usual_short_form(restored.word) && restored.word.strip_suffix('s') != Some(short)
    });
    found.truncate(MOST_RESTORATIONS);
    found
}

/// The words with the first letter of `short` that have all its others too.
fn with_letters_of(short: &[u8]) -> impl Iterator<Item = &'static (&'static str, Known)> {
    static INDICES: [OnceLock<Index>; 26] = [const { OnceLock::new() }; 26];
    let number = |letter: u8| usize::from(letter - b'a');
    let index = INDICES[number(short[0])].get_or_init(|| {
        let words: Vec<_> = words_starting_with(short[0]).filter(|(word, _)| word.len() > 3).collect();
        let mut holders = vec![[0; 26]; words.len().div_ceil(64)];
        for (at, (word, _)) in words.iter().enumerate() {
            for letter in word.bytes().skip(1).filter(u8::is_ascii_lowercase) {
                holders[at / 64][number(letter)] |= 1 << (at % 64);
            }
        }
        Index { words, holders }
    });
    index.words.chunks(64).zip(&index.holders).flat_map(move |(words, holders)| {
        let mut bits = short[1..].iter().fold(u64::MAX, |bits, &letter| bits & holders[number(letter)]);
        std::iter::from_fn(move || {
            let word = words.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(word)
        })
    })
}

fn word_cost(word: &str, known: Known) -> f32 {
    if is_record_word(word) {
        cost::RECORD_WORD
    } else if word.ends_with('s') && is_record_word(&singular(word)) {
        cost::RECORD_WORD_IN_PLURAL
    } else {
        let rarity = f32::from(known.rarity).max(cost::LEAST_RARITY);
        let excess = (rarity - cost::FULLY_COUNTED_RARITY).max(0.0);
        rarity - excess * (1.0 - cost::SHARE_OF_GREATER_RARITY)
    }
}

/// Each letter of `short` is taken from its first place in `word`, but with `keeps_last` its last
/// letter is the word's last.
fn shortening_cost(short: &[u8], word: &[u8], keeps_last: bool) -> f32 {
    if keeps_last && short.last() != word.last() {
        return f32::MAX;
    }
    let (mut total, mut next, mut has_gap) = (cost::SHORTENING, 1, false);
    for (at, &letter) in short.iter().enumerate().skip(1) {
        let first_place = || word[next..].iter().position(|&other| other == letter).map(|found| next + found);
        let place = if keeps_last && at + 1 == short.len() { Some(word.len() - 1) } else { first_place() };
        let Some(place) = place else { return f32::MAX };
        let is_light = |&at: &usize| is_vowel(word[at]) || word[at] == b'y' || word[at] == word[at - 1];
        let vowels = (next..place).filter(is_light).count();
        total += vowels as f32 * cost::DROPPED_VOWEL;
        if let Some(further) = (place - next - vowels).checked_sub(1) {
            total += cost::DROPPED_CONSONANT + further as f32 * cost::WIDER_GAP;
        }
        has_gap |= place > next;
        total += if has_gap && is_vowel(letter) { cost::KEPT_VOWEL } else { 0.0 };
        next = place + 1;
    }
    total
        + match &word[next..] {
            [] => 0.0,
            [b'e'] => cost::DROPPED_VOWEL,
            end if has_gap => cost::CUT_END + cost::CUT_AFTER_GAP + end.len() as f32 * cost::EACH_LETTER_CUT,
            end => cost::CUT_END + end.len() as f32 * cost::EACH_LETTER_CUT,
        }
}

/// The words that differ from `text` in one vowel, a swap of two letters, or a letter too many.
fn misspelled(text: &str) -> Vec<Restored> {
    let mut found = Vec::new();
    if text.len() < SHORTEST_MISSPELLING {
        return found;
    }
    let mut consider = |parts: &[&str]| {
        let corrected: CompactString = parts.iter().copied().collect();
        if let Some((word, known)) =
            listed_word(&corrected).filter(|(word, _)| *word != text && word.bytes().any(is_vowel))
            && (known.rarity <= RAREST_MISSPELLED || is_record_word(word))
        {
            found.push(Restored { word, cost: word_cost(word, known) + cost::MISSPELLING });
        }
    };
    for at in 1..text.len() - 1 {
        let (before, letter, after) = (&text[..at], &text[at..=at], &text[at + 1..]);
        consider(&[before, &after[..1], letter, &after[1..]]);
        if before.ends_with(letter) {
            consider(&[before, after]);
        }
        if is_vowel(letter.as_bytes()[0]) {
            ["a", "e", "i", "o", "u"].into_iter().for_each(|vowel| consider(&[before, vowel, after]));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropped_letters_and_small_slips_are_put_right() {
        let first = |short| restorations(short)[0].word;
        assert_eq!(
            ["shpmnt", "wrhs", "catagory", "expiraion", "recieved", "ammount"].map(first),
            ["shipment", "warehouse", "category", "expiration", "received", "amount"]
        );
        assert_eq!(["zqx", "é", ""].map(|short| restorations(short).len()), [0; 3]);
    }
}
