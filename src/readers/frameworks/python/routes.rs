//! The routers and routes of FastAPI and Flask, with Flask-RESTful and Flask-RESTX.

use compact_str::CompactString;

use crate::readers::frameworks::scan::Scan;
use crate::readers::frameworks::scan::expressions::{Call, dotted};
use crate::readers::frameworks::url;
use crate::readers::syntax::Node;
use crate::readers::wiring::{Handler, MountKind, Route, Router, RouterName, Text};

/// `@router.get("/orders")` and the like.
pub fn read_decorator<'t>(scan: &mut Scan<'_, 't>, decorator: Node<'t>) -> Option<()> {
    let call = Call::of(decorator.first_child()?)?;
    let definition = decorator.parent()?.field("definition")?;
    let name = definition.field("name")?.text();
    let is_class = definition.kind() == "class_definition";
    let verbs = match call.name {
        "route" | "api_route" => verbs(scan, call, !is_class),
        "websocket" => vec!["GET".into()],
        verb => vec![url::verb(verb)?],
    };
    let handler =
        if is_class { Handler::Named(scan.name(definition, name)) } else { Handler::Here(name.into()) };
    add(scan, call, call.argument(0, &["path", "rule"])?, verbs, handler)
}

pub fn read_call<'t>(scan: &mut Scan<'_, 't>, call: Call<'t>) -> Option<()> {
    match call.name {
        "FastAPI" | "Flask" | "Quart" | "Starlette" | "APIRouter" | "Blueprint" | "Namespace" | "Api" => {
            declare(scan, call)
        }
        "include_router" | "register_blueprint" | "add_namespace" => {
            let prefix = call.keyword(&["prefix", "url_prefix", "path"]).or(call.positional().nth(1));
            let kind = if prefix.is_some() && call.name != "include_router" {
                MountKind::Replaces
            } else {
                MountKind::Adds
            };
            mount(scan, call, call.argument(0, &["router", "blueprint"])?, prefix, kind)
        }
        "mount" => {
            mount(scan, call, call.argument(1, &["app"])?, call.argument(0, &["path"]), MountKind::Adds)
        }
        "init_app" => {
            let (parent, child) = (scan.router(call.positional().next()?)?, scan.router(call.receiver?)?);
            scan.mount(parent, child, Text::default(), MountKind::Adds);
            None
        }
        "add_url_rule" | "add_api_route" | "add_route" => {
            let view = match call.name {
                "add_url_rule" => call.argument(2, &["view_func"]),
                _ => call.argument(1, &["endpoint", "route"]),
            };
            let view = scan.value_of(view?);
            let class = Call::of(view).filter(|it| it.name == "as_view").and_then(|it| it.receiver);
            let handler = Handler::Named(scan.name(view, &dotted(class.unwrap_or(view)).unwrap_or_default()));
            add(scan, call, call.argument(0, &["rule", "path"])?, verbs(scan, call, class.is_none()), handler)
        }
        "add_resource" => {
            let resource = scan.name(call.node, &dotted(call.positional().next()?)?);
            for path in call.positional().skip(1) {
                add(scan, call, path, verbs(scan, call, false), Handler::Named(resource.clone()));
            }
            None
        }
        _ => None,
    }
}

/// A function answers `GET` unless `methods` says otherwise; a class answers what it has methods for.
fn verbs<'t>(scan: &Scan<'_, 't>, call: Call<'t>, is_function: bool) -> Vec<CompactString> {
    match call.keyword(&["methods"]) {
        Some(methods) => scan.texts(methods).iter().filter_map(|it| url::verb(it.word())).collect(),
        None => is_function.then(|| "GET".into()).into_iter().collect(),
    }
}

fn add<'t>(
    scan: &mut Scan<'_, 't>,
    call: Call<'t>,
    path: Node<'t>,
    verbs: Vec<CompactString>,
    handler: Handler,
) -> Option<()> {
    let (router, path) = (scan.router(call.receiver?)?, scan.text(path));
    let is_certain = path.as_literal().is_some_and(|it| it.starts_with('/'));
    scan.wiring.routes.push(Route {
        site: scan.site(call.node),
        router,
        path,
        keeps_trailing_slash: true,
        verbs,
        handler,
        is_certain,
    });
    Some(())
}

fn declare<'t>(scan: &mut Scan<'_, 't>, call: Call<'t>) -> Option<()> {
    let name = scan.router(call.node.parent().filter(|it| it.kind() == "assignment")?.field("left")?)?;
    let first = call.argument(0, &["app", "name"]);
    let prefix =
        call.keyword(&["prefix", "url_prefix", "path"]).or(first.filter(|_| call.name == "Namespace"));
    if let Some(parent) = first.filter(|_| call.name == "Api").and_then(|it| scan.router(it)) {
        scan.mount(parent, name.clone(), Text::default(), MountKind::Adds);
    }
    let prefix = prefix.map(|it| scan.text(it)).unwrap_or_default();
    let needs_mount = matches!(call.name, "APIRouter" | "Blueprint");
    scan.wiring.routers.push(Router { site: scan.site(call.node), name, prefix, needs_mount });
    Some(())
}

fn mount<'t>(
    scan: &mut Scan<'_, 't>,
    call: Call<'t>,
    child: Node<'t>,
    prefix: Option<Node<'t>>,
    kind: MountKind,
) -> Option<()> {
    let parent = scan.router(call.receiver?)?;
    let prefix = prefix.map(|it| scan.text(it)).unwrap_or_default();
    for child in scan.each_value(child) {
        let child = match Call::of(child) {
            Some(factory) => scan.imported(factory.node.first_child()?).map(RouterName::Named),
            None => scan.router(child),
        };
        child.into_iter().for_each(|child| scan.mount(parent.clone(), child, prefix.clone(), kind));
    }
    Some(())
}
