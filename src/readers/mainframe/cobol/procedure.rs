//! The shape of the procedure division: sections, paragraphs, and statements inside one another.

use super::boundaries::{event, has_event};
use super::operands::{operand, values};
use super::reader::{Division, Reader};
use super::reserved::is_reserved;
use crate::facts::logic::{
    Action, Branch, Expression, Guard, Label, Operator, Routine, RoutineKind, Statement,
};
use crate::facts::{Lines, Member, MemberKind};
use crate::readers::mainframe::statements::{
    Clauses, DEEPEST_NESTING, Parser, assign, branch, combined, into_fields, keyword, label, new_statement,
    repeated, span,
};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

const USE_WORDS: &[&str] = &["GLOBAL", "AFTER", "STANDARD", "EXCEPTION"];

impl<'a> Reader<'a> {
    /// Reads `USING …`, which starts here if the program has parameters.
    pub fn procedure_header(&mut self, at: usize) -> usize {
        (self.division, self.expects_entry) = (Division::Procedure, true);
        let end = self.operands_end(at);
        let header = self.tokens.get(at..end).unwrap_or_default();
        self.mention_all(header);
        self.procedure.parameters = Clauses::new(header, &["USING", "RETURNING"], operand).fields(&["USING"]);
        self.builder.unit.start = Some(self.line(at - 1));
        end
    }

    /// Reads the header of a paragraph or section, if one starts here.
    pub fn paragraph(&mut self, at: usize) -> Option<usize> {
        let name = self.name(at).or(self.tokens.of_kind(at, Kind::Number))?;
        let is_section = self.tokens.text(at + 1) == "SECTION";
        if !is_section {
            self.tokens.of_kind(at + 1, Kind::Period)?;
        }
        let lines = Lines { start: self.line(at), end: self.line(at) };
        let doc = self.comments.of_routine(lines.start, name);
        let member =
            Member { name: name.into(), kind: MemberKind::Operation, lines, doc, ..Member::default() };
        self.paragraph = Some(self.builder.add_member(member));
        if self.division == Division::Procedure {
            self.open_routine(
                name,
                if is_section { RoutineKind::Section } else { RoutineKind::Paragraph },
                lines.start,
            );
        }
        let has_priority = is_section && self.tokens.of_kind(at + 2, Kind::Number).is_some();
        Some(at + 1 + usize::from(is_section) + usize::from(has_priority))
    }

    fn open_routine(&mut self, name: &str, kind: RoutineKind, line: u32) {
        let routines = &mut self.procedure.routines;
        let section = routines.last().filter(|_| kind == RoutineKind::Paragraph).and_then(|previous| {
            if previous.kind == RoutineKind::Section { Some(routines.len() - 1) } else { previous.section }
        });
        let is_entry = std::mem::take(&mut self.expects_entry);
        routines.push(Routine { section, is_entry, ..Routine::new(name, kind, span(line, line)) });
    }

    /// Reads a statement that stands in no other, if one starts here, and returns the position after it.
    pub fn outer_statement(&mut self, mut at: usize) -> Option<usize> {
        let is_expected = self.division == Division::Procedure;
        if !(self.starts_statement(at) || is_expected && self.name(at).is_some()) {
            return None;
        }
        let mut statement = self.statement(&mut at, 0);
        statement.ends_sentence = self.tokens.of_kind(at, Kind::Period).is_some();
        if !self.keeps_statements {
            self.builder.note_effects(&[statement]);
        } else if is_expected {
            if self.procedure.routines.is_empty() || self.expects_entry {
                self.open_routine("", RoutineKind::Main, statement.span.lines.start);
            }
            let routine = self.procedure.routines.last_mut()?;
            routine.is_entry |= matches!(statement.verb.as_str(), "ENTRY" | "USE");
            routine.span.lines.end = statement.span.lines.end;
            routine.body.push(statement);
        }
        Some(at)
    }

    /// The statements from `at` up to a period, or to a word that belongs to a statement around them.
    fn block(&mut self, at: &mut usize, depth: usize) -> Vec<Statement> {
        let mut body = Vec::new();
        if depth > DEEPEST_NESTING {
            self.procedure.too_deep.get_or_insert(self.line(*at));
            return body;
        }
        loop {
            *at = self.tokens.skipping(*at, &["THEN", "EJECT", "SKIP1", "SKIP2", "SKIP3"]);
            if let Some(next) = self.copy(*at) {
                *at = next;
                continue;
            }
            if !self.starts_statement(*at) && (self.name(*at).is_none() || self.ends_operands(*at)) {
                return body;
            }
            body.push(self.statement(at, depth + 1));
        }
    }

    fn branch(&mut self, guard: Guard, line: u32, at: &mut usize, depth: usize) -> Branch {
        let body = self.block(at, depth);
        branch(guard, line, self.line(*at - 1), body)
    }

    /// A word that is no verb of COBOL's own, such as IDMS's `FINISH`, is a statement that only reads.
    fn statement(&mut self, at: &mut usize, depth: usize) -> Statement {
        let (tokens, start) = (self.tokens, *at);
        let verb = tokens.text(start);
        let mut statement = new_statement(verb, self.line(start));
        if verb == "EXEC" {
            *at = self.exec(start + 1, &mut statement);
        } else {
            let has_two_verbs =
                matches!((verb, tokens.text(start + 1)), ("XML" | "JSON", _) | ("EXIT", "PERFORM"));
            // The `EXCEPTION` in a `USE` starts no phrase.
            let first = if verb == "USE" {
                tokens.skipping(start + 1, USE_WORDS)
            } else {
                start + 1 + usize::from(has_two_verbs)
            };
            *at = self.operands_end(first);
            let operands = &tokens[start + 1..*at];
            self.mention_all(&tokens[start..*at]);
            match verb {
                "IF" => self.read_if(&mut statement, operands, at, depth),
                "EVALUATE" => self.read_evaluate(&mut statement, operands, at, depth),
                "PERFORM" => self.read_perform(&mut statement, operands, at, depth),
                _ => self.read_verb(&mut statement, operands),
            }
            self.read_phrases(&mut statement, at, depth);
        }
        // A `PERFORM` of a paragraph has no end of its own.
        if verb != "PERFORM" && tokens.text(*at).strip_prefix("END-") == Some(verb) {
            *at += 1;
        }
        statement.span.lines.end = self.line(*at - 1).max(statement.span.lines.start);
        statement
    }

    fn condition(&self, tokens: &[Token], subject: Option<&Expression>) -> Expression {
        // The linker has no use for a condition.
        if !self.keeps_statements {
            return keyword("TRUE");
        }
        let condition =
            Parser::new(tokens, operand).condition(subject, &|name| self.conditions.contains(name));
        condition.unwrap_or_else(|| Expression::Function("CONDITION".into(), values(tokens).into()))
    }

    fn read_if(&mut self, statement: &mut Statement, operands: &[Token], at: &mut usize, depth: usize) {
        statement.action = Action::Decide;
        let guard = Guard::When(self.condition(operands, None));
        statement.branches = vec![self.branch(guard, statement.span.lines.start, at, depth)];
        if self.tokens.text(*at) == "ELSE" {
            *at += 1;
            statement.branches.reserve_exact(1);
            statement.branches.push(self.branch(Guard::Otherwise, self.line(*at - 1), at, depth));
        }
    }

    fn read_evaluate(&mut self, statement: &mut Statement, operands: &[Token], at: &mut usize, depth: usize) {
        statement.action = Action::Decide;
        let subjects: Vec<_> = also(operands).map(|subject| self.condition(subject, None)).collect();
        while self.tokens.text(*at) == "WHEN" {
            let (line, mut choices, mut is_other) = (self.line(*at), Vec::new(), false);
            while let Some(objects) = self.when(at) {
                is_other |= objects.text(0) == "OTHER";
                let tests = subjects
                    .iter()
                    .zip(also(objects))
                    .filter_map(|(subject, object)| self.choice(subject, object));
                let tests: Vec<_> = tests.collect();
                is_other |= tests.is_empty();
                choices.push(combined(Operator::And, tests));
            }
            let guard =
                if is_other { Guard::Otherwise } else { Guard::When(combined(Operator::Or, choices)) };
            statement.branches.push(self.branch(guard, line, at, depth));
        }
    }

    /// The operands of the `WHEN` that is here.
    fn when(&mut self, at: &mut usize) -> Option<&'a [Token]> {
        let (tokens, start) = (self.tokens, *at + 1);
        if tokens.text(*at) != "WHEN" {
            return None;
        }
        *at = self.operands_end(start);
        self.mention_all(&tokens[start..*at]);
        Some(&tokens[start..*at])
    }

    /// What one subject of an `EVALUATE` is tested for. `ANY` tests nothing.
    fn choice(&self, subject: &Expression, object: &[Token]) -> Option<Expression> {
        let own = || repeated(subject);
        Some(match (subject, object.text(0)) {
            (_, "ANY" | "OTHER") => return None,
            (_, "TRUE") => own(),
            (_, "FALSE") => own().negated(),
            (Expression::Keyword(truth), _) if truth == "TRUE" => self.condition(object, None),
            (Expression::Keyword(truth), _) if truth == "FALSE" => self.condition(object, None).negated(),
            _ => self.condition(object, Some(subject)),
        })
    }

    fn read_perform(&mut self, statement: &mut Statement, operands: &[Token], at: &mut usize, depth: usize) {
        let mut counted = Parser::new(operands, operand);
        let is_counted = counted.value().is_some() && counted.peek(0) == "TIMES";
        let range = performed(operands).filter(|_| !is_counted && operands.text(0) != "FOREVER");
        let (performed, control) = match range {
            Some((action, length)) => (Some(action), operands.tail(length)),
            None => (None, operands),
        };
        let guard = self.loop_control(statement, control);
        let line = statement.span.lines.start;
        match (performed, guard) {
            (Some(action), None) => statement.action = action,
            (Some(action), Some(guard)) => {
                let inner = Statement { action, ..new_statement("PERFORM", line) };
                (statement.action, statement.branches) =
                    (Action::Loop, vec![branch(guard, line, self.line(*at - 1), vec![inner])]);
            }
            (None, guard) => {
                statement.action = Action::Loop;
                statement.branches = vec![self.branch(guard.unwrap_or(Guard::Each), line, at, depth)];
                *at += usize::from(self.tokens.text(*at) == "END-PERFORM");
            }
        }
    }

    /// `n TIMES`, `UNTIL …` or `VARYING …`. With `AFTER`, the loop runs until all the conditions hold.
    fn loop_control(&self, statement: &mut Statement, tokens: &[Token]) -> Option<Guard> {
        let tokens = tokens.tail(tokens.skipping(0, &["WITH", "TEST", "BEFORE", "AFTER"]));
        let (mut counter, mut conditions) = (Vec::new(), Vec::new());
        for (word, clause) in Clauses::new(tokens, &["VARYING", "AFTER", "FROM", "BY", "UNTIL"], operand).all
        {
            match word {
                "VARYING" | "AFTER" => counter = into_fields(values(clause)),
                "FROM" => {
                    let start = Parser::new(clause, operand).sum().unwrap_or_else(|| keyword("ZERO"));
                    assign(statement, std::mem::take(&mut counter), start);
                }
                "UNTIL" if !clause.is_empty() => conditions.push(self.condition(clause, None)),
                _ if clause.text(0) == "FOREVER" => {}
                _ => statement.reads.extend(values(clause)),
            }
        }
        match conditions.is_empty() {
            true => (!tokens.is_empty()).then_some(Guard::Each),
            false => Some(Guard::Until(combined(Operator::And, conditions))),
        }
    }

    /// `AT END`, `NOT INVALID KEY` and their like, and the `WHEN`s of a `SEARCH`.
    fn read_phrases(&mut self, statement: &mut Statement, at: &mut usize, depth: usize) {
        while let Some((event, next)) = event(self.tokens, *at) {
            let is_repeat = |it: &Branch| matches!(&it.guard, Guard::Event(earlier) if *earlier == event);
            if !has_event(&statement.verb, &event) || statement.branches.iter().any(is_repeat) {
                break;
            }
            let line = self.line(std::mem::replace(at, next));
            statement.branches.push(self.branch(Guard::Event(event), line, at, depth));
        }
        while statement.verb == "SEARCH"
            && let Some(condition) = self.when(at)
        {
            let (guard, line) = (
                Guard::When(self.condition(condition, None)),
                condition.first().map_or(self.line(*at), |it| it.line),
            );
            statement.branches.push(self.branch(guard, line, at, depth));
        }
    }
}

fn also(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.kind == Kind::Word && token.text == "ALSO")
}

/// The name of a routine that stands here, and the position after it.
pub fn routine_name(tokens: &[Token], at: usize) -> Option<(Label, usize)> {
    let name = tokens.word(at).filter(|word| !is_reserved(word)).or(tokens.of_kind(at, Kind::Number))?;
    Some(match tokens.text(at + 1) {
        "OF" | "IN" => (Label { section: tokens.text(at + 2).into(), ..label(name) }, at + 3),
        _ => (label(name), at + 1),
    })
}

/// The `A` or `A THRU B` that `tokens` start with, and how many of them it takes.
pub fn performed(tokens: &[Token]) -> Option<(Action, usize)> {
    let (first, next) = routine_name(tokens, 0)?;
    let through = routine_name(tokens, next + 1).filter(|_| matches!(tokens.text(next), "THRU" | "THROUGH"));
    let (last, next) = through.unwrap_or_else(|| (first.clone(), next));
    Some((Action::Perform(Box::new([first, last])), next))
}
