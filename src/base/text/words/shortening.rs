//! Whether a short form could have been made from a word, or from several.

use std::ops::Range;

use super::lexicon::is_filler;

pub(super) fn is_vowel(letter: u8) -> bool {
    matches!(letter, b'a' | b'e' | b'i' | b'o' | b'u')
}

/// Whether `short` has the first letter of `long` and some of the others, in order.
pub(super) fn is_drawn_from(short: &[u8], long: &[u8]) -> bool {
    let mut letters = long.iter();
    short.first() == long.first() && short.iter().all(|letter| letters.any(|other| other == letter))
}

/// Whether `short` is `long` with letters left out as people do: it is cut off, or loses vowels
/// first. Both are in lower case.
pub fn abbreviates(short: &str, long: &str) -> bool {
    let (short, long) = (short.as_bytes(), long.as_bytes());
    if short.len() >= long.len() || !is_drawn_from(short, long) {
        return false;
    }
    let kept = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    short[kept..].iter().filter(|&&letter| is_vowel(letter)).count() <= usize::from(short.len() > 3)
}

/// Whether `short` is the start of `long`, or nearly all its consonants: the two forms worth guessing from.
pub fn plainly_abbreviates(short: &str, long: &str) -> bool {
    let consonants = |word: &'_ str| {
        let mut letters: Vec<u8> = word.bytes().skip(1).filter(|&letter| !is_vowel(letter)).collect();
        letters.dedup();
        letters
    };
    let is_skeleton = || {
        let (kept, all) = (consonants(short), consonants(long));
        kept == all
            || kept.len() + 1 == short.len() && kept.len() > 1 && kept == all[..all.len().saturating_sub(1)]
    };
    abbreviates(short, long) && (long.len() > short.len() + 1 && long.starts_with(short) || is_skeleton())
}

/// The first run of two or more of `words` that `short` takes letters from in turn, as `ACURBAL`
/// does from "account current balance". It may pass over words such as "of".
pub fn spelled_from(short: &str, words: &[impl AsRef<str>]) -> Option<Range<usize>> {
    const LONGEST: usize = 12;
    let starts =
        (0..words.len()).filter(|&start| !is_filler(words[start].as_ref()) && short.len() <= LONGEST);
    let mut runs =
        starts.filter_map(|start| Some(start..start + words_used(short.as_bytes(), &words[start..])?));
    runs.find(|run| run.len() > 1)
}

/// How many of `words`, from the first, it takes to spell `short`.
fn words_used(short: &[u8], words: &[impl AsRef<str>]) -> Option<usize> {
    if short.is_empty() {
        return Some(0);
    }
    let (word, later) = words.split_first()?;
    let word = word.as_ref();
    let lengths = (1..=short.len()).take_while(|&length| is_drawn_from(&short[..length], word.as_bytes()));
    let mut lengths = lengths.chain(is_filler(word).then_some(0));
    lengths.find_map(|length| words_used(&short[length..], later)).map(|used| used + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_keep_the_start_or_the_consonants() {
        assert!(
            abbreviates("trty", "treaty") && abbreviates("prem", "premium") && abbreviates("acct", "account")
        );
        assert!(!abbreviates("tea", "treaty") && !abbreviates("rty", "treaty") && !abbreviates("tax", "tax"));
        assert!(plainly_abbreviates("wdgt", "widget") && !plainly_abbreviates("wt", "widget"));
    }

    #[test]
    fn a_short_form_may_span_words() {
        assert_eq!(spelled_from("acurbal", &["the", "account", "current", "balance"]), Some(1..4));
        assert_eq!(spelled_from("db", &["date", "of", "birth"]), Some(0..3));
        assert_eq!(spelled_from("dx", &["date", "of", "birth"]), None);
    }
}
