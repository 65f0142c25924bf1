//! `EXEC CICS`, `EXEC SQL` and `EXEC DLI` blocks.

use super::reader::Reader;
use crate::readers::mainframe::facts::{Mode, Operand, Store, Target};
use crate::readers::mainframe::sql;
use crate::readers::mainframe::token::{Kind, Token, Tokens};

/// A command's options, each with the tokens in its parentheses.
struct Command<'a>(Vec<(&'a str, &'a [Token])>);

impl<'a> Command<'a> {
    fn new(tokens: &'a [Token]) -> Self {
        let (mut options, mut at) = (Vec::new(), 0);
        while at < tokens.len() {
            options.push((tokens.text(at), tokens.in_parentheses(at + 1)));
            at = tokens.after_parentheses(at + 1);
        }
        Self(options)
    }

    fn verb(&self) -> &'a str {
        self.0.first().map_or("", |option| option.0)
    }

    /// The value of the first of these options that the command has.
    fn value(&self, names: &[&str]) -> Option<Operand> {
        names.iter().find_map(|name| self.0.iter().find(|option| option.0 == *name)?.1.operand(0))
    }
}

impl Reader<'_> {
    /// `at` is the position after `EXEC`.
    pub fn exec(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        let ends =
            |&at: &usize| matches!(tokens.text(at), "END-EXEC" | "EXEC") || tokens[at].kind == Kind::Period;
        let end = (at..tokens.len()).find(ends).unwrap_or(tokens.len());
        let (body, line) = (tokens.get(at + 1..end).unwrap_or_default(), self.line(at));
        if tokens.text(at) == "SQL" {
            self.sql(body, line);
            return end;
        }
        let command = Command::new(body);
        for (_, value) in &command.0 {
            self.mention_all(value);
        }
        if tokens.text(at) == "DLI" {
            self.dli(&command, line)
        } else {
            self.cics(&command, line)
        }
        end
    }

    fn sql(&mut self, body: &[Token], line: u32) {
        if body.text(0) == "INCLUDE" {
            if let Some(name) = body.word(1).or(body.of_kind(1, Kind::Literal)) {
                self.include(name, Vec::new(), line);
            }
        } else if let Some(columns) = sql::declared_columns(body, self.draft) {
            self.declared_columns = columns.into_iter().rev().collect();
        } else {
            sql::read_statement(body, &mut self.cursors, self.draft);
        }
    }

    fn cics(&mut self, command: &Command, line: u32) {
        let (target, options): (_, &[_]) = match command.verb() {
            "LINK" | "XCTL" | "LOAD" => (Target::Program, &["PROGRAM"]),
            "SEND" | "RECEIVE" => (Target::Map, &["MAPSET", "MAP"]),
            "START" | "RETURN" | "RUN" => (Target::Transaction, &["TRANSID"]),
            "READ" | "READNEXT" | "READPREV" | "STARTBR" => return self.cics_file(command, Mode::READ, line),
            "WRITE" | "REWRITE" | "DELETE" => return self.cics_file(command, Mode::WRITE, line),
            _ => return,
        };
        if let Some(name) = command.value(options) {
            self.draft.refer(target, name, line);
        }
    }

    fn cics_file(&mut self, command: &Command, mode: Mode, line: u32) {
        if let Some(file) = command.value(&["FILE", "DATASET"]) {
            self.draft.access(Store::CicsFile, file, mode, line);
            self.note_record(command);
        }
    }

    /// An IMS segment counts as a table. The last one named is the one that is read or written.
    fn dli(&mut self, command: &Command, line: u32) {
        let mode = match command.verb() {
            "GU" | "GN" | "GNP" | "GHU" | "GHN" | "GHNP" | "GET" => Mode::READ,
            "ISRT" | "REPL" | "DLET" | "INSERT" | "REPLACE" | "DELETE" => Mode::WRITE,
            _ => return,
        };
        let segment =
            command.0.iter().rfind(|option| option.0 == "SEGMENT").and_then(|option| option.1.word(0));
        if let Some(segment) = segment {
            self.draft.access(Store::Table, Operand::Literal(segment.into()), mode, line);
            self.note_record(command);
        }
    }

    fn note_record(&mut self, command: &Command) {
        if let Some(Operand::Variable(record)) = command.value(&["INTO", "FROM"]) {
            self.draft.unit.records.push(record);
        }
    }
}
