//! A rule's regular expressions, in Python's style.

use std::ops::Range;

/// The group that marks the words at fault. Without it, the whole match does.
const FAULT: &str = "fault";
/// Counts steps and not time, so a slow pattern gives up at the same place on every machine.
const BACKTRACK_LIMIT: usize = 200_000;

#[derive(Debug)]
pub enum Pattern {
    /// Runs in linear time, and is much the faster.
    Plain(regex::Regex),
    /// Has look-arounds or back-references.
    Backtracking(fancy_regex::Regex),
}

impl Pattern {
    /// Ignores case, unless the pattern asks for capitals with `A-Z`.
    pub fn new(source: &str) -> Result<Self, String> {
        let ignore_case = !source.contains("A-Z") || source.contains("a-zA-Z") || source.contains("A-Za-z");
        if let Ok(plain) = regex::RegexBuilder::new(source).case_insensitive(ignore_case).build() {
            return Ok(Self::Plain(plain));
        }
        let mut builder = fancy_regex::RegexBuilder::new(source);
        let built = builder.case_insensitive(ignore_case).backtrack_limit(BACKTRACK_LIMIT).seek(true).build();
        built.map(Self::Backtracking).map_err(|error| error.to_string())
    }

    /// Where it finds fault in `text`.
    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        match self {
            Self::Plain(regex) if !regex.is_match(text) => Vec::new(),
            Self::Plain(regex) => regex
                .captures_iter(text)
                .filter_map(|groups| Some(groups.name(FAULT).or(groups.get(0))?.range()))
                .collect(),
            Self::Backtracking(regex) => regex
                .captures_iter(text)
                .map_while(Result::ok)
                .filter_map(|groups| Some(groups.name(FAULT).or(groups.get(0))?.range()))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
        Pattern::new(pattern).unwrap().spans(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn python_syntax_works() {
        assert_eq!(marked(r"(?<!niet )\bgeldig(?! tot)", "niet geldig, geldig tot, GELDIG"), ["GELDIG"]);
        assert_eq!(marked(r"\b(?P<w>\w+) (?P=w)\b", "één één twee"), ["één één"]);
        assert_eq!(marked(r"eind\Z", "eind eind"), ["eind"]);
    }

    #[test]
    fn a_range_of_capitals_means_capitals() {
        assert_eq!(marked(r"\b[A-Z]{2,}\b", "het OM zelf"), ["OM"]);
    }

    #[test]
    fn a_pattern_that_explodes_gives_up() {
        assert_eq!(marked(r"^(a+)+\1(?=b)", &"a".repeat(200)), [""; 0]);
    }
}
