//! Token counts in the `cl100k_base` encoding, and fitting text to a budget.

mod merge;
mod pieces;
mod slot;

use std::cell::RefCell;

use merge::Merger;

thread_local! {
    static MERGER: RefCell<Merger> = RefCell::new(Merger::new());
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
    MERGER.with_borrow_mut(|merger| {
        let (mut start, mut tokens) = (0, 0);
        while start < text.len() {
            let end = pieces::end_of_piece(text, start);
            let more = merger.tokens(&text.as_bytes()[start..end]);
            if tokens + more > budget {
                break;
            }
            (start, tokens) = (end, tokens + more);
        }
        (start, tokens)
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
    fn counts_equal_the_reference_implementation() {
        let fragments: Vec<_> = " |  |\t|\n|\r\n|\r|\u{b}|\u{1c}|\u{85}|\u{a0}|\u{3000}|'|'s|'LL|'ve|'ſ|re|a|Z|getAccountBalance|ACCT-CURR|\
            0|12345|٣|Ⅷ|½|é|e\u{301}|कि|日本語|🟢|\u{200d}|\0|(|);|==|*****|/|_|<|endoftext|>| the|ization"
            .split('|')
            .chain(["<|endoftext|>"])
            .collect();
        let reference = tiktoken_rs::cl100k_base().unwrap();
        let mut random = fastrand::Rng::with_seed(7);
        let mut texts = vec![include_str!("merge.rs").to_owned()];
        texts.extend(["a", " ", "=", "ab", "日", "\n "].map(|run| run.repeat(700)));
        for _ in 0..4_000 {
            let fragment = |_| match random.u8(..10) {
                0 => random.char('\0'..='\u{1ffff}').to_string(),
                1 => (0..random.u8(1..40)).map(|_| random.lowercase()).collect(),
                _ => fragments[random.usize(..fragments.len())].to_owned(),
            };
            texts.push((0..texts.len() % 14).map(fragment).collect());
        }
        for text in texts {
            assert_eq!(count(&text), reference.encode_ordinary(&text).len(), "{text:?}");
        }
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
