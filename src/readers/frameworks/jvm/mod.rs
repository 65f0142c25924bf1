//! Spring, Jakarta EE and their kin, in Java and Kotlin.

mod beans;
mod jax_rs;
mod jpa;
mod jpql;
mod links;
mod listeners;
mod queries;
mod router_functions;
mod servlets;
mod spring_web;

use super::data::{self, Statements};
use super::mybatis;
use super::scan::Scan;
use super::system::System;
use crate::readers::found::Found;
use crate::readers::syntax::{Node, Outline};
use crate::readers::wiring::Wiring;

const FAMILY: &str = "jvm";

pub fn scan<'t>(out: &mut Outline<'t>, root: Node<'t>) -> Wiring {
    const SIGNS_OF_STORES: &[&str] = &[
        "Repository",
        "Dao",
        "DAO",
        "Mapper",
        "ntityManager",
        "ession",
        "Template",
        "Query",
        "SqlMap",
        ".persist(",
        "em.merge(",
        "em.find(",
        "em.remove(",
    ];
    let mut scan = Scan::new(out, root);
    let uses_stores = scan.has_any(SIGNS_OF_STORES);
    scan.read_classes(root, &|class| uses_stores || !class.annotations.0.is_empty());
    if uses_stores
        || scan.wiring.classes.iter().any(|class| !class.annotations.0.is_empty() || !class.fields.is_empty())
    {
        scan.read_calls();
        queries::scan(&mut scan);
        spring_web::scan_views(&mut scan);
        router_functions::scan(&mut scan);
    }
    scan.wiring
}

pub(super) fn read(system: &System<'_>, found: &mut Found) {
    if !system.units.iter().any(|unit| unit.language.family == FAMILY) {
        return;
    }
    // First, since it replaces the entry points that the descriptors gave.
    servlets::read(system, found);
    let dispatchers = servlets::Dispatchers::read(system);
    spring_web::read(system, &dispatchers, found);
    jax_rs::read(system, &dispatchers, found);
    links::read(system, found);
    listeners::read(system, found);
    beans::read(system, found);

    let mappings = jpa::Mappings::read(system, found);
    let mut statements = Statements::default();
    mybatis::read(system, &mut statements, found);
    queries::read(&mappings, &mut statements, found);
    data::read_calls(&mappings.entities, &statements, FAMILY, Vec::new(), found);
}
