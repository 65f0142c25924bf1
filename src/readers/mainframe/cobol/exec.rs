//! `EXEC CICS`, `EXEC SQL` and `EXEC DLI` blocks.

use compact_str::format_compact;

use super::operands::values;
use super::reader::Reader;
use crate::facts::logic::{AccessMethod, Action, CallKind, Exit, Expression, Operation, Screen, Statement};
use crate::readers::mainframe::sql;
use crate::readers::mainframe::statements::{
    access, assign, call, into_fields, keyword, label, read_sql, screen,
};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

/// The options that any command fills in.
const RESULTS: &[&str] = &["RESP", "RESP2", "INTO", "SET", "NUMITEMS"];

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

    /// Removes the first of these options that the command has, and gives its value.
    fn take(&mut self, names: &[&str]) -> Option<Expression> {
        let at = names.iter().find_map(|name| self.0.iter().position(|option| option.0 == *name))?;
        values(self.0.remove(at).1).into_iter().next()
    }

    fn take_all(&mut self, names: &[&str]) -> Vec<Expression> {
        self.take(names).into_iter().collect()
    }

    fn data(
        &mut self,
        method: AccessMethod,
        operation: Operation,
        name: Option<Expression>,
    ) -> Option<Action> {
        let name = name?;
        let records = into_fields(self.take_all(&["INTO", "FROM"]));
        Some(Action::Data(vec![access(method, operation, name, records)]))
    }
}

impl Reader<'_> {
    /// `at` is the position after `EXEC`. Returns that of its `END-EXEC`.
    pub fn exec(&mut self, at: usize, statement: &mut Statement) -> usize {
        let tokens = self.tokens;
        let ends =
            |&at: &usize| matches!(tokens.text(at), "END-EXEC" | "EXEC") || tokens[at].kind == Kind::Period;
        let end = (at..tokens.len()).find(ends).unwrap_or(tokens.len());
        let body = tokens.get(at + 1..end).unwrap_or_default();
        let (system, verb) = (tokens.text(at), body.text(0));
        statement.verb = format_compact!("{system} {verb}");
        if system == "SQL" {
            self.sql(body, statement);
            return end;
        }
        self.builder.unit.is_online |= system == "CICS";
        let mut command = Command::new(body);
        for (_, value) in &command.0 {
            self.mention_all(value);
        }
        let action = if system == "DLI" { dli(verb, &mut command) } else { cics(verb, &mut command) };
        statement.action = action.unwrap_or(Action::None);
        let fills_all =
            matches!(verb, "ASSIGN" | "ASKTIME" | "FORMATTIME" | "INQUIRE" | "ADDRESS" | "RETRIEVE");
        for (position, (option, value)) in
            command.0.into_iter().enumerate().filter(|(_, it)| !it.1.is_empty())
        {
            let is_subject =
                position == 1 && verb == "INQUIRE" || (verb, option) == ("FORMATTIME", "ABSTIME");
            if RESULTS.contains(&option) || fills_all && !is_subject {
                assign(statement, into_fields(values(value)), keyword(option));
            } else {
                statement.reads.extend(values(value).into_iter().filter(|it| it.as_field().is_some()));
            }
        }
        end
    }

    fn sql(&mut self, body: &[Token], statement: &mut Statement) {
        if let Some(columns) = sql::declared_columns(body, self.builder) {
            self.declared_columns = columns.into_iter().rev().collect();
        } else {
            read_sql(statement, body, sql::read_statement(body, &mut self.cursors, self.builder));
        }
    }
}

fn cics(verb: &str, command: &mut Command) -> Option<Action> {
    let operation = match verb {
        "LINK" | "LOAD" | "XCTL" => {
            let kind = if verb == "XCTL" { CallKind::Transfer } else { CallKind::Program };
            return Some(call(kind, command.take(&["PROGRAM"])?, command.take_all(&["COMMAREA"])));
        }
        "START" | "RUN" => {
            return Some(call(CallKind::Start, command.take(&["TRANSID"])?, command.take_all(&["FROM"])));
        }
        "RETURN" => {
            return Some(match command.take(&["TRANSID"]) {
                Some(name) => call(CallKind::Next, name, command.take_all(&["COMMAREA"])),
                None => Action::Exit(Exit::Program),
            });
        }
        "ABEND" => return Some(Action::Exit(Exit::Failure)),
        "HANDLE" => {
            if let Some(program) = command.take(&["PROGRAM"]) {
                return Some(call(CallKind::Program, program, Vec::new()));
            }
            let named =
                command.0.extract_if(.., |option| !RESULTS.contains(&option.0) && !option.1.is_empty());
            return Some(Action::Handle(named.map(|(_, routine)| label(routine.text(0))).collect()));
        }
        "SEND" | "RECEIVE" => {
            let shown =
                screen(verb == "RECEIVE", command.take(&["MAP"]), command.take_all(&["INTO", "FROM"]));
            return Some(Action::Screen(Box::new(Screen { map_set: command.take(&["MAPSET"]), ..shown })));
        }
        "STARTBR" | "RESETBR" => Operation::Position,
        "READ" | "READNEXT" | "READPREV" | "READQ" => Operation::Read,
        "WRITEQ" if command.0.iter().any(|option| option.0 == "REWRITE") => Operation::Update,
        "WRITE" | "WRITEQ" => Operation::Insert,
        "REWRITE" => Operation::Update,
        "DELETE" | "DELETEQ" => Operation::Delete,
        _ => return None,
    };
    let method = if verb.ends_with('Q') { AccessMethod::Queue } else { AccessMethod::CicsFile };
    let name = command.take(&["FILE", "DATASET", "QUEUE", "QNAME"]);
    command.data(method, operation, name)
}

/// The last segment that is named is the one that is read or written.
fn dli(verb: &str, command: &mut Command) -> Option<Action> {
    let operation = ims_operation(verb)?;
    let segments: Vec<_> = command.0.extract_if(.., |option| option.0 == "SEGMENT").collect();
    let name = segments.last()?.1;
    // A variable that holds the name stands in a second pair of parentheses.
    let name = name.word(0).map(|it| Expression::Text(it.into())).or_else(|| values(name).into_iter().next());
    command.data(AccessMethod::Segment, operation, name)
}

/// What a function of IMS does to a segment.
pub fn ims_operation(function: &str) -> Option<Operation> {
    Some(match function {
        "GU" | "GN" | "GNP" | "GHU" | "GHN" | "GHNP" | "GET" => Operation::Read,
        "ISRT" | "INSERT" => Operation::Insert,
        "REPL" | "REPLACE" => Operation::Update,
        "DLET" | "DELETE" => Operation::Delete,
        _ => return None,
    })
}
