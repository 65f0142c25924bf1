//! The tables and columns that JPA and its kin give to classes and their fields.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use super::FAMILY;
use crate::facts::{ClueKind, ComponentKind, Declaration};
use crate::readers::found::Found;
use crate::readers::frameworks::data::Entities;
use crate::readers::frameworks::system::{ClassRef, InFile, System};
use crate::readers::wiring::{Annotation, Annotations};

pub struct Mappings<'s, 'a> {
    pub entities: Entities<'s, 'a>,
    /// The tables that the folder's DDL creates.
    created: FxHashMap<CompactString, &'a Declaration>,
}

/// A field of an entity.
pub struct Property<'a> {
    /// `None` if it is kept in another table, or in several columns.
    pub column: Option<CompactString>,
    /// The entity that it leads to, or the class that is embedded.
    pub target: Option<ClassRef<'a>>,
    /// The table between the two, or that of a collection of values.
    pub through: Option<String>,
}

impl<'s, 'a> Mappings<'s, 'a> {
    pub fn read(system: &'s System<'a>, found: &mut Found) -> Self {
        let tables = system
            .analysis
            .components
            .iter()
            .map(|it| &it.declared)
            .filter(|it| it.kind == ComponentKind::Table);
        let created =
            tables.map(|it| (it.name.rsplit('.').next().unwrap_or_default().to_uppercase().into(), it));
        let mut mappings = Self { entities: Entities::new(system), created: created.collect() };
        for class in system.classes(FAMILY) {
            let declared = &system.analysis[system.component(class)].declared;
            let is_described = |it: &&crate::facts::Clue| {
                it.kind == ClueKind::Column && it.identifier == class.it.name.dotted
            };
            if class.it.annotations.has(&["Entity", "Table", "TableName", "Document"]) {
                let table = mappings.table_of(class);
                mappings.entities.map(found, class, &mappings.entity_name(class), &table);
            } else if let Some(table) = declared.clues.iter().find(is_described) {
                mappings.entities.insert(class, &class.it.name.dotted, &table.text);
            }
        }
        mappings
    }

    fn named(&self, annotation: InFile<'_, Annotation>) -> Option<String> {
        let name = annotation.it.value(&["name", "value", "collection"])?;
        Some(self.entities.system.text(annotation.with(name))).filter(|it| !it.is_empty())
    }

    fn entity_name(&self, class: ClassRef<'_>) -> String {
        let given = class.it.annotations.find(&["Entity"]).and_then(|it| self.named(class.with(it)));
        given.unwrap_or_else(|| class.it.name.dotted.to_string())
    }

    fn table_of(&self, class: ClassRef<'a>) -> String {
        // Unless its root says otherwise, a whole hierarchy is kept in the root's table.
        let root = self
            .entities
            .system
            .lineage(class)
            .classes()
            .filter(|it| it.it.annotations.has(&["Entity"]))
            .last();
        let is_single = |root: &ClassRef<'_>| {
            let strategy = root.it.annotations.find(&["Inheritance"]).and_then(|it| it.value(&["strategy"]));
            strategy.is_none_or(|it| it.word() == "SINGLE_TABLE")
        };
        let owner = root.filter(is_single).unwrap_or(class);
        let given = owner
            .it
            .annotations
            .all(&["Table", "TableName", "Document"])
            .find_map(|it| self.named(owner.with(it)));
        given.unwrap_or_else(|| {
            let name = self.entity_name(owner);
            let snake = snake_case(&name);
            let is_snake =
                self.created.contains_key(&snake) && !self.created.contains_key(name.to_uppercase().as_str());
            if is_snake { snake.into() } else { name }
        })
    }

    /// The field `name` of `class`, which is the entity that is kept in `table` or is embedded in it.
    pub fn property(&self, class: ClassRef<'a>, table: &str, name: &str) -> Option<Property<'a>> {
        let system = self.entities.system;
        let lineage = system.lineage(class);
        let declared = lineage.member_type(name)?;
        let annotated = |class: ClassRef<'a>| {
            let field = class.it.fields.iter().find(|it| it.name == name).map(|it| &it.annotations);
            let getters = class
                .it
                .methods
                .iter()
                .filter(|it| it.name.strip_prefix("get").is_some_and(|it| it.eq_ignore_ascii_case(name)));
            let all = field.into_iter().chain(getters.map(|it| &it.annotations));
            all.filter(|it| !it.0.is_empty()).map(|it| class.with(it)).next()
        };
        let annotations: Option<InFile<'a, Annotations>> = lineage.classes().find_map(annotated);
        let given = |names: &[&str]| annotations.and_then(|it| self.named(it.with(it.it.find(names)?)));
        let target = system.class(declared.with(&declared.it.element().name));
        let is_elsewhere = !declared.it.arguments.is_empty()
            || target.is_some_and(|it| it.it.annotations.has(&["Embeddable"]));
        let column =
            given(&["Column", "JoinColumn"]).map(|it| it.trim_matches(['"', '`']).to_uppercase().into());
        let column = column.unwrap_or_else(|| {
            let is_key = target.is_some_and(|it| self.entities.table(it).is_some());
            let name = format_compact!("{name}{}", if is_key { "_id" } else { "" });
            let snake = snake_case(&name);
            let columns = self.created.get(table).map_or(&[][..], |it| &it.members);
            if columns.iter().any(|it| it.name.eq_ignore_ascii_case(&snake)) {
                snake
            } else {
                name.to_uppercase()
            }
        });
        Some(Property {
            column: (!is_elsewhere).then_some(column),
            target,
            through: given(&["JoinTable", "CollectionTable"]),
        })
    }
}

/// `ORDER_LINE` for `OrderLine`, as Spring Boot names what the code leaves unnamed.
fn snake_case(name: &str) -> CompactString {
    let mut snake = CompactString::default();
    let mut previous = '_';
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            snake.push('_');
        }
        snake.extend(letter.to_uppercase());
        previous = letter;
    }
    snake
}
