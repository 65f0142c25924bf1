//! Which item of the old version became which of the new.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::items::Item;
use super::{Change, ChangedValue, Status, Topic};
use crate::facts::ComponentId;

/// The share of their words, in percent, that two rules have in common if one continues the other.
const LEAST_LIKENESS: usize = 55;
/// Past this many pairs of rules, a component was rewritten, and its rules count as removed and added.
const MOST_COMPARISONS: usize = 40_000;
const MOST_VALUES: usize = 3;

pub struct Pair {
    pub old: Option<Item>,
    pub new: Option<Item>,
}

/// Those of the new version in its order, then the removed ones.
pub fn differing(old: Vec<Item>, new: Vec<Item>) -> Vec<Pair> {
    let mut old: Vec<_> = old.into_iter().map(Some).collect();
    let mut pairs: Vec<_> = new.into_iter().map(|new| Pair { old: None, new: Some(new) }).collect();
    claim(&mut old, &mut pairs, |item| &item.essence);
    pairs.retain(|pair| pair.old.is_none());
    claim(&mut old, &mut pairs, |item| &item.key);
    claim_alike(&mut old, &mut pairs);
    pairs.extend(old.into_iter().flatten().map(|old| Pair { old: Some(old), new: None }));
    pairs
}

/// Gives each pair the first old item of its topic that has the same `text`, unless that is empty.
fn claim(old: &mut [Option<Item>], pairs: &mut [Pair], text: fn(&Item) -> &String) {
    let mut waiting = FxHashMap::<_, VecDeque<usize>>::default();
    for (at, item) in old.iter().enumerate() {
        if let Some(item) = item.as_ref().filter(|item| !text(item).is_empty()) {
            waiting.entry((item.topic as u8, text(item).clone())).or_default().push_back(at);
        }
    }
    for pair in pairs {
        let Some(new) = &pair.new else { continue };
        if let Some(at) = waiting.get_mut(&(new.topic as u8, text(new).clone())).and_then(VecDeque::pop_front)
        {
            pair.old = old[at].take();
        }
    }
}

/// Pairs the rules, the most alike first.
fn claim_alike(old: &mut [Option<Item>], pairs: &mut [Pair]) {
    fn rules<'a>(items: impl Iterator<Item = &'a Option<Item>>) -> Vec<(usize, Vec<&'a str>)> {
        let items = items.enumerate().filter_map(|(at, item)| Some((at, item.as_ref()?)));
        items
            .filter(|(_, item)| item.topic == Topic::Rule)
            .map(|(at, item)| (at, words(&item.essence)))
            .collect()
    }
    let (gone, come) = (rules(old.iter()), rules(pairs.iter().map(|pair| &pair.new)));
    if gone.len() * come.len() > MOST_COMPARISONS {
        return;
    }
    let mut candidates = Vec::new();
    for (from, before) in &gone {
        for (to, after) in &come {
            let operations = capture_diff_slices(Algorithm::Myers, before, after);
            let same =
                operations.iter().filter(|it| it.tag() == DiffTag::Equal).map(|it| it.old_range().len());
            let likeness = 200 * same.sum::<usize>() / (before.len() + after.len()).max(1);
            candidates.extend((likeness >= LEAST_LIKENESS).then_some((
                std::cmp::Reverse(likeness),
                *from,
                *to,
            )));
        }
    }
    candidates.sort_unstable();
    for (_, from, to) in candidates {
        if pairs[to].old.is_none() {
            pairs[to].old = old[from].take();
        }
    }
}

/// Names, numbers, quoted texts and runs of signs, each with the blanks after it.
fn pieces(text: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/');
    let is_sign = |c: char| "<>=!&|".contains(c);
    let (mut pieces, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '\'' | '"' => rest[1..].find(first).map_or(1, |end| end + 2),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ if is_sign(first) => rest.find(|c| !is_sign(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let piece;
        (piece, rest) = rest.split_at(rest.len() - rest[length..].trim_start().len());
        pieces.push(piece);
    }
    pieces
}

pub fn words(text: &str) -> Vec<&str> {
    pieces(text).into_iter().map(str::trim_end).collect()
}

fn changed_values(old: &str, new: &str) -> Vec<ChangedValue> {
    let operations = capture_diff_slices(Algorithm::Myers, &words(old), &words(new));
    let (old, new) = (pieces(old), pieces(new));
    let value = |operation: &similar::DiffOp| ChangedValue {
        old: old[operation.old_range()].concat().trim().to_owned(),
        new: new[operation.new_range()].concat().trim().to_owned(),
    };
    let mut values: Vec<_> = operations.iter().filter(|it| it.tag() != DiffTag::Equal).map(value).collect();
    values.dedup();
    if values.len() <= MOST_VALUES { values } else { Vec::new() }
}

impl Pair {
    pub fn into_change(self, component: &ComponentId) -> Option<Change> {
        let [old, new] = [&self.old, &self.new].map(|item| item.as_ref().map(|item| item.value.clone()));
        let (change, values) = match (&old, &new) {
            (Some(old), Some(new)) => (Status::Changed, changed_values(old, new)),
            (None, _) => (Status::Added, Vec::new()),
            (_, None) => (Status::Removed, Vec::new()),
        };
        let Item { topic, name, identifier, path, lines, .. } = self.new.or(self.old)?;
        let (component, line) = (component.clone(), lines.start);
        Some(Change { topic, change, name, identifier, old, new, values, component, path, line })
    }
}
