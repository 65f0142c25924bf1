//! The data dictionary: one row for each declaration, in record order.

use rayon::prelude::*;
use serde::Serialize;

use super::users;
use super::write::Row;
use crate::facts::{Analysis, ComponentIndex, ComponentKind, DataItem, FILLER, Member, MemberKind};

/// What a glossary says of a name.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Meaning {
    pub business_name: String,
    pub definition: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct DataRow<'a> {
    /// The component's id.
    pub component: &'a str,
    pub line: u32,
    /// The outermost item that holds it, or else its component.
    pub record: &'a str,
    pub level: Option<u8>,
    pub name: &'a str,
    /// Where the glossary has no definition, the comment stands in.
    #[serde(flatten)]
    pub meaning: Meaning,
    #[serde(rename = "type")]
    pub type_name: &'a str,
    pub usage: &'a str,
    pub occurs: &'a str,
    pub redefines: &'a str,
    pub offset: Option<u64>,
    /// The bytes in one occurrence.
    pub length: Option<u64>,
    /// Its initial or constant value.
    pub value: String,
    /// Its 88 levels, variants or checked values: `'A' (LN-ACTIVE)`.
    pub allowed_values: Vec<String>,
    pub used_by: Vec<&'a str>,
}

/// Gives the glossary's entry for a name, which is passed with the name of its record.
type LookUp<'a> = &'a (dyn Fn(&str, &str) -> Option<Meaning> + Sync);

/// The rows of these components. Tests are left out.
pub fn data_rows<'a>(
    analysis: &'a Analysis,
    components: &[ComponentIndex],
    look_up: LookUp,
) -> Vec<DataRow<'a>> {
    let components = components.par_iter().filter(|&&index| !analysis[index].declared.is_test);
    components.flat_map_iter(|&index| rows_of(analysis, index, look_up)).collect()
}

fn rows_of<'a>(analysis: &'a Analysis, index: ComponentIndex, look_up: LookUp) -> Vec<DataRow<'a>> {
    let component = &analysis[index];
    let declared = &component.declared;
    let mut rows = Vec::new();
    let mut add = |row: DataRow<'a>, comment: &str| {
        let mut meaning = look_up(row.name, row.record).filter(|_| row.name != FILLER).unwrap_or_default();
        if meaning.definition.is_empty() {
            comment.clone_into(&mut meaning.definition);
        }
        rows.push(DataRow { component: component.id.as_str(), meaning, ..row });
    };
    let (own_values, mut values) = allowed_values(&declared.members);
    if declared.kind == ComponentKind::Enum {
        let (name, line) = (declared.name.as_str(), declared.lines.start);
        let used_by = users::names(analysis, component.used_by.iter().copied());
        add(
            DataRow {
                record: name,
                name,
                line,
                type_name: "enum",
                allowed_values: own_values,
                used_by,
                ..DataRow::default()
            },
            &declared.doc,
        );
    }
    let mut users = users::of_members(analysis, index);
    for (number, member) in declared.members.iter().enumerate() {
        let is_data = match member.kind {
            MemberKind::Field | MemberKind::Constant => true,
            MemberKind::Type => member.data.is_some() || !values[number].is_empty(),
            MemberKind::Value | MemberKind::Operation => false,
        };
        if is_data {
            let holders = std::iter::successors(Some(member), |it| declared.members.get(it.parent? as usize));
            let outermost = holders.take(declared.members.len()).last().filter(|it| {
                it.kind == MemberKind::Type || it.data.as_ref().is_some_and(|data| data.level == 1)
            });
            let record = outermost.map_or(&declared.name, |it| &it.name);
            let used_by = users::names(analysis, std::mem::take(&mut users[number]));
            add(
                DataRow { record, used_by, ..member_row(member, std::mem::take(&mut values[number])) },
                &member.doc,
            );
        }
    }
    rows
}

fn member_row(member: &Member, allowed_values: Vec<String>) -> DataRow<'_> {
    let row = DataRow {
        line: member.lines.start,
        name: &member.name,
        type_name: &member.type_name,
        allowed_values,
        ..DataRow::default()
    };
    let Some(DataItem { level, usage, occurs, redefines, offset, length, values }) = member.data.as_deref()
    else {
        return row;
    };
    let row = DataRow { usage, occurs, redefines, offset: *offset, length: *length, ..row };
    match level {
        // A column has no level, and its values are those of its CHECK.
        0 => DataRow { allowed_values: values.clone(), ..row },
        _ => DataRow { level: Some(*level), value: values.join(", "), ..row },
    }
}

/// The values of the component itself, and those of each member.
fn allowed_values(members: &[Member]) -> (Vec<String>, Vec<Vec<String>>) {
    let (mut own, mut of_members) = (Vec::new(), vec![Vec::new(); members.len()]);
    for value in members.iter().filter(|member| member.kind == MemberKind::Value) {
        let list = value.parent.and_then(|parent| of_members.get_mut(parent as usize)).unwrap_or(&mut own);
        list.push(match value.data.as_deref() {
            Some(data) if !data.values.is_empty() => format!("{} ({})", data.values.join(", "), value.name),
            _ => value.name.to_string(),
        });
    }
    (own, of_members)
}

impl Row for DataRow<'_> {
    const HEADER: &'static [&'static str] = &[
        "Component",
        "Line",
        "Record",
        "Level",
        "Name",
        "Business name",
        "Type",
        "Usage",
        "Occurs",
        "Redefines",
        "Offset",
        "Length",
        "Value",
        "Allowed values",
        "Used by",
        "Definition",
    ];
    const SECTION_COLUMNS: usize = 3;

    fn cells(&self) -> Vec<String> {
        let number = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
        vec![
            self.component.to_owned(),
            self.line.to_string(),
            self.record.to_owned(),
            self.level.map(|level| format!("{level:02}")).unwrap_or_default(),
            self.name.to_owned(),
            self.meaning.business_name.clone(),
            self.type_name.to_owned(),
            self.usage.to_owned(),
            self.occurs.to_owned(),
            self.redefines.to_owned(),
            number(self.offset),
            number(self.length),
            self.value.clone(),
            self.allowed_values.join("; "),
            self.used_by.join(", "),
            self.meaning.definition.clone(),
        ]
    }
}
