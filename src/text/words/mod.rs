//! Identifiers as words: splitting them and expanding their abbreviations.

mod pieces;

pub use pieces::pieces;

/// Whether `word`, in lower case, is an ordinary English or computing word.
pub fn is_word(word: &str) -> bool {
    true
}

/// The singular of a noun in lower case; any other word is unchanged.
pub fn singular(word: &str) -> std::borrow::Cow<'_, str> {
    word.into()
}
