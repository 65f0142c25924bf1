//! The value that is given to a secret's name, in each of the ways that files write it.
//! In code only a literal is ever a value, so logic is never masked.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::name::SecretName;
use super::pattern;

/// How far from its name a value is looked for, in bytes. It keeps the work linear on a long line.
const REACH: usize = 400;

const CODE: &str = "java py rs js jsx mjs cjs ts tsx c h cc cpp cxx hh hpp cs php kt kts go rb scala groovy \
    jsp jspf html xhtml cbl cob cpy nsp nsn nss nsc nsl nsa nsg";
const CONFIGURATION: &str = "xml xmi properties yml yaml ini cfg conf config env toml json";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Code,
    /// Values need no quotes.
    Configuration,
    /// Scripts, jobs, documents, and members with no extension, which may be programs.
    Unknown,
}

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $source:expr;)*) => {
        $($(#[$doc])* static $name: LazyLock<Regex> = LazyLock::new(|| pattern($source));)*
    };
}

patterns! {
    /// From a name to the quote of its literal: an assignment, a comparison,
    /// COBOL's `VALUE` and NATURAL's `INIT`.
    TO_LITERAL = r#"(?xi-u) ^(?:
          (?: ["']?\]? | \[[0-9]*\] | \ string | \ *:\ *[&a-z][a-z'\ ]{1,12} ) [\ \t]* (?: :=|=>|[=!]?==? ) \s* [bru@]?
        | (?: ["']\ * )? : [\ \t]*
        | \.equals(?:IgnoreCase)?\(
        | \s+ PIC (?: [\x20-\x2d\x2f-\x7e\n]{1,160}? ) VALUE (?:\s+IS)? \s+
        | \ *\([A-Z][0-9]+\)\ *(?:INIT|CONST)\ *<
        ) ["'`]"#;
    ADJACENT = r#"^[ \t]+["']"#;
    /// `put("password", "…")`, before the name and after it.
    PUT = r#"(?i-u)(?:put|set|define|property|env|environ\.get)[a-z]*\( *["']$"#;
    SECOND_ARGUMENT = r#"^["'] *, *["']"#;
    MOVE = r#"(?:MOVE|move) +["']([^"'\n]+)["'][ \n]+(?:TO|to) +#?$"#;
    /// `password=…` in a URL, a connection string, a command or a job card.
    TIGHT = r#"^=(?:\(([^)\n]+)\)|([^ \t\n&;,:"'<>()\\][^ \t\n&;,"'<>)\\]*))"#;
    COMMAND_OPERAND = r"^\(([A-Z0-9@#$]+)\)";
    REST_OF_LINE = r#"^[ \t]*[=:][ \t]*([^ \t\n"'\[{|>][^\n]*)"#;
    ELEMENT_TEXT = r"^(?: [^<>]*[^/<>])?>(?:<!\[CDATA\[([^\n]*?)\]\]>|([^<>]+)</)";
    NAMING_ATTRIBUTE = r#"(?i-u)\b(?:name|key) *= *["']$"#;
    VALUE_ATTRIBUTE = r#"(?:value|VALUE|Value) *= *(?:"([^"]*)"|'([^']*)')"#;
    TEXT_AFTER_ATTRIBUTE = r#"^["'](?: [^<>]*[^/<>])?>[ \t\n]*(?:<value>)?([^<>\n]+)</"#;
    /// A value in the element or on the line after the one that names it.
    SIBLING_VALUE = r#"(?x) ^(?:
          \ *</[a-z-]*name> [\ \t\n]* (?: <[a-z-]*type>[^<]*</[a-z-]*> [\ \t\n]* )? <[a-z-]*value> ([^<]+)
        | ["']? ,? \ *\n \ * "?value"?: \ * ["']? ([^"'\n]+) )"#;
}

pub fn find(path: &str, text: &str) -> Vec<Range<usize>> {
    let extension = path.rsplit('.').next().unwrap_or_default();
    let is_one_of = |list: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(extension));
    let syntax = match () {
        () if is_one_of(CODE) => Syntax::Code,
        () if is_one_of(CONFIGURATION) => Syntax::Configuration,
        () => Syntax::Unknown,
    };
    let secret = |name: SecretName| {
        let value = Site { text, name: &name, syntax }.value()?;
        name.hides(&text[value.clone()], syntax != Syntax::Configuration).then_some(value)
    };
    SecretName::all_in(text).filter_map(secret).collect()
}

struct Site<'a> {
    text: &'a str,
    name: &'a SecretName,
    syntax: Syntax,
}

impl Site<'_> {
    fn value(&self) -> Option<Range<usize>> {
        self.in_markup().or_else(|| self.literal()).or_else(|| self.moved()).or_else(|| self.bare())
    }

    fn before(&self) -> &str {
        let start = self.name.range.start;
        &self.text[self.text.ceil_char_boundary(start.saturating_sub(REACH))..start]
    }

    fn line_before(&self) -> &str {
        self.before().rsplit('\n').next().unwrap_or_default()
    }

    fn after(&self) -> &str {
        let end = self.name.range.end;
        &self.text[end..self.text.floor_char_boundary(end + 10 * REACH)]
    }

    fn following(&self, pattern: &Regex) -> Option<Range<usize>> {
        group(pattern, self.after(), self.name.range.end)
    }

    /// The quote of the string that the name stands in, as far as its line tells.
    fn open_quote(&self) -> Option<u8> {
        let (mut open, mut bytes) = (None, self.line_before().bytes());
        while let Some(byte) = bytes.next() {
            match byte {
                b'\\' => drop(bytes.next()),
                b'"' | b'\'' if open.is_none() => open = Some(byte),
                _ if open == Some(byte) => open = None,
                _ => {}
            }
        }
        open
    }

    /// Whether a literal may follow with nothing between: after `#define`, or SQL's `PASSWORD`.
    fn is_keyword(&self) -> bool {
        self.line_before().trim().ends_with("define") || &self.text[self.name.range.clone()] == "PASSWORD"
    }

    fn literal(&self) -> Option<Range<usize>> {
        let after = self.after();
        let method = self.text[self.name.range.clone()].rsplit('.').next().unwrap_or_default().to_lowercase();
        let is_setter = ["set", "with"].iter().any(|verb| method.starts_with(verb)) || method == "password";
        let lead = match TO_LITERAL.find(after).or_else(|| ADJACENT.find(after).filter(|_| self.is_keyword()))
        {
            Some(_) if self.line_before().trim_end_matches(['"', '\'', ' ']).ends_with('?') => return None,
            Some(lead) => lead.as_str(),
            None if is_setter && (after.starts_with("(\"") || after.starts_with("('")) => &after[..2],
            None => SECOND_ARGUMENT.find(after).filter(|_| PUT.is_match(self.line_before()))?.as_str(),
        };
        let quote = *lead.as_bytes().last()?;
        let value = quoted(&after[lead.len()..], quote)?;
        // Inside a string, that string's own quote ends it and begins no value.
        let outer = self.open_quote().filter(|&outer| lead.len() == 1 || lead.as_bytes()[0] != outer);
        if outer.is_some_and(|outer| outer == quote || value.as_bytes().contains(&outer)) {
            return None;
        }
        let start = self.name.range.end + lead.len();
        Some(start..start + value.len())
    }

    fn moved(&self) -> Option<Range<usize>> {
        let before = Some(self.before())
            .filter(|it| ["TO", "to"].iter().any(|to| it.trim_end_matches([' ', '#']).ends_with(to)))?;
        group(&MOVE, before, self.name.range.start - before.len())
    }

    fn bare(&self) -> Option<Range<usize>> {
        let lead = self.line_before().trim_start();
        let is_comment = || ["//", "#", "*", "/*"].iter().any(|mark| lead.starts_with(mark));
        match self.syntax {
            Syntax::Configuration if lead.chars().all(|c| "#- ".contains(c)) => self.following(&REST_OF_LINE),
            Syntax::Code if self.open_quote().is_none() && !is_comment() => None,
            Syntax::Unknown if self.name.letters == "password" && self.after().starts_with('(') => {
                self.following(&COMMAND_OPERAND)
            }
            _ => self.following(&TIGHT),
        }
    }

    fn in_markup(&self) -> Option<Range<usize>> {
        let before = self.before();
        let tag_so_far = before.rfind('<').map(|at| &before[at..]).filter(|tag| !tag.contains('>'));
        let is_prefix = |prefix: &str| prefix.chars().all(|c| c.is_alphanumeric() || c == ':');
        match tag_so_far {
            Some(tag) if is_prefix(&tag[1..]) && self.syntax != Syntax::Code => self.following(&ELEMENT_TEXT),
            Some(tag) if NAMING_ATTRIBUTE.is_match(tag) => {
                let start = self.name.range.start - tag.len();
                let tag = &self.text[start..self.name.range.end + self.after().find('>')?];
                group(&VALUE_ATTRIBUTE, tag, start).or_else(|| self.following(&TEXT_AFTER_ATTRIBUTE))
            }
            _ if self.syntax != Syntax::Code => self.following(&SIBLING_VALUE),
            _ => None,
        }
    }
}

/// Where the first group that takes part matched, given that `text` starts at `offset`.
fn group(pattern: &Regex, text: &str, offset: usize) -> Option<Range<usize>> {
    let group = pattern.captures(text)?.iter().skip(1).flatten().next()?;
    Some(offset + group.start()..offset + group.end())
}

/// `text` up to the `quote` that closes it on the same line.
fn quoted(text: &str, quote: u8) -> Option<&str> {
    let line = text.split('\n').next()?;
    let is_escaped = |at: usize| line[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    let quotes = || memchr::memchr_iter(quote, line.as_bytes());
    quotes().find(|&at| !is_escaped(at)).or_else(|| quotes().next()).map(|end| &line[..end])
}
