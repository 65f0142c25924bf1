//! The sentences of a repository's documents, searched for those that mention a term.

use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem;
use rayon::prelude::*;
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

use super::Source;
use super::phrase::Phrase;
use crate::base::files::{self, Boundary, FileError};
use crate::base::text::mask::{Masker, Syntax};
use crate::facts::{Analysis, paths};
use crate::glossary::Entry;

const EXTENSIONS: [&str; 5] = ["md", "markdown", "txt", "rst", "adoc"];
/// Files that are prose, but never about the domain.
const OFF_TOPIC: [&str; 8] =
    ["licen", "copying", "notice", "change", "contributing", "code_of_conduct", "requirements", "cmake"];
const MAX_TOTAL_BYTES: usize = 8 << 20;
const SENTENCE_WORDS: std::ops::RangeInclusive<usize> = 4..=120;
/// A word as common as this says little, and looking further would slow a key press.
const MAX_MENTIONS: usize = 500;
const MAX_SOURCES: usize = 3;

static ITEM_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:[-*+>|]|\d+\.)\s+").expect("the pattern is valid"));

#[derive(Debug, Default)]
pub struct Documents {
    paths: Vec<String>,
    passages: Vec<Passage>,
    /// Every passage's key between spaces, one a line, so that one search covers them all.
    keys: String,
    /// The confidence in a plain mention.
    trust: f64,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
struct Passage {
    document: usize,
    line: u32,
    text: String,
    key_start: usize,
}

impl Documents {
    /// The Markdown and text files beside the code.
    pub fn of_repository(analysis: &Analysis) -> Self {
        Self::index(repository_texts(analysis), 0.6)
    }

    /// The files that the user named, who thereby vouches for them.
    pub fn added(root: &Path, paths: &[String], masker: &Masker) -> Self {
        let mut warnings = Vec::new();
        let texts = paths.iter().filter_map(|path| {
            let mut text = read_within(root, path).map_err(|error| warnings.push(error.to_string())).ok()?;
            masker.mask(Syntax::Data, &mut text);
            Some((path.replace('\\', "/"), text))
        });
        let mut documents = Self::index(texts, 0.8);
        documents.warnings.extend(warnings);
        documents
    }

    fn index(texts: impl Iterator<Item = (String, String)>, trust: f64) -> Self {
        let mut documents = Self { trust, ..Self::default() };
        let mut room = MAX_TOTAL_BYTES;
        for (path, text) in texts {
            let Some(left) = room.checked_sub(text.len()) else {
                let limit = MAX_TOTAL_BYTES >> 20;
                documents.warnings.push(format!("documents from {path} on are past the limit of {limit} MB"));
                break;
            };
            room = left;
            documents.add(path, &text);
        }
        documents
    }

    fn add(&mut self, path: String, text: &str) {
        let keyed: Vec<_> =
            sentences(text).into_par_iter().map(|(line, text)| (line, Phrase::new(&text), text)).collect();
        for (line, phrase, text) in keyed {
            if SENTENCE_WORDS.contains(&phrase.len()) {
                self.passages.push(Passage {
                    document: self.paths.len(),
                    line,
                    text,
                    key_start: self.keys.len(),
                });
                self.keys.extend([" ", phrase.key(), " \n"]);
            }
        }
        self.paths.push(path);
    }

    /// The passages that say most about a term, the surest first.
    pub fn sources(&self, entry: &Entry) -> Vec<Source> {
        let names = [&entry.identifier, &entry.business_name].into_iter().chain(&entry.synonyms);
        let mut mentions: Vec<(f64, usize)> = names.flat_map(|name| self.mentions(name)).collect();
        mentions.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let mut sources: Vec<Source> = Vec::new();
        for (confidence, passage) in mentions {
            let Passage { document, line, text, .. } = &self.passages[passage];
            if sources.len() < MAX_SOURCES && sources.iter().all(|source| source.content != *text) {
                sources.push(Source::new("document", confidence, text).at(&self.paths[*document], *line));
            }
        }
        sources
    }

    /// A passage that opens with the name is about it. One plain word may be there by chance.
    fn mentions(&self, name: &str) -> Vec<(f64, usize)> {
        let phrase = Phrase::new(name);
        let is_plain_word = phrase.len() == 1 && !name.chars().skip(1).any(char::is_uppercase);
        let needle = format!(" {} ", phrase.key());
        let hits = memmem::find_iter(self.keys.as_bytes(), &needle).take(MAX_MENTIONS);
        hits.map(|at| {
            let passage = self.passages.partition_point(|passage| passage.key_start <= at) - 1;
            let bonus = if self.passages[passage].key_start == at { 0.15 } else { 0.0 };
            (self.trust + bonus - if is_plain_word { 0.2 } else { 0.0 }, passage)
        })
        .collect()
    }
}

/// The path and text of each document beside the code, those nearest the root first.
pub fn repository_texts(analysis: &Analysis) -> impl Iterator<Item = (String, String)> {
    let mut paths: Vec<&String> = analysis.other_files.iter().filter(|path| is_document(path)).collect();
    paths.sort_by_key(|path| path.matches('/').count());
    paths.into_iter().filter_map(|path| Some((path.clone(), analysis.read_other(path).ok()?)))
}

fn is_document(path: &str) -> bool {
    let name = paths::name(path).to_lowercase();
    let is_prose = name.rsplit_once('.').map_or(name == "readme", |(_, end)| EXTENSIONS.contains(&end));
    is_prose && !OFF_TOPIC.iter().any(|start| name.starts_with(start))
}

fn read_within(root: &Path, relative: &str) -> Result<String, FileError> {
    let path = root.join(relative.replace('\\', "/"));
    let text = Boundary::around(root)
        .check_inside(&path, "Copy it there, for instance into .codebrief/.")
        .and_then(|()| files::read_text(&path));
    text.map_err(|error| FileError { path: relative.into(), ..error })
}

/// Each sentence, list item and table row, with the line on which it starts.
pub fn sentences(text: &str) -> Vec<(u32, String)> {
    let mut sentences = Vec::new();
    for (first_line, block) in blocks(text) {
        // A line end would end a sentence; a space keeps every offset.
        let (unwrapped, mut line) = (block.replace('\n', " "), first_line);
        for (at, sentence) in unwrapped.split_sentence_bound_indices() {
            let words: Vec<&str> = sentence.split_whitespace().collect();
            sentences.push((line, words.join(" ").replace("**", "").replace('`', "")));
            line += block[at..at + sentence.len()].matches('\n').count() as u32;
        }
    }
    sentences
}

/// Paragraphs, items and rows, leaving out headings, fenced code and lines of data.
fn blocks(text: &str) -> Vec<(u32, String)> {
    let mut blocks: Vec<(u32, String)> = Vec::new();
    let (mut in_fence, mut continues) = (false, false);
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        in_fence ^= is_fence;
        let count = |wanted: fn(char) -> bool| line.chars().filter(|&c| wanted(c)).count();
        let is_words = count(char::is_alphabetic) > count(char::is_numeric);
        let is_prose = is_words && !in_fence && !is_fence && !line.starts_with(['#', '<', '=']);
        match blocks.last_mut() {
            _ if !is_prose => {}
            Some((_, block)) if continues && !ITEM_MARK.is_match(line) => block.extend(["\n", line]),
            _ => blocks.push((number, ITEM_MARK.replace(line, "").trim_end_matches(['|', ' ']).to_owned())),
        }
        continues = is_prose;
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str, entry: &Entry) -> Vec<String> {
        let documents = Documents::index([("a.md".to_owned(), text.to_owned())].into_iter(), 0.6);
        documents.sources(entry).iter().map(Source::to_string).collect()
    }

    #[test]
    fn a_sentence_about_the_term_comes_before_one_that_mentions_it() {
        let text = "# Reserve amount rules and more\nStaff review reserve\namounts weekly. The **reserve amount** \
                    is money set aside.\n```\nthe reserve amount in code\n```\n- Set `rsvAmt` to zero first\n";
        assert_eq!(
            found(text, &Entry::new("rsvAmt", "Reserve amount")),
            [
                "document 0.75 at a.md:3: The reserve amount is money set aside.",
                "document 0.60 at a.md:2: Staff review reserve amounts weekly.",
                "document 0.60 at a.md:7: Set rsvAmt to zero first",
            ]
        );
    }

    #[test]
    fn only_whole_words_match_and_one_plain_word_counts_for_less() {
        let text = "We reclaim the tax later. Staff close the claim later.";
        assert_eq!(
            found(text, &Entry::new("clm", "Claim")),
            ["document 0.40 at a.md:1: Staff close the claim later."]
        );
    }
}
