//! Ties the members together once all of them are read.

mod catalogue;
mod jobs;
mod layout;
mod mentions;
mod picture;
mod scope;
mod stores;
mod values;

use compact_str::{CompactString, format_compact};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::facts::{BindingKind, Facts, Mode, Operand, Reference, Store, Target};
use crate::analysis::{
    Analysis, ComponentIndex, ComponentKind, Dependency, DependencyKind, FileIndex, Unresolved,
};
use catalogue::Catalogue;
use scope::Scope;
use values::Values;

/// Adds dependencies, data access, entry points, layouts and unresolved names to `analysis`. Its
/// components and names exist by now; the caller sorts and merges dependencies afterwards.
pub fn link(analysis: &mut Analysis, files: Vec<(FileIndex, Facts)>) {
    let catalogue = Catalogue::new(analysis, files);
    let mut findings: Vec<Findings> =
        (0..catalogue.len()).into_par_iter().map(|unit| Findings::of(unit, &catalogue)).collect();
    let allocations = jobs::run(&catalogue, &mut findings);
    stores::connect(&catalogue, &allocations, &findings, analysis);
    for (unit, findings) in findings.into_iter().enumerate() {
        findings.apply(unit, &catalogue, analysis);
    }
    mark_transactions(&catalogue, analysis);
}

/// What one unit comes to among the others. Units are numbered as in the [`Catalogue`].
#[derive(Default)]
struct Findings {
    dependencies: Vec<Dependency>,
    unresolved: Vec<Unresolved>,
    accesses: Vec<(Store, CompactString, Mode)>,
    /// The offset and length of its own members.
    layouts: Vec<(u32, layout::Place)>,
    /// The members, of this unit or of a copybook, that it keeps in a file or table.
    stored: Vec<(usize, u32)>,
    /// Every copybook that it takes in.
    copybooks: Vec<usize>,
    /// The names that `REPLACING` gave, each with the name that the copybook has.
    renamed: Vec<(CompactString, CompactString)>,
    is_incomplete: bool,
}

impl Findings {
    fn of(unit: usize, catalogue: &Catalogue) -> Self {
        let scope = Scope::new(unit, catalogue);
        let places = layout::lay_out(&scope.items);
        let mut values = Values::new(&scope, &places, catalogue);
        let mut findings = Self::default();
        // A copybook's variables get their values in the programs that copy it.
        let is_copybook = catalogue.kind(unit) == ComponentKind::Copybook;
        for &source in &scope.units {
            for reference in &catalogue[source].references {
                match &reference.name {
                    Operand::Literal(name) if source == unit => {
                        findings.add(unit, reference, name, catalogue)
                    }
                    Operand::Variable(variable) if !is_copybook => {
                        let line = if source == unit { reference.line } else { catalogue.first_line(unit) };
                        let reference = Reference { line, ..reference.clone() };
                        findings.infer(unit, &reference, variable, values.of(variable), catalogue);
                    }
                    _ => {}
                }
            }
            for access in catalogue[source].accesses.iter().filter(|_| !is_copybook) {
                let names = match &access.name {
                    Operand::Literal(name) => std::slice::from_ref(name),
                    Operand::Variable(variable) => values.of(variable),
                };
                findings.accesses.extend(names.iter().map(|name| (access.store, name.clone(), access.mode)));
            }
        }
        let own = scope.items.iter().zip(&places).filter(|(item, _)| item.unit == unit);
        findings.layouts = own.filter_map(|(item, place)| Some((item.item.member?, *place))).collect();
        findings.stored = scope.stored(&places, catalogue);
        (findings.copybooks, findings.renamed) = (scope.units[1..].to_vec(), scope.renamed);
        findings.is_incomplete = scope.is_incomplete;
        findings
    }

    /// Adds a dependency on what `name` stands for, or notes that it is missing.
    fn add(&mut self, unit: usize, reference: &Reference, name: &str, catalogue: &Catalogue) {
        if let Some((target, kind)) = catalogue.resolve(unit, reference.target, name) {
            self.depend(unit, target, kind, false, catalogue);
        } else if catalogue.expects_source(unit, reference.target) && !name.is_empty() {
            self.miss(unit, reference, name, catalogue);
        }
    }

    /// Adds a dependency on each member that the variable may name.
    fn infer(
        &mut self,
        unit: usize,
        reference: &Reference,
        variable: &str,
        values: &[CompactString],
        catalogue: &Catalogue,
    ) {
        let is_expected = catalogue.expects_source(unit, reference.target);
        for value in values {
            match catalogue.resolve(unit, reference.target, value) {
                Some((target, kind)) => self.depend(unit, target, kind, true, catalogue),
                None if is_expected => self.miss(unit, reference, value, catalogue),
                None => {}
            }
        }
        if values.is_empty() && is_expected {
            self.miss(unit, reference, &format_compact!("{variable} (variable)"), catalogue);
        }
    }

    fn depend(
        &mut self,
        unit: usize,
        target: usize,
        kind: DependencyKind,
        inferred: bool,
        catalogue: &Catalogue,
    ) {
        if target != unit {
            self.dependencies.push(Dependency {
                target: catalogue.component(target),
                kind,
                count: 1,
                inferred,
            });
        }
    }

    fn miss(&mut self, unit: usize, reference: &Reference, name: &str, catalogue: &Catalogue) {
        let kind = catalogue::dependency_kind(reference.target);
        self.unresolved.push(Unresolved {
            from: catalogue.component(unit),
            kind,
            name: name.into(),
            line: reference.line,
        });
    }

    fn apply(mut self, unit: usize, catalogue: &Catalogue, analysis: &mut Analysis) {
        let index = catalogue.component(unit);
        mentions::add_copybook_names(index, &self.renamed, analysis);
        mentions::fold_screen_fields(unit, &self.copybooks, catalogue, analysis);
        for (owner, member) in self.stored {
            component(analysis, catalogue.component(owner)).declared.members[member as usize].is_stored =
                true;
        }
        if self.is_incomplete {
            let path = &analysis.file_of(index).path;
            analysis.warnings.push(format!(
                "{path}: its copybooks nest too deeply or hold too much; only part of them was laid out"
            ));
        }
        let mut seen = FxHashSet::default();
        self.unresolved.retain(|missing| seen.insert((missing.kind, missing.name.clone())));
        analysis.unresolved.append(&mut self.unresolved);
        let component = component(analysis, index);
        component.depends_on.append(&mut self.dependencies);
        for (member, place) in self.layouts {
            if let Some(data) = &mut component.declared.members[member as usize].data {
                (data.offset, data.length) = (place.offset, place.length);
            }
        }
    }
}

fn component(analysis: &mut Analysis, index: ComponentIndex) -> &mut crate::analysis::Component {
    &mut analysis.components[index.0 as usize]
}

/// Makes each program that a transaction starts an entry point.
fn mark_transactions(catalogue: &Catalogue, analysis: &mut Analysis) {
    let mut started = std::collections::BTreeMap::<usize, std::collections::BTreeSet<&str>>::new();
    for unit in 0..catalogue.len() {
        for binding in
            catalogue[unit].bindings.iter().filter(|binding| binding.kind == BindingKind::Transaction)
        {
            if let Some(program) = catalogue.find(unit, Target::Program, &binding.stands_for) {
                started.entry(program).or_default().insert(&binding.name);
            }
        }
    }
    for (program, transactions) in started {
        let plural = if transactions.len() > 1 { "s" } else { "" };
        let names = Vec::from_iter(transactions).join(", ");
        component(analysis, catalogue.component(program)).declared.entry_point =
            Some(format!("CICS transaction{plural} {names}"));
    }
}
