//! Data definition modules: the fields of an Adabas file or SQL table, in fixed columns.

use compact_str::format_compact;

use super::{data, format, lexer};
use crate::facts::{ClueKind, ComponentKind, DataItem, Lines, Member, MemberKind};
use crate::readers::mainframe::builder::{self, ComponentBuilder, File, upper};
use crate::readers::mainframe::comments::{Comments, sentence};
use crate::readers::mainframe::facts::Target;
use crate::readers::mainframe::{Scanned, split_at_column};

pub fn is_ddm(text: &str) -> bool {
    lexer::lines(text).take(12).any(|line| line.starts_with("DB:") && line.contains("FILE:"))
}

pub fn scan(file: &File) -> Scanned {
    let mut builder = file.builder(ComponentKind::Table);
    let mut comments = Comments::default();
    let mut open_groups: Vec<(u8, u32)> = Vec::new();
    for (number, line) in (1..).zip(lexer::lines(file.text)) {
        if line.starts_with("DB:") {
            let name = line.split_once(" - ").and_then(|(_, rest)| rest.split_whitespace().next());
            builder.declared.name = name.map_or(file.member.clone(), upper);
        } else if let Some(comment) = line.strip_prefix('*') {
            comments.add(number, if comment.starts_with("**") { "" } else { comment });
        } else if let Some(header) = line.trim_start().strip_prefix("HD=").and_then(data::header) {
            let field = builder.declared.members.last().map(|field| field.name.clone()).unwrap_or_default();
            builder.clue(&field, ClueKind::Label, &header, number);
            // The comment on the field goes on below its header.
            comments.add(number, "");
        } else if let Some((level, field)) = field(line, number) {
            open_groups.retain(|&(open, _)| open < level);
            builder.mention(&field.name);
            let parent = open_groups.last().map(|&(_, group)| group);
            open_groups.push((level, builder.add_member(Member { parent, ..field })));
        }
    }
    describe(&mut builder, &comments);
    let name = builder.declared.name.clone();
    builder.mention(&name);
    builder.define(Target::Table, &name);
    builder.define(Target::Table, &file.member);
    builder::finish([builder], &comments)
}

/// In a DDM, a field's comment stands below it.
fn describe(builder: &mut ComponentBuilder, comments: &Comments) {
    let declared = &mut builder.declared;
    let first_field = declared.members.first().map_or(declared.lines.end, |field| field.lines.start);
    declared.doc = comments.purpose(1, first_field, &declared.name);
    for field in &mut declared.members {
        field.doc = sentence([field.doc.as_str(), &comments.below(field.lines.start)]);
    }
}

/// A line under the heading `T L DB Name F Leng S D Remark`.
fn field(line: &str, number: u32) -> Option<(u8, Member)> {
    let columns = |from: usize, to: usize| split_at_column(split_at_column(line, to).0, from).1.trim();
    let level = columns(1, 4).parse().ok()?;
    let name = columns(7, 40).split_whitespace().next()?;
    let format = format_compact!("{}{}", columns(40, 42), columns(42, 48).trim_end_matches(".0"));
    let data = DataItem {
        level,
        usage: match columns(51, 52) {
            "D" | "U" => "descriptor",
            "S" => "superdescriptor",
            _ => "",
        }
        .into(),
        occurs: if matches!(columns(0, 1), "M" | "P") { "multiple" } else { "" }.into(),
        length: format::size(&format),
        ..DataItem::default()
    };
    let member = Member {
        name: upper(name),
        kind: if matches!(columns(0, 1), "G" | "P") { MemberKind::Type } else { MemberKind::Field },
        lines: Lines { start: number, end: number },
        type_name: format,
        doc: columns(52, line.len()).to_owned(),
        is_stored: true,
        data: Some(Box::new(data)),
        ..Member::default()
    };
    Some((level, member))
}
