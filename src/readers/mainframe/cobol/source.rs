//! Fixed and free format: which columns of a line are code.

use std::borrow::Cow;

use crate::readers::mainframe::comments::{Comments, without_padding};
use crate::readers::mainframe::facts::LineMarks;
use crate::readers::mainframe::{joined, split_at_column};

const SEQUENCE_WIDTH: usize = 6;
/// The width of the indicator and of areas A and B: columns 7 to 72.
const CODE_WIDTH: usize = 66;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Fixed,
    /// Fixed, but with no right margin.
    Variable,
    Free,
}

/// A line of code, with the lines that continue it.
pub struct Line<'a> {
    pub number: u32,
    pub code: Cow<'a, str>,
}

enum Content<'a> {
    Code(&'a str),
    Continuation(&'a str),
    Comment(&'a str),
    /// A directive, or a debugging or optional line.
    Other,
}

pub fn clean(text: &str) -> String {
    joined(lines(text).map(|(shown, content)| match content {
        Content::Comment(_) => without_padding(shown),
        _ => shown,
    }))
}

pub fn read(text: &str) -> (Vec<Line<'_>>, Comments, LineMarks) {
    let mut marks = LineMarks::default();
    let marked = (1..).zip(lines(text)).inspect(|(number, (shown, content))| match content {
        Content::Continuation(_) => marks.continuing.push(*number),
        Content::Other => marks.ignored.push(*number),
        Content::Comment(_) if !shown.starts_with('*') => marks.ignored.push(*number),
        _ => {}
    });
    let (code, comments) = join_lines(marked, true);
    (code, comments, marks)
}

/// The code in text that `clean` gave, from the line numbered `first` on.
pub fn read_again<'a>(text: &'a str, first: u32, marks: &LineMarks) -> Vec<Line<'a>> {
    let content = |(number, line): (u32, &'a str)| {
        let content = match () {
            () if marks.ignored.binary_search(&number).is_ok() => Content::Other,
            () if marks.continuing.binary_search(&number).is_ok() => {
                Content::Continuation(split_at_column(line, 1).1)
            }
            () => free_content(line),
        };
        (number, (line, content))
    };
    join_lines((first..).zip(text.lines()).map(content), false).0
}

fn join_lines<'a>(
    lines: impl Iterator<Item = (u32, (&'a str, Content<'a>))>,
    keeps_comments: bool,
) -> (Vec<Line<'a>>, Comments) {
    let (mut code_lines, mut comments) = (Vec::<Line>::new(), Comments::default());
    let mut open_quote = None;
    let mut in_remarks = false;
    let mut blanks_to_margin = 0;
    for (number, (shown, content)) in lines {
        let (Content::Code(text) | Content::Continuation(text)) = content else {
            if keeps_comments && let Content::Comment(text) = content {
                comments.add(number, text);
            }
            continue;
        };
        in_remarks = text.trim_start().starts_with("REMARKS.") || in_remarks && !text.contains(" DIVISION");
        if in_remarks {
            comments.add(number, text);
            continue;
        }
        let previous = code_lines.last_mut().filter(|_| matches!(content, Content::Continuation(_)));
        let quote = open_quote.filter(|_| previous.is_some());
        let text = text.trim_start();
        let text = quote.and_then(|quote| text.strip_prefix(char::from(quote))).unwrap_or(text);
        let (code, comment, still_open) = split_comment(text, quote);
        if keeps_comments && let Some(comment) = comment {
            comments.add_trailing(number, comment);
        }
        match previous {
            // A continued literal runs to the margin, even if its blanks were trimmed on the way here.
            Some(previous) => {
                let blanks = std::iter::repeat_n(" ", if quote.is_some() { blanks_to_margin } else { 0 });
                previous.code.to_mut().extend(blanks.chain([code]));
            }
            None if code.is_empty() => continue,
            None => code_lines.push(Line { number, code: code.into() }),
        }
        open_quote = still_open;
        blanks_to_margin = still_open.map_or(0, |_| CODE_WIDTH.saturating_sub(shown.chars().count()));
    }
    (code_lines, comments)
}

/// The code, the `*>` comment after it, and the quote of a literal that the line leaves open.
fn split_comment(text: &str, mut quote: Option<u8>) -> (&str, Option<&str>, Option<u8>) {
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'*') if text[at..].starts_with("*>") => {
                return (text[..at].trim_end(), Some(&text[at + 2..]), None);
            }
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    (if quote.is_some() { text } else { text.trim_end() }, None, quote)
}

/// Each line without its sequence columns, and what it holds.
fn lines(text: &str) -> impl Iterator<Item = (&str, Content<'_>)> {
    // Most files have none of these, which spares each of their lines a search.
    let has = |byte| memchr::memchr(byte, text.as_bytes()).is_some();
    let (has_tabs, has_directives) = (has(b'\t'), has(b'$') || text.contains(">>"));
    let mut format = guess_format(text, has_tabs);
    text.lines().map(move |line| {
        if has_directives && let Some(named) = format_directive(line) {
            format = named;
            return (line.trim_start(), Content::Other);
        }
        let (sequence, rest) = split_at_column(line, SEQUENCE_WIDTH);
        if format == Format::Free || has_tabs && sequence.contains('\t') || breaks_columns(sequence, rest) {
            return (line, free_content(line));
        }
        let has_margin = format == Format::Fixed && !(has_tabs && rest.contains('\t'));
        let shown = if has_margin { split_at_column(rest, CODE_WIDTH).0 } else { rest };
        let content = match split_at_column(shown, 1) {
            ("*" | "/", comment) => Content::Comment(comment.strip_prefix('>').unwrap_or(comment)),
            ("-", code) if !code.starts_with("INC ") => Content::Continuation(code),
            ("D" | "d", code) if code.starts_with(' ') => Content::Other,
            // A letter between a sequence number and the code marks a line that a tool may switch on.
            (mark, _)
                if mark.starts_with(|c: char| c.is_ascii_uppercase())
                    && is_numbered(sequence)
                    && has_margin =>
            {
                Content::Other
            }
            _ => free_content(shown),
        };
        (shown, content)
    })
}

fn is_numbered(sequence: &str) -> bool {
    sequence.len() == SEQUENCE_WIDTH && sequence.bytes().all(|byte| byte.is_ascii_digit())
}

fn free_content(line: &str) -> Content<'_> {
    let text = line.trim_ascii_start().trim_start();
    match text.strip_prefix("*>").or(line.strip_prefix('*')) {
        Some(comment) => Content::Comment(comment),
        None if text.starts_with("**") || text.starts_with("*-") => Content::Comment(text),
        None if text.starts_with(">>") || text.starts_with("$SET") => Content::Other,
        None => Content::Code(line),
    }
}

/// Whether code or a comment starts in the sequence area and runs on through the indicator.
fn breaks_columns(sequence: &str, rest: &str) -> bool {
    if sequence == "      " || sequence.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let start = sequence.trim_start();
    let has_indicator = rest.is_empty() || rest.starts_with([' ', '*', '/', '-', '$', '\t']);
    let is_debugging = rest.starts_with("D ") && !sequence.contains(' ');
    start.starts_with("*>")
        || start.starts_with("-INC ")
        || !(start.is_empty() || has_indicator || is_debugging)
}

fn format_directive(line: &str) -> Option<Format> {
    let text = line.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace());
    if !text.starts_with(">>") && !text.starts_with('$') {
        return None;
    }
    let text = text.to_ascii_uppercase();
    let (_, choice) = text.split_once("SOURCE")?;
    let formats = [("FREE", Format::Free), ("FIXED", Format::Fixed), ("VARIABLE", Format::Variable)];
    formats.into_iter().find(|(name, _)| choice.contains(name)).map(|(_, format)| format)
}

/// Lets the lines vote.
fn guess_format(text: &str, has_tabs: bool) -> Format {
    let (mut free, mut fixed, mut overlong, mut tagged) = (0, 0, 0, 0);
    let mut last_tail = "";
    for line in text.lines().map(str::trim_end).filter(|line| !(has_tabs && line.contains('\t'))) {
        let (sequence, rest) = split_at_column(line, SEQUENCE_WIDTH);
        let first_word = sequence.trim_ascii_start().split_whitespace().next().unwrap_or_default();
        let is_level = (1..=2).contains(&first_word.len()) && first_word.parse::<u8>().is_ok();
        if rest.starts_with('*') && !sequence.contains('*') {
            fixed += 1;
            continue;
        } else if is_numbered(sequence) {
            fixed += 1;
        } else if is_level || breaks_columns(sequence, rest) {
            free += 1;
        }
        let (code, tail) = split_at_column(rest, CODE_WIDTH);
        let is_repeated = std::mem::replace(&mut last_tail, tail) == tail && tail.len() == 8;
        let is_tag = is_repeated || tail.len() <= 8 && !tail.contains(['.', '\'', '"', ')']);
        if is_tag && (tail.len() == 8 || code.ends_with(' ')) && !tail.is_empty() {
            tagged += 1;
        } else if !tail.is_empty() && !code.ends_with("  ") && !line.contains("*>") {
            overlong += 1;
        }
    }
    match () {
        () if free > fixed => Format::Free,
        () if overlong > tagged => Format::Variable,
        () => Format::Fixed,
    }
}
