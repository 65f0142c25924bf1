//! FastAPI, Flask and Django, and the tasks and signals of Python's frameworks.

mod django_urls;
mod hooks;
mod models;
mod routes;
pub(super) mod views;

use super::scan::Scan;
use super::scan::expressions::Call;
use crate::readers::syntax::{Node, Outline};
use crate::readers::wiring::Wiring;

pub fn scan<'t>(out: &mut Outline<'t>, root: Node<'t>) -> Wiring {
    let mut scan = Scan::new(out, root);
    let is_django = scan.has_any(&["django", "urlpatterns", "rest_framework", "models."]);
    let has_routers = scan.has_any(&[
        "flask",
        "fastapi",
        "starlette",
        "quart",
        "route",
        "add_url_rule",
        "add_resource",
        "register_blueprint",
    ]);
    hooks::scan_file(&mut scan);
    if is_django || has_routers || scan.has_any(&["View", "Resource"]) {
        views::scan(&mut scan);
    }
    if is_django {
        django_urls::scan(&mut scan);
        models::scan_django(&mut scan);
    }
    if scan.has_any(&["Column", "mapped_column", "elationship(", "table=True"]) {
        models::scan_sqlalchemy(&mut scan);
    }
    if has_routers || scan.has_any(&["@"]) {
        for decorator in root.descendants().filter(|node| node.kind() == "decorator") {
            routes::read_decorator(&mut scan, decorator);
            hooks::read_decorator(&mut scan, decorator);
        }
    }
    if has_routers {
        Call::all_in(root).for_each(|call| _ = routes::read_call(&mut scan, call));
        scan.read_passed_routers();
    }
    scan.wiring
}
