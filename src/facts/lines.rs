//! From bytes to lines and back, and the sharing of a file's lines among its components.

use std::ops::Range;

use super::Lines;

/// Where each line of a text starts.
#[derive(Debug, Default)]
pub struct LineIndex(Vec<u32>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = std::iter::once(0).chain(after_breaks).filter(|&start| start < text.len());
        Self(starts.map(|start| start as u32).collect())
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn line_at(&self, byte: usize) -> u32 {
        self.0.partition_point(|&start| start as usize <= byte).max(1) as u32
    }

    pub fn of(&self, bytes: Range<usize>) -> Lines {
        Lines {
            start: self.line_at(bytes.start),
            end: self.line_at(bytes.end.saturating_sub(1).max(bytes.start)),
        }
    }

    /// These lines of the indexed `text`, with their line ends, cut to the text.
    pub fn slice<'a>(&self, text: &'a str, lines: Lines) -> &'a str {
        let start_of = |index: u32| self.0.get(index as usize).map_or(text.len(), |&start| start as usize);
        text.get(start_of(lines.start.saturating_sub(1))..start_of(lines.end)).unwrap_or_default()
    }
}

/// Gives every line but the licence's to one of `owners` components. `pieces` are the lines that
/// each declares; what lies between them goes to the next piece, and the rest to the last.
pub fn share(
    mut pieces: Vec<(Lines, usize)>,
    owners: usize,
    line_count: u32,
    licence: Option<Lines>,
) -> Vec<Vec<Lines>> {
    pieces.sort_unstable();
    if let Some(last) = pieces.last_mut() {
        last.0.end = line_count;
    }
    let mut spans = vec![Vec::<Lines>::new(); owners];
    let mut start = 1;
    for (piece, owner) in pieces {
        let end = piece.end.min(line_count);
        let parts = match licence {
            Some(licence) => {
                [(start, end.min(licence.start.saturating_sub(1))), (start.max(licence.end + 1), end)]
            }
            None => [(start, end), (1, 0)],
        };
        for (start, end) in parts.into_iter().filter(|(start, end)| start <= end) {
            match spans[owner].last_mut() {
                Some(last) if last.end + 1 == start => last.end = end,
                _ => spans[owner].push(Lines { start, end }),
            }
        }
        start = start.max(end + 1);
    }
    spans
}
