//! The value that is given to a secret's name, in each of the ways that files write it.
//! In code only a literal is ever a value, so logic is never masked.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::name::SecretName;
use super::{Syntax, pattern};

/// How far from its name a value is looked for, in bytes. It keeps the work linear on a long line.
const REACH: usize = 400;

/// What parts two words of COBOL or NATURAL: spaces, or a line end with the sequence numbers around it.
const GAP: &str = r"(?:(?:[\x20\t]|(?:[A-Z0-9.]{6,8}\x20*)?\n(?:[A-Z0-9]{4,6})?)+)";

/// In these patterns, `~` stands for [`GAP`].
macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $source:expr;)*) => {
        $($(#[$doc])* static $name: LazyLock<Regex> = LazyLock::new(|| pattern(&$source.replace('~', GAP)));)*
    };
}

patterns! {
    /// From a name to the quote of its literal: an assignment, a comparison, or an initial value in
    /// COBOL, NATURAL or PL/I.
    TO_LITERAL = r#"(?xi-u) ^(?:
          (?: ["'][\])]? | \] | \(\) | \[[0-9]*\] | \ string | \ *:\ *[&a-z][a-z'\ ]{1,12} )?
              [\ \t]* (?: :=|=>|[=!]?==? ) \s* (?: new\ String\( | String::from\( )? [bru@]?
        | (?: ["']\ * )? : [\ \t]*
        | (?: \(\) | ["']\) )? (?: \.trim\(\) )? \s* \. (?: equals | contentEquals | compareTo ) (?:IgnoreCase)? \( \s*
        | (?: ~ (?:OF|IN) ~ [a-z0-9-]+ )? (?: \ *\([0-9:\ ]+\) )? (?: ~ IS )? (?: ~ NOT )?
              (?: ~? (?: = | <> | \^= | (?u:¬)= ) ~? | ~ (?: EQUALS? (?: ~ TO )? | EQ | NE | WHEN ) ~ )
        | ~ PIC (?: [\x20-\x2d\x2f-\x7e\n]{1,240}? ) VALUE (?: ~ IS )? ~
        | \ *\([A-Z][0-9]+\)\ *(?:INIT|CONST)\ *<
        | \s+ CHAR[a-z]* \ * \([0-9]+\) [a-z\s]{0,40}? INIT(?:IAL)? \ * \(
        ) ["'`]"#;
    /// From one literal of a COBOL condition to the next: `= 'A' OR 'B'`.
    ALTERNATIVE = r#"^["']~(?:OR|AND)~(?:NOT~)?(?:=~?)?(?:"([^"\n]+)"|'([^'\n]+)')"#;
    /// A literal that comes before the name: in a `MOVE`, or on the left of a comparison.
    FROM_LITERAL = r#"(?x)
          (?i-u: MOVE ) ~ (?: "([^"\n]+)" | '([^'\n]+)' ) ~ (?i-u: TO ) ~ (?: [A-Za-z0-9]+-[A-Za-z0-9-]+,?\x20+ )* \#? $
        | (?: IF | WHEN | AND | OR ) ~ (?: "([^"\n]+)" | '([^'\n]+)' ) (?: ~ NOT )? ~ (?: = | EQUALS? (?: ~ TO )? ) ~ \#? $
        | (?: "([^"\n]+)" | '([^'\n]+)' ) \s* (?: [=!]==? | \.[eE]quals(?:IgnoreCase)?\( ) \s* (?: \$ | [A-Za-z_.]+\(["'] )? $
        | (?: cmp | [eE]quals ) \( \s* "([^"\n]+)" \s* , \s* \$? $"#;
    CALL = r#"^ *\(\s*["']"#;
    /// `strcmp(password, "…")`, before the name and after it.
    COMPARISON = r"(?:cmp|[eE]quals|compare_digest)\(\s*(?:\$|[a-z_]+-?>)?$";
    OTHER_OPERAND = r#"^(?:\(\))?\s*,\s*["']"#;
    ADJACENT = r#"^[ \t]+["']"#;
    /// `put("password", "…")`, before the name and after it.
    PUT = r#"(?i-u)(?:put|set|define|property|env|environ\.get)[a-z]*\(\s*["']$"#;
    SECOND_ARGUMENT = r#"^["']\s*,\s*["']"#;
    /// `password=…` in a URL, a connection string, a command or a job card.
    TIGHT = r#"^=(?:\(([^)\n]+)\)|([^ \t\n&;,:"'<>()\\][^ \t\n&;,"'<>)\\]*))"#;
    /// `DB_PASSWORD=…` as a whole line of a script.
    VARIABLE = r#"^=([^\s"'`(),;$]+)(?:\n|$)"#;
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

pub fn find(syntax: Syntax, text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for name in SecretName::all_in(text) {
        let first = Site { text, name: &name, syntax }.value();
        let next = |value: &Range<usize>| group(&ALTERNATIVE, reach_after(text, value.end), value.end);
        let values = std::iter::successors(first, next);
        secrets.extend(values.filter(|value| name.hides(&text[value.clone()], syntax)));
    }
    secrets
}

fn reach_after(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + 10 * REACH)]
}

struct Site<'a> {
    text: &'a str,
    name: &'a SecretName,
    syntax: Syntax,
}

impl Site<'_> {
    fn value(&self) -> Option<Range<usize>> {
        self.in_markup().or_else(|| self.literal()).or_else(|| self.literal_before()).or_else(|| self.bare())
    }

    fn before(&self) -> &str {
        let start = self.name.range.start;
        &self.text[self.text.ceil_char_boundary(start.saturating_sub(REACH))..start]
    }

    fn line_before(&self) -> &str {
        self.before().rsplit('\n').next().unwrap_or_default()
    }

    fn after(&self) -> &str {
        reach_after(self.text, self.name.range.end)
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

    /// What stands between the name and its literal, with the opening quote.
    fn lead(&self) -> Option<&str> {
        let (before, after) = (self.line_before(), self.after());
        let found = |pattern: &Regex| pattern.find(after).map(|lead| lead.as_str());
        if let Some(lead) = found(&TO_LITERAL).or_else(|| found(&ADJACENT).filter(|_| self.is_keyword())) {
            // Neither the branch of a conditional nor the name of a type is the name's value.
            let before = before.trim_end_matches(['"', '\'', ' ']);
            return (!before.ends_with('?') && !before.ends_with("typeof")).then_some(lead);
        }
        let method = self.text[self.name.range.clone()].rsplit('.').next().unwrap_or_default().to_lowercase();
        let is_setter = ["set", "with"].iter().any(|verb| method.starts_with(verb)) || method == "password";
        found(&CALL)
            .filter(|_| is_setter)
            .or_else(|| found(&SECOND_ARGUMENT).filter(|_| PUT.is_match(self.before())))
            .or_else(|| found(&OTHER_OPERAND).filter(|_| COMPARISON.is_match(self.before())))
    }

    fn literal(&self) -> Option<Range<usize>> {
        let (lead, after) = (self.lead()?, self.after());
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

    fn literal_before(&self) -> Option<Range<usize>> {
        let before = self.before();
        // In `password.kind`, what is compared is not the password.
        let goes_on = self
            .after()
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(char::is_lowercase) && !rest.starts_with("trim"));
        if goes_on || !before.contains(['"', '\'']) {
            return None;
        }
        group(&FROM_LITERAL, before, self.name.range.start - before.len())
    }

    fn bare(&self) -> Option<Range<usize>> {
        let (lead, name) = (self.line_before().trim_start(), &self.text[self.name.range.clone()]);
        let is_comment = || ["//", "#", "*", "/*", "--"].iter().any(|mark| lead.starts_with(mark));
        match self.syntax {
            Syntax::Data if name.eq_ignore_ascii_case("password") && self.after().starts_with('(') => {
                self.following(&COMMAND_OPERAND)
            }
            Syntax::Data if lead.chars().all(|c| "#- ".contains(c)) => self.following(&REST_OF_LINE),
            // An option of a command, as in `--password=…`.
            _ if name.starts_with('-') && self.line_before().ends_with(' ') => self.following(&TIGHT),
            Syntax::Program if self.open_quote().is_none() && !is_comment() => {
                let is_variable =
                    ["", "export ", "set "].contains(&lead) && !name.contains(char::is_lowercase);
                self.following(&VARIABLE).filter(|_| is_variable)
            }
            _ => self.following(&TIGHT),
        }
    }

    fn in_markup(&self) -> Option<Range<usize>> {
        let before = self.before();
        let tag_so_far = before.rfind('<').map(|at| &before[at..]).filter(|tag| !tag.contains('>'));
        let is_prefix = |prefix: &str| prefix.chars().all(|c| c.is_alphanumeric() || c == ':');
        match tag_so_far {
            Some(tag) if is_prefix(&tag[1..]) => {
                // A program may write the two tags in two statements.
                let is_one_text =
                    |value: &Range<usize>| !self.text[value.clone()].contains(['"', '\'', '\n']);
                self.following(&ELEMENT_TEXT)
                    .filter(|value| self.syntax == Syntax::Data || is_one_text(value))
            }
            Some(tag) if NAMING_ATTRIBUTE.is_match(tag) => {
                let start = self.name.range.start - tag.len();
                let tag = &self.text[start..self.name.range.end + self.after().find('>')?];
                group(&VALUE_ATTRIBUTE, tag, start).or_else(|| self.following(&TEXT_AFTER_ATTRIBUTE))
            }
            _ if self.syntax == Syntax::Data => self.following(&SIBLING_VALUE),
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
