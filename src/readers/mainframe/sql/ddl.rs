//! `CREATE TABLE`, `CREATE VIEW`, and the comments, labels and keys that go with them.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::facts::{ClueKind, ComponentKind, DataItem, Lines, Member};
use crate::readers::mainframe::builder::ComponentBuilder;
use crate::readers::mainframe::comments::{Comments, sentence};
use crate::readers::mainframe::facts::Target;
use crate::readers::sql::words::{name, unqualified};
use crate::readers::sql::{Cursors, read_tokens};
use crate::readers::token::{Kind, Token, Tokens};

pub struct Schema<'a> {
    comments: &'a Comments,
    pub tables: Vec<ComponentBuilder>,
    by_name: FxHashMap<CompactString, usize>,
    /// Each column's member number, by table and name.
    columns: FxHashMap<(usize, CompactString), u32>,
    /// What statements say of tables that are defined elsewhere. It is kept only for a file that
    /// defines no table and no routine.
    pub loose: ComponentBuilder,
}

/// The columns of a program's `DECLARE name TABLE (…)`, if that is what the statement is.
pub fn declared_columns(tokens: &[Token], builder: &mut ComponentBuilder) -> Option<Vec<CompactString>> {
    let (table, after) = unqualified(tokens, 1)
        .filter(|&(_, after)| tokens.text(0) == "DECLARE" && tokens.text(after) == "TABLE")?;
    builder.refer_to(Target::Table, table, tokens[0].line);
    builder.mention(table);
    let columns = tokens.in_parentheses(after + 1).comma_separated().into_iter().filter_map(|it| it.word(0));
    Some(columns.inspect(|column| builder.mention(column)).map(Into::into).collect())
}

pub fn span(tokens: &[Token]) -> Lines {
    let line = |token: Option<&Token>| token.map_or(1, |token| token.line);
    Lines { start: line(tokens.first()), end: line(tokens.last()) }
}

impl<'a> Schema<'a> {
    pub fn new(comments: &'a Comments, loose: ComponentBuilder) -> Self {
        Self {
            comments,
            tables: Vec::new(),
            by_name: FxHashMap::default(),
            columns: FxHashMap::default(),
            loose,
        }
    }

    pub fn read(&mut self, statement: &[Token]) {
        match statement.text(0) {
            "CREATE" => self.create(statement),
            "ALTER" if statement.text(1) == "TABLE" => self.alter(statement),
            "COMMENT" | "LABEL" => self.describe(statement),
            _ => None,
        };
    }

    fn create(&mut self, tokens: &[Token]) -> Option<()> {
        let kind = (1..6).find(|&at| matches!(tokens.text(at), "TABLE" | "VIEW" | "INDEX"))?;
        if tokens.text(kind) == "INDEX" {
            let on = (kind..tokens.len()).find(|&at| tokens.text(at) == "ON")?;
            return self.table(unqualified(tokens, on + 1)?.0, tokens[0].line).map(drop);
        }
        // A script may leave a placeholder such as `<SCHEMA>.` before the name.
        let head = (kind..tokens.len()).find(|&at| matches!(tokens.text(at), "(" | "AS" | "LIKE" | ";"))?;
        let table = tokens.word(head - 1).filter(|table| head - 1 > kind && !table.starts_with('#'))?;
        let number = *self.by_name.entry(table.into()).or_insert(self.tables.len());
        if number == self.tables.len() {
            let mut builder = ComponentBuilder::new(table.into(), ComponentKind::Table, span(tokens));
            builder.declared.doc = self.comments.above(tokens[0].line);
            builder.define(Target::Table, table);
            builder.mention(table);
            self.tables.push(builder);
        }
        for definition in tokens.in_parentheses(head).comma_separated() {
            self.add_column(number, definition);
        }
        let options = tokens.tail(tokens.after_parentheses(head));
        if let Some(comment) = inline_comment(options) {
            self.tables[number].declared.doc = comment;
        }
        for source in read_tokens(options, &mut Cursors::default()).accesses {
            self.tables[number].refer_to(Target::Table, &source.store, source.place.line);
        }
        self.add_foreign_keys(number, tokens);
        Some(())
    }

    fn alter(&mut self, tokens: &[Token]) -> Option<()> {
        let (table, after) = unqualified(tokens, tokens.skipping(2, &["ONLY", "IF", "EXISTS"]))?;
        let number = self.table(table, tokens[0].line)?;
        // DB2 puts no comma between two changes, and T-SQL no second ADD.
        let mut is_adding = false;
        for item in tokens.tail(tokens.skipping(after, &["WITH", "CHECK", "NOCHECK"])).comma_separated() {
            for change in item.chunk_by(|_, next| next.kind != Kind::Word || next.text != "ADD") {
                let is_other =
                    matches!(change.text(0), "DROP" | "ALTER" | "MODIFY" | "CHANGE" | "RENAME" | "SET");
                is_adding = change.text(0) == "ADD" || is_adding && !is_other && change.word(1).is_some();
                let added = change.tail(change.skipping(0, &["ADD", "COLUMN", "IF", "NOT", "EXISTS"]));
                // Oracle adds a list in parentheses.
                let list = if added.text(0) == "(" { added.in_parentheses(0) } else { added };
                for definition in list.comma_separated().into_iter().filter(|_| is_adding) {
                    self.add_column(number, definition);
                }
            }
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

    /// A constraint of the table, `CHECK (column IN (…))`, gives that column its allowed values.
    fn add_check(&mut self, table: usize, tokens: &[Token]) {
        let column = list_of_values(tokens)
            .filter(|&at| tokens.text(at.wrapping_sub(2)) == "(")
            .map(|at| tokens.text(at - 1));
        let is_whole =
            list_of_values(tokens).is_some_and(|at| tokens.text(tokens.after_parentheses(at + 1)) == ")");
        if let Some(&member) =
            column.filter(|_| is_whole).and_then(|column| self.columns.get(&(table, column.into())))
            && let Some(data) = &mut self.tables[table].member(member).data
        {
            data.values = allowed_values(tokens);
        }
    }

    fn add_column(&mut self, table: usize, tokens: &[Token]) {
        let Some(column) = column_name(tokens) else { return self.add_check(table, tokens) };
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
        let builder = &mut self.tables[table];
        let lines = span(tokens);
        let is_below_header = lines.start > builder.declared.lines.start;
        let remark = || if is_below_header { self.comments.remark(lines) } else { String::new() };
        builder.mention(column);
        let member = builder.add_member(Member {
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

/// The name that a definition starts with, unless it defines a key, a period or the like.
fn column_name(tokens: &[Token]) -> Option<&str> {
    let (first, second) = (tokens.word(0)?, tokens.text(1));
    let has_list =
        |at: usize| tokens.text(at) == "(" && tokens.word(at + 1).is_some_and(|word| word != "MAX");
    let is_other = match first {
        "KEY" | "INDEX" | "FULLTEXT" | "SPATIAL" | "EXCLUDE" => {
            second == "("
                || has_list(2)
                || matches!(second, "KEY" | "INDEX" | "USING" | "CLUSTERED" | "NONCLUSTERED")
        }
        "PERIOD" => matches!(second, "FOR" | "SYSTEM_TIME" | "BUSINESS_TIME"),
        "RESTRICT" | "VERSIONING" | "SYSTEM" | "CLONE" | "MATERIALIZED" | "SUPPLEMENTAL" | "ORGANIZE" => {
            matches!(second, "ON" | "USE" | "VERSIONING" | "QUERY" | "LOG" | "BY")
                || first == "CLONE" && tokens.len() == 2
        }
        "CONSTRAINT" | "PRIMARY" | "FOREIGN" | "UNIQUE" | "CHECK" | "LIKE" | "PARTITION" | "DEFAULT" => true,
        _ => false,
    };
    // A quoted name may be a word of SQL, as in `"ORDER" INT`.
    name(tokens, 0).or(tokens.word(1).map(|_| first)).filter(|_| !is_other)
}

fn column_type(tokens: &[Token]) -> CompactString {
    let start = usize::from(matches!(tokens.text(0), "LONG" | "NATIONAL") && tokens.text(1).contains("CHAR"));
    let words = tokens.skipping(start + 1, &["VARYING", "PRECISION"]).min(tokens.len());
    let mut text = CompactString::from(sentence((0..words).filter_map(|at| tokens.word(at))));
    let end = tokens.after_parentheses(words);
    if text != "ENUM" {
        for at in words..end {
            text.extend([
                if at > words && tokens.word(at).is_some() && tokens.text(at - 1) != "(" { " " } else { "" },
                tokens.text(at),
            ]);
        }
    }
    if let Some(zone) = (end + 2..end + 4).find(|&at| tokens.text(at) == "ZONE") {
        text.extend((end..=zone).flat_map(|at| [" ", tokens.text(at)]));
    }
    text
}

/// The position of the `IN` of `CHECK (… IN (…))`, or of `ENUM`.
fn list_of_values(tokens: &[Token]) -> Option<usize> {
    let is_list = |&at: &usize| matches!(tokens.text(at), "IN" | "ENUM") && tokens.text(at - 1) != "NOT";
    (1..tokens.len()).find(is_list)
}

fn allowed_values(tokens: &[Token]) -> Vec<String> {
    let list = list_of_values(tokens).map_or(&[][..], |at| tokens.in_parentheses(at + 1));
    let spelled = |value: &[Token]| {
        value
            .iter()
            .filter(|token| token.kind != Kind::Word)
            .map(|token| token.spelled().to_string())
            .collect()
    };
    list.comma_separated().into_iter().map(spelled).filter(|value: &String| !value.is_empty()).collect()
}

/// MySQL's `COMMENT 'text'`.
fn inline_comment(tokens: &[Token]) -> Option<String> {
    let at = (0..tokens.len()).rfind(|&at| tokens.text(at) == "COMMENT")?;
    tokens.of_kind(tokens.skipping(at + 1, &["="]), Kind::Literal).map(|text| sentence([text]))
}
