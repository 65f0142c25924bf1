//! Data description entries.

use compact_str::{CompactString, format_compact};

use super::reader::{Place, Reader};
use crate::facts::{ClueKind, DataItem, FILLER, Lines, Member, MemberKind};
use crate::readers::mainframe::facts::{Entry, Item, Usage};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

const RENAMES: u8 = 66;
const INDEPENDENT: u8 = 77;
const CONSTANT: u8 = 78;
const CONDITION: u8 = 88;

impl Reader<'_> {
    /// Reads the entry that starts here, if one does, and returns the position after it.
    pub fn data_item(&mut self, at: usize) -> Option<usize> {
        let level = level(self.tokens, at)?;
        let end = self.entry_end(at);
        let name = self.name(at + 1).unwrap_or(FILLER);
        let is_record = self.place == Place::FileSection;
        let mut item = Item { level, name: name.into(), is_record, ..Item::default() };
        let mut data = DataItem { level, ..DataItem::default() };
        read_clauses(&self.tokens[at + 1..end], &mut item, &mut data);

        let lines = Lines { start: self.line(at), end: self.line(end - 1) };
        let parent = self.parent_of(level, lines.end);
        let has_picture = !item.picture.is_empty();
        let member = self.draft.add_member(Member {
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
                self.conditions.insert(item.name, (self.draft.member(field).name.clone(), item.value));
            }
            (CONDITION | CONSTANT | RENAMES, _) => {}
            _ => {
                self.match_column(&mut item, lines.start);
                self.open_items.push((level, member));
                self.draft.unit.entries.push(Entry::Item(Item { member: Some(member), ..item }));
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
            self.draft.member(holder).lines.end = last_line;
        }
        let &(_, parent) = self.open_items.last()?;
        if level != CONDITION {
            self.draft.member(parent).kind = MemberKind::Type;
        }
        Some(parent)
    }

    /// The record after a `DECLARE TABLE` has one field for each column, in order.
    fn match_column(&mut self, item: &mut Item, line: u32) {
        match self.open_items.len() {
            0 => item.is_record |= !self.declared_columns.is_empty(),
            1 => {
                let column = self.declared_columns.pop().unwrap_or_default();
                self.draft.clue(&item.name, ClueKind::Column, &column, line);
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
    let mut at = 0;
    while at < tokens.len() {
        let keyword = tokens.text(at);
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
                item.occurs = Some(most.parse().unwrap_or(u64::MAX));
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
            "SYNC" | "SYNCHRONIZED" => item.is_synchronised = true,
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
