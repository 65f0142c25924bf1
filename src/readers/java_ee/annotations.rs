//! What annotations and string literals in Java say about the names of beans, columns and pages.

use super::{BEANS, URLS, decapitalised, is_page, link_path, url_key};
use crate::facts::{ClueKind, DependencyKind, EntryKind, Place};
use crate::readers::linking::{Binding, Origin, Reference};
use crate::readers::syntax::{Holder, Node, Outline};

#[derive(Clone, Copy)]
struct Annotation<'t> {
    name: &'t str,
    node: Node<'t>,
}

impl<'t> Annotation<'t> {
    fn all_on(declaration: Node<'t>) -> impl Iterator<Item = Self> {
        let modifiers = declaration.first_child().filter(|first| first.kind() == "modifiers");
        modifiers.into_iter().flat_map(Node::children).filter_map(Self::new)
    }

    fn new(node: Node<'t>) -> Option<Self> {
        Some(Self { name: node.field("name")?.text().rsplit('.').next()?, node })
    }

    /// The literals of the elements called one of `keys`; an element with no key is `value`.
    fn strings(self, keys: &[&str]) -> impl Iterator<Item = &'t str> {
        let elements = self.node.field("arguments").into_iter().flat_map(Node::children);
        let wanted =
            elements.filter(|element| keys.contains(&element.field("key").map_or("value", Node::text)));
        wanted.flat_map(Node::descendants).filter(|node| node.is_string()).map(Node::unquoted)
    }

    fn string(self, keys: &[&str]) -> Option<&'t str> {
        self.strings(keys).next()
    }
}

fn annotation<'t>(declaration: Node<'t>, names: &[&str]) -> Option<Annotation<'t>> {
    Annotation::all_on(declaration).find(|annotation| names.contains(&annotation.name))
}

pub fn read_class<'t>(out: &mut Outline<'t>, class: Node<'t>, name: Node<'t>, holder: Holder) {
    for annotation in Annotation::all_on(class) {
        match annotation.name {
            "Stateless" | "Stateful" | "Singleton" | "Named" | "ManagedBean" | "Model" | "Component"
            | "Service" | "Repository" => {
                let given = annotation.string(&["name", "value"]);
                for bean in [given.unwrap_or(name.text()), &decapitalised(given.unwrap_or(name.text()))] {
                    out.register(class, BEANS, bean);
                }
                given.into_iter().for_each(|given| out.clue(holder, name, ClueKind::Descriptor, given));
            }
            "WebListener" => out.entry_point(class, EntryKind::Other, "web listener"),
            "WebService" => out.entry_point(class, EntryKind::Other, "web service"),
            "Startup" => out.entry_point(class, EntryKind::Other, "start-up bean"),
            "Remote" => out.entry_point(class, EntryKind::Other, "remote bean"),
            _ => {}
        }
    }
}

/// Whether `member` is a field that JPA keeps in a database.
pub fn is_stored(member: Node<'_>) -> bool {
    let is_mapped = |class| annotation(class, &["Entity", "Embeddable", "MappedSuperclass"]).is_some();
    member.kind() == "field_declaration"
        && member.ancestors().nth(1).is_some_and(is_mapped)
        && annotation(member, &["Transient"]).is_none()
        && member.field("type").is_some_and(|it| !member.says("static", it) && !member.says("transient", it))
}

pub fn read_member<'t>(out: &mut Outline<'t>, member: Node<'t>, name: Node<'t>, holder: Holder) {
    for found in Annotation::all_on(member) {
        match found.name {
            "Column" | "JoinColumn" => found
                .string(&["name"])
                .into_iter()
                .for_each(|it| out.clue(holder, name, ClueKind::Column, it)),
            "EJB" | "Named" | "Qualifier" | "Resource" | "ManagedProperty" => {
                for bean in found.strings(&["beanName", "name", "value", "lookup"]) {
                    out.look_up(member, BEANS, bean_name(bean), DependencyKind::Uses);
                }
            }
            "Test" | "ParameterizedTest" => out.declaration(holder).is_test = true,
            _ => {}
        }
    }
}

/// The bean in `java:global/shop/OrderBean!shop.Orders`, `ejb/OrderBean` or `#{orderBean}`.
pub(super) fn bean_name(reference: &str) -> &str {
    let path = reference.split('!').next().unwrap_or_default();
    path.rsplit(['/', '#']).next().unwrap_or_default().trim_matches(['{', '}'])
}

/// Pages, beans and classes that the code names in strings.
pub fn read_literals<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    for literal in root.descendants().filter(|node| node.is_string()) {
        let text = literal.unquoted();
        let method =
            literal.parent().and_then(Node::parent).and_then(|call| call.field("name")).map(Node::text);
        match method {
            _ if is_page(link_path(text)) => {
                out.import(
                    literal,
                    Origin::Located(link_path(text).into()),
                    "",
                    Binding::File(DependencyKind::Screen),
                );
            }
            Some("forName" | "loadClass") => {
                let place = Place::at(literal.lines().start);
                out.refer(literal, Reference::from_top(text, DependencyKind::Uses, place));
            }
            Some("getRequestDispatcher" | "sendRedirect") => {
                out.look_up(literal, URLS, url_key(link_path(text)), DependencyKind::Calls);
            }
            _ if matches!(method, Some("lookup" | "getBean"))
                || text.starts_with("java:")
                || text.starts_with("ejb/") =>
            {
                out.look_up(literal, BEANS, bean_name(text), DependencyKind::Uses);
            }
            _ => {}
        }
    }
}
