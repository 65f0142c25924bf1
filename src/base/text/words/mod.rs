//! Identifiers as words: splitting them and expanding their abbreviations. The lists that this
//! draws on are in `lists/`, with their sources.

mod accessors;
mod dictionaries;
mod lexicon;
mod pieces;
mod restoring;
mod shortening;
mod split;

pub use accessors::{accessors, capitalised};
pub use dictionaries::{
    Dictionary, Sureness, acronym, expansions, is_business_word, is_spelled_out, is_usual_short_form,
};
pub use lexicon::{
    is_built_word, is_filler, is_record_word, is_technical, is_word, look_up, plural, singular, verb_of,
};
pub use pieces::{lower, pieces};
pub use restoring::{Restored, restorations};
pub use shortening::{abbreviates, plainly_abbreviates, spelled_from};
pub use split::{Vocabulary, marked_pieces, split_anyway, split_run};
