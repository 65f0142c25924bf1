//! The rules, routes, fields and tables of one version of a component, in a form that can be compared.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Topic;
use super::versions::Version;
use crate::answers::rules::{self, Names};
use crate::facts::{ClueKind, ComponentIndex, ComponentKind, FILLER, Lines, Member, MemberKind};

pub struct Item {
    pub topic: Topic,
    /// Two items with one key are one thing, changed. Empty for a rule, which is known by its likeness.
    pub key: String,
    /// Two items with one essence are one thing, unchanged.
    pub essence: String,
    pub name: String,
    pub identifier: String,
    /// As people read it.
    pub value: String,
    pub path: String,
    pub lines: Lines,
    /// Whether nothing else stands on those lines.
    pub owns_lines: bool,
}

/// Of a component that came or went as a whole, only the stored fields are worth a line.
pub fn of(version: &Version, names: Names, is_whole: bool) -> Vec<Item> {
    let mut items = rules_of(version, names);
    items.extend(routes(version));
    items.extend(fields(version, names, is_whole));
    items.extend(stores(version, names));
    items
}

fn rules_of(version: &Version, names: Names) -> Vec<Item> {
    let mut items = Vec::new();
    let program = running(version).unwrap_or(version.index);
    for rule in rules::rules(version.analysis, &[program], names) {
        let places = std::iter::once(&rule.place).chain(&rule.also);
        for place in places.filter(|place| place.path == version.file().path) {
            let Some(&[start, end]) = place.lines.first() else { continue };
            let holder = version.holder_of(start);
            items.push(Item {
                topic: Topic::Rule,
                key: String::new(),
                essence: rule.code.clone(),
                name: holder.to_owned(),
                identifier: rule.id.clone(),
                value: format!("When {}, then {}", rule.when, rule.then),
                path: place.path.clone(),
                lines: Lines { start, end },
                owns_lines: true,
            });
        }
    }
    items
}

/// For a copybook with statements, a program that runs them.
fn running(version: &Version) -> Option<ComponentIndex> {
    let component = Some(version.component()).filter(|it| it.declared.kind == ComponentKind::Copybook)?;
    component
        .used_by
        .iter()
        .copied()
        .find(|&user| version.analysis[user].declared.kind != ComponentKind::Copybook)
}

fn routes<'a>(version: &'a Version) -> impl Iterator<Item = Item> + 'a {
    let declared = &version.component().declared;
    declared.entry_points.iter().map(move |entry| {
        let handler = if entry.handler.is_empty() { &declared.name } else { &entry.handler };
        let value =
            if entry.verb.is_empty() { entry.to_string() } else { format!("{} {}", entry.verb, entry.name) };
        Item {
            topic: Topic::Route,
            key: handler.to_string(),
            essence: value.clone(),
            name: handler.to_string(),
            identifier: handler.to_string(),
            value,
            path: version.analysis.path_of(version.index, &entry.place).to_owned(),
            lines: Lines { start: entry.place.line, end: entry.place.line },
            owns_lines: false,
        }
    })
}

fn fields(version: &Version, names: Names, is_whole: bool) -> Vec<Item> {
    let declared = &version.component().declared;
    let is_table = declared.kind == ComponentKind::Table;
    let mut starting_on = FxHashMap::<u32, usize>::default();
    declared.members.iter().for_each(|member| *starting_on.entry(member.lines.start).or_default() += 1);
    let is_field = |member: &&Member| match member.kind {
        _ if member.name == FILLER || is_whole && !member.is_stored && !is_table => false,
        MemberKind::Field | MemberKind::Constant | MemberKind::Value => true,
        MemberKind::Type => member.data.is_some(),
        MemberKind::Operation => false,
    };
    let item = |member: &Member| {
        let holders = std::iter::successors(Some(member), |it| declared.members.get(it.parent? as usize));
        let record =
            holders.take(declared.members.len()).skip(1).last().map_or(&declared.name, |it| &it.name);
        let has_own_lines =
            starting_on[&member.lines.start] == 1 && member.lines.start != declared.lines.start;
        let (essence, value) = match &member.data {
            None if has_own_lines && !version.file().profile().is_mainframe => {
                (version.bare(&[member.lines]), as_written(version, member.lines))
            }
            _ => (layout(member), layout(member)),
        };
        let key = format!("{record}.{}", member.name);
        Item {
            topic: if is_table { Topic::Table } else { Topic::Field },
            // The last value of an enum has no comma after it.
            essence: format!("{key} {}", essence.trim_end_matches([',', ';', '\n'])),
            key,
            name: names(&member.name, record).unwrap_or_else(|| member.name.to_string()),
            identifier: member.name.to_string(),
            value,
            path: version.file().path.clone(),
            owns_lines: has_own_lines,
            // The lines of a group take in its fields.
            lines: match member.kind {
                MemberKind::Type => Lines { end: member.lines.start, ..member.lines },
                _ => member.lines,
            },
        }
    };
    declared.members.iter().filter(is_field).map(item).collect()
}

/// The lines that hold code, as one.
fn as_written(version: &Version, lines: Lines) -> String {
    let numbered = (lines.start..).zip(version.file().slice(lines).lines());
    let code = numbered.filter(|(number, _)| version.bare_line(*number).is_some());
    code.map(|(_, line)| line.trim()).collect::<Vec<_>>().join(" ").trim_end_matches([',', ';']).to_owned()
}

fn layout(member: &Member) -> String {
    let mut parts = vec![member.type_name.to_string()];
    if let Some(data) = &member.data {
        for (keyword, clause) in
            [("", &data.usage), ("OCCURS ", &data.occurs), ("REDEFINES ", &data.redefines)]
        {
            if !member.type_name.contains(clause.as_str()) {
                parts.push(format!("{keyword}{clause}"));
            }
        }
        parts.extend((!data.values.is_empty()).then(|| format!("= {}", data.values.join(", "))));
        let is_record = member.kind == MemberKind::Type && member.parent.is_none();
        parts.extend(data.length.filter(|_| is_record).map(|length| format!("{length} bytes")));
    }
    parts.join(" ").trim().to_owned()
}

/// The table that the component defines or maps, and the stores that it uses.
fn stores(version: &Version, names: Names) -> Vec<Item> {
    let (component, declared) = (version.component(), &version.component().declared);
    let item = |key: &str, store: &str, value: String, line: u32| Item {
        topic: Topic::Table,
        key: key.to_owned(),
        essence: format!("{store} {value}"),
        name: names(store, "").unwrap_or_else(|| store.to_owned()),
        identifier: store.to_owned(),
        value,
        path: version.file().path.clone(),
        lines: Lines { start: line, end: line },
        owns_lines: false,
    };
    let (mut items, mut mapped) = (Vec::new(), FxHashSet::default());
    if declared.kind == ComponentKind::Table {
        items.push(item("table", &declared.name, "table".to_owned(), declared.lines.start));
    }
    for clue in
        declared.clues.iter().filter(|it| it.kind == ClueKind::Column && it.identifier == declared.name)
    {
        if mapped.insert(clue.text.to_uppercase()) {
            items.push(item(
                "mapped table",
                &clue.text,
                format!("{} is kept in {}", declared.name, clue.text),
                clue.line,
            ));
        }
    }
    for access in component.data_access.iter().filter(|access| !mapped.contains(&access.store)) {
        let verb = match (access.reads, access.writes) {
            (true, true) => "reads and writes",
            (false, true) => "writes",
            _ => "reads",
        };
        let mut own =
            component.accesses.iter().filter(|it| it.store == access.store && it.place.path.is_none());
        let line = own.next().map_or(declared.lines.start, |it| it.place.line);
        items.push(item(&access.store, &access.store, format!("{} {verb} it", declared.name), line));
    }
    items
}
