//! Finding the rules in one program's statements.

use super::found::{Condition, Found, Outcome};
use super::wording::{Names, Wording, is_blank, opposite};
use super::{Rule, RulePlace};
use crate::answers::business_data::{BusinessData, handles_errors, is_formula, tests_key};
use crate::facts::logic::{
    Action, Assignment, Branch, Exit, Expression, FlowKind, Guard, Operation, Operator, Routine, Span,
    Statement,
};
use crate::facts::{Analysis, ComponentIndex, Lines};

/// The most conditions that a rule states: its own, and those of the nearest decisions around it.
const MOST_CONDITIONS: usize = 3;

pub fn rules_of(analysis: &Analysis, component: ComponentIndex, names: Names) -> Vec<Rule> {
    let Some(logic) = analysis.logic(component) else { return Vec::new() };
    let mut finder = Finder {
        wording: Wording { analysis, component, logic: &logic, names: None },
        data: BusinessData::of(analysis, component, &logic),
        is_mainframe: analysis.is_mainframe(component),
        conditions: Vec::new(),
        occasion: String::new(),
        found: Vec::new(),
    };
    for routine in logic
        .routines
        .iter()
        .filter(|it| (it.is_reached || !logic.gaps.is_empty()) && !handles_errors(&it.name))
    {
        let name = if routine.name.is_empty() { &analysis[component].declared.name } else { &routine.name };
        finder.occasion = format!("{name} runs");
        let (before, occasion) = (finder.found.len(), finder.occasion.clone());
        finder.search(&routine.body, false);
        for found in &mut finder.found[before..] {
            found.whenever = (found.conditions.is_empty() && found.occasion == occasion).then_some(routine);
        }
    }
    finder.found.sort_by_key(|found| (found.span.file != analysis[component].file, found.span));
    super::joining::join(&logic, &mut finder.found);
    let rule = |found: &Found| {
        let (when, then) = found.worded(Wording { names: Some(names), ..finder.wording });
        let (code_when, code_then) = found.worded(finder.wording);
        let code =
            if code_when.is_empty() { code_then } else { format!("when {code_when}, then {code_then}") };
        let (when, lines) = (if when.is_empty() { found.occasion.clone() } else { when }, found.lines());
        let place = RulePlace {
            component: analysis[component].id.clone(),
            path: analysis[found.span.file].path.clone(),
            lines,
        };
        Rule {
            id: format!("R-{}", &blake3::hash(code.as_bytes()).to_hex()[..8]),
            place,
            when,
            then,
            code,
            also: Vec::new(),
        }
    };
    finder.found.iter().map(rule).collect()
}

struct Finder<'a> {
    wording: Wording<'a>,
    data: BusinessData,
    is_mainframe: bool,
    /// Those of the decisions around the statement at hand.
    conditions: Vec<Condition>,
    occasion: String,
    found: Vec<Found<'a>>,
}

impl<'a> Finder<'a> {
    /// `is_told` says that a rule around `body` already tells its calculations.
    fn search(&mut self, body: &'a [Statement], is_told: bool) {
        let is_calculation = |statement: &Statement| {
            statement.assignments.iter().any(|it| is_formula(&it.value) && self.data.holds(&it.target))
        };
        let runs: Vec<_> = body
            .chunk_by(|a, b| is_calculation(a) && is_calculation(b))
            .filter(|run| !is_told && is_calculation(&run[0]))
            .collect();
        for run in runs {
            let (first, last) = (run[0].span, run[run.len() - 1].span);
            let span = Span {
                lines: Lines { start: first.lines.start, end: last.lines.end.max(first.lines.end) },
                ..first
            };
            self.add(
                span,
                run.iter().flat_map(|it| &it.assignments).map(Outcome::Sets).collect(),
                Vec::new(),
            );
        }
        for statement in body {
            match &statement.action {
                Action::Decide if self.is_business_decision(statement) => self.decision(statement),
                _ => {
                    statement.branches.iter().for_each(|branch| self.other_branch(statement, branch, is_told))
                }
            }
        }
    }

    fn is_business_decision(&self, statement: &Statement) -> bool {
        let mut conditions = statement.branches.iter().filter_map(|branch| branch.guard.condition());
        matches!(statement.action, Action::Decide)
            && conditions.any(|condition| self.tests_business_data(condition))
    }

    /// Whether a branch is the `ELSE` of an `ELSE IF`.
    fn continues_chain(&self, branch: &Branch) -> bool {
        matches!((&branch.guard, &branch.body[..]), (Guard::Otherwise, [only]) if self.is_business_decision(only))
    }

    /// In Java and C#, a test against `null` only guards the code that follows.
    fn tests_business_data(&self, condition: &Expression) -> bool {
        match condition {
            _ if tests_key(condition) => false,
            Expression::Operation(Operator::And | Operator::Or | Operator::Not, parts) => {
                parts.iter().any(|part| self.tests_business_data(part))
            }
            _ if !self.is_mainframe
                && condition
                    .parts()
                    .iter()
                    .any(|part| matches!(part, Expression::Keyword(word) if word == "null")) =>
            {
                false
            }
            _ => self.data.is_in(condition),
        }
    }

    /// An `IF` with its `ELSE` is one rule, and each arm of a longer decision is one.
    fn decision(&mut self, statement: &'a Statement) {
        let tested: Vec<_> =
            statement.branches.iter().filter_map(|branch| branch.guard.condition()).collect();
        let has_else = matches!(&statement.branches[..], [_, Branch { guard: Guard::Otherwise, .. }]);
        for (position, branch) in statement.branches.iter().enumerate() {
            let condition = match (branch.guard.condition(), &tested[..]) {
                (Some(condition), _) => condition.clone(),
                (None, [only]) => opposite(only),
                (None, _) => {
                    Expression::Operation(Operator::And, tested.iter().map(|it| opposite(it)).collect())
                }
            };
            let is_business = self.tests_business_data(&condition);
            let continues_chain = position > 0 && self.continues_chain(branch);
            let outer = self.conditions.len();
            self.conditions.extend((is_business && !continues_chain).then_some(Condition::Holds(condition)));
            let then = self.outcomes(&branch.body);
            let is_told_by_first =
                position > 0 && has_else && is_worth_telling(&self.outcomes(&statement.branches[0].body));
            let is_rule = is_business && is_worth_telling(&then);
            if is_rule && !is_told_by_first {
                let otherwise = if has_else && position == 0 {
                    self.outcomes(&statement.branches[1].body)
                } else {
                    Vec::new()
                };
                let otherwise = if is_worth_telling(&otherwise) { otherwise } else { Vec::new() };
                let is_whole = tested.len() == 1
                    && !statement.branches.iter().skip(1).any(|it| self.continues_chain(it));
                self.add(if is_whole { statement.span } else { branch.span }, then, otherwise);
            }
            self.search(&branch.body, is_rule);
            self.conditions.truncate(outer);
        }
    }

    /// A key that is not found is a rule where the program refuses with a reason of its own.
    fn other_branch(&mut self, statement: &'a Statement, branch: &'a Branch, is_told: bool) {
        if let (Action::Data(accesses), Guard::Event(event)) = (&statement.action, &branch.guard)
            && matches!(event.as_str(), "INVALID KEY" | "NO RECORDS FOUND")
            && let Some(access) = accesses.first()
            && branch.body.iter().flat_map(|it| &it.assignments).any(|it| self.message_in(it).is_some())
        {
            self.conditions.push(Condition::NotFound(access.name.to_string()));
            self.add(branch.span, self.outcomes(&branch.body), Vec::new());
            self.conditions.pop();
        }
        let guard = match (&branch.guard, statement.branches[0].guard.condition()) {
            (Guard::When(condition), _) => Some(self.wording.condition(condition)),
            (Guard::Otherwise, Some(first)) if statement.branches.len() == 2 => {
                Some(self.wording.condition(&opposite(first)))
            }
            _ => None,
        };
        let outer = guard.map(|guard| std::mem::replace(&mut self.occasion, guard));
        // Only what has no alternative is told by the rule around it.
        let is_flattened =
            self.is_mainframe && matches!(statement.action, Action::Decide) && statement.branches.len() == 1;
        self.search(&branch.body, is_told && is_flattened);
        outer.into_iter().for_each(|outer| self.occasion = outer);
    }

    fn add(&mut self, span: Span, then: Vec<Outcome<'a>>, otherwise: Vec<Outcome<'a>>) {
        let conditions = self.conditions[self.conditions.len().saturating_sub(MOST_CONDITIONS)..].to_vec();
        self.found.push(Found {
            span,
            conditions,
            occasion: self.occasion.clone(),
            whenever: None,
            then,
            otherwise,
        });
    }

    /// What `body` does itself, and under the decisions in it that are not rules of their own.
    fn outcomes(&self, body: &'a [Statement]) -> Vec<Outcome<'a>> {
        let mut outcomes = Vec::new();
        for statement in body {
            outcomes
                .extend(statement.assignments.iter().filter_map(|assignment| self.outcome_of(assignment)));
            match &statement.action {
                Action::Decide if self.is_mainframe && !self.is_business_decision(statement) => {
                    // Only where there is no choice: the arms of a status check exclude each other.
                    if let [only] = &statement.branches[..] {
                        outcomes.extend(self.outcomes(&only.body));
                    }
                }
                Action::Screen(screen) if !screen.is_input && screen.values.iter().any(has_sentence) => {
                    outcomes
                        .push(Outcome::Message(Expression::Operation(Operator::Join, screen.values.clone())));
                }
                Action::Data(accesses) => {
                    let writes = accesses.iter().filter(|it| {
                        matches!(it.operation, Operation::Insert | Operation::Update | Operation::Delete)
                    });
                    outcomes.extend(writes.map(|access| {
                        Outcome::Writes(
                            access.stores.first().map_or(access.name.to_string(), ToString::to_string),
                        )
                    }));
                }
                Action::Perform(labels) => {
                    let routine = labels[0].routine.map(|routine| &self.wording.logic.routines[routine]);
                    outcomes.extend(routine.filter(|routine| self.does_business(routine)).map(Outcome::Runs));
                }
                Action::Exit(exit @ (Exit::Failure | Exit::Retry)) => {
                    outcomes.extend((*exit == Exit::Failure).then_some(Outcome::Fails));
                    outcomes.extend(
                        statement.reads.iter().filter(|it| has_sentence(it)).cloned().map(Outcome::Message),
                    );
                }
                Action::Exit(Exit::Routine) => {
                    outcomes.extend(
                        statement
                            .reads
                            .iter()
                            .filter(|it| {
                                is_formula(it) || matches!(it, Expression::Keyword(word) if word != "null")
                            })
                            .map(Outcome::Returns),
                    );
                }
                _ => {}
            }
        }
        outcomes
    }

    fn outcome_of(&self, assignment: &'a Assignment) -> Option<Outcome<'a>> {
        let is_fixed = matches!(&assignment.value, Expression::Number(number) if !matches!(number.as_str(), "0" | "1" | "-1"));
        // Copying a field is how code fills screens and records. It decides nothing.
        let sources = assignment.value.fields();
        let is_copy = assignment.kind == FlowKind::Copy
            && sources.iter().any(|source| self.wording.fixed_values(source).is_empty());
        match self.message_in(assignment) {
            Some(message) => Some(Outcome::Message(message)),
            None if is_blank(&assignment.value)
                || matches!(&assignment.value, Expression::Text(text) if !text.chars().any(char::is_alphanumeric)) =>
            {
                None
            }
            None if self.data.holds(&assignment.target)
                && !is_copy
                && (self.is_mainframe || is_plain_value(&assignment.value)) =>
            {
                Some(Outcome::Sets(assignment))
            }
            None => (is_fixed || (is_copy && self.data.holds(&assignment.target)))
                .then_some(Outcome::Signals(assignment)),
        }
    }

    /// The sentence that an assignment stores, be it a literal or the value of an 88 level.
    fn message_in(&self, assignment: &Assignment) -> Option<Expression> {
        let level = self.wording.fixed_values(&assignment.target).first();
        let level = level.map(|value| Expression::Text(value.trim_matches(['\'', '"']).into()));
        // In Java and C#, most sentences that are stored are queries.
        let is_exception =
            matches!(&assignment.value, Expression::Function(name, _) if name.ends_with("Exception"));
        level
            .or_else(|| (self.is_mainframe || is_exception).then(|| assignment.value.clone()))
            .filter(has_sentence)
    }

    /// Whether a routine itself calculates or writes.
    fn does_business(&self, routine: &Routine) -> bool {
        let writes = |action: &Action| matches!(action, Action::Data(accesses) if accesses.iter().any(|it| matches!(it.operation, Operation::Insert | Operation::Update | Operation::Delete)));
        let calculates = |it: &Assignment| is_formula(&it.value) && self.data.holds(&it.target);
        !handles_errors(&routine.name)
            && routine.statements().any(|it| writes(&it.action) || it.assignments.iter().any(calculates))
    }
}

fn is_worth_telling(outcomes: &[Outcome]) -> bool {
    outcomes.iter().any(|outcome| !matches!(outcome, Outcome::Signals(_)))
}

/// A literal, a constant or a formula, and not what some method returns.
fn is_plain_value(value: &Expression) -> bool {
    is_formula(value) || matches!(value, Expression::Text(_) | Expression::Number(_) | Expression::Keyword(_))
}

fn has_sentence(value: &Expression) -> bool {
    let words =
        |text: &str| text.split_whitespace().filter(|word| word.chars().any(char::is_alphabetic)).count();
    matches!(value, Expression::Text(text) if words(text) > 1 && text.trim().len() > 9)
        || value.parts().iter().any(has_sentence)
}
