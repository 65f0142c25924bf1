//! ASP.NET and Entity Framework.

mod controllers;
mod endpoints;
mod entity_framework;
mod hosting;
mod pages;
mod sets;

use super::scan::Scan;
use super::system::System;
use crate::readers::found::Found;
use crate::readers::syntax::{Node, Outline};
use crate::readers::wiring::{Annotation, Class, ClassKind, Field, Text, Wiring};

const FAMILY: &str = "csharp";

pub fn scan<'t>(out: &mut Outline<'t>, root: Node<'t>) -> Wiring {
    let mut scan = Scan::new(out, root);
    scan.read_classes(root, &|class| {
        let is_named_so = ["Controller", "Repository"].iter().any(|it| class.name.dotted.contains(it));
        is_named_so || class.is_partial || !class.bases.is_empty() || !class.annotations.0.is_empty()
    });
    scan_code(scan)
}

/// A line of a Razor file such as `@inject FareService Fares`.
pub struct Directive<'t> {
    pub keyword: &'t str,
    pub rest: &'t str,
    pub line: u32,
}

/// Like [`scan`], for a Razor file. It is recorded as one class.
pub fn scan_page<'t>(out: &mut Outline<'t>, root: Node<'t>, directives: &[Directive<'t>]) -> Wiring {
    let mut scan = Scan::new(out, root);
    let mut page = Class::new(scan.site(root), scan.name(root, ""), ClassKind::Page);
    for &Directive { keyword, rest, line } in directives {
        let field = |declared, name: &str| Field {
            name: name.into(),
            declared: scan.written_type(root, declared),
            annotations: Default::default(),
        };
        match keyword {
            "page" => {
                let values = vec![("value".into(), Text::literal(rest.trim_matches('"')))];
                page.annotations.0.push(Annotation { name: scan.name(root, keyword), line, values });
            }
            "model" => page.fields.push(field(rest, "Model")),
            "inject" => {
                page.fields.extend(rest.rsplit_once(' ').map(|(declared, name)| field(declared, name)))
            }
            _ => {}
        }
    }
    scan.add_class(root, page);
    scan_code(scan)
}

fn scan_code(mut scan: Scan<'_, '_>) -> Wiring {
    if scan.has_any(&[".Map", "UseMvc"]) {
        endpoints::scan(&mut scan);
    }
    if scan.has_any(&[
        "Context",
        "context",
        "SaveChanges",
        "Entit",
        "Repo",
        "Db",
        "db.",
        "nitOfWork",
        "ession",
    ]) {
        scan.read_calls();
        sets::scan(&mut scan);
    }
    scan.wiring
}

pub(super) fn read(system: &System<'_>, found: &mut Found) {
    controllers::read(system, found);
    pages::read(system, found);
    hosting::read(system, found);
    entity_framework::read(system, found);
}
