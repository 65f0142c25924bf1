//! The routes of Spring MVC and WebFlux controllers, and the pages that they show.

use compact_str::CompactString;

use super::FAMILY;
use super::beans::stereotype;
use super::servlets::Dispatchers;
use crate::facts::DependencyKind;
use crate::readers::found::Found;
use crate::readers::frameworks::scan::Scan;
use crate::readers::frameworks::scan::expressions::Call;
use crate::readers::frameworks::system::{ClassRef, InFile, System, Target};
use crate::readers::frameworks::url;
use crate::readers::linking::{Binding, Origin};
use crate::readers::wiring::{Annotation, ClassKind, Method, Text};

const MAPPINGS: &[&str] =
    &["RequestMapping", "GetMapping", "PostMapping", "PutMapping", "DeleteMapping", "PatchMapping"];
const CONTROLLERS: &[&str] =
    &["Controller", "RestController", "RepositoryRestController", "BasePathAwareController"];

pub fn read(system: &System<'_>, dispatchers: &Dispatchers, found: &mut Found) {
    // Mappings on an exception handler only choose the type of its reply.
    let is_mapped = |it: &Method| it.annotations.has(MAPPINGS) && !it.annotations.has(&["ExceptionHandler"]);
    for class in system.classes(FAMILY) {
        let lineage = system.lineage(class);
        let methods = lineage.methods(is_mapped);
        if methods.is_empty() || !answers_requests(system, class) {
            continue;
        }
        let base = base_path(system, dispatchers, class.unit);
        let shared = lineage.classes().find_map(|it| stereotype(system, it, &["RequestMapping"]));
        let prefixes = shared.map_or_else(|| vec![String::new()], |it| paths(system, it));
        for method in methods {
            let Some(mapping) = method.it.annotations.find(MAPPINGS) else { continue };
            let mut verbs = verbs(mapping);
            verbs.extend(shared.into_iter().flat_map(|it| self::verbs(it.it)));
            verbs.dedup();
            let target = Target::of_method(system, class, method);
            for prefix in &prefixes {
                for path in paths(system, method.with(mapping)) {
                    target.add_routes(found, &verbs, &url::join(&[&base, prefix, &path]));
                }
            }
        }
    }
}

/// A Feign client has the same annotations for the requests that it sends. An interface or a base
/// class stands for its routes only if the folder holds no class that inherits them.
fn answers_requests(system: &System<'_>, class: ClassRef<'_>) -> bool {
    let is_controller =
        || class.it.kind == ClassKind::Concrete && stereotype(system, class, CONTROLLERS).is_some();
    match system.lineage(class).annotation(&["FeignClient", "ControllerAdvice", "RestControllerAdvice"]) {
        Some(_) => is_controller(),
        None => !system.is_extended(class) || is_controller(),
    }
}

fn base_path(system: &System<'_>, dispatchers: &Dispatchers, unit: usize) -> String {
    let setting = |keys: &[&str]| {
        let value = keys.iter().find_map(|key| system.own_setting(unit, key));
        system.with_settings(unit, value.unwrap_or_default())
    };
    url::join_trimmed(&[
        &setting(&["server.servlet.context-path", "server.context-path", "spring.webflux.base-path"]),
        &setting(&["spring.mvc.servlet.path"]),
        dispatchers.prefix(system, unit, &["DispatcherServlet"]).unwrap_or_default(),
    ])
}

fn paths(system: &System<'_>, mapping: InFile<'_, Annotation>) -> Vec<String> {
    let paths: Vec<_> =
        mapping.it.values(&["value", "path"]).map(|it| system.text(mapping.with(it))).collect();
    if paths.is_empty() { vec![String::new()] } else { paths }
}

fn verbs(mapping: &Annotation) -> Vec<CompactString> {
    let named = mapping.name.last().strip_suffix("Mapping");
    named.into_iter().chain(mapping.values(&["method"]).map(Text::word)).filter_map(url::verb).collect()
}

/// A controller names the page to show by its path, without the folder and the extension.
pub fn scan_views(scan: &mut Scan<'_, '_>) {
    if !scan.wiring.classes.iter().any(|class| class.annotations.has(&["Controller"])) {
        return;
    }
    for node in scan.root.descendants() {
        let view = match node.kind() {
            "return_statement" => node.first_child(),
            "object_creation_expression"
                if node.field("type").is_some_and(|it| it.text() == "ModelAndView") =>
            {
                node.field("arguments").and_then(|it| it.first_child())
            }
            _ => Call::of(node).filter(|it| it.name == "setViewName").and_then(|it| it.positional().next()),
        };
        let text = view.map(|it| scan.text(it)).unwrap_or_default();
        let is_view =
            |it: &&str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || "/_-".contains(c));
        if let Some(view) = text.as_literal().filter(is_view) {
            scan.out.import(node, Origin::Located(view.into()), "", Binding::File(DependencyKind::Screen));
        }
    }
}
