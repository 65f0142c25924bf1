//! Deployment descriptors: `web.xml`, `ejb-jar.xml`, and those of JSF, Struts, Spring, JPA and
//! Hibernate. What they say of a class is added to it before the files are linked.

use rayon::prelude::*;
use roxmltree::{Document, Node, ParsingOptions};
use rustc_hash::FxHashMap;

use super::annotations::bean_name;
use super::{BEANS, URLS, is_page, link_path, url_key};
use crate::facts::{Analysis, Clue, ClueKind, Component, DataAccess, DependencyKind, paths};
use crate::readers::assembly::CodeFile;
use crate::readers::linking::{Binding, Import, Links, Origin, Reference};

const ROOT_TAGS: [&str; 9] = [
    "<web-app",
    "<web-fragment",
    "<ejb-jar",
    "<faces-config",
    "<struts",
    "<beans",
    "<hibernate-mapping",
    "<entity-mappings",
    "<taglib",
];

/// The XML parser recurses, so deeper files are refused before it sees them.
const MAX_DEPTH: usize = 100;

/// What a descriptor says of a class.
enum Fact {
    EntryPoint(String),
    /// It is in this registry under this name.
    Registered(&'static str, String),
    UsesBean(String),
    UsesClass(String, DependencyKind),
    ShowsPage(String),
    Described(String),
    Table(String),
    /// A field, and its column if that is named.
    Stored(String, Option<String>),
}

/// Facts, each with the full name of its class.
#[derive(Default)]
struct Facts(Vec<(String, Fact)>);

pub fn apply(analysis: &mut Analysis, code: &mut [CodeFile]) {
    if !code.iter().any(|file| file.language.family == "jvm") {
        return;
    }
    let candidates = analysis
        .other_files
        .par_iter()
        .filter(|path| matches!(paths::extension(path), "xml" | "tld") && paths::name(path) != "pom.xml");
    let read: Vec<_> = candidates.filter_map(|path| Some((path.clone(), read(analysis, path)?))).collect();
    if read.is_empty() {
        return;
    }
    let classes = classes(code);
    for (path, facts) in read {
        let Facts(facts) = facts.unwrap_or_else(|cause| {
            analysis
                .warnings
                .push(format!("{path}: its beans are not linked, since it is not sound XML: {cause}"));
            Facts::default()
        });
        for (class, fact) in facts {
            let found = classes.get(&class).into_iter().flatten();
            let Some(&(file, owner)) =
                found.max_by_key(|(file, _)| paths::closeness(&path, &analysis[code[*file].file].path))
            else {
                continue;
            };
            let Some(component) = analysis.components_in(code[file].file).nth(owner as usize) else {
                continue;
            };
            fact.apply(&mut analysis.components[component.0 as usize], &mut code[file].links, owner);
        }
    }
}

/// For each full class name, the files that declare it and its component in each.
fn classes(code: &[CodeFile]) -> FxHashMap<String, Vec<(usize, u32)>> {
    let mut classes = FxHashMap::<_, Vec<_>>::default();
    for (index, file) in code.iter().enumerate().filter(|(_, file)| file.language.family == "jvm") {
        let package = file.links.first_package().map(|package| package + ".").unwrap_or_default();
        let symbols = &file.links.symbols;
        for symbol in symbols.iter().filter(|symbol| symbols[symbol.parent as usize].owner.is_none()) {
            classes
                .entry(format!("{package}{}", symbol.name))
                .or_default()
                .extend(symbol.owner.map(|owner| (index, owner)));
        }
    }
    classes
}

/// `None` for a file that is no descriptor.
fn read(analysis: &Analysis, path: &str) -> Option<Result<Facts, String>> {
    let text = analysis.source().unmasked(path).ok()?;
    ROOT_TAGS.iter().find(|tag| text.contains(**tag))?;
    let text = analysis.source().masked(path, text);
    if depth(&text) > MAX_DEPTH {
        return Some(Err(format!("it is nested deeper than the limit of {MAX_DEPTH}")));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        Document::parse_with_options(text.trim_start(), options).map_err(|error| error.to_string());
    Some(document.map(|document| {
        let mut facts = Facts::default();
        document.descendants().filter(Node::is_element).for_each(|element| facts.read(element));
        facts
    }))
}

fn depth(xml: &str) -> usize {
    let step = |depth: &mut usize, tag: &str| {
        let opens = tag.starts_with(char::is_alphabetic) && !tag.contains("/>");
        *depth = (*depth + usize::from(opens)).saturating_sub(usize::from(tag.starts_with('/')));
        Some(*depth)
    };
    xml.split('<').scan(0, step).max().unwrap_or(0)
}

fn elements<'a>(parent: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.descendants().filter(move |node| node.tag_name().name() == name)
}

fn texts<'a>(parent: Node<'a, 'a>, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let named = parent.children().filter(|child| names.contains(&child.tag_name().name()));
    named.filter_map(|child| Some(child.text()?.trim()).filter(|text| !text.is_empty()))
}

fn text<'a>(parent: Node<'a, 'a>, names: &'a [&str]) -> Option<&'a str> {
    texts(parent, names).next()
}

impl Facts {
    fn read(&mut self, element: Node<'_, '_>) {
        let attribute = |names: [&str; 2]| names.iter().find_map(|&name| element.attribute(name));
        let (class, facts) = match element.tag_name().name() {
            "servlet" => (text(element, &["servlet-class"]), mappings(element, "servlet")),
            "filter" => (text(element, &["filter-class"]), mappings(element, "filter")),
            "listener" => (text(element, &["listener-class"]), vec![Fact::EntryPoint("web listener".into())]),
            "tag" => (text(element, &["tag-class", "tagclass"]), vec![Fact::EntryPoint("JSP tag".into())]),
            "session" | "entity" | "message-driven" if element.attribute("class").is_none() => {
                (text(element, &["ejb-class"]), enterprise_bean(element))
            }
            "managed-bean" => {
                let used = elements(element, "value")
                    .filter_map(|value| value.text()?.trim().strip_prefix("#{")?.split(['.', '}']).next());
                (text(element, &["managed-bean-class"]), bean(text(element, &["managed-bean-name"]), used))
            }
            "bean" | "form-bean" => {
                let references = element
                    .descendants()
                    .flat_map(|it| ["ref", "bean", "local", "parent"].map(|name| it.attribute(name)));
                (attribute(["class", "type"]), bean(attribute(["id", "name"]), references.flatten()))
            }
            "action" => (attribute(["type", "class"]), action(element)),
            "class" | "entity" => {
                let name = attribute(["class", "name"]).unwrap_or_default();
                let root = element.document().root_element();
                let package =
                    root.attribute("package").or(text(root, &["package"])).filter(|_| !name.contains('.'));
                let class = package.map_or_else(|| name.to_owned(), |package| format!("{package}.{name}"));
                return self.0.extend(mapped_class(element).into_iter().map(|fact| (class.clone(), fact)));
            }
            _ => return,
        };
        let description = text(element, &["description"])
            .map(|it| Fact::Described(it.split_whitespace().collect::<Vec<_>>().join(" ")));
        if let Some(class) = class {
            self.0.extend(facts.into_iter().chain(description).map(|fact| (class.to_owned(), fact)));
        }
    }
}

/// The URLs of a servlet or a filter.
fn mappings(element: Node<'_, '_>, kind: &str) -> Vec<Fact> {
    let (name_tag, mapping_tag) = (format!("{kind}-name"), format!("{kind}-mapping"));
    let name_tag = [name_tag.as_str()];
    let mappings = elements(element.document().root(), &mapping_tag)
        .filter(|it| text(*it, &name_tag) == text(element, &name_tag));
    let mut facts = Vec::new();
    for url in mappings.flat_map(|mapping| texts(mapping, &["url-pattern"])) {
        facts.push(Fact::EntryPoint(format!("{kind} {url}")));
        facts.extend((kind == "servlet").then(|| Fact::Registered(URLS, url_key(url).into())));
    }
    facts.extend(facts.is_empty().then(|| Fact::EntryPoint(kind.into())));
    facts
}

fn bean<'a>(name: Option<&str>, used: impl Iterator<Item = &'a str>) -> Vec<Fact> {
    let named = name
        .into_iter()
        .flat_map(|name| [Fact::Registered(BEANS, name.into()), Fact::Described(name.into())]);
    named.chain(used.map(|bean| Fact::UsesBean(bean_name(bean).into()))).collect()
}

fn enterprise_bean(element: Node<'_, '_>) -> Vec<Fact> {
    const VIEWS: &[&str] =
        &["home", "remote", "local", "local-home", "business-local", "business-remote", "service-endpoint"];
    let name = text(element, &["ejb-name"]);
    let references =
        || element.children().filter(|it| matches!(it.tag_name().name(), "ejb-ref" | "ejb-local-ref"));
    let relations = elements(element.document().root(), "ejb-relation").flat_map(|relation| {
        let sides: Vec<_> =
            elements(relation, "ejb-name").filter_map(|side| side.text()).map(str::trim).collect();
        if name.is_some_and(|name| sides.contains(&name)) { sides } else { Vec::new() }
    });
    let mut facts =
        bean(name, references().filter_map(|it| text(it, &["ejb-link", "ejb-ref-name"])).chain(relations));
    facts.extend(texts(element, VIEWS).map(|view| Fact::UsesClass(view.into(), DependencyKind::Extends)));
    let used = references().flat_map(|it| texts(it, VIEWS)).chain(text(element, &["prim-key-class"]));
    facts.extend(used.map(|class| Fact::UsesClass(class.into(), DependencyKind::Uses)));
    facts.extend(text(element, &["abstract-schema-name"]).map(|table| Fact::Table(table.into())));
    facts.extend(
        elements(element, "field-name").filter_map(|it| Some(Fact::Stored(it.text()?.trim().into(), None))),
    );
    if element.has_tag_name("message-driven") {
        facts.push(Fact::EntryPoint("message-driven bean".into()));
    } else if text(element, &["remote", "business-remote"]).is_some() {
        facts.push(Fact::EntryPoint("remote bean".into()));
    }
    facts
}

/// A Struts action, with its form and the pages that it forwards to.
fn action(element: Node<'_, '_>) -> Vec<Fact> {
    let Some(url) = element.attribute("path").or(element.attribute("name")) else { return Vec::new() };
    let mut facts =
        vec![Fact::EntryPoint(format!("Struts action {url}")), Fact::Registered(URLS, url_key(url).into())];
    facts.extend(
        element.attribute("path").and(element.attribute("name")).map(|form| Fact::UsesBean(form.into())),
    );
    let targets = element
        .children()
        .filter_map(|it| it.attribute("path").or(it.text()))
        .chain(element.attribute("input"));
    facts
        .extend(targets.map(link_path).filter(|path| is_page(path)).map(|page| Fact::ShowsPage(page.into())));
    facts
}

/// A class that Hibernate or JPA maps to a table.
fn mapped_class(element: Node<'_, '_>) -> Vec<Fact> {
    let named = |parent: Node<'_, '_>, what: &str| {
        let child = || parent.children().find(|it| it.tag_name().name() == what)?.attribute("name");
        parent.attribute(what).or_else(child).map(str::to_owned)
    };
    let fields = element
        .descendants()
        .filter(|it| matches!(it.tag_name().name(), "id" | "property" | "basic" | "version" | "many-to-one"));
    let stored = fields
        .filter_map(|field| Some(Fact::Stored(field.attribute("name")?.into(), named(field, "column"))));
    stored.chain(named(element, "table").map(Fact::Table)).collect()
}

impl Fact {
    fn apply(self, component: &mut Component, links: &mut Links, owner: u32) {
        let declared = &mut component.declared;
        let (name, line) = (declared.name.clone(), declared.lines.start);
        match self {
            Self::EntryPoint(how) => declared.add_entry_point(&how),
            Self::Registered(registry, name) => {
                let registry = links.add_scope(Links::TOP, registry);
                let symbol = links.add_scope(registry, &Links::key(&name));
                links.symbols[symbol as usize].owner = Some(owner);
            }
            Self::UsesBean(bean) => {
                links.references.push(Reference::to_registry(owner, BEANS, &bean, DependencyKind::Uses))
            }
            Self::UsesClass(class, kind) => links.references.push(Reference::from_top(owner, &class, kind)),
            Self::ShowsPage(page) => links.imports.push(Import {
                scope: Links::TOP,
                origin: Origin::Located(page.into()),
                path: "".into(),
                binding: Binding::File(DependencyKind::Screen),
                is_shared: false,
                owner: Some(owner),
                line,
            }),
            Self::Described(text) => declared.clues.push(Clue {
                identifier: name,
                kind: ClueKind::Descriptor,
                text: text.into(),
                line,
            }),
            Self::Table(table) => {
                component.data_access.push(DataAccess::mapped_table(&table));
                declared.clues.push(Clue {
                    identifier: name,
                    kind: ClueKind::Column,
                    text: table.into(),
                    line,
                });
            }
            Self::Stored(field, column) => {
                let Some(member) = declared.members.iter_mut().find(|member| member.name == field) else {
                    return;
                };
                member.is_stored = true;
                let line = member.lines.start;
                declared.clues.extend(column.map(|text| Clue {
                    identifier: field.into(),
                    kind: ClueKind::Column,
                    text: text.into(),
                    line,
                }));
            }
        }
    }
}
