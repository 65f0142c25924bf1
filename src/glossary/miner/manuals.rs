//! What the repository's README and manuals say of names, terms and abbreviations.

use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::names::DeclaredNames;
use super::word::{Word, lower, lower_pieces, plain_words};
use crate::base::text::words::{abbreviates, is_filler, is_word};
use crate::facts::Analysis;
use crate::glossary::definitions::{repository_texts, sentences};

/// The documents nearest the root are read, up to this much.
const MOST_BYTES: usize = 2 << 20;
const LONGEST_PASSAGE: usize = 300;
/// The headings of a table's column that says what each row's subject is.
const DESCRIBING_HEADINGS: [&str; 6] =
    ["description", "definition", "meaning", "purpose", "function", "summary"];

/// "A reserve is the money set aside."
static DEFINING: LazyLock<Regex> = LazyLock::new(|| {
    let verb = "(?:(?:is|are) (?:an?|the|what|how|any|one|someone|money)|means|refers to|represents)";
    pattern(&format!(r"^(?:(?:An?|The) )?([A-Za-z0-9_ -]{{2,50}}?) {verb} [^ ]+ [^ ]+"))
});
/// "RSV-AMT: the money set aside".
static LISTING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([A-Za-z0-9_ -]{2,50}?)(?::| -| –| —| =) (\p{L}.*)$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub text: String,
    /// `path:line`.
    pub source: String,
}

#[derive(Default)]
pub struct Manuals {
    on_identifiers: FxHashMap<Word, Passage>,
    /// By the term's plain words.
    on_terms: FxHashMap<Vec<Word>, Passage>,
    /// Each passage's text is the long form.
    abbreviations: FxHashMap<Word, Passage>,
    /// Every sentence, for counting phrases in.
    pub prose: Vec<String>,
}

impl Manuals {
    pub fn read(analysis: &Analysis, names: &DeclaredNames) -> Self {
        let mut room = MOST_BYTES;
        let fits =
            |(_, text): &(String, String)| room.checked_sub(text.len()).map(|left| room = left).is_some();
        let texts: Vec<_> = repository_texts(analysis).take_while(fits).collect();
        let split: Vec<_> = texts.par_iter().map(|(_, text)| sentences(text)).collect();
        let mut manuals = Self::default();
        for ((path, text), sentences) in texts.iter().zip(split) {
            manuals.read_tables(names, path, text);
            for (line, sentence) in sentences {
                manuals.read_sentence(names, &sentence, || format!("{path}:{line}"));
                manuals.prose.push(sentence);
            }
        }
        for site in names.all.iter().map(|declared| declared.sites[0]) {
            manuals.read_abbreviations(site.doc(analysis), || site.place(analysis).describe(analysis));
        }
        manuals
    }

    pub fn on_identifier(&self, identifier: &str) -> Option<&Passage> {
        self.on_identifiers.get(identifier)
    }

    /// A passage that defines a business name.
    pub fn on_term(&self, name: &str) -> Option<&Passage> {
        self.on_terms.get(&plain_words(name))
    }

    /// What a document or a comment says that `short`, in lower case, stands for.
    pub fn long_form(&self, short: &str) -> Option<&Passage> {
        self.abbreviations.get(short)
    }

    fn read_tables(&mut self, names: &DeclaredNames, path: &str, text: &str) {
        let (mut is_heading, mut describing) = (true, None);
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            let Some(row) = line.strip_prefix('|') else {
                is_heading = true;
                continue;
            };
            let cells: Vec<&str> = row.split('|').map(|cell| cell.trim_matches([' ', '`', '*'])).collect();
            if std::mem::take(&mut is_heading) {
                describing =
                    cells.iter().position(|cell| DESCRIBING_HEADINGS.contains(&lower(cell).as_str()));
            } else if let Some(column) = describing.filter(|&column| column < cells.len()) {
                for subject in &cells[..column] {
                    self.note(names, subject, cells[column], column == 1, format!("{path}:{number}"));
                }
            }
        }
    }

    fn read_sentence(&mut self, names: &DeclaredNames, sentence: &str, source: impl Fn() -> String) {
        self.read_abbreviations(sentence, &source);
        if let Some(found) = LISTING.captures(sentence) {
            let (subject, text) = (&found[1], &found[2]);
            let words: Vec<Word> = lower_pieces(text).collect();
            let opens_a_definition =
                words.first().is_some_and(|word| ["a", "an", "the"].contains(&word.as_str()));
            if is_short_for(subject, &words) {
                self.note_abbreviation(subject, &words, source());
            } else {
                self.note(names, subject, text, opens_a_definition, source());
            }
        } else if let Some(found) = DEFINING.captures(sentence) {
            self.note(names, &found[1], sentence, true, source());
        }
    }

    /// The first passage on a subject counts. A plain word may be an identifier by chance, so it
    /// is taken as a term.
    fn note(&mut self, names: &DeclaredNames, subject: &str, text: &str, may_be_term: bool, source: String) {
        if text.len() > LONGEST_PASSAGE
            || !text.contains(' ')
            || text.contains(['|', '['])
            || text.ends_with(':')
        {
            return;
        }
        let passage = Passage { text: text.to_owned(), source };
        if names.find(subject).is_some() && !is_word(&lower(subject)) {
            self.on_identifiers.entry(subject.into()).or_insert(passage);
        } else if may_be_term {
            self.on_terms.entry(plain_words(subject)).or_insert(passage);
        }
    }

    /// Reads "open item (OI)" and "OI (open item)".
    fn read_abbreviations(&mut self, text: &str, source: impl Fn() -> String) {
        const MOST_WORDS: usize = 6;
        for (at, _) in text.match_indices(" (") {
            let Some((inside, _)) = text[at + 2..].split_once(')') else { return };
            let mut before: Vec<&str> = text[..at].split_whitespace().rev().take(MOST_WORDS).collect();
            before.reverse();
            let words: Vec<Word> = before.iter().map(|word| lower(word)).collect();
            let inner: Vec<Word> = lower_pieces(inside).take(MOST_WORDS + 1).collect();
            if let Some(start) = (0..words.len()).rev().find(|&start| is_short_for(inside, &words[start..])) {
                self.note_abbreviation(inside, &words[start..], source());
            } else if let Some(short) = before.last().filter(|short| is_short_for(short, &inner)) {
                self.note_abbreviation(short, &inner, source());
            }
        }
    }

    fn note_abbreviation(&mut self, short: &str, words: &[Word], source: String) {
        self.abbreviations.entry(lower(short)).or_insert(Passage { text: words.join(" "), source });
    }
}

/// Whether `short`, written in capitals, is the initials of `words` or a shortening of the only one.
fn is_short_for(short: &str, words: &[Word]) -> bool {
    if !(2..=8).contains(&short.len()) || !short.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return false;
    }
    let short = lower(short);
    let initials = |keeps: fn(&str) -> bool| {
        words.iter().filter(|word| keeps(word)).filter_map(|word| word.chars().next()).eq(short.chars())
    };
    match words {
        _ if !words.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())) => false,
        [word] => abbreviates(&short, word) && is_word(word),
        [first, ..] => !is_filler(first) && (initials(|_| true) || initials(|word| !is_filler(word))),
        [] => false,
    }
}
