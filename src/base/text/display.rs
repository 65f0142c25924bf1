//! Text on its way to a person.

use std::borrow::{Borrow, Cow};

use super::words::plural;

/// `text` with every control character but the line feed and the tab replaced by a visible one,
/// so that it cannot move the cursor, recolour or reorder a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| stand_in(c).is_none()) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| stand_in(c).unwrap_or(c)).collect()
}

fn stand_in(c: char) -> Option<char> {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\n' | '\t' => None,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        _ => None,
    }
}

/// "1 module", "3 modules", "2 entries".
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {}", plural(noun)) }
}

/// "A, B, C and 4 more", with at most `most` of them named.
pub fn first_few(names: &[impl Borrow<str>], most: usize) -> String {
    match names.split_at(names.len().min(most)) {
        (named, []) => named.join(", "),
        (named, rest) => format!("{} and {} more", named.join(", "), rest.len()),
    }
}

/// A count in at most four characters up to a billion: "950", "9.5k", "95k", "9.5M".
pub fn short_number(number: usize) -> String {
    match number {
        0..1_000 => number.to_string(),
        1_000..9_950 => format!("{:.1}k", number as f64 / 1e3),
        9_950..999_500 => format!("{:.0}k", number as f64 / 1e3),
        999_500..9_950_000 => format!("{:.1}M", number as f64 / 1e6),
        _ => format!("{:.0}M", number as f64 / 1e6),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_become_visible() {
        assert_eq!(printable("a\x1b[2Jb\u{9b}\u{202e}\tc\n"), "a␛[2Jb\u{fffd}\u{fffd}\tc\n");
    }

    #[test]
    fn nouns_agree_with_their_count() {
        let shown = [(1, "entry"), (2, "entry"), (0, "key"), (2, "batch")].map(|(n, noun)| counted(n, noun));
        assert_eq!(shown, ["1 entry", "2 entries", "0 keys", "2 batches"]);
    }

    #[test]
    fn numbers_stay_short() {
        let shown = [950, 9_540, 9_960, 999_600, 12_000_000].map(short_number);
        assert_eq!(shown, ["950", "9.5k", "10k", "1.0M", "12M"]);
    }
}
