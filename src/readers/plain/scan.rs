//! What can be told of a file without knowing its grammar: its words, its opening comment, its
//! embedded SQL, and the words that may name other components.

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::Regex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Language;
use crate::facts::lines::LineIndex;
use crate::facts::{Access, Declaration, DependencyKind, EntryKind, EntryPoint, Lines, Place, paths};
use crate::readers::mainframe::{self, Comments};
use crate::readers::regexes::pattern;
use crate::readers::sql;

/// A word that may be the name of another component.
#[derive(Debug, Serialize, Deserialize)]
pub struct Named {
    pub word: CompactString,
    pub kind: DependencyKind,
    pub line: u32,
}

#[derive(Default)]
pub struct Scanned {
    pub declared: Declaration,
    pub licence: Option<Lines>,
    pub mentions: Vec<(CompactString, u32)>,
    pub accesses: Vec<Access>,
    pub named: Vec<Named>,
}

/// The opening comment is looked for in this many lines.
const HEAD_LINES: u32 = 60;

pub fn scan(language: Language, path: &str, text: &str) -> Scanned {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)\bOPTIONS *\([\w ,]*\bMAIN\b"));
    static EMBEDDED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?is)(?-u:\bEXEC\s+SQL\b)(.*?)(?:;|(?-u:END-EXEC)|\z)"));
    let profile = language.profile();
    let (code, comments) = without_comments(text);
    let lines = LineIndex::new(&code);
    let name = if profile.is_mainframe { mainframe::member_name(path) } else { paths::stem(path).into() };
    let mut scanned = Scanned { licence: comments.licence(), ..Scanned::default() };
    let first_code = lines.line_at(code.len() - code.trim_start().len());
    scanned.declared = Declaration {
        doc: comments.purpose(1, first_code, &name),
        name,
        lines: Lines { start: 1, end: lines.count() },
        ..Declaration::default()
    };
    let main =
        MAIN.find(&code).map(|found| lines.line_at(found.start())).or(text.starts_with("#!").then_some(1));
    scanned
        .declared
        .entry_points
        .extend(main.map(|line| EntryPoint::new(EntryKind::Main, "", Place::at(line))));
    for statement in EMBEDDED.captures_iter(&code).filter_map(|found| found.get(1)) {
        let sql = sql::read(statement.as_str(), lines.line_at(statement.start()));
        scanned.accesses.extend(sql.accesses);
        scanned.declared.routine_calls.extend(sql.calls);
    }
    read_words(&if profile.ignores_case { code.to_ascii_uppercase() } else { code }, &mut scanned);
    scanned
}

fn read_words(code: &str, scanned: &mut Scanned) {
    let is_inside = |c: char| c.is_alphanumeric() || c == '_';
    // For each word, how often it stands and whether it is among the named.
    let mut words = FxHashMap::<&str, (u32, bool)>::default();
    let mut previous = "";
    for (line, mut rest) in (1..).zip(code.lines()) {
        while let Some(start) = rest.find(is_inside) {
            let before = &rest[..start];
            let word = rest[start..].split(|c| !is_inside(c)).next().unwrap_or_default();
            rest = &rest[start + word.len()..];
            if word.len() > 1 && word.starts_with(char::is_alphabetic) {
                let (count, is_named) = words.entry(word).or_default();
                *count += 1;
                // An ordinary word is a name only where it is called, or is part of a path.
                let looks_named =
                    || is_coined(word) || before.ends_with(['.', '/']) || rest.starts_with(['(', '.']);
                let kind = kind_after(previous)
                    .or((!*is_named && looks_named()).then_some(DependencyKind::Mentions));
                *is_named |= kind.is_some();
                scanned.named.extend(kind.map(|kind| Named { word: word.into(), kind, line }));
            }
            // As in `%INCLUDE SYSLIB(LOAN)` and `CALL PGM(LOAN)`.
            if !matches!(word, "SYSLIB" | "PGM") || kind_after(previous).is_none() {
                previous = word;
            }
        }
    }
    scanned.mentions = words.into_iter().map(|(word, (count, _))| (word.into(), count)).collect();
    scanned.mentions.sort_unstable();
}

fn kind_after(word: &str) -> Option<DependencyKind> {
    let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    if is_among(&["include", "copy"]) {
        Some(DependencyKind::Includes)
    } else {
        is_among(&["call", "callp", "program", "pgm", "ep", "fetch", "new"]).then_some(DependencyKind::Calls)
    }
}

/// Whether no language has it as an ordinary word: `LNPAY01`, `post_fee` and `FareService`.
fn is_coined(word: &str) -> bool {
    let has_hump =
        word.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_member_name = (6..=8).contains(&word.len()) && !word.contains(char::is_lowercase);
    has_hump || is_member_name || word.contains(|c: char| c.is_ascii_digit() || c == '_')
}

/// The code with every line in its place, and the comments at its head. It goes by the marks that
/// most languages share.
fn without_comments(text: &str) -> (String, Comments) {
    // Change logs often come before the description.
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\d\d[-./]\d\d[-./]\d\d"));
    let (mut code, mut comments) = (String::with_capacity(text.len()), Comments::default());
    let last_close = text.rfind("*/").unwrap_or(0);
    let (mut in_block, mut offset) = (false, 0);
    for (line, mut rest) in (1..).zip(text.lines()) {
        let may_open = offset < last_close;
        offset += rest.len() + 1;
        let mut note = |comment: &str| {
            if line <= HEAD_LINES && !comment.starts_with('!') && !DATE.is_match(comment) {
                comments.add(line, comment);
            }
        };
        if let Some(comment) = line_comment(rest).filter(|_| !in_block) {
            note(comment);
            rest = "";
        }
        while !rest.is_empty() {
            if in_block {
                let (comment, after) = rest.split_once("*/").unwrap_or((rest, ""));
                note(comment);
                (in_block, rest) = (comment.len() == rest.len(), after);
            } else {
                // In a script, `logs/*` is a pattern.
                let opens = |&at: &usize| {
                    may_open && !rest[..at].ends_with(|c: char| c.is_alphanumeric() || "}\"'.*".contains(c))
                };
                let start = rest.match_indices("/*").map(|(at, _)| at).find(opens);
                code.extend([&rest[..start.unwrap_or(rest.len())], " "]);
                (in_block, rest) = (start.is_some(), start.map_or("", |start| &rest[start + 2..]));
            }
        }
        code.push('\n');
    }
    (code, comments)
}

fn line_comment(line: &str) -> Option<&str> {
    // RPG and DDS have the mark in column 7.
    let is_fixed_form =
        line.starts_with("     ") && line.as_bytes().get(6) == Some(&b'*') && line.as_bytes()[5] != b'/';
    let trimmed = line.trim_start();
    let marked = ["//", "--", "#", ";", "' ", "! ", "REM ", "rem ", "::"]
        .iter()
        .find_map(|mark| trimmed.strip_prefix(mark));
    let marked = marked.filter(|_| !trimmed.starts_with("#include"));
    marked.or(line.strip_prefix('*')).or_else(|| line.get(7..).filter(|_| is_fixed_form))
}
