//! What one component's facts come to among the others.

use compact_str::{CompactString, format_compact};
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::{self, Catalogue};
use super::flows;
use super::ims::{ImsCall, Segments, is_ims_call};
use super::mentions::{self, ScreenFields};
use super::scope::Scope;
use super::values::Values;
use crate::facts::logic::{Flow, Operation};
use crate::facts::{Analysis, Clue, ComponentKind, DependencyKind, Edge, Mention, Mode, Place, Unresolved};
use crate::readers::found::{Fact, Found};
use crate::readers::mainframe::facts::{Access, Operand, Reference, Store, Target};
use crate::readers::mainframe::logic::Expanded;

/// What the names in one unit's statements stand for.
#[derive(Default)]
pub struct Resolved {
    /// The units that a variable may name.
    pub targets: FxHashMap<(Target, CompactString), Vec<usize>>,
    /// The names of the stores behind a file, a queue or a view.
    pub stores: FxHashMap<(Store, Operand), Vec<CompactString>>,
    /// By their arguments.
    pub ims_calls: FxHashMap<Vec<Operand>, ImsCall>,
}

/// Units are numbered as in the [`Catalogue`].
#[derive(Default)]
pub struct Findings {
    edges: Vec<Edge>,
    /// The units that it calls.
    pub called: Vec<usize>,
    unresolved: Vec<Unresolved>,
    /// Their names are literals, and their lines are in this unit's own file.
    pub accesses: Vec<Access>,
    pub resolved: Resolved,
    pub flows: Vec<Flow>,
    /// The offset and length of its own members.
    layouts: Vec<(u32, Option<u64>, Option<u64>)>,
    /// The members, of this unit or of a copybook, that it keeps in a file or table.
    pub stored: Vec<(u32, u32)>,
    /// Its mentions and clues, if any name in them had to be changed to the one that is declared.
    mentions: Option<Vec<Mention>>,
    clues: Option<Vec<Clue>>,
    pub warnings: Vec<String>,
}

/// One program's statements, or those of a copybook that it takes in.
#[derive(Clone, Copy)]
struct Statements<'a> {
    unit: usize,
    source: usize,
    /// The line of the program that takes the copybook in.
    copied_at: Option<u32>,
    catalogue: &'a Catalogue,
}

impl Findings {
    pub fn of(unit: usize, catalogue: &Catalogue, analysis: &Analysis) -> Self {
        let scope = Scope::new(unit, catalogue);
        let places = scope.lay_out();
        let mut findings = Self::default();
        for reference in catalogue[unit].references.iter().filter(|it| !is_ims_call(it)) {
            if let Operand::Literal(name) = &reference.name {
                findings.add(unit, reference.target, name, reference.line, catalogue);
            }
        }
        // A copybook's statements run, and its variables get their values, in the programs that copy it.
        if catalogue.kind(unit) != ComponentKind::Copybook {
            let (mut values, mut segments) = (Values::new(&scope, &places, catalogue), Segments::default());
            let copies = catalogue[unit].references.iter().filter(|it| it.target == Target::Copybook);
            let copy_lines: FxHashMap<_, _> = copies.map(|it| (it.name.text(), it.line)).collect();
            let mut copied_at = None;
            for &source in &scope.units {
                // A nested copybook follows the one that takes it in.
                if source != unit {
                    copied_at = copy_lines.get(catalogue[source].name.as_str()).copied().or(copied_at);
                }
                let statements = Statements { unit, source, copied_at, catalogue };
                findings.follow_variables(statements, &mut values);
                findings.add_accesses(statements, &mut values);
                findings.add_segments(statements, &mut segments, &mut values);
            }
        }
        findings.stored = scope.stored(&places, catalogue);
        let own = scope.member_places(&places).filter(|&(owner, ..)| owner == unit);
        findings.layouts = own.map(|(_, member, place)| (member, place.offset, place.length)).collect();
        findings.correct_layouts(&scope, catalogue, analysis);
        findings.use_declared_names(&scope, catalogue, analysis);
        findings
    }

    /// Where a replacement does more than rename, the layouts come from the text with it done.
    fn correct_layouts(&mut self, scope: &Scope, catalogue: &Catalogue, analysis: &Analysis) {
        let (unit, mut is_incomplete) = (scope.units[0], scope.is_incomplete);
        if scope.units.iter().any(|&unit| catalogue[unit].rewrites_entries)
            && let Some(expanded) = Expanded::new(unit, catalogue, analysis)
        {
            let own =
                expanded.layouts().into_iter().filter(|(it, ..)| it.component == catalogue.component(unit));
            self.layouts = own.map(|(it, offset, length)| (it.member, offset, length)).collect();
            is_incomplete |= expanded.is_incomplete;
        }
        if is_incomplete {
            self.warnings.push(
                "its copybooks nest too deeply or hold too much; only part of them was laid out".to_owned(),
            );
        }
    }

    fn use_declared_names(&mut self, scope: &Scope, catalogue: &Catalogue, analysis: &Analysis) {
        let unit = scope.units[0];
        let (component, screen_fields) =
            (&analysis[catalogue.component(unit)], ScreenFields::of(scope, catalogue, analysis));
        self.mentions = mentions::as_declared(component, &scope.renamed, &screen_fields, &analysis.names);
        self.clues = screen_fields.in_clues(&component.declared.clues);
        let targets = |reference: &Reference| match &reference.name {
            Operand::Literal(name) => {
                Vec::from_iter(catalogue.resolve(unit, reference.target, name).map(|it| it.0))
            }
            Operand::Variable(name) => {
                self.resolved.targets.get(&(reference.target, name.clone())).cloned().unwrap_or_default()
            }
        };
        self.flows = flows::of(unit, &scope.renamed, &screen_fields, targets, catalogue, &analysis.names);
    }

    /// Adds an edge to each member that a variable may name.
    fn follow_variables(
        &mut self,
        Statements { unit, source, copied_at, catalogue }: Statements,
        values: &mut Values,
    ) {
        /// Each place that uses one variable gets its own edges, up to about this many in all.
        const MOST_EDGES: usize = 2_000;
        for Reference { target, name, line, .. } in &catalogue[source].references {
            let Operand::Variable(variable) = name else { continue };
            let (key, line) = ((*target, variable.clone()), copied_at.unwrap_or(*line));
            if self.resolved.targets.contains_key(&key) && self.edges.len() > MOST_EDGES {
                continue;
            }
            let (is_expected, mut reached) = (catalogue.expects_source(unit, *target), Vec::new());
            let mut names = values.names(variable);
            names.extend(values.patterns(variable).iter().flat_map(|it| catalogue.names_like(*target, it)));
            for name in &names {
                match catalogue.resolve(unit, *target, name) {
                    Some((found, kind)) if !reached.contains(&found) => {
                        self.depend(found, kind, line, true, catalogue);
                        reached.push(found);
                    }
                    None if is_expected => self.miss(unit, *target, name, line, catalogue),
                    _ => {}
                }
            }
            if names.is_empty() && is_expected {
                self.miss(
                    unit,
                    *target,
                    &format_compact!("{variable} {}", Unresolved::VARIABLE),
                    line,
                    catalogue,
                );
            }
            self.resolved.targets.insert(key, reached);
        }
    }

    fn add_accesses(
        &mut self,
        Statements { unit, source, copied_at, catalogue }: Statements,
        values: &mut Values,
    ) {
        let mut seen = FxHashSet::default();
        for access in &catalogue[source].accesses {
            let Access { store, name, mode, .. } = access;
            let line = copied_at.unwrap_or(access.line);
            let is_view = *store == Store::Table && matches!(name, Operand::Variable(_));
            let names = self
                .resolved
                .stores
                .entry((*store, name.clone()))
                .or_insert_with(|| values.stores(*store, name))
                .clone();
            for name in names {
                // The table behind a NATURAL view, which a data area may have declared.
                if let Some(table) = catalogue
                    .find(unit, Target::Table, &name)
                    .filter(|&it| is_view && seen.insert((it, *mode)))
                {
                    self.depend(table, DependencyKind::Data, line, false, catalogue);
                }
                let mut columns = access.columns.clone();
                columns.iter_mut().for_each(|column| column.line = copied_at.unwrap_or(column.line));
                self.accesses.push(Access { name: Operand::Literal(name), columns, line, ..*access });
            }
        }
    }

    fn add_segments(&mut self, statements: Statements, segments: &mut Segments, values: &mut Values) {
        for reference in
            statements.catalogue[statements.source].references.iter().filter(|it| is_ims_call(it))
        {
            let Some(call) = segments.of(&reference.arguments, values) else { continue };
            for (operation, segment) in &call.uses {
                let mode = if *operation == Operation::Read { Mode::READ } else { Mode::WRITE };
                self.access(Store::Segment, segment, mode, statements.copied_at.unwrap_or(reference.line));
            }
            self.resolved.ims_calls.insert(reference.arguments.clone(), call);
        }
    }

    pub fn access(&mut self, store: Store, name: &str, mode: Mode, line: u32) {
        self.accesses.push(Access {
            store,
            name: Operand::Literal(name.into()),
            mode,
            columns: Vec::new(),
            line,
        });
    }

    /// Adds an edge to what `name` stands for, or notes that it is missing.
    pub fn add(&mut self, unit: usize, target: Target, name: &str, line: u32, catalogue: &Catalogue) {
        if let Some((found, kind)) = catalogue.resolve(unit, target, name) {
            self.depend(found, kind, line, false, catalogue);
        } else if catalogue.expects_source(unit, target) && !name.is_empty() {
            self.miss(unit, target, name, line, catalogue);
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
        self.add_edge(Edge { inferred, ..Edge::new(catalogue.component(target), kind, Place::at(line)) });
    }

    pub fn add_edge(&mut self, edge: Edge) {
        self.edges.push(edge);
    }

    fn miss(&mut self, unit: usize, target: Target, name: &str, line: u32, catalogue: &Catalogue) {
        let (from, kind) = (catalogue.component(unit), catalogue::dependency_kind(target));
        self.unresolved.push(Unresolved { from, kind, name: name.into(), line });
    }

    /// Hands over all but its accesses, flows and stored members, and returns what its statements need later.
    pub fn report(
        mut self,
        unit: usize,
        catalogue: &Catalogue,
        analysis: &Analysis,
        found: &mut Found,
    ) -> Resolved {
        let index = catalogue.component(unit);
        let mut seen = FxHashSet::default();
        self.unresolved.retain(|missing| seen.insert((missing.kind, missing.name.clone())));
        found.unresolved.append(&mut self.unresolved);
        found.warnings.extend(
            self.warnings.iter().map(|warning| format!("{}: {warning}", analysis.file_of(index).path)),
        );
        let renamed = self.clues.map(Fact::Clues).into_iter().chain(self.mentions.map(Fact::Mentions));
        let facts =
            renamed.chain(self.edges.into_iter().map(Fact::Edge)).chain([Fact::Layouts(self.layouts)]);
        facts.for_each(|fact| found.add(index, fact));
        self.resolved
    }
}
