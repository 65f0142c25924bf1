//! What one component's facts come to among the others.

use compact_str::{CompactString, format_compact};
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::{self, Catalogue};
use super::scope::Scope;
use super::values::Values;
use super::{layout, mentions};
use crate::facts::{Analysis, ComponentKind, DependencyKind, Edge, Place, Unresolved};
use crate::readers::found::{Fact, Found};
use crate::readers::mainframe::facts::{Access, Operand, Reference, Store, Target};

/// Units are numbered as in the [`Catalogue`].
#[derive(Default)]
pub struct Findings {
    edges: Vec<Edge>,
    /// The units that it calls.
    pub called: Vec<usize>,
    unresolved: Vec<Unresolved>,
    /// Their names are literals, and their lines are in this unit's own file.
    pub accesses: Vec<Access>,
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
    pub fn of(unit: usize, catalogue: &Catalogue) -> Self {
        let scope = Scope::new(unit, catalogue);
        let places = layout::lay_out(&scope.items);
        let mut findings = Self::default();
        for reference in &catalogue[unit].references {
            if let Operand::Literal(name) = &reference.name {
                findings.add(unit, reference, name, catalogue);
            }
        }
        // A copybook's statements run, and its variables get their values, in the programs that copy it.
        if catalogue.kind(unit) != ComponentKind::Copybook {
            let mut values = Values::new(&scope, &places, catalogue);
            let copies = catalogue[unit].references.iter().filter(|it| it.target == Target::Copybook);
            let copy_lines: FxHashMap<_, _> = copies.map(|it| (it.name.text(), it.line)).collect();
            let mut copied_at = None;
            for &source in &scope.units {
                // A nested copybook follows the one that takes it in.
                if source != unit {
                    copied_at = copy_lines.get(catalogue[source].name.as_str()).copied().or(copied_at);
                }
                findings.follow_variables(unit, source, copied_at, &mut values, catalogue);
                findings.add_accesses(unit, source, copied_at, &mut values, catalogue);
            }
        }
        let own = scope.items.iter().zip(&places).filter(|(item, _)| item.unit == unit);
        findings.layouts = own.filter_map(|(item, place)| Some((item.item.member?, *place))).collect();
        findings.stored = scope.stored(&places, catalogue);
        (findings.copybooks, findings.renamed) = (scope.units[1..].to_vec(), scope.renamed);
        findings.is_incomplete = scope.is_incomplete;
        findings
    }

    /// `source` is the unit itself, or a copybook that it takes in on the line `copied_at`.
    fn follow_variables(
        &mut self,
        unit: usize,
        source: usize,
        copied_at: Option<u32>,
        values: &mut Values,
        catalogue: &Catalogue,
    ) {
        let mut seen = FxHashSet::default();
        for reference in &catalogue[source].references {
            if let Operand::Variable(variable) = &reference.name
                && seen.insert((reference.target, variable))
            {
                let line = copied_at.unwrap_or(reference.line);
                self.infer(unit, &Reference { line, ..reference.clone() }, values.of(variable), catalogue);
            }
        }
    }

    fn add_accesses(
        &mut self,
        unit: usize,
        source: usize,
        copied_at: Option<u32>,
        values: &mut Values,
        catalogue: &Catalogue,
    ) {
        let mut seen = FxHashSet::default();
        for access in &catalogue[source].accesses {
            let Access { store, name, mode, .. } = access;
            let line = copied_at.unwrap_or(access.line);
            let is_first = seen.insert((store, name, mode));
            let (Operand::Literal(spelled) | Operand::Variable(spelled)) = name;
            let is_variable = matches!(name, Operand::Variable(_));
            let names = match if is_variable { values.of(spelled) } else { &[] } {
                // A CICS file in a variable that gets no value is unknown. Other names stand for themselves.
                [] if is_variable && *store == Store::CicsFile => &[],
                [] => std::slice::from_ref(spelled),
                names => names,
            };
            for name in names {
                let mut columns = access.columns.clone();
                columns.iter_mut().for_each(|column| column.line = copied_at.unwrap_or(column.line));
                self.accesses.push(Access { name: Operand::Literal(name.clone()), columns, line, ..*access });
                // The table behind a NATURAL view, which a data area may have declared.
                let table = catalogue
                    .find(unit, Target::Table, name)
                    .filter(|_| is_first && is_variable && *store == Store::Table);
                if let Some(table) = table {
                    self.depend(table, DependencyKind::Data, line, false, catalogue);
                }
            }
        }
    }

    /// Adds a dependency on what `name` stands for, or notes that it is missing.
    pub fn add(&mut self, unit: usize, reference: &Reference, name: &str, catalogue: &Catalogue) {
        if let Some((target, kind)) = catalogue.resolve(unit, reference.target, name) {
            self.depend(target, kind, reference.line, false, catalogue);
        } else if catalogue.expects_source(unit, reference.target) && !name.is_empty() {
            self.miss(unit, reference, name, catalogue);
        }
    }

    /// Adds a dependency on each member that the variable may name.
    fn infer(&mut self, unit: usize, reference: &Reference, values: &[CompactString], catalogue: &Catalogue) {
        let is_expected = catalogue.expects_source(unit, reference.target);
        for value in values {
            match catalogue.resolve(unit, reference.target, value) {
                Some((target, kind)) => self.depend(target, kind, reference.line, true, catalogue),
                None if is_expected => self.miss(unit, reference, value, catalogue),
                None => {}
            }
        }
        if values.is_empty() && is_expected {
            self.miss(unit, reference, &format_compact!("{} (variable)", reference.name.text()), catalogue);
        }
    }

    fn depend(
        &mut self,
        target: usize,
        kind: DependencyKind,
        line: u32,
        inferred: bool,
        catalogue: &Catalogue,
    ) {
        if kind == DependencyKind::Calls {
            self.called.push(target);
        }
        self.edges.push(Edge { inferred, ..Edge::new(catalogue.component(target), kind, Place::at(line)) });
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

    pub fn report(mut self, unit: usize, catalogue: &Catalogue, analysis: &Analysis, found: &mut Found) {
        let index = catalogue.component(unit);
        let mut mentions = mentions::with_copybook_names(index, &self.renamed, analysis);
        if let Some(clues) =
            mentions::fold_screen_fields(unit, &self.copybooks, &mut mentions, catalogue, analysis)
        {
            found.add(index, Fact::Clues(clues));
        }
        found.add(index, Fact::Mentions(mentions));
        for (owner, member) in self.stored {
            found.add(catalogue.component(owner), Fact::Stored(member));
        }
        if self.is_incomplete {
            let path = &analysis.file_of(index).path;
            found.warnings.push(format!(
                "{path}: its copybooks nest too deeply or hold too much; only part of them was laid out"
            ));
        }
        let mut seen = FxHashSet::default();
        self.unresolved.retain(|missing| seen.insert((missing.kind, missing.name.clone())));
        found.unresolved.append(&mut self.unresolved);
        for edge in self.edges {
            found.add(index, Fact::Edge(edge));
        }
        for (member, place) in self.layouts {
            found.add(index, Fact::Layout { member, offset: place.offset, length: place.length });
        }
    }
}
