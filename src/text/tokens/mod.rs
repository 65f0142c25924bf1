//! Token counts in the `cl100k_base` encoding.

/// The number of tokens in `text`. Special tokens such as `<|endoftext|>` count as plain text.
pub fn count(text: &str) -> usize {
    text.len().div_ceil(4)
}

/// The beginning of `text` that fits in `budget` tokens: whole lines, unless the first is too long.
pub fn prefix(text: &str, budget: usize) -> &str {
    let fitting = |separator: char| {
        let mut left = Some(budget);
        let fits = |unit: &&str| {
            left = left.and_then(|left| left.checked_sub(count(unit)));
            left.is_some()
        };
        text.split_inclusive(separator).take_while(fits).map(str::len).sum::<usize>()
    };
    let lines = fitting('\n');
    // Stopping before one long line must not waste most of the budget.
    let end = if count(&text[..lines]) * 2 >= budget { lines } else { lines.max(fitting(' ')) };
    &text[..end.max(text.floor_char_boundary(budget))]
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
