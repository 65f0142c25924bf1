//! The copybook that is generated from a BMS map declares up to a dozen items for each screen
//! field: `RATEL`, `RATEF`, `RATEI`, `RATEO` and so on. They are folded into one, `RATE`.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;

use crate::facts::{ComponentKind, FILLER, Member};
use crate::readers::mainframe::bms::folded;
use crate::readers::mainframe::builder::ComponentBuilder;
use crate::readers::mainframe::facts::{Entry, Target};

pub fn fold(builder: &mut ComponentBuilder, member_name: &str) {
    let fields = screen_fields(&builder.declared.members);
    if fields.is_empty() {
        return;
    }
    let is_field = |name: &str| fields.contains(name);
    let mut numbers: Vec<Option<u32>> = Vec::new();
    let mut in_map = false;
    let members = std::mem::take(&mut builder.declared.members);
    let records_with_fields = records_with_fields(&members, is_field);
    for (number, mut member) in members.into_iter().enumerate() {
        if member.parent.is_none() {
            in_map = records_with_fields.contains(&number);
        }
        let field = folded(&member.name, is_field).map(CompactString::from);
        let is_kept = match &field {
            Some(_) => member.name.ends_with('I'),
            None => !in_map || member.name != FILLER,
        };
        member.parent = member.parent.and_then(|parent| numbers[parent as usize]);
        member.is_stored |= field.is_some();
        member.name = field.unwrap_or(member.name);
        numbers.push(is_kept.then(|| builder.add_member(member)));
    }
    for entry in &mut builder.unit.entries {
        if let Entry::Item(item) = entry {
            item.member = item.member.and_then(|member| numbers[member as usize]);
        }
    }
    builder.mentions.retain(|name, _| folded(name, is_field).is_none() || is_field(name));
    for field in &fields {
        builder.mention(field);
    }
    builder.unit.screen_fields = fields.into_iter().collect();
    builder.unit.screen_fields.sort_unstable();
    if builder.declared.kind == ComponentKind::Copybook {
        builder.refer_to(Target::Map, member_name, builder.declared.lines.start);
    }
}

/// The names that have a length item directly before a flag item, and an input item too.
fn screen_fields(members: &[Member]) -> FxHashSet<CompactString> {
    let with_length_and_flag = members.windows(2).filter_map(|pair| {
        pair[0].name.strip_suffix('L').filter(|&stem| pair[1].name.strip_suffix('F') == Some(stem))
    });
    let mut stems = with_length_and_flag.filter(|stem| !stem.is_empty()).peekable();
    if stems.peek().is_none() {
        return FxHashSet::default();
    }
    let names: FxHashSet<&str> = members.iter().map(|member| member.name.as_str()).collect();
    stems.filter(|stem| names.contains(format_compact!("{stem}I").as_str())).map(Into::into).collect()
}

/// The numbers of the top-level items that hold a screen field.
fn records_with_fields(members: &[Member], is_field: impl Fn(&str) -> bool) -> FxHashSet<usize> {
    let (mut records, mut record) = (FxHashSet::default(), 0);
    for (number, member) in members.iter().enumerate() {
        if member.parent.is_none() {
            record = number;
        } else if folded(&member.name, &is_field).is_some() {
            records.insert(record);
        }
    }
    records
}
