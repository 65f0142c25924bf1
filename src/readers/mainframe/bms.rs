//! BMS maps: the fields of a screen, and the labels beside them.

use compact_str::{CompactString, format_compact};

use super::builder::{self, ComponentBuilder, File, upper};
use super::comments::{self, Comments, without_padding};
use super::facts::Target;
use super::operands::{Operands, list, unquoted};
use super::screen::{Cell, Screen};
use super::token::take_while;
use super::{Scanned, joined, split_at_column};
use crate::facts::{ComponentKind, DataItem, Lines, Member, MemberKind};

/// The screen field that `name` is a generated variant of, as `RATEI` and `RATEO` are of `RATE`.
pub fn folded(name: &str, is_field: impl Fn(&str) -> bool) -> Option<&str> {
    name.strip_suffix(['L', 'F', 'A', 'I', 'O', 'C', 'P', 'H', 'V', 'U', 'M', 'T'])
        .filter(|stem| is_field(stem))
}

pub struct Macro<'a> {
    pub label: CompactString,
    pub operation: &'a str,
    pub operands: Operands,
    pub lines: Lines,
}

pub fn scan(file: &File) -> Scanned {
    let (macros, comments) = macros(file.text);
    let mut builder = file.builder(ComponentKind::Map);
    let (mut map, mut screen) = (None, Screen::default());
    for statement in &macros {
        let name = &statement.label;
        builder.mention(name);
        match upper(statement.operation).as_str() {
            "DFHMSD" if !name.is_empty() => {
                builder.declared.name = name.clone();
                builder.define(Target::Map, name);
            }
            "DFHMDI" if !name.is_empty() => {
                std::mem::take(&mut screen).label_fields(&mut builder);
                builder.define(Target::Map, name);
                let (name, lines) = (name.clone(), statement.lines);
                map = Some(builder.add_member(Member {
                    name,
                    kind: MemberKind::Type,
                    lines,
                    ..Member::default()
                }));
            }
            "DFHMDF" => add_field(statement, map, &comments, &mut screen, &mut builder),
            _ => {}
        }
    }
    screen.label_fields(&mut builder);
    builder.define(Target::Map, &file.member);
    let first_map = builder.declared.members.first().map_or(file.lines.end, |map| map.lines.start);
    builder.declared.doc = comments.purpose(1, first_map, &file.member);
    builder::finish([builder], &comments)
}

fn add_field(
    field: &Macro,
    map: Option<u32>,
    comments: &Comments,
    screen: &mut Screen,
    builder: &mut ComponentBuilder,
) {
    let operand = |keyword| field.operands.get(keyword);
    let initial = operand("INITIAL").map(unquoted).unwrap_or_default().replace("&&", "&");
    let width = operand("LENGTH").and_then(|it| it.parse().ok()).unwrap_or(initial.len() as u32);
    let text = comments::label(&initial);
    if let Some(position) = operand("POS").and_then(position)
        && (text.is_some() || !field.label.is_empty())
    {
        screen
            .cells
            .insert(position, Cell { name: field.label.clone(), text, width, line: field.lines.start });
    }
    if let Some(map) = map {
        builder.member(map).lines.end = field.lines.end;
    }
    if field.label.is_empty() {
        return;
    }
    let picture = operand("PICOUT").or(operand("PICIN")).map(unquoted);
    let occurs = operand("OCCURS").unwrap_or_default().into();
    builder.unit.screen_fields.push(field.label.clone());
    builder.add_member(Member {
        name: field.label.clone(),
        lines: field.lines,
        type_name: picture.map_or(format_compact!("PIC X({width})"), |it| format_compact!("PIC {it}")),
        doc: comments.above(field.lines.start),
        parent: map,
        is_stored: true,
        data: Some(Box::new(DataItem { length: Some(width.into()), occurs, ..DataItem::default() })),
        ..Member::default()
    });
}

/// The row and column in `(3,12)`, or in an offset on a screen of 80 columns.
pub fn position(operand: &str) -> Option<(u32, u32)> {
    let mut numbers = list(operand).map(str::parse::<u16>);
    let first = u32::from(numbers.next()?.ok()?);
    Some(
        numbers.next().and_then(Result::ok).map_or((first / 80 + 1, first % 80 + 1), |it| (first, it.into())),
    )
}

/// A statement's columns, and whether the mark in column 72 continues it.
fn columns(line: &str) -> (&str, bool) {
    let (code, rest) = split_at_column(line, 71);
    (code, rest.starts_with(|c: char| c != ' '))
}

pub fn macros(text: &str) -> (Vec<Macro<'_>>, Comments) {
    const CONTINUATION_COLUMN: usize = 15;
    let (mut macros, mut comments) = (Vec::<Macro>::new(), Comments::default());
    let mut is_continued = false;
    for (number, line) in (1..).zip(text.lines()) {
        let (code, continues) = columns(line);
        if let Some(comment) = code.strip_prefix('*').or(code.strip_prefix(".*")) {
            comments.add(number, comment);
            continue;
        }
        let (label, rest) = take_while(code, |c| !c.is_whitespace());
        let (operation, rest) = take_while(rest.trim_start(), |c| !c.is_whitespace());
        let is_macro = upper(operation).starts_with("DFHM");
        match macros.last_mut().filter(|_| is_continued && !is_macro) {
            Some(statement) => {
                let in_quotes = statement.operands.in_quotes();
                let more =
                    if in_quotes { split_at_column(code, CONTINUATION_COLUMN).1 } else { code.trim_start() };
                statement.operands.append(more);
                statement.lines.end = number;
            }
            None => {
                let mut operands = Operands::default();
                operands.append(rest.trim_start());
                let lines = Lines { start: number, end: number };
                macros.push(Macro { label: upper(label), operation, operands, lines });
            }
        }
        is_continued = continues || macros.last().is_some_and(|it| it.operands.expects_more());
    }
    (macros, comments)
}

pub fn clean(text: &str) -> String {
    joined(text.lines().map(|line| match columns(line).0 {
        comment if comment.starts_with('*') => without_padding(comment),
        code => code,
    }))
}
