//! Django's lists of URL patterns, and the routers of Django REST framework. Each list is a router.

use std::sync::LazyLock;

use regex::Regex;

use crate::readers::frameworks::scan::Scan;
use crate::readers::frameworks::scan::expressions::{Call, dotted, member, peeled};
use crate::readers::frameworks::url;
use crate::readers::syntax::Node;
use crate::readers::wiring::{Handler, MountKind, Piece, Route, Router, RouterName, Text};

pub fn scan(scan: &mut Scan<'_, '_>) {
    if scan.has_any(&["patterns", "path(", "url(", "register("]) {
        scan.root.descendants().for_each(|node| _ = read(scan, node));
    }
}

fn read<'t>(scan: &mut Scan<'_, 't>, node: Node<'t>) -> Option<()> {
    if matches!(node.kind(), "assignment" | "augmented_assignment") {
        let (left, right) = (node.field("left")?, node.field("right")?);
        let is_router = Call::of(right).is_some_and(|it| matches!(it.name, "DefaultRouter" | "SimpleRouter"));
        if is_router {
            let router = Router {
                site: scan.site(node),
                name: scan.router(left)?,
                prefix: Text::default(),
                needs_mount: false,
            };
            scan.wiring.routers.push(router);
        } else if left.text() == "urlpatterns" || is_list_of_patterns(right) {
            let list = scan.router(left)?;
            scan.wiring.routers.push(Router {
                site: scan.site(node),
                name: list.clone(),
                prefix: Text::default(),
                needs_mount: false,
            });
            add_patterns(scan, &list, right);
        }
        return None;
    }
    let call = Call::of(node)?;
    let receiver = call.receiver?;
    if receiver.text() == "urlpatterns" && matches!(call.name, "append" | "extend" | "insert") {
        add_patterns(scan, &scan.router(receiver)?, call.positional().last()?);
    } else if call.name == "register" {
        let (prefix, class) = (call.argument(0, &["prefix"])?, call.argument(1, &["viewset"])?);
        scan.wiring.routes.push(Route {
            site: scan.site(node),
            router: scan.router(receiver)?,
            path: without_pattern_marks(scan.text(prefix)),
            keeps_trailing_slash: true,
            verbs: Vec::new(),
            handler: Handler::ViewSet(scan.name(node, &dotted(class)?)),
            is_certain: prefix.is_string() && receiver.text().ends_with("router"),
        });
    }
    None
}

fn is_pattern(call: Call<'_>) -> bool {
    matches!(call.name, "path" | "re_path" | "url") && call.arguments().count() > 1
}

fn is_list_of_patterns(node: Node<'_>) -> bool {
    matches!(node.kind(), "list" | "tuple") && node.children().filter_map(Call::of).any(is_pattern)
}

/// Adds to `list` the patterns in `node`, and the other lists that it names.
fn add_patterns<'t>(scan: &mut Scan<'_, 't>, list: &RouterName, node: Node<'t>) {
    let node = peeled(node);
    match (node.kind(), Call::of(node)) {
        ("list" | "tuple" | "binary_operator", _) => {
            node.children().for_each(|it| add_patterns(scan, list, it))
        }
        (_, Some(call)) if is_pattern(call) => _ = add_pattern(scan, list, call),
        (_, Some(call)) if call.name.ends_with("patterns") => {
            call.positional().for_each(|it| add_patterns(scan, list, it))
        }
        _ => {
            let router = member(node).filter(|(_, name)| name.text() == "urls").and_then(|it| it.0);
            for child in [Some(node), router].into_iter().flatten() {
                if let Some(child) = scan.router(child) {
                    scan.mount(list.clone(), child, Text::default(), MountKind::Adds);
                }
            }
            // `include(shop.urls)` may name a module.
            if let Some(module) = dotted(node).filter(|it| it.ends_with("urls")) {
                let patterns = RouterName::Named(scan.name(node, &format!("{module}.urlpatterns")));
                scan.mount(list.clone(), patterns, Text::default(), MountKind::Adds);
            }
        }
    }
}

fn add_pattern<'t>(scan: &mut Scan<'_, 't>, list: &RouterName, call: Call<'t>) -> Option<()> {
    let path = scan.text(call.argument(0, &["route", "regex"])?);
    let path = if call.name == "path" { path } else { without_pattern_marks(path) };
    let view = call.argument(1, &["view"])?;
    if let Some(include) = Call::of(view).filter(|it| it.name == "include") {
        let included = include.positional().next()?;
        // A pair holds the patterns and the name of their application.
        let is_pair = included.kind() == "tuple" && !is_list_of_patterns(included);
        let included = if is_pair { included.first_child()? } else { included };
        let child = match included.is_string() {
            true => {
                RouterName::Named(import(scan, included, &format!("{}.urlpatterns", included.unquoted()))?)
            }
            false => RouterName::Local(included.bytes().start as u32),
        };
        if !included.is_string() {
            add_patterns(scan, &child, included);
        }
        scan.mount(list.clone(), child, path, MountKind::Adds);
        return None;
    }
    let mut verbs = Vec::new();
    let mut view = view;
    // `login_required(Orders.as_view())`
    while let Some(wrapper) = Call::of(view) {
        verbs.extend(wrapper.name.strip_prefix("require_").and_then(url::verb));
        if wrapper.name == "as_view" {
            let actions = wrapper.positional().next().into_iter().flat_map(Node::children);
            verbs.extend(actions.filter_map(|pair| url::verb(pair.field("key")?.unquoted())));
            view = wrapper.receiver?;
            break;
        }
        let Some(inner) = wrapper.positional().next() else { break };
        view = inner;
    }
    let name = match view.is_string() {
        true => import(scan, view, view.unquoted()),
        false => dotted(view).map(|it| scan.name(view, &it)),
    };
    let handler = name.map_or(Handler::anonymous(), Handler::Named);
    let site = scan.site(call.node);
    scan.wiring.routes.push(Route {
        site,
        router: list.clone(),
        path,
        keeps_trailing_slash: true,
        verbs,
        handler,
        is_certain: true,
    });
    None
}

/// A name for what a full dotted name in a string stands for.
fn import<'t>(
    scan: &mut Scan<'_, 't>,
    at: Node<'t>,
    full_name: &str,
) -> Option<crate::readers::wiring::Name> {
    let (module, member) = full_name.rsplit_once('.')?;
    Some(scan.import(at, module, member))
}

/// `orders/<id>/` for `^orders/(?P<id>\d+)/$`.
fn without_pattern_marks(mut text: Text) -> Text {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\(\?P(<[^>]+>)(?:\\.|\[[^\]]*\]|\([^()]*\)|[^()])*\)|\\([./-])|^\^|\$$")
            .expect("the pattern is valid")
    });
    for piece in &mut text.0 {
        if let Piece::Literal(literal) = piece {
            *literal = MARK.replace_all(literal, "$1$2").as_ref().into();
        }
    }
    text
}
