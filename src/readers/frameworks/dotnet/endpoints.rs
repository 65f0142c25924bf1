//! What ASP.NET code maps at start-up: minimal APIs, their groups, and conventional patterns.

use compact_str::CompactString;

use crate::readers::frameworks::scan::expressions::{Call, dotted, is_function, peeled};
use crate::readers::frameworks::scan::{Scan, VariableKind};
use crate::readers::frameworks::url;
use crate::readers::syntax::Node;
use crate::readers::wiring::{Convention, Handler, MountKind, Route, RouterName, Text};

pub const DEFAULT_PATTERN: &str = "{controller=Home}/{action=Index}/{id?}";

pub fn scan(scan: &mut Scan<'_, '_>) {
    Call::all_in(scan.root).for_each(|call| _ = read_call(scan, call));
}

fn read_call<'t>(scan: &mut Scan<'_, 't>, call: Call<'t>) -> Option<()> {
    let verb = call.name.strip_prefix("Map").and_then(url::verb);
    let path = call.argument(0, &["pattern", "prefix"]);
    match call.name {
        "MapGroup" => {
            let (parent, prefix) = (router(scan, call.receiver?, 0)?, scan.text(path?));
            scan.mount(parent, RouterName::Local(call.node.bytes().end as u32), prefix, MountKind::Adds);
        }
        "MapMethods" => {
            let verbs = scan.texts(call.argument(1, &["httpMethods"])?);
            add_route(scan, call, path?, verbs.iter().filter_map(|it| url::verb(it.word())).collect())?;
        }
        _ if verb.is_some() => add_route(scan, call, path?, verb.into_iter().collect())?,
        "Map" | "MapHub" | "MapHealthChecks" if scan.value_of(path?).is_string() => {
            add_route(scan, call, path?, Vec::new())?
        }
        "MapDefaultControllerRoute" | "UseMvcWithDefaultRoute" => {
            scan.wiring.conventions.push(Convention {
                pattern: Text::literal(DEFAULT_PATTERN),
                defaults: Vec::new(),
                is_web_api: false,
            });
        }
        "MapControllerRoute" | "MapRoute" | "MapHttpRoute" | "MapAreaControllerRoute" | "MapAreaRoute" => {
            add_convention(scan, call)?
        }
        name if ["Map", "Register", "Add"].iter().any(|it| name.starts_with(it)) => {
            // A group is handed to a method that adds its routes.
            for value in call.receiver.into_iter().chain(call.positional()) {
                let is_named_so = name.starts_with("Map") && call.arguments().next().is_none();
                let Some(parent) = router(scan, value, 0).filter(|_| is_named_so || is_group(scan, value))
                else {
                    continue;
                };
                let is_extension = call.receiver.is_some_and(|it| it.bytes() == value.bytes());
                let method = if is_extension { name.into() } else { dotted(call.node.first_child()?)? };
                scan.mount(
                    parent,
                    RouterName::Parameter(scan.name(call.node, &method)),
                    Text::default(),
                    MountKind::Adds,
                );
            }
        }
        _ => {}
    }
    None
}

fn is_group<'t>(scan: &Scan<'_, 't>, value: Node<'t>) -> bool {
    let declared = scan.variable(value).and_then(|it| it.declared).map_or("", Node::text);
    let mut calls = std::iter::successors(Call::of(scan.value_of(value)), |it| it.previous());
    matches!(declared, "RouteGroupBuilder" | "IEndpointRouteBuilder") || calls.any(|it| it.name == "MapGroup")
}

/// The group or the application that `node` is. A call such as `RequireAuthorization` changes nothing.
fn router<'t>(scan: &Scan<'_, 't>, node: Node<'t>, depth: usize) -> Option<RouterName> {
    const MAX_DEPTH: usize = 100;
    let node = peeled(node);
    let outer = || RouterName::Local(0);
    match (Call::of(node), scan.variable(node)) {
        _ if depth > MAX_DEPTH => None,
        (Some(call), _) if call.name == "MapGroup" => Some(RouterName::Local(node.bytes().end as u32)),
        (Some(call), _) => call.receiver.map_or(Some(outer()), |it| router(scan, it, depth + 1)),
        (_, Some(variable)) if variable.kind == VariableKind::Parameter => {
            // An extension method is found under its name alone, outside its class.
            let is_extension = variable.name.parent().is_some_and(|it| it.text().starts_with("this "));
            let class = variable
                .holder
                .parent()
                .and_then(Node::parent)
                .and_then(Node::parent)
                .filter(|_| is_extension);
            Some(match (scan.router_in(variable), class) {
                (RouterName::Parameter(method), Some(namespace)) => {
                    RouterName::Parameter(scan.name(namespace, &method.dotted))
                }
                (other, _) => other,
            })
        }
        (_, Some(variable)) => variable.value.map_or(Some(outer()), |it| router(scan, it, depth + 1)),
        _ => Some(outer()),
    }
}

fn add_route<'t>(
    scan: &mut Scan<'_, 't>,
    call: Call<'t>,
    path: Node<'t>,
    verbs: Vec<CompactString>,
) -> Option<()> {
    let code = call.keyword(&["handler"]).or(call.positional().skip(1).last()).or(call.type_argument());
    let around = call.node.ancestors().filter(|it| is_function(*it)).find_map(|it| it.field("name"));
    let handler = match code.and_then(dotted) {
        Some(name) => Handler::Named(scan.name(call.node, &name)),
        None => around.map_or(Handler::anonymous(), |it| Handler::Here(it.text().into())),
    };
    let router = router(scan, call.receiver?, 0)?;
    let (site, path) = (scan.site_of(call), scan.text(path));
    scan.wiring.routes.push(Route {
        site,
        router,
        path,
        keeps_trailing_slash: false,
        verbs,
        handler,
        is_certain: true,
    });
    Some(())
}

fn add_convention<'t>(scan: &mut Scan<'_, 't>, call: Call<'t>) -> Option<()> {
    let has_area = call.name.contains("Area");
    let position = 1 + usize::from(has_area);
    let pattern = scan.text(call.argument(position, &["pattern", "template", "url", "routeTemplate"])?);
    let word = |node| CompactString::from(scan.text(node).word());
    let given: Vec<_> =
        call.argument(position + 1, &["defaults"]).into_iter().flat_map(Node::children).collect();
    let mut defaults: Vec<_> =
        given.chunks_exact(2).map(|pair| (pair[0].text().to_lowercase().into(), word(pair[1]))).collect();
    defaults.extend(call.argument(1, &["areaName"]).filter(|_| has_area).map(|it| ("area".into(), word(it))));
    // In ASP.NET MVC 5, an area's patterns are registered by a class in its folder.
    let folder = scan.out.path.split("Areas/").nth(1).and_then(|it| it.split('/').next());
    defaults.extend(folder.filter(|_| !has_area).map(|it| ("area".into(), it.into())));
    scan.wiring.conventions.push(Convention { pattern, defaults, is_web_api: call.name == "MapHttpRoute" });
    Some(())
}
