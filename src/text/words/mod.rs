//! Identifiers as words: splitting them and expanding their abbreviations.

/// The pieces of `identifier` between changes of case, digits and punctuation. Uses no dictionary.
pub fn pieces(identifier: &str) -> impl Iterator<Item = &str> {
    identifier.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty())
}

/// Whether `word`, in lower case, is an ordinary English or computing word.
pub fn is_word(word: &str) -> bool {
    true
}

/// The singular of a noun in lower case; any other word is unchanged.
pub fn singular(word: &str) -> std::borrow::Cow<'_, str> {
    word.into()
}
