//! The words of each unit: a title that says what it is about, and the words of what it declares.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::folders::Hierarchy;
use super::units::Unit;
use super::word_lists::{EMPTY_WORDS, LAYER_WORDS};
use crate::analysis::{Analysis, MemberKind};
use crate::glossary::Miner;
use crate::projection::GroupingStyle;
use crate::text::words::{is_word, pieces, singular};

/// The most words taken from a comment, and from what a unit declares.
const SUMMARY_WORDS: usize = 8;
const BODY_WORDS: usize = 32;

/// A word in the singular and in lower case, by its number in the [`Vocabulary`].
pub type Word = usize;

#[derive(Default)]
pub struct Wording {
    /// In reading order.
    pub title: Vec<Word>,
    /// The words that may be its subject, each with how likely its place makes that.
    pub subjects: Vec<(Word, f32)>,
    /// The most frequent first, each with its weight.
    pub body: Vec<(Word, f32)>,
}

pub struct Vocabulary<'a> {
    miner: &'a Miner,
    style: GroupingStyle,
    words: IndexSet<String, FxBuildHasher>,
    /// What each piece of an identifier stands for, once it has been expanded.
    expansions: FxHashMap<&'a str, Vec<Word>>,
    /// The same for pieces that are taken as they stand, which costs far less.
    literals: FxHashMap<&'a str, Option<Word>>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(miner: &'a Miner, style: GroupingStyle) -> Self {
        Self {
            miner,
            style,
            words: IndexSet::default(),
            expansions: FxHashMap::default(),
            literals: FxHashMap::default(),
        }
    }

    pub fn text(&self, word: Word) -> &str {
        &self.words[word]
    }

    pub fn wording(&mut self, analysis: &'a Analysis, unit: &Unit<'a>) -> Wording {
        let summary =
            if unit.is_mainframe { self.summary(&analysis[unit.lead].declared.doc) } else { Vec::new() };
        let mut title = summary.concat();
        title.truncate(SUMMARY_WORDS);
        // Prose ends a phrase on its subject, "monthly sales report"; a name starts with it.
        let mut likeliest_first: Vec<_> = summary.first().into_iter().flatten().rev().copied().collect();
        if title.is_empty() {
            title = self.name(analysis, unit);
            likeliest_first.clone_from(&title);
        }
        let weights = [1.0].into_iter().chain(std::iter::repeat(0.6));
        Wording {
            title,
            subjects: likeliest_first.into_iter().zip(weights).collect(),
            body: self.body(analysis, unit),
        }
    }

    /// The words of an identifier, with abbreviations expanded.
    pub fn read(&mut self, identifier: &'a str) -> Vec<Word> {
        let mut words = Vec::new();
        for piece in pieces(identifier) {
            if !self.expansions.contains_key(piece) {
                let expanded = self.expand(piece);
                self.expansions.insert(piece, expanded);
            }
            words.extend(&self.expansions[piece]);
        }
        words
    }

    fn expand(&mut self, piece: &str) -> Vec<Word> {
        if piece.len() < 2 || is_word(&piece.to_lowercase()) {
            return Vec::from_iter(self.intern(piece));
        }
        let name = self.miner.read(piece).business_name;
        pieces(&name).filter_map(|word| self.intern(word)).collect()
    }

    fn literal(&mut self, piece: &'a str) -> Option<Word> {
        if let Some(&word) = self.literals.get(piece) {
            return word;
        }
        let word = self.intern(piece);
        self.literals.insert(piece, word);
        word
    }

    /// `None` for a word that tells nothing in this style of grouping.
    fn intern(&mut self, word: &str) -> Option<Word> {
        let lower = word.to_lowercase();
        let word = singular(&lower);
        let is_layer = self.style == GroupingStyle::Business && LAYER_WORDS.has(&word);
        let is_empty = EMPTY_WORDS.has(&lower) || EMPTY_WORDS.has(&word);
        let tells = word.len() > 2 && word.starts_with(char::is_alphabetic) && !is_empty && !is_layer;
        tells.then(|| self.words.insert_full(word.into_owned()).0)
    }

    /// The words of the first name that has any: its one record's, its file's, its own or its folder's.
    fn name(&mut self, analysis: &'a Analysis, unit: &Unit<'a>) -> Vec<Word> {
        let lead = &analysis[unit.lead].declared;
        let mut records =
            lead.members.iter().filter(|member| member.parent.is_none() && member.kind == MemberKind::Type);
        let record = records.next().filter(|_| unit.is_mainframe && records.next().is_none());
        let folder = unit.folders.names(Hierarchy::Disk).last().copied();
        let names = [record.map(|record| record.name.as_str()), Some(unit.stem()), Some(&lead.name), folder];
        names
            .into_iter()
            .flatten()
            .map(|name| self.read_whole(name))
            .find(|words| !words.is_empty())
            .unwrap_or_default()
    }

    /// Like `read`, but lets the miner find the breaks in a name such as `HTMLparser`.
    fn read_whole(&mut self, name: &'a str) -> Vec<Word> {
        if pieces(name).all(|piece| self.expansions.contains_key(piece) || is_word(&piece.to_lowercase())) {
            return self.read(name);
        }
        self.expand(name)
    }

    /// The telling words of a comment's first sentence, phrase by phrase.
    fn summary(&mut self, doc: &'a str) -> Vec<Vec<Word>> {
        let sentence = doc.split(". ").next().unwrap_or_default();
        let mut phrases = vec![Vec::new()];
        for (position, token) in sentence.split_whitespace().take(3 * SUMMARY_WORDS).enumerate() {
            let word = token.trim_matches(|c: char| !c.is_alphanumeric());
            let lower = word.to_lowercase();
            if position == 1 && ["a", "an", "the", "all"].contains(&lower.as_str()) {
                // What came before was a verb.
                phrases = vec![Vec::new()];
            } else if word.is_empty() || (EMPTY_WORDS.has(&lower) && !LAYER_WORDS.has(&lower)) {
                phrases.push(Vec::new());
            } else {
                let words =
                    if is_word(&lower) { Vec::from_iter(self.literal(word)) } else { self.read(word) };
                phrases
                    .last_mut()
                    .into_iter()
                    .for_each(|phrase| phrase.extend(words.iter().filter(|&&word| is_word(self.text(word)))));
            }
        }
        phrases.retain(|phrase| !phrase.is_empty());
        phrases
    }

    fn body(&mut self, analysis: &'a Analysis, unit: &Unit<'a>) -> Vec<(Word, f32)> {
        let mut counts = BTreeMap::<Word, u32>::new();
        for code in unit.components.iter().map(|&component| &analysis[component]) {
            let mut count = |word| *counts.entry(word).or_default() += 1;
            if unit.is_mainframe {
                // A program declares little of the data that it works on; copybooks do.
                let names = code.mentions.iter().map(|mention| analysis.names.text(mention.name));
                let names = names.chain(code.data_access.iter().map(|access| access.store.as_str()));
                names.flat_map(|name| self.read(name)).for_each(count);
            } else {
                let names =
                    code.declared.members.iter().map(|member| &member.name).chain([&code.declared.name]);
                names
                    .flat_map(|name| pieces(name))
                    .filter_map(|piece| self.literal(piece))
                    .for_each(&mut count);
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| self.text(a.0).cmp(self.text(b.0))));
        counts.into_iter().take(BODY_WORDS).map(|(word, count)| (word, (count as f32).sqrt())).collect()
    }
}
