//! What annotations and string literals in Java say about beans, entry points, tables and pages.

use super::{BEANS, QUERIES, URLS, decapitalised, is_page, link_path, url_key};
use crate::facts::{Access, ClueKind, DependencyKind, EntryKind, Place};
use crate::readers::linking::{Binding, Origin};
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
            "WebServlet" => {
                for url in annotation.strings(&["value", "urlPatterns"]) {
                    out.register(class, URLS, url_key(url));
                    out.entry_point(class, EntryKind::Servlet, url);
                }
            }
            "WebFilter" => {
                _ = out.entry_point(
                    class,
                    EntryKind::Filter,
                    annotation.string(&["value", "urlPatterns"]).unwrap_or_default(),
                )
            }
            "WebListener" => _ = out.entry_point(class, EntryKind::Other, "web listener"),
            "MessageDriven" => _ = out.entry_point(class, EntryKind::Other, "message-driven bean"),
            "WebService" => _ = out.entry_point(class, EntryKind::Other, "web service"),
            "Startup" => _ = out.entry_point(class, EntryKind::Other, "start-up bean"),
            "Remote" => _ = out.entry_point(class, EntryKind::Other, "remote bean"),
            "ServerEndpoint" => {
                _ = out.entry_point(
                    class,
                    EntryKind::WebSocket,
                    annotation.string(&["value"]).unwrap_or_default(),
                )
            }
            "Path" | "RequestMapping" => route(out, class, "", annotation),
            "Entity" => entity(out, class, name, holder, annotation),
            "NamedQuery" | "NamedQueries" | "NamedNativeQuery" | "NamedNativeQueries" => {
                let queries = annotation
                    .node
                    .descendants()
                    .filter(|it| it.kind() == "annotation")
                    .filter_map(Annotation::new);
                let names =
                    queries.filter(|it| it.name.ends_with("Query")).filter_map(|it| it.string(&["name"]));
                names.for_each(|query| out.register(class, QUERIES, query));
            }
            _ => {}
        }
    }
}

fn entity<'t>(
    out: &mut Outline<'t>,
    class: Node<'t>,
    name: Node<'t>,
    holder: Holder,
    entity: Annotation<'t>,
) {
    let given = entity.string(&["name"]);
    let table = annotation(class, &["Table"])
        .and_then(|table| table.string(&["name"]))
        .or(given)
        .unwrap_or(name.text());
    given.into_iter().for_each(|given| out.clue(holder, name, ClueKind::Descriptor, given));
    out.clue(holder, name, ClueKind::Column, table);
    out.access(holder, Access::mapped_table(table, Place::at(entity.node.lines().start)));
}

fn route<'t>(out: &mut Outline<'t>, node: Node<'t>, prefix: &str, annotation: Annotation<'t>) {
    let path = annotation.string(&["value", "path"]).unwrap_or_default();
    let url = format!("{}/{}", prefix.trim_matches('/'), path.trim_matches('/'));
    out.register(node, URLS, url_key(&url));
    out.entry_point(node, EntryKind::Route, &format!("/{}", url.trim_matches('/')));
}

/// Whether the field or the getter `member` is kept in a database.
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
            "Schedule" | "Scheduled" => _ = out.entry_point(member, EntryKind::Schedule, ""),
            "JmsListener" | "KafkaListener" | "RabbitListener" => {
                _ = out.entry_point(member, EntryKind::Listener, "")
            }
            "GET" | "POST" | "PUT" | "DELETE" | "PATCH" => {
                let outer = member.ancestors().nth(1).and_then(|class| annotation(class, &["Path"]));
                if let Some(own) = annotation(member, &["Path"]) {
                    route(out, member, outer.and_then(|it| it.string(&["value"])).unwrap_or_default(), own);
                }
            }
            "RequestMapping" | "GetMapping" | "PostMapping" | "PutMapping" | "DeleteMapping"
            | "PatchMapping" => {
                let outer =
                    member.ancestors().nth(1).and_then(|class| annotation(class, &["RequestMapping"]));
                route(
                    out,
                    member,
                    outer.and_then(|it| it.string(&["value", "path"])).unwrap_or_default(),
                    found,
                );
            }
            _ => {}
        }
    }
}

/// The bean in `java:global/shop/OrderBean!shop.Orders`, `ejb/OrderBean` or `#{orderBean}`.
pub(super) fn bean_name(reference: &str) -> &str {
    let path = reference.split('!').next().unwrap_or_default();
    path.rsplit(['/', '#']).next().unwrap_or_default().trim_matches(['{', '}'])
}

/// Pages, beans and queries that the code names in strings.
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
            Some("createNamedQuery") => out.look_up(literal, QUERIES, text, DependencyKind::Data),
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
