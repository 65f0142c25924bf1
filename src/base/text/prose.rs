//! The English in comments: where its first sentence ends, and whether it is only a licence.

/// Up to and with the first full stop that ends a sentence. `text` is on one line.
pub fn first_sentence(text: &str) -> &str {
    let is_end = |&at: &usize| {
        !["e.g", "i.e", " vs", " no", "incl", "approx"].iter().any(|short| text[..at].ends_with(short))
    };
    text.match_indices(". ").map(|(at, _)| at).find(is_end).map_or(text, |at| &text[..=at])
}

/// The first sentence of a comment on `name`, without its tags. Empty if it only repeats the name,
/// or is a reminder.
pub fn purpose<'a>(comment: &'a str, name: &str) -> &'a str {
    const FRAME: [&str; 6] = ["the", "a", "an", "class", "interface", "enum"];
    let untagged = if comment.starts_with('@') { "" } else { comment.split(" @").next().unwrap_or(comment) };
    let (sentence, name) = (first_sentence(untagged).trim(), name.to_lowercase());
    let mut words = sentence.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    let says_more = words.any(|word| !name.contains(&word) && !FRAME.contains(&word.as_str()));
    let is_reminder = ["TODO", "FIXME", "XXX"].iter().any(|mark| sentence.starts_with(mark));
    if says_more && !is_reminder { sentence } else { "" }
}

/// What legal notices say, in lower case. Each is marked with whether a notice may open with it. The
/// others, such as "warrant", are also words of a business.
const LICENCE_PHRASES: [(&str, bool); 13] = [
    ("copyright", true),
    ("spdx-", true),
    ("licensed under", true),
    ("licensed to", true),
    ("licensed materials", true),
    ("all rights reserved", true),
    ("free software", true),
    ("permission is hereby granted", true),
    ("warrant", false),
    ("redistribut", false),
    ("public license", false),
    ("apache license", false),
    ("license file", false),
];

/// Whether a comment is a legal notice, and not a description that mentions one.
pub fn is_licence(comment: &str) -> bool {
    let comment = comment.to_ascii_lowercase();
    let opening = comment.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '©');
    opening.starts_with("c) ")
        || opening.starts_with('©')
        || LICENCE_PHRASES.iter().any(|&(phrase, may_open)| may_open && opening.starts_with(phrase))
        || LICENCE_PHRASES.iter().filter(|(phrase, _)| comment.contains(phrase)).count() >= 2
}

/// Whether a legal notice may start on this line, in a box that it shares with a description.
pub fn starts_licence(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    LICENCE_PHRASES.iter().any(|&(phrase, may_open)| may_open && line.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abbreviation_ends_no_sentence() {
        assert_eq!(first_sentence("Fees, e.g. late ones. Runs nightly."), "Fees, e.g. late ones.");
        assert_eq!(first_sentence("No full stop"), "No full stop");
    }

    #[test]
    fn a_description_may_mention_a_legal_word() {
        assert!(is_licence("/* (c) 1999 Acme */") && is_licence("Acme. Copyright 1999, all rights reserved"));
        assert!(!is_licence("Prices a warranty") && !is_licence("Shows the copyright of a book"));
    }

    #[test]
    fn a_reminder_is_no_purpose() {
        assert_eq!(purpose("TODO move this elsewhere.", "Ledger"), "");
        assert_eq!(
            purpose("Keeps the books. TODO tidy up.", "Ledger").trim_end_matches('.'),
            "Keeps the books"
        );
    }
}
