//! Fuzzy matching for filters and pickers.

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};
use rayon::prelude::*;

const CHUNK: usize = 4096;

/// The positions of the items with a text that matches `query`, best first; a text equal to the
/// query beats all others. Matches far weaker than the best are left out, since a few letters are
/// scattered through almost any long name. In a long list, scattered letters count only where no
/// text has the query's words whole, which is also much the quicker search.
pub fn rank<'a, T: Sync, const N: usize>(
    query: &str,
    items: &'a [T],
    texts: impl Fn(&'a T) -> [&'a str; N] + Sync,
) -> Vec<usize> {
    let query = query.trim();
    if query.is_empty() {
        return (0..items.len()).collect();
    }
    let mut scored = Vec::new();
    if items.len() > CHUNK {
        scored = scores(query, AtomKind::Substring, items, &texts);
    }
    if scored.is_empty() {
        scored = scores(query, AtomKind::Fuzzy, items, &texts);
    }
    let best = scored.iter().map(|(score, _)| *score).max().unwrap_or(0);
    scored.retain(|(score, _)| score * 10 >= best * 7);
    scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    scored.into_iter().map(|(_, index)| index).collect()
}

/// The score and the position of each item that matches.
fn scores<'a, T: Sync, const N: usize>(
    query: &str,
    kind: AtomKind,
    items: &'a [T],
    texts: &(impl Fn(&'a T) -> [&'a str; N] + Sync),
) -> Vec<(u32, usize)> {
    let pattern = Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, kind);
    let score_chunk = |(chunk, items): (usize, &'a [T])| {
        let (mut matcher, mut scratch) = (Matcher::default(), Vec::new());
        let mut score = |text: &str| {
            let score = pattern.score(Utf32Str::new(text, &mut scratch), &mut matcher)?;
            Some(score + u32::from(text.eq_ignore_ascii_case(query)))
        };
        let scores = items.iter().map(|item| texts(item).into_iter().filter_map(&mut score).max());
        scores.zip(chunk * CHUNK..).filter_map(|(score, index)| Some((score?, index))).collect::<Vec<_>>()
    };
    if items.len() <= CHUNK {
        score_chunk((0, items))
    } else {
        items.par_chunks(CHUNK).enumerate().flat_map_iter(score_chunk).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exact_name_comes_first_and_scattered_letters_are_dropped() {
        let names = ["orderId", "promotingTheYardstickForever", "Order", "Café"];
        assert_eq!(super::rank("order", &names, |name| [*name]), [2, 0]);
        assert_eq!(super::rank("cafe", &names, |name| [*name]), [3]);
    }

    #[test]
    fn a_long_list_is_searched_for_whole_words_first() {
        let mut names = vec!["filler"; super::CHUNK];
        names.extend(["dueAmount", "dueDateOfAmendment", "netDueAmt"]);
        let found = |query| super::rank(query, &names, |name| [*name]).into_iter().map(|at| names[at]);
        assert!(found("dueamt").eq(["netDueAmt"]));
        assert!(found("dueamnt").any(|name| name == "dueAmount"));
    }
}
