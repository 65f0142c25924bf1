//! `COPY … REPLACING` and `REPLACE`.

use super::reader::Reader;
use crate::readers::mainframe::draft::member_name;
use crate::readers::mainframe::facts::{Entry, Part, Replacement, Target};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

/// Further pairs of one phrase are ignored.
const MOST_REPLACEMENTS: usize = 64;

impl Reader<'_> {
    /// `at` is the position of the copybook's name.
    pub fn copy(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        let Some(name) = tokens.word(at).or(tokens.of_kind(at, Kind::Literal)) else { return at };
        let mut next = at + 1;
        if tokens.text(next) == "." {
            next += 2;
        }
        if matches!(tokens.text(next), "OF" | "IN") {
            next += 2;
        }
        next = tokens.skipping(next, &["SUPPRESS", "PRINTING"]);
        let mut replacing = Vec::new();
        if tokens.text(next) == "REPLACING" {
            (replacing, next) = replacements(tokens, next + 1);
        }
        self.include(name, replacing, self.line(at));
        next
    }

    pub fn include(&mut self, path: &str, replacing: Vec<Replacement>, line: u32) {
        let name = member_name(path);
        for replacement in replacing.iter().filter(|it| it.part != Part::Leading && it.part != Part::Trailing)
        {
            self.mention_all(&[Token::word(&replacement.to, line)]);
        }

        self.draft.mention(&name);
        self.draft.refer_to(Target::Copybook, &name, line);
        self.draft.unit.entries.push(Entry::Copy { name, replacing });
    }

    /// `at` is the position after `REPLACE`. `REPLACE OFF` has no pairs.
    pub fn replace(&mut self, at: usize) -> usize {
        let (pairs, next) = replacements(self.tokens, at);
        self.draft.unit.entries.push(Entry::Replace(pairs));
        next
    }
}

/// The pairs that start here, and the position after them.
fn replacements(tokens: &[Token], mut at: usize) -> (Vec<Replacement>, usize) {
    let mut pairs = Vec::new();
    loop {
        let part = match tokens.text(at) {
            "LEADING" => Some(Part::Leading),
            "TRAILING" => Some(Part::Trailing),
            _ => None,
        };
        at += usize::from(part.is_some());
        let Some([from, _, to]) = tokens.get(at..at + 3).filter(|_| tokens.text(at + 1) == "BY") else {
            pairs.truncate(MOST_REPLACEMENTS);
            return (pairs, at);
        };
        pairs.extend(word_pairs(&from.text, &to.text, part));
        at += 3;
    }
}

/// Text of several words is replaced word by word, which is right when both sides have as many.
fn word_pairs(from: &str, to: &str, part: Option<Part>) -> Vec<Replacement> {
    let words = |text| str::split_whitespace(text).map(|word| word.trim_end_matches('.')).collect::<Vec<_>>();
    let (from, mut to) = (words(from), words(to));
    if to.is_empty() {
        to.push("");
    }
    if from.len() != to.len() {
        return Vec::new();
    }
    let changed = from.into_iter().zip(to).filter(|(from, to)| from != to && !from.is_empty());
    changed
        .map(|(from, to)| {
            let is_tag = from.contains([':', '(']) || from.starts_with('-') || from.ends_with('-');
            let part = part.unwrap_or(if is_tag { Part::Anywhere } else { Part::Whole });
            Replacement { from: from.into(), to: to.into(), part }
        })
        .collect()
}
