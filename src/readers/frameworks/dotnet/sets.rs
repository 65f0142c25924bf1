//! Where C# code uses what may be the sets of an Entity Framework context.

use compact_str::{CompactString, format_compact};

use crate::readers::frameworks::scan::Scan;
use crate::readers::frameworks::scan::expressions::{Call, dotted, is_function, member, own_field, peeled};
use crate::readers::syntax::Node;
use crate::readers::wiring::{Set, SetUse};

/// Whether a variable or a type is named as contexts are.
pub fn suggests_context(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    !name.contains("httpcontext")
        && ["context", "db", "ctx", "entities", "database", "unitofwork", "uow"]
            .iter()
            .any(|it| name.contains(it))
}

pub fn scan(scan: &mut Scan<'_, '_>) {
    let saves = scan.has_any(&["SaveChanges"]);
    for node in scan.root.descendants() {
        let used = match node.kind() {
            "member_access_expression" | "invocation_expression" => {
                read_set(scan, node, saves).or_else(|| read_context_call(scan, node))
            }
            "assignment_expression" if saves => read_assignment(scan, node),
            _ => None,
        };
        scan.wiring.set_uses.extend(used);
        if let Some(call) = Call::of(node).filter(|it| matches!(it.name, "ToTable" | "ToView" | "Entity")) {
            read_mapping(scan, call);
        }
    }
}

fn may_be_context<'t>(scan: &Scan<'_, 't>, node: Node<'t>, saves: bool) -> bool {
    let is_variable = node.is_identifier() || own_field(node).is_some();
    let declared = || scan.type_of_value(node).is_some_and(|it| saves || suggests_context(it.name.last()));
    is_variable && (suggests_context(node.text()) || declared())
}

/// The set that `db.Orders` or `db.Set<Order>()` is.
fn set_at<'t>(scan: &Scan<'_, 't>, node: Node<'t>, saves: bool) -> Option<Set> {
    if let Some(call) = Call::of(node) {
        return call.type_argument().filter(|_| call.name == "Set").map(|it| Set::Of(scan.type_of(it)));
    }
    let (context, name) = member(node).filter(|_| node.field_name() != "function")?;
    let context = peeled(context?);
    may_be_context(scan, context, saves)
        .then(|| Set::Property(scan.receiver(Some(context), node), name.text().into()))
}

fn read_set<'t>(scan: &Scan<'_, 't>, node: Node<'t>, saves: bool) -> Option<SetUse> {
    let set = set_at(scan, node, saves)?;
    // `DbSet<Order> Orders => Set<Order>()` only declares it.
    if node.parent()?.kind() == "arrow_expression_clause"
        && node.parent()?.parent()?.kind() == "property_declaration"
    {
        return None;
    }
    let mut used = SetUse {
        site: scan.site(node),
        set,
        methods: Vec::new(),
        assigned: Vec::new(),
        included: Vec::new(),
    };
    for call in Call::chain_on(node) {
        used.methods.push(call.name.into());
        match (call.name, selected(call), used.included.last().cloned()) {
            ("Include", Some(path), _) => used.included.push(path),
            ("ThenInclude", Some(path), Some(before)) => {
                used.included.push(format_compact!("{before}.{path}"))
            }
            _ if call.name.starts_with("ExecuteUpdate") => {
                let setters = call.positional().flat_map(Call::all_in).filter(|it| it.name == "SetProperty");
                used.assigned.extend(setters.filter_map(selected));
            }
            _ => {}
        }
    }
    Some(used)
}

/// `Lines` in `Include(order => order.Lines)` or `Include("Lines")`.
fn selected(call: Call<'_>) -> Option<CompactString> {
    let argument = call.positional().next()?;
    if argument.is_string() {
        return Some(argument.unquoted().into());
    }
    let body = peeled(argument.field("body")?);
    let path = std::iter::successors(Some(body), |it| Call::of(*it)?.receiver).last()?;
    Some(dotted(path)?.split_once('.')?.1.into())
}

/// `db.Add(order)`, `db.Find<Order>(id)` and `db.Entry(order).State = …`.
fn read_context_call<'t>(scan: &Scan<'_, 't>, node: Node<'t>) -> Option<SetUse> {
    let call = Call::of(node)?;
    let method = match call.name.trim_end_matches("Async").trim_end_matches("Range") {
        "Add" | "Update" | "Remove" | "Find" => call.name,
        "Entry"
            if node.parent()?.field_name() == "left" || node.parent()?.text().ends_with(".CurrentValues") =>
        {
            "Update"
        }
        _ => return None,
    };
    let context = call.receiver?;
    let is_saved =
        || dotted(context).is_some() && scan.has_any(&[&format!("{}.SaveChanges", context.text())]);
    if !may_be_context(scan, context, false) && !is_saved() {
        return None;
    }
    let set = call
        .type_argument()
        .map(|it| Set::Of(scan.type_of(it)))
        .or_else(|| set_of_value(scan, call.positional().next()?, 0))?;
    Some(SetUse {
        site: scan.site_of(call),
        set,
        methods: vec![method.into()],
        assigned: Vec::new(),
        included: Vec::new(),
    })
}

/// `order.Status = …` in a method that saves its changes, where `order` was loaded from a set.
fn read_assignment<'t>(scan: &Scan<'_, 't>, node: Node<'t>) -> Option<SetUse> {
    let (Some(object), property) = member(node.field("left")?)? else { return None };
    let function = node.ancestors().filter(|it| is_function(*it)).last()?;
    let is_new = scan.value_of(object).kind().ends_with("object_creation_expression");
    let is_local = scan.variable(object).is_some_and(|it| it.value.is_some() || it.declared.is_some());
    let set = (is_local && !is_new).then(|| set_of_value(scan, object, 0)).flatten()?;
    let rest = &scan.out.text()[node.bytes().end..function.bytes().end];
    rest.contains("SaveChanges").then(|| SetUse {
        site: scan.site(node),
        set,
        methods: vec!["Update".into()],
        assigned: vec![property.text().into()],
        included: Vec::new(),
    })
}

/// The set that an entity, or a list of them, belongs to.
fn set_of_value<'t>(scan: &Scan<'_, 't>, node: Node<'t>, depth: usize) -> Option<Set> {
    const MAX_DEPTH: usize = 30;
    let node = peeled(node);
    if let Some(set) = set_at(scan, node, true).or_else(|| scan.type_of_value(node).map(Set::Of)) {
        return Some(set);
    }
    let inner = match Call::of(node) {
        Some(call) if call.name.starts_with("Select") => None,
        Some(call) if call.name.starts_with("Find") && call.type_argument().is_some() => {
            return call.type_argument().map(|it| Set::Of(scan.type_of(it)));
        }
        Some(call) => call.receiver,
        None if node.kind() == "binary_expression" => node.field("left"),
        None => scan.variable(node)?.value,
    };
    set_of_value(scan, inner.filter(|_| depth < MAX_DEPTH)?, depth + 1)
}

/// Records `Entity<Order>()` and `ToTable("orders")` as calls whose subject is the entity.
fn read_mapping<'t>(scan: &mut Scan<'_, 't>, call: Call<'t>) {
    let chained = std::iter::successors(Some(call), |it| it.previous());
    let around = call
        .node
        .ancestors()
        .filter_map(Call::of)
        .flat_map(|it| std::iter::successors(Some(it), |it| it.previous()));
    let outer = chained
        .clone()
        .chain(around)
        .find(|it| matches!(it.name, "Entity" | "OwnsOne" | "OwnsMany" | "UsingEntity" | "Map"));
    let builder = chained.last().and_then(|it| it.receiver).and_then(|it| scan.type_of_value(it));
    let mut recorded = scan.method_call(call);
    let base = recorded.receiver.within.and_then(|it| scan.wiring.classes[it as usize].bases.first());
    recorded.subject = match outer {
        Some(outer) => outer.type_argument().filter(|_| outer.name == "Entity").map(|it| scan.type_of(it)),
        None => builder.as_ref().or(base).and_then(|it| it.arguments.first()).cloned(),
    };
    scan.wiring.calls.push(recorded);
}
