//! Secrets that look like secrets, whatever they are called.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{is_placeholder, pattern};

/// The one group of each is the secret. Each begins with a literal, which keeps the search fast.
const SHAPES: [&str; 13] = [
    r#"://[^ \t\n/:@"'<>]{0,80}:([^ \t\n/"'<>]{1,120})@[a-zA-Z0-9\[$]"#,
    r#":(?:thin|oci):[a-zA-Z0-9_]+/([^ \t\n@"']+)@"#,
    r#"getConnection\([^,()]{1,200},[^,()]{1,80},[ \t\n]*"([^"\n]+)""#,
    r#"(?:PasswordAuthentication|PasswordCredentials|NetworkCredential)\([^,()]{1,80},[ \t\n]*"([^"\n]+)""#,
    r#"(?:IDENTIFIED BY|identified by) ['"]([^'"\n]+)"#,
    r"IDENTIFIED BY ([a-zA-Z0-9_#$]+)[ ]*;",
    r"(?:Bearer|Authorization: Basic) ([a-zA-Z0-9._~+/=-]{20,})",
    r"((?:AKIA|ASIA)[A-Z0-9]{16})(?-u:\b)",
    r"((?:gh[pousr]_|github_pat_|glpat-)[a-zA-Z0-9_-]{20,})",
    r"(xox[abprs]-[a-zA-Z0-9-]{10,})",
    r"(?-u:\b)(sk(?:_live_|-ant-|-proj-|-[a-zA-Z0-9]{20})[a-zA-Z0-9_-]{10,})",
    r"(AIza[a-zA-Z0-9_-]{35})",
    r"(eyJ[a-zA-Z0-9_-]{8,}\.eyJ[a-zA-Z0-9_-]{8,}\.[a-zA-Z0-9_-]{8,})",
];

/// What every shape holds. Most files have none, and are searched no further.
static SIGN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "://|:thin:|:oci:|getConnection|PasswordAuthentication|PasswordCredentials|NetworkCredential|IDENTIFIED BY|identified by|Bearer |: Basic |AKIA|ASIA|gh[pousr]_|github_pat_|glpat-|xox|sk_live|sk-|AIza|eyJ",
    )
});
static SHAPE: LazyLock<Regex> = LazyLock::new(|| pattern(&SHAPES.join("|")));
static BASE64: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:\\[nr]|[ \t\n"'>])([a-zA-Z0-9+/=]{2,})"#));

pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets = private_keys(text);
    let mut searched = 0;
    while let Some(sign) = SIGN.find_at(text, searched) {
        // The rest of the line and the next two, since a call's arguments may be spread out.
        let from = text.floor_char_boundary(sign.start().saturating_sub(16));
        let line_ends =
            || memchr::memchr_iter(b'\n', &text.as_bytes()[sign.end()..]).map(|at| sign.end() + at);
        let to = line_ends().nth(2).unwrap_or(text.len());
        searched = line_ends().next().unwrap_or(text.len());
        for found in SHAPE.captures_iter(&text[from..to]) {
            let secret = found.iter().skip(1).flatten().find(|secret| !is_placeholder(secret.as_str()));
            secrets.extend(secret.map(|secret| from + secret.start()..from + secret.end()));
        }
    }
    secrets
}

/// The lines of each key block, even where code spells them as string literals.
fn private_keys(text: &str) -> Vec<Range<usize>> {
    const LONGEST_KEY: usize = 16_000;
    let markers: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), "PRIVATE KEY").collect();
    let mut lines = Vec::new();
    for (index, &marker) in markers.iter().enumerate() {
        if !text[text.floor_char_boundary(marker.saturating_sub(24))..marker].contains("BEGIN ") {
            continue;
        }
        let limit = text.floor_char_boundary(marker + LONGEST_KEY);
        let end = markers.get(index + 1).copied().filter(|&end| end < limit);
        let block = &text[marker..end.unwrap_or(limit)];
        for run in BASE64.captures_iter(block).filter_map(|found| found.get(1)) {
            let ends_a_line = block[run.end()..].starts_with(['\n', '"', '\'', '\\']);
            if run.len() >= 40 || (end.is_some() && ends_a_line) {
                lines.push(marker + run.start()..marker + run.end());
            }
        }
    }
    lines
}
