//! Operand lists: `A=1,B=(2,3)` in JCL and assembler, and `A(1) B(2)` in utility commands.

use super::token::{quoted, take_one, take_while};

/// Gathers the operands of a statement over its continuation lines, without the remarks after them.
#[derive(Default)]
pub struct Operands {
    text: String,
    in_quotes: bool,
}

impl Operands {
    pub fn append(&mut self, line: &str) {
        for c in line.chars() {
            if c == ' ' && !self.in_quotes {
                break;
            }
            self.in_quotes ^= c == '\'';
            self.text.push(c);
        }
    }

    pub fn in_quotes(&self) -> bool {
        self.in_quotes
    }

    pub fn expects_more(&self) -> bool {
        self.in_quotes || self.text.ends_with(',')
    }

    /// Each operand's keyword and value. A positional operand has the keyword `""`.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let (mut depth, mut in_quotes) = (0_usize, false);
        let ends_operand = move |c| {
            match c {
                '\'' => in_quotes = !in_quotes,
                '(' if !in_quotes => depth += 1,
                ')' if !in_quotes => depth = depth.saturating_sub(1),
                _ => {}
            }
            c == ',' && depth == 0 && !in_quotes
        };
        self.text.split(ends_operand).map(|operand| {
            operand.split_once('=').filter(|(key, _)| !key.contains(['\'', '('])).unwrap_or(("", operand))
        })
    }

    pub fn get(&self, keyword: &str) -> Option<&str> {
        self.iter().find(|(key, _)| key.eq_ignore_ascii_case(keyword)).map(|(_, value)| value)
    }
}

pub fn unquoted(value: &str) -> compact_str::CompactString {
    if value.starts_with('\'') { quoted(value).0 } else { value.into() }
}

/// The items of `(A,B)`, `'A,B'` or `A`.
pub fn list(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').map(|item| item.trim_matches(['(', ')', '\'', ' ']))
}

/// The words of a command's line, each with the value in parentheses after it, or `""`. A word whose
/// parentheses hold further options, as in `CLUSTER (NAME(A))`, has no value, and those follow.
pub fn options(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_word = |c: char| c.is_alphanumeric() || ".@#$&".contains(c);
    std::iter::from_fn(move || {
        let (word, after) = take_while(take_while(rest, |c| !is_word(c)).1, is_word);
        rest = after;
        let mut value = "";
        if let Some(inside) = after.trim_start().strip_prefix('(')
            && let (inside, after) = take_while(inside, |c| c != '(' && c != ')')
            && !after.starts_with('(')
        {
            (value, rest) = (inside.trim_matches([' ', '\'', '-']), take_one(after).1);
        }
        (!word.is_empty()).then_some((word, value))
    })
}
