//! The shape of a NATURAL object: its subroutines, and statements inside one another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::operands::{is_variable, operand, values};
use super::reserved::{is_block_end, is_name};
use crate::facts::logic::{
    Action, Branch, Exit, Expression, Field, Guard, Operator, Routine, RoutineKind, Statement,
};
use crate::facts::{ComponentKind, Lines, Member, MemberKind};
use crate::readers::mainframe::builder::ComponentBuilder;
use crate::readers::mainframe::comments::Comments;
use crate::readers::mainframe::facts::Target;
use crate::readers::mainframe::statements::{
    Clauses, DEEPEST_NESTING, Parser, Procedure, assign, branch, combined, into_fields, keyword,
    new_statement, repeated, span,
};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

pub struct Reader<'a> {
    pub tokens: &'a [Token],
    at: usize,
    comments: &'a Comments,
    pub builder: &'a mut ComponentBuilder,
    procedure: Procedure,
    /// In reporting mode a branch is one statement or `DO … DOEND`, and `LOOP` closes a loop.
    is_reporting: bool,
    pub inline_subroutines: FxHashSet<&'a str>,
    /// The views of the database loops that are open, innermost last.
    pub loops: Vec<Field>,
    /// The view of the latest `GET`.
    pub last_read: Option<Field>,
    pub labelled_views: FxHashMap<&'a str, Field>,
    depth: usize,
}

/// The first routine is the main program.
pub fn read(tokens: &[Token], comments: &Comments, builder: &mut ComponentBuilder) -> Procedure {
    let has = |words: &[&str]| (0..tokens.len()).any(|at| words.contains(&tokens.text(at)));
    let line = |token: Option<&Token>| token.map_or(1, |it| it.line);
    let main = Routine {
        is_entry: true,
        ..Routine::new("", RoutineKind::Main, span(line(tokens.first()), line(tokens.last())))
    };
    let mut reader = Reader {
        tokens,
        at: 0,
        comments,
        builder,
        procedure: Procedure { routines: vec![main], ..Procedure::default() },
        is_reporting: !(0..tokens.len())
            .any(|at| is_block_end(tokens.text(at)) && tokens.text(at) != "END-ALL")
            && has(&["IF", "LOOP", "RETURN"]),
        inline_subroutines: (0..tokens.len())
            .filter_map(|at| Some(defined_subroutine(tokens, at)?.0))
            .collect(),
        loops: Vec::new(),
        last_read: None,
        labelled_views: FxHashMap::default(),
        depth: 0,
    };
    while reader.at < tokens.len() {
        let body = reader.block();
        reader.procedure.routines[0].body.extend(body);
        // What closes no open statement is passed over.
        reader.at += 1;
    }
    let mut procedure = reader.procedure;
    if let [main, first, ..] = procedure.routines.as_mut_slice() {
        first.is_entry = main.body.iter().all(|statement| statement.verb == "END");
    }
    procedure
}

/// The name of the subroutine whose definition starts here, and the position after it.
fn defined_subroutine(tokens: &[Token], at: usize) -> Option<(&str, usize)> {
    let is_subroutine = tokens.text(at + 1) == "SUBROUTINE";
    let at_name = at + 1 + usize::from(is_subroutine);
    let name = tokens.word(at_name).filter(|_| tokens.text(at) == "DEFINE")?;
    (is_subroutine || is_name(name) && !matches!(name, "PRINTER" | "FUNCTION" | "CLASS" | "PROTOTYPE"))
        .then_some((name, at_name + 1))
}

impl<'a> Reader<'a> {
    fn word(&self) -> &'a str {
        self.tokens.text(self.at)
    }

    pub fn line(&self, at: usize) -> u32 {
        self.tokens.get(at).or(self.tokens.last()).map_or(1, |token| token.line)
    }

    fn eat(&mut self, is_wanted: impl Fn(&str) -> bool) -> bool {
        let is_here = is_wanted(self.word());
        self.at += usize::from(is_here);
        is_here
    }

    fn block(&mut self) -> Vec<Statement> {
        let mut body = Vec::new();
        while self.at < self.tokens.len() && !self.closes(self.at) && self.has_room() {
            body.extend(self.statement());
        }
        body
    }

    fn has_room(&mut self) -> bool {
        if self.depth > DEEPEST_NESTING {
            self.procedure.too_deep.get_or_insert(self.line(self.at));
        }
        self.depth <= DEEPEST_NESTING
    }

    /// The statements of a decision or an event.
    fn branch(&mut self, guard: Guard, line: u32) -> Branch {
        self.eat(|word| word == "THEN");
        let body = if !self.is_reporting {
            self.block()
        } else if self.eat(|word| word == "DO") {
            let body = self.block();
            self.eat(|word| word == "DOEND");
            body
        } else if self.at < self.tokens.len() && !self.closes(self.at) && self.has_room() {
            self.statement().into_iter().collect()
        } else {
            Vec::new()
        };
        branch(guard, line, self.line(self.at - 1), body)
    }

    pub fn read_loop(&mut self, statement: &mut Statement, guard: Guard) {
        let body = self.block();
        statement.branches = vec![branch(guard, statement.span.lines.start, self.line(self.at - 1), body)];
        if self.eat(|word| word == "LOOP") {
            self.at = self.tokens.after_parentheses(self.at);
        } else {
            let verb = statement.verb.as_str();
            self.eat(|word| {
                word.strip_prefix("END-")
                    .is_some_and(|block| block == verb || verb == "READ" && block == "WORK")
            });
        }
    }

    /// Takes at least one token. A subroutine's definition gives no statement.
    fn statement(&mut self) -> Option<Statement> {
        self.depth += 1;
        let label = self.is_label(self.at).then(|| self.word());
        self.at += if label.is_some() { 2 } else { 0 };
        let statement = match defined_subroutine(self.tokens, self.at) {
            Some((name, next)) => {
                self.subroutine(name, next);
                None
            }
            None => Some(self.plain_statement(label)),
        };
        self.depth -= 1;
        statement
    }

    fn subroutine(&mut self, name: &str, next: usize) {
        let start = self.line(self.at);
        self.at = next;
        if matches!(self.builder.declared.kind, ComponentKind::Subroutine | ComponentKind::Copybook) {
            self.builder.define(Target::Subroutine, name);
        }
        let (lines, doc) = (Lines { start, end: start }, self.comments.of_routine(start, name));
        let member = self.builder.add_member(Member {
            name: name.into(),
            kind: MemberKind::Operation,
            lines,
            doc,
            ..Member::default()
        });
        let body = self.block();
        self.eat(|word| matches!(word, "END-SUBROUTINE" | "RETURN"));
        let span = span(start, self.line(self.at - 1));
        self.builder.member(member).lines = span.lines;
        self.procedure.routines.push(Routine { body, ..Routine::new(name, RoutineKind::Subroutine, span) });
    }

    fn plain_statement(&mut self, label: Option<&'a str>) -> Statement {
        let (tokens, start) = (self.tokens, self.at);
        let assignment = self.assignment_sign(start);
        let verb = if assignment.is_some() { "ASSIGN" } else { self.word() };
        let mut statement = new_statement(verb, self.line(start));
        let first = if assignment.is_some() { start } else { start + 1 };
        self.at = self.operands_end(verb, assignment.map_or(first, |sign| sign + 1));
        let operands = &tokens[first.min(self.at)..self.at];
        match (verb, operands.text(0)) {
            ("IF", "NO") => self.read_event(&mut statement, "NO RECORDS FOUND", &[]),
            ("AT" | "BEFORE", _) | ("ON", "ERROR") => {
                let is_keyword =
                    |it: &&Token| it.kind == Kind::Word && (!is_variable(&it.text) || it.text == "START");
                let words = tokens[start..self.at].iter().take_while(is_keyword).map(|it| it.text.as_str());
                self.read_event(&mut statement, &words.collect::<Vec<_>>().join(" "), operands);
            }
            ("IF", _) => self.read_if(&mut statement, operands),
            ("DECIDE", _) => self.read_decide(&mut statement, operands),
            ("ACCEPT" | "REJECT" | "UNTIL" | "WHILE", _) => {
                let condition = condition(operands.tail(operands.skipping(0, &["IF"])), None);
                let leaves = if matches!(verb, "ACCEPT" | "WHILE") { condition.negated() } else { condition };
                let (line, end) = (statement.span.lines.start, self.line(self.at - 1));
                let escape = Statement { action: Action::Exit(Exit::Loop), ..new_statement("ESCAPE", line) };
                (statement.action, statement.branches) =
                    (Action::Decide, vec![branch(Guard::When(leaves), line, end, vec![escape])]);
            }
            ("REPEAT", word) => {
                let guard = match word {
                    "UNTIL" => Guard::Until(condition(operands.tail(1), None)),
                    "WHILE" => Guard::Until(condition(operands.tail(1), None).negated()),
                    _ => Guard::Each,
                };
                statement.action = Action::Loop;
                self.read_loop(&mut statement, guard);
            }
            ("FOR", _) => {
                let mut found = values(operands).into_iter();
                let counter = into_fields(found.next().into_iter().collect());
                assign(&mut statement, counter, found.next().unwrap_or_else(|| keyword("1")));
                statement.reads.extend(found);
                statement.action = Action::Loop;
                self.read_loop(&mut statement, Guard::Each);
            }
            _ => self.read_verb(&mut statement, &tokens[start.min(self.at)..self.at], operands, label),
        }
        statement.span.lines.end = self.line(self.at - 1).max(statement.span.lines.start);
        statement
    }

    fn read_event(&mut self, statement: &mut Statement, event: &str, operands: &[Token]) {
        const ENDS: &[&str] =
            &["NOREC", "BREAK", "BEFORE", "START", "ENDDATA", "ENDPAGE", "TOPPAGE", "ENDFILE", "ERROR"];
        if event.contains("BREAK") {
            statement.reads = values(operands);
        }
        statement.branches = vec![self.branch(Guard::Event(event.into()), statement.span.lines.start)];
        self.eat(|word| word.strip_prefix("END-").is_some_and(|block| ENDS.contains(&block)));
    }

    fn read_if(&mut self, statement: &mut Statement, operands: &[Token]) {
        statement.action = Action::Decide;
        statement.branches =
            vec![self.branch(Guard::When(condition(operands, None)), statement.span.lines.start)];
        if self.eat(|word| word == "ELSE") {
            statement.branches.push(self.branch(Guard::Otherwise, self.line(self.at - 1)));
        }
        self.eat(|word| word == "END-IF");
    }

    fn read_decide(&mut self, statement: &mut Statement, operands: &[Token]) {
        let subject = values(operands).pop();
        // With `EVERY`, a branch that is taken does not rule out the next.
        let is_every = operands.text(1) == "EVERY";
        statement.action = if is_every { Action::None } else { Action::Decide };
        while matches!(self.word(), "WHEN" | "VALUE" | "VALUES" | "NONE" | "ANY" | "ALL") {
            let (line, start) = (self.line(self.at), self.tokens.skipping(self.at, &["WHEN"]));
            let guard = match self.tokens.text(start) {
                word @ ("NONE" | "ANY" | "ALL") => {
                    let has_value = self.tokens.text(start + 1) == "VALUE" && self.line(start + 1) == line;
                    self.at = start + 1 + usize::from(has_value);
                    if word == "NONE" { Guard::Otherwise } else { Guard::Event(word.into()) }
                }
                word => {
                    let start = start + usize::from(matches!(word, "VALUE" | "VALUES"));
                    self.at = self.operands_end("WHEN", start);
                    Guard::When(choice(&self.tokens[start.min(self.at)..self.at], subject.as_ref()))
                }
            };
            let body = self.block();
            statement.branches.push(branch(guard, line, self.line(self.at - 1), body));
        }
        self.eat(|word| word == "END-DECIDE");
    }
}

pub fn condition(tokens: &[Token], subject: Option<&Expression>) -> Expression {
    let condition = Parser::new(tokens, operand).condition(subject, &|_| subject.is_none());
    condition.unwrap_or_else(|| Expression::Function("CONDITION".into(), values(tokens).into()))
}

/// A `WHEN`'s condition, or a `VALUE`'s list such as `1, 3:5`.
fn choice(tokens: &[Token], subject: Option<&Expression>) -> Expression {
    let Some(subject) = subject else { return condition(tokens, None) };
    let test = |item: &[Token]| {
        let range = Clauses::new(item, &[":"], operand);
        let operator = if range.all.len() > 1 { Operator::Between } else { Operator::Equal };
        let bounds = [range.values(&[""]).pop(), range.values(&[":"]).pop()];
        Expression::Operation(
            operator,
            [repeated(subject)].into_iter().chain(bounds.into_iter().flatten()).collect(),
        )
    };
    combined(Operator::Or, tokens.comma_separated().into_iter().map(test).collect())
}
