//! Runs each job on paper, through its procedures, to see which data sets its programs get.

use std::collections::BTreeSet;

use compact_str::{CompactString, format_compact};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Findings;
use super::catalogue::Catalogue;
use crate::facts::ComponentKind;
use crate::readers::mainframe::facts::{
    Access, Mode, Operand, Reference, Step, StepFile, Store, Symbols, Target,
};
use crate::readers::mainframe::jcl::{is_utility, substitute};

const DEEPEST_NESTING: usize = 4;
/// The steps and DD statements of procedures that are followed for one job.
const MOST_STATEMENTS: usize = 20_000;

/// For a program and one of its DD names, the data sets that jobs give it.
pub type Allocations = FxHashMap<(usize, CompactString), BTreeSet<CompactString>>;

/// What a job needs to know of a unit that it may run.
struct Program {
    /// How it opens each of its DD names.
    modes: FxHashMap<CompactString, Mode>,
    called: Vec<usize>,
}

impl Program {
    fn new(findings: &Findings) -> Self {
        let mut modes = FxHashMap::<CompactString, Mode>::default();
        for access in findings.accesses.iter().filter(|access| access.store == Store::DdName) {
            modes.entry(access.name.text().into()).or_default().add(access.mode);
        }
        Self { modes, called: Vec::from_iter(BTreeSet::from_iter(findings.called.iter().copied())) }
    }
}

struct Run<'a> {
    catalogue: &'a Catalogue,
    programs: &'a [Program],
    allocations: &'a mut Allocations,
    job: usize,
    findings: &'a mut Findings,
    statements_left: usize,
}

/// What a step hands to the procedure that it calls.
#[derive(Default)]
struct Call {
    symbols: Symbols,
    /// By `STEP.NAME`, or by `NAME` for the first step.
    overrides: FxHashMap<CompactString, Vec<StepFile>>,
    /// The line of the job's own step.
    line: Option<u32>,
    depth: usize,
}

pub fn run(catalogue: &Catalogue, findings: &mut [Findings]) -> Allocations {
    let programs: Vec<Program> = findings.iter().map(Program::new).collect();
    let mut allocations = Allocations::default();
    for (job, findings) in findings.iter_mut().enumerate() {
        let mut run = Run {
            catalogue,
            programs: &programs,
            allocations: &mut allocations,
            job,
            findings,
            statements_left: MOST_STATEMENTS,
        };
        run.steps(job, &Call::default());
    }
    allocations
}

impl Run<'_> {
    fn steps(&mut self, unit: usize, call: &Call) {
        let catalogue = self.catalogue;
        let symbols = [&call.symbols, &catalogue[unit].symbols, &catalogue[self.job].symbols];
        for (number, step) in catalogue[unit].steps.iter().enumerate() {
            if call.depth > 0 {
                let cost =
                    1 + step.files.len() + step.symbols.len() + step.programs.len() + call.overrides.len();
                let Some(left) = self.statements_left.checked_sub(cost) else { return };
                self.statements_left = left;
            }
            let files = files(step, number == 0, call, &symbols);
            let line = call.line.unwrap_or(step.line);
            match &step.procedure {
                Some(name) => {
                    let values =
                        step.symbols.iter().map(|(name, value)| (name.clone(), substitute(value, &symbols)));
                    let mut inner = Call {
                        symbols: values.collect(),
                        line: Some(line),
                        depth: call.depth + 1,
                        ..Call::default()
                    };
                    for file in &files {
                        inner.overrides.entry(file.dd_name.clone()).or_default().push(file.clone());
                    }
                    if !self.call(&substitute(name, &symbols), &inner) {
                        self.allocate(step, None, files, line);
                    }
                }
                None => {
                    let names = step.programs.iter().map(|name| (substitute(name, &symbols), name));
                    let mut program = None;
                    for (name, spelled) in names {
                        // A procedure's own programs are its dependencies, not the job's.
                        if call.depth == 0 || spelled.contains('&') {
                            self.refer(Target::Program, &name, line);
                        }
                        program = catalogue.find(self.job, Target::Program, &name).or(program);
                    }
                    self.allocate(step, program, files, line);
                }
            }
        }
    }

    /// Whether the procedure could be followed.
    fn call(&mut self, name: &str, call: &Call) -> bool {
        if call.depth == 1 {
            self.refer(Target::Procedure, name, call.line.unwrap_or(1));
        }
        let procedure = self.catalogue.find(self.job, Target::Procedure, name);
        let procedure = procedure.filter(|&procedure| procedure != self.job && call.depth <= DEEPEST_NESTING);
        procedure.map(|procedure| self.steps(procedure, call)).is_some()
    }

    fn refer(&mut self, target: Target, name: &str, line: u32) {
        let is_present = self.catalogue.find(self.job, target, name).is_some();
        if is_present || !(is_utility(name) || name.contains(['&', '*'])) {
            let reference = Reference { target, name: Operand::Literal(name.into()), line };
            self.findings.add(self.job, &reference, name, self.catalogue);
        }
    }

    /// A step's program and those that it calls, which share its files.
    fn run_unit(&self, program: Option<usize>) -> IndexSet<usize> {
        const MOST_PROGRAMS: usize = 100;
        let mut reached = IndexSet::from_iter(program);
        for at in 0..MOST_PROGRAMS {
            let Some(&caller) = reached.get_index(at) else { break };
            reached.extend(self.programs[caller].called.iter().take(MOST_PROGRAMS - reached.len()));
        }
        reached
    }

    fn allocate(&mut self, step: &Step, program: Option<usize>, files: Vec<StepFile>, line: u32) {
        let written: FxHashSet<_> = step.written_dd_names.iter().collect();
        let run_unit = self.run_unit(program);
        for StepFile { dd_name, data_set, mut mode } in files {
            let Some(data_set) = lasting_name(&data_set, program.is_some()) else { continue };
            if written.contains(&dd_name) {
                mode = Mode::WRITE;
            }
            let mut opened: Option<Mode> = None;
            for &program in &run_unit {
                if let Some(&mode) = self.programs[program].modes.get(&dd_name) {
                    opened.get_or_insert_default().add(mode);
                    self.allocations.entry((program, dd_name.clone())).or_default().insert(data_set.into());
                }
            }
            // A procedure's data sets are only defaults until a job gives the symbols their values.
            if self.catalogue.kind(self.job) == ComponentKind::Job || !data_set.contains('&') {
                let (name, mode) = (Operand::Literal(data_set.into()), opened.unwrap_or(mode));
                self.findings.accesses.push(Access {
                    store: Store::DataSet,
                    name,
                    mode,
                    columns: Vec::new(),
                    line,
                });
            }
        }
    }
}

/// A step's files, with those that its caller overrides or adds.
fn files(step: &Step, is_first: bool, call: &Call, symbols: &[&Symbols]) -> Vec<StepFile> {
    let prefix = format_compact!("{}.", step.name);
    let mut files = Vec::new();
    for (name, overrides) in &call.overrides {
        let unqualified = Some(name.as_str()).filter(|name| is_first && !name.contains('.'));
        if let Some(dd_name) = name.strip_prefix(prefix.as_str()).or(unqualified) {
            files.extend(overrides.iter().map(|file| StepFile { dd_name: dd_name.into(), ..file.clone() }));
        }
    }
    let overridden: FxHashSet<_> = files.iter().map(|file| file.dd_name.clone()).collect();
    let own = step.files.iter().filter(|file| !overridden.contains(&file.dd_name));
    files.extend(own.map(|file| StepFile { data_set: substitute(&file.data_set, symbols), ..file.clone() }));
    files
}

/// The name without its generation, unless the data set lasts only as long as the job. A member of a
/// library is data only to a program of the user's; to a utility it is source or a listing.
fn lasting_name(data_set: &str, is_for_program: bool) -> Option<&str> {
    let (name, suffix) = data_set.split_once('(').unwrap_or((data_set, ""));
    if suffix.starts_with(|c: char| c.is_alphabetic() || c == '&') {
        return is_for_program.then_some(data_set);
    }
    let is_temporary =
        name.is_empty() || name == "NULLFILE" || name.starts_with("&&") || name.starts_with('*');
    (!is_temporary).then_some(name)
}
