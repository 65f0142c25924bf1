//! The names in a code span, and the words of source that count as a mention of one.

use rustc_hash::FxHashSet;

const ACCESSORS: [&str; 3] = ["get", "set", "is"];

/// A code span that reads as one name or path: `Order.total(a, b)`, `WS-ID`, `src/a.py`.
pub fn name_in(span: &str) -> Option<&str> {
    let called = span.strip_suffix(')').and_then(|call| call.split_once('(')).map(|(name, _)| name);
    let name = called.unwrap_or(span).trim_start_matches("./");
    let is_name = name.chars().all(|c| is_word_char(c) || matches!(c, '.' | '/' | ':' | '#'))
        && name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && name.contains(char::is_alphabetic)
        && !name.contains("://")
        && !name.contains("...");
    is_name.then_some(name)
}

/// The last part of `a.B.c`, `B#c` or `B::c`, with the one before it.
pub fn qualified(name: &str) -> (Option<&str>, &str) {
    let mut parts = name.rsplit(['.', ':', '#']).filter(|part| !part.is_empty());
    let last = parts.next().unwrap_or(name);
    (parts.next(), last)
}

/// Whether no language of people has such a word: `ordAmt`, `WS-ID`, `CBTRN02C`.
pub fn looks_like_code(word: &str) -> bool {
    let has_hump = word.chars().zip(word.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase());
    let is_capitals = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    has_hump || word.contains('_') || is_capitals && word.contains(|c: char| c == '-' || c.is_ascii_digit())
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '$')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c| !is_word_char(c)).map(|word| word.trim_matches('-'));
    words.filter(|word| word.contains(char::is_alphabetic))
}

/// A paragraph's name without the number that orders it: `9000-A-FILE-CLOSE` is `FILE-CLOSE`.
pub fn without_number(mut name: &str) -> &str {
    while let Some((first, rest)) = name.split_once('-')
        && (first.len() == 1 || first.contains(|c: char| c.is_ascii_digit()))
    {
        name = rest;
    }
    name
}

/// The property that a getter or a setter is named after, in its case.
pub fn property_of(name: &str) -> Option<&str> {
    let rest = ACCESSORS.iter().find_map(|accessor| name.strip_prefix(accessor))?;
    rest.starts_with(char::is_uppercase).then_some(rest)
}

/// The words of some source, in any case. A minus sign may be no part of a name, so a word with
/// hyphens counts by its pieces too.
#[derive(Default)]
pub struct Words(FxHashSet<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut all = Self::default();
        all.add(text);
        all
    }

    pub fn add(&mut self, text: &str) {
        for word in words(text) {
            for spelling in [word, without_number(word)].into_iter().chain(word.split(['-', '$'])) {
                self.0.insert(spelling.to_lowercase());
            }
        }
    }

    pub fn merged(mut self, mut other: Self) -> Self {
        if self.0.len() < other.0.len() {
            std::mem::swap(&mut self, &mut other);
        }
        self.0.extend(other.0);
        self
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(&word.to_lowercase())
    }

    /// Also through an accessor, or as the input or output field that a screen's map gives it.
    pub fn mentions(&self, name: &str) -> bool {
        let is_screen_field = || ["i", "o"].iter().any(|suffix| self.has(&format!("{name}{suffix}")));
        self.has(name)
            || ACCESSORS.iter().any(|accessor| self.has(&format!("{accessor}{name}")))
            || !name.contains(char::is_lowercase) && is_screen_field()
    }
}
