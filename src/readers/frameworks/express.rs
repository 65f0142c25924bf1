//! Express, and the servers whose routers are written like it, such as Koa's and Fastify.

use super::scan::expressions::{Call, dotted, is_function, items, member, own_field, peeled};
use super::scan::{Scan, VariableKind};
use super::url;
use crate::facts::EntryKind;
use crate::readers::syntax::{Node, Outline};
use crate::readers::wiring::{Handler, MountKind, Name, Piece, Route, Router, RouterName, Text, Wiring};

pub fn scan<'t>(out: &mut Outline<'t>, root: Node<'t>) -> Wiring {
    let mut scan = Scan::new(out, root);
    if scan.has_any(&[
        "express",
        "outer",
        "app.",
        "server.",
        "astify",
        "cron",
        "scheduleJob",
        ".route(",
        "routes.",
    ]) {
        for call in Call::all_in(root) {
            read_call(&mut scan, call);
        }
        scan.read_passed_routers();
    }
    scan.wiring
}

fn read_call<'t>(scan: &mut Scan<'_, 't>, call: Call<'t>) -> Option<()> {
    let first = call.positional().next();
    match call.name {
        _ if makes_router(call) => {
            let prefix =
                first.and_then(|it| property(it, "prefix")).map(|it| scan.text(it)).unwrap_or_default();
            let name = router(scan, call.node)?;
            scan.wiring.routers.push(Router {
                site: scan.site(call.node),
                name,
                prefix,
                needs_mount: call.name.ends_with("Router"),
            });
        }
        "use" => {
            let parent = router(scan, call.receiver?)?;
            arguments_in_turn(scan, call).into_iter().for_each(|arguments| mount(scan, arguments, &parent));
        }
        "route" if call.positional().count() == 1 && first?.kind() != "object" => {
            let (parent, child) = (router(scan, call.receiver?)?, router(scan, call.node)?);
            scan.texts(first?)
                .into_iter()
                .for_each(|path| scan.mount(parent.clone(), child.clone(), path, MountKind::Adds));
        }
        "schedule" | "scheduleJob" | "CronJob" if call.positional().count() > 1 => {
            let time = scan.text(first?);
            let time = time.as_literal().filter(|it| it.split(' ').count() >= 5)?;
            scan.out.entry_point(call.node, EntryKind::Schedule, time);
        }
        name if name == "all" || name.starts_with(char::is_lowercase) && url::verb(name).is_some() => {
            route(scan, call)?
        }
        _ => {}
    }
    None
}

fn makes_router(call: Call<'_>) -> bool {
    matches!(call.name, "express" | "Router" | "PromiseRouter" | "Koa" | "fastify" | "Fastify" | "Hono")
}

/// Whether a call returns the router that it is made on.
fn is_fluent(call: Call<'_>) -> bool {
    matches!(call.name, "use" | "all" | "param" | "set" | "routes") || url::verb(call.name).is_some()
}

/// The call at the start of a fluent chain, or else the value that the chain is made on.
fn chain_start(node: Node<'_>) -> Node<'_> {
    let node = peeled(node);
    Call::of(node).filter(|it| is_fluent(*it)).and_then(|it| it.receiver).map_or(node, chain_start)
}

fn router<'t>(scan: &Scan<'_, 't>, node: Node<'t>) -> Option<RouterName> {
    let start = chain_start(node);
    let Some(call) = Call::of(start) else { return scan.router(start) };
    if !makes_router(call) && call.name != "route" {
        return None;
    }
    let value = Call::chain_on(start).take_while(|it| is_fluent(*it)).last().map_or(start, |it| it.node);
    // In `const app = module.exports = express()`, the variable counts.
    let holders = value.ancestors().take_while(|it| {
        matches!(
            it.kind(),
            "assignment_expression"
                | "parenthesized_expression"
                | "variable_declarator"
                | "field_definition"
                | "public_field_definition"
        )
    });
    let target = holders.last().and_then(Node::first_child);
    let is_exported = target.is_some_and(|it| it.text() == "module.exports")
        || value.parent()?.kind() == "export_statement";
    match target {
        _ if is_exported => Some(RouterName::Named(scan.name(value, "default"))),
        Some(target) if dotted(target).is_some() => scan.router(target),
        _ => Some(RouterName::Local(start.bytes().end as u32)),
    }
}

fn property<'t>(object: Node<'t>, key: &str) -> Option<Node<'t>> {
    object.children().filter(|_| object.kind() == "object").find_map(|pair| match pair.field("key") {
        Some(name) => pair.field("value").filter(|_| name.unquoted() == key),
        None => (pair.text() == key).then_some(pair),
    })
}

/// The arguments of a call: once, or for each row of the table that a loop around it runs through.
fn arguments_in_turn<'t>(scan: &Scan<'_, 't>, call: Call<'t>) -> Vec<Vec<Node<'t>>> {
    let table = call.node.ancestors().find_map(|outer| match Call::of(outer) {
        Some(each) if matches!(each.name, "forEach" | "map") => each.receiver,
        _ => outer.field("right").filter(|_| outer.kind() == "for_in_statement"),
    });
    let Some(rows) = table.map(|it| scan.value_of(it)).filter(|it| it.kind() == "array") else {
        return vec![call.positional().collect()];
    };
    let in_row = |row: Node<'t>, argument: Node<'t>| {
        let is_item = scan.variable(argument).is_some_and(|it| it.kind != VariableKind::Assigned);
        let key = member(argument).map_or(argument, |it| it.1).text();
        property(row, key).unwrap_or(if is_item { row } else { argument })
    };
    items(rows).into_iter().map(|row| call.positional().map(|it| in_row(row, it)).collect()).collect()
}

fn mount<'t>(scan: &mut Scan<'_, 't>, arguments: Vec<Node<'t>>, parent: &RouterName) {
    let Some(&first) = arguments.first() else { return };
    let is_path = |node: Node<'t>| {
        let value = scan.value_of(items(node).first().copied().unwrap_or(node));
        let named = value.text().to_ascii_lowercase();
        value.is_string()
            || value.kind() == "binary_expression"
            || ["path", "prefix", "url", "base", "root"].iter().any(|it| named.contains(it))
                && dotted(value).is_some()
    };
    let has_path = arguments.len() > 1 && is_path(first);
    let prefixes = if has_path { scan.texts(first) } else { vec![Text::default()] };
    for argument in arguments.into_iter().skip(usize::from(has_path)).flat_map(items) {
        if let Some(child) = mounted(scan, argument) {
            prefixes
                .iter()
                .for_each(|it| scan.mount(parent.clone(), child.clone(), it.clone(), MountKind::Adds));
        }
    }
}

/// A router, or a function whose result may be one.
fn mounted<'t>(scan: &mut Scan<'_, 't>, node: Node<'t>) -> Option<RouterName> {
    let start = chain_start(node);
    if scan.variable(start).is_some_and(|it| it.kind != VariableKind::Loop)
        && !is_required(scan.value_of(start))
    {
        let made = Call::of(scan.value_of(start))
            .filter(|it| !makes_router(*it) && !is_fluent(*it) && it.name != "route");
        return match made {
            Some(factory) => scan.imported(factory.node.first_child()?).map(RouterName::Named),
            None => scan.router(start),
        };
    }
    match Call::of(start) {
        Some(call) if makes_router(call) => router(scan, start),
        _ if start.kind() == "call_expression" && !is_required(start) => {
            scan.imported(start.first_child()?).map(RouterName::Named)
        }
        _ => scan.imported(start).map(RouterName::Named),
    }
}

fn is_required(node: Node<'_>) -> bool {
    let inner = member(node).and_then(|it| it.0).unwrap_or(node);
    Call::of(inner).is_some_and(|it| it.name == "require")
}

fn route<'t>(scan: &mut Scan<'_, 't>, call: Call<'t>) -> Option<()> {
    let start = chain_start(call.receiver?);
    let has_own_path = Call::of(scan.value_of(start)).is_none_or(|it| it.name != "route");
    let arguments: Vec<_> = call.positional().collect();
    let last = *items(*arguments.get(usize::from(has_own_path)..)?.last()?).last()?;
    // A client's `get` takes a path too, and then data or options.
    if last.is_string() || last.kind() == "object" {
        return None;
    }
    let paths = match arguments[0] {
        _ if !has_own_path => vec![Text::default()],
        pattern if pattern.kind() == "regex" => {
            vec![Text::literal(&pattern.first_child()?.text().replace('\\', "").replace(['^', '$'], ""))]
        }
        path => scan.texts(path),
    };
    let owner = Call::of(start).and_then(|it| it.receiver).map_or(start, chain_start);
    let name = owner.text().rsplit('.').next()?.to_ascii_lowercase();
    let is_named_so = matches!(&*name, "app" | "server" | "fastify" | "routes") || name.ends_with("router");
    let router = router(scan, start)?;
    let own = scan.function_name(last).filter(|_| is_function(last)).map(|it| it.dotted);
    if let Some(name) = own.or_else(|| Some(own_field(unwrapped(last)?)?.into())) {
        return add(scan, call, router, paths, is_named_so, || Handler::Here(name.clone()));
    }
    match unwrapped(last).filter(|it| !is_function(*it)).and_then(|it| handler_name(scan, it)) {
        Some(name) => add(scan, call, router, paths, is_named_so, || Handler::Named(name.clone())),
        None => add(scan, call, router, paths, is_named_so, Handler::anonymous),
    }
}

fn add<'t>(
    scan: &mut Scan<'_, 't>,
    call: Call<'t>,
    router: RouterName,
    paths: Vec<Text>,
    is_named_so: bool,
    handler: impl Fn() -> Handler,
) -> Option<()> {
    // A map's or a cache's `get` takes a key.
    let is_path = |path: &Text| match &path.0[..] {
        [] | [Piece::Constant(_)] => true,
        pieces => pieces.iter().any(|it| matches!(it, Piece::Literal(text) if text.contains(['/', '*']))),
    };
    for path in paths.into_iter().filter(is_path) {
        scan.wiring.routes.push(Route {
            site: scan.site_of(call),
            router: router.clone(),
            path,
            keeps_trailing_slash: false,
            verbs: url::verb(call.name).into_iter().collect(),
            handler: handler(),
            is_certain: is_named_so,
        });
    }
    Some(())
}

/// The function in `guarded(show)` or `orders.show.bind(orders)`.
fn unwrapped(node: Node<'_>) -> Option<Node<'_>> {
    match Call::of(node) {
        _ if is_required(node) => Some(node),
        Some(call) if call.name == "bind" => call.receiver,
        Some(call) => match call.positional().last().filter(|it| is_function(*it) || dotted(*it).is_some()) {
            Some(inner) => Some(inner),
            None => node.first_child(),
        },
        None => Some(node),
    }
}

/// `orders.show`, or `Orders.show` if `orders` is `new Orders()`.
fn handler_name<'t>(scan: &mut Scan<'_, 't>, node: Node<'t>) -> Option<Name> {
    if let Some((Some(object), method)) = member(node)
        && let Some(made) = Call::of(scan.value_of(object)).filter(|it| it.node.kind() == "new_expression")
    {
        return Some(scan.name(node, &format!("{}.{}", made.name, method.text())));
    }
    scan.imported(node)
}
