//! Text as a run of words that compare equal whatever their case, number or punctuation.

use std::ops::Range;

use crate::base::text::words::singular;

const ARTICLES: [&str; 6] = ["a", "an", "the", "de", "het", "een"];

/// The words of a text, without a leading article.
#[derive(Clone, Debug, Default)]
pub struct Phrase {
    /// Lower-case singular words, one space apart, so that any run of them is a slice.
    key: String,
    words: Vec<Word>,
}

#[derive(Clone, Debug)]
struct Word {
    in_key: Range<usize>,
    in_text: Range<usize>,
}

impl Phrase {
    pub fn new(text: &str) -> Self {
        let mut phrase = Self::default();
        for (position, in_text) in word_spans(text).enumerate() {
            let lower = text[in_text.clone()].to_lowercase();
            if position == 0 && ARTICLES.contains(&lower.as_str()) && text[in_text.end..].starts_with(' ') {
                continue;
            }
            if !phrase.key.is_empty() {
                phrase.key.push(' ');
            }
            let start = phrase.key.len();
            phrase.key.push_str(&singular(&lower));
            phrase.words.push(Word { in_key: start..phrase.key.len(), in_text });
        }
        phrase
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// The key of a run of words, which may not be empty.
    pub fn run(&self, words: Range<usize>) -> &str {
        &self.key[self.words[words.start].in_key.start..self.words[words.end - 1].in_key.end]
    }

    /// Where a run of words, which may not be empty, stands in the text.
    pub fn span(&self, words: Range<usize>) -> Range<usize> {
        self.words[words.start].in_text.start..self.words[words.end - 1].in_text.end
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        (1..=self.len()).contains(&other.len()) && self.run(0..other.len()) == other.key
    }

    /// The runs of words that `find` knows, from left to right, the longest of those that overlap.
    pub fn matches<T>(&self, longest: usize, find: impl Fn(&str) -> Option<T>) -> Vec<(Range<usize>, T)> {
        let mut found = Vec::new();
        let mut start = 0;
        while start < self.len() {
            let mut ends = (start + 1..=self.len().min(start + longest)).rev();
            let hit = ends.find_map(|end| Some((start..end, find(self.run(start..end))?)));
            start = hit.as_ref().map_or(start + 1, |(words, _)| words.end);
            found.extend(hit);
        }
        found
    }
}

/// The runs of letters and digits in `text`.
pub fn word_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(char::is_alphanumeric)?;
        end = text[start..].find(|c: char| !c.is_alphanumeric()).map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}
