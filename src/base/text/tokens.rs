//! Token counts in the `cl100k_base` encoding, and fitting text to a budget.

use std::cell::RefCell;
use std::sync::LazyLock;

use bpe_openai::cl100k_base;
use compact_str::CompactString;
use rustc_hash::FxHashMap;

/// The most pieces that one thread remembers.
const MAX_KNOWN_PIECES: usize = 14_000;

thread_local! {
    /// Code repeats its words, and looking one up is several times quicker than encoding it.
    static KNOWN_PIECES: RefCell<FxHashMap<CompactString, usize>> = RefCell::default();
}

/// About the [`count`] of source code, for the analysis, which cannot afford to encode every file.
pub fn estimate(text: &str) -> usize {
    static COSTS: LazyLock<Vec<u16>> = LazyLock::new(|| {
        (0..=u16::MAX).map(u16::to_be_bytes).map(|[previous, byte]| cost(previous, byte)).collect()
    });
    let (costs, mut previous, mut hundredths) = (&COSTS[..], b'\n', 0);
    for &byte in text.as_bytes() {
        hundredths += usize::from(costs[usize::from(u16::from_be_bytes([previous, byte]))]);
        previous = byte;
    }
    hundredths.div_ceil(100)
}

/// The hundredths of a token that `byte` adds after `previous`. The weights are a least-squares fit
/// to the exact counts of files in Java, C, COBOL, NATURAL, Python and Rust.
fn cost(previous: u8, byte: u8) -> u16 {
    match (previous, byte) {
        (_, 0x80..) => 45,
        (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z') => 2,
        (b'A'..=b'Z', b'A'..=b'Z') => 20,
        (b' ' | b'\t', b'a'..=b'z' | b'A'..=b'Z') => 94,
        (_, b'a'..=b'z' | b'A'..=b'Z') => 74,
        (b'0'..=b'9', b'0'..=b'9') => 25,
        (b' ', b'0'..=b'9') => 289,
        (_, b'0'..=b'9') => 121,
        _ if previous == byte => 3,
        (b'\n', b' ' | b'\t') => 28,
        (_, b' ' | b'\t') => 0,
        (_, b'\n') if previous.is_ascii_punctuation() => 62,
        (_, b'\n') => 92,
        _ if previous.is_ascii_punctuation() => 45,
        (b' ' | b'\t', _) => 83,
        _ => 67,
    }
}

/// Loads the encoding, which the first count would otherwise wait for.
pub fn prepare() {
    cl100k_base();
}

/// The number of tokens in `text`. Special tokens such as `<|endoftext|>` count as plain text.
pub fn count(text: &str) -> usize {
    take(text, usize::MAX).1
}

/// The beginning of `text` that fits in `budget` tokens: whole lines, unless that wastes half of it.
pub fn prefix(text: &str, budget: usize) -> &str {
    let (end, _) = take(text, budget);
    // A token is at least a byte, which still gives something of one enormous word.
    let end = end.max(text.floor_char_boundary(budget));
    let line_end = text[..end].rfind('\n').filter(|at| end < text.len() && at * 2 >= end);
    &text[..line_end.map_or(end, |at| at + 1)]
}

/// The bytes and the tokens in as many of the first pieces of `text` as fit in `budget`.
fn take(text: &str, budget: usize) -> (usize, usize) {
    let encoding = cl100k_base();
    KNOWN_PIECES.with_borrow_mut(|known| {
        let (mut bytes, mut tokens) = (0, 0);
        for piece in encoding.split(text) {
            if known.len() >= MAX_KNOWN_PIECES {
                known.clear();
            }
            let more = known.get(piece).copied().unwrap_or_else(|| {
                let count = encoding.bpe.count(piece.as_bytes());
                known.insert(piece.into(), count);
                count
            });
            if tokens + more > budget {
                break;
            }
            (bytes, tokens) = (bytes + piece.len(), tokens + more);
        }
        (bytes, tokens)
    })
}

/// The most tokens that each of some texts may keep for all to fit in `budget`. What a short text
/// does not need goes to the longer ones.
pub fn even_share(sizes: impl Iterator<Item = usize>, budget: usize) -> usize {
    let mut sizes: Vec<_> = sizes.collect();
    sizes.sort_unstable();
    let mut left = budget;
    for (index, size) in sizes.iter().enumerate() {
        let share = left / (sizes.len() - index);
        if *size > share {
            return share;
        }
        left -= size;
    }
    budget
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_those_of_the_encoding() {
        for text in [include_str!("tokens.rs"), "a <|endoftext|>\r\n  日本語 🟢  ", ""] {
            assert_eq!(count(text), cl100k_base().encode(text).len());
        }
    }

    #[test]
    fn an_estimate_is_near_the_count() {
        let text = include_str!("display.rs");
        assert!(estimate(text).abs_diff(count(text)) * 5 < count(text));
    }

    #[test]
    fn a_very_long_run_is_counted() {
        assert_eq!(count(&"a".repeat(200_000)), 25_000);
    }

    #[test]
    fn a_prefix_ends_at_a_line_where_it_can() {
        assert_eq!(prefix("one two\nthree four\nfive six\n", 7), "one two\nthree four\n");
        assert_eq!(prefix("one two three four five six", 3), "one two three");
        assert_eq!(prefix("ééééééééé", 5), "éé");
    }

    #[test]
    fn short_texts_leave_their_share_to_long_ones() {
        assert_eq!(even_share([10, 500, 900].into_iter(), 210), 100);
        assert_eq!(even_share([10, 20].into_iter(), 210), 210);
    }
}
