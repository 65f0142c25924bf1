//! `CREATE TABLE`, `CREATE VIEW`, and the comments, labels and keys that go with them.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::{lexer, name, statement, unqualified};
use crate::facts::{ClueKind, ComponentKind, DataItem, Lines, Member, MemberKind};
use crate::readers::mainframe::comments::{Comments, sentence};
use crate::readers::mainframe::draft::{self, Draft, File};
use crate::readers::mainframe::facts::Target;
use crate::readers::mainframe::token::{Kind, Token, Tokens};
use crate::readers::mainframe::{Scanned, without_sequence_number};

struct Schema<'a> {
    comments: &'a Comments,
    tables: Vec<Draft>,
    by_name: FxHashMap<CompactString, usize>,
    /// Each column's member number, by table and name.
    columns: FxHashMap<(usize, CompactString), u32>,
    /// What statements say of tables that are defined elsewhere.
    loose: Draft,
}

pub fn scan(file: &File) -> Scanned {
    let (tokens, comments) = lexer::tokens((1..).zip(file.text.lines().map(without_sequence_number)));
    let Schema { mut tables, mut loose, .. } =
        Schema::read(&tokens, &comments, file.draft(ComponentKind::File));
    let header = comments.purpose(1, tokens.first().map_or(1, |token| token.line), &file.member);
    match tables.as_mut_slice() {
        [] => {
            loose.declared.doc = header;
            tables.push(loose);
        }
        [only] if only.declared.doc.is_empty() => only.declared.doc = header,
        _ => {}
    }
    draft::finish(tables, &comments)
}

/// Adds the tables that a job creates in its input to that job, as members.
pub fn read_input(input: &[(u32, &str)], job: &mut Draft) {
    let (tokens, comments) = lexer::tokens(input.iter().copied());
    for Draft { declared, .. } in Schema::read(&tokens, &comments, Draft::default()).tables {
        job.define(Target::Table, &declared.name);
        job.mention(&declared.name);
        let (name, lines, doc) = (declared.name, declared.lines, declared.doc);
        let parent = Some(job.add_member(Member {
            name,
            kind: MemberKind::Type,
            lines,
            doc,
            is_stored: true,
            ..Member::default()
        }));
        for column in declared.members {
            job.mention(&column.name);
            job.add_member(Member { parent, ..column });
        }
    }
}

/// The columns of a program's `DECLARE name TABLE (…)`, if that is what the statement is.
pub fn declared_columns(tokens: &[Token], draft: &mut Draft) -> Option<Vec<CompactString>> {
    let (table, after) = unqualified(tokens, 1)
        .filter(|&(_, after)| tokens.text(0) == "DECLARE" && tokens.text(after) == "TABLE")?;
    draft.refer_to(Target::Table, table, tokens[0].line);
    draft.mention(table);
    let columns = tokens.in_parentheses(after + 1).comma_separated().into_iter().filter_map(|it| it.word(0));
    Some(columns.inspect(|column| draft.mention(column)).map(Into::into).collect())
}

/// Scripts end their statements in many ways, so a line that starts a new one ends the last too.
fn statements(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let starts_statement = |last: &Token, next: &Token| {
        last.line < next.line && next.kind == Kind::Word && next.text == "CREATE"
            || last.kind == Kind::Symbol && last.text == ";"
    };
    tokens.chunk_by(move |last, next| !starts_statement(last, next))
}

fn span(tokens: &[Token]) -> Lines {
    let line = |token: Option<&Token>| token.map_or(1, |token| token.line);
    Lines { start: line(tokens.first()), end: line(tokens.last()) }
}

impl<'a> Schema<'a> {
    fn read(tokens: &[Token], comments: &'a Comments, loose: Draft) -> Self {
        let mut schema = Self {
            comments,
            tables: Vec::new(),
            by_name: FxHashMap::default(),
            columns: FxHashMap::default(),
            loose,
        };
        for statement in statements(tokens) {
            match statement.text(0) {
                "CREATE" => schema.create(statement),
                "ALTER" if statement.text(1) == "TABLE" => schema.alter(statement),
                "COMMENT" | "LABEL" => schema.describe(statement),
                _ => None,
            };
        }
        schema
    }

    fn create(&mut self, tokens: &[Token]) -> Option<()> {
        let kind = (1..6).find(|&at| matches!(tokens.text(at), "TABLE" | "VIEW" | "INDEX"))?;
        if tokens.text(kind) == "INDEX" {
            let on = (kind..tokens.len()).find(|&at| tokens.text(at) == "ON")?;
            return self.table(unqualified(tokens, on + 1)?.0, tokens[0].line).map(drop);
        }
        // A script may leave a placeholder such as `<SCHEMA>.` before the name.
        let head = (kind..tokens.len()).find(|&at| matches!(tokens.text(at), "(" | "AS" | "LIKE" | ";"))?;
        let table = tokens.word(head - 1).filter(|_| head - 1 > kind)?;
        let number = *self.by_name.entry(table.into()).or_insert(self.tables.len());
        if number == self.tables.len() {
            let mut draft = Draft::new(table.into(), ComponentKind::Table, span(tokens));
            draft.declared.doc = self.comments.above(tokens[0].line);
            draft.define(Target::Table, table);
            draft.mention(table);
            self.tables.push(draft);
        }
        for definition in tokens.in_parentheses(head).comma_separated() {
            self.add_column(number, definition);
        }
        let options = tokens.tail(tokens.after_parentheses(head));
        if let Some(comment) = inline_comment(options) {
            self.tables[number].declared.doc = comment;
        }
        for (source, _, line) in statement::tables(options) {
            self.tables[number].refer_to(Target::Table, source, line);
        }
        self.add_foreign_keys(number, tokens);
        Some(())
    }

    fn alter(&mut self, tokens: &[Token]) -> Option<()> {
        let (table, after) = unqualified(tokens, tokens.skipping(2, &["ONLY", "IF", "EXISTS"]))?;
        let number = self.table(table, tokens[0].line)?;
        for change in
            tokens.tail(after).comma_separated().into_iter().filter(|change| change.text(0) == "ADD")
        {
            self.add_column(number, change.tail(change.skipping(1, &["COLUMN"])));
        }
        self.add_foreign_keys(number, tokens);
        Some(())
    }

    /// `COMMENT ON TABLE t IS '…'`, `… ON COLUMN t.c IS '…'` and `… ON t (c IS '…', …)`; `LABEL` alike.
    fn describe(&mut self, tokens: &[Token]) -> Option<()> {
        let (name, after) = unqualified(tokens, tokens.skipping(2, &["TABLE", "VIEW", "COLUMN"]))?;
        let is_label = tokens.text(0) == "LABEL";
        if tokens.text(2) == "COLUMN" {
            let table = self.table(tokens.word(after.checked_sub(3)?)?, tokens[0].line)?;
            return self.describe_column(table, tokens.tail(after - 1), is_label);
        }
        let table = self.table(name, tokens[0].line)?;
        for column in tokens.in_parentheses(after).comma_separated() {
            self.describe_column(table, column, is_label);
        }
        self.tables[table].declared.doc = sentence(
            tokens
                .of_kind(after + 1, Kind::Literal)
                .filter(|_| tokens.text(after) == "IS")
                .map(|text| [text])?,
        );
        Some(())
    }

    /// `tokens` are `column IS 'text'`.
    fn describe_column(&mut self, table: usize, tokens: &[Token], is_label: bool) -> Option<()> {
        let (column, text) = (tokens.word(0)?, sentence([tokens.of_kind(2, Kind::Literal)?]));
        if is_label {
            self.tables[table].clue(column, ClueKind::Label, &text, tokens[0].line);
        } else {
            let member = *self.columns.get(&(table, column.into()))?;
            self.tables[table].member(member).doc = text;
        }
        Some(())
    }

    /// The number of a table of this file. Any other is noted as a reference.
    fn table(&mut self, name: &str, line: u32) -> Option<usize> {
        let number = self.by_name.get(name).copied();
        if number.is_none() {
            self.loose.refer_to(Target::Table, name, line);
            self.loose.mention(name);
        }
        number
    }

    fn add_foreign_keys(&mut self, table: usize, tokens: &[Token]) {
        for at in (0..tokens.len()).filter(|&at| tokens.text(at) == "REFERENCES") {
            if let Some((other, _)) = unqualified(tokens, at + 1) {
                self.tables[table].refer_to(Target::Table, other, tokens[at].line);
                self.tables[table].mention(other);
            }
        }
    }

    fn add_column(&mut self, table: usize, tokens: &[Token]) {
        let is_index = matches!(tokens.text(0), "KEY" | "INDEX" | "FULLTEXT")
            && (tokens.text(1) == "(" || tokens.text(2) == "(" && tokens.word(3).is_some());
        let Some(column) = name(tokens, 0).filter(|_| !is_index) else { return };
        if self.columns.contains_key(&(table, column.into())) {
            return;
        }
        let has = |first, second| {
            (1..tokens.len()).any(|at| tokens.text(at) == first && tokens.text(at + 1) == second)
        };
        let data = DataItem {
            usage: if has("NOT", "NULL") || has("PRIMARY", "KEY") { "NOT NULL" } else { "" }.into(),
            values: allowed_values(tokens),
            ..DataItem::default()
        };
        let draft = &mut self.tables[table];
        let lines = span(tokens);
        let is_below_header = lines.start > draft.declared.lines.start;
        let remark = || if is_below_header { self.comments.remark(lines) } else { String::new() };
        draft.mention(column);
        let member = draft.add_member(Member {
            name: column.into(),
            lines,
            type_name: column_type(tokens.tail(1)),
            doc: inline_comment(tokens).unwrap_or_else(remark),
            is_stored: true,
            data: Some(Box::new(data)),
            ..Member::default()
        });
        self.columns.insert((table, column.into()), member);
    }
}

fn column_type(tokens: &[Token]) -> CompactString {
    let words = tokens.skipping(1, &["VARYING", "PRECISION"]).min(tokens.len());
    let mut text = CompactString::from(sentence((0..words).filter_map(|at| tokens.word(at))));
    if text != "ENUM" {
        text.extend((words..tokens.after_parentheses(words)).map(|at| tokens.text(at)));
    }
    text
}

/// The list of `CHECK (… IN (…))` or of `ENUM(…)`.
fn allowed_values(tokens: &[Token]) -> Vec<String> {
    let list = (1..tokens.len())
        .find(|&at| matches!(tokens.text(at), "IN" | "ENUM") && tokens.text(at - 1) != "NOT");
    let values = list.map_or(&[][..], |at| tokens.in_parentheses(at + 1)).iter();
    values
        .filter(|token| matches!(token.kind, Kind::Literal | Kind::Number))
        .map(|it| it.spelled().into())
        .collect()
}

/// MySQL's `COMMENT 'text'`.
fn inline_comment(tokens: &[Token]) -> Option<String> {
    let at = (0..tokens.len()).rfind(|&at| tokens.text(at) == "COMMENT")?;
    tokens.of_kind(tokens.skipping(at + 1, &["="]), Kind::Literal).map(|text| sentence([text]))
}
