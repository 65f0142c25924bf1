//! The Python code that a framework calls by itself: tasks, signals, commands, and what settings name.

use crate::facts::{DependencyKind, EntryKind, paths};
use crate::readers::frameworks::scan::Scan;
use crate::readers::frameworks::scan::expressions::{Call, dotted};
use crate::readers::syntax::Node;

/// The decorators that hand a function to a framework, by their last names.
const HOOKS: &str = "errorhandler app_errorhandler exception_handler error_handler before_request before_app_request \
    after_request after_app_request teardown_request teardown_appcontext before_first_request context_processor \
    app_context_processor shell_context_processor template_filter app_template_filter template_global middleware \
    on_event user_loader request_loader verify_password verify_token listens_for register filter simple_tag \
    inclusion_tag tag";

pub fn read_decorator<'t>(scan: &mut Scan<'_, 't>, decorator: Node<'t>) -> Option<()> {
    let value = decorator.first_child()?;
    let call = Call::of(value);
    let written = dotted(call.and_then(|it| it.node.first_child()).unwrap_or(value))?;
    let function = decorator.parent()?.field("definition")?.field("name")?.text();
    let first = call.and_then(|it| it.positional().next());
    let literal = |node: Option<Node<'t>>| node.and_then(|it| scan.text(it).as_literal().map(str::to_owned));
    let (kind, name) = match written.rsplit('.').next()? {
        "task" | "shared_task" | "actor" => {
            match literal(call.and_then(|it| it.keyword(&["queue", "queue_name"]))) {
                Some(queue) => (EntryKind::Listener, queue),
                None => (EntryKind::Other, format!("background task {function}")),
            }
        }
        "scheduled_job" | "periodic_task" | "repeat_every" => {
            let settings =
                call?.node.field("arguments")?.children().map(|it| it.text().replace(['"', '\''], ""));
            (EntryKind::Schedule, settings.collect::<Vec<_>>().join(" "))
        }
        "receiver" => (EntryKind::Other, format!("signal {}", first?.dotted())),
        "command" if written.contains('.') => {
            (EntryKind::Other, format!("command {}", literal(first).as_deref().unwrap_or(function)))
        }
        name => {
            if written.contains('.') && HOOKS.split(' ').any(|it| it == name) {
                scan.out.set_managed(decorator, &format!("registered by @{written}"));
            }
            return None;
        }
    };
    scan.out.entry_point(decorator, kind, &name);
    None
}

/// What Django finds by the names of files and classes, and by the dotted names in its settings.
pub fn scan_file(scan: &mut Scan<'_, '_>) {
    let path = scan.out.path;
    for class in scan.root.children_of("class_definition") {
        let (name, bases) =
            (class.field("name").map_or("", Node::text), class.field("superclasses").map_or("", Node::text));
        if name == "Command" && paths::folder(path).ends_with("management/commands") {
            scan.out.entry_point(class, EntryKind::Other, &format!("command {}", paths::stem(path)));
        } else if ["AppConfig", "migrations.Migration", "models.Model"].iter().any(|it| bases.contains(it)) {
            scan.out.set_managed(class, "loaded by Django");
        }
    }
    if paths::folder(path).ends_with("/versions") && scan.has_any(&["alembic"]) {
        scan.root
            .children_of("function_definition")
            .for_each(|it| scan.out.set_managed(it, "Alembic migration"));
    }
    if !path.contains("settings") {
        return;
    }
    for string in scan.root.descendants().filter(|node| node.is_string()) {
        let is_name = string.unquoted().chars().all(|c| c.is_alphanumeric() || "._".contains(c));
        if let Some((module, member)) =
            string.unquoted().rsplit_once('.').filter(|it| is_name && it.0.starts_with(char::is_alphabetic))
        {
            let name = scan.import(string, module, member);
            scan.out.refer_by_name(string, &name.dotted, DependencyKind::Uses, string.lines().start);
        }
    }
}
