//! Data description entries.

use compact_str::{CompactString, format_compact};

use super::reader::{Division, Reader};
use super::reserved::is_reserved;
use crate::facts::{ClueKind, DataItem, FILLER, Lines, Member, MemberKind};
use crate::readers::mainframe::builder::upper;
use crate::readers::mainframe::facts::{Entry, Item, Usage};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

const RENAMES: u8 = 66;
const INDEPENDENT: u8 = 77;
const CONSTANT: u8 = 78;
const CONDITION: u8 = 88;
/// Words of clauses that are not reserved by every compiler.
const KNOWN_WORDS: &[&str] = &[
    FILLER,
    "BASED",
    "VOLATILE",
    "SIGNED",
    "UNSIGNED",
    "SYNCHRONISED",
    "TYPEDEF",
    "COMPUTATIONAL-6",
    "COMPUTATIONAL-X",
];

impl Reader<'_> {
    /// Reads the entry that starts here, if one does, and returns the position after it.
    pub fn data_item(&mut self, at: usize) -> Option<usize> {
        let written_level = level(self.tokens, at)?;
        let level = if self.tokens.text(at + 2) == "CONSTANT" { CONSTANT } else { written_level };
        let end = self.entry_end(at);
        let name = self.name(at + 1).unwrap_or(FILLER);
        let is_record = self.division == Division::FileSection;
        let mut item = Item { level, name: name.into(), is_record, ..Item::default() };
        let mut data = DataItem { level: written_level, ..DataItem::default() };
        let clauses = self.tokens[..end].tail(at + 1 + usize::from(self.name(at + 1).is_some()));
        read_clauses(clauses, &mut item, &mut data);
        let value = clauses.tail(clauses.skipping(0, &["CONSTANT", "IS", "GLOBAL", "AS", "VALUE"]));
        if level == CONSTANT && data.values.is_empty() {
            data.values.extend(value.first().map(|token| token.spelled().into()));
        }

        let lines = Lines { start: self.line(at), end: self.line(end - 1) };
        let parent = self.parent_of(level, lines.end);
        let has_picture = !item.picture.is_empty();
        let member = self.builder.add_member(Member {
            name: name.into(),
            kind: match level {
                CONDITION => MemberKind::Value,
                CONSTANT => MemberKind::Constant,
                _ => MemberKind::Field,
            },
            lines,
            type_name: if has_picture {
                format_compact!("PIC {}", item.picture)
            } else {
                CompactString::default()
            },
            doc: self.comments.remark(lines),
            parent,
            is_stored: false,
            data: Some(Box::new(data)),
        });
        match (level, parent) {
            (CONDITION, Some(field)) => {
                if !item.value.is_empty() {
                    let field = self.builder.member(field).name.clone();
                    self.builder.unit.conditions.push((item.name.clone(), field, upper(item.value.trim())));
                }
                self.conditions.insert(item.name);
            }
            (CONDITION, None) => _ = self.conditions.insert(item.name),
            (CONSTANT, _) => {
                let value = value.iter().map(|token| token.spelled()).collect::<Vec<_>>().join(" ");
                self.builder.unit.entries.push(Entry::Constant { name: item.name, value: value.into() });
            }
            (RENAMES, _) => {
                let through = (0..clauses.len()).find(|&at| matches!(clauses.text(at), "THRU" | "THROUGH"));
                let last = through.map_or(item.redefines.clone(), |at| clauses.text(at + 1).into());
                self.builder.unit.entries.push(Entry::Renames { member, first: item.redefines, last });
            }
            _ => {
                if let Some((_, records)) =
                    self.procedure.files.last_mut().filter(|_| is_record && level == 1)
                {
                    records.push(item.name.clone());
                }
                self.match_column(&mut item, lines.start);
                self.open_items.push((level, member));
                self.builder.unit.entries.push(Entry::Item(Item { member: Some(member), ..item }));
            }
        }
        Some(end)
    }

    /// An entry ends at its period, or, where that was lost, before the next entry or statement.
    fn entry_end(&self, start: usize) -> usize {
        let tokens = self.tokens;
        let ends = |&at: &usize| {
            tokens[at].kind == Kind::Period
                || matches!(tokens.text(at), "COPY" | "EXEC" | "PROCEDURE")
                || tokens[at - 1].line < tokens[at].line
                    && level(tokens, at).is_some()
                    && self.name(at + 1).is_some()
        };
        (start + 1..tokens.len()).find(ends).unwrap_or(tokens.len())
    }

    /// Closes the items that one of this level ends, and stretches the groups that hold it.
    fn parent_of(&mut self, level: u8, last_line: u32) -> Option<u32> {
        match level {
            CONDITION => {}
            CONSTANT => return None,
            INDEPENDENT => self.open_items.clear(),
            RENAMES => self.open_items.truncate(1),
            _ => self.open_items.retain(|&(open, _)| open < level),
        }
        for &(_, holder) in &self.open_items {
            self.builder.member(holder).lines.end = last_line;
        }
        let &(_, parent) = self.open_items.last()?;
        if level != CONDITION {
            self.builder.member(parent).kind = MemberKind::Type;
        }
        Some(parent)
    }

    /// The record after a `DECLARE TABLE` has one field for each column, in order.
    fn match_column(&mut self, item: &mut Item, line: u32) {
        match self.open_items.len() {
            0 => item.is_record |= !self.declared_columns.is_empty(),
            1 => {
                let column = self.declared_columns.pop().unwrap_or_default();
                self.builder.clue(&item.name, ClueKind::Column, &column, line);
            }
            _ => {}
        }
    }
}

fn level(tokens: &[Token], at: usize) -> Option<u8> {
    let digits =
        tokens.of_kind(at, Kind::Number).filter(|digits| digits.len() <= 2 && !digits.starts_with('+'));
    digits?
        .parse()
        .ok()
        .filter(|level| matches!(*level, 1..=49 | RENAMES | INDEPENDENT | CONSTANT | CONDITION))
}

fn read_clauses(tokens: &[Token], item: &mut Item, data: &mut DataItem) {
    let (mut at, mut expects_names) = (0, false);
    while at < tokens.len() {
        let keyword = tokens.text(at);
        // A word of the user's is expected after these. Elsewhere it is a clause that may change the size.
        let is_unknown =
            tokens.word(at).is_some_and(|word| !is_reserved(word) && !KNOWN_WORDS.contains(&word));
        item.has_unknown_clause |= is_unknown && !expects_names && usage(keyword).is_none();
        expects_names = expects_names
            && (is_unknown
                || matches!(keyword, "BY" | "KEY" | "ON" | "OF" | "IN" | "TO")
                || tokens.word(at).is_none())
            || matches!(
                keyword,
                "REDEFINES"
                    | "OCCURS"
                    | "DEPENDING"
                    | "INDEXED"
                    | "ASCENDING"
                    | "DESCENDING"
                    | "VALUE"
                    | "VALUES"
                    | "FALSE"
            );
        at = tokens.skipping(at + 1, &["IS", "ARE"]);
        match keyword {
            "PIC" | "PICTURE" => item.picture = tokens.of_kind(at, Kind::Verbatim).unwrap_or_default().into(),
            "REDEFINES" | "RENAMES" => {
                item.redefines = tokens.text(at).into();
                data.redefines = item.redefines.clone();
            }
            "OCCURS" => {
                let (least, is_range) = (tokens.text(at), tokens.text(at + 1) == "TO");
                let most = if is_range { tokens.text(at + 2) } else { least };
                item.occurs = if most.is_empty() { "?" } else { most }.into();
                data.occurs = if is_range { format_compact!("{least} to {most}") } else { most.into() };
            }
            "DEPENDING" => {
                data.occurs += " depending on ";
                data.occurs += tokens.text(tokens.skipping(at, &["ON"]));
            }
            "VALUE" | "VALUES" => {
                item.value = tokens.of_kind(at, Kind::Literal).unwrap_or_default().into();
                at += read_values(tokens.tail(at), &mut data.values);
            }
            "SEPARATE" => {
                item.has_separate_sign = true;
                data.usage = "SIGN SEPARATE".into();
            }
            "SYNC" | "SYNCHRONIZED" | "SYNCHRONISED" => item.is_synchronised = true,
            _ => {
                let keyword = keyword
                    .strip_prefix("COMPUTATIONAL")
                    .map_or(keyword.into(), |kind| format_compact!("COMP{kind}"));
                if let Some(usage) = usage(&keyword) {
                    item.usage = Some(usage);
                    data.usage = if usage == Usage::Display { data.usage.clone() } else { keyword };
                }
            }
        }
    }
}

/// Returns how many tokens the values take up.
fn read_values(tokens: &[Token], values: &mut Vec<String>) -> usize {
    let mut joins_previous = false;
    for (at, token) in tokens.iter().enumerate() {
        let word = tokens.word(at).unwrap_or_default();
        let is_figurative = ["ZERO", "SPACE", "LOW-VALUE", "HIGH-VALUE", "QUOTE", "NULL"]
            .iter()
            .any(|start| word.strip_prefix(start).is_some_and(|end| matches!(end, "" | "S" | "ES")));
        let is_range = matches!(word, "THRU" | "THROUGH");
        if !(word.is_empty() || is_figurative || is_range || word == "ALL") {
            return at;
        }
        match values.last_mut().filter(|_| joins_previous || is_range) {
            Some(value) => value.extend([" ", &token.spelled()]),
            None => values.push(token.spelled().into()),
        }
        joins_previous = is_range || word == "ALL";
    }
    tokens.len()
}

fn usage(keyword: &str) -> Option<Usage> {
    Some(match keyword {
        "DISPLAY" => Usage::Display,
        "COMP" | "COMP-4" | "COMP-5" | "BINARY" => Usage::Binary,
        "COMP-X" => Usage::Compact,
        "COMP-3" | "PACKED-DECIMAL" => Usage::Packed,
        "COMP-6" => Usage::UnsignedPacked,
        "NATIONAL" | "DISPLAY-1" => Usage::National,
        "BINARY-CHAR" => Usage::Bytes(1),
        "BINARY-SHORT" => Usage::Bytes(2),
        "COMP-1" | "INDEX" | "POINTER" | "FUNCTION-POINTER" | "BINARY-LONG" | "FLOAT-SHORT" => {
            Usage::Bytes(4)
        }
        "COMP-2" | "PROCEDURE-POINTER" | "BINARY-DOUBLE" | "FLOAT-LONG" => Usage::Bytes(8),
        _ => return None,
    })
}
