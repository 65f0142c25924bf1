//! Follows the statements of a text, and notes their tables, columns and host variables.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clauses::{self, Clause, Purpose, keyword, opens_query};
use super::lexer;
use super::result::{HostVariable, Sql};
use super::scope::{Column, Scopes, Source};
use super::words::{Dotted, name, opens_statement};
use crate::facts::{Access, ColumnUse, Mode, Place, StoreKind, UseRole};
use crate::readers::token::{Kind, Token, Tokens};

/// Subqueries that are nested deeper are not read.
const MOST_NESTING: usize = 32;

/// What each cursor that has been declared selects.
#[derive(Default)]
pub struct Cursors(FxHashMap<CompactString, Vec<Column>>);

/// `cursors` is kept from one statement of a program to the next.
pub fn read_tokens(tokens: &[Token], cursors: &mut Cursors) -> Sql {
    let mut reader = Reader { cursors: std::mem::take(cursors), ..Reader::default() };
    reader.statements(tokens);
    *cursors = reader.cursors;
    for access in &mut reader.sql.accesses {
        access.columns.sort_by(|a, b| (a.line, a.role, &a.name).cmp(&(b.line, b.role, &b.name)));
        access.columns.dedup();
    }
    reader.sql
}

#[derive(Default)]
struct Reader {
    sql: Sql,
    scopes: Scopes,
    cursors: Cursors,
    /// The cursor whose `SELECT` comes next.
    declared_cursor: Option<CompactString>,
    /// The names of common table expressions.
    queries: FxHashSet<CompactString>,
    /// The names seen between statements: a routine's parameters and variables.
    variables: FxHashSet<CompactString>,
    /// The access of the table that was last changed.
    target: Option<usize>,
    nesting: usize,
}

impl Reader {
    fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.nesting < MOST_NESTING {
            self.nesting += 1;
            read(self);
            self.nesting -= 1;
        }
    }

    fn statements(&mut self, tokens: &[Token]) {
        self.nested(|reader| {
            let mut at = 0;
            while at < tokens.len() {
                at = reader.step(tokens, at).unwrap_or(at).max(at + 1);
            }
        });
    }

    /// Reads what starts here, and returns the position after it.
    fn step(&mut self, tokens: &[Token], at: usize) -> Option<usize> {
        let (before, next) = (tokens.text(at.wrapping_sub(1)), tokens.text(at + 1));
        // As in `GRANT SELECT`, `AFTER INSERT OR UPDATE` and `ON DELETE CASCADE`.
        let is_only_named =
            matches!(before, "AFTER" | "BEFORE" | "OF" | "OR" | "," | "GRANT" | "REVOKE" | "DENY")
                || before == "ON" && tokens[at - 1].line == tokens[at].line;
        match keyword(tokens, at) {
            "SELECT" if !is_only_named => return Some(self.statement(tokens, at)),
            "INSERT" | "UPDATE" | "DELETE" | "MERGE" if !is_only_named && before != "FOR" && next != "(" => {
                return Some(self.statement(tokens, at));
            }
            "REPLACE" if next == "INTO" => return Some(self.statement(tokens, at)),
            "FROM" if at == 0 => return Some(self.statement(tokens, at)),
            "TRUNCATE" if next != "(" => _ = self.table(tokens.tail(at + 1), Mode::WRITE),
            "WITH" => return self.common_tables(tokens, tokens.skipping(at + 1, &["RECURSIVE"])),
            "CURSOR" => {
                let declare = (at.saturating_sub(4)..at).rfind(|&at| tokens.text(at) == "DECLARE");
                // PL/SQL has the name after the word, and the others between it and DECLARE.
                let named = declare.filter(|&declare| declare + 1 < at).unwrap_or(at);
                self.declared_cursor = tokens.word(named + 1).map(Into::into);
            }
            "FETCH" => return Some(self.fetch(tokens, at)),
            "CALL" | "EXEC" | "EXECUTE" | "PERFORM" => self.call(tokens, at + 1),
            ";" if self.nesting == 1 => {
                self.queries.clear();
                self.declared_cursor = None;
            }
            // A routine may build a statement in a string, and run that.
            _ if tokens[at].kind == Kind::Literal && opens_statement(&tokens[at].text) => {
                self.statements(&lexer::tokens(
                    (tokens[at].line..).zip(tokens[at].text.lines()),
                    |_, _, _| {},
                ));
            }
            "" => {}
            _ if next != "(" && before != "OF" => self.variables.extend(name(tokens, at).map(Into::into)),
            _ => {}
        }
        None
    }

    /// `name (columns) AS (query), …`
    fn common_tables(&mut self, tokens: &[Token], mut at: usize) -> Option<usize> {
        let mut end = None;
        while let Some(query) = tokens.word(at) {
            let head = tokens.after_parentheses(at + 1);
            let body = tokens.skipping(head, &["AS", "NOT", "MATERIALIZED"]);
            if tokens.text(head) != "AS" || tokens.text(body) != "(" {
                return end.or(Some(head));
            }
            self.queries.insert(query.into());
            let cursor = self.declared_cursor.take();
            self.statements(tokens.in_parentheses(body));
            self.declared_cursor = cursor;
            at = tokens.after_parentheses(body);
            end = Some(at);
            if tokens.text(at) != "," {
                break;
            }
            at += 1;
        }
        end
    }

    fn call(&mut self, tokens: &[Token], at: usize) {
        // T-SQL may keep the result first: `EXEC @status = settle`.
        let at =
            if tokens.text(at + 1) == "=" { at + 2 } else { tokens.skipping(at, &["PROCEDURE", "FUNCTION"]) };
        if let Some(routine) = Dotted::at(tokens, at)
            && routine.name.starts_with(char::is_alphabetic)
            && !matches!(routine.name, "IMMEDIATE" | "AS" | "ON")
        {
            self.sql.calls.push((routine.text(), tokens[at].line));
        }
    }

    fn fetch(&mut self, tokens: &[Token], at: usize) -> usize {
        let (clauses, length) = clauses::split("SELECT", tokens.tail(at + 1));
        let mut words = (at + 1..at + 1 + length).map(|at| tokens.text(at));
        let columns = words.find_map(|word| self.cursors.0.get(word)).cloned().unwrap_or_default();
        for clause in clauses.iter().filter(|clause| clause.purpose == Purpose::Receivers) {
            self.receivers(clause.tokens, &columns);
        }
        at + 1 + length
    }

    /// `at` is the position of its verb. Returns the position after it.
    fn statement(&mut self, tokens: &[Token], at: usize) -> usize {
        let verb = match tokens.text(at) {
            "REPLACE" => "INSERT",
            verb => verb,
        };
        let (clauses, length) = clauses::split(verb, tokens.tail(at + 1));
        let end = at + 1 + length;
        let has = |purpose| clauses.iter().any(|clause| clause.purpose == purpose);
        // A message such as "update failed" starts like a statement.
        let is_whole = match verb {
            "UPDATE" => has(Purpose::Assignments) || tokens.text(end - 1) == "SET",
            "INSERT" | "MERGE" => {
                tokens.text(tokens.skipping(at + 1, &["IGNORE", "ALL", "OR", "REPLACE"])) == "INTO"
                    || has(Purpose::Values)
                    || has(Purpose::Sources)
                    || tokens.text(end) == "SELECT"
            }
            "DELETE" => {
                tokens.text(at + 1) == "FROM"
                    || has(Purpose::Condition)
                    || has(Purpose::JoinCondition)
                    || at > 0
            }
            _ => true,
        };
        if is_whole {
            let cursor = self.declared_cursor.take();
            self.scopes.open();
            self.sources(&clauses);
            let selected = self.columns(verb, &clauses);
            self.scopes.close();
            self.cursors.0.extend(cursor.map(|cursor| (cursor, selected)));
        }
        end
    }

    fn sources(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            let skipped = match clause.purpose {
                Purpose::Sources => 0,
                Purpose::JoinCondition => 1,
                _ => continue,
            };
            for item in clause.tokens.comma_separated().into_iter().skip(skipped) {
                self.table(item, Mode::READ);
            }
        }
    }

    /// Adds the source that `item` starts with. Returns its access, and the position after its name.
    fn table(&mut self, item: &[Token], mode: Mode) -> Option<(Option<usize>, usize)> {
        const MODIFIERS: &[&str] =
            &["ONLY", "LATERAL", "FETCH", "IGNORE", "OR", "REPLACE", "ALL", "OVERWRITE"];
        let mut at = item.skipping(0, MODIFIERS);
        if item.text(at) == "TOP" {
            at = item.after_parentheses(at + 1);
        }
        let table_word = (at..at + 2).find(|&at| item.text(at) == "TABLE");
        at = table_word.map_or(at, |word| word + 1);
        // The schema may be left to a placeholder.
        at = (at + 1..at + 3)
            .find(|&dot| item.text(dot) == "." && item.word(at).is_none())
            .map_or(at, |dot| dot + 1);
        let (mut source, end) =
            (Source { name: "".into(), alias: "".into(), access: None }, Dotted::at(item, at));
        let end = match end {
            None if item.text(at) == "(" => {
                let inner = item.in_parentheses(at);
                if table_word.is_some() || opens_query(inner, inner.skipping(0, &["("])) {
                    self.statements(inner);
                } else {
                    let clauses = clauses::split("FROM", inner).0;
                    self.nested(|reader| {
                        reader.sources(&clauses);
                        reader.columns("FROM", &clauses);
                    });
                    return None;
                }
                item.after_parentheses(at)
            }
            None => at + 1 + usize::from(item.text(at) == ":"),
            Some(function)
                if mode == Mode::READ
                    && item.text(function.end) == "("
                    && item.text(function.end + 1) != "NOLOCK" =>
            {
                item.after_parentheses(function.end)
            }
            Some(table) => {
                source.name = table.name.into();
                if self.is_table(&table) {
                    source.access = Some(self.sql.accesses.len());
                    self.sql.accesses.push(Access::new(
                        table.name,
                        StoreKind::Table,
                        mode,
                        Place::at(item[at].line),
                    ));
                }
                table.end
            }
        };
        source.alias = name(item, item.skipping(end, &["AS"])).unwrap_or_default().into();
        let access = source.access;
        self.scopes.add(source);
        Some((access, end))
    }

    fn is_table(&self, Dotted { qualifier, name, .. }: &Dotted) -> bool {
        let is_path =
            !qualifier.is_empty() && self.scopes.find(qualifier).is_some_and(|it| it.alias == *qualifier);
        let is_query = qualifier.is_empty() && self.queries.contains(*name);
        // Not `#temporary`, `@variable`, or the start of a name that the program completes.
        let is_whole_name = name.starts_with(char::is_alphabetic) && !name.ends_with('_');
        is_whole_name
            && !is_path
            && !is_query
            && !matches!(*name, "DUAL" | "SYSDUMMY1" | "INSERTED" | "DELETED")
    }

    /// Finds the table that is changed. Returns the list of columns that follows its name.
    fn find_target<'a>(&mut self, verb: &str, tokens: &'a [Token]) -> &'a [Token] {
        // T-SQL and MySQL name it again in the FROM clause, and here by its alias.
        let named = |source: &&Source| {
            [&source.alias, &source.name]
                .iter()
                .any(|it| Some(it.as_str()) == Dotted::at(tokens, 0).map(|it| it.name))
        };
        let again =
            self.scopes.innermost().iter().find(named).filter(|_| matches!(verb, "UPDATE" | "DELETE"));
        if let Some(source) = again {
            self.target = source.access;
            self.target.into_iter().for_each(|access| self.sql.accesses[access].mode = Mode::WRITE);
            return &[];
        }
        let items = tokens.comma_separated();
        let target = self.table(items[0], Mode::WRITE);
        items[1..].iter().for_each(|item| _ = self.table(item, Mode::READ));
        self.target = target.and_then(|(access, _)| access);
        let list = (target.map_or(0, |(_, end)| end)..tokens.len())
            .find(|&at| tokens.text(at) == "(" && tokens.text(at.wrapping_sub(1)) != "WITH");
        list.map_or(&[], |list| tokens.in_parentheses(list))
    }

    /// Reads all the clauses but the sources, and returns what the statement selects.
    fn columns(&mut self, verb: &str, clauses: &[Clause]) -> Vec<Column> {
        let (mut selected, mut inserted) = (Vec::new(), Vec::new());
        for &Clause { purpose, tokens } in clauses {
            match purpose {
                Purpose::Target => {
                    let list = self.find_target(verb, tokens);
                    if verb == "INSERT" {
                        inserted = self.inserted(list, tokens[0].line);
                    }
                }
                Purpose::InsertedColumns => {
                    inserted = self.inserted(tokens.in_parentheses(0), tokens[0].line)
                }
                Purpose::Selection | Purpose::Reading => {
                    let items =
                        tokens.comma_separated().into_iter().map(|item| self.selected(item)).collect();
                    if purpose == Purpose::Selection || verb != "SELECT" {
                        selected = items;
                    }
                }
                Purpose::Receivers => self.receivers(tokens, &selected),
                Purpose::JoinCondition => {
                    _ = self.expression(tokens.comma_separated()[0], UseRole::Test, None)
                }
                Purpose::Condition => _ = self.expression(tokens, UseRole::Test, None),
                Purpose::Assignments => {
                    tokens.comma_separated().into_iter().for_each(|it| self.assignment(it))
                }
                Purpose::Values => {
                    for row in tokens.comma_separated() {
                        self.values(row.in_parentheses(0), &inserted);
                    }
                }
                Purpose::Sources | Purpose::Ignored => {}
            }
        }
        selected
    }

    fn inserted(&mut self, list: &[Token], line: u32) -> Vec<Column> {
        if list.is_empty() || opens_query(list, 0) {
            self.set("*", line);
            self.statements(list);
            return Vec::new();
        }
        self.set_all(list)
    }

    fn set_all(&mut self, list: &[Token]) -> Vec<Column> {
        let set = |item: &[Token]| {
            Dotted::at(item, 0).map(|it| self.set(it.name, item[0].line)).unwrap_or_default()
        };
        list.comma_separated().into_iter().map(set).collect()
    }

    fn set(&mut self, name: &str, line: u32) -> Column {
        let Some(access) = self.target.map(|target| &mut self.sql.accesses[target]) else {
            return Column::default();
        };
        access.columns.push(ColumnUse { name: name.into(), role: UseRole::Set, line, inferred: false });
        Column { table: access.store.clone(), name: name.into() }
    }

    /// `column = value`, or `(columns) = (values)`.
    fn assignment(&mut self, tokens: &[Token]) {
        let Some(equals) = (0..tokens.len()).find(|&at| tokens.text(at) == "=") else { return };
        let value = tokens.tail(equals + 1);
        if tokens.text(0) == "(" {
            let columns = self.set_all(tokens.in_parentheses(0));
            let is_query = opens_query(value, 1);
            self.values(if is_query { value } else { value.in_parentheses(0) }, &columns);
        } else if tokens.text(0).starts_with(char::is_alphabetic) {
            let columns = self.set_all(&tokens[..equals]);
            self.values(value, &columns);
        }
    }

    /// One host structure may stand for all the columns, so lists of unequal length are not paired.
    fn values(&mut self, list: &[Token], columns: &[Column]) {
        let values = list.comma_separated();
        for (at, value) in values.iter().enumerate() {
            let column = columns.get(at).filter(|_| columns.len() == values.len()).cloned();
            self.expression(value, UseRole::Read, Some(column.unwrap_or_default()));
        }
    }

    fn receivers(&mut self, list: &[Token], columns: &[Column]) {
        let hosts = list.comma_separated();
        for (at, host) in hosts.iter().enumerate().filter(|(_, host)| host.text(0) == ":") {
            let column = columns.get(at).filter(|_| columns.len() == hosts.len()).cloned();
            self.host(host, 0, column.unwrap_or_default(), UseRole::Read);
        }
    }

    /// One item of a selection. Returns its column, if it is no more than that.
    fn selected(&mut self, item: &[Token]) -> Column {
        let mut start = item.skipping(0, &["BY", "DISTINCT", "ALL"]);
        if item.text(start) == "TOP" {
            start = item.skipping(item.after_parentheses(start + 1).max(start + 2), &["PERCENT"]);
        }
        let item = item.tail(start);
        if item.text(0) == "*" {
            return self.scopes.note("", "*", UseRole::Read, item[0].line, &mut self.sql.accesses);
        }
        let column = self.expression(item, UseRole::Read, None);
        let is_bare = Dotted::at(item, 0).is_some_and(|it| item.skipping(it.end, &["AS"]) + 1 >= item.len());
        if is_bare { column } else { Column::default() }
    }

    /// Notes the columns, subqueries and host variables of an expression, and returns its last column.
    /// `assigned` is the column that gets its value.
    fn expression(&mut self, tokens: &[Token], role: UseRole, assigned: Option<Column>) -> Column {
        let (mut last, mut at, mut is_in_when) = (Column::default(), 0, false);
        while at < tokens.len() {
            let mut next = at + 1;
            match keyword(tokens, at) {
                "(" if opens_query(tokens, at + 1) => {
                    let target = self.target;
                    self.statements(tokens.in_parentheses(at));
                    (self.target, next) = (target, tokens.after_parentheses(at));
                }
                // PostgreSQL's cast.
                ":" if tokens.text(at + 1) == ":" => next = at + 3,
                ":" => {
                    next = match assigned.clone().filter(|_| !is_in_when) {
                        Some(column) => self.host(tokens, at, column, UseRole::Set),
                        None => self.host(tokens, at, last.clone(), UseRole::Test),
                    };
                }
                "WHEN" | "THEN" => (last, is_in_when) = (Column::default(), tokens.text(at) == "WHEN"),
                "AND" | "OR" if tokens.text(at.wrapping_sub(3)) != "BETWEEN" => last = Column::default(),
                _ => {
                    if let Some(dotted) = Dotted::at(tokens, at) {
                        next = dotted.end;
                        if self.is_column(tokens, at, &dotted) {
                            let (role, line) =
                                (if is_in_when { UseRole::Test } else { role }, tokens[at].line);
                            last = self.scopes.note(
                                dotted.qualifier,
                                dotted.name,
                                role,
                                line,
                                &mut self.sql.accesses,
                            );
                        }
                    }
                }
            }
            at = next.max(at + 1);
        }
        last
    }

    fn is_column(&self, tokens: &[Token], at: usize, dotted: &Dotted) -> bool {
        let before = at.wrapping_sub(1);
        // A function, `DATE '2001-01-01'`, or the unit in `EXTRACT(YEAR FROM …)`.
        let introduces = tokens.text(dotted.end) == "("
            || tokens.of_kind(dotted.end, Kind::Literal).is_some()
            || tokens.text(before.wrapping_sub(1)) == "EXTRACT";
        // An alias, a type, or the unit in `3 DAYS`.
        let follows_value = name(tokens, before).is_some()
            || matches!(
                tokens.text(before),
                ")" | "AS" | "%" | "END" | "CURRENT" | "OF" | "COLLATE" | "NULLS"
            )
            || tokens.get(before).is_some_and(|token| matches!(token.kind, Kind::Literal | Kind::Number));
        let is_name = !dotted.qualifier.is_empty()
            || name(tokens, at)
                .is_some_and(|word| word.starts_with(char::is_alphabetic) && !self.variables.contains(word));
        is_name && !introduces && !follows_value
    }

    /// `at` is the position of its colon. Returns the position after it and its indicator variable.
    fn host(&mut self, tokens: &[Token], at: usize, column: Column, role: UseRole) -> usize {
        let Some(variable) = Dotted::at(tokens, at + 1) else { return at + 1 };
        let (name, line) = (variable.name.into(), tokens[at].line);
        self.sql.hosts.push(HostVariable { name, table: column.table, column: column.name, role, line });
        let indicator = tokens.skipping(variable.end, &["INDICATOR"]);
        let indicator = Dotted::at(tokens, indicator + 1).filter(|_| tokens.text(indicator) == ":");
        indicator.map_or(variable.end, |indicator| indicator.end)
    }
}
