//! The classes that a container creates, though no code may name them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::FAMILY;
use crate::facts::paths;
use crate::readers::discovery::origin;
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::system::{ClassRef, InFile, System};
use crate::readers::wiring::{Annotation, ClassKind};

/// The annotations by which a container finds a class, by what that makes the class.
const SCANNED: &[(&str, &[&str])] = &[
    (
        "Spring bean",
        &[
            "Component",
            "Service",
            "Repository",
            "Controller",
            "RestController",
            "ControllerAdvice",
            "RestControllerAdvice",
            "ConfigurationProperties",
            "Aspect",
            "FeignClient",
            "JsonComponent",
            "Endpoint",
            "RepositoryRestController",
            "RepositoryRestResource",
            "ShellComponent",
        ],
    ),
    (
        "Spring configuration",
        &["Configuration", "AutoConfiguration", "SpringBootApplication", "SpringBootConfiguration"],
    ),
    (
        "Jakarta EE bean",
        &[
            "Stateless",
            "Stateful",
            "Singleton",
            "Named",
            "ManagedBean",
            "Model",
            "ApplicationScoped",
            "RequestScoped",
            "SessionScoped",
            "ViewScoped",
            "ConversationScoped",
            "Dependent",
            "Interceptor",
            "Decorator",
            "Alternative",
            "Provider",
            "ApplicationPath",
            "Path",
            "FacesConverter",
            "FacesValidator",
            "FacesComponent",
        ],
    ),
    ("mapped class", &["Entity", "Embeddable", "MappedSuperclass", "Converter", "Document", "Mapper"]),
    ("service provider", &["AutoService"]),
];

/// The library types whose heirs a container finds by itself.
const FOUND_BASES: &[&str] = &[
    "WebApplicationInitializer",
    "SpringBootServletInitializer",
    "AbstractSecurityWebApplicationInitializer",
    "AbstractAnnotationConfigDispatcherServletInitializer",
    "ServletContainerInitializer",
    "BaseJavaMigration",
    "ActionBean",
];

/// The annotation with one of these names that is on `class`, or on one of the project's own
/// annotations that is.
pub fn stereotype<'a>(
    system: &System<'a>,
    class: ClassRef<'a>,
    names: &[&str],
) -> Option<InFile<'a, Annotation>> {
    const MAX_DEPTH: usize = 3;
    let mut level = vec![class];
    for _ in 0..MAX_DEPTH {
        if let Some(found) = level.iter().find_map(|it| Some(it.with(it.it.annotations.find(names)?))) {
            return Some(found);
        }
        let annotations =
            level.iter().flat_map(|&it| it.it.annotations.0.iter().map(move |each| it.with(&each.name)));
        level = annotations.filter_map(|name| system.class(name)).collect();
    }
    None
}

pub fn read(system: &System<'_>, found: &mut Found) {
    for class in system.classes(FAMILY) {
        if let Some(role) = role(system, class) {
            found.add(system.component(class), Fact::Managed(role.into()));
        }
    }
    read_named_classes(system, found);
}

fn role<'a>(system: &System<'a>, class: ClassRef<'a>) -> Option<&'static str> {
    let is_annotated = !class.it.annotations.0.is_empty();
    let mut scanned = SCANNED.iter().filter(|_| is_annotated);
    if let Some((role, _)) = scanned.find(|(_, names)| stereotype(system, class, names).is_some()) {
        return Some(role);
    }
    let lineage = system.lineage(class);
    let name = &class.it.name.dotted;
    let is_interface = class.it.kind == ClassKind::Interface;
    let is_injected = class.it.fields.iter().any(|it| it.annotations.has(&["Produces"]))
        || class.it.methods.iter().any(|it| it.annotations.has(&["Bean", "Produces"]));
    if is_interface && lineage.foreign().any(|it| it.ends_with("Repository")) {
        Some("Spring Data repository")
    } else if name.ends_with("Impl")
        && lineage.classes().skip(1).any(|it| it.it.name.dotted.contains("Repository"))
    {
        // Spring Data finds the code for a repository's own methods by this name.
        Some("Spring Data repository")
    } else if !is_interface && is_injected {
        Some("bean factory")
    } else {
        lineage.foreign().any(|it| FOUND_BASES.contains(&it)).then_some("found by its base class")
    }
}

/// Classes whose full names stand in XML, in settings or in a list of services.
fn read_named_classes(system: &System<'_>, found: &mut Found) {
    let is_configuration = |path: &&String| {
        let has_extension = matches!(
            paths::extension(path),
            "xml" | "tld" | "properties" | "yml" | "yaml" | "factories" | "imports" | "conf" | "MF"
        );
        (has_extension || path.contains("META-INF/")) && !origin::is_test(path)
    };
    let files: Vec<_> = system.analysis.other_files.iter().filter(is_configuration).collect();
    if files.is_empty() {
        return;
    }
    let mut classes = FxHashMap::<_, Vec<_>>::default();
    for class in system.classes(FAMILY) {
        if let Some(package) = system.units[class.unit].links.first_package() {
            classes
                .entry(format!("{package}.{}", class.it.name.dotted))
                .or_default()
                .push(system.component(class));
        }
    }
    let named_in = |&path: &&String| {
        let text = without_comments(system.analysis.unmasked_other(path).unwrap_or_default());
        let words = text.flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)));
        let named = words.filter(|word| word.contains('.')).filter_map(|word| classes.get(word)).flatten();
        named
            .map(|&component| (component, Fact::Managed(format!("named in {path}").into())))
            .collect::<Vec<_>>()
    };
    found.facts.extend(files.par_iter().flat_map_iter(named_in).collect::<Vec<_>>());
}

/// The stretches outside `<!-- -->`, without the lines that start with `#`.
fn without_comments(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split("<!--").enumerate();
    let parts =
        parts.map(|(at, part)| if at == 0 { part } else { part.split_once("-->").map_or("", |it| it.1) });
    parts.flat_map(str::lines).filter(|line| !line.trim_start().starts_with('#'))
}
