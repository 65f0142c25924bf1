//! Words in lower case, and when two of them count as one.

use compact_str::CompactString;

use super::word_roles::is_neutral;
pub use crate::base::text::words::lower;
use crate::base::text::words::{is_filler, is_technical, pieces, singular};

pub type Word = CompactString;

pub fn lower_pieces(text: &str) -> impl Iterator<Item = Word> {
    pieces(text).map(lower)
}

/// The words by which two phrases are compared: in the singular, and without articles.
pub fn plain_words(phrase: &str) -> Vec<Word> {
    let words = lower_pieces(phrase).filter(|word| word != "the");
    let plain = |word: Word| match singular(&word).as_ref() {
        "identifier" => "id".into(),
        "expiry" => "expiration".into(),
        word => word.into(),
    };
    words.map(plain).collect()
}

/// Whether `word`, in the singular, could say something about a business.
pub fn is_telling(word: &str) -> bool {
    word.len() > 1 && word.contains(char::is_alphabetic) && !is_filler(word) && !is_technical(word)
}

/// Whether programmers use `word` and businesses do not.
pub fn is_only_technical(word: &str) -> bool {
    is_technical(word) && !is_neutral(word)
}

/// Whether two words differ only in their endings: `calculate` and `calculates`.
pub fn are_related(a: &str, b: &str) -> bool {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let (shorter, longer) = (a.len().min(b.len()), a.len().max(b.len()));
    a == b
        || shared >= 3
            && shared + 1 >= shorter.max(4)
            && longer - shared <= 3
            && (shared == shorter || shared > 4)
}
