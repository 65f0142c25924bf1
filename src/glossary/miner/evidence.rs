//! Where a term's name and definition came from.

use super::Miner;
use super::comments::Bearing;
use super::hints::{Hint, HintKind};
use super::meaning::{Part, Source};
use super::reader::Interpretation;
use crate::glossary::declarations::declaration;
use crate::glossary::{Confidence, Place};

#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// "comment", "screen label", "dictionary".
    pub kind: &'static str,
    pub text: String,
    pub place: Option<Place>,
    pub confidence: Confidence,
}

impl Evidence {
    fn new(kind: &'static str, text: String, place: Option<Place>, chance: f32) -> Self {
        Self { kind, text, place, confidence: Confidence::estimate(chance) }
    }
}

impl Miner {
    /// What the code says about the term, then how each short form was read, then its declaration.
    pub fn evidence(&self, identifier: &str) -> Vec<Evidence> {
        let read = self.reader().read(identifier);
        let hints = (0..read.hints.len()).filter_map(|at| hint(&read, at));
        let parts = read
            .parts
            .iter()
            .filter(|_| read.named_by.is_none())
            .filter_map(|part| short_form(part, &read.hints));
        let declared = read.sites.first().map(|&site| declaration(&self.analysis, site));
        let declared =
            declared.map(|declared| Evidence::new("declaration", declared.text, Some(declared.place), 1.0));
        hints.chain(prefix(identifier, &read)).chain(parts).chain(declared).collect()
    }
}

/// A type, an owner or a move is evidence only if it spelled something out.
fn hint(read: &Interpretation, at: usize) -> Option<Evidence> {
    let Hint { kind, text, place, is_pasted, .. } = &read.hints[at];
    let is_used = read.parts.iter().any(|part| matches!(part.source, Source::Hint(used) if used == at));
    let is_first_comment = read.hints.iter().position(|hint| hint.kind == HintKind::Comment) == Some(at);
    let (name, chance) = match kind {
        HintKind::Comment if *is_pasted => ("pasted comment", 0.2),
        HintKind::Comment if is_first_comment && read.bearing == Some(Bearing::Disagrees) => {
            ("unrelated comment", 0.5)
        }
        HintKind::Label => (kind.as_str(), 0.9),
        HintKind::Comment | HintKind::Column | HintKind::Descriptor => (kind.as_str(), 0.8),
        HintKind::Type | HintKind::Moved | HintKind::Owner if is_used => (kind.as_str(), 0.7),
        HintKind::Type | HintKind::Moved | HintKind::Owner => return None,
    };
    Some(Evidence::new(name, text.clone(), Some(*place), chance))
}

fn prefix(identifier: &str, read: &Interpretation) -> Option<Evidence> {
    let dropped = identifier
        .strip_suffix(read.stem)
        .filter(|dropped| dropped.contains(char::is_alphanumeric) && !dropped.ends_with('.'))?;
    Some(Evidence::new("prefix", format!("{dropped} marks storage or a record, and is dropped"), None, 0.9))
}

fn short_form(part: &Part, hints: &[Hint]) -> Option<Evidence> {
    let reading = format!("{} = {}", part.short, part.text);
    let (kind, text, place) = match part.source {
        Source::Plain | Source::Acronym => return None,
        Source::Team => ("your abbreviations", reading, None),
        Source::Hint(at) => {
            ("abbreviation", format!("{reading} ({})", hints[at].kind.as_str()), Some(hints[at].place))
        }
        Source::Lesson(lesson) => {
            ("elsewhere in the code", format!("{reading}: {}", lesson.example), Some(lesson.place))
        }
        Source::Dictionary(dictionary) => ("dictionary", format!("{reading} ({})", dictionary.name()), None),
        Source::Guess => ("guess", reading, None),
        Source::Unexplained => ("unexplained", part.text.to_string(), None),
    };
    Some(Evidence::new(kind, text, place, part.chance))
}
