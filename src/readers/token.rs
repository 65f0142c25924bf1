//! The tokens that the COBOL, SQL and NATURAL scanners read.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    /// A word in upper case, or a literal without its quotes.
    pub text: CompactString,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Literal,
    /// A literal such as `X'0D'`, with its prefix and quotes.
    Hex,
    Symbol,
    /// The full stop that ends a COBOL sentence.
    Period,
    /// A picture string, the text between `==` and `==`, or what parentheses hold in NATURAL's `DEFINE DATA`.
    Verbatim,
}

impl Token {
    pub fn new(kind: Kind, text: &str, line: u32) -> Self {
        Self { kind, text: if kind == Kind::Literal { text.into() } else { upper(text) }, line }
    }

    /// A word, or a number if it has no letter.
    pub fn word(text: &str, line: u32) -> Self {
        let is_number = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+'));
        Self::new(if is_number { Kind::Number } else { Kind::Word }, text, line)
    }

    /// As the source spells it, but for padding.
    pub fn spelled(&self) -> CompactString {
        match self.text.trim_end() {
            _ if self.kind != Kind::Literal => self.text.clone(),
            "" if !self.text.is_empty() => "' '".into(),
            text => format_compact!("'{text}'"),
        }
    }
}

/// A name as a statement gives it: written out, or in a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operand {
    Literal(CompactString),
    Variable(CompactString),
}

impl Operand {
    pub fn text(&self) -> &str {
        let (Self::Literal(text) | Self::Variable(text)) = self;
        text
    }
}

/// A name in upper case. It is cut to a length that no real name has, since names are copied often.
pub fn upper(text: &str) -> CompactString {
    const LONGEST_NAME: usize = 255;
    let mut text = CompactString::new(&text[..text.floor_char_boundary(LONGEST_NAME)]);
    text.make_ascii_uppercase();
    text
}

/// The content of the literal that `text` starts with, and the text after it. A doubled quote is
/// one quote; an unclosed literal runs to the end.
pub fn quoted(text: &str) -> (CompactString, &str) {
    let (quote, mut rest) = text.split_at(1);
    let mut content = CompactString::default();
    while let Some((part, after)) = rest.split_once(quote) {
        content.push_str(part);
        let Some(more) = after.strip_prefix(quote) else { return (content, after) };
        content.push_str(quote);
        rest = more;
    }
    (content + rest, "")
}

/// `text` cut before the first character that is not `wanted`.
pub fn take_while(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()))
}

/// `text` cut after its first character.
pub fn take_one(text: &str) -> (&str, &str) {
    text.split_at(text.ceil_char_boundary(1))
}

pub type Keywords = std::sync::LazyLock<FxHashSet<&'static str>>;

/// Looking at tokens by position. Past the end there is nothing, never a panic.
pub trait Tokens {
    fn of_kind(&self, at: usize, kind: Kind) -> Option<&str>;
    /// The word, number or symbol here, or `""`.
    fn text(&self, at: usize) -> &str;
    fn word(&self, at: usize) -> Option<&str>;
    /// A literal, trimmed and in upper case, or a word as a variable.
    fn operand(&self, at: usize) -> Option<Operand>;
    /// The position after the parentheses that open here; `at` if none do.
    fn after_parentheses(&self, at: usize) -> usize;
    /// What the parentheses that open here hold.
    fn in_parentheses(&self, at: usize) -> &[Token];
    /// The position after any of these optional words.
    fn skipping(&self, at: usize, words: &[&str]) -> usize;
    fn tail(&self, at: usize) -> &[Token];
    /// The parts between commas that no parentheses enclose.
    fn comma_separated(&self) -> Vec<&[Token]>;
}

impl Tokens for [Token] {
    fn of_kind(&self, at: usize, kind: Kind) -> Option<&str> {
        self.get(at).filter(|token| token.kind == kind).map(|token| token.text.as_str())
    }

    fn text(&self, at: usize) -> &str {
        let is_plain = |token: &&Token| matches!(token.kind, Kind::Word | Kind::Number | Kind::Symbol);
        self.get(at).filter(is_plain).map_or("", |token| &token.text)
    }

    fn word(&self, at: usize) -> Option<&str> {
        self.of_kind(at, Kind::Word)
    }

    fn operand(&self, at: usize) -> Option<Operand> {
        let literal = self.of_kind(at, Kind::Literal).map(|text| Operand::Literal(upper(text.trim())));
        literal.or_else(|| self.word(at).map(|name| Operand::Variable(name.into())))
    }

    fn after_parentheses(&self, at: usize) -> usize {
        if self.text(at) != "(" {
            return at;
        }
        let mut depth = 0;
        for (position, token) in self.iter().enumerate().skip(at) {
            match (token.kind, token.text.as_str()) {
                (Kind::Symbol, "(") => depth += 1,
                (Kind::Symbol, ")") if depth == 1 => return position + 1,
                (Kind::Symbol, ")") => depth -= 1,
                (Kind::Period, _) => return position,
                _ => {}
            }
        }
        self.len()
    }

    fn in_parentheses(&self, at: usize) -> &[Token] {
        let end = self.after_parentheses(at);
        let is_closed = end > at && self.text(end - 1) == ")";
        self.get(at + 1..end - usize::from(is_closed)).unwrap_or_default()
    }

    fn skipping(&self, at: usize, words: &[&str]) -> usize {
        at + (at..self.len()).take_while(|&position| words.contains(&self.text(position))).count()
    }

    fn tail(&self, at: usize) -> &[Token] {
        self.get(at..).unwrap_or_default()
    }

    fn comma_separated(&self) -> Vec<&[Token]> {
        let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
        while at < self.len() {
            if self.text(at) == "," {
                parts.push(&self[start..at]);
                start = at + 1;
            }
            at = self.after_parentheses(at).max(at + 1);
        }
        parts.push(&self[start..]);
        parts
    }
}
