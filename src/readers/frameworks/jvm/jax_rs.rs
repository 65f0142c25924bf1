//! The routes of JAX-RS resources, and of the sub-resources that their methods return.

use super::FAMILY;
use super::servlets::Dispatchers;
use crate::readers::found::Found;
use crate::readers::frameworks::system::{ClassId, ClassRef, InFile, System, Target};
use crate::readers::frameworks::url;
use crate::readers::wiring::{Annotation, ClassKind};

const VERBS: &[&str] = &["GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS"];

/// Sub-resources may return one another, so that the paths have no end.
const MAX_RESOURCES: usize = 1000;

pub fn read(system: &System<'_>, dispatchers: &Dispatchers, found: &mut Found) {
    let applications: Vec<_> = system
        .classes(FAMILY)
        .filter_map(|it| Some(it.with(it.it.annotations.find(&["ApplicationPath"])?)))
        .collect();
    for class in system.classes(FAMILY) {
        let lineage = system.lineage(class);
        let Some(path) = lineage.annotation(&["Path"]) else { continue };
        let is_root = class.it.kind == ClassKind::Concrete || !system.is_extended(class);
        if !is_root || class.it.annotations.has(&["RegisterRestClient"]) {
            continue;
        }
        let setting = |key| system.own_setting(class.unit, key).map(str::to_owned);
        let servlet = dispatchers.prefix(system, class.unit, &["jersey", "resteasy", "cxf", "ws.rs", "wink"]);
        let build_unit = |unit| system.analysis.build_unit_of(system.path(unit));
        let is_its_own = |it: &&InFile<'_, Annotation>| {
            applications.len() == 1 || build_unit(it.unit) == build_unit(class.unit)
        };
        let application = system.nearest(class.unit, applications.iter().filter(is_its_own), |it| it.unit);
        let base = servlet.map(str::to_owned).or_else(|| Some(value(system, *application?)));
        let base = base
            .or_else(|| setting("quarkus.rest.path"))
            .or_else(|| setting("spring.jersey.application-path"));
        let root = setting("quarkus.http.root-path").or_else(|| setting("server.servlet.context-path"));
        let prefix = url::join(&[
            &root.unwrap_or_default(),
            base.unwrap_or_default().trim_end_matches('*'),
            &value(system, path),
        ]);
        let mut reader = Reader { system, found, open: Vec::new(), count: 0 };
        reader.resource(class, &prefix);
        if reader.count > MAX_RESOURCES {
            let path = system.path(class.unit);
            found
                .warnings
                .push(format!("{path}: routes are left out past the limit of {MAX_RESOURCES} sub-resources"));
        }
    }
}

fn value(system: &System<'_>, annotation: InFile<'_, Annotation>) -> String {
    annotation.it.value(&["value"]).map(|it| system.text(annotation.with(it))).unwrap_or_default()
}

struct Reader<'r, 'a> {
    system: &'r System<'a>,
    found: &'r mut Found,
    /// The resources on the way to the one being read.
    open: Vec<ClassId>,
    count: usize,
}

impl<'a> Reader<'_, 'a> {
    fn resource(&mut self, class: ClassRef<'a>, prefix: &str) {
        self.count += 1;
        if self.count > MAX_RESOURCES || self.open.contains(&class.id()) {
            return;
        }
        self.open.push(class.id());
        let system = self.system;
        for method in
            system.lineage(class).methods(|it| it.annotations.has(VERBS) || it.annotations.has(&["Path"]))
        {
            let own = method.it.annotations.find(&["Path"]).map(|it| value(system, method.with(it)));
            let path = url::join_trimmed(&[prefix, &own.unwrap_or_default()]);
            let verbs: Vec<_> = method.it.annotations.all(VERBS).map(|it| it.name.last().into()).collect();
            let returned = method.it.returns.as_ref().filter(|_| verbs.is_empty());
            match returned.and_then(|it| system.class(method.with(&it.element().name))) {
                Some(resource) => self.resource(resource, &path),
                None => Target::of_method(system, class, method).add_routes(self.found, &verbs, &path),
            }
        }
        self.open.pop();
    }
}
