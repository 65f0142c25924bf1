//! Lines to statements, with their continuations and their in-stream data.

use compact_str::CompactString;

use super::control;
use crate::facts::Lines;
use crate::readers::mainframe::builder::upper;
use crate::readers::mainframe::comments::Comments;
use crate::readers::mainframe::operands::{Operands, unquoted};
use crate::readers::mainframe::token::take_while;
use crate::readers::mainframe::{split_at_column, without_sequence_number};

pub enum Line<'a> {
    Shown(&'a str),
    Comment(&'a str),
    /// In-stream data, which often holds logins.
    Withheld,
}

#[derive(Default)]
pub struct Statement<'a> {
    pub name: CompactString,
    pub operation: CompactString,
    pub operands: Operands,
    pub lines: Lines,
    /// The control statements that follow it in the stream, with their line numbers.
    pub input: Vec<(u32, &'a str)>,
}

impl Statement<'_> {
    /// The delimiter of the data that follows, and whether a JCL statement ends it too.
    fn data_delimiter(&self) -> Option<(CompactString, bool)> {
        let (_, first) = self.operands.iter().next().filter(|_| self.operation == "DD")?;
        let chosen = self.operands.get("DLM").map(unquoted).filter(|delimiter| !delimiter.is_empty());
        let ends_at_statement = first == "*" && chosen.is_none();
        (first == "*" || first.eq_ignore_ascii_case("DATA"))
            .then(|| (chosen.unwrap_or("/*".into()), ends_at_statement))
    }
}

/// A member, with one entry in `lines` for each of its lines.
#[derive(Default)]
pub struct Listing<'a> {
    pub lines: Vec<Line<'a>>,
    pub statements: Vec<Statement<'a>>,
    pub comments: Comments,
    /// The program of the last step, or `None` if it calls a procedure.
    program: Option<CompactString>,
}

impl<'a> Listing<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines: Vec<&str> = text.lines().map(without_sequence_number).collect();
        let mut listing = Self::default();
        while listing.lines.len() < lines.len() {
            let rest = &lines[listing.lines.len()..];
            match rest[0] {
                line if line.starts_with("//*") => listing.add_comment(line),
                line if line.starts_with("//") => listing.add_statement(rest),
                line if line.starts_with("/*") || line.trim().is_empty() => {
                    listing.lines.push(Line::Shown(line))
                }
                _ => {
                    let lines = Lines { start: listing.next_number(), end: listing.next_number() };
                    let implied = Statement {
                        name: "SYSIN".into(),
                        operation: "DD".into(),
                        lines,
                        ..Statement::default()
                    };
                    listing.add_with_data(implied, rest, "/*", true);
                }
            }
        }
        listing
    }

    fn next_number(&self) -> u32 {
        self.lines.len() as u32 + 1
    }

    fn add_comment(&mut self, line: &'a str) {
        self.comments.add(self.next_number(), &line[3..]);
        self.lines.push(Line::Comment(line));
    }

    fn add_statement(&mut self, lines: &[&'a str]) {
        const QUOTE_CONTINUES_AT: usize = 15;
        let (name, rest) = take_while(&lines[0][2..], |c| !c.is_whitespace());
        let (operation, rest) = take_while(rest.trim_start(), |c| !c.is_whitespace());
        let number = self.next_number();
        let span = Lines { start: number, end: number };
        let mut statement =
            Statement { name: upper(name), operation: upper(operation), lines: span, ..Statement::default() };
        statement.operands.append(rest.trim_start());
        self.lines.push(Line::Shown(lines[0]));
        for &line in &lines[1..] {
            if statement.operands.expects_more() && line.starts_with("//*") {
                self.add_comment(line);
            } else if statement.operands.expects_more() && line.starts_with("// ") {
                let in_quotes = statement.operands.in_quotes();
                statement.operands.append(if in_quotes {
                    split_at_column(line, QUOTE_CONTINUES_AT).1
                } else {
                    line[2..].trim_start()
                });
                statement.lines.end = self.next_number();
                self.lines.push(Line::Shown(line));
            } else {
                break;
            }
        }
        if statement.operation == "EXEC" {
            self.program = statement.operands.get("PGM").map(upper);
        }
        let rest = &lines[(self.next_number() - number) as usize..];
        match statement.data_delimiter() {
            Some((delimiter, ends_at_statement)) => {
                self.add_with_data(statement, rest, &delimiter, ends_at_statement)
            }
            None => self.statements.push(statement),
        }
    }

    fn add_with_data(
        &mut self,
        mut statement: Statement<'a>,
        rest: &[&'a str],
        delimiter: &str,
        ends_at_statement: bool,
    ) {
        let is_data =
            |line: &&&str| !(line.starts_with(delimiter) || ends_at_statement && line.starts_with("//"));
        let data = &rest[..rest.iter().take_while(is_data).count()];
        let is_control = control::is_control(self.program.as_deref(), &statement.name, data);
        let shown = if is_control { control::without_secrets(data) } else { vec![None; data.len()] };
        for line in shown {
            statement.lines.end = self.next_number();
            statement.input.extend(line.map(|line| (self.next_number(), line)));
            self.lines.push(line.map_or(Line::Withheld, Line::Shown));
        }
        self.lines.extend(
            rest.get(data.len()).filter(|line| !line.starts_with("//")).map(|line| Line::Shown(line)),
        );
        self.statements.push(statement);
    }
}
