//! The built-in abbreviations and acronyms.

use std::sync::LazyLock;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexicon::data_lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dictionary {
    General,
    Finance,
    Insurance,
    Mainframe,
}

impl Dictionary {
    const ALL: [Self; 4] = [Self::General, Self::Finance, Self::Insurance, Self::Mainframe];

    pub fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::Finance => "finance",
            Self::Insurance => "insurance",
            Self::Mainframe => "mainframe",
        }
    }

    fn text(self) -> &'static str {
        match self {
            Self::General => include_str!("lists/general.txt"),
            Self::Finance => include_str!("lists/finance.txt"),
            Self::Insurance => include_str!("lists/insurance.txt"),
            Self::Mainframe => include_str!("lists/mainframe.txt"),
        }
    }
}

/// How often a short form has this meaning, least often first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    /// Only where the code around it agrees.
    Possible,
    Even,
    Usual,
    Sure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expansion {
    pub long: &'static str,
    pub sureness: Sureness,
    pub dictionary: Dictionary,
}

static EXPANSIONS: LazyLock<FxHashMap<&str, Vec<Expansion>>> = LazyLock::new(|| {
    const MARKS: [(&str, Sureness); 3] =
        [("??", Sureness::Even), ("?", Sureness::Usual), ("!", Sureness::Possible)];
    let mut expansions = FxHashMap::<_, Vec<_>>::default();
    for dictionary in Dictionary::ALL {
        for (long, shorts) in data_lines(dictionary.text()).filter_map(|line| line.split_once(':')) {
            for short in shorts.split_ascii_whitespace() {
                let marked =
                    MARKS.iter().find_map(|(mark, sureness)| Some((short.strip_suffix(mark)?, *sureness)));
                let (short, sureness) = marked.unwrap_or((short, Sureness::Sure));
                expansions.entry(short).or_default().push(Expansion { long, sureness, dictionary });
            }
        }
    }
    expansions
});

/// What the dictionaries say that `short` may stand for. It is in lower case, and two words in a
/// row are joined by a hyphen.
pub fn expansions(short: &str) -> &'static [Expansion] {
    EXPANSIONS.get(short).map_or(&[], Vec::as_slice)
}

/// Whether `word` is an ordinary word that is not also a usual short form, as `numb` and `temp` are.
pub fn is_spelled_out(word: &str) -> bool {
    super::is_word(word) && !is_usual_short_form(word)
}

/// Whether `word` is an abbreviation in any kind of code, more often than not.
pub fn is_usual_short_form(word: &str) -> bool {
    let is_usual =
        |sense: &Expansion| sense.sureness >= Sureness::Usual && sense.dictionary == Dictionary::General;
    expansions(word).iter().any(is_usual)
}

/// The usual spelling of a known acronym, given in lower case.
pub fn acronym(word: &str) -> Option<&'static str> {
    static ACRONYMS: LazyLock<FxHashMap<CompactString, &str>> = LazyLock::new(|| {
        let spellings = data_lines(include_str!("lists/acronyms.txt")).flat_map(str::split_ascii_whitespace);
        spellings.map(|spelling| (CompactString::from_str_to_lowercase(spelling), spelling)).collect()
    });
    ACRONYMS.get(word).copied()
}

/// Whether `word` is a word or a sure abbreviation of finance or insurance.
pub fn is_business_word(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let mut words = FxHashSet::default();
        for (short, senses) in EXPANSIONS.iter() {
            let of_business =
                |sense: &&Expansion| matches!(sense.dictionary, Dictionary::Finance | Dictionary::Insurance);
            for sense in senses.iter().filter(of_business).filter(|sense| !super::is_technical(sense.long)) {
                words.insert(sense.long);
                words.extend((sense.sureness == Sureness::Sure).then_some(short));
            }
        }
        words
    });
    WORDS.contains(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_gives_short_forms_in_lower_case() {
        for line in Dictionary::ALL.into_iter().flat_map(|dictionary| data_lines(dictionary.text())) {
            let (_, shorts) = line.split_once(": ").expect(line);
            assert!(
                shorts.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | ' ' | '-' | '?' | '!')),
                "{line}"
            );
        }
    }

    #[test]
    fn a_short_form_keeps_all_its_senses() {
        let senses: Vec<_> = expansions("curr").iter().map(|sense| (sense.long, sense.sureness)).collect();
        assert_eq!(senses, [("current", Sureness::Sure), ("currency", Sureness::Possible)]);
    }
}
