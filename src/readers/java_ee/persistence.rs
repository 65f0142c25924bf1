//! The entities that Java code loads and saves through JPA or Hibernate.

use crate::facts::{Access, Mode, Place};
use crate::readers::syntax::{Node, Outline};

pub fn read_calls<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    for call in root.descendants().filter(|node| node.kind() == "method_invocation") {
        if let Some(access) = access(call) {
            out.access_at(call, access);
        }
    }
}

fn access(call: Node<'_>) -> Option<Access> {
    let writes = match call.field("name")?.text() {
        "persist" | "merge" | "remove" | "save" | "saveOrUpdate" | "update" | "delete" => true,
        "find" | "getReference" | "load" | "get" => false,
        _ => return None,
    };
    let receiver = call.field("object")?.text().rsplit('.').next()?.trim_end_matches("()").to_lowercase();
    if !(receiver == "em" || receiver.ends_with("entitymanager") || receiver.ends_with("session")) {
        return None;
    }
    let argument = call.field("arguments")?.children().next()?;
    let entity = match argument.kind() {
        "class_literal" => argument.first_child()?.text(),
        "object_creation_expression" if writes => argument.field("type")?.text(),
        // A lambda's parameter has no type, but is mostly named after it.
        "identifier" if writes => declared_type(argument).unwrap_or(argument.text()),
        _ => return None,
    };
    let mode = if writes { Mode::WRITE } else { Mode::READ };
    Some(Access::of_entity(entity, mode, Place::at(call.lines().start)))
}

/// The type with which the method around `variable` declares it.
fn declared_type<'t>(variable: Node<'t>) -> Option<&'t str> {
    /// Keeps the work linear in a generated method with thousands of calls.
    const NODES_SEARCHED: usize = 5_000;
    let method = variable.ancestors().find(|node| node.kind() == "method_declaration")?;
    method.descendants().take(NODES_SEARCHED).find_map(|node| {
        let named = node.field("declarator").unwrap_or(node);
        (named.field("name")?.text() == variable.text()).then(|| node.field("type")).flatten().map(Node::text)
    })
}
