//! Deployment descriptors: `web.xml`, `ejb-jar.xml`, and those of JSF, Struts, Spring, JPA and
//! Hibernate. What they say of a class is added to it before the files are linked.

use rayon::prelude::*;
use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::annotations::bean_name;
use super::{BEANS, URLS, is_page, link_path, url_key};
use crate::facts::{
    Access, Analysis, Clue, ClueKind, ComponentIndex, Declaration, DependencyKind, EntryKind, EntryPoint,
    Place, paths,
};
use crate::readers::found::{Fact, Found};
use crate::readers::linking::{Binding, CodeFile, Import, Links, Origin, Reference};
use crate::readers::xml::{self, elements, text, texts};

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

/// What a descriptor says of a class.
enum Claim {
    EntryPoint(EntryKind, String),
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

/// Claims, each with the full name of its class and its line.
#[derive(Default)]
struct Claims(Vec<(String, u32, Claim)>);

pub fn read(analysis: &Analysis, code: &[CodeFile]) -> Found {
    let mut found = Found::default();
    if !code.iter().any(|file| file.language.family == "jvm") {
        return found;
    }
    let candidates = analysis
        .other_files
        .par_iter()
        .filter(|path| matches!(paths::extension(path), "xml" | "tld") && paths::name(path) != "pom.xml");
    let read: Vec<_> = candidates.filter_map(|path| Some((path, read_file(analysis, path)?))).collect();
    if read.is_empty() {
        return found;
    }
    let classes = classes(code);
    for (path, claims) in read {
        let Claims(claims) = claims.unwrap_or_else(|cause| {
            found
                .warnings
                .push(format!("{path}: its beans are not linked, since it is not sound XML: {cause}"));
            Claims::default()
        });
        for (class, line, claim) in claims {
            let declaring = classes.get(&class).into_iter().flatten();
            let nearest =
                declaring.max_by_key(|(file, _)| paths::closeness(path, &analysis[code[*file].file].path));
            if let Some(&(file, owner)) = nearest
                && let Some(component) = analysis.components_in(code[file].file).nth(owner as usize)
            {
                claim.add_to(
                    &mut found,
                    component,
                    &analysis[component].declared,
                    Place::in_file(path, line),
                );
            }
        }
    }
    found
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
fn read_file(analysis: &Analysis, path: &str) -> Option<Result<Claims, String>> {
    let text = analysis.unmasked_other(path)?;
    ROOT_TAGS.iter().find(|tag| text.contains(**tag))?;
    let text = analysis.read_other(path).ok()?;
    Some(xml::File::parse(&text).map(|file| {
        let mut claims = Claims::default();
        for element in file.root().descendants().filter(Node::is_element) {
            claims.read(element, file.line(element));
        }
        claims
    }))
}

impl Claims {
    fn read(&mut self, element: Node<'_, '_>, line: u32) {
        let attribute = |names: [&str; 2]| names.iter().find_map(|&name| element.attribute(name));
        let (class, claims) = match element.tag_name().name() {
            "servlet" => (text(element, &["servlet-class"]), mappings(element, "servlet")),
            "filter" => (text(element, &["filter-class"]), mappings(element, "filter")),
            "listener" => (
                text(element, &["listener-class"]),
                vec![Claim::EntryPoint(EntryKind::Other, "web listener".into())],
            ),
            "tag" => (
                text(element, &["tag-class", "tagclass"]),
                vec![Claim::EntryPoint(EntryKind::Other, "JSP tag".into())],
            ),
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
                return self
                    .0
                    .extend(mapped_class(element).into_iter().map(|claim| (class.clone(), line, claim)));
            }
            _ => return,
        };
        let description = text(element, &["description"])
            .map(|it| Claim::Described(it.split_whitespace().collect::<Vec<_>>().join(" ")));
        if let Some(class) = class {
            self.0.extend(claims.into_iter().chain(description).map(|claim| (class.to_owned(), line, claim)));
        }
    }
}

/// The URLs of a servlet or a filter.
fn mappings(element: Node<'_, '_>, kind: &str) -> Vec<Claim> {
    let (name_tag, mapping_tag) = (format!("{kind}-name"), format!("{kind}-mapping"));
    let entry_kind = if kind == "servlet" { EntryKind::Servlet } else { EntryKind::Filter };
    let name_tag = [name_tag.as_str()];
    let mappings = elements(element.document().root(), &mapping_tag)
        .filter(|it| text(*it, &name_tag) == text(element, &name_tag));
    let mut claims = Vec::new();
    for url in mappings.flat_map(|mapping| texts(mapping, &["url-pattern"])) {
        claims.push(Claim::EntryPoint(entry_kind, url.into()));
    }
    claims.extend(claims.is_empty().then(|| Claim::EntryPoint(entry_kind, String::new())));
    claims
}

fn bean<'a>(name: Option<&str>, used: impl Iterator<Item = &'a str>) -> Vec<Claim> {
    let named = name
        .into_iter()
        .flat_map(|name| [Claim::Registered(BEANS, name.into()), Claim::Described(name.into())]);
    named.chain(used.map(|bean| Claim::UsesBean(bean_name(bean).into()))).collect()
}

fn enterprise_bean(element: Node<'_, '_>) -> Vec<Claim> {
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
    let mut claims =
        bean(name, references().filter_map(|it| text(it, &["ejb-link", "ejb-ref-name"])).chain(relations));
    claims.extend(texts(element, VIEWS).map(|view| Claim::UsesClass(view.into(), DependencyKind::Extends)));
    let used = references().flat_map(|it| texts(it, VIEWS)).chain(text(element, &["prim-key-class"]));
    claims.extend(used.map(|class| Claim::UsesClass(class.into(), DependencyKind::Uses)));
    claims.extend(text(element, &["abstract-schema-name"]).map(|table| Claim::Table(table.into())));
    claims.extend(
        elements(element, "field-name").filter_map(|it| Some(Claim::Stored(it.text()?.trim().into(), None))),
    );
    if element.has_tag_name("message-driven") {
        let is_destination = |it: &Node<'_, '_>| {
            matches!(
                text(*it, &["activation-config-property-name"]),
                Some("destination" | "destinationLookup")
            )
        };
        let configured = elements(element, "activation-config-property").find(is_destination);
        let queue = configured.and_then(|it| text(it, &["activation-config-property-value"]));
        let queue = queue.or(text(element, &["message-destination-link", "mapped-name"]));
        claims.push(Claim::EntryPoint(EntryKind::Listener, queue.unwrap_or_default().into()));
    } else if text(element, &["remote", "business-remote"]).is_some() {
        claims.push(Claim::EntryPoint(EntryKind::Other, "remote bean".into()));
    }
    claims
}

/// A Struts action, with its form and the pages that it forwards to.
fn action(element: Node<'_, '_>) -> Vec<Claim> {
    let Some(url) = element.attribute("path").or(element.attribute("name")) else { return Vec::new() };
    let mut claims = vec![
        Claim::EntryPoint(EntryKind::StrutsAction, url.into()),
        Claim::Registered(URLS, url_key(url).into()),
    ];
    claims.extend(
        element.attribute("path").and(element.attribute("name")).map(|form| Claim::UsesBean(form.into())),
    );
    let targets = element
        .children()
        .filter_map(|it| it.attribute("path").or(it.text()))
        .chain(element.attribute("input"));
    claims.extend(
        targets.map(link_path).filter(|path| is_page(path)).map(|page| Claim::ShowsPage(page.into())),
    );
    claims
}

/// A class that Hibernate or JPA maps to a table.
fn mapped_class(element: Node<'_, '_>) -> Vec<Claim> {
    let named = |parent: Node<'_, '_>, what: &str| {
        let child = || parent.children().find(|it| it.tag_name().name() == what)?.attribute("name");
        parent.attribute(what).or_else(child).map(str::to_owned)
    };
    let fields = element
        .descendants()
        .filter(|it| matches!(it.tag_name().name(), "id" | "property" | "basic" | "version" | "many-to-one"));
    let stored = fields
        .filter_map(|field| Some(Claim::Stored(field.attribute("name")?.into(), named(field, "column"))));
    stored.chain(named(element, "table").map(Claim::Table)).collect()
}

impl Claim {
    fn add_to(self, found: &mut Found, index: ComponentIndex, declared: &Declaration, place: Place) {
        let mut add = |fact| found.add(index, fact);
        let clue = |identifier: &str, kind, text: String, line| {
            Fact::Clue(Clue { identifier: identifier.into(), kind, text: text.into(), line })
        };
        match self {
            Self::EntryPoint(kind, name) => add(Fact::EntryPoint(EntryPoint::new(kind, &name, place))),
            Self::Registered(registry, name) => add(Fact::Registered(registry, name)),
            Self::UsesBean(bean) => {
                add(Fact::Reference(Reference::to_registry(BEANS, &bean, DependencyKind::Uses, place)))
            }
            Self::UsesClass(class, kind) => add(Fact::Reference(Reference::from_top(&class, kind, place))),
            Self::ShowsPage(page) => add(Fact::Import(Import {
                scope: Links::TOP,
                origin: Origin::Located(page.into()),
                path: "".into(),
                binding: Binding::File(DependencyKind::Screen),
                is_shared: false,
                owner: None,
                place,
            })),
            Self::Described(text) => {
                add(clue(&declared.name, ClueKind::Descriptor, text, declared.lines.start))
            }
            Self::Table(table) => {
                add(Fact::Access(Access::mapped_table(&table, place)));
                add(clue(&declared.name, ClueKind::Column, table, declared.lines.start));
            }
            Self::Stored(field, column) => {
                let Some(member) = declared.members.iter().position(|member| member.name == field) else {
                    return;
                };
                add(Fact::Stored(member as u32));
                if let Some(column) = column {
                    add(clue(&field, ClueKind::Column, column, declared.members[member].lines.start));
                }
            }
        }
    }
}
