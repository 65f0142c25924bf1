//! Data items, and the statements that copy and rename them.

use compact_str::{CompactString, format_compact};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Entry {
    Item(Item),
    Copy {
        name: CompactString,
        replacing: Vec<Replacement>,
    },
    /// A `REPLACE` statement, which holds until the next.
    Replace(Vec<Replacement>),
    /// Its value is words with a space between them: `12`, or `ROWS * 2`.
    Constant {
        name: CompactString,
        value: CompactString,
    },
    /// A 66 level, and the items at its two ends.
    Renames {
        member: u32,
        first: CompactString,
        last: CompactString,
    },
}

/// A data item that takes up storage.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Item {
    pub level: u8,
    pub name: CompactString,
    /// Its place among the component's members, unless it is folded into another.
    pub member: Option<u32>,
    pub picture: CompactString,
    pub usage: Option<Usage>,
    pub has_separate_sign: bool,
    pub is_synchronised: bool,
    /// Whether it has a clause that is not understood, so that its size is unknown.
    pub has_unknown_clause: bool,
    /// The most occurrences of a table, or the bounds of a NATURAL array, as written.
    pub occurs: CompactString,
    pub redefines: CompactString,
    /// The text that it holds at the start.
    pub value: CompactString,
    /// Whether it is stored: an item of the file section, a table's host structure or a NATURAL view.
    pub is_record: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    Display,
    Binary,
    /// `COMP-X`: as few bytes as hold the digits.
    Compact,
    Packed,
    /// `COMP-6`: packed, with no sign.
    UnsignedPacked,
    National,
    /// A size that needs no picture: pointers, floating point and NATURAL's formats.
    Bytes(u64),
}

/// One pair of a `REPLACING` phrase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub from: CompactString,
    pub to: CompactString,
    pub part: Part,
}

impl Replacement {
    /// Applies to one word every pair for a tag, and the first other pair that matches.
    pub fn apply(pairs: &[Self], word: &mut CompactString) {
        const LONGEST_NAME: usize = 128;
        for Self { from, to, part } in pairs.iter().filter(|pair| !pair.from.is_empty()) {
            let replaced = match part {
                _ if word.len().max(to.len()) > LONGEST_NAME => None,
                Part::Whole => (word == from).then(|| to.clone()),
                Part::Leading => word.strip_prefix(from.as_str()).map(|rest| format_compact!("{to}{rest}")),
                Part::Trailing => word.strip_suffix(from.as_str()).map(|rest| format_compact!("{rest}{to}")),
                Part::Anywhere => {
                    word.contains(from.as_str()).then(|| word.replace(from.as_str(), to).into())
                }
            };
            if let Some(replaced) = replaced {
                *word = replaced;
                if *part != Part::Anywhere {
                    return;
                }
            }
        }
    }
}

/// The part of a word that a replacement matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Whole,
    Leading,
    Trailing,
    /// A tag such as `:PREFIX:`, wherever it stands.
    Anywhere,
}
