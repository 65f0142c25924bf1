//! What each simple statement sets, reads and does.

use super::operands::{operand, values};
use super::procedure::{performed, routine_name};
use super::reader::Reader;
use crate::facts::logic::{
    AccessMethod, Action, CallKind, Exit, Expression, Field, FlowKind, Guard, Label, Operation, Operator,
    Statement,
};
use crate::readers::mainframe::builder::upper;
use crate::readers::mainframe::facts::{Mode, Target};
use crate::readers::mainframe::statements::{
    Clauses, access, assign, assign_as, branch, call, into_fields, keyword, new_statement, read_arithmetic,
    screen,
};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

/// Where and how `DISPLAY` and `ACCEPT` show what they name.
const SCREEN_PHRASES: &[&str] = &["UPON", "AT", "WITH", "LINE", "COL", "COLUMN", "ERASE", "UPDATE", "FROM"];

impl Reader<'_> {
    pub fn read_verb(&mut self, statement: &mut Statement, tokens: &[Token]) {
        let cut = |keywords: &[&str]| Clauses::new(tokens, keywords, operand);
        let verb = statement.verb.clone();
        match verb.as_str() {
            "MOVE" => read_move(statement, tokens),
            "ADD" | "SUBTRACT" | "MULTIPLY" | "DIVIDE" => read_arithmetic(statement, tokens, operand, false),
            "COMPUTE" => {
                let clauses = cut(&["=", "EQUAL"]);
                assign(
                    statement,
                    clauses.fields(&[""]),
                    clauses.sum(&["=", "EQUAL"]).unwrap_or_else(|| keyword("ZERO")),
                );
            }
            "SET" => read_set(statement, &cut(&["TO", "UP", "DOWN"])),
            "INITIALIZE" | "INITIALISE" => {
                let clauses = cut(&["REPLACING", "WITH", "TO"]);
                assign(statement, clauses.fields(&[""]), keyword("INITIAL"));
                statement.reads = clauses.values(&["REPLACING"]);
            }
            "STRING" => read_string(statement, &cut(&["DELIMITED", "INTO", "POINTER"])),
            "UNSTRING" => read_unstring(
                statement,
                &cut(&["DELIMITED", "INTO", "DELIMITER", "COUNT", "POINTER", "TALLYING"]),
            ),
            "INSPECT" => read_inspect(statement, &cut(&["TALLYING", "FOR", "REPLACING", "CONVERTING"])),
            "DISPLAY" | "EXHIBIT" => {
                statement.action =
                    Action::Screen(Box::new(screen(false, None, cut(SCREEN_PHRASES).values(&[""]))))
            }
            "ACCEPT" => {
                let clauses = cut(SCREEN_PHRASES);
                match clauses.tokens(&["FROM"]) {
                    Some(source) => assign(statement, clauses.fields(&[""]), keyword(source.text(0))),
                    None => {
                        statement.action = Action::Screen(Box::new(screen(true, None, clauses.values(&[""]))))
                    }
                }
            }
            "CALL" => {
                let clauses = cut(&["USING", "RETURNING", "GIVING"]);
                let Some(name) = clauses.values(&[""]).pop() else { return };
                for target in clauses.fields(&["RETURNING", "GIVING"]) {
                    assign(statement, vec![target], keyword("RESULT"));
                }
                statement.action = call(CallKind::Program, name, clauses.values(&["USING"]));
            }
            "ENTRY" => {
                if let Some(name) = tokens.of_kind(0, Kind::Literal) {
                    self.builder.define(Target::Program, &upper(name));
                }
                if self.procedure.parameters.is_empty() {
                    self.procedure.parameters = into_fields(values(tokens));
                }
            }
            "GO" => {
                let clauses = cut(&["DEPENDING"]);
                statement.action = Action::GoTo(routine_names(clauses.all[0].1));
                statement.reads = clauses.values(&["DEPENDING"]);
            }
            "ALTER" => {
                let named = routine_names(tokens).into_iter().filter(|label| label.name != "PROCEED");
                statement.action = Action::Handle(named.skip(1).step_by(2).collect());
            }
            "GOBACK" | "STOP" | "EXIT" | "NEXT" => statement.action = exit(&verb, tokens.text(0)),
            "OPEN" | "CLOSE" | "READ" | "RETURN" | "WRITE" | "REWRITE" | "RELEASE" | "DELETE" | "START"
            | "SORT" | "MERGE" => self.read_file_verb(statement, tokens),
            "SEARCH" => (statement.action, statement.reads) = (Action::Loop, values(tokens)),
            "USE" => {}
            _ => statement.reads = values(tokens),
        }
    }

    fn read_file_verb(&self, statement: &mut Statement, tokens: &[Token]) {
        let cut = |keywords: &[&str]| Clauses::new(tokens, keywords, operand);
        let used = |operation, file: Field, records| {
            access(AccessMethod::File, operation, Expression::Field(file), records)
        };
        let (verb, mut accesses) = (statement.verb.clone(), Vec::new());
        match verb.as_str() {
            "OPEN" | "CLOSE" | "SORT" | "MERGE" => {
                for (word, clause) in cut(&["INPUT", "OUTPUT", "EXTEND", "I-O", "USING", "GIVING"]).all {
                    let operation = match word {
                        _ if clause.text(0) == "PROCEDURE" => {
                            read_sort_procedure(statement, word, clause);
                            continue;
                        }
                        "INPUT" | "USING" => Operation::Open(Mode::READ),
                        "OUTPUT" | "EXTEND" | "GIVING" => Operation::Open(Mode::WRITE),
                        "I-O" => Operation::Open(Mode::UPDATE),
                        _ if verb == "CLOSE" => Operation::Close,
                        _ => {
                            statement.reads.extend(values(clause).into_iter().skip(1));
                            continue;
                        }
                    };
                    accesses.extend(
                        into_fields(values(clause)).into_iter().map(|file| used(operation, file, Vec::new())),
                    );
                }
            }
            "WRITE" | "REWRITE" | "RELEASE" => {
                let clauses = cut(&["FROM", "AFTER", "BEFORE"]);
                let Some(record) = clauses.fields(&[""]).into_iter().next() else { return };
                let file = self.procedure.files.iter().find(|(_, records)| records.contains(&record.name));
                let file = Field::new(file.map_or(&record.name, |(file, _)| file), record.line);
                let source = clauses.values(&["FROM"]).into_iter().next();
                let records = [record.clone()]
                    .into_iter()
                    .chain(source.iter().filter_map(Expression::as_field).cloned());
                accesses.push(used(
                    if verb == "REWRITE" { Operation::Update } else { Operation::Insert },
                    file,
                    records.collect(),
                ));
                source.into_iter().for_each(|source| assign(statement, vec![record.clone()], source));
            }
            _ => {
                let clauses = cut(&["INTO", "KEY"]);
                let Some(file) = clauses.fields(&[""]).into_iter().next() else { return };
                let (operation, mut records) = match verb.as_str() {
                    "DELETE" => (Operation::Delete, Vec::new()),
                    "START" => (Operation::Position, Vec::new()),
                    _ => (Operation::Read, self.records_of(&file)),
                };
                if let Some(record) = records.first().filter(|_| clauses.tokens(&["INTO"]).is_some()) {
                    assign(statement, clauses.fields(&["INTO"]), Expression::Field(record.clone()));
                }
                records.extend(clauses.fields(&["INTO"]));
                statement.reads = clauses.values(&["KEY"]);
                accesses.push(used(operation, file, records));
            }
        }
        statement.action = Action::Data(accesses);
    }

    fn records_of(&self, file: &Field) -> Vec<Field> {
        /// The first records stand for the rest, whose storage they share.
        const MOST_RECORDS: usize = 32;
        let records = self.procedure.files.iter().filter(|(name, _)| *name == file.name).flat_map(|it| &it.1);
        records.take(MOST_RECORDS).map(|record| Field::new(record, file.line)).collect()
    }
}

fn read_move(statement: &mut Statement, tokens: &[Token]) {
    let to = (0..tokens.len()).find(|&at| tokens.text(at) == "TO").unwrap_or(tokens.len());
    let Some(value) = values(&tokens[..to]).into_iter().next() else { return };
    let targets = into_fields(values(&tokens[to..]));
    match tokens.text(0) {
        "CORR" | "CORRESPONDING" => assign_as(statement, targets, value, FlowKind::ByName),
        _ => assign(statement, targets, value),
    }
}

fn read_set(statement: &mut Statement, clauses: &Clauses) {
    let Some(&(word, _)) = clauses.all.get(1) else { return };
    let Some(value) = clauses.values(&[word]).into_iter().next() else { return };
    if word == "TO" {
        return assign(statement, clauses.fields(&[""]), value);
    }
    for target in clauses.fields(&[""]) {
        let operands = vec![Expression::Field(target.clone()), value.clone()];
        let operator = if word == "UP" { Operator::Add } else { Operator::Subtract };
        assign(statement, vec![target], Expression::Operation(operator, operands));
    }
}

fn read_string(statement: &mut Statement, clauses: &Clauses) {
    let mut parts = Vec::new();
    for &(word, clause) in &clauses.all {
        let mut found = values(clause).into_iter();
        match word {
            "DELIMITED" if clause.text(clause.skipping(0, &["BY"])) != "SIZE" => {
                statement.reads.extend(found.next().filter(|delimiter| delimiter.as_field().is_some()));
                parts.extend(found);
            }
            "" | "DELIMITED" => parts.extend(found),
            "POINTER" => assign(statement, into_fields(found.collect()), keyword("POSITION")),
            _ => {}
        }
    }
    assign(statement, clauses.fields(&["INTO"]), Expression::Operation(Operator::Join, parts));
}

fn read_unstring(statement: &mut Statement, clauses: &Clauses) {
    let Some(source) = clauses.values(&[""]).into_iter().next() else { return };
    let mut parts = Vec::new();
    for &(word, clause) in clauses.all.iter().filter(|(word, _)| !matches!(*word, "" | "DELIMITED")) {
        let mut fields = into_fields(values(clause)).into_iter();
        if word != "INTO" {
            assign(statement, fields.next().into_iter().collect(), keyword(word));
        }
        parts.extend(fields);
    }
    assign_as(statement, parts, source, FlowKind::Part);
    statement.reads.extend(clauses.values(&["DELIMITED"]));
}

fn read_inspect(statement: &mut Statement, clauses: &Clauses) {
    let Some(subject) = clauses.values(&[""]).into_iter().next() else { return };
    for (at, &(word, clause)) in clauses.all.iter().enumerate().skip(1) {
        let mut found = values(clause);
        // A counter stands before each `FOR`.
        if clauses.all.get(at + 1).is_some_and(|next| next.0 == "FOR") {
            let counter = into_fields(found.pop().into_iter().collect());
            assign(statement, counter, Expression::Function("COUNT".into(), [subject.clone()].into()));
        }
        if matches!(word, "REPLACING" | "CONVERTING") {
            found.insert(0, subject.clone());
            assign(
                statement,
                into_fields(vec![subject.clone()]),
                Expression::Function("REPLACE".into(), found.into()),
            );
        } else {
            statement.reads.extend(found);
        }
    }
}

/// `PROCEDURE IS A THRU B`, after the `INPUT` or `OUTPUT` of a sort.
fn read_sort_procedure(statement: &mut Statement, side: &str, clause: &[Token]) {
    let Some((action, _)) = performed(clause.tail(clause.skipping(1, &["IS"]))) else { return };
    let line = clause[0].line;
    let body = vec![Statement { action, ..new_statement("PERFORM", line) }];
    statement.branches.push(branch(
        Guard::Event([side, " PROCEDURE"].into_iter().collect()),
        line,
        line,
        body,
    ));
}

fn routine_names(tokens: &[Token]) -> Vec<Label> {
    let (mut labels, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let found = routine_name(tokens, at);
        at = found.as_ref().map_or(at + 1, |&(_, next)| next);
        labels.extend(found.map(|(label, _)| label));
    }
    labels
}

fn exit(verb: &str, operand: &str) -> Action {
    Action::Exit(match (verb, operand) {
        ("GOBACK", _) | ("STOP", "RUN") | ("EXIT", "PROGRAM" | "FUNCTION" | "METHOD") => Exit::Program,
        ("EXIT", "PERFORM") => Exit::Loop,
        ("EXIT", "PARAGRAPH") => Exit::Routine,
        ("EXIT", "SECTION") => Exit::Section,
        ("NEXT", _) => Exit::Sentence,
        _ => return Action::None,
    })
}
