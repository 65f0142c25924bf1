//! Splits words that were run together, such as `DATEOFBIRTH`, by finding the likeliest parts.
//!
//! Every cost here is a negative logarithm of a frequency, so the cheapest split is the likeliest.

use super::dictionaries::{acronym, expansions};
use super::lexicon::{Known, derived_from, is_built_word, is_record_word, look_up};
use super::pieces::{lower, pieces};
use super::restoring::restorations;

/// The words of one code base, which the general list may lack.
pub trait Vocabulary {
    /// Whether `word` is known to be one word or one abbreviation there.
    fn is_whole(&self, word: &str) -> bool;
    /// The cost of `word`, if the code uses it by itself.
    fn cost(&self, word: &str) -> Option<f32>;
}

/// A run longer than this is data and not words. The work grows with its square.
const LONGEST_RUN: usize = 64;
const BOUNDARY: f32 = 1.0;
const DERIVED: f32 = 6.0;
/// For reading `XMLfile` as `XML file` and not `XM Lfile`.
const AGAINST_CASE: f32 = 3.0;
/// For reading a whole run as one shortened word, as `PROGRM` is, and for reading its start or end so.
const SHORTENED_RUN: f32 = 1.0;
const SHORTENED_PART: f32 = 3.0;
/// The most that a word for what records are kept of costs.
const RECORD_WORD: f32 = 10.5;

/// The pieces of `identifier`, with the frequencies of words deciding where a run of capitals ends.
pub fn marked_pieces<'a>(identifier: &'a str, own: &impl Vocabulary) -> Vec<&'a str> {
    let mut marked: Vec<&str> = Vec::new();
    let offset = |piece: &str| piece.as_ptr().addr() - identifier.as_ptr().addr();
    for mut piece in pieces(identifier) {
        if let Some(capitals) = marked.last_mut()
            && offset(capitals) + capitals.len() == offset(piece)
            && capitals.bytes().all(|byte| byte.is_ascii_uppercase())
            && piece.is_ascii()
            && piece.starts_with(char::is_alphabetic)
        {
            let longer = &identifier[offset(capitals)..=offset(piece)];
            let cost = |run: &str| cheapest(&lower(run), own, false).0;
            if cost(longer) + cost(&piece[1..]) + AGAINST_CASE < cost(capitals) + cost(piece) {
                (*capitals, piece) = (longer, &piece[1..]);
            }
        }
        marked.push(piece);
    }
    marked
}

/// The words in one piece of an identifier, as they are written there.
pub fn split_run<'a>(run: &'a str, own: &impl Vocabulary) -> Vec<&'a str> {
    if !run.bytes().all(|byte| byte.is_ascii_alphabetic()) || is_capital_plural(run) {
        return vec![run];
    }
    let (_, cuts) = cheapest(&lower(run), own, true);
    if cuts.is_empty() {
        return vec![run];
    }
    let starts = std::iter::once(0).chain(cuts.iter().copied());
    let parts = starts.zip(cuts.iter().copied().chain([run.len()])).map(|(start, end)| &run[start..end]);
    // The code's own vocabulary may hold a part that is itself run together.
    parts.flat_map(|part| split_run(part, own)).collect()
}

/// The words and abbreviations that a run such as `tmpnam` or `NSTMTDD` may be made of, although it
/// is likelier to be one piece. One of them may be a stray letter.
pub fn split_anyway(run: &str) -> Option<Vec<&str>> {
    let is_apt = (4..=14).contains(&run.len()) && run.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_apt.then(|| clear_parts(run, true)).flatten().map(|(_, parts)| parts).filter(|parts| parts.len() > 1)
}

/// The cheapest split of `run` in which every part is clear, with its cost.
fn clear_parts(run: &str, may_stray: bool) -> Option<(f32, Vec<&str>)> {
    if run.is_empty() {
        return Some((0.0, Vec::new()));
    }
    let starting_with = |length: usize| {
        let (first, rest) = run.split_at(length);
        let word = lower(first);
        let is_ordinary = |known: Known| known.is_word && (length > 4 || known.rarity <= 11);
        let is_clear = match length {
            1 => may_stray,
            2 => ["dd", "dt", "id", "mm", "no", "yy"].contains(&word.as_str()),
            _ => !expansions(&word).is_empty() || look_up(&word).is_some_and(is_ordinary),
        };
        let (cost, mut parts) = is_clear.then(|| clear_parts(rest, may_stray && length > 1)).flatten()?;
        parts.insert(0, first);
        Some((cost + general_cost(&word, false), parts))
    };
    (1..=run.len()).filter_map(starting_with).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn is_capital_plural(run: &str) -> bool {
    run.strip_suffix('s').is_some_and(|stem| stem.len() > 1 && !stem.contains(char::is_lowercase))
}

fn is_listed(word: &str) -> bool {
    !expansions(word).is_empty() || acronym(word).is_some()
}

/// The cost of the cheapest split of `run`, which is ASCII in lower case, and where it cuts.
fn cheapest(run: &str, own: &impl Vocabulary, may_be_shortened: bool) -> (f32, Vec<usize>) {
    let is_whole = look_up(run).is_some_and(|known| known.is_word) || is_listed(run) || own.is_whole(run);
    if is_whole || !(3..=LONGEST_RUN).contains(&run.len()) {
        return (general_cost(run, true), Vec::new());
    }
    let may_be_shortened = may_be_shortened && !is_built_word(run);
    let shortened_cost = |start: usize, end: usize| {
        let part = &run[start..end];
        let is_apt = part.len() > 3 && (start == 0 || end == run.len()) && look_up(part).is_none();
        if !is_apt || !may_be_shortened {
            return None;
        }
        let extra = if part.len() == run.len() { SHORTENED_RUN } else { SHORTENED_PART };
        Some(restorations(part).first()?.cost + extra)
    };
    // For each length, the cost of the cheapest split of that prefix and where its last part starts.
    let mut best = [(0.0_f32, 0_usize); LONGEST_RUN + 1];
    for end in 1..=run.len() {
        let through = |start: usize| {
            let part = &run[start..end];
            // That the code uses a run as it is says nothing of whether it is one word.
            let own_cost = if part.len() < run.len() { own.cost(part) } else { None };
            let others = own_cost.into_iter().chain(shortened_cost(start, end));
            let cost = others.fold(general_cost(part, start == 0), f32::min);
            (best[start].0 + cost + if start > 0 { BOUNDARY } else { 0.0 }, start)
        };
        best[end] = (0..end).map(through).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    }
    let starts = std::iter::successors(Some(best[run.len()].1), |&start| Some(best[start].1));
    let mut cuts: Vec<_> = starts.take_while(|&start| start > 0).collect();
    cuts.reverse();
    (best[run.len()].0, cuts)
}

fn general_cost(part: &str, is_first: bool) -> f32 {
    if let Some(known) = look_up(part) {
        // Letters and pairs of letters are frequent, but would otherwise spell anything.
        let shortness = match part.len() {
            1 if is_first => 2.0,
            1 => 5.0,
            2 if !known.is_word => 1.0,
            _ => 0.0,
        };
        let cost = f32::from(known.rarity) + shortness;
        return if cost > RECORD_WORD && is_record_word(part) { RECORD_WORD } else { cost };
    }
    let plural_of_short =
        || look_up(part.strip_suffix('s').filter(|stem| stem.len() > 2 && is_listed(stem))?);
    match (part.len() > 3).then(|| derived_from(part).or_else(plural_of_short)).flatten() {
        Some(stem) => f32::from(stem.rarity) + DERIVED,
        None => 9.0 + 2.0 * part.len() as f32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Vocabulary for &[&str] {
        fn is_whole(&self, word: &str) -> bool {
            self.contains(&word)
        }

        fn cost(&self, word: &str) -> Option<f32> {
            self.contains(&word).then_some(8.0)
        }
    }

    fn split(identifier: &str, own: &[&str]) -> String {
        let words = marked_pieces(identifier, &own).into_iter().flat_map(|run| split_run(run, &own));
        words.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn run_together_words_come_apart() {
        assert_eq!(split("DATEOFBIRTH", &[]), "DATE OF BIRTH");
        assert_eq!(split("custaddr2", &[]), "cust addr 2");
        assert_eq!(split("readXMLfile", &[]), "read XML file");
        assert_eq!(split("readXMLFile", &[]), "read XML File");
    }

    #[test]
    fn real_words_stay_whole() {
        assert_eq!(
            split("understand_mortgage_hashable_userIDs", &[]),
            "understand mortgage hashable user IDs"
        );
    }

    #[test]
    fn a_shortened_word_is_not_cut_into_smaller_ones() {
        assert_eq!(split("PROGRM_availabilities_INSPECTNDATE", &[]), "PROGRM availabilities INSPECTN DATE");
    }

    #[test]
    fn the_codes_own_words_decide() {
        assert_eq!(split("polisnummer", &["polis", "nummer"]), "polis nummer");
        assert_eq!(split("daytrader", &["daytrader"]), "daytrader");
    }
}
