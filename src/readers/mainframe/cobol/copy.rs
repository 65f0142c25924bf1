//! `COPY … REPLACING` and its relatives, and `REPLACE`.

use compact_str::{CompactString, format_compact};

use super::lexer::PARTIAL_MARK;
use super::reader::Reader;
use super::reserved::is_reserved;
use crate::readers::mainframe::builder::member_name;
use crate::readers::mainframe::facts::{Entry, Part, Replacement, Target};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

/// A phrase with more pairs is not applied name by name, which would cost too much for each item.
const MOST_SIMPLE_PAIRS: usize = 64;

pub struct CopyStatement {
    pub name: CompactString,
    pub replacing: Vec<Replacement>,
    /// The position after it, where its period is.
    pub end: usize,
}

/// The `COPY`, `++INCLUDE`, `-INC` or `EXEC SQL INCLUDE` that starts here.
pub fn copy_statement(tokens: &[Token], start: usize) -> Option<CopyStatement> {
    let at = match tokens.text(start) {
        "COPY" if tokens.text(start + 1) == "IDMS" && tokens.word(start + 2).is_some() => {
            tokens.skipping(start + 2, &["RECORD", "MODULE", "FILE"])
        }
        // IDMS gives the level of the copied record before the statement.
        "01" | "1" if tokens.text(start + 1) == "COPY" && tokens.text(start + 2) == "IDMS" => {
            return copy_statement(tokens, start + 1);
        }
        "COPY" => start + 1,
        "+" if (tokens.text(start + 1), tokens.text(start + 2)) == ("+", "INCLUDE") => start + 3,
        "-" if tokens.text(start + 1) == "INC" => start + 2,
        "EXEC" if (tokens.text(start + 1), tokens.text(start + 2)) == ("SQL", "INCLUDE") => start + 3,
        _ => return None,
    };
    let name = tokens.word(at).or(tokens.of_kind(at, Kind::Literal)).or(tokens.of_kind(at, Kind::Number))?;
    let mut end = at + 1;
    while matches!(tokens.text(end), "." | "OF" | "IN") || tokens.text(end) == "VERSION" && at > start + 1 {
        end += 2;
    }
    end = tokens.skipping(end, &["SUPPRESS", "PRINTING", "END-EXEC"]);
    let mut replacing = Vec::new();
    if tokens.text(end) == "REPLACING" {
        (replacing, end) = replacements(tokens, end + 1);
    }
    Some(CopyStatement { name: member_name(name), replacing, end })
}

impl Reader<'_> {
    /// Reads the statement that copies a member, if one starts here, and returns the position after it.
    pub fn copy(&mut self, at: usize) -> Option<usize> {
        let CopyStatement { name, replacing, end } = copy_statement(self.tokens, at)?;
        let line = self.line(at);
        let named = replacing.iter().filter(|it| {
            matches!(it.part, Part::Whole | Part::Anywhere) && !it.to.contains([' ', '\'', '('])
        });
        for replacement in named.filter(|it| !it.to.ends_with('-')) {
            self.mention_all(&[Token::word(&replacement.to, line)]);
        }
        self.builder.mention(&name);
        self.builder.refer_to(Target::Copybook, &name, line);
        let replacing = self.simple_pairs(replacing);
        self.builder.unit.entries.push(Entry::Copy { name, replacing });
        Some(end)
    }

    /// `at` is the position after `REPLACE`. `REPLACE OFF` has no pairs.
    pub fn replace(&mut self, at: usize) -> usize {
        let (pairs, next) = replacements(self.tokens, self.tokens.skipping(at, &["ALSO"]));
        self.builder.unit.rewrites_entries |= matches!(self.tokens.text(at), "ALSO" | "LAST");
        let pairs = self.simple_pairs(pairs);
        self.builder.unit.entries.push(Entry::Replace(pairs));
        next
    }

    /// The pairs that put one word for another. It is noted if any pair may change a layout.
    fn simple_pairs(&mut self, mut pairs: Vec<Replacement>) -> Vec<Replacement> {
        let is_name = |text: &str| {
            !is_reserved(text)
                && text.contains(char::is_alphabetic)
                && !text.contains([' ', '.'])
                && !text.ends_with(')')
        };
        let only_renames = |it: &Replacement| match it.part {
            Part::Whole => is_name(&it.from) && is_name(&it.to),
            _ => it.to.is_empty() || is_name(&it.to),
        };
        self.builder.unit.rewrites_entries |=
            pairs.len() > MOST_SIMPLE_PAIRS || !pairs.iter().all(only_renames);
        pairs.retain(|it| !it.from.contains(' ') && !it.to.contains(' '));
        pairs.truncate(MOST_SIMPLE_PAIRS);
        pairs
    }
}

/// The pairs that start here, and the position after them.
pub fn replacements(tokens: &[Token], mut at: usize) -> (Vec<Replacement>, usize) {
    let mut pairs = Vec::new();
    loop {
        let part = match tokens.text(at) {
            "LEADING" => Some(Part::Leading),
            "TRAILING" => Some(Part::Trailing),
            _ => None,
        };
        let from = replaced_text(tokens, at + usize::from(part.is_some()))
            .filter(|(_, next)| tokens.text(*next) == "BY");
        let Some(((from, _), (to, next))) =
            from.and_then(|from| Some((from.clone(), replaced_text(tokens, from.1 + 1)?)))
        else {
            return (pairs, at);
        };
        let is_tag = !from.contains(' ')
            && (from.starts_with([':', '(', '\'', '-'])
                || from.ends_with([':', '-'])
                || from.starts_with(PARTIAL_MARK));
        let part = part.unwrap_or(if is_tag { Part::Anywhere } else { Part::Whole });
        let bare = |text: &str| text.trim_start_matches(PARTIAL_MARK).trim().into();
        pairs.push(Replacement { from: bare(&from), to: bare(&to), part });
        at = next;
    }
}

/// One side of a pair, and the position after it: pseudo-text, a literal, or `A OF B (1)`.
fn replaced_text(tokens: &[Token], at: usize) -> Option<(CompactString, usize)> {
    let first = tokens.get(at).filter(|token| token.kind != Kind::Period)?;
    match first.kind {
        Kind::Literal => {
            return Some((
                format_compact!("'{}'", first.text.to_ascii_uppercase().replace('\'', "''")),
                at + 1,
            ));
        }
        Kind::Verbatim => {
            let text = first.text.trim().replacen("// ", PARTIAL_MARK, 1);
            // The lexer spells a quoted tag with single quotes.
            let text = if text.contains(['\'', ' ']) { text } else { text.replace('"', "'") };
            return Some((text.into(), at + 1));
        }
        _ => {}
    }
    let mut end = at + 1;
    while matches!(tokens.text(end), "OF" | "IN") && end + 1 < tokens.len() {
        end += 2;
    }
    /// Subscripts are short, so those that are never closed are not searched to the end.
    const LONGEST_SUBSCRIPTS: usize = 40;
    end = tokens[..tokens.len().min(end + LONGEST_SUBSCRIPTS)].after_parentheses(end);
    Some((tokens[at..end].iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ").into(), end))
}
