//! The values that pass between names in one component, under the names that are declared.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::catalogue::Catalogue;
use super::mentions::ScreenFields;
use crate::facts::Names;
use crate::facts::logic::{Flow, FlowKind};
use crate::readers::mainframe::facts::{Operand, Reference, Target};

/// `targets` gives the units that a reference may lead to.
pub fn of(
    unit: usize,
    renamed: &[(CompactString, CompactString)],
    screen_fields: &ScreenFields,
    targets: impl Fn(&Reference) -> Vec<usize>,
    catalogue: &Catalogue,
    names: &Names,
) -> Vec<Flow> {
    let in_copybook: FxHashMap<&str, &str> =
        renamed.iter().map(|(given, own)| (given.as_str(), own.as_str())).collect();
    let declared = |name: &str| {
        names.find(in_copybook.get(name).copied().or_else(|| screen_fields.field_of(name)).unwrap_or(name))
    };
    let component = catalogue.component(unit);
    let mut flows = Vec::new();
    let mut add = |from: &Operand, to, kind, line| {
        if let (Operand::Variable(from), Some(to)) = (from, to) {
            flows.extend(declared(from).filter(|&from| from != to).map(|from| Flow {
                from,
                to,
                kind,
                component,
                line,
            }));
        }
    };
    for flow in &catalogue[unit].flows {
        add(&flow.from, declared(&flow.to), flow.kind, flow.line);
    }
    for reference in catalogue[unit].references.iter().filter(|it| !it.arguments.is_empty()) {
        for called in targets(reference) {
            let parameters = &catalogue[called].parameters;
            for (argument, parameter) in reference.arguments.iter().zip(parameters) {
                add(argument, names.find(parameter), FlowKind::Argument, reference.line);
            }
            if parameters.is_empty() && catalogue[called].is_online && reference.target != Target::Subroutine
            {
                add(&reference.arguments[0], names.find("DFHCOMMAREA"), FlowKind::Argument, reference.line);
            }
        }
    }
    flows.sort_unstable_by_key(|flow| (flow.from, flow.to, flow.kind, flow.line));
    flows.dedup_by_key(|flow| (flow.from, flow.to, flow.kind));
    flows
}
