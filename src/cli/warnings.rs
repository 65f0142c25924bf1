//! Keeps warnings few: those of one kind share a line, and one about a source file is told once.

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::IndexMap;

use crate::base::files::{FileCache, UserFolder};

const MOST_LINES: usize = 8;
/// Fewer warnings of one kind get a line each.
const SMALLEST_GROUP: usize = 3;
/// Shorter words differ between the singular and the plural of one warning.
const SHORTEST_TELLING_WORD: usize = 5;

/// A line for each kind of warning, in the order in which the kinds first occur.
pub fn summarised(warnings: &[String]) -> Vec<String> {
    let mut kinds = IndexMap::<_, Vec<&String>>::new();
    for warning in warnings {
        kinds.entry(kind_of(warning)).or_default().push(warning);
    }
    let lines = kinds.into_values().flat_map(|alike| match alike.len() {
        count @ SMALLEST_GROUP.. => {
            vec![(format!("{} (and {} more like it; --verbose lists them)", alike[0], count - 1), count)]
        }
        _ => alike.into_iter().map(|warning| (warning.clone(), 1)).collect(),
    });
    let (mut lines, counts): (Vec<String>, Vec<usize>) = lines.unzip();
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines.push(format!("{} more; --verbose lists them", counts[MOST_LINES..].iter().sum::<usize>()));
    }
    lines
}

/// The telling words of a warning of the form `place: what: cause`, without what it quotes.
fn kind_of(warning: &str) -> String {
    let what = warning.split(": ").nth(1).unwrap_or_default();
    let words =
        what.split(['`', '"']).step_by(2).flat_map(|text| text.split(|c: char| !c.is_ascii_lowercase()));
    let words =
        words.map(|word| word.trim_end_matches('s')).filter(|word| word.len() >= SHORTEST_TELLING_WORD);
    Some(words.collect::<Vec<_>>().join(" "))
        .filter(|kind| !kind.is_empty())
        .unwrap_or_else(|| warning.to_owned())
}

/// Leaves out the warnings about files under `root` that the last command on it had too. Those
/// about flags and the session always stay.
pub fn not_told_yet(root: &Path, mut warnings: Vec<String>) -> Vec<String> {
    let Some(cache) = UserFolder::Cache.path().map(|folder| FileCache::new(&folder, "warnings")) else {
        return warnings;
    };
    let key = root.as_os_str().as_encoded_bytes();
    let told: BTreeSet<String> =
        cache.read(key).and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    let is_about_a_file = |warning: &&String| {
        let place = warning.split_once(':').map(|(place, _)| Path::new(place));
        told.contains(*warning)
            || place.is_some_and(|place| place.is_relative() && root.join(place).is_file())
    };
    let now: BTreeSet<String> = warnings.iter().filter(is_about_a_file).cloned().collect();
    if now != told {
        cache.write(key, &serde_json::to_vec(&now).unwrap_or_default());
    }
    warnings.retain(|warning| !told.contains(warning));
    warnings
}
