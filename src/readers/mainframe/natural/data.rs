//! `DEFINE DATA`: fields, views, and the data areas that it uses.

use super::format;
use crate::facts::logic::{Field, FlowKind};
use crate::facts::{ClueKind, DataItem, FILLER, Lines, Member, MemberKind};
use crate::readers::mainframe::builder::ComponentBuilder;
use crate::readers::mainframe::comments::{self, Comments};
use crate::readers::mainframe::facts::{Entry, Item, Operand, Target, Usage};
use crate::readers::mainframe::token::{Kind, Token, Tokens, quoted};

/// Returns the parameters, as far as they are declared here and not in a data area.
pub fn read(tokens: &[Token], comments: &Comments, builder: &mut ComponentBuilder) -> Vec<Field> {
    let (mut open_groups, mut parameters, mut in_parameters) = (Vec::new(), Vec::new(), false);
    let mut at = 0;
    while at < tokens.len() {
        let end = (at + 1..tokens.len()).find(|&next| starts_entry(tokens, next)).unwrap_or(tokens.len());
        match tokens.text(at) {
            "LOCAL" | "GLOBAL" | "INDEPENDENT" | "USING" => in_parameters = false,
            "PARAMETER" => in_parameters = true,
            "1" | "01" if in_parameters && tokens.text(at + 1) != "REDEFINE" => {
                parameters.push(Field::new(tokens.text(at + 1), tokens[at].line));
            }
            _ => {}
        }
        if let Some(area) = tokens.word(at + 1).filter(|_| tokens.text(at) == "USING") {
            builder.refer_to(Target::Copybook, area, tokens[at].line);
            builder.unit.entries.push(Entry::Copy { name: area.into(), replacing: Vec::new() });
        } else if let Some(level) = level(tokens, at) {
            add_field(level, &tokens[at + 1..end], &mut open_groups, comments, builder);
        }
        at = end;
    }
    parameters
}

fn level(tokens: &[Token], at: usize) -> Option<u8> {
    tokens.word(at + 1)?;
    tokens.of_kind(at, Kind::Number)?.parse().ok().filter(|level| (1..=99).contains(level))
}

fn starts_entry(tokens: &[Token], at: usize) -> bool {
    matches!(tokens.text(at), "USING" | "LOCAL" | "PARAMETER" | "GLOBAL" | "INDEPENDENT")
        || level(tokens, at).is_some() && tokens.text(at - 1) != "LENGTH"
}

/// `open_groups` holds the levels and member numbers of the groups around it.
fn add_field(
    level: u8,
    tokens: &[Token],
    open_groups: &mut Vec<(u8, u32)>,
    comments: &Comments,
    builder: &mut ComponentBuilder,
) {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return };
    let lines = Lines { start: first.line, end: last.line };
    let mut item = Item { level, name: first.text.clone(), ..Item::default() };
    let mut member = Member { lines, doc: comments.remark(lines), ..Member::default() };
    let mut data = DataItem { level, ..DataItem::default() };
    match (tokens.text(0), tokens.text(1)) {
        ("REDEFINE", redefined) => (item.name, item.redefines) = (FILLER.into(), redefined.into()),
        (FILLER, gap) => item.usage = gap.strip_suffix('X').and_then(|it| it.parse().ok()).map(Usage::Bytes),
        (view, "VIEW") => {
            let ddm = tokens.text(tokens.skipping(2, &["OF"]));
            builder.refer_to(Target::Table, ddm, lines.start);
            builder.flow(Operand::Literal(ddm.into()), view, FlowKind::Copy, lines.start);
            if view != ddm {
                builder.clue(view, ClueKind::Column, ddm, lines.start);
            }
            (member.type_name, item.is_record) = (["VIEW OF ", ddm].into_iter().collect(), true);
        }
        _ => read_attributes(tokens, &mut item, &mut member, &mut data, builder),
    }
    open_groups.retain(|&(open, _)| open < level);
    for &(_, group) in open_groups.iter() {
        let group = builder.member(group);
        (group.kind, group.lines.end) = (MemberKind::Type, lines.end);
    }
    if let (MemberKind::Constant, [value]) = (member.kind, data.values.as_slice()) {
        builder.unit.entries.push(Entry::Constant { name: item.name.clone(), value: value.into() });
    }
    data.redefines = item.redefines.clone();
    let parent = open_groups.last().map(|&(_, group)| group);
    let number =
        builder.add_member(Member { name: item.name.clone(), parent, data: Some(Box::new(data)), ..member });
    open_groups.push((level, number));
    builder.unit.entries.push(Entry::Item(Item { member: Some(number), ..item }));
}

fn read_attributes(
    tokens: &[Token],
    item: &mut Item,
    member: &mut Member,
    data: &mut DataItem,
    builder: &mut ComponentBuilder,
) {
    if let Some(text) = tokens.of_kind(1, Kind::Verbatim).filter(|text| !text.contains('=')) {
        let (format, bounds) =
            text.split_once('/').unwrap_or(if format::is_format(text) { (text, "") } else { ("", text) });
        member.type_name = format.trim().into();
        item.usage = format::size(format.trim()).map(Usage::Bytes);
        data.occurs = bounds.trim().into();
        item.occurs = data.occurs.clone();
    }
    let mut in_value = false;
    for (at, token) in tokens.iter().enumerate().skip(1) {
        match (token.kind, token.text.as_str()) {
            (Kind::Symbol, "<" | ">") => in_value = token.text == "<",
            (Kind::Word, "CONST" | "CONSTANT") => member.kind = MemberKind::Constant,
            (Kind::Word, "DYNAMIC") => data.usage = token.text.clone(),
            (Kind::Verbatim, text) => {
                let header = text.find("HD='").and_then(|at| header(&quoted(&text[at + 3..]).0));
                builder.clue(&item.name, ClueKind::Label, &header.unwrap_or_default(), token.line);
            }
            (Kind::Literal | Kind::Number | Kind::Word, _) if in_value => {
                let sign = if tokens.text(at - 1) == "-" && token.kind == Kind::Number { "-" } else { "" };
                data.values.push(format!("{sign}{}", token.spelled()));
                if let Some(value @ Operand::Literal(_)) = tokens.operand(at) {
                    builder.flow(value, &item.name, FlowKind::Copy, token.line);
                }
            }
            _ => {}
        }
    }
}

/// The words of a column header, in which a slash starts a new line.
pub fn header(text: &str) -> Option<String> {
    comments::label(&text.replace('/', " "))
}
