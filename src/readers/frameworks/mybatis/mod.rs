//! MyBatis and iBATIS: SQL in XML files, each statement of which stands for a method of an interface.

mod mapper_file;

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::Regex;
use rustc_hash::FxHashMap;

pub use self::mapper_file::MAPPER;
use super::data::{Statements, Use};
use super::system::{InFile, System};
use crate::facts::{ComponentIndex, DependencyKind, Edge, Place, Unresolved};
use crate::readers::found::{Fact, Found};
use crate::readers::linking::Links;
use crate::readers::sql;
use crate::readers::wiring::{ClassKind, Mapper, Name, SqlPart, Statement};

/// The fragments that one statement may pull in. They may include one another in a circle.
const MAX_INCLUDES: usize = 200;

/// The statements of all mappers, by `namespace.id` and by `id` alone.
struct Index<'s, 'a> {
    system: &'s System<'a>,
    by_id: FxHashMap<String, Vec<InFile<'a, Statement>>>,
}

pub(super) fn read(system: &System<'_>, statements: &mut Statements, found: &mut Found) {
    let mappers = system.units.iter().enumerate();
    let mappers: Vec<_> = mappers
        .filter_map(|(unit, file)| Some(InFile { unit, it: file.links.wiring.mapper.as_deref()? }))
        .collect();
    let mut index = Index { system, by_id: FxHashMap::default() };
    for mapper in &mappers {
        for statement in &mapper.it.statements {
            for id in [format!("{}.{}", mapper.it.namespace, statement.id), statement.id.to_string()] {
                index.by_id.entry(id).or_default().push(mapper.with(statement));
            }
        }
    }
    mappers.iter().for_each(|&mapper| index.read_mapper(mapper, statements, found));
    if !mappers.is_empty() {
        read_aliases(system, &mappers, found);
    }
    // A session runs a statement that the code names in a string.
    for call in system.all(Some("jvm"), |wiring| &wiring.calls).filter(|_| !mappers.is_empty()) {
        let receiver = &call.it.receiver;
        let is_session = [&*receiver.name, receiver.declared.as_ref().map_or("", |it| it.name.last())]
            .iter()
            .any(|name| {
                let name = name.to_ascii_lowercase();
                name.is_empty() && receiver.name.is_empty()
                    || name.contains("session")
                    || name.contains("sqlmap")
            });
        let id = call.it.key.as_ref().filter(|_| is_session).map(|key| system.text(call.with(key)));
        if let Some(statement) = id.and_then(|id| index.find(call.unit, &id)) {
            let (from, place) = (system.component_at(call.unit, call.it.site), Place::at(call.it.site.line));
            index
                .uses(statement, &mut Found::default())
                .iter()
                .for_each(|it| it.at(&place).add_to(found, from));
            found.add(from, Fact::Edge(index.edge_to(statement, DependencyKind::Calls, place)));
        }
    }
}

/// A mapper may call a class by its name alone, in any letter case.
fn read_aliases(system: &System<'_>, mappers: &[InFile<'_, Mapper>], found: &mut Found) {
    let mut classes = FxHashMap::<_, Vec<_>>::default();
    for class in system.classes("jvm").filter(|it| it.it.kind == ClassKind::Concrete) {
        classes.entry(class.it.name.dotted.to_lowercase()).or_default().push(class);
    }
    for mapper in mappers {
        let unit = &system.units[mapper.unit];
        for alias in unit.links.references.iter().filter(|it| it.kind == DependencyKind::Uses) {
            let named = classes.get(&alias.path.to_lowercase()).into_iter().flatten().copied();
            if let Some(class) = system.nearest(mapper.unit, named, |it| it.unit) {
                let edge = Edge::new(system.component(class), alias.kind, alias.places[0].clone());
                found.add(ComponentIndex(unit.components.start), Fact::Edge(edge));
            }
        }
    }
}

/// The SQL in an annotation's `<script>`.
pub(super) fn without_tags(script: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<(?:(where|set)|/?[a-z]+(?:"[^"]*"|'[^']*'|[^>])*)>"#).expect("the pattern is valid")
    });
    match script.trim_start().starts_with("<script>") {
        true => TAG.replace_all(script, " $1 ").replace("&lt;", "<").replace("&gt;", ">"),
        false => script.to_owned(),
    }
}

impl<'a> Index<'_, 'a> {
    fn component(&self, unit: usize) -> ComponentIndex {
        ComponentIndex(self.system.units[unit].components.start)
    }

    fn find(&self, unit: usize, id: &str) -> Option<InFile<'a, Statement>> {
        self.system.nearest(unit, self.by_id.get(id)?.iter().copied(), |it| it.unit)
    }

    fn edge_to(&self, statement: InFile<'_, Statement>, kind: DependencyKind, place: Place) -> Edge {
        let target = self.component(statement.unit);
        let member =
            self.system.analysis[target].declared.members.iter().position(|it| it.name == statement.it.id);
        Edge { member: member.map(|at| at as u32), ..Edge::new(target, kind, place) }
    }

    fn read_mapper(&self, mapper: InFile<'a, Mapper>, statements: &mut Statements, found: &mut Found) {
        let (system, component) = (self.system, self.component(mapper.unit));
        if let Some(fault) = &mapper.it.fault {
            let path = system.path(mapper.unit);
            found
                .warnings
                .push(format!("{path}: its statements are not read, since it is not sound XML: {fault}"));
        }
        found.add(component, Fact::Managed("MyBatis mapper".into()));
        let interface =
            system.class(mapper.with(&Name { scope: Links::TOP, dotted: mapper.it.namespace.clone() }));
        if let Some(interface) = interface {
            let edge = Edge::new(component, DependencyKind::Pairs, Place::at(interface.it.site.line));
            found.add(system.component(interface), Fact::Edge(edge));
        }
        for statement in mapper.it.statements.iter().filter(|it| !it.is_fragment) {
            let uses = self.uses(mapper.with(statement), found);
            uses.iter().for_each(|it| it.clone().add_to(found, component));
            let Some(interface) = interface else { continue };
            if let Some(method) = system.operations(interface).find(|it| it.name == statement.id) {
                let (from, place) = (system.component(interface), Place::at(method.lines.start));
                uses.iter().for_each(|it| it.at(&place).add_to(found, from));
                found.add(
                    from,
                    Fact::Edge(self.edge_to(mapper.with(statement), DependencyKind::Calls, place)),
                );
            }
            statements.entry((interface.id(), statement.id.clone())).or_default().extend(uses);
        }
    }

    /// What a statement reads and writes. The fragments that it includes go into `found`.
    fn uses(&self, statement: InFile<'a, Statement>, found: &mut Found) -> Vec<Use> {
        let mut included = Vec::new();
        let text = self.sql(statement, &mut included);
        let (from, line) = (self.component(statement.unit), statement.it.line);
        for fragment in included {
            match fragment {
                Ok(fragment) if fragment.unit == statement.unit => {}
                Ok(fragment) => found
                    .add(from, Fact::Edge(self.edge_to(fragment, DependencyKind::Includes, Place::at(line)))),
                Err(name) => found.unresolved.push(Unresolved {
                    from,
                    kind: DependencyKind::Includes,
                    name: name.into(),
                    line,
                }),
            }
        }
        sql::read(&text, line).accesses.into_iter().map(Use::from).collect()
    }

    /// A fragment is put in on one line, so that the rest keeps its line numbers.
    fn sql(
        &self,
        statement: InFile<'a, Statement>,
        included: &mut Vec<Result<InFile<'a, Statement>, CompactString>>,
    ) -> String {
        let mut text = String::new();
        for part in &statement.it.parts {
            match part {
                SqlPart::Sql(sql) => text.push_str(sql),
                SqlPart::Include(id, properties) if included.len() < MAX_INCLUDES => {
                    let fragment = self.find(statement.unit, id);
                    included.push(fragment.ok_or_else(|| id.clone()));
                    let sql = fragment.map(|it| self.sql(it, included)).unwrap_or_default();
                    let lines = sql.lines().map(|line| line.split("--").next().unwrap_or_default());
                    let sql = lines.collect::<Vec<_>>().join(" ");
                    let filled = properties
                        .iter()
                        .fold(sql, |sql, (name, value)| sql.replace(&format!("${{{name}}}"), value));
                    text.extend([" ", &filled, " "]);
                }
                SqlPart::Include(..) => {}
            }
        }
        text
    }
}
