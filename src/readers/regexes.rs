//! Compiles the readers' own regular expressions. They are constants, so a faulty one is a bug.

use regex::{Regex, RegexBuilder};

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// For a statement that gives a language away: ASCII in any letter case, with `^` and `$` at each line.
pub fn statement_pattern(source: &str) -> Regex {
    let mut builder = RegexBuilder::new(source);
    builder.case_insensitive(true).multi_line(true).unicode(false).build().expect("the pattern is valid")
}
