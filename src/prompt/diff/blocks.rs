//! The difference between two texts, by line and by word.

use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::plain_text::without_margins;

/// Words are compared only in changes up to this many bytes, and in lines that are this near.
const MAX_MARKED_BYTES: usize = 40_000;
const LOOK_AHEAD: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    /// Unchanged lines beside a change.
    Same(Vec<String>),
    /// Unchanged lines far from any change, by count.
    Folded(usize),
    Changed {
        old: Vec<ChangedLine>,
        new: Vec<ChangedLine>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedLine {
    pub text: String,
    /// The byte ranges of the words that changed. Empty when the whole line came or went.
    pub marks: Vec<Range<usize>>,
}

/// Empty when the texts are equal. `context` unchanged lines stay on each side of a change. A line of
/// a prompt's code that only has another number is unchanged, and is given with its new one.
pub fn blocks(old: &str, new: &str, context: usize) -> Vec<Block> {
    if old == new {
        return Vec::new();
    }
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let operations = operations(&without_margins(&old), &without_margins(&new));
    let is_same = |operation: &DiffOp| operation.tag() == DiffTag::Equal;
    let runs: Vec<_> = operations.chunk_by(|a, b| is_same(a) == is_same(b)).collect();
    let mut blocks = Vec::new();
    let (mut old, mut new) = (old.as_slice(), new.as_slice());
    let mut bytes_to_mark = MAX_MARKED_BYTES;
    for (index, run) in runs.iter().enumerate() {
        let (gone, come);
        (gone, old) = old.split_at(run.iter().map(|operation| operation.old_range().len()).sum());
        (come, new) = new.split_at(run.iter().map(|operation| operation.new_range().len()).sum());
        if is_same(&run[0]) {
            let kept = |is_beside_change: bool| if is_beside_change { context } else { 0 };
            blocks.extend(folded(come, kept(index > 0), kept(index + 1 < runs.len())));
        } else {
            blocks.push(changed(gone, come, &mut bytes_to_mark));
        }
    }
    blocks
}

/// Numbers the lines between the common head and tail, so that the search compares integers.
fn operations<'a>(old: &[&'a str], new: &[&'a str]) -> Vec<DiffOp> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail =
        old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let mut numbers = FxHashMap::default();
    let mut numbered = |lines: &[&'a str]| -> Vec<usize> {
        let number = |line: &&'a str| {
            let next = numbers.len();
            *numbers.entry(*line).or_insert(next)
        };
        lines[head..lines.len() - tail].iter().map(number).collect()
    };
    let between = capture_diff_slices(Algorithm::Patience, &numbered(old), &numbered(new));
    // Only the lengths of these operations are read, so their positions are left as they come.
    let same = |len| (len > 0).then_some(DiffOp::Equal { old_index: 0, new_index: 0, len });
    same(head).into_iter().chain(between).chain(same(tail)).collect()
}

fn folded(lines: &[&str], head: usize, tail: usize) -> Vec<Block> {
    let same = |lines: &[&str]| {
        (!lines.is_empty()).then(|| Block::Same(lines.iter().map(|&it| it.into()).collect()))
    };
    // A fold takes a line itself, so it is never made for just one.
    match lines.len().saturating_sub(head).saturating_sub(tail) {
        0 | 1 => same(lines).into_iter().collect(),
        hidden => [same(&lines[..head]), Some(Block::Folded(hidden)), same(&lines[head + hidden..])]
            .into_iter()
            .flatten()
            .collect(),
    }
}

/// Pairs each old line with the most alike of the next few new ones, and marks their words.
fn changed(old: &[&str], new: &[&str], bytes_to_mark: &mut usize) -> Block {
    let unmarked = |lines: &[&str]| -> Vec<_> {
        lines.iter().map(|&text| ChangedLine { text: text.to_owned(), marks: Vec::new() }).collect()
    };
    let (mut old, mut new) = (unmarked(old), unmarked(new));
    let mut next = 0;
    for line in &mut old {
        let mut best: Option<(usize, WordDiff)> = None;
        for (index, candidate) in new.iter().enumerate().skip(next).take(LOOK_AHEAD) {
            let Some(left) = bytes_to_mark.checked_sub(line.text.len() + candidate.text.len()) else { break };
            *bytes_to_mark = left;
            let diff = WordDiff::new(&line.text, &candidate.text);
            if diff.likeness > best.as_ref().map_or(WordDiff::UNRELATED, |(_, best)| best.likeness) {
                best = Some((index, diff));
            }
        }
        if let Some((index, diff)) = best {
            (line.marks, new[index].marks) = (diff.old, diff.new);
            next = index + 1;
        }
    }
    Block::Changed { old, new }
}

struct WordDiff {
    old: Vec<Range<usize>>,
    new: Vec<Range<usize>>,
    /// The share of the shorter line, spaces aside, that the other line has too.
    likeness: f32,
}

impl WordDiff {
    const UNRELATED: f32 = 0.25;

    fn new(old: &str, new: &str) -> Self {
        let (old_words, new_words) = (words(old), words(new));
        let (mut old_marks, mut new_marks) = (Marks::new(old), Marks::new(new));
        let mut shared = 0;
        for operation in capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
            let is_changed = operation.tag() != DiffTag::Equal;
            let words = &old_words[operation.old_range()];
            shared += if is_changed { 0 } else { visible_length(words) };
            old_marks.pass(words, is_changed);
            new_marks.pass(&new_words[operation.new_range()], is_changed);
        }
        let likeness =
            shared as f32 / visible_length(&old_words).min(visible_length(&new_words)).max(1) as f32;
        Self { old: old_marks.ranges, new: new_marks.ranges, likeness }
    }
}

fn visible_length(words: &[&str]) -> usize {
    words.iter().map(|word| word.trim().len()).sum()
}

/// Runs of letters and digits, runs of spaces, and single other characters.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            ' ' => rest.find(|c| c != ' '),
            _ if first.is_alphanumeric() => rest.find(|c: char| !c.is_alphanumeric()),
            _ => Some(first.len_utf8()),
        };
        let word;
        (word, rest) = rest.split_at(length.unwrap_or(rest.len()));
        words.push(word);
    }
    words
}

/// The changed ranges of one line. Those with only spaces between them are joined.
struct Marks<'a> {
    line: &'a str,
    offset: usize,
    ranges: Vec<Range<usize>>,
}

impl<'a> Marks<'a> {
    fn new(line: &'a str) -> Self {
        Self { line, offset: 0, ranges: Vec::new() }
    }

    fn pass(&mut self, words: &[&str], is_changed: bool) {
        let range = self.offset..self.offset + words.iter().map(|word| word.len()).sum::<usize>();
        self.offset = range.end;
        if is_changed && !range.is_empty() {
            match self.ranges.last_mut() {
                Some(last) if self.line[last.end..range.start].trim().is_empty() => last.end = range.end,
                _ => self.ranges.push(range),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_words_are_marked_in_the_line_that_continues() {
        let found =
            blocks("- BAL -> Current balance\n", "something else entirely\n- BAL -> Amount still owed\n", 3);
        let [Block::Changed { old, new }] = &found[..] else { panic!("{found:?}") };
        let marked = |line: &ChangedLine| {
            line.marks.iter().map(|it| line.text[it.clone()].to_owned()).collect::<Vec<_>>()
        };
        assert_eq!(marked(&old[0]), ["Current balance"]);
        assert_eq!(new.iter().map(marked).collect::<Vec<_>>(), [vec![], vec!["Amount still owed"]]);
    }

    #[test]
    fn blocks_account_for_every_line_of_both_texts() {
        let mut random = fastrand::Rng::with_seed(11);
        for context in [0, 1, 3, usize::MAX].repeat(100) {
            let old: Vec<_> = (0..random.u8(..30)).map(|_| format!("é {}\n", random.u8(..9))).collect();
            let mut new = old.clone();
            new.retain(|_| random.u8(..9) > 0);
            new.insert(random.usize(..=new.len()), "é new\n".into());
            let (mut olds, mut news) = (old.iter().map(|it| it.trim()), new.iter().map(|it| it.trim()));
            for block in blocks(&old.concat(), &new.concat(), context) {
                match block {
                    Block::Same(lines) => {
                        assert!(lines.iter().all(|it| [olds.next(), news.next()] == [Some(it.as_str()); 2]));
                    }
                    Block::Folded(count) => assert!((0..count).all(|_| olds.next() == news.next())),
                    Block::Changed { old, new } => {
                        assert!(old.iter().all(|line| olds.next() == Some(&line.text)));
                        assert!(new.iter().all(|line| news.next() == Some(&line.text)));
                    }
                }
            }
            assert_eq!((olds.next(), news.next()), (None, None));
        }
    }
}
