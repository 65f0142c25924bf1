//! Finds runs of words in text, however they are cased or joined: "credit limit" in `creditLimit`,
//! `WS-CREDIT-LIMIT` and a comment.

use std::collections::BTreeMap;

use crate::base::text::words::pieces;

pub struct Phrases<'a> {
    words: Vec<Vec<&'a str>>,
    /// The phrases that start with each byte, in lower case.
    by_initial: Vec<Vec<usize>>,
}

fn initial(word: &str) -> usize {
    word.bytes().next().map_or(0, |byte| byte.to_ascii_lowercase().into())
}

impl<'a> Phrases<'a> {
    pub fn new(phrases: impl IntoIterator<Item = &'a str>) -> Self {
        let words: Vec<Vec<_>> = phrases.into_iter().map(|phrase| pieces(phrase).collect()).collect();
        let mut by_initial = vec![Vec::new(); 256];
        for (phrase, words) in words.iter().enumerate() {
            if let Some(first) = words.first() {
                by_initial[initial(first)].push(phrase);
            }
        }
        Self { words, by_initial }
    }

    /// How often each phrase occurs within a line of `text`, by its position in the list.
    pub fn count(&self, text: &str) -> BTreeMap<usize, u32> {
        let mut counts = BTreeMap::new();
        let mut line_words = Vec::new();
        for line in text.lines() {
            line_words.clear();
            line_words.extend(pieces(line));
            for (at, word) in line_words.iter().enumerate() {
                for &phrase in &self.by_initial[initial(word)] {
                    if starts_with(&line_words[at..], &self.words[phrase]) {
                        *counts.entry(phrase).or_default() += 1;
                    }
                }
            }
        }
        counts
    }
}

fn starts_with(text: &[&str], phrase: &[&str]) -> bool {
    text.len() >= phrase.len() && text.iter().zip(phrase).all(|(a, b)| a.eq_ignore_ascii_case(b))
}
