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
        Wording { title: self.title(analysis, unit), body: self.body(analysis, unit) }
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
        if piece.len() < 2 || !piece.starts_with(char::is_alphabetic) {
            return Vec::new();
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

    /// From its name where that can be read, else from its comment, its records or its folder.
    fn title(&mut self, analysis: &'a Analysis, unit: &Unit<'a>) -> Vec<Word> {
        let lead = &analysis[unit.lead].declared;
        let mut title = Vec::new();
        if unit.is_mainframe {
            title = self.summary(&lead.doc);
            let records = lead
                .members
                .iter()
                .filter(|member| member.parent.is_none() && member.kind == MemberKind::Type);
            if let [record] = records.take(2).collect::<Vec<_>>()[..] {
                title.extend(self.read(&record.name));
            }
        } else {
            title.extend(self.read(unit.stem()));
        }
        if title.is_empty() {
            title = self.read(&lead.name);
        }
        let folder = unit.folders.names(Hierarchy::Disk).last();
        if let Some(folder) =
            folder.filter(|_| title.is_empty() || unit.stem().eq_ignore_ascii_case("program"))
        {
            title = self.read(folder);
        }
        title
    }

    /// The first telling words of a comment, from where it states a purpose if it does.
    fn summary(&mut self, doc: &'a str) -> Vec<Word> {
        let lower = doc.to_ascii_lowercase();
        let labelled =
            |label| lower.find(label).filter(|&at| doc[at + str::len(label)..].trim_start().starts_with(':'));
        let start = ["function", "purpose", "description"].into_iter().find_map(labelled).unwrap_or(0);
        let prose = doc[start..].split(|c: char| !c.is_alphanumeric()).take(3 * SUMMARY_WORDS);
        let words = prose.filter(|word| is_word(&word.to_lowercase()));
        words.filter_map(|word| self.literal(word)).take(SUMMARY_WORDS).collect()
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
