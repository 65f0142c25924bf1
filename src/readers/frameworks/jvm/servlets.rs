//! Servlets with their verbs, and the paths at which `web.xml` puts a framework's own servlet.

use super::FAMILY;
use crate::facts::{EntryKind, EntryPoint, paths};
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::system::{ClassRef, System, Target};
use crate::readers::frameworks::url;
use crate::readers::xml;

pub fn read(system: &System<'_>, found: &mut Found) {
    for class in system.classes(FAMILY) {
        let component = system.component(class);
        let declared = &system.analysis[component].declared;
        let is_mapped = |entry: &EntryPoint| entry.kind == EntryKind::Servlet && !entry.name.is_empty();
        let mut patterns = Vec::new();
        if declared.name == class.it.name.dotted && declared.entry_points.iter().any(is_mapped) {
            let (mapped, others): (Vec<_>, _) = declared.entry_points.iter().cloned().partition(is_mapped);
            patterns.extend(mapped.iter().map(|entry| entry.name.to_string()));
            found.add(component, Fact::EntryPoints(others));
        }
        let urls = |name| {
            let annotation = class.it.annotations.find(&[name]);
            let urls = annotation.into_iter().flat_map(|it| it.values(&["value", "urlPatterns"]));
            annotation.map(|_| urls.map(|url| system.text(class.with(url))).collect::<Vec<_>>())
        };
        patterns.extend(urls("WebServlet").unwrap_or_default());
        patterns.iter().for_each(|pattern| add_verbs(system, class, pattern, found));
        for (name, kind) in [
            ("WebServlet", EntryKind::Servlet),
            ("WebFilter", EntryKind::Filter),
            ("ServerEndpoint", EntryKind::WebSocket),
        ] {
            match urls(name) {
                Some(urls) if urls.is_empty() => Target::of_class(system, class).add(found, kind, "", ""),
                Some(urls) if kind != EntryKind::Servlet => {
                    urls.iter().for_each(|url| Target::of_class(system, class).add(found, kind, "", url))
                }
                _ => {}
            }
        }
    }
}

/// One entry point for each of `doGet`, `doPost` and so on, or else one for any verb.
fn add_verbs(system: &System<'_>, class: ClassRef<'_>, pattern: &str, found: &mut Found) {
    let mut verbs = Vec::new();
    for ancestor in system.lineage(class).classes() {
        for method in system.operations(ancestor) {
            let verb = method.name.strip_prefix("do").and_then(url::verb);
            if let Some(verb) = verb.or((method.name == "service").then(Default::default))
                && !verbs.contains(&verb)
            {
                let target = Target::new(system, class, &method.name, ancestor.unit, method.lines.start);
                target.add(found, EntryKind::Servlet, &verb, pattern);
                verbs.push(verb);
            }
        }
    }
    if verbs.is_empty() {
        Target::of_class(system, class).add(found, EntryKind::Servlet, "", pattern);
    }
}

/// The servlets that `web.xml` maps to a path such as `/api/*`.
pub struct Dispatchers(Vec<Dispatcher>);

struct Dispatcher {
    build_unit: String,
    /// Its class, or its name if it has none.
    class: String,
    prefix: String,
}

impl Dispatchers {
    pub fn read(system: &System<'_>) -> Self {
        let analysis = system.analysis;
        let mut dispatchers = Vec::new();
        for path in analysis.other_files.iter().filter(|path| paths::name(path) == "web.xml") {
            let text = analysis.read_other(path).unwrap_or_default();
            // The reader of descriptors has warned of one that is not sound.
            let Ok(file) = xml::File::parse(&text) else { continue };
            let servlets: Vec<_> = xml::elements(file.root(), "servlet").collect();
            for mapping in xml::elements(file.root(), "servlet-mapping") {
                let name = xml::text(mapping, &["servlet-name"]);
                let servlet = servlets.iter().find(|it| xml::text(**it, &["servlet-name"]) == name);
                let class =
                    servlet.and_then(|it| xml::text(*it, &["servlet-class"])).or(name).unwrap_or_default();
                dispatchers.extend(xml::texts(mapping, &["url-pattern"]).map(|pattern| Dispatcher {
                    build_unit: analysis.build_unit_of(path).to_owned(),
                    class: class.to_owned(),
                    prefix: pattern.strip_suffix("/*").unwrap_or_default().to_owned(),
                }));
            }
        }
        Self(dispatchers)
    }

    /// The path below which a servlet whose class holds one of `words` serves the code in `unit`.
    /// If it has several, nothing says which one a controller is under.
    pub fn prefix(&self, system: &System<'_>, unit: usize, words: &[&str]) -> Option<&str> {
        let all = || self.0.iter().filter(|it| words.iter().any(|word| it.class.contains(word)));
        let build_unit = system.analysis.build_unit_of(system.path(unit));
        let has_own = all().any(|it| it.build_unit == build_unit);
        let mut prefixes =
            all().filter(|it| !has_own || it.build_unit == build_unit).map(|it| it.prefix.as_str());
        let first = prefixes.next()?;
        prefixes.all(|other| other == first).then_some(first)
    }
}
