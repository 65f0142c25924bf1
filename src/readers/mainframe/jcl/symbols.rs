//! Symbols such as `&HLQ`.

use compact_str::CompactString;

use crate::readers::mainframe::facts::Symbols;
use crate::readers::mainframe::token::take_while;

/// `text` with each symbol replaced from the first table that has it. Unknown symbols stay.
pub fn substitute(text: &str, tables: &[&Symbols]) -> CompactString {
    const LONGEST_VALUE: usize = 255;
    let (mut result, mut rest) = (CompactString::default(), text);
    while let Some((before, after)) = rest.split_once('&').filter(|_| result.len() < LONGEST_VALUE) {
        result.push_str(before);
        let (name, after_name) = take_while(after, |c| c.is_ascii_alphanumeric() || "@#$".contains(c));
        match tables.iter().find_map(|table| table.get(name)).filter(|_| !result.ends_with('&')) {
            Some(value) => {
                result.push_str(&value[..value.floor_char_boundary(LONGEST_VALUE)]);
                rest = after_name.strip_prefix('.').unwrap_or(after_name);
            }
            None => {
                result.push('&');
                rest = after;
            }
        }
    }
    result + rest
}
