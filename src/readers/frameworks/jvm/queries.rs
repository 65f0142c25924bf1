//! Where Java keeps its queries: in annotations, in the names of a repository's methods, and in strings.

use rustc_hash::FxHashMap;

use super::jpa::Mappings;
use super::{FAMILY, jpql};
use crate::facts::{ColumnUse, DependencyKind, Edge, Mode, Place, UseRole};
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::data::{Statements, Use, mode_of};
use crate::readers::frameworks::mybatis;
use crate::readers::frameworks::scan::Scan;
use crate::readers::frameworks::system::{ClassRef, InFile};
use crate::readers::sql;
use crate::readers::syntax::{Mark, Node};
use crate::readers::wiring::{Annotation, ClassKind, Method, Query};

const ON_METHODS: &[&str] = &["Query", "NativeQuery", "Select", "Insert", "Update", "Delete"];
const ON_CLASSES: &[&str] = &["NamedQuery", "NamedQueries", "NamedNativeQuery", "NamedNativeQueries"];

/// Records the JPQL in strings. It marks those strings, and the ones in annotations, so that they
/// are not read as SQL as well.
pub fn scan(scan: &mut Scan<'_, '_>) {
    let has_jpql =
        scan.has_any(&["createQuery", "createSelectionQuery", "createMutationQuery", "HibernateTemplate"]);
    if !has_jpql && !scan.has_any(&["Query", "@Select", "@Insert", "@Update", "@Delete"]) {
        return;
    }
    let mut statements = Vec::<Vec<Node<'_>>>::new();
    let mut member_end = 0;
    for string in scan.root.descendants().filter(|node| node.is_string()) {
        if let Some(annotation) = string.ancestors().find(|it| it.kind() == "annotation") {
            let name = annotation.text().split('(').next().unwrap_or_default().rsplit(['.', '@']).next();
            if name.is_some_and(|it| ON_METHODS.contains(&it.trim()) || ON_CLASSES.contains(&it.trim())) {
                scan.out.mark(string, Mark::Preamble);
            }
            continue;
        }
        // A query is often built piece by piece, so it takes all the strings to the end of its method.
        let word = string.unquoted().split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
        let is_inside = string.bytes().start < member_end;
        let is_subquery = || {
            statements
                .last()
                .and_then(|it| it.last())
                .is_some_and(|it| it.unquoted().trim_end().ends_with('('))
        };
        if matches!(&*word, "select" | "update" | "delete") && !(is_inside && is_subquery())
            || word == "from" && !is_inside
        {
            let member =
                string.ancestors().find(|it| it.parent().is_some_and(|body| body.kind().ends_with("_body")));
            member_end = member.unwrap_or(string).bytes().end;
            statements.push(vec![string]);
        } else if let Some(statement) = statements.last_mut().filter(|_| is_inside) {
            statement.push(string);
        }
    }
    for strings in statements.into_iter().filter(|_| has_jpql) {
        let (site, mut text) = (scan.site(strings[0]), String::new());
        let mut line = site.line;
        for string in &strings {
            text.extend((line..string.lines().start).map(|_| '\n'));
            text.extend([" ", &string.unquoted().replace("\\n", " ")]);
            line = string.lines().end;
        }
        if names_a_class(&text) {
            strings.iter().for_each(|&string| scan.out.mark(string, Mark::Preamble));
            scan.wiring.queries.push(Query { site, text });
        }
    }
}

/// Whether the statement's first table is spelled as classes are.
fn names_a_class(statement: &str) -> bool {
    let mut words = statement
        .split_whitespace()
        .skip_while(|it| !["from", "update"].iter().any(|word| it.eq_ignore_ascii_case(word)));
    let name = words.nth(1).and_then(|it| it.rsplit('.').next()).unwrap_or_default();
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && !statement.contains(" * ")
}

pub fn read(mappings: &Mappings<'_, '_>, statements: &mut Statements, found: &mut Found) {
    let system = mappings.entities.system;
    for query in system.all(Some(FAMILY), |wiring| &wiring.queries) {
        let (text, site) = (&query.it.text, query.it.site);
        let uses = jpql::read(mappings, query.unit, None, text, site.line)
            .unwrap_or_else(|| native(text, site.line));
        uses.into_iter().for_each(|it| it.add_to(found, system.component_at(query.unit, site)));
    }
    let named = named_queries(mappings, found);
    for call in
        system.all(Some(FAMILY), |wiring| &wiring.calls).filter(|it| it.it.method.contains("NamedQuery"))
    {
        let key = call.it.key.as_ref().map(|it| system.text(call.with(it))).unwrap_or_default();
        if let Some((declarer, uses)) =
            named.get(&key).and_then(|all| system.nearest(call.unit, all.iter(), |it| it.0.unit))
        {
            let (from, place) = (system.component_at(call.unit, call.it.site), Place::at(call.it.site.line));
            uses.iter().for_each(|it| it.at(&place).add_to(found, from));
            if from != system.component(*declarer)
                && uses.iter().all(|it| it.entity != Some(system.component(*declarer)))
            {
                found.add(
                    from,
                    Fact::Edge(Edge::new(system.component(*declarer), DependencyKind::Data, place)),
                );
            }
        }
    }
    for class in system.classes(FAMILY).filter(|it| it.it.kind != ClassKind::Concrete) {
        let repository =
            system.lineage(class).0.iter().find(|it| it.class.is_none() && it.name.ends_with("Repository"));
        let entity =
            repository.and_then(|it| it.arguments.first()).and_then(|it| system.class(it.with(&it.it.name)));
        for method in class.it.methods.iter().filter(|it| !it.has_body) {
            let by_name = |entity: ClassRef<'_>| {
                named.get(&format!("{}.{}", entity.it.name.dotted, method.name))?.first()
            };
            let mut uses = match method.annotations.find(ON_METHODS) {
                Some(query) => annotated(mappings, class.with(query), entity),
                None => entity
                    .and_then(by_name)
                    .into_iter()
                    .flat_map(|it| &it.1)
                    .map(|it| it.at(&Place::at(method.line)))
                    .collect(),
            };
            if uses.is_empty() {
                uses.extend(entity.and_then(|entity| derived(mappings, entity, method)));
            }
            uses.iter().for_each(|it| it.clone().add_to(found, system.component(class)));
            if !uses.is_empty() {
                statements.entry((class.id(), method.name.clone())).or_default().extend(uses);
            }
        }
    }
}

fn native(text: &str, line: u32) -> Vec<Use> {
    sql::read(text, line).accesses.into_iter().map(Use::from).collect()
}

fn annotated<'a>(
    mappings: &Mappings<'_, 'a>,
    query: InFile<'_, Annotation>,
    entity: Option<ClassRef<'a>>,
) -> Vec<Use> {
    let parts = query.it.values(&["value"]).map(|it| mappings.entities.system.text(query.with(it)));
    let (text, line) = (parts.collect::<Vec<_>>().join(" "), query.it.line);
    if !query.it.is(&["Query"]) {
        return native(&mybatis::without_tags(&text), line);
    }
    let is_native = query.it.value(&["nativeQuery"]).is_some_and(|it| it.word() == "true");
    let jpql = (!is_native).then(|| jpql::read(mappings, query.unit, entity, &text, line)).flatten();
    jpql.unwrap_or_else(|| native(&text, line))
}

/// For each name, the classes that declare a query of that name, with what it does.
fn named_queries<'a>(
    mappings: &Mappings<'_, 'a>,
    found: &mut Found,
) -> FxHashMap<String, Vec<(ClassRef<'a>, Vec<Use>)>> {
    let system = mappings.entities.system;
    let mut named = FxHashMap::<_, Vec<_>>::default();
    for class in system.classes(FAMILY) {
        for annotation in class.it.annotations.all(ON_CLASSES) {
            let texts =
                |keys| annotation.values(keys).map(|it| system.text(class.with(it))).collect::<Vec<_>>();
            let mut queries = texts(&["query", "value.query"]).into_iter();
            for name in texts(&["name", "value.name"]) {
                let (text, line) = (queries.next().unwrap_or_default(), annotation.line);
                let is_native = annotation.name.last().contains("Native");
                let jpql =
                    (!is_native).then(|| jpql::read(mappings, class.unit, None, &text, line)).flatten();
                let mut uses = jpql.unwrap_or_else(|| native(&text, line));
                uses.iter().for_each(|it| it.clone().add_to(found, system.component(class)));
                if uses.is_empty() && mappings.entities.table(class).is_some() {
                    uses.push(mappings.entities.use_of(class, Mode::READ, Place::at(line)));
                }
                named.entry(name).or_default().push((class, uses));
            }
        }
    }
    named
}

/// What Spring Data makes of a name such as `findByStatusAndTotalGreaterThan`.
fn derived<'a>(mappings: &Mappings<'_, 'a>, entity: ClassRef<'a>, method: &Method) -> Option<Use> {
    let mut used = mappings.entities.use_of(entity, mode_of(&method.name)?, Place::at(method.line));
    let conditions =
        method.name.split_once("By").map_or("", |it| it.1).split("OrderBy").next().unwrap_or_default();
    let starts: Vec<_> =
        conditions.match_indices(char::is_uppercase).map(|it| it.0).chain([conditions.len()]).collect();
    let follows_joint =
        |&&start: &&usize| start == 0 || ["And", "Or"].iter().any(|it| conditions[..start].ends_with(it));
    for &start in starts.iter().filter(follows_joint) {
        let column = starts.iter().rev().filter(|&&end| end > start).find_map(|&end| {
            let mut letters = conditions[start..end].chars();
            let field: String = letters.next()?.to_lowercase().chain(letters).collect();
            mappings.property(entity, &used.access.store, field.trim_end_matches('_'))?.column
        });
        used.access.columns.extend(column.map(|name| ColumnUse {
            name,
            role: UseRole::Test,
            line: method.line,
            inferred: false,
        }));
    }
    Some(used)
}
