//! Spring's router functions, as in `route(GET("/orders"), handler::list)`.

use crate::readers::frameworks::scan::Scan;
use crate::readers::frameworks::scan::expressions::Call;
use crate::readers::frameworks::url;
use crate::readers::syntax::Node;
use crate::readers::wiring::{Handler, Route, RouterName, Text};

pub fn scan(scan: &mut Scan<'_, '_>) {
    if scan.has_any(&["RouterFunction"]) {
        Call::all_in(scan.root).for_each(|call| _ = read_route(scan, call));
    }
}

fn read_route<'t>(scan: &mut Scan<'_, 't>, call: Call<'t>) -> Option<()> {
    let verb = url::verb(call.name).filter(|verb| *verb == call.name)?;
    let around = calls_around(call.node);
    // A builder takes the handler after the path, and `route` takes it after the predicate.
    let given = call.positional().last().filter(|it| is_handler(*it));
    let handler = given.or_else(|| around.first()?.positional().nth(1))?;
    let own = call.positional().next().filter(|it| !is_handler(*it));
    let mut path = Text::default();
    for part in around.iter().rev().filter_map(|it| prefix_of(*it)).chain(own) {
        path.0.extend(scan.text(part).0);
    }

    let method = Call::of(handler).filter(|_| handler.kind() == "method_reference");
    let class = method.and_then(|it| scan.type_of_value(it.receiver?));
    let handler = match (method, class) {
        (Some(method), Some(class)) => {
            Handler::Named(scan.name(handler, &format!("{}.{}", class.name.dotted, method.name)))
        }
        (Some(method), None) => Handler::Here(method.name.into()),
        (None, _) => Handler::anonymous(),
    };
    let (site, router) = (scan.site_of(call), RouterName::Local(0));
    let route = Route {
        site,
        router,
        path,
        keeps_trailing_slash: true,
        verbs: vec![verb],
        handler,
        is_certain: true,
    };
    scan.wiring.routes.push(route);
    Some(())
}

fn is_handler(node: Node<'_>) -> bool {
    matches!(node.kind(), "method_reference" | "lambda_expression")
}

/// The calls that have `node` among their arguments, innermost first.
fn calls_around(node: Node<'_>) -> Vec<Call<'_>> {
    let lists = node.ancestors().filter(|it| it.kind() == "argument_list");
    lists.filter_map(|list| Call::of(list.parent()?)).collect()
}

/// `"/api"` in `nest(path("/api"), …)` and in `path("/api", builder -> …)`.
fn prefix_of(call: Call<'_>) -> Option<Node<'_>> {
    let first = call.positional().next()?;
    match call.name {
        "path" => Some(first),
        "nest" | "andNest" => Call::all_in(first).find(|it| it.name == "path")?.positional().next(),
        _ => None,
    }
}
