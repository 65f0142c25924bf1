//! The words that tell a draft from its siblings.

use std::collections::BTreeMap;

use super::Code;
use super::draft::{Draft, Label};
use super::graph::best;
use super::naming::title_case;
use super::vocabulary::{Vocabulary, Word};
use crate::projection::GroupingStyle;
use crate::text::words::{is_word, pieces, singular};

/// The words that are tried in a name.
const CANDIDATES: usize = 5;

pub struct Topic {
    /// The titles of its units, each with its share of the draft.
    titles: Vec<(Vec<Word>, f32)>,
    /// The most telling first.
    words: Vec<Word>,
}

impl Topic {
    /// A word tells more the more of a draft it covers and the less of the siblings.
    pub fn of_siblings<'a>(
        code: &Code<'a>,
        vocabulary: &mut Vocabulary<'a>,
        drafts: &[Draft],
        parent: &str,
    ) -> Vec<Self> {
        let mut topics: Vec<_> = drafts
            .iter()
            .map(|draft| Self { titles: titles(code, vocabulary, draft), words: Vec::new() })
            .collect();
        let coverages: Vec<_> =
            topics.iter().zip(drafts).map(|(topic, draft)| topic.coverage(code, draft)).collect();
        let mut everywhere = BTreeMap::<Word, f32>::new();
        for (&word, share) in coverages.iter().flatten() {
            *everywhere.entry(word).or_default() += share;
        }
        // A word that most siblings are full of, such as a library's prefix, names none of them.
        let is_common = |word: &Word| drafts.len() > 1 && everywhere[word] > 0.5 * drafts.len() as f32;
        for ((topic, coverage), draft) in topics.iter_mut().zip(coverages).zip(drafts) {
            let file = (draft.part.label == Label::Stretch).then(|| code.units[draft.part.members[0]].stem());
            let said =
                [Some(parent), draft.part.within.as_deref(), file].into_iter().flatten().flat_map(pieces);
            let said: Vec<_> = said.map(|word| singular(&word.to_lowercase()).into_owned()).collect();
            let mut scores: Vec<_> = coverage
                .into_iter()
                .map(|(word, share)| (word, vocabulary.text(word), share * (share / everywhere[&word])))
                .filter(|(word, text, _)| !is_common(word) && !said.iter().any(|said| said == text))
                .collect();
            scores.sort_by(|a, b| b.2.total_cmp(&a.2).then(a.1.cmp(b.1)));
            let readable = scores.into_iter().filter(|(_, text, _)| is_word(text));
            topic.words = readable.map(|(word, ..)| word).take(CANDIDATES).collect();
        }
        topics
    }

    /// The share of the draft that has each word in its title, and a little for one that it declares.
    fn coverage(&self, code: &Code, draft: &Draft) -> BTreeMap<Word, f32> {
        let mut coverage = BTreeMap::<Word, f32>::new();
        for (title, share) in &self.titles {
            for (at, &word) in title.iter().enumerate() {
                *coverage.entry(word).or_default() += if title[..at].contains(&word) { 0.0 } else { *share };
            }
        }
        for (&member, (_, share)) in
            draft.part.members.iter().zip(&self.titles).filter(|_| draft.part.label != Label::Stretch)
        {
            let body = &code.wordings[member].body;
            for &(word, weight) in body.iter().take(CANDIDATES) {
                *coverage.entry(word).or_default() += 0.3 * share * weight / body[0].1;
            }
        }
        coverage
    }

    fn share(&self, has: impl Fn(&[Word]) -> bool) -> f32 {
        self.titles.iter().filter(|(title, _)| has(title)).map(|(_, share)| share).sum()
    }

    /// Names made of its words, the best first.
    pub fn names(&self, vocabulary: &Vocabulary, style: GroupingStyle) -> Vec<String> {
        let Some((&first, others)) = self.words.split_first() else { return Vec::new() };
        let phrase = |words: &[Word]| {
            let text = words.iter().map(|&word| vocabulary.text(word)).collect::<Vec<_>>().join(" ");
            title_case(&if style == GroupingStyle::Business && words.len() == 1 {
                plural(text)
            } else {
                text
            })
        };
        let covered = self.share(|title| title.contains(&first));
        let pairs = others.iter().flat_map(|&other| [[first, other], [other, first]]);
        let in_a_row = pairs.map(|pair| (pair, self.share(|title| title.windows(2).any(|two| two == pair))));
        let in_a_row = best(in_a_row).filter(|&(_, share)| share > 0.0);
        let rest = others
            .iter()
            .map(|&other| (other, self.share(|title| title.contains(&other) && !title.contains(&first))));
        let second = best(rest).filter(|&(_, share)| covered < 0.5 && share > 0.4 * covered);

        let both = |other: Word| format!("{} and {}", phrase(&[first]), phrase(&[other]));
        let mut names = Vec::new();
        names.extend(
            in_a_row
                .filter(|&(_, share)| share >= 0.7 * covered && second.is_none())
                .map(|(pair, _)| phrase(&pair)),
        );
        names.extend(second.map(|(other, _)| both(other)));
        names.push(phrase(&[first]));
        names.extend(in_a_row.map(|(pair, _)| phrase(&pair)));
        names.extend(others.iter().map(|&other| both(other)));
        names
    }
}

/// Larger code has more say, but not so much that one file names a module of many.
fn titles<'a>(code: &Code<'a>, vocabulary: &mut Vocabulary<'a>, draft: &Draft) -> Vec<(Vec<Word>, f32)> {
    let mut titles: Vec<_> = if draft.part.label == Label::Stretch {
        let components = draft.components.iter().map(|&component| &code.analysis[component]);
        components
            .map(|code| (vocabulary.read(&code.declared.name), code.tokens as usize))
            .map(|(title, tokens)| (title, say(tokens)))
            .collect()
    } else {
        let members = draft.part.members.iter();
        members.map(|&member| (code.wordings[member].title.clone(), say(code.units[member].tokens))).collect()
    };
    let total: f32 = titles.iter().map(|(_, say)| say).sum();
    titles.iter_mut().for_each(|(_, say)| *say /= total);
    titles
}

fn say(tokens: usize) -> f32 {
    (tokens.max(1) as f32).sqrt()
}

/// The plural of a phrase that ends in a plain noun.
fn plural(phrase: String) -> String {
    let last = phrase.rsplit(' ').next().unwrap_or_default();
    let is_plain =
        !["s", "x", "ch", "sh", "ing", "ed", "al", "ly", "ity"].iter().any(|ending| last.ends_with(ending));
    let plural = crate::text::counted(2, last).split_off(2);
    if is_plain && is_word(&plural) {
        format!("{}{plural}", &phrase[..phrase.len() - last.len()])
    } else {
        phrase
    }
}
