//! Walks the code from where a trace starts, and collects the steps.

use std::collections::{BTreeSet, HashSet};
use std::mem;
use std::ops::RangeInclusive;

use super::{Step, StepKind, Trace};
use crate::answers::business_data::{handles_errors, is_formula};
use crate::answers::calls::methods_behind;
use crate::answers::fields::unfollowed_languages;
use crate::facts::logic::{Action, Call, CallKind, Expression, Logic, Operation, Screen, Statement};
use crate::facts::{
    Analysis, ComponentIndex, ComponentKind, DependencyKind, EntryKind, EntryPoint, Lines, MemberKind, Mode,
};

/// Calls nested deeper than this are not opened, and a note says so.
const MAX_DEPTH: usize = 60;

/// A path and a line.
type At<'a> = (&'a str, u32);

pub struct Walk<'a> {
    analysis: &'a Analysis,
    shows_all: bool,
    steps: Vec<Step>,
    /// Components, and routines or members in them, that have been opened.
    seen: HashSet<(ComponentIndex, Option<usize>)>,
    /// The opened routines that lead to a store or a program.
    reaching_out: HashSet<(ComponentIndex, usize)>,
    /// How often a store or a program was met. A routine leads to one if this grows while it is walked.
    times_reached_out: usize,
    flow: Flow,
    /// Where the way in is declared, which tells its handler from others of that name.
    overload_at: Option<(ComponentIndex, u32)>,
    /// Whether [`MAX_DEPTH`] left a call unopened.
    is_cut: bool,
}

/// Where control is in the program at hand.
#[derive(Default)]
struct Flow {
    /// The routines of the innermost `PERFORM`.
    performed: Option<RangeInclusive<usize>>,
    /// The targets of a `GO TO` that are still to be shown.
    jumps: BTreeSet<usize>,
}

/// Each method that returns `bool` says whether it met anything worth showing.
impl<'a> Walk<'a> {
    pub fn new(analysis: &'a Analysis, shows_all: bool) -> Self {
        Self {
            analysis,
            shows_all,
            steps: Vec::new(),
            seen: HashSet::new(),
            reaching_out: HashSet::new(),
            times_reached_out: 0,
            flow: Flow::default(),
            overload_at: None,
            is_cut: false,
        }
    }

    pub fn enter(&mut self, component: ComponentIndex, entry: &EntryPoint) {
        let kind = match entry.kind {
            EntryKind::Transaction => StepKind::Transaction,
            EntryKind::Job => StepKind::Job,
            EntryKind::Route | EntryKind::Servlet | EntryKind::StrutsAction => StepKind::Route,
            _ => StepKind::EntryPoint,
        };
        let name = format!("{} {}", entry.verb, entry.name);
        let at = (self.analysis.path_of(component, &entry.place), entry.place.line);
        self.push(0, kind, name.trim(), at, "");
        match entry.kind {
            EntryKind::Job => drop(self.inside(component, 1)),
            _ => {
                self.overload_at = entry.place.path.is_none().then_some((component, entry.place.line));
                self.start(component, &entry.handler, 1);
            }
        }
    }

    pub fn finish(self) -> Trace {
        let unfollowed =
            unfollowed_languages(self.analysis, self.seen.iter().map(|(component, _)| *component));
        let unfollowed =
            unfollowed.map(|note| note + ", so only calls by name and data access are shown there.");
        let cut = self.is_cut.then(|| format!("Calls more than {MAX_DEPTH} deep are not opened."));
        Trace { steps: self.steps, notes: unfollowed.into_iter().chain(cut).collect() }
    }

    fn push(
        &mut self,
        depth: usize,
        kind: StepKind,
        name: &str,
        (path, line): At,
        detail: &'static str,
    ) -> bool {
        self.times_reached_out += usize::from(matches!(kind, StepKind::Store | StepKind::Program));
        // A store is listed once below a step. Any other step is dropped only if it repeats the last.
        let siblings = self.steps.iter().rev().take_while(|step| step.depth >= depth);
        let mut earlier = siblings.take(if kind == StepKind::Store { usize::MAX } else { 1 });
        let repeats = earlier.any(|step| (step.depth, &*step.name, step.detail) == (depth, name, detail));
        if !repeats {
            self.steps.push(Step { depth, kind, name: name.to_owned(), path: path.to_owned(), line, detail });
        }
        true
    }

    /// Adds a step with what `inside` finds below it, or nothing if that finds nothing.
    fn nested(
        &mut self,
        depth: usize,
        kind: StepKind,
        name: &str,
        at: At,
        inside: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let before = self.steps.len();
        self.push(depth, kind, name, at, "");
        self.is_cut |= depth >= MAX_DEPTH;
        let is_kept = depth >= MAX_DEPTH || inside(self) || self.shows_all;
        if !is_kept {
            self.steps.truncate(before);
        }
        is_kept
    }

    pub fn start(&mut self, component: ComponentIndex, method: &str, depth: usize) {
        let (analysis, declared) = (self.analysis, &self.analysis[component].declared);
        let methods = methods_behind(analysis, component, method);
        for &(class, member) in &methods {
            let first = analysis[class].declared.members[member].lines.start;
            let line =
                self.overload_at.filter(|(holder, _)| *holder == class).map_or(first, |(_, line)| line);
            let at = (analysis.file_of(class).path.as_str(), line);
            self.push(
                depth,
                StepKind::Method,
                &format!("{}.{method}", analysis[class].declared.name),
                at,
                "",
            );
            self.member(class, member, depth + 1);
        }
        if methods.is_empty() {
            let at = (analysis.file_of(component).path.as_str(), declared.lines.start);
            self.push(depth, kind_of(declared.kind), &declared.name, at, "");
            self.inside(component, depth + 1);
        }
    }

    /// A program from its first routine, or every method or step of anything else.
    fn inside(&mut self, component: ComponentIndex, depth: usize) -> bool {
        let analysis = self.analysis;
        if !self.seen.insert((component, None)) {
            return false;
        }
        if let Some(logic) = analysis.logic(component).filter(|_| analysis.is_mainframe(component)) {
            let jumps = BTreeSet::from_iter(logic.routines.iter().position(|routine| routine.is_entry));
            let callers = mem::replace(&mut self.flow, Flow { performed: None, jumps });
            let mut found = false;
            while let Some(first) = self.flow.jumps.pop_first() {
                found |= self.run_on(component, &logic, first, depth);
            }
            self.flow = callers;
            return self.added_calls(component, depth) | found;
        }
        let (declared, path) = (&analysis[component].declared, &analysis.file_of(component).path);
        let kind = if analysis.is_mainframe(component) { StepKind::Step } else { StepKind::Method };
        let operations: Vec<_> =
            declared.members.iter().enumerate().filter(|(_, it)| it.kind == MemberKind::Operation).collect();
        let mut found = operations.is_empty() && self.facts_within(component, declared.lines, depth);
        found |= !operations.is_empty() && self.added_calls(component, depth);
        for (position, member) in operations {
            found |= self.nested(depth, kind, &member.name, (path, member.lines.start), |walk| {
                walk.member(component, position, depth + 1)
            });
        }
        found
    }

    /// The calls that a person added.
    fn added_calls(&mut self, component: ComponentIndex, depth: usize) -> bool {
        let (analysis, path) = (self.analysis, &self.analysis.file_of(component).path);
        let calls = analysis.corrected.calls.iter();
        let calls = calls.filter(|(caller, ..)| *caller == component);
        calls.fold(false, |found, &(_, callee, line)| self.program(callee, (path, line), depth) | found)
    }

    /// A method with its overloads, or a step of a job.
    fn member(&mut self, component: ComponentIndex, member: usize, depth: usize) -> bool {
        let (analysis, members) = (self.analysis, &self.analysis[component].declared.members);
        if !self.seen.insert((component, Some(member))) {
            return false;
        }
        let name = &members[member].name;
        let Some(logic) = analysis.logic(component) else {
            return self.facts_within(component, members[member].lines, depth);
        };
        let overloads = || logic.routines.iter().filter(|routine| routine.name == name);
        let line = self.overload_at.take().filter(|(holder, _)| *holder == component).map(|(_, line)| line);
        let line = line.filter(|&line| overloads().any(|it| it.span.lines.contains(line)));
        let mut found = false;
        for routine in overloads().filter(|it| line.is_none_or(|line| it.span.lines.contains(line))) {
            let mut from = routine.span.lines.start;
            for statement in routine.statements() {
                let line = statement.span.lines.start;
                found |= self.accesses_within(component, Lines { start: from, end: line - 1 }, depth);
                // A call to a repository is an access too, and the repository's own says more.
                let is_shown = self.statement(component, &logic, statement, depth);
                found |= is_shown;
                from = from.max(line + u32::from(is_shown && matches!(statement.action, Action::Call(_))));
            }
            found |=
                self.accesses_within(component, Lines { start: from, end: routine.span.lines.end }, depth);
        }
        found
    }

    /// The calls and the data access on these lines, for code that has no statements.
    fn facts_within(&mut self, component: ComponentIndex, lines: Lines, depth: usize) -> bool {
        let (analysis, path) = (self.analysis, &self.analysis.file_of(component).path);
        let (mut found, before) = (false, self.steps.len());
        for edge in &analysis[component].edges {
            if edge.kind == DependencyKind::Calls
                && edge.place.path.is_none()
                && lines.contains(edge.place.line)
            {
                found |= self.program(edge.target, (path, edge.place.line), depth);
            }
        }
        // The programs of a job's step show its data sets themselves.
        let runs_program = self.steps.len() > before + 1 && analysis.is_mainframe(component);
        runs_program || found | self.accesses_within(component, lines, depth)
    }

    fn accesses_within(&mut self, component: ComponentIndex, lines: Lines, depth: usize) -> bool {
        let (analysis, path) = (self.analysis, &self.analysis.file_of(component).path);
        let mut found = false;
        for access in analysis[component]
            .accesses
            .iter()
            .filter(|it| it.place.path.is_none() && lines.contains(it.place.line))
        {
            let detail = match access.mode {
                Mode::UPDATE => "update",
                Mode::WRITE => "write",
                _ => "read",
            };
            found = self.push(depth, StepKind::Store, &access.store, (path, access.place.line), detail);
        }
        found
    }

    fn program(&mut self, target: ComponentIndex, at: At, depth: usize) -> bool {
        let declared = &self.analysis[target].declared;
        (self.shows_all || !handles_errors(&declared.name))
            && self.nested(depth, kind_of(declared.kind), &declared.name, at, |walk| {
                walk.inside(target, depth + 1) | true
            })
    }

    /// A routine, and those that control falls into from it.
    fn run_on(&mut self, component: ComponentIndex, logic: &Logic, first: usize, depth: usize) -> bool {
        let falls_into =
            |&routine: &usize| logic.after(routine).filter(|_| logic.routines[routine].can_finish);
        let mut found = false;
        for routine in std::iter::successors(Some(first), falls_into) {
            if self.seen.contains(&(component, Some(routine))) {
                continue;
            }
            let span = logic.routines[routine].span;
            found |= self.routine(
                component,
                logic,
                routine,
                (&self.analysis[span.file].path, span.lines.start),
                depth,
            );
        }
        found
    }

    fn routine(
        &mut self,
        component: ComponentIndex,
        logic: &Logic,
        position: usize,
        at: At,
        depth: usize,
    ) -> bool {
        let routine = &logic.routines[position];
        if !self.shows_all && handles_errors(&routine.name) {
            return false;
        }
        // A routine is shown once. A later caller is kept if the routine leads to a store or a program,
        // since that caller may be all that tells a read from a write.
        if !self.seen.insert((component, Some(position))) {
            let reaches_out = self.reaching_out.contains(&(component, position));
            self.times_reached_out += usize::from(reaches_out);
            return reaches_out;
        }
        let before = self.times_reached_out;
        let body = |walk: &mut Self, depth| {
            routine
                .statements()
                .fold(false, |found, statement| walk.statement(component, logic, statement, depth) | found)
        };
        let found = match routine.name.as_str() {
            "" => body(self, depth),
            name => self.nested(depth, StepKind::Paragraph, name, at, |walk| body(walk, depth + 1)),
        };
        if self.times_reached_out > before {
            self.reaching_out.insert((component, position));
        }
        found
    }

    fn statement(
        &mut self,
        component: ComponentIndex,
        logic: &Logic,
        statement: &Statement,
        depth: usize,
    ) -> bool {
        let at = (self.analysis[statement.span.file].path.as_str(), statement.span.lines.start);
        let mut found = statement.assignments.iter().any(|assignment| is_formula(&assignment.value));
        match &statement.action {
            Action::Perform(labels) => {
                let [first, last] = [labels[0].routine, labels[1].routine.or(labels[0].routine)];
                let range = first.zip(last).map(|(first, last)| first..=last.max(first));
                let outer = mem::replace(&mut self.flow.performed, range.clone());
                for routine in range.into_iter().flatten() {
                    found |= self.routine(component, logic, routine, at, depth);
                }
                self.flow.performed = outer;
            }
            Action::GoTo(labels) => {
                // One that stays within a PERFORM is met in its turn.
                let performed = &self.flow.performed;
                let targets = labels.iter().filter_map(|label| label.routine);
                self.flow
                    .jumps
                    .extend(targets.filter(|it| !performed.as_ref().is_some_and(|range| range.contains(it))));
            }
            Action::Call(call) => found |= self.call(component, call, at, depth),
            Action::Screen(screen) => found |= self.screen(screen, at, depth),
            Action::Data(accesses) => {
                for access in accesses {
                    let detail = match access.operation {
                        Operation::Read => "read",
                        Operation::Insert => "write",
                        Operation::Update => "update",
                        Operation::Delete => "delete",
                        Operation::Open(_) | Operation::Close | Operation::Position => continue,
                    };
                    let name =
                        if access.stores.is_empty() { plain(&access.name) } else { access.stores.join(", ") };
                    found = self.push(depth, StepKind::Store, &name, at, detail);
                }
            }
            _ => {}
        }
        found
    }

    fn call(&mut self, caller: ComponentIndex, call: &Call, at: At, depth: usize) -> bool {
        let (analysis, name) = (self.analysis, plain(&call.name));
        if !analysis.is_mainframe(caller) {
            let methods = call.targets.iter().flat_map(|&target| methods_behind(analysis, target, &name));
            return methods.fold(false, |found, (class, member)| {
                let label = format!("{}.{name}", analysis[class].declared.name);
                self.nested(depth, StepKind::Method, &label, at, |walk| walk.member(class, member, depth + 1))
                    | found
            });
        }
        if call.targets.is_empty() {
            let detail = if matches!(call.name, Expression::Text(_)) { "absent" } else { "unknown target" };
            return (self.shows_all || (call.kind != CallKind::Next && !handles_errors(&name)))
                && self.push(depth, StepKind::Program, &name, at, detail);
        }
        let mut found = false;
        for &target in &call.targets {
            let leaves = !matches!(call.kind, CallKind::Program | CallKind::Subroutine);
            let declared = &analysis[target].declared;
            found |= match leaves {
                true if !self.shows_all && (target == caller || is_way_back(analysis, caller, target)) => {
                    false
                }
                true if !declared.entry_points.is_empty() => {
                    self.push(depth, StepKind::Program, &declared.name, at, "goes on there")
                }
                _ => self.program(target, at, depth),
            };
        }
        found
    }

    fn screen(&mut self, screen: &Screen, at: At, depth: usize) -> bool {
        let detail = if screen.is_input { "input" } else { "shown" };
        let map = screen.maps.first().map(|&map| self.analysis[map].declared.name.to_string());
        match screen.name.as_ref().filter(|name| matches!(name, Expression::Text(_))).map(plain).or(map) {
            Some(name) => self.push(depth, StepKind::Screen, &name, at, detail),
            None => screen.is_input && self.push(depth, StepKind::Screen, "terminal", at, detail),
        }
    }
}

/// Many programs hand control to a menu, and the menu leads to each of them.
fn is_way_back(analysis: &Analysis, from: ComponentIndex, to: ComponentIndex) -> bool {
    let callees = |caller: ComponentIndex| {
        analysis[caller].depends_on.iter().filter(|it| it.kind == DependencyKind::Calls).map(|it| it.target)
    };
    let leads_here = callees(to).any(|next| next == from || callees(next).any(|it| it == from));
    leads_here && analysis[to].used_by.len() > analysis[from].used_by.len()
}

fn kind_of(kind: ComponentKind) -> StepKind {
    if matches!(kind, ComponentKind::Job | ComponentKind::Procedure) {
        StepKind::Job
    } else {
        StepKind::Program
    }
}

fn plain(name: &Expression) -> String {
    match name {
        Expression::Text(text) => text.trim().to_owned(),
        other => other.to_string(),
    }
}
