//! The changed lines of a component that no changed rule, route, field or table accounts for.

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Topic;
use super::items::Item;
use super::matching::{Pair, words};
use super::versions::Version;
use crate::facts::Lines;
use crate::readers::{Abridgement, NumberedLine};

struct Line {
    number: u32,
    /// What is compared.
    bare: String,
    text: String,
}

pub fn untold(old: &Version, new: &Version, told: &[Pair]) -> Vec<Pair> {
    let (before, after) = (lines(old), lines(new));
    let [old_texts, new_texts] =
        [&before, &after].map(|lines| lines.iter().map(|it| &it.bare).collect::<Vec<_>>());
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Patience, &old_texts, &new_texts) {
        let (gone, come) = (&before[operation.old_range()], &after[operation.new_range()]);
        if operation.tag() == DiffTag::Equal {
            continue;
        }
        let gone = left_over(
            gone,
            told.iter().filter(|pair| pair.new.is_none()).filter_map(|pair| pair.old.as_ref()),
        );
        let come = left_over(
            come,
            told.iter().filter(|pair| pair.old.is_none()).filter_map(|pair| pair.new.as_ref()),
        );
        if !is_told(&gone, &come, told) {
            pairs.push(Pair { old: item(old, &gone), new: item(new, &come) });
        }
    }
    pairs
}

/// Without comments, imports and plain accessors, and with a map as its screen.
fn lines(version: &Version) -> Vec<Line> {
    let abridgement = Abridgement::of(version.analysis, version.index);
    let shown = version.component().spans.iter().flat_map(|&span| abridgement.lines(version.file(), span));
    let line = |line: NumberedLine| {
        let bare = version.bare_line(line.number)?;
        let bare = if abridgement.is_changed(line.number) { line.text } else { bare };
        Some(Line { number: line.number, bare: bare.to_owned(), text: line.text.trim().to_owned() })
    };
    shown.filter_map(line).collect()
}

/// The lines outside the rules and fields that came or went as a whole.
fn left_over<'a, 'i>(lines: &'a [Line], whole: impl Iterator<Item = &'i Item> + Clone) -> Vec<&'a Line> {
    let is_taken =
        |line: &Line| whole.clone().any(|item| item.owns_lines && item.lines.contains(line.number));
    lines.iter().filter(|line| !is_taken(line)).collect()
}

/// Whether the two differ only in layout, or in words that changed items on these lines show.
fn is_told(gone: &[&Line], come: &[&Line], told: &[Pair]) -> bool {
    let [old, new] =
        [gone, come].map(|lines| lines.iter().flat_map(|line| words(&line.bare)).collect::<Vec<_>>());
    let indents = |lines: &[&Line]| lines.iter().any(|line| line.bare.starts_with([' ', '\t']));
    if old == new {
        return !indents(gone) && !indents(come);
    }
    let touches = |item: &Option<Item>, lines: &[&Line]| {
        item.as_ref().is_some_and(|item| lines.iter().any(|line| item.lines.contains(line.number)))
    };
    // An annotation stands above the line that a route or a table is given.
    let is_annotation = gone.iter().chain(come).all(|line| line.text.starts_with(['@', '[']));
    let mut shown = Vec::new();
    for pair in told {
        if let (Some(before), Some(after)) = (&pair.old, &pair.new)
            && (touches(&pair.old, gone)
                || touches(&pair.new, come)
                || is_annotation && matches!(after.topic, Topic::Route | Topic::Table))
        {
            shown.extend(differing(words(&before.essence), words(&after.essence)));
        }
    }
    let is_sign = |word: &str| !word.contains(char::is_alphanumeric);
    // A rule may be worded by the opposite of its test, and a route has its class's path in front.
    let shows = |shown: &str, word: &str| {
        shown == word || is_sign(shown) && is_sign(word) || is_annotation && shown.ends_with(word)
    };
    !shown.is_empty() && differing(old, new).iter().all(|word| shown.iter().any(|shown| shows(shown, word)))
}

/// The words that only one side has, without quotes and full stops.
fn differing<'a>(old: Vec<&'a str>, new: Vec<&'a str>) -> Vec<&'a str> {
    let [old, new] = [old, new].map(FxHashSet::from_iter);
    old.symmetric_difference(&new).map(|word| word.trim_matches(['.', '\'', '"'])).collect()
}

fn item(version: &Version, lines: &[&Line]) -> Option<Item> {
    let (start, end) = (lines.first()?.number, lines.last()?.number);
    // An added method starts with its annotations, which may stand above its first line.
    let holder = version.holder_of(lines[lines.len() / 2].number);
    Some(Item {
        topic: Topic::Other,
        key: String::new(),
        essence: String::new(),
        name: holder.to_owned(),
        identifier: holder.to_owned(),
        value: lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"),
        path: version.file().path.clone(),
        lines: Lines { start, end },
        owns_lines: true,
    })
}
