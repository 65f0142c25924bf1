//! A page as sentences of words, code spans and punctuation. A sentence never crosses a block, and
//! a table's row counts as one.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd, TextMergeWithOffset};

use super::citation::Citation;
use super::markdown;

/// What ends with a full stop, and ends no sentence.
const ABBREVIATIONS: [&str; 7] = ["e.g", "i.e", "vs", "cf", "no", "incl", "approx"];
/// With citations alone, these words are no sentence but the end of the one before.
const LEADS_TO_CITATIONS: [&str; 5] = ["see", "source", "sources", "and", "also"];
/// Scripts that use these put no space after them.
const WIDE_STOPS: [char; 3] = ['。', '！', '？'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Word(String),
    Code(String),
    /// Punctuation. `|` parts the cells of a row.
    Mark(char),
    /// Where a link or an image leads.
    Link(String),
}

#[derive(Debug, Default)]
pub struct Sentence {
    /// In the page. It cuts no emphasis and no link in two.
    pub range: Range<usize>,
    pub tokens: Vec<Token>,
}

pub fn of_page(page: &str) -> Vec<Sentence> {
    let mut reader = Reader::default();
    let mut is_in_code = false;
    for (event, range) in TextMergeWithOffset::new(markdown::parser(page).into_offset_iter()) {
        match event {
            Event::Text(text) if !is_in_code => reader.add_text(&text, &page[range.clone()], range.start),
            Event::Code(span) => reader.add(Token::Code(span.trim().to_owned()), range),
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough) => reader.open.push(range),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                reader.open.push(range.clone());
                if link_type != pulldown_cmark::LinkType::Email {
                    reader.add(Token::Link(dest_url.into_string()), range);
                }
            }
            Event::End(
                TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image,
            ) => drop(reader.open.pop()),
            Event::Start(Tag::TableCell) => reader.is_in_row = true,
            Event::End(TagEnd::TableCell) => reader.current.tokens.push(Token::Mark('|')),
            Event::Start(tag) => {
                reader.end_block();
                is_in_code = matches!(tag, Tag::CodeBlock(_));
            }
            Event::End(_) => {
                reader.end_block();
                is_in_code = false;
            }
            _ => {}
        }
    }
    reader.sentences
}

#[derive(Default)]
struct Reader {
    sentences: Vec<Sentence>,
    current: Sentence,
    /// The emphases and links around this point, the outermost first.
    open: Vec<Range<usize>>,
    is_in_row: bool,
    /// Whether the last token may end a sentence.
    has_stopped: bool,
    /// Whether the last of `sentences` is in this block.
    follows_another: bool,
}

impl Reader {
    /// `source` is `text` as the page spells it, from the byte `offset` on.
    fn add_text(&mut self, text: &str, source: &str, offset: usize) {
        let mut read = 0;
        for chunk in text.split_whitespace().flat_map(|chunk| chunk.split_inclusive(WIDE_STOPS)) {
            // With an escape or an entity in it, it reaches to the next blank.
            let start = source.len() - source[read..].trim_start().len();
            let rest = &source[start..];
            let to_blank = || rest.find(char::is_whitespace).unwrap_or(rest.len());
            read = start + if rest.starts_with(chunk) { chunk.len() } else { to_blank() };
            self.add_chunk(chunk, offset + start..offset + read);
        }
    }

    fn add_chunk(&mut self, chunk: &str, range: Range<usize>) {
        let is_inside = |c: char| c.is_alphanumeric() || matches!(c, '_' | '/');
        let from_word = chunk.trim_start_matches(|c| !is_inside(c));
        let word = from_word.trim_end_matches(|c| !is_inside(c) && c != '}');
        let (before, after) = (&chunk[..chunk.len() - from_word.len()], &from_word[word.len()..]);
        let word_token = (!word.is_empty()).then(|| Token::Word(word.to_owned()));
        for token in before.chars().map(Token::Mark).chain(word_token).chain(after.chars().map(Token::Mark)) {
            self.add(token, range.clone());
        }
        let end = chunk.trim_end_matches([')', '"', '\'', '”', '’']);
        self.has_stopped = (end.ends_with(['.', '!', '?']) || end.ends_with(WIDE_STOPS))
            && !ABBREVIATIONS.contains(&word.to_lowercase().as_str());
    }

    fn add(&mut self, token: Token, range: Range<usize>) {
        let range = self.open.first().cloned().unwrap_or(range);
        let goes_on = match &token {
            Token::Word(word) => word.starts_with(char::is_lowercase),
            Token::Mark(mark) => !matches!(mark, '"' | '“'),
            Token::Code(_) | Token::Link(_) => false,
        };
        let is_citation = matches!(&token, Token::Code(span) if Citation::parse(span).is_some());
        if self.has_stopped && !self.is_in_row && range.start >= self.current.range.end {
            // A citation after the full stop still belongs to the sentence before it.
            if is_citation || matches!(token, Token::Mark(_)) && goes_on {
                self.current.range.end = range.end;
                self.current.tokens.push(token);
                return;
            }
            if !goes_on {
                self.end_sentence();
            }
        }
        if self.current.range.is_empty() {
            self.current.range.start = range.start;
        }
        self.current.range.end = range.end;
        self.current.tokens.push(token);
        self.has_stopped = false;
    }

    fn end_sentence(&mut self) {
        let sentence = std::mem::take(&mut self.current);
        let says_nothing = |token: &Token| match token {
            Token::Word(word) => LEADS_TO_CITATIONS.contains(&word.to_lowercase().as_str()),
            Token::Code(span) => Citation::parse(span).is_some(),
            Token::Mark(_) => true,
            Token::Link(_) => false,
        };
        match self.sentences.last_mut() {
            _ if sentence.range.is_empty() => {}
            Some(last) if self.follows_another && sentence.tokens.iter().all(says_nothing) => {
                last.range.end = sentence.range.end;
                last.tokens.extend(sentence.tokens);
            }
            _ => self.sentences.push(sentence),
        }
        self.follows_another = true;
    }

    fn end_block(&mut self) {
        self.end_sentence();
        (self.is_in_row, self.has_stopped, self.follows_another) = (false, false, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_keep_their_citations_and_their_markup() {
        let page = "# A `b`\n\n**One. Two.** Three, e.g. Four &amp; 5.5 (`a.c:1`). `x` ends. `a.c:2` Next. See `a.c:3`.\n\n\
            - 甲。乙。\n\n| H. I | J |\n| - | - |\n| k | `l` |\n\n```\nNot. This.\n```";
        let sentences: Vec<_> = of_page(page).into_iter().map(|sentence| &page[sentence.range]).collect();
        let expected = [
            "A `b`",
            "**One. Two.**",
            "Three, e.g. Four &amp; 5.5 (`a.c:1`).",
            "`x` ends. `a.c:2`",
            "Next. See `a.c:3`.",
            "甲。",
            "乙。",
            "H. I | J",
            "k | `l`",
        ];
        assert_eq!(sentences, expected);
    }
}
