//! The routes of Razor Pages, Blazor and Web Forms, and what joins a page to its code and its controller.

use rustc_hash::{FxHashMap, FxHashSet};

use super::FAMILY;
use crate::facts::{DependencyKind, Edge, Place, paths};
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::system::{ClassRef, System, Target};
use crate::readers::frameworks::url;
use crate::readers::wiring::{ClassKind, Text};

pub fn read(system: &System<'_>, found: &mut Found) {
    let (pages, classes): (Vec<_>, Vec<_>) =
        system.classes(FAMILY).partition(|it| it.it.kind == ClassKind::Page);
    let (mut by_file, mut controllers) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
    for &class in &classes {
        let is_model = system.lineage(class).find(&["PageModel"]).is_some();
        let known =
            by_file.entry(paths::without_extension(system.path(class.unit))).or_insert((class, is_model));
        if is_model && !known.1 {
            *known = (class, true);
        }
        class
            .it
            .name
            .dotted
            .strip_suffix("Controller")
            .into_iter()
            .for_each(|it| controllers.entry(it).or_default().push(class));
    }
    let mut served = FxHashSet::default();
    for &page in &pages {
        let (path, component) = (system.path(page.unit), system.component(page));
        let behind = by_file.get(path).map(|it| it.0);
        if let Some(behind) = behind {
            found.add(
                component,
                Fact::Edge(Edge::new(system.component(behind), DependencyKind::Pairs, Place::at(1))),
            );
            found.add(system.component(behind), Fact::Managed("code behind a page".into()));
        }
        let model = system
            .lineage(page)
            .member_type("Model")
            .and_then(|it| system.class(it.with(&it.it.name)))
            .or(behind);
        for directive in page.it.annotations.all(&["page"]) {
            let template = directive.value(&["value"]).map_or("", Text::word);
            let is_absolute = template.starts_with(['/', '~']) || paths::extension(path) == "razor";
            let route = url::join_trimmed(&[
                &if is_absolute { String::new() } else { page_path(path) },
                template.trim_start_matches('~'),
            ]);
            let model = model.filter(|_| paths::extension(path) == "cshtml");
            if !model.is_some_and(|model| add_handlers(system, model, &route, found)) {
                Target::new(system, page, "", page.unit, directive.line).add_routes(
                    found,
                    &["GET".into()],
                    &route,
                );
            }
            served.extend(model.map(ClassRef::id));
            found.add(component, Fact::Managed("Razor page".into()));
        }
        let folder = paths::name(paths::folder(path));
        let shown_by = controllers.get(folder).filter(|_| path.contains("Views/"));
        if let Some(controller) =
            shown_by.and_then(|all| system.nearest(page.unit, all.iter().copied(), |it| it.unit))
        {
            let is_its_action = |name: &str| name.strip_suffix("Async").unwrap_or(name) == paths::stem(path);
            let action = controller.it.methods.iter().find(|it| is_its_action(&it.name));
            let edge = Edge::new(
                component,
                DependencyKind::Screen,
                Place::at(action.map_or(controller.it.site.line, |it| it.line)),
            );
            found.add(system.component(controller), Fact::Edge(Edge { inferred: action.is_none(), ..edge }));
        } else if path.contains("/Shared/") && paths::extension(path) == "cshtml"
            || paths::stem(path).starts_with('_')
            || matches!(paths::stem(path), "App" | "Routes")
        {
            found.add(component, Fact::Managed("found by Razor".into()));
        }
    }
    for &class in classes.iter().filter(|it| it.it.kind == ClassKind::Concrete && !served.contains(&it.id()))
    {
        let file = paths::without_extension(system.path(class.unit));
        if system.lineage(class).find(&["PageModel"]).is_some() && !system.is_extended(class) {
            // Its page is not in the folder.
            let name = class.it.name.dotted.trim_end_matches("Model");
            let page = if paths::extension(file) == "cshtml" {
                file.to_owned()
            } else {
                format!("{}/{name}.cshtml", paths::folder(file))
            };
            add_handlers(system, class, &url::join_trimmed(&[&page_path(&page)]), found);
        } else if matches!(paths::extension(file), "aspx" | "ashx" | "asmx")
            && by_file[file].0.id() == class.id()
        {
            let route = file.strip_prefix(system.analysis.build_unit_of(file)).unwrap_or(file);
            Target::of_class(system, class).add_routes(found, &[], &url::join(&[route]));
        }
    }
}

/// `Shop/Orders` for `Areas/Shop/Pages/Orders/Index.cshtml`.
fn page_path(file: &str) -> String {
    let file = format!("/{}", paths::without_extension(file));
    let (before, page) = file.rsplit_once("/Pages/").unwrap_or(("", paths::name(&file)));
    let area = before.rsplit_once("/Areas/").map_or("", |it| it.1);
    format!("{area}/{}", if paths::name(page) == "Index" { paths::folder(page) } else { page })
}

/// Adds a route for each of `OnGet`, `OnPostCancelAsync` and so on, and says whether one is for `GET`.
fn add_handlers(system: &System<'_>, model: ClassRef<'_>, route: &str, found: &mut Found) -> bool {
    let mut answers_get = false;
    for method in system.lineage(model).methods(|it| it.is_callable) {
        let Some(rest) = method.it.name.strip_prefix("On") else { continue };
        let end = rest.char_indices().skip(1).find(|it| it.1.is_uppercase()).map_or(rest.len(), |it| it.0);
        if let Some(verb) = url::verb(&rest[..end]) {
            answers_get |= verb == "GET";
            Target::of_method(system, model, method).add_routes(found, &[verb], route);
        }
    }
    answers_get
}
