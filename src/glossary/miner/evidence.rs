//! Where a term's name and definition came from.

use super::candidates::Source;
use super::comments::Agreement;
use super::hints::{Hint, HintKind};
use super::meaning::Part;
use super::reader::Interpretation;
use crate::facts::Analysis;
use crate::glossary::declarations::{Place, declaration};
use crate::glossary::entry::Confidence;

#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// "comment", "screen label", "dictionary".
    pub kind: &'static str,
    pub text: String,
    pub place: Option<Place>,
    pub confidence: Confidence,
}

impl Evidence {
    pub(super) fn new(kind: &'static str, text: String, place: Option<Place>, chance: f32) -> Self {
        Self { kind, text, place, confidence: Confidence::estimate(chance) }
    }
}

/// What the code says about the term, then how each short form was read, then its declaration.
pub fn of_reading(analysis: &Analysis, identifier: &str, read: &Interpretation) -> Vec<Evidence> {
    let hints = (0..read.hints.len()).filter_map(|at| hint(read, at));
    let parts = read.parts.iter().filter(|_| read.named_by.is_none());
    let parts = parts.filter_map(|part| short_form(part, &read.hints));
    let declared = read.sites.first().map(|&site| declaration(analysis, site));
    let declared =
        declared.map(|declared| Evidence::new("declaration", declared.text, Some(declared.place), 1.0));
    hints.chain(prefix(identifier, read)).chain(parts).chain(declared).collect()
}

/// A type, an owner or a move is evidence only if it spelled something out.
fn hint(read: &Interpretation, at: usize) -> Option<Evidence> {
    let Hint { kind, text, place, is_pasted, is_partial, document, .. } = &read.hints[at];
    if let Some(source) = document {
        return Some(Evidence::new(kind.as_str(), format!("{text} ({source})"), None, 0.8));
    }
    let is_used = read.parts.iter().any(|part| matches!(part.source, Source::Hint(used) if used == at));
    let is_first_comment = read.hints.iter().position(|hint| hint.kind == HintKind::Comment) == Some(at);
    let (name, chance) = match kind {
        HintKind::Comment if *is_pasted => ("pasted comment", 0.2),
        HintKind::Comment if *is_partial => ("comment on one declaration", 0.4),
        HintKind::Comment if is_first_comment && read.agreement == Some(Agreement::NamesAnother) => {
            ("unrelated comment", 0.5)
        }
        HintKind::Label => (kind.as_str(), 0.9),
        HintKind::Comment | HintKind::Document | HintKind::Column | HintKind::Descriptor => {
            (kind.as_str(), 0.8)
        }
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
        Source::Learned(learned) => {
            ("elsewhere in the code", format!("{reading}: {}", learned.example), Some(learned.place))
        }
        Source::Dictionary(dictionary) => ("dictionary", format!("{reading} ({})", dictionary.name()), None),
        Source::Explained(passage) => ("spelled out", format!("{reading} ({})", passage.source), None),
        Source::Initials => ("initials", format!("{reading}, which this system often says"), None),
        Source::Companion => ("same neighbour", format!("{reading}, as this system often writes it"), None),
        Source::Restored => ("guess", reading, None),
        Source::Unexplained => ("unexplained", part.text.to_string(), None),
    };
    Some(Evidence::new(kind, text, place, part.chance))
}
