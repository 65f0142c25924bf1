//! Every weight in the miner's guesses, and the arithmetic on them.

/// The score of one meaning of a short form, as a logarithm of its odds against "unexplained". A
/// meaning starts from the best reason to consider it, and gains from each thing that bears it out.
pub mod meaning {
    // Reasons to consider it.
    pub const WORD: f32 = 6.0;
    /// A common word that a list also has as a short form: `add`.
    pub const LISTED_WORD: f32 = 3.6;
    /// A less common one: `cat`.
    pub const RARE_LISTED_WORD: f32 = 2.4;
    /// A rare word of three letters, which is often short for something: `mod`.
    pub const RARE_SHORT_WORD: f32 = 1.4;
    /// A word that is more often a short form: `temp`.
    pub const USUALLY_SHORT_WORD: f32 = 0.3;
    /// Built on a word, as `submenu` is, or used as a word in this code's comments.
    pub const JARGON: f32 = 2.2;
    /// Programmers use it as it is: `ioctl`.
    pub const KNOWN_FRAGMENT: f32 = 1.0;
    pub const ACRONYM: f32 = 2.6;
    pub const TWO_LETTER_ACRONYM: f32 = 1.5;
    /// By how often a list says that it has this meaning: possible, even, usual, sure.
    pub const LISTED: [f32; 4] = [-0.2, 1.0, 1.8, 3.0];
    /// A restored word scores this, plus so much for each letter, less its cost.
    pub const RESTORED: f32 = 6.5;
    pub const RESTORED_PER_LETTER: f32 = 2.0;
    pub const RESTORED_AT_MOST: f32 = 3.0;
    /// A hint on the declaration itself that follows the name closely.
    pub const OWN_HINT_PLAIN_FIT: f32 = 4.4;
    pub const OWN_HINT: f32 = 2.8;
    /// The name of its owner, or of a field that it exchanges values with.
    pub const NEIGHBOUR_HINT_PLAIN_FIT: f32 = 2.6;
    pub const NEIGHBOUR_HINT: f32 = 1.4;
    /// A word somewhere in a hint.
    pub const LOOSE_HINT: f32 = 1.0;
    /// Spelled out beside other names: for the first, and for each doubling of their number.
    pub const LEARNED: f32 = 1.4;
    pub const LEARNED_PER_DOUBLING: f32 = 0.45;
    /// Times the share of those names that spell it out otherwise.
    pub const LEARNED_DISPUTED: f32 = -2.0;
    /// For two letters or a phrase, learned from one name.
    pub const LEARNED_BY_CHANCE: f32 = -1.8;
    /// A document or a comment explains it: "open item (OI)".
    pub const EXPLAINED: f32 = 3.6;
    /// The initials of a phrase that this system keeps using.
    pub const INITIALS: f32 = 1.6;
    /// The word with these letters that this system mostly writes beside the same neighbour.
    pub const COMPANION: f32 = 0.5;

    // What bears it out, or tells against it.
    pub const CONFIRMED_BY_CLOSE_HINT: f32 = 2.5;
    pub const CONFIRMED_BY_LOOSE_HINT: f32 = 1.2;
    /// Times the share of the other names that agree.
    pub const CONFIRMED_ELSEWHERE: f32 = 1.2;
    /// For each doubling of how often this code has the word in other spellings.
    pub const USED_PER_DOUBLING: f32 = 0.35;
    pub const MOST_DOUBLINGS: f32 = 6.0;
    /// This code has the word beside the same neighbour, in another spelling.
    pub const SAME_NEIGHBOUR: f32 = 2.0;
    pub const CONFIRMED_BY_COMPANION: f32 = 1.0;
    /// This code never has the word, and often has a business's meaning of the same short form.
    pub const NEVER_USED: f32 = -2.6;
    pub const TWO_LETTERS: f32 = -0.6;
    pub const BUSINESS_LIST_IN_BUSINESS: f32 = 0.3;
    pub const BUSINESS_LIST_ELSEWHERE: f32 = -1.0;
    /// Also for a business's meaning of an ordinary word.
    pub const MAINFRAME_LIST_ELSEWHERE: f32 = -2.5;
    pub const PLURAL: f32 = -0.2;
    pub const PLURAL_OF_TWO_LETTERS: f32 = -1.5;
    /// `realloc`.
    pub const PREFIXED: f32 = -1.0;
    /// Against its own score, or against the best listed meaning's if that is lower.
    pub const RESTORED_THOUGH_LISTED: f32 = -1.0;
    /// Most of this code's names are not English.
    pub const RESTORED_IN_OTHER_LANGUAGE: f32 = -3.0;
}

/// The chance that a word, or a whole name, is right.
pub mod chance {
    pub const WORD: f32 = 0.99;
    pub const NUMBER: f32 = 0.96;
    pub const LETTER: f32 = 0.62;
    /// A letter that is read as the word which the system writes in its place.
    pub const LETTER_BY_COMPANION: f32 = 0.78;
    pub const UNEXPLAINED: f32 = 0.35;
    /// The most for an expansion that this code bears out.
    pub const BORNE_OUT: f32 = 0.97;
    /// The most for one that rests on a list alone.
    pub const LIST_ALONE: f32 = 0.87;
    /// The most for a restored word that this code does not bear out.
    pub const RESTORED_ALONE: f32 = 0.78;
    /// The odds of a meaning that is not among the candidates.
    pub const UNFORESEEN: f32 = 0.4;
    pub const UNFORESEEN_FOR_FEW_LETTERS: f32 = 1.0;
    /// A word counts towards the system's subject from here.
    pub const SETTLED: f32 = 0.55;
    /// A name below this is cryptic: it founds no concept unless it is stored, and takes the name of
    /// a field that it exchanges values with.
    pub const READABLE: f32 = 0.45;

    // Factors.
    /// A reviewer may change a name whose every word is right.
    pub const KEPT: f32 = 0.96;
    pub const PREFIX_DROPPED: f32 = 0.98;
    /// The record's name was put before a bare word such as "date".
    pub const RECORD_NAME_ADDED: f32 = 0.85;
    /// A record's prefix of three letters may spell a word by chance, as `ARC` does for an archive.
    pub const PREFIX_READ_AS_WORD: f32 = 0.8;
    pub const ONLY_A_GENERAL_WORD: f32 = 0.6;
    pub const INCOMPLETE_NAME: f32 = 0.82;
    /// Nobody but its author has had to understand the name of a program or of its own field.
    pub const PRIVATE_NAME: f32 = 0.82;
    /// For each word that was cut out of a run of letters.
    pub const SPLIT: f32 = 0.975;
    pub const SPLIT_SHORT: f32 = 0.92;
    pub const FORCED_SPLIT: f32 = 0.75;
    pub const PASTED_COMMENT: f32 = 0.8;
    /// A few words that name something else, and a long comment that avoids the name's words.
    pub const OTHER_NAME_IN_COMMENT: f32 = 0.8;
    pub const UNRELATED_COMMENT: f32 = 0.93;
    /// The share of the doubt that a comment which agrees removes.
    pub const AGREEING_COMMENT: f32 = 0.2;

    // When a label or a description replaces the reading of an identifier.
    pub const OBSCURE: f32 = 0.55;
    pub const OBSCURE_SCREEN_FIELD: f32 = 0.7;
    pub const OBSCURE_MEMBER_NAME: f32 = 0.8;
    pub const NAMED_BY_LABEL: f32 = 0.76;
    pub const NAMED_BY_DESCRIPTION: f32 = 0.62;
    /// Below this, a name in capitals is a code, and its pieces only mislead.
    pub const CODE_BELOW: f32 = 0.2;
    pub const CODE: f32 = 0.15;
}

/// A concept's importance is the product of what it is, how much its words are this business's
/// own, how widely it is used, and how readable its name is.
pub mod importance {
    pub const STORED_ENTITY: f32 = 6.0;
    pub const STORED_FIELD: f32 = 3.6;
    pub const OTHER_ENTITY: f32 = 2.4;
    pub const SHARED_FIELD: f32 = 1.5;
    pub const LOCAL_FIELD: f32 = 1.1;
    pub const PROGRAM: f32 = 1.8;
    pub const OPERATION: f32 = 0.9;
    /// For words that say nothing of the business.
    pub const LEAST_WORDING: f32 = 0.15;
    /// For each word after the third.
    pub const LONG_NAME: f32 = 0.12;
    /// For each doubling of the components that use it, and of its uses.
    pub const PER_DOUBLING_OF_USERS: f32 = 0.25;
    pub const PER_DOUBLING_OF_USES: f32 = 0.2;
    pub const DEFINED: f32 = 1.15;
    /// The factor for a name with no confidence at all.
    pub const UNREADABLE: f32 = 0.3;
    /// The projection says that it is boilerplate, or part of a runtime library.
    pub const RUNTIME: f32 = 0.05;
    /// How much a name says about which words are the business's.
    pub const WORDS_OF_STORED_ENTITY: u32 = 30;
    pub const WORDS_OF_STORED_FIELD: u32 = 6;
    /// How specific a word is: a word of business, a rare or a common one, or a fragment.
    pub const BUSINESS_WORD: f32 = 1.0;
    pub const RARE_WORD: f32 = 0.85;
    pub const COMMON_WORD: f32 = 0.55;
    pub const FRAGMENT: f32 = 0.4;
}

/// Close to the logarithm and, unlike the system's, the same to the last bit on every machine.
pub fn log2(value: f32) -> f32 {
    let whole = (value as u32).max(1).ilog2();
    whole as f32 + value / (1_u32 << whole) as f32 - 1.0
}

/// Close to e to this power, and likewise the same on every machine.
pub fn odds(score: f32) -> f32 {
    (0..10).fold(1.0 + score / 1024.0, |power, _| power * power)
}
