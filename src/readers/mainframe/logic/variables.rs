//! The variables of an expanded program, each with its place in storage and its declaration.

use rustc_hash::FxHashMap;

use super::Expanded;
use crate::facts::logic::{MemberIndex, Variable, VariableIndex, VariableKind, Variables};
use crate::facts::{FILLER, MemberKind};
use crate::readers::mainframe::bms::folded;
use crate::readers::mainframe::link::{MemberPlace, Scope};

/// The places of the data items, by their numbers among the expanded program's members.
pub fn places(expanded: &Expanded) -> Vec<(u32, MemberPlace)> {
    let scope = Scope::of_entries(&expanded.builder.unit.entries);
    scope.member_places(&scope.lay_out()).map(|(_, member, place)| (member, place)).collect()
}

pub fn declared(expanded: &Expanded) -> Variables {
    let places: FxHashMap<u32, MemberPlace> = places(expanded).into_iter().collect();
    let files = &expanded.procedure.files;
    let first_record: FxHashMap<_, _> =
        files.iter().flat_map(|(_, records)| records.iter().map(|it| (it, &records[0]))).collect();
    let (mut variables, mut indices) = (Variables::default(), Vec::<Option<VariableIndex>>::new());
    for (number, member) in (0..).zip(&expanded.builder.declared.members) {
        let kind = match member.kind {
            MemberKind::Field => VariableKind::Field,
            MemberKind::Type => VariableKind::Group,
            MemberKind::Value => VariableKind::Condition,
            MemberKind::Constant => VariableKind::Constant,
            MemberKind::Operation => {
                indices.push(None);
                continue;
            }
        };
        let index_of = |number: u32| indices.get(number as usize).copied().flatten();
        let (parent, place) = (member.parent.and_then(index_of), places.get(&number));
        let in_file =
            || variables.named(first_record.get(&member.name).filter(|_| parent.is_none())?).first().copied();
        let shared = in_file().or(parent).or_else(|| index_of(place?.record?));
        let variable = Variable {
            name: member.name.clone(),
            kind,
            declaration: declaration(expanded, number),
            parent,
            record: shared.map_or(VariableIndex(variables.len() as u32), |it| variables[it].record),
            bytes: place.and_then(|it| Some(it.offset?..it.offset?.checked_add(it.length?)?)),
        };
        indices.push(Some(variables.push(variable)));
    }
    variables
}

/// The member, of the program or of a copybook, that one of the expanded program's members came from.
pub fn declaration(expanded: &Expanded, number: u32) -> Option<MemberIndex> {
    /// The members on one line that are told apart by name.
    const MOST_ON_A_LINE: usize = 16;
    let own = &expanded.builder.declared.members[number as usize];
    let (unit, line) = expanded.line_map.place(own.lines.start)?;
    let component = expanded.catalogue.component(unit);
    let members = &expanded.analysis[component].declared.members;
    let screen_fields = &expanded.catalogue[unit].screen_fields;
    let member = match folded(&own.name, |stem| {
        screen_fields.binary_search_by(|it| it.as_str().cmp(stem)).is_ok()
    }) {
        Some(field) => members.iter().position(|member| member.name == field)?,
        None => {
            let first = members.partition_point(|member| member.lines.start < line);
            let on_line = || {
                (first..members.len()).take_while(|&at| members[at].lines.start == line).take(MOST_ON_A_LINE)
            };
            let renamed = || on_line().next().filter(|&at| own.name != FILLER || members[at].name == FILLER);
            on_line().find(|&at| members[at].name == own.name).or_else(renamed)?
        }
    };
    Some(MemberIndex { component, member: member as u32 })
}
