//! The apostrophe that keeps a spreadsheet from running or converting a CSV cell.
//!
//! Text that already looks guarded is guarded again, so that [`unguarded`] gives it back whole.

const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

pub fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(FORMULA_STARTS)
}

/// Whether a spreadsheet would turn `text` into a number, a date or a truth value: `007`, `DEC-1`.
pub fn would_be_converted(text: &str) -> bool {
    let text = text.trim_start_matches('\'').to_lowercase();
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_numeric =
        |word: &str| word == "e" || word.len() > 2 && MONTHS.iter().any(|month| month.starts_with(word));
    let is_number = text.contains(|c: char| c.is_ascii_digit()) && words.all(is_numeric);
    text == "true" || text == "false" || is_number && text.starts_with(char::is_alphanumeric)
}

/// The text that was given for this cell.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|text| looks_like_formula(text) || would_be_converted(text))
        .unwrap_or(cell)
}
