//! Runs each job on paper, as the system would: symbols in order, includes, procedures and overrides.

use std::collections::BTreeSet;

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use super::Findings;
use super::catalogue::Catalogue;
use super::control_members::ControlMembers;
use super::steps::{Programs, StepRunner};
use crate::facts::{Analysis, ComponentKind};
use crate::readers::mainframe::facts::{JobStatement, Step, StepFile, Symbols, Target};
use crate::readers::mainframe::jcl::{is_utility, substitute};

/// The system's own limit, for procedures and includes together.
const DEEPEST_NESTING: usize = 15;
/// The statements and symbols of procedures and includes that are followed for one job.
const MOST_STATEMENTS: usize = 50_000;

/// What the jobs say of data sets.
#[derive(Default)]
pub struct DataSets {
    /// For a program and one of its DD names, the data sets that jobs give it.
    pub allocations: FxHashMap<(usize, CompactString), BTreeSet<CompactString>>,
    /// The same from procedures, for the programs that no job runs.
    pub defaults: FxHashMap<(usize, CompactString), BTreeSet<CompactString>>,
    /// A VSAM path or alternate index, and what it leads to.
    pub paths: FxHashMap<CompactString, CompactString>,
}

/// A step with its DD statements, once the symbols in them are replaced.
pub struct ReadyStep {
    pub step: Step,
    pub files: Vec<StepFile>,
    /// Whether the job itself chooses the program. Otherwise a catalogued procedure does.
    pub is_named_by_job: bool,
}

/// A step while its DD statements are read.
enum OpenStep {
    Program(ReadyStep),
    /// The steps of the procedure that it calls, and the one that the last DD statement was for.
    Procedure(Vec<ReadyStep>, usize),
}

/// The job, or one call of a procedure.
#[derive(Default)]
struct Frame {
    symbols: Symbols,
    /// The symbols that the calling step gives values to, which nothing in the procedure changes.
    given: Symbols,
    /// The line of the job's own statement that led here.
    line: Option<u32>,
    is_catalogued: bool,
    done: Vec<ReadyStep>,
    open: Option<OpenStep>,
    /// The name of the last DD statement, and how many have been added to it.
    concatenation: (CompactString, usize),
}

struct Job<'a> {
    unit: usize,
    catalogue: &'a Catalogue,
    findings: &'a mut Findings,
    in_stream: FxHashMap<&'a str, &'a [JobStatement]>,
    depth: usize,
    statements_left: usize,
    is_incomplete: bool,
}

pub fn run(catalogue: &Catalogue, analysis: &Analysis, findings: &mut [Findings]) -> DataSets {
    let mut data_sets = DataSets::default();
    if (0..catalogue.len()).all(|unit| catalogue[unit].job_statements.is_empty()) {
        return data_sets;
    }
    let (programs, control_members) = (Programs::new(findings), ControlMembers::new(analysis));
    for (unit, findings) in findings.iter_mut().enumerate() {
        let in_stream = FxHashMap::default();
        let mut job = Job {
            unit,
            catalogue,
            findings,
            in_stream,
            depth: 0,
            statements_left: MOST_STATEMENTS,
            is_incomplete: false,
        };
        let mut frame = Frame::default();
        job.read(&catalogue[unit].job_statements, &mut frame);
        if job.is_incomplete {
            findings.warnings.push(
                "its procedures nest too deeply or hold too much; only part of them was followed".to_owned(),
            );
        }
        let (programs, control_members, data_sets) = (&programs, &control_members, &mut data_sets);
        StepRunner { job: unit, catalogue, programs, control_members, data_sets, findings }
            .run(frame.finish());
    }
    data_sets
}

impl<'a> Job<'a> {
    fn read(&mut self, mut statements: &'a [JobStatement], frame: &mut Frame) {
        while let Some((statement, rest)) = statements.split_first().filter(|_| self.may_go_on(1)) {
            statements = rest;
            match statement {
                JobStatement::Job => frame.symbols.clear(),
                JobStatement::Set(symbols) => {
                    for (name, value) in symbols {
                        frame.symbols.insert(name.clone(), frame.substitute(value));
                    }
                }
                JobStatement::Procedure { name, defaults } => {
                    if self.depth == 0 && self.catalogue.kind(self.unit) == ComponentKind::Job {
                        let length = rest.iter().take_while(|it| !matches!(it, JobStatement::End)).count();
                        // With its `PROC` statement, which gives the defaults when it is called.
                        let all = &self.catalogue[self.unit].job_statements;
                        self.in_stream.insert(name, &all[all.len() - rest.len() - 1..][..=length]);
                        statements = &rest[length..];
                    } else {
                        // An empty default waits for a value, which no job has given a procedure that is read alone.
                        for (name, value) in
                            defaults.iter().filter(|(_, value)| self.depth > 0 || !value.is_empty())
                        {
                            frame.symbols.insert(name.clone(), frame.substitute(value));
                        }
                    }
                }
                JobStatement::End => {}
                JobStatement::Include { member, line } => {
                    self.include(&frame.substitute(member), *line, frame)
                }
                JobStatement::Step(step) => self.step(step, frame),
                JobStatement::File(file) => frame.add_file(file),
            }
        }
    }

    /// Whether there is room for this much more of a procedure or an include.
    fn may_go_on(&mut self, statements: usize) -> bool {
        if self.depth == 0 {
            return true;
        }
        self.statements_left = self.statements_left.saturating_sub(statements);
        let has_room = self.statements_left > 0 && self.depth <= DEEPEST_NESTING;
        self.is_incomplete |= !has_room;
        has_room
    }

    /// The statements of another member. The job gets an edge to it, if it names it itself.
    fn member(&mut self, target: Target, name: &str, line: u32, frame: &Frame) -> Option<&'a [JobStatement]> {
        let found = self.catalogue.find(self.unit, Target::Procedure, name);
        if !frame.is_catalogued && (found.is_some() || !(is_utility(name) || name.contains('&'))) {
            self.findings.add(self.unit, target, name, line, self.catalogue);
        }
        Some(&self.catalogue[found.filter(|&found| found != self.unit)?].job_statements)
    }

    fn include(&mut self, name: &str, line: u32, frame: &mut Frame) {
        let line = frame.line.unwrap_or(line);
        let Some(statements) = self.member(Target::JobInclude, name, line, frame) else { return };
        let outer_line = frame.line.replace(line);
        self.depth += 1;
        self.read(statements, frame);
        (self.depth, frame.line) = (self.depth - 1, outer_line);
    }

    fn step(&mut self, written: &Step, frame: &mut Frame) {
        frame.close_step();
        let step = Step {
            name: written.name.clone(),
            line: frame.line.unwrap_or(written.line),
            runs: frame.substitute(&written.runs),
            is_procedure: written.is_procedure,
            parameter: frame.substitute(&written.parameter),
            symbols: written
                .symbols
                .iter()
                .map(|(name, value)| (name.clone(), frame.substitute(value)))
                .collect(),
        };
        self.may_go_on(step.symbols.len());
        let in_stream = self.in_stream.get(step.runs.as_str()).copied().filter(|_| step.is_procedure);
        let called = in_stream.or_else(|| {
            step.is_procedure.then(|| self.member(Target::Procedure, &step.runs, step.line, frame))?
        });
        let Some(statements) = called else {
            let is_named_by_job =
                !frame.is_catalogued || written.runs.contains('&') || written.parameter.contains('&');
            frame.open = Some(OpenStep::Program(ReadyStep { step, files: Vec::new(), is_named_by_job }));
            return;
        };
        let mut inner =
            Frame { line: Some(step.line), is_catalogued: in_stream.is_none(), ..Frame::default() };
        self.depth += 1;
        if self.may_go_on(frame.symbols.len() + frame.given.len()) {
            inner.symbols = frame
                .symbols
                .iter()
                .chain(&frame.given)
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect();
            inner.given = step.symbols.clone();
            self.read(statements, &mut inner);
        }
        self.depth -= 1;
        let mut steps = inner.finish();
        for (number, ready) in steps.iter_mut().enumerate() {
            let for_first = Some(&step.parameter).filter(|it| number == 0 && !it.is_empty());
            if let Some(parameter) =
                step.symbols.get(&format_compact!("PARM.{}", ready.step.name)).or(for_first)
            {
                (ready.step.parameter, ready.is_named_by_job) = (parameter.clone(), true);
            }
        }
        frame.open = Some(OpenStep::Procedure(steps, 0));
    }
}

impl Frame {
    fn substitute(&self, text: &str) -> CompactString {
        substitute(text, &[&self.given, &self.symbols])
    }

    fn add_file(&mut self, written: &StepFile) {
        self.concatenation = match written.dd_name.is_empty() {
            true => (self.concatenation.0.clone(), self.concatenation.1 + 1),
            false => (written.dd_name.clone(), 0),
        };
        let (name, position) = (self.concatenation.0.as_str(), self.concatenation.1);
        let mut file = StepFile {
            dd_name: name.into(),
            data_set: written.data_set.as_ref().map(|data_set| self.substitute(data_set)),
            mode: written.mode,
            commands: written.commands.iter().map(|command| self.substitute(command)).collect(),
            line: self.line.unwrap_or(written.line),
            is_named_by_job: !self.is_catalogued
                || written.commands.iter().chain(&written.data_set).any(|it| it.contains('&')),
        };
        let (step_name, dd_name) = name.rsplit_once('.').unwrap_or(("", name));
        file.dd_name = dd_name.into();
        match &mut self.open {
            Some(OpenStep::Program(ready)) => ready.files.push(file),
            Some(OpenStep::Procedure(steps, current)) => {
                *current = steps
                    .iter()
                    .position(|it| !step_name.is_empty() && it.step.name == step_name)
                    .unwrap_or(*current);
                steps
                    .get_mut(*current)
                    .into_iter()
                    .for_each(|ready| ready.override_file(file.clone(), position));
            }
            None => {}
        }
    }

    fn close_step(&mut self) {
        match self.open.take() {
            Some(OpenStep::Program(ready)) => self.done.push(ready),
            Some(OpenStep::Procedure(steps, _)) => self.done.extend(steps),
            None => {}
        }
    }

    fn finish(mut self) -> Vec<ReadyStep> {
        self.close_step();
        self.done
    }
}

impl ReadyStep {
    /// An override changes only what it names, in the statement at the same place in the concatenation.
    fn override_file(&mut self, file: StepFile, position: usize) {
        /// The system's limit on the DD statements of one step.
        const MOST_FILES: usize = 3_273;
        let same_name =
            self.files.iter_mut().take(MOST_FILES).filter(|it| it.dd_name == file.dd_name).nth(position);
        match same_name {
            Some(own) if file.data_set.is_some() => *own = StepFile { mode: file.mode.or(own.mode), ..file },
            Some(own) => own.mode = file.mode.or(own.mode),
            None => self.files.push(file),
        }
    }
}
