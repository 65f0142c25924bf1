//! The words of each unit: a title that says what it is about, and the words of what it declares.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::folders::{Folders, Hierarchy};
use crate::base::text::words::{is_business_word, is_word, pieces, singular};
use crate::facts::{Analysis, ComponentKind, MemberKind};
use crate::glossary::{Band, Miner};
use crate::grouping::likeness::{Features, Unit};
use crate::grouping::weights;
use crate::grouping::word_lists::{ACTION_WORDS, EMPTY_WORDS, LAYER_WORDS, is_for_sharing};

/// The most words that are read of a comment, kept in a title, and kept of what a unit declares.
const COMMENT_WORDS: usize = 24;
const TITLE_WORDS: usize = 4;
const BODY_WORDS: usize = 32;
/// A shorter word may be English by chance.
const SHORTEST_WORD: usize = 4;

/// A word in the singular and in lower case, by its number in the [`Vocabulary`].
pub type Word = usize;

pub struct Wording {
    /// In reading order.
    pub title: Vec<Word>,
    /// The words that may be its subject, each with how likely its place makes that.
    pub subjects: Vec<(Word, f32)>,
    /// What it does to its subject: "update", "list".
    pub action: Option<Word>,
    /// The most frequent first, each with its weight.
    pub body: Vec<(Word, f32)>,
}

#[derive(Clone, Copy)]
struct Traits {
    is_layer: bool,
    /// A real word, or an acronym that the miner knows.
    is_readable: bool,
}

#[derive(Clone)]
pub struct Vocabulary<'a> {
    miner: &'a Miner,
    features: &'a Features,
    words: IndexMap<String, Traits, FxBuildHasher>,
    /// What each piece of an identifier stands for, once it has been expanded.
    expansions: FxHashMap<&'a str, Vec<Word>>,
    /// The same for pieces that are taken as they stand, which costs far less.
    literals: FxHashMap<&'a str, Option<Word>>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(miner: &'a Miner, features: &'a Features) -> Self {
        Self {
            miner,
            features,
            words: IndexMap::default(),
            expansions: FxHashMap::default(),
            literals: FxHashMap::default(),
        }
    }

    pub fn text(&self, word: Word) -> &str {
        self.words.get_index(word).map_or("", |(text, _)| text)
    }

    pub fn is_layer(&self, word: Word) -> bool {
        self.words[word].is_layer
    }

    pub fn is_readable(&self, word: Word) -> bool {
        self.words[word].is_readable
    }

    /// Whether two words have one root, as "configure" and "configuration" do.
    pub fn are_akin(&self, a: Word, b: Word) -> bool {
        let (a, b) = (self.text(a), self.text(b));
        a.starts_with(b) || b.starts_with(a.get(..6).unwrap_or(a))
    }

    /// Makes routes and routing one subject, under the word that more units have.
    pub fn unite_subjects(&self, wordings: &mut [Wording]) {
        let mut uses = vec![0_u32; self.words.len()];
        wordings.iter().flat_map(|wording| &wording.subjects).for_each(|&(word, _)| uses[word] += 1);
        let mut united: Vec<Word> = (0..uses.len()).collect();
        for word in (0..uses.len()).filter(|&word| uses[word] > 0) {
            let Some(stem) = self.text(word).strip_suffix("ing").filter(|stem| stem.len() > 3) else {
                continue;
            };
            let roots = ["", "e"].map(|end| self.words.get_index_of(&format!("{stem}{end}")));
            if let Some(root) = roots.into_iter().flatten().find(|&root| uses[root] > 0) {
                let kept = if uses[word] >= uses[root] { word } else { root };
                (united[word], united[root]) = (kept, kept);
            }
        }
        wordings
            .iter_mut()
            .flat_map(|wording| &mut wording.subjects)
            .for_each(|(word, _)| *word = united[*word]);
    }

    /// Mainframe members have eight letters for a name, so their comment or their screen's speaks for them.
    pub fn wording(&mut self, analysis: &'a Analysis, unit: &'a Unit, folders: &Folders<'a>) -> Wording {
        let lead = &analysis[unit.lead].declared;
        let counts = self.counts(analysis, unit);
        let mut title = Vec::new();
        if unit.is_mainframe && is_english(&lead.doc) {
            // A word of the comment that the code never uses is mostly just prose.
            title = self.first_phrase(&lead.doc, |_, word| counts.contains_key(&word));
            if title.is_empty() {
                title = self.first_phrase(&lead.doc, |this, word| this.features.is_in_code(this.text(word)));
            }
        }
        let screens = unit.components.iter().map(|&component| &analysis[component].declared);
        for screen in screens.filter(|screen| screen.kind == ComponentKind::Map && is_english(&screen.doc)) {
            if title.is_empty() {
                title = self.first_phrase(&screen.doc, |_, word| counts.contains_key(&word));
            }
        }
        // Prose ends a phrase on its subject, "monthly sales report"; a name starts with it.
        let mut subjects: Vec<_> = title.iter().rev().copied().collect();
        if title.is_empty() && lead.kind != ComponentKind::Resources {
            title = self.name(analysis, unit, folders);
            subjects.clone_from(&title);
        }
        // A job's comment is mostly about its first step.
        let has_subject = !matches!(lead.kind, ComponentKind::Job | ComponentKind::Procedure);
        subjects.dedup();
        subjects.retain(|&word| has_subject && self.is_readable(word) && !self.is_layer(word));
        let likelihoods = [1.0].into_iter().chain(std::iter::repeat(weights::SECOND_SUBJECT));
        Wording {
            action: self.action(if unit.is_mainframe { &lead.doc } else { unit.stem() }),
            title,
            subjects: subjects.into_iter().zip(likelihoods).collect(),
            body: self.body(counts),
        }
    }

    fn action(&mut self, text: &str) -> Option<Word> {
        let mut words =
            pieces(text).take(COMMENT_WORDS).map(|word| singular(&word.to_lowercase()).into_owned());
        self.intern(&words.find(|word| ACTION_WORDS.has(word))?)
    }

    /// The words of an identifier, with abbreviations expanded.
    pub fn read(&mut self, identifier: &'a str) -> Vec<Word> {
        let mut words = Vec::new();
        for piece in pieces(identifier) {
            if !self.expansions.contains_key(piece) {
                let expanded =
                    if is_plain(piece) { Vec::from_iter(self.literal(piece)) } else { self.expand(piece) };
                self.expansions.insert(piece, expanded);
            }
            words.extend(&self.expansions[piece]);
        }
        words
    }

    /// A reading that the miner doubts is no better than the letters as they stand.
    fn expand(&mut self, identifier: &str) -> Vec<Word> {
        let reading = self.miner.read(identifier);
        // Outside the mainframe's capitals, a long piece such as `optin` is more often a word that the
        // dictionary lacks than an abbreviation.
        let is_long = |piece: &str| piece.len() > SHORTEST_WORD && piece.contains(char::is_lowercase);
        let is_lost = |piece: &str| {
            !reading.business_name.to_lowercase().replace(' ', "").contains(&piece.to_lowercase())
        };
        let loses_word = reading.words.iter().any(|piece| is_long(piece) && is_lost(piece));
        let is_sure = reading.confidence.band() != Band::Red && !loses_word;
        let text = if is_sure { reading.business_name } else { reading.words.join(" ") };
        let words: Vec<_> = pieces(&text).filter_map(|word| self.intern(word)).collect();
        words.iter().for_each(|&word| self.words[word].is_readable |= is_sure);
        words
    }

    fn literal(&mut self, piece: &'a str) -> Option<Word> {
        if let Some(&word) = self.literals.get(piece) {
            return word;
        }
        let word = self.intern(piece);
        self.literals.insert(piece, word);
        word
    }

    /// `None` for a word that tells nothing.
    fn intern(&mut self, word: &str) -> Option<Word> {
        let lower = word.to_lowercase().replace("isation", "ization");
        let word = singular(&lower);
        if word.len() < 3
            || !word.starts_with(char::is_alphabetic)
            || EMPTY_WORDS.has(&lower)
            || EMPTY_WORDS.has(&word)
        {
            return None;
        }
        self.words.get_index_of(&*word).or_else(|| {
            let is_layer = LAYER_WORDS.has(&word) || self.features.is_role(&word);
            let traits = Traits { is_layer, is_readable: is_word(&word) };
            Some(self.words.insert_full(word.into_owned(), traits).0)
        })
    }

    /// The words of the first name that can be read: its one record's, its file's or its folder's.
    fn name(&mut self, analysis: &'a Analysis, unit: &'a Unit, folders: &Folders<'a>) -> Vec<Word> {
        let lead = &analysis[unit.lead].declared;
        let mut records =
            lead.members.iter().filter(|member| member.parent.is_none() && member.kind == MemberKind::Type);
        let record = records.next().filter(|_| unit.is_mainframe && records.next().is_none());
        let folder = folders.names(Hierarchy::Disk).last().copied().filter(|name| !is_for_sharing(name));
        for name in
            [record.map(|record| record.name.as_str()), Some(unit.stem()), folder].into_iter().flatten()
        {
            // Given the whole name, the miner finds the break in one such as `HTMLparser`.
            let words = if pieces(name).all(is_plain) { self.read(name) } else { self.expand(name) };
            // Three letters of a member's name may spell a word by chance.
            let is_meant = |word: Word| {
                self.is_readable(word)
                    && (self.text(word).len() >= SHORTEST_WORD || is_business_word(self.text(word)))
            };
            let words: Vec<_> =
                words.into_iter().filter(|&word| !unit.is_mainframe || is_meant(word)).collect();
            if !words.is_empty() {
                return words;
            }
        }
        Vec::new()
    }

    /// The first run of wanted words in a comment that has more in it than layers and routine verbs.
    fn first_phrase(&mut self, comment: &'a str, is_wanted: impl Fn(&Self, Word) -> bool) -> Vec<Word> {
        let mut phrase = Vec::new();
        let has_subject = |this: &Self, phrase: &[Word]| phrase.iter().any(|&word| !this.is_layer(word));
        let mut tokens = comment.split_whitespace().take(COMMENT_WORDS).peekable();
        while let Some(token) = tokens.next() {
            let is_verb = tokens
                .peek()
                .is_some_and(|next| ["a", "an", "the", "all"].contains(&next.to_lowercase().as_str()));
            let mut words = if is_verb { Vec::new() } else { self.prose_words(token) };
            words.retain(|&word| self.is_layer(word) || is_wanted(self, word));
            let ends_phrase = words.is_empty() || token.ends_with(['.', ',', ':', ';', ')']);
            phrase.extend(words);
            // "A summary view of orders" is about orders.
            let leads_on =
                token.eq_ignore_ascii_case("of") && phrase.last().is_some_and(|&word| self.is_layer(word));
            if ends_phrase && !leads_on && has_subject(self, &phrase) {
                break;
            } else if ends_phrase {
                phrase.clear();
            }
        }
        phrase.truncate(if has_subject(self, &phrase) { TITLE_WORDS } else { 0 });
        phrase
    }

    /// The nouns, roughly, among what stands between two spaces. Names from the code are not prose.
    fn prose_words(&mut self, token: &'a str) -> Vec<Word> {
        let token = token.trim_matches(|c: char| !c.is_alphanumeric());
        let is_prose = token.split(['-', '/']).all(|word| pieces(word).count() == 1);
        let mut words = if is_prose { self.read(token) } else { Vec::new() };
        let is_noun = |text: &str| text.len() < 6 || !(text.ends_with("ed") || text.ends_with("ly"));
        words.retain(|&word| is_word(self.text(word)) && is_noun(self.text(word)));
        words
    }

    /// How many of the unit's names have each word, layers aside.
    fn counts(&mut self, analysis: &'a Analysis, unit: &'a Unit) -> BTreeMap<Word, u32> {
        let mut words = Vec::new();
        for code in unit.components.iter().map(|&component| &analysis[component]) {
            if unit.is_mainframe {
                // A program declares little of the data that it works on; copybooks do.
                let names = code.mentions.iter().map(|mention| analysis.names.text(mention.name));
                let names = names.chain(code.data_access.iter().map(|access| access.store.as_str()));
                words.extend(names.flat_map(|name| self.read(name)));
            } else {
                let names =
                    code.declared.members.iter().map(|member| &member.name).chain([&code.declared.name]);
                words.extend(names.flat_map(|name| pieces(name)).filter_map(|piece| self.literal(piece)));
            }
        }
        let mut counts = BTreeMap::<Word, u32>::new();
        words
            .into_iter()
            .filter(|&word| !self.is_layer(word))
            .for_each(|word| *counts.entry(word).or_default() += 1);
        counts
    }

    fn body(&self, counts: BTreeMap<Word, u32>) -> Vec<(Word, f32)> {
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| self.text(a.0).cmp(self.text(b.0))));
        counts.into_iter().take(BODY_WORDS).map(|(word, count)| (word, (count as f32).sqrt())).collect()
    }
}

/// Whether a piece needs no expanding. A short word may be an abbreviation too: "pol", "bal".
fn is_plain(piece: &str) -> bool {
    piece.len() < 2
        || !piece.starts_with(char::is_alphabetic)
        || (piece.len() > 4 && is_word(&piece.to_lowercase()))
}

/// In another language, the few words that look English mean something else.
fn is_english(comment: &str) -> bool {
    let long =
        pieces(comment).filter(|word| word.len() >= SHORTEST_WORD && word.starts_with(char::is_alphabetic));
    let known: Vec<_> =
        long.take(COMMENT_WORDS).map(|word| is_word(&singular(&word.to_lowercase()))).collect();
    known.iter().filter(|&&is_known| is_known).count() as f32 >= weights::ENGLISH_SHARE * known.len() as f32
}
