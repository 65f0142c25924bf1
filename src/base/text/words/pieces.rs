//! Cuts an identifier where its own spelling shows a boundary.

use compact_str::CompactString;

/// `text` in lower case. Nearly all names are ASCII, which takes no tables.
pub fn lower(text: &str) -> CompactString {
    if !text.is_ascii() {
        return CompactString::from_str_to_lowercase(text);
    }
    let mut word = CompactString::new(text);
    word.make_ascii_lowercase();
    word
}

/// The pieces of `identifier` between changes of case, digits and punctuation. Uses no dictionary.
pub fn pieces(identifier: &str) -> impl Iterator<Item = &str> {
    let mut rest = identifier;
    std::iter::from_fn(move || {
        let start = rest.find(char::is_alphanumeric)?;
        let (piece, after) = rest[start..].split_at(first_piece_length(&rest[start..]));
        rest = after;
        Some(piece)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Upper,
    /// Also the letters of scripts that have no case.
    Lower,
    Digit,
    Other,
}

fn class(c: char) -> Class {
    match c {
        'a'..='z' | '\u{300}'..='\u{36f}' => Class::Lower,
        'A'..='Z' => Class::Upper,
        _ if c.is_numeric() => Class::Digit,
        _ if c.is_uppercase() => Class::Upper,
        _ if c.is_alphabetic() => Class::Lower,
        _ => Class::Other,
    }
}

fn first_piece_length(text: &str) -> usize {
    let mut classes = text.char_indices().map(|(at, c)| (at, class(c)));
    let Some((mut last_at, mut last)) = classes.next() else { return 0 };
    for (at, next) in classes {
        match (last, next) {
            (Class::Upper, Class::Lower) if last_at == 0 => {}
            // `URLs` is a plural, while `XMLFile` has a word that starts with its last capital.
            (Class::Upper, Class::Lower)
                if is_plural_ending(&text[at..]) && !text[..at].ends_with(['I', 'A']) =>
            {
                return at + 1;
            }
            (Class::Upper, Class::Lower) => return last_at,
            _ if last == next => {}
            _ => return at,
        }
        (last_at, last) = (at, next);
    }
    text.len()
}

fn is_plural_ending(text: &str) -> bool {
    text.strip_prefix('s').is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    #[test]
    fn case_digits_and_punctuation_are_boundaries() {
        let split = |identifier| super::pieces(identifier).collect::<Vec<_>>().join(" ");
        assert_eq!(split("__parseXMLFile2-go"), "parse XML File 2 go");
        assert_eq!(split("allURLsSeen"), "all URLs Seen");
        assert_eq!(split("größeÄnderung_名前"), "größe Änderung 名前");
        assert_eq!(split("$--"), "");
    }
}
