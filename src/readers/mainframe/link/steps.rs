//! What the steps of a job run, and which data sets their programs get.

use std::collections::BTreeSet;

use compact_str::CompactString;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Findings;
use super::catalogue::Catalogue;
use super::control_members::ControlMembers;
use super::jobs::{DataSets, ReadyStep};
use crate::facts::{ComponentKind, DependencyKind, Edge, Place};
use crate::readers::mainframe::builder::member_name;
use crate::readers::mainframe::facts::{Mode, Step, StepFile, Store, Target};
use crate::readers::mainframe::jcl::{
    Commands, is_build_tool, is_system_file, is_utility, started_by_parameter,
};

/// What a job needs to know of a unit that it may run.
struct Program {
    /// How it opens each of its DD names.
    modes: FxHashMap<CompactString, Mode>,
    called: Vec<usize>,
}

pub struct Programs(Vec<Program>);

impl Programs {
    pub fn new(findings: &[Findings]) -> Self {
        let program = |findings: &Findings| {
            let mut modes = FxHashMap::<CompactString, Mode>::default();
            for access in findings.accesses.iter().filter(|access| access.store == Store::DdName) {
                modes.entry(access.name.text().into()).or_default().add(access.mode);
            }
            Program { modes, called: Vec::from_iter(BTreeSet::from_iter(findings.called.iter().copied())) }
        };
        Self(findings.iter().map(program).collect())
    }

    /// A step's programs and those that they call, which share its files.
    fn with_called(&self, programs: Vec<usize>) -> IndexSet<usize> {
        const MOST_PROGRAMS: usize = 100;
        let mut reached = IndexSet::from_iter(programs.into_iter().take(MOST_PROGRAMS));
        for at in 0..MOST_PROGRAMS {
            let Some(&caller) = reached.get_index(at) else { break };
            reached.extend(self.0[caller].called.iter().take(MOST_PROGRAMS - reached.len()));
        }
        reached
    }
}

pub struct StepRunner<'a> {
    pub job: usize,
    pub catalogue: &'a Catalogue,
    pub programs: &'a Programs,
    pub control_members: &'a ControlMembers<'a>,
    pub data_sets: &'a mut DataSets,
    pub findings: &'a mut Findings,
}

impl StepRunner<'_> {
    pub fn run(&mut self, steps: Vec<ReadyStep>) {
        // For `DSN=*.STEP.NAME`, which refers back to an earlier DD statement.
        let mut earlier = FxHashMap::<(CompactString, CompactString), CompactString>::default();
        for mut ready in steps {
            for file in &mut ready.files {
                if let Some(reference) = file.data_set.as_ref().and_then(|it| it.strip_prefix("*.")) {
                    let mut names = reference.rsplit('.');
                    let (dd_name, step) =
                        (names.next().unwrap_or_default(), names.next().unwrap_or(&ready.step.name));
                    file.data_set = earlier.get(&(step.into(), dd_name.into())).cloned();
                }
                earlier.extend(
                    file.data_set.clone().map(|it| ((ready.step.name.clone(), file.dd_name.clone()), it)),
                );
            }
            self.step(&ready);
        }
    }

    fn step(&mut self, ReadyStep { step, files, is_named_by_job }: &ReadyStep) {
        let mut named = vec![(step.runs.clone(), *is_named_by_job)];
        named.retain(|_| !step.is_procedure);
        named.extend(started_by_parameter(step).map(|name| (name.into(), *is_named_by_job)));
        let mut written = Vec::new();
        for file in files {
            let commands = self.commands(step, file);
            named.extend(commands.programs.into_iter().map(|name| (name, file.is_named_by_job)));
            commands.data_sets.iter().for_each(|(name, mode)| self.access(name, *mode, file.line));
            for (path, beneath) in commands.paths {
                self.data_sets.paths.entry(path).or_insert(beneath);
            }
            written.extend(commands.written_dd_names);
        }
        let mut programs = Vec::new();
        for (name, is_named_by_job) in named {
            let found = self.catalogue.find(self.job, Target::Program, &name);
            if is_named_by_job && (found.is_some() || !(is_utility(&name) || name.contains(['&', '*']))) {
                self.findings.add(self.job, Target::Program, &name, step.line, self.catalogue);
            }
            programs.extend(found);
        }
        if is_build_tool(&step.runs) {
            self.note_built(step, files);
        }
        self.allocate(programs, files, &written);
    }

    /// What a file's control statements say, whether they are in the stream or in a library's member.
    fn commands(&mut self, step: &Step, file: &StepFile) -> Commands {
        let utility = Some(step.runs.as_str()).filter(|_| !step.is_procedure);
        let member =
            file.data_set.as_ref().and_then(|it| self.control_members.find(it, utility, &file.dd_name));
        let Some(member) = member else {
            return Commands::read(&step.runs, file.commands.iter().map(|it| it.as_str()));
        };
        if let Some(component) = member.component {
            self.findings.add_edge(Edge::new(component, DependencyKind::Installs, Place::at(file.line)));
        }
        Commands::read(&step.runs, member.lines().into_iter())
    }

    /// A compiler's step names the source in a DD statement, and a procedure for one in a symbol.
    fn note_built(&mut self, step: &Step, files: &[StepFile]) {
        let sources = files.iter().filter(|file| matches!(file.dd_name.as_str(), "SYSIN" | "SYSLMOD"));
        let members = sources.filter_map(|file| file.data_set.as_ref().filter(|it| it.ends_with(')')));
        let names: BTreeSet<_> =
            members.map(|it| member_name(it)).chain(step.symbols.values().cloned()).collect();
        for name in names {
            let find = |target| self.catalogue.find(self.job, target, &name);
            if let Some(built) = find(Target::Program).or_else(|| find(Target::Map)) {
                self.findings.add_edge(Edge::new(
                    self.catalogue.component(built),
                    DependencyKind::Installs,
                    Place::at(step.line),
                ));
            }
        }
    }

    fn allocate(&mut self, programs: Vec<usize>, files: &[StepFile], written: &[CompactString]) {
        let programs = self.programs.with_called(programs);
        for StepFile { dd_name, data_set, mode, line, .. } in files {
            let Some(data_set) = data_set.as_ref().and_then(|it| lasting_name(it, !programs.is_empty()))
            else {
                continue;
            };
            let mut opened: Option<Mode> = None;
            for &program in &programs {
                if let Some(&mode) = self.programs.0[program].modes.get(dd_name) {
                    opened.get_or_insert_default().add(mode);
                    // A procedure's data sets are only defaults until a job gives the symbols their values.
                    let allocations = if self.is_job() {
                        &mut self.data_sets.allocations
                    } else {
                        &mut self.data_sets.defaults
                    };
                    allocations.entry((program, dd_name.clone())).or_default().insert(data_set.into());
                }
            }
            let is_output = written.contains(dd_name)
                || dd_name == "SYSUT2"
                || dd_name.starts_with("OUT")
                || dd_name.ends_with("OUT");
            // With no `DISP`, a data set is new.
            let by_jcl = mode.filter(|_| !is_output).unwrap_or(Mode::WRITE);
            if let Some(mode) = opened.or((!is_system_file(dd_name)).then_some(by_jcl)) {
                self.access(data_set, mode, *line);
            }
        }
    }

    fn is_job(&self) -> bool {
        self.catalogue.kind(self.job) == ComponentKind::Job
    }

    fn access(&mut self, data_set: &str, mode: Mode, line: u32) {
        if self.is_job() || !data_set.contains('&') {
            self.findings.access(Store::DataSet, data_set, mode, line);
        }
    }
}

/// The name without its generation, unless the data set lasts only as long as the job. A member of a
/// library is data only to a program of the user's; to a utility it is source or a listing.
fn lasting_name(data_set: &str, is_for_program: bool) -> Option<&str> {
    let (name, suffix) = data_set.split_once('(').unwrap_or((data_set, ""));
    if suffix.starts_with(|c: char| c.is_alphabetic() || c == '&') {
        return is_for_program.then_some(data_set);
    }
    let is_temporary = name.is_empty() || name == "NULLFILE" || name.starts_with("&&");
    (!is_temporary).then_some(name)
}
