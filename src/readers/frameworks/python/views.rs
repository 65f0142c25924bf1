//! The verbs that a Python view answers, which its decorators, its methods or its bases give.

use compact_str::CompactString;

use crate::readers::frameworks::scan::Scan;
use crate::readers::frameworks::scan::expressions::{Call, dotted, items};
use crate::readers::frameworks::system::{Action, ClassRef, InFile, System, Target};
use crate::readers::frameworks::url;
use crate::readers::syntax::Node;
use crate::readers::wiring::{Annotation, Annotations, Class, ClassKind, Method, Name, Text};

/// The verbs of Django's generic views.
const GENERIC_VIEWS: &[(&str, &str)] = &[
    ("TemplateView ListView DetailView RedirectView ArchiveIndexView Feed", "GET"),
    ("FormView CreateView UpdateView DeleteView LoginView PasswordResetView PasswordChangeView", "GET POST"),
];

/// What a view set may do: the method, the word for it in the names of bases, the verb, and
/// whether it is about one item.
const ACTIONS: [(&str, &str, &str, bool); 6] = [
    ("list", "List", "GET", false),
    ("create", "Create", "POST", false),
    ("retrieve", "Retrieve", "GET", true),
    ("update", "Update", "PUT", true),
    ("partial_update", "Update", "PATCH", true),
    ("destroy", "Destroy", "DELETE", true),
];

/// Records the classes, and the functions that are decorated.
pub fn scan(scan: &mut Scan<'_, '_>) {
    for whole in scan.root.children() {
        let node = whole.field("definition").unwrap_or(whole);
        let is_wanted = node.kind() == "class_definition" || whole.kind() == "decorated_definition";
        let Some(name) = node.field("name").filter(|_| is_wanted) else { continue };
        let mut class = Class::new(scan.site(name), scan.name(whole, name.text()), ClassKind::Concrete);
        class.annotations = decorators(scan, whole);
        let bases = node.field("superclasses").into_iter().flat_map(Node::children);
        class.bases = bases
            .map(|it| scan.type_of(it.field("value").filter(|_| it.kind() == "subscript").unwrap_or(it)))
            .collect();
        for whole in node
            .field("body")
            .filter(|_| node.kind() == "class_definition")
            .into_iter()
            .flat_map(Node::children)
        {
            let method = whole.field("definition").unwrap_or(whole);
            if let Some(name) = method.field("name") {
                class.methods.push(Method {
                    name: name.text().into(),
                    line: name.lines().start,
                    is_callable: true,
                    has_body: true,
                    returns: None,
                    annotations: decorators(scan, whole),
                    parameters: Vec::new(),
                });
            } else if let Some((key, value)) =
                whole.first_child().and_then(|it| it.field("left").zip(it.field("right")))
                && matches!(key.text(), "http_method_names" | "lookup_field" | "lookup_url_kwarg")
            {
                // A setting of the class is kept as if it were a decorator.
                let values = scan.texts(value).into_iter().map(|it| ("value".into(), it)).collect();
                class.annotations.0.push(Annotation {
                    name: scan.name(key, key.text()),
                    line: key.lines().start,
                    values,
                });
            }
        }
        scan.add_class(whole, class);
    }
}

fn decorators<'t>(scan: &Scan<'_, 't>, definition: Node<'t>) -> Annotations {
    let annotation = |decorator: Node<'t>| {
        let value = decorator.first_child()?;
        let call = Call::of(value);
        let name = dotted(call.and_then(|it| it.node.first_child()).unwrap_or(value))?;
        let arguments = call.into_iter().flat_map(Call::arguments);
        let values = arguments.flat_map(|(key, value)| {
            items(value).into_iter().map(move |it| (key.unwrap_or("value").into(), scan.text(it)))
        });
        Some(Annotation {
            name: scan.name(decorator, &name),
            line: decorator.lines().start,
            values: values.collect(),
        })
    };
    Annotations(definition.children_of("decorator").filter_map(annotation).collect())
}

/// What the view `name` answers, or `None` if it is not a recorded class or function. `given` are
/// the verbs that the route itself lists.
pub fn actions(system: &System<'_>, name: InFile<'_, Name>, given: &[CompactString]) -> Option<Vec<Action>> {
    let class = system.class(name).filter(|it| system.units[it.unit].language.family == "python")?;
    let lineage = system.lineage(class);
    let mut actions = Vec::new();
    for method in lineage.methods(|it| url::verb(&it.name).is_some()) {
        actions.push(Action::new(
            Target::of_method(system, class, method),
            url::verb(&method.it.name).as_slice(),
        ));
    }
    let mut inherited: Vec<CompactString> = decorated_verbs(&class.it.annotations);
    for base in lineage.foreign() {
        let generic = GENERIC_VIEWS.iter().filter(|it| it.0.split(' ').any(|it| it == base));
        inherited.extend(generic.flat_map(|it| it.1.split(' ')).map(CompactString::from));
        inherited.extend(
            ACTIONS
                .iter()
                .filter(|it| base.ends_with("APIView") && base.contains(it.1))
                .map(|it| CompactString::from(it.2)),
        );
    }
    for verb in inherited.iter().chain(given) {
        if !actions.iter().any(|it| it.verbs.contains(verb)) {
            actions.push(Action::new(Target::of_class(system, class), std::slice::from_ref(verb)));
        }
    }
    actions.retain(|it| {
        (given.is_empty() || given.contains(&it.verbs[0])) && is_allowed(system, class, &it.verbs[0])
    });
    if actions.is_empty() {
        actions.push(Action::new(Target::of_class(system, class), &[]));
    }
    Some(actions)
}

fn is_allowed(system: &System<'_>, class: ClassRef<'_>, verb: &str) -> bool {
    let listed = system.lineage(class).annotation(&["http_method_names"]);
    listed.is_none_or(|it| it.it.values(&["value"]).any(|it| it.word().eq_ignore_ascii_case(verb)))
}

fn decorated_verbs(decorators: &Annotations) -> Vec<CompactString> {
    let mut verbs = Vec::new();
    for decorator in &decorators.0 {
        let listed = || decorator.values.iter().filter_map(|it| url::verb(it.1.word()));
        match decorator.name.last() {
            "require_safe" => verbs.push("GET".into()),
            "api_view" | "action" if listed().next().is_none() => verbs.push("GET".into()),
            "api_view" | "action" | "require_http_methods" => verbs.extend(listed()),
            name => verbs.extend(name.strip_prefix("require_").and_then(url::verb)),
        }
    }
    verbs
}

/// The routes that a router makes of a view set.
pub fn view_set_actions(system: &System<'_>, name: InFile<'_, Name>) -> Option<Vec<Action>> {
    let class = system.class(name)?;
    let lineage = system.lineage(class);
    let key = lineage.annotation(&["lookup_url_kwarg"]).or(lineage.annotation(&["lookup_field"]));
    let item = format!("<{}>/", key.and_then(|it| it.it.value(&["value"])).map_or("pk", Text::word));
    let mut actions = Vec::new();
    for (method, word, verb, is_for_item) in ACTIONS {
        let is_inherited = lineage.foreign().any(|base| {
            base == "ModelViewSet"
                || base == "ReadOnlyModelViewSet" && verb == "GET"
                || base.strip_suffix("ModelMixin") == Some(word)
        });
        let target = match lineage.methods(|it| it.name == method).first() {
            Some(&own) => Target::of_method(system, class, own),
            None if is_inherited => Target::of_class(system, class),
            None => continue,
        };
        actions.push(Action {
            target,
            verbs: vec![verb.into()],
            suffix: if is_for_item { item.clone() } else { "/".into() },
        });
    }
    actions.retain(|it| is_allowed(system, class, &it.verbs[0]));
    for method in lineage.methods(|it| it.annotations.has(&["action"])) {
        let value =
            |key| method.it.annotations.find(&["action"]).and_then(|it| it.value(&[key])).map(Text::word);
        let before = if value("detail") == Some("True") { &item } else { "" };
        let suffix = format!("{before}{}/", value("url_path").unwrap_or(&method.it.name));
        actions.push(Action {
            target: Target::of_method(system, class, method),
            verbs: decorated_verbs(&method.it.annotations),
            suffix,
        });
    }
    Some(actions).filter(|it| !it.is_empty())
}
