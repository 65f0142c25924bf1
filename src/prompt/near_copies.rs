//! Code that is nearly the same as earlier code in its prompt, shown by its differences.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::numbering::Row;
use crate::readers::NumberedLine;

const FEWEST_LINES: usize = 30;
/// The share of its lines, in percent, that a near copy can leave out.
const LEAST_SAVING: usize = 40;
/// A shorter run costs about as much as the remark that would stand for it.
const SHORTEST_RUN: usize = 5;

/// The listings of one prompt that are shown in full.
#[derive(Default)]
pub struct Originals<'a> {
    listings: Vec<(&'a str, Vec<NumberedLine<'a>>)>,
    /// For each text, the listings that have it as a line.
    holders: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Originals<'a> {
    /// The rows for the `lines` of the file that is cited as `name`, and the name of its original if
    /// it has one.
    pub fn rows(&mut self, name: &'a str, lines: Vec<NumberedLine<'a>>) -> (Vec<Row<'a>>, Option<&'a str>) {
        if let Some((rows, original)) = self.differences(&lines) {
            return (rows, Some(original));
        }
        let rows = lines.iter().copied().map(Row::Code).collect();
        if lines.len() >= FEWEST_LINES {
            for text in lines.iter().map(|line| line.text).collect::<FxHashSet<_>>() {
                self.holders.entry(text).or_default().push(self.listings.len());
            }
            self.listings.push((name, lines));
        }
        (rows, None)
    }

    fn differences(&self, lines: &[NumberedLine<'a>]) -> Option<(Vec<Row<'a>>, &'a str)> {
        let is_enough = |saved: usize| saved * 100 >= lines.len() * LEAST_SAVING;
        if lines.len() < FEWEST_LINES {
            return None;
        }
        // Only a run of lines can be left out, so the likeness of lines that recur says little.
        let mut shared = vec![0; self.listings.len()];
        let texts: FxHashSet<_> = lines.iter().map(|line| line.text).collect();
        texts.iter().filter_map(|text| self.holders.get(text)).flatten().for_each(|&at| shared[at] += 1);
        let (best, &count) = shared.iter().enumerate().rev().max_by_key(|(_, count)| **count)?;
        if count * 2 < texts.len() {
            return None;
        }
        let (name, original) = &self.listings[best];
        let runs = same_runs(original, lines);
        if !is_enough(runs.iter().map(|(_, run)| run.len()).sum()) {
            return None;
        }
        let (mut rows, mut next) = (Vec::new(), 0);
        for (start, run) in runs {
            rows.extend(lines[next..run.start].iter().copied().map(Row::Code));
            let (first, last) = (lines[run.start].number, lines[run.end - 1].number);
            let (from, to) = (original[start].number, original[start + run.len() - 1].number);
            rows.push(Row::Remark(format!("lines {first}-{last} are the same as {name}:{from}-{to}")));
            next = run.end;
        }
        rows.extend(lines[next..].iter().copied().map(Row::Code));
        Some((rows, name))
    }
}

/// The runs of `copy` that `original` has too, each with its start there. Within a run the line numbers
/// of the two differ by one amount, so that a reader can work them out.
fn same_runs(original: &[NumberedLine], copy: &[NumberedLine]) -> Vec<(usize, Range<usize>)> {
    let [old, new] = [original, copy].map(|lines| lines.iter().map(|line| line.text).collect::<Vec<_>>());
    let mut runs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Patience, &old, &new) {
        if operation.tag() == DiffTag::Equal {
            let pairs: Vec<_> = operation.old_range().zip(operation.new_range()).collect();
            let shift = |&(old, new): &(usize, usize)| original[old].number.wrapping_sub(copy[new].number);
            let even = pairs.chunk_by(|a, b| shift(a) == shift(b)).filter(|run| run.len() >= SHORTEST_RUN);
            runs.extend(even.map(|run| (run[0].0, run[0].1..run[0].1 + run.len())));
        }
    }
    runs
}
