//! The embedded list of words and their frequencies.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

const LIST: &str = include_str!("lists/frequencies.txt");

/// What the list says of a word or fragment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Known {
    /// The negative logarithm of its share among the pieces of identifiers.
    pub rarity: u8,
    /// False for a fragment such as `ioctl` or `ptr`.
    pub is_word: bool,
}

static LEXICON: LazyLock<FxHashMap<&str, Known>> = LazyLock::new(|| {
    let mut lexicon = FxHashMap::with_capacity_and_hasher(LIST.len() / 8, FxBuildHasher);
    let mut known = Known::default();
    for line in data_lines(LIST) {
        if let Some((kind, rarity)) = line.strip_prefix("= ").and_then(|group| group.split_once(' ')) {
            known = Known { rarity: rarity.parse().unwrap_or(u8::MAX), is_word: kind == "word" };
        } else {
            lexicon.extend(line.split_ascii_whitespace().map(|word| (word, known)));
        }
    }
    lexicon
});

pub(super) fn data_lines(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().filter(|line| !line.starts_with('#'))
}

pub fn look_up(word: &str) -> Option<Known> {
    LEXICON.get(word).copied()
}

/// The list's own copy of `word`, if it is listed as a word.
pub(super) fn listed_word(word: &str) -> Option<(&'static str, Known)> {
    LEXICON.get_key_value(word).filter(|(_, known)| known.is_word).map(|(word, known)| (*word, *known))
}

pub(super) fn words_starting_with(initial: u8) -> impl Iterator<Item = (&'static str, Known)> {
    let words = LEXICON.iter().filter(move |(word, known)| known.is_word && word.as_bytes()[0] == initial);
    words.map(|(word, known)| (*word, *known))
}

/// Whether `word`, in lower case, is an ordinary English or computing word.
pub fn is_word(word: &str) -> bool {
    look_up(word).map_or_else(|| derived_from(word).is_some(), |known| known.is_word)
}

/// Whether `word` is built on a listed one, although the list may have it only as a fragment:
/// `submenu`, `invoker`, `swappable`.
pub fn is_built_word(word: &str) -> bool {
    const PREFIXES: [&str; 5] = ["multi", "non", "pre", "re", "sub"];
    let doubled = || {
        let stem = ["able", "ed", "er", "ing"].iter().find_map(|suffix| word.strip_suffix(suffix))?;
        matches!(stem.as_bytes(), [.., a, b] if a == b && a.is_ascii()).then(|| &stem[..stem.len() - 1])
    };
    let mut stems = PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix)).chain(doubled());
    word.len() > 5 && (derived_from(word).is_some() || stems.any(|stem| stem.len() > 3 && is_word(stem)))
}

/// The listed word from which an unlisted one is regularly formed: `hashable`, `unescape`.
pub(super) fn derived_from(word: &str) -> Option<Known> {
    const SUFFIXES: [&str; 18] = [
        "s", "es", "ed", "er", "ers", "or", "ors", "ing", "able", "ize", "izer", "ized", "ization", "ly",
        "ness", "ment", "ity", "al",
    ];
    let listed = |stem: &str| look_up(stem).filter(|known| known.is_word && stem.len() > 3);
    let without_suffix = SUFFIXES.iter().find_map(|suffix| {
        let stem = word.strip_suffix(suffix)?;
        let dropped_e = suffix.starts_with(['a', 'e', 'i', 'o']);
        listed(stem).or_else(|| listed(&compact_str::format_compact!("{stem}e")).filter(|_| dropped_e))
    });
    let with_y = || {
        let stem = word.strip_suffix("ies").or_else(|| word.strip_suffix("ied"))?;
        listed(&compact_str::format_compact!("{stem}y"))
    };
    without_suffix
        .or_else(with_y)
        .or_else(|| ["un", "re", "de"].iter().find_map(|prefix| listed(word.strip_prefix(prefix)?)))
}

/// The verb from which a noun is formed, unless it is much the rarer: `renew` for `renewal`.
pub fn verb_of(noun: &str) -> Option<String> {
    const ENDINGS: [(&str, &str); 4] = [("ation", "ate"), ("ation", "e"), ("wal", "w"), ("val", "ve")];
    let rarest = look_up(noun)?.rarity + 2;
    let mut verbs =
        ENDINGS.iter().filter_map(|(ending, verb)| Some(format!("{}{verb}", noun.strip_suffix(ending)?)));
    verbs.find(|verb| {
        verb.len() > 4 && look_up(verb).is_some_and(|known| known.is_word && known.rarity <= rarest)
    })
}

/// The plural of a noun in lower case.
pub fn plural(word: &str) -> String {
    match (
        word.strip_suffix("is"),
        word.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])),
    ) {
        (Some(stem), _) => format!("{stem}es"),
        (_, Some(stem)) => format!("{stem}ies"),
        _ if word.ends_with(['s', 'x']) || word.ends_with("ch") || word.ends_with("sh") => {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}

/// The singular of a noun in lower case; any other word is unchanged.
pub fn singular(word: &str) -> Cow<'_, str> {
    const NOT_PLURALS: [&str; 12] =
        ["alias", "always", "as", "does", "has", "its", "news", "series", "savings", "sales", "was", "yes"];
    let Some(stem) = word.strip_suffix('s').filter(|stem| stem.len() > 1) else {
        return if word == "children" { "child" } else { word }.into();
    };
    if stem.ends_with(['s', 'u', 'i']) && word != "menus" || NOT_PLURALS.contains(&word) {
        return word.into();
    }
    let is_listed = |word: &str| look_up(word).is_some_and(|known| known.is_word);
    let hissing =
        stem.strip_suffix('e').filter(|stem| stem.ends_with(['s', 'x', 'z', 'h']) && is_listed(stem));
    match (stem.strip_suffix("ie").map(|root| format!("{root}y")), hissing) {
        (Some(with_y), _) if is_listed(&with_y) => with_y.into(),
        (_, Some(root)) if root.ends_with("ss") || !is_listed(stem) => root.into(),
        _ if look_up(stem).is_some() || look_up(word).is_none() => stem.into(),
        _ => word.into(),
    }
}

/// Whether `word`, in lower case and singular, belongs to programming and not to any business.
pub fn is_technical(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        data_lines(include_str!("lists/technical.txt")).flat_map(str::split_ascii_whitespace).collect()
    });
    WORDS.contains(word)
}

/// Whether `word`, in lower case and singular, is something that organisations keep records of.
pub fn is_record_word(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        data_lines(include_str!("lists/records.txt")).flat_map(str::split_ascii_whitespace).collect()
    });
    WORDS.contains(word)
}

/// Whether `word`, in lower case, only joins other words.
pub fn is_filler(word: &str) -> bool {
    const WORDS: [&str; 27] = [
        "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "given", "if", "in", "into", "is",
        "it", "its", "of", "on", "or", "s", "that", "the", "this", "to", "which", "with",
    ];
    WORDS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_told_from_fragments() {
        assert_eq!(
            ["balance", "servlet", "hashable", "acct", "zzq"].map(is_word),
            [true, true, true, false, false]
        );
    }

    #[test]
    fn plurals_become_singular() {
        let words =
            ["orders", "policies", "addresses", "taxes", "cases", "caches", "cookies", "status", "ids"];
        let expected = ["order", "policy", "address", "tax", "case", "cache", "cookie", "status", "id"];
        assert_eq!(words.map(singular), expected);
    }

    #[test]
    fn nouns_become_plural() {
        let expected = ["hashes", "buys", "policies", "taxes", "bases"];
        assert_eq!(["hash", "buy", "policy", "tax", "basis"].map(plural), expected);
    }
}
