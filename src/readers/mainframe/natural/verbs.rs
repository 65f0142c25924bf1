//! What each simple statement sets, reads and does.

use compact_str::format_compact;

use super::operands::{operand, values};
use super::procedure::{Reader, condition};
use super::reserved::is_name;
use crate::facts::logic::{
    AccessMethod, Action, CallKind, Exit, Expression, Field, FlowKind, Guard, Operation, Operator, Statement,
};
use crate::readers::mainframe::sql;
use crate::readers::mainframe::statements::{
    Clauses, access, assign, assign_as, call, into_fields, keyword, label, read_arithmetic, read_sql,
    repeated, screen,
};
use crate::readers::mainframe::token::{Token, Tokens};

impl<'a> Reader<'a> {
    /// `whole` is the statement with its verb, and `tokens` are its operands.
    pub fn read_verb(
        &mut self,
        statement: &mut Statement,
        whole: &[Token],
        tokens: &[Token],
        own_label: Option<&'a str>,
    ) {
        let cut = |keywords: &[&str]| Clauses::new(tokens, keywords, operand);
        let verb = statement.verb.clone();
        match (verb.as_str(), tokens.text(0)) {
            ("MOVE", first) => {
                let clauses = cut(&["TO", "UNTIL"]);
                let Some(value) = clauses.values(&[""]).pop() else { return };
                match first {
                    "BY" => assign_as(statement, clauses.fields(&["TO"]), value, FlowKind::ByName),
                    _ => assign(statement, clauses.fields(&["TO"]), value),
                }
            }
            ("ASSIGN" | "COMPUTE", _) => {
                let clauses = cut(&["=", ":="]);
                let Some((&(_, last), targets)) = clauses.all.split_last() else { return };
                let targets = into_fields(targets.iter().flat_map(|(_, target)| values(target)).collect());
                assign(statement, targets, condition(last, None));
            }
            ("ADD" | "SUBTRACT" | "MULTIPLY" | "DIVIDE", _) => {
                read_arithmetic(statement, tokens, operand, true)
            }
            ("RESET", _) => assign(
                statement,
                into_fields(values(tokens.tail(tokens.skipping(0, &["INITIAL"])))),
                keyword("INITIAL"),
            ),
            ("COMPRESS", _) => {
                let clauses = cut(&["NUMERIC", "INTO", "TO", "LEAVING", "WITH"]);
                let parts = [clauses.values(&[""]), clauses.values(&["NUMERIC"])].concat();
                assign(
                    statement,
                    clauses.fields(&["INTO", "TO"]),
                    Expression::Operation(Operator::Join, parts),
                );
            }
            ("SEPARATE", _) => {
                let clauses = cut(&["INTO", "WITH", "GIVING", "NUMBER", "REMAINDER"]);
                let Some(source) = clauses.values(&[""]).into_iter().next() else { return };
                assign_as(
                    statement,
                    [clauses.fields(&["INTO"]), clauses.fields(&["REMAINDER"])].concat(),
                    source,
                    FlowKind::Part,
                );
                assign(statement, clauses.fields(&["NUMBER"]), keyword("NUMBER"));
            }
            ("EXAMINE", _) => read_examine(
                statement,
                &cut(&["REPLACE", "DELETE", "TRANSLATE", "NUMBER", "POSITION", "LENGTH", "INDEX"]),
            ),
            ("CALLNAT" | "CALL" | "FETCH" | "RUN", first) => {
                let mut found = values(tokens.tail(tokens.skipping(0, &["RETURN", "REPEAT"]))).into_iter();
                let comes_back = verb.starts_with("CALL") || first == "RETURN";
                let kind = if comes_back { CallKind::Program } else { CallKind::Transfer };
                statement.action =
                    found.next().map_or(Action::None, |name| call(kind, name, found.collect()));
            }
            ("PERFORM", name) if self.inline_subroutines.contains(name) => {
                statement.action = Action::Perform(Box::new([label(name), label(name)]));
            }
            ("PERFORM", "" | "BREAK")
            | ("DEFINE" | "INCLUDE" | "FORMAT" | "OPTIONS" | "SET" | "REDEFINE", _) => {}
            ("PERFORM", name) => {
                statement.action =
                    call(CallKind::Subroutine, Expression::Text(name.into()), values(tokens.tail(1)))
            }
            ("READ" | "WRITE", "WORK") => self.read_work_file(statement, tokens),
            ("INPUT" | "WRITE" | "DISPLAY" | "PRINT", _) => {
                let clauses = cut(&["MAP", "FORM", "TEXT", "MARK"]);
                let mut on_map = clauses.values(&["MAP", "FORM"]).into_iter();
                let name = on_map.next();
                let shown = clauses.values(&[""]).into_iter().chain(on_map).collect();
                statement.reads = clauses.values(&["TEXT"]);
                statement.action = Action::Screen(Box::new(screen(verb == "INPUT", name, shown)));
            }
            ("REINPUT", _) => {
                (statement.action, statement.reads) =
                    (Action::Exit(Exit::Retry), cut(&["MARK"]).values(&[""]))
            }
            ("ESCAPE", "ROUTINE") => statement.action = Action::Exit(Exit::Routine),
            ("ESCAPE", "MODULE") | ("STOP" | "TERMINATE", _) | ("END", "") => {
                statement.action = Action::Exit(Exit::Program)
            }
            ("ESCAPE", _) => statement.action = Action::Exit(Exit::Loop),
            ("SELECT" | "INSERT", _) | ("DELETE", "FROM") => self.read_sql(statement, whole),
            ("UPDATE", _) if cut(&["SET"]).all.len() > 1 && tokens.word(0).is_some_and(is_name) => {
                self.read_sql(statement, whole)
            }
            ("GET", "TRANSACTION") => assign(statement, into_fields(values(tokens)), keyword("TRANSACTION")),
            ("UPDATE" | "DELETE", _) | ("GET", "SAME") => {
                let labelled = (0..tokens.len()).find_map(|at| self.labelled_views.get(tokens.text(at)));
                let Some(view) = labelled.or(self.loops.last()).or(self.last_read.as_ref()) else { return };
                let view = Field { line: statement.span.lines.start, ..view.clone() };
                let (operation, records) = match verb.as_str() {
                    "UPDATE" => (Operation::Update, vec![view.clone()]),
                    "DELETE" => (Operation::Delete, Vec::new()),
                    _ => (Operation::Read, vec![view.clone()]),
                };
                statement.action = Action::Data(vec![access(
                    AccessMethod::Table,
                    operation,
                    Expression::Field(view),
                    records,
                )]);
            }
            ("FIND" | "READ" | "HISTOGRAM" | "GET" | "STORE", _) => {
                self.read_database(statement, tokens, own_label)
            }
            _ => statement.reads = values(tokens),
        }
    }

    fn read_database(&mut self, statement: &mut Statement, tokens: &[Token], own_label: Option<&'a str>) {
        const NOISE: &[&str] = &["ALL", "FIRST", "NUMBER", "UNIQUE", "RECORD", "RECORDS", "IN", "FILE"];
        let mut at = tokens.skipping(tokens.after_parentheses(tokens.skipping(0, NOISE)), NOISE);
        if tokens.text(at) == "MULTI-FETCH" {
            at = tokens.skipping(tokens.skipping(at + 1, &["OF"]) + 1, NOISE);
        }
        let Some(view) = into_fields(values(tokens.get(at..=at).unwrap_or_default())).pop() else { return };
        let operation = if statement.verb == "STORE" { Operation::Insert } else { Operation::Read };
        statement.action = Action::Data(vec![access(
            AccessMethod::Table,
            operation,
            Expression::Field(view.clone()),
            vec![view.clone()],
        )]);
        statement.reads = values(tokens.tail(at + 1));
        self.labelled_views.extend(own_label.map(|label| (label, view.clone())));
        if matches!(statement.verb.as_str(), "GET" | "STORE")
            || matches!(tokens.text(0), "NUMBER" | "FIRST" | "UNIQUE")
        {
            self.last_read = Some(view);
        } else {
            self.loops.push(view);
            self.read_loop(statement, Guard::Each);
            self.loops.pop();
        }
    }

    /// Work file 1 has the DD name `CMWKF01`.
    fn read_work_file(&mut self, statement: &mut Statement, tokens: &[Token]) {
        let at = tokens.skipping(0, &["WORK", "FILE"]);
        let name = Expression::Text(format_compact!("CMWKF{:0>2}", tokens.text(at)));
        let operation = if statement.verb == "READ" { Operation::Read } else { Operation::Insert };
        let records = into_fields(values(tokens.tail(tokens.skipping(at + 1, &["VARIABLE"]))));
        statement.action = Action::Data(vec![access(AccessMethod::File, operation, name, records)]);
        if operation == Operation::Read && tokens.text(at + 1) != "ONCE" {
            self.read_loop(statement, Guard::Each);
        }
    }

    fn read_sql(&mut self, statement: &mut Statement, tokens: &[Token]) {
        read_sql(statement, tokens, sql::read_statement(tokens, &mut sql::Cursors::default(), self.builder));
        // NATURAL's variables need no colon before them.
        let clauses = Clauses::new(tokens, &["INTO", "FROM", "WHERE", "SET", "VALUES"], operand);
        if statement.assignments.is_empty() && statement.verb == "SELECT" {
            assign(statement, clauses.fields(&["INTO"]), keyword("ROW"));
        }
        let used = ["WHERE", "SET", "VALUES"].into_iter().flat_map(|word| clauses.fields(&[word]));
        statement.reads.extend(used.filter(|field| field.name.starts_with('#')).map(Expression::Field));
        if statement.verb == "SELECT" {
            self.read_loop(statement, Guard::Each);
        }
    }
}

fn read_examine(statement: &mut Statement, clauses: &Clauses) {
    let searched = clauses.values(&[""]);
    let Some(subject) = searched.first() else { return };
    for &(word, clause) in &clauses.all[1..] {
        match word {
            "REPLACE" | "DELETE" | "TRANSLATE" => {
                let arguments = searched.iter().map(repeated).chain(values(clause)).take(4).collect();
                assign(
                    statement,
                    into_fields(vec![repeated(subject)]),
                    Expression::Function(word.into(), arguments),
                );
            }
            _ => assign(
                statement,
                into_fields(values(clause)),
                Expression::Function(word.into(), [repeated(subject)].into()),
            ),
        }
    }
    statement.reads.extend(searched.into_iter().skip(1));
}
