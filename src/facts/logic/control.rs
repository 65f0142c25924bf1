//! Where control can go: through `PERFORM`, `GO TO`, and from the end of one paragraph into the next.
//! Conditions are not evaluated, and in doubt a way counts as open, so live code is never called dead.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::Logic;
use super::statement::{Action, CallKind, Exit, Guard, Label, Statement};

/// Statements and performed routines inside one another. A deeper `Perform` is taken to come back.
const DEEPEST_NESTING: usize = 120;

/// The first and the last routine that a `Perform` runs.
type Performed = (usize, usize);

/// The ways out of one routine.
#[derive(Default)]
struct Ways {
    can_finish: bool,
    leaves_section: bool,
    jumps: Vec<usize>,
    performs: Vec<Performed>,
    /// Whether a `NEXT SENTENCE` waits for the end of its sentence.
    is_skipping: bool,
}

struct Control<'a> {
    logic: &'a Logic,
    ways: Vec<Option<Rc<Ways>>>,
    comes_back: FxHashMap<Performed, bool>,
    /// The last routine of every `Perform`.
    ends: FxHashSet<usize>,
    depth: usize,
}

impl Logic {
    /// Works out each routine's `is_reached` and `can_finish`, once the labels are resolved.
    pub fn follow_control(&mut self) {
        let ends = self.statements().filter_map(|statement| match &statement.action {
            Action::Perform(labels) => labels[1].routine,
            _ => None,
        });
        let ways = vec![None; self.routines.len()];
        let mut control =
            Control { logic: self, ways, comes_back: FxHashMap::default(), ends: ends.collect(), depth: 0 };
        let can_finish: Vec<bool> = (0..self.routines.len()).map(|at| control.ways(at).can_finish).collect();
        let reached = control.reached();
        for (at, routine) in self.routines.iter_mut().enumerate() {
            (routine.is_reached, routine.can_finish) = (reached.contains(&at), can_finish[at]);
        }
    }
}

impl Control<'_> {
    fn reached(&mut self) -> FxHashSet<usize> {
        let entries = self.logic.routines.iter().enumerate().filter(|(_, routine)| routine.is_entry);
        // Each is a routine, and the one at whose end control goes back to a `Perform`.
        let mut pending: Vec<(usize, Option<usize>)> = entries.map(|(at, _)| (at, None)).collect();
        let (mut seen, mut reached) = (FxHashSet::default(), FxHashSet::default());
        while let Some((routine, last)) = pending.pop() {
            if !seen.insert((routine, last)) {
                continue;
            }
            let ways = self.ways(routine);
            if reached.insert(routine) {
                pending.extend(ways.performs.iter().map(|&(first, last)| (first, Some(last))));
            }
            pending.extend(ways.jumps.iter().map(|&target| (target, last)));
            let finished = self.finished(routine, &ways).filter(|&it| Some(it) != last);
            pending.extend(finished.filter_map(|it| Some((self.logic.after(it)?, last))));
        }
        reached
    }

    /// The routines to whose end control gets from this one.
    fn finished(&self, routine: usize, ways: &Ways) -> impl Iterator<Item = usize> + use<> {
        let section = ways.leaves_section.then(|| self.logic.end_of_section(routine));
        ways.can_finish.then_some(routine).into_iter().chain(section)
    }

    fn ways(&mut self, routine: usize) -> Rc<Ways> {
        if let Some(ways) = &self.ways[routine] {
            return ways.clone();
        }
        // This stands in while the routine performs itself.
        self.ways[routine] = Some(Rc::new(Ways { can_finish: true, ..Ways::default() }));
        let (mut ways, logic) = (Ways::default(), self.logic);
        let gets_to_end = self.run(&logic.routines[routine].body, &mut ways);
        ways.can_finish |= gets_to_end || ways.is_skipping;
        self.ways[routine].insert(Rc::new(ways)).clone()
    }

    fn comes_back(&mut self, (first, last): Performed) -> bool {
        if let Some(&known) = self.comes_back.get(&(first, last)) {
            return known;
        } else if self.depth > DEEPEST_NESTING {
            return true;
        }
        let (mut pending, mut seen, mut comes_back) = (vec![first], FxHashSet::default(), false);
        while let Some(routine) = pending.pop().filter(|_| !comes_back) {
            if !seen.insert(routine) {
                continue;
            }
            let ways = self.ways(routine);
            pending.extend(&ways.jumps);
            for finished in self.finished(routine, &ways) {
                // A jump out of the range may end an outer `Perform` instead.
                comes_back |=
                    finished == last || !(first..last).contains(&finished) && self.ends.contains(&finished);
                pending.extend(self.logic.after(finished));
            }
        }
        self.comes_back.insert((first, last), comes_back);
        comes_back
    }

    /// Whether control can get past these statements.
    fn run(&mut self, body: &[Statement], ways: &mut Ways) -> bool {
        self.depth += 1;
        let mut is_live = true;
        for statement in body {
            is_live = (is_live || statement.verb == "ENTRY") && self.run_one(statement, ways);
            is_live |= statement.ends_sentence && std::mem::take(&mut ways.is_skipping);
        }
        self.depth -= 1;
        is_live
    }

    fn run_one(&mut self, statement: &Statement, ways: &mut Ways) -> bool {
        let mut passes_a_branch = false;
        for branch in &statement.branches {
            passes_a_branch |= self.run(&branch.body, ways);
        }
        let mut jump = |labels: &[Label]| ways.jumps.extend(labels.iter().filter_map(|label| label.routine));
        match &statement.action {
            Action::Decide => {
                passes_a_branch || !statement.branches.iter().any(|it| matches!(it.guard, Guard::Otherwise))
            }
            Action::GoTo(labels) => {
                jump(labels);
                !statement.reads.is_empty()
            }
            Action::Handle(labels) => {
                jump(labels);
                true
            }
            // Where the end of the range is missing, all that follows its start may run.
            Action::Perform(labels) => labels[0].routine.is_none_or(|first| {
                let last = labels[1].routine;
                ways.performs.push((first, last.unwrap_or(self.logic.routines.len() - 1)));
                last.is_none_or(|last| self.comes_back((first, last)))
            }),
            Action::Exit(exit) => {
                ways.is_skipping |= *exit == Exit::Sentence;
                ways.can_finish |= *exit == Exit::Routine;
                ways.leaves_section |= *exit == Exit::Section;
                false
            }
            // A transfer that fails comes back if the program takes the response.
            Action::Call(call) if matches!(call.kind, CallKind::Transfer | CallKind::Next) => {
                !statement.assignments.is_empty()
            }
            _ => true,
        }
    }
}
