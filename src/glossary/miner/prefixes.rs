//! The starts and ends of names that say where data is kept, and not what it means.

use rustc_hash::{FxHashMap, FxHashSet};

use super::word::{Word, lower, lower_pieces};
use crate::base::text::words::pieces;
use crate::facts::{Analysis, Declaration, FILLER, MemberKind};
use crate::projection::CodeProvenance;

/// In any language.
const STORAGE: [&str; 4] = ["ws", "wss", "lk", "wk"];
/// In names that are written with hyphens.
const COBOL_STORAGE: [&str; 11] = ["ca", "db2", "dcl", "fd", "hv", "lnk", "ls", "sd", "wa", "wrk", "ww"];
/// What COBOL programmers append to a second view of a field.
const COBOL_VIEWS: [&str; 6] = ["x", "n", "r", "9", "ws", "red"];
/// Hungarian notation and marks of scope, in small letters.
const HUNGARIAN: [&str; 18] =
    ["a", "b", "dw", "f", "g", "i", "k", "l", "lp", "lpsz", "m", "n", "p", "pfn", "pp", "psz", "s", "sz"];

#[derive(Default)]
pub struct Prefixes {
    /// Those that the projection names, each as its pieces.
    conventions: Vec<Vec<Word>>,
    /// Those that the fields of a record share.
    of_records: FxHashSet<Word>,
}

impl Prefixes {
    pub fn find(analysis: &Analysis, provenance: Option<&CodeProvenance>) -> Self {
        let patterns = provenance.into_iter().flat_map(|provenance| provenance.naming_conventions.keys());
        let prefixes = patterns.flat_map(|patterns| patterns.split([' ', ',', '/', '|'])).filter(|pattern| {
            pattern.ends_with(['*', '_', '-']) && !pattern.trim_end_matches('*').contains('*')
        });
        Self {
            conventions: prefixes.map(|prefix| lower_pieces(prefix).collect()).collect(),
            of_records: analysis
                .components
                .iter()
                .flat_map(|component| shared(&component.declared))
                .collect(),
        }
    }

    /// `name` without what marks its storage or scope, or numbers a paragraph.
    pub fn without_storage<'a>(&self, name: &'a str) -> &'a str {
        let is_cobol = is_cobol_style(name);
        let shorter = |name: &&'a str| {
            let rest = self.after_convention(name).or_else(|| after_storage(name, is_cobol));
            rest.or_else(|| before_view(name, is_cobol)).filter(|rest| rest.contains(char::is_alphabetic))
        };
        std::iter::successors(Some(name), shorter).take(5).last().unwrap_or(name)
    }

    /// The prefix that `name` shares with the other fields of a record, and the rest of it.
    pub fn of_record<'a>(&self, name: &'a str) -> Option<(&'a str, &'a str)> {
        first_segment(name).filter(|(prefix, _)| self.of_records.contains(&lower(prefix)))
    }

    fn after_convention<'a>(&self, name: &'a str) -> Option<&'a str> {
        self.conventions.iter().filter(|prefix| !prefix.is_empty()).find_map(|prefix| {
            let mut pieces = pieces(name);
            let matches =
                prefix.iter().all(|word| pieces.next().is_some_and(|piece| piece.eq_ignore_ascii_case(word)));
            pieces.next().filter(|_| matches).map(|next| from(name, next))
        })
    }
}

pub fn is_cobol_style(name: &str) -> bool {
    name.contains('-') && !name.contains(' ')
}

/// `name` from its slice `piece` on.
fn from<'a>(name: &'a str, piece: &str) -> &'a str {
    &name[piece.as_ptr().addr() - name.as_ptr().addr()..]
}

fn first_segment(name: &str) -> Option<(&str, &str)> {
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric());
    name.split_once(['-', '_']).filter(|(_, rest)| rest.contains(char::is_alphabetic))
}

fn after_storage(name: &str, is_cobol: bool) -> Option<&str> {
    if let Some((segment, rest)) = first_segment(name) {
        let segment = lower(segment);
        let letters = segment.trim_end_matches(|c: char| c.is_ascii_digit());
        // Transpiled paragraphs keep their round numbers, as in `A100_INIT`. `X509_CERT` names a standard.
        let is_standard = !is_cobol && !letters.is_empty() && !segment.ends_with('0');
        let is_paragraph_number = letters.len() <= 1 && segment.len() - letters.len() >= 3 && !is_standard;
        let is_sorting_mark =
            letters.len() <= 1 && !matches!(letters, "x" | "y") && !rest.starts_with("MAIL")
                || letters.len() == 2 && segment.len() > 3;
        let is_listed = |list: &[&str]| list.contains(&letters) || list.contains(&segment.as_str());
        if is_listed(&STORAGE)
            || is_paragraph_number
            || is_cobol && (is_sorting_mark || is_listed(&COBOL_STORAGE))
        {
            return Some(rest);
        }
    }
    // DB2 names the record that it generates for a table so.
    if let Some(table) =
        name.strip_prefix("DCL").filter(|table| table.len() > 3 && table.starts_with(char::is_uppercase))
    {
        return Some(table);
    }
    let mut pieces = pieces(name);
    let (first, second) = (pieces.next()?, pieces.next()?);
    let is_interface_mark = first == "I" && second.len() > 2 && second.contains(char::is_lowercase);
    let is_mark = HUNGARIAN.contains(&first) || STORAGE.contains(&first) || is_interface_mark;
    (is_mark && second.len() > 1 && second.starts_with(char::is_alphabetic)).then(|| from(name, second))
}

fn before_view(name: &str, is_cobol: bool) -> Option<&str> {
    let (rest, last) = name.rsplit_once(['-', '_'])?;
    (last == "t" || is_cobol && COBOL_VIEWS.contains(&lower(last).as_str())).then_some(rest)
}

/// The first segments that most fields of one group have in common.
fn shared(declared: &Declaration) -> impl Iterator<Item = Word> {
    let mut fields = FxHashMap::<Option<u32>, u32>::default();
    let mut prefixed = FxHashMap::<(Option<u32>, &str), u32>::default();
    let is_data = |kind| matches!(kind, MemberKind::Field | MemberKind::Type);
    for member in declared.members.iter().filter(|member| is_data(member.kind) && member.name != FILLER) {
        *fields.entry(member.parent).or_default() += 1;
        if let Some((prefix, _)) = first_segment(&member.name) {
            *prefixed.entry((member.parent, prefix)).or_default() += 1;
        }
    }
    let common =
        prefixed.into_iter().filter(move |((group, _), count)| *count >= 3 && count * 4 >= fields[group] * 3);
    common.map(|((_, prefix), _)| lower(prefix))
}
