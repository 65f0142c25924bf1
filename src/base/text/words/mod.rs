//! Identifiers as words: splitting them and expanding their abbreviations. The lists that this
//! draws on are in `lists/`, with their sources.

mod dictionaries;
mod lexicon;
mod pieces;
mod shortening;
mod split;

pub use dictionaries::{
    Dictionary, Expansion, Sureness, acronym, expansions, is_business_word, is_spelled_out,
    is_usual_short_form,
};
pub use lexicon::{
    common_words_like, is_built_word, is_filler, is_technical, is_word, look_up, plural, singular, verb_of,
};
pub use pieces::pieces;
pub use shortening::{abbreviates, plainly_abbreviates, spelled_from};
pub use split::{Vocabulary, marked_pieces, split_anyway, split_run};
