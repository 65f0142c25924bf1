//! The models that code names in strings, as in `ForeignKey("fleet.Coach")`.

use crate::facts::{DependencyKind, paths};
use crate::readers::frameworks::scan::Scan;
use crate::readers::frameworks::scan::expressions::Call;
use crate::readers::syntax::Node;

const MODELS: &str = "#model";

pub fn scan_django(scan: &mut Scan<'_, '_>) {
    let app = app_of(scan.out.path);
    let key = |name: &str| {
        if name.contains('.') { name.to_lowercase() } else { format!("{app}.{name}").to_lowercase() }
    };
    if scan.out.path.contains("models") {
        for name in class_names(scan.root) {
            scan.out.register(name, MODELS, &key(name.text()));
        }
    }
    for call in Call::all_in(scan.root) {
        let named: Vec<_> = match call.name {
            "get_model" => vec![call.positional().map(Node::unquoted).collect::<Vec<_>>().join(".")],
            name if ["ForeignKey", "OneToOneField", "ManyToManyField"]
                .iter()
                .any(|it| name.ends_with(it)) =>
            {
                let models = [call.argument(0, &["to"]), call.keyword(&["through"])].into_iter().flatten();
                models.filter(|it| it.is_string()).map(|it| it.unquoted().to_owned()).collect()
            }
            _ => continue,
        };
        named.iter().for_each(|model| scan.out.look_up(call.node, MODELS, &key(model), DependencyKind::Uses));
    }
}

/// `relationship("Coach")` names a class wherever it is.
pub fn scan_sqlalchemy(scan: &mut Scan<'_, '_>) {
    class_names(scan.root).for_each(|name| scan.out.register(name, MODELS, name.text()));
    for call in Call::all_in(scan.root).filter(|it| it.name == "relationship") {
        if let Some(model) = call.positional().next().filter(|it| it.is_string()) {
            let name = model.unquoted().rsplit('.').next().unwrap_or_default();
            scan.out.look_up(call.node, MODELS, name, DependencyKind::Uses);
        }
    }
}

fn class_names(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let definitions = root.children().map(|it| it.field("definition").unwrap_or(it));
    definitions.filter(|it| it.kind() == "class_definition").filter_map(|it| it.field("name"))
}

/// An application is labelled after its folder.
fn app_of(path: &str) -> &str {
    let inner = paths::ancestors(path).find(|it| matches!(paths::name(it), "models" | "migrations"));
    paths::name(paths::folder(inner.unwrap_or(path)))
}
