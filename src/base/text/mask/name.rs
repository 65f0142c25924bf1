//! Names that hold secrets, such as `db.password` and `WS-API-KEY`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{is_placeholder, pattern};

/// What every such name holds: the pre-filter that all source text passes through.
static STEM: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)pass|pwd|secret|token|key|credential"));

const ENDINGS: [&str; 8] =
    ["password", "passwd", "pwd", "passphrase", "passcode", "secret", "credential", "credentials"];
/// What makes a key or a token a secret one.
const QUALIFIERS: [&str; 12] = [
    "api",
    "access",
    "secret",
    "private",
    "auth",
    "encryption",
    "signing",
    "bearer",
    "refresh",
    "licence",
    "license",
    "aes",
];
/// A constant with one of these in its name holds a secret's name or a message, and no secret.
const ROLES: [&str; 9] = ["param", "field", "prop", "attr", "header", "column", "label", "msg", "error"];

pub struct SecretName {
    pub range: Range<usize>,
    /// Its letters, in lower case.
    pub letters: String,
    /// A bare `token` may be a parser's, so its value must look like a secret too.
    is_doubtful: bool,
}

impl SecretName {
    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        STEM.find_iter(text).filter_map(move |stem| {
            let (before, after) = (&text.as_bytes()[..stem.start()], &text.as_bytes()[stem.end()..]);
            let start = stem.start() - before.iter().rev().take(80).take_while(is_inside).count();
            let end = stem.end()
                + after.iter().take(12).take_while(|byte| is_inside(byte) && **byte != b'.').count();
            Self::new(text, start..end)
        })
    }

    fn new(text: &str, range: Range<usize>) -> Option<Self> {
        let name = &text[range.clone()];
        let letters = letters(name);
        let is_qualified = |noun| {
            letters.strip_suffix(noun).is_some_and(|rest| QUALIFIERS.iter().any(|it| rest.ends_with(it)))
        };
        let is_sure = ENDINGS.iter().any(|ending| letters.ends_with(ending))
            || is_qualified("key")
            || is_qualified("token")
            || (letters.ends_with("pass")
                && !["bypass", "compass", "surpass"].iter().any(|it| letters.ends_with(it)));
        (is_sure || letters.ends_with("token")).then_some(Self { range, letters, is_doubtful: !is_sure })
    }

    /// Whether `value`, given to this name, is a secret and not a flag, a placeholder or a message.
    pub fn hides(&self, value: &str, in_code: bool) -> bool {
        let value = value.trim();
        let uncommented = value.split(" #").next().unwrap_or_default();
        let is_short_token = self.is_doubtful && uncommented.len() < 6;
        let is_flag = ["true", "false", "null", "none", "yes", "no"]
            .iter()
            .any(|flag| value.eq_ignore_ascii_case(flag));
        if value.len() < 2 || is_flag || is_short_token || is_placeholder(value) {
            return false;
        }
        let is_message =
            value.contains(' ') && (value.ends_with(['.', ':', '?']) || Self::all_in(value).next().is_some());
        let is_a_name = ROLES.iter().any(|role| self.letters.contains(role))
            || (value.contains(['.', '_', '-'])
                && self.letters.ends_with(&letters(value))
                && letters(value).len() > 5);
        let looks_random =
            value.len() >= 8 && !value.contains(' ') && value.contains(|c: char| c.is_ascii_digit());
        !in_code || (!is_message && (looks_random || !(is_a_name || self.is_doubtful)))
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect()
}
