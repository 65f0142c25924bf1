//! The routes of ASP.NET controllers, by attribute and by convention.

use compact_str::CompactString;

use super::FAMILY;
use super::endpoints::DEFAULT_PATTERN;
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::system::{ClassRef, InFile, System, Target};
use crate::readers::frameworks::url;
use crate::readers::wiring::{Annotation, ClassKind, Convention, Method, Text};

struct Controller<'a> {
    class: ClassRef<'a>,
    /// Without `Controller`.
    name: &'a str,
    area: String,
    prefixes: Vec<String>,
    /// Web API 2 tells an action's verb from its name.
    is_web_api: bool,
    /// `[RoutePrefix]` only adds to an action's own `[Route]`, where `[Route]` on the class stands alone.
    has_class_route: bool,
}

pub fn read(system: &System<'_>, found: &mut Found) {
    let conventions: Vec<_> =
        system.all(Some(FAMILY), |it| &it.conventions).filter(|it| !system.units[it.unit].is_test).collect();
    let usual = [
        (DEFAULT_PATTERN, false),
        ("{area}/{controller=Home}/{action=Index}/{id?}", false),
        ("api/{controller}/{id?}", true),
    ]
    .map(|(pattern, is_web_api)| Convention {
        pattern: Text::literal(pattern),
        defaults: Vec::new(),
        is_web_api,
    });
    for controller in system.classes(FAMILY).filter_map(|class| Controller::of(system, class)) {
        let class = controller.class;
        found.add(system.component(class), Fact::Managed("ASP.NET controller".into()));
        let build_unit = |unit| system.analysis.build_unit_of(system.path(unit));
        let has_own = conventions.iter().any(|it| build_unit(it.unit) == build_unit(class.unit));
        let mut patterns: Vec<_> = conventions
            .iter()
            .copied()
            .filter(|it| !has_own || build_unit(it.unit) == build_unit(class.unit))
            .collect();
        if patterns.is_empty() {
            patterns.extend(usual.iter().map(|it| class.with(it)));
        }
        let is_action = |it: &Method| {
            it.is_callable && it.has_body && !it.name.starts_with("OnAction") && it.name != "Dispose"
        };
        let lineage = system.lineage(class);
        let is_routed = |it: &Method| {
            is_action(it)
                && it.annotations.0.iter().any(|it| it.is(&["Route"]) || it.name.last().starts_with("Http"))
        };
        let routed = lineage.methods(is_routed);
        for method in lineage
            .methods(is_action)
            .into_iter()
            .filter(|it| !it.it.annotations.has(&["NonAction", "ChildActionOnly"]))
        {
            // An override with no attributes keeps those of its base.
            let is_base = |it: &&InFile<'_, Method>| {
                it.it.name == method.it.name && it.it.parameters.len() == method.it.parameters.len()
            };
            let annotated = routed
                .iter()
                .find(is_base)
                .filter(|it| !is_routed(method.it) && it.unit != method.unit)
                .copied();
            let mut routes = controller.routes(system, annotated.unwrap_or(method), &patterns);
            routes.dedup();
            let target = Target::new(system, class, &method.it.name, method.unit, method.it.line);
            routes.iter().for_each(|(verbs, path)| target.add_routes(found, verbs, path));
        }
    }
}

impl<'a> Controller<'a> {
    fn of(system: &System<'a>, class: ClassRef<'a>) -> Option<Self> {
        let lineage = system.lineage(class);
        let name = class.it.name.dotted.strip_suffix("Controller");
        let has_base =
            lineage.foreign().any(|it| it.ends_with("Controller") || it.ends_with("ControllerBase"));
        let is_marked = lineage.annotation(&["ApiController", "Controller"]).is_some()
            || name.is_some() && lineage.annotation(&["Route"]).is_some();
        let has_verbs = || {
            name.is_some()
                && class
                    .it
                    .methods
                    .iter()
                    .flat_map(|it| &it.annotations.0)
                    .any(|it| it.name.last().starts_with("Http"))
        };
        // The part of a partial class that comes first stands for all.
        let is_later_part = class.it.is_partial
            && lineage.classes().any(|it| it.it.name.dotted == class.it.name.dotted && it.unit < class.unit);
        let is_plain_class =
            class.it.kind == ClassKind::Concrete && class.it.type_parameters.is_empty() && !is_later_part;
        if !is_plain_class
            || !(has_base || is_marked || has_verbs())
            || lineage.annotation(&["NonController"]).is_some()
        {
            return None;
        }
        let routed = lineage.classes().find(|it| it.it.annotations.has(&["Route", "RoutePrefix"]));
        let keys: &[&str] = if routed.is_some_and(|it| it.it.annotations.has(&["RoutePrefix"])) {
            &["RoutePrefix"]
        } else {
            &["Route"]
        };
        let prefixes = routed.into_iter().flat_map(|it| {
            it.it.annotations.all(keys).filter_map(move |each| template(system, it.with(each)))
        });
        let folder = system.path(class.unit).split("Areas/").nth(1).and_then(|it| it.split('/').next());
        let area = lineage.annotation(&["Area", "RouteArea"]).and_then(|it| template(system, it));
        Some(Self {
            class,
            name: name.unwrap_or(&class.it.name.dotted),
            area: area.or(folder.map(Into::into)).unwrap_or_default(),
            prefixes: prefixes.collect(),
            is_web_api: lineage.foreign().any(|it| it == "ApiController"),
            has_class_route: routed.is_some_and(|it| it.it.annotations.has(&["Route"])),
        })
    }

    fn routes(
        &self,
        system: &System<'_>,
        method: InFile<'_, Method>,
        patterns: &[InFile<'_, Convention>],
    ) -> Vec<(Vec<CompactString>, String)> {
        let renamed =
            method.it.annotations.find(&["ActionName"]).and_then(|it| template(system, method.with(it)));
        let action =
            renamed.as_deref().unwrap_or(method.it.name.strip_suffix("Async").unwrap_or(&method.it.name));
        let (mut own, mut free_verbs, mut free_templates) =
            (Vec::new(), Vec::<CompactString>::new(), Vec::<String>::new());
        for attribute in &method.it.annotations.0 {
            let verb = attribute.name.last().strip_prefix("Http").and_then(url::verb);
            match (verb, template(system, method.with(attribute))) {
                _ if attribute.is(&["AcceptVerbs"]) => {
                    free_verbs.extend(attribute.values(&["value"]).filter_map(|it| url::verb(it.word())));
                    free_templates.extend(attribute.value(&["Route"]).map(|it| system.text(method.with(it))));
                }
                (Some(verb), Some(template)) => own.push((vec![verb], template)),
                (Some(verb), None) => free_verbs.push(verb),
                (None, template) => free_templates.extend(template.filter(|_| attribute.is(&["Route"]))),
            }
        }
        if self.is_web_api && free_verbs.is_empty() && own.is_empty() {
            let starts = (3..=7).filter_map(|end| method.it.name.get(..end)).find_map(url::verb);
            free_verbs.push(starts.unwrap_or("POST".into()));
        }
        if free_templates.is_empty() && (own.is_empty() || !free_verbs.is_empty()) {
            if !self.has_class_route && own.is_empty() {
                let paths = patterns.iter().filter(|it| it.it.is_web_api == self.is_web_api).flat_map(|it| {
                    self.conventional(&system.text(it.with(&it.it.pattern)), it.it, action, method.it)
                });
                return paths.map(|path| (free_verbs.clone(), path)).collect();
            }
            free_templates.extend(self.has_class_route.then(String::new));
        }
        own.extend(free_templates.into_iter().map(|it| (free_verbs.clone(), it)));
        let (mut routes, no_prefix) = (Vec::new(), vec![String::new()]);
        for (verbs, template) in own {
            let is_absolute = template.starts_with(['/', '~']) || self.prefixes.is_empty();
            for prefix in if is_absolute { &no_prefix } else { &self.prefixes } {
                let path =
                    url::join_trimmed(&[prefix.trim_start_matches('~'), template.trim_start_matches('~')]);
                routes.push((verbs.clone(), self.with_tokens(path, action)));
            }
        }
        routes
    }

    fn with_tokens(&self, mut path: String, action: &str) -> String {
        for (token, value) in [
            ("[controller]", self.name),
            ("[action]", action),
            ("[area]", self.area.as_str()),
            ("{action}", action),
        ] {
            let places: Vec<_> = path.to_ascii_lowercase().rmatch_indices(token).map(|it| it.0).collect();
            places.into_iter().for_each(|at| path.replace_range(at..at + token.len(), value));
        }
        path
    }

    /// The paths at which a pattern reaches an action: none, one, or also a short one by its defaults.
    fn conventional(
        &self,
        pattern: &str,
        convention: &Convention,
        action: &str,
        method: &Method,
    ) -> Vec<String> {
        let mut wanted = vec![("controller", self.name), ("action", action), ("area", self.area.as_str())];
        let default_of =
            |key: &str| convention.defaults.iter().find(|it| it.0 == key).map(|it| it.1.as_str());
        // Each segment, and whether the path may end before it.
        let mut segments = Vec::new();
        for segment in pattern.split('/') {
            let inner = segment.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or_default();
            let key = inner.split([':', '=', '?']).next().unwrap_or_default();
            let default = inner.split_once('=').map(|it| it.1).or(default_of(key));
            let is_optional = inner.ends_with('?') || default.is_some();
            match wanted.iter().position(|it| it.0 == key).map(|at| wanted.remove(at).1) {
                Some("") => return Vec::new(),
                Some(value) => segments
                    .push((value.to_owned(), default.is_some_and(|it| it.eq_ignore_ascii_case(value)))),
                None if !is_optional => segments.push((segment.to_owned(), false)),
                None if method.parameters.iter().any(|it| it.name.eq_ignore_ascii_case(key)) => {
                    segments.push((format!("{{{key}?}}"), true))
                }
                None => {}
            }
        }
        let is_fixed = |(key, value): &(&str, &str)| match default_of(key) {
            Some(fixed) => fixed.eq_ignore_ascii_case(value),
            None => value.is_empty() || *key == "action" && self.is_web_api,
        };
        let path = |segments: &[(String, bool)]| {
            url::join_trimmed(&segments.iter().map(|it| it.0.as_str()).collect::<Vec<_>>())
        };
        let is_home = !segments.is_empty() && segments.iter().all(|it| it.1);
        let paths = [Some(path(&segments)), is_home.then(|| path(&[]))].into_iter().flatten();
        paths.filter(|_| wanted.iter().all(is_fixed)).collect()
    }
}

fn template(system: &System<'_>, attribute: InFile<'_, Annotation>) -> Option<String> {
    Some(system.text(attribute.with(attribute.it.value(&["value", "template"])?)))
}
