//! Keeps citations on their code when comments, layout or other code move it.
//!
//! A file is taken as the characters of its code, without comments and blanks. An anchor is a run of
//! those, known by its fingerprint, so the record holds no source.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::citation::{Citation, Sources};
use super::record::fingerprint;
use crate::facts::Lines;

/// By the citation as the page has it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Anchors(BTreeMap<String, Anchor>);

/// The run's offset, length and fingerprint, and the lines by which the citation starts before it
/// and ends after it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Anchor(usize, usize, String, i32, i32);

#[derive(Default)]
struct BareFile {
    code: String,
    /// The number of each line that holds code, and where in `code` it starts.
    lines: Vec<(u32, usize)>,
}

/// Reads each file once.
struct BareFiles<'s, 'a> {
    sources: &'s Sources<'a>,
    files: BTreeMap<&'a str, BareFile>,
}

impl Anchors {
    pub fn of(page: &str, sources: &Sources<'_>) -> Self {
        let mut files = BareFiles { sources, files: BTreeMap::new() };
        let anchor = |(_, citation): (_, Citation)| {
            let cited = sources.resolve(&citation).ok()?;
            Some((citation.to_string(), files.get(cited.path).anchor(cited.lines)?))
        };
        Self(Citation::all_in(page).into_iter().filter_map(anchor).collect())
    }

    /// `page` with each citation where its code is now. One whose code is gone stays as it is.
    pub fn moved(&self, page: &str, sources: &Sources<'_>) -> String {
        let mut files = BareFiles { sources, files: BTreeMap::new() };
        Citation::replace_in(page, |citation| {
            let anchor = self.0.get(&citation.to_string())?;
            let &[path] = &sources.named(&citation.file)[..] else { return None };
            let lines = files.get(path).find(anchor, sources.line_count(path)?)?;
            Some(Citation { file: citation.file.clone(), lines })
        })
    }
}

impl<'a> BareFiles<'_, 'a> {
    fn get(&mut self, path: &'a str) -> &BareFile {
        self.files.entry(path).or_insert_with(|| {
            let mut file = BareFile::default();
            for (number, line) in self.sources.bare_lines(path) {
                if !line.trim().is_empty() {
                    file.lines.push((number, file.code.len()));
                    file.code.extend(line.split_whitespace());
                }
            }
            file
        })
    }
}

impl BareFile {
    /// Lines that hold only a comment are tied to the code after them, or else to that before them.
    fn anchor(&self, cited: Lines) -> Option<Anchor> {
        let first = self
            .lines
            .partition_point(|(number, _)| *number < cited.start)
            .min(self.lines.len().checked_sub(1)?);
        let last =
            self.lines.partition_point(|(number, _)| *number <= cited.end).saturating_sub(1).max(first);
        let (start, end) =
            (self.lines[first].1, self.lines.get(last + 1).map_or(self.code.len(), |next| next.1));
        let (before, after) =
            (self.lines[first].0 as i32 - cited.start as i32, cited.end as i32 - self.lines[last].0 as i32);
        Some(Anchor(start, end - start, fingerprint(&[&self.code[start..end]]), before, after))
    }

    fn find(&self, anchor: &Anchor, line_count: u32) -> Option<Lines> {
        let &Anchor(offset, length, ref run, before, after) = anchor;
        let is_there = |&start: &usize| {
            self.code
                .get(start..start.saturating_add(length))
                .is_some_and(|code| !code.is_empty() && fingerprint(&[code]) == *run)
        };
        let elsewhere = || {
            self.lines.iter().map(|line| line.1).filter(is_there).min_by_key(|start| start.abs_diff(offset))
        };
        let start = Some(offset).filter(is_there).or_else(elsewhere)?;
        let line_at = |offset: usize| self.lines.partition_point(|line| line.1 <= offset) - 1;
        let (first, last) = (line_at(start), line_at(start + length - 1));
        // The comments that it took in may have grown shorter, and it must not reach into other code.
        let lowest = first.checked_sub(1).map_or(1, |previous| self.lines[previous].0 + 1);
        let highest = self.lines.get(last + 1).map_or(line_count, |next| next.0 - 1);
        let within = |line: u32, by: i32| line.saturating_add_signed(by).max(lowest).min(highest);
        let start = within(self.lines[first].0, before.saturating_neg());
        Some(Lines { start, end: within(self.lines[last].0, after).max(start) })
    }
}
