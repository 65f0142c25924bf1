//! Where a statement's clauses start, and where it ends. T-SQL needs no semicolons, so a word that
//! can only start another statement ends this one.

use crate::readers::token::{Keywords, Kind, Token, Tokens};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// What a `SELECT` gives.
    Selection,
    /// The table that is changed.
    Target,
    /// The tables that are read.
    Sources,
    /// The variables that receive the selection.
    Receivers,
    /// The `ON` of a join, after which more sources may follow.
    JoinCondition,
    Condition,
    /// `ORDER BY`, `GROUP BY` and `RETURNING`.
    Reading,
    Assignments,
    /// The list of columns after the `INSERT` in a `MERGE`.
    InsertedColumns,
    Values,
    Ignored,
}

pub struct Clause<'a> {
    pub purpose: Purpose,
    /// Without its keyword.
    pub tokens: &'a [Token],
}

static STARTS_ANOTHER: Keywords = Keywords::new(|| {
    "SELECT INSERT UPDATE DELETE MERGE TRUNCATE WITH UNION EXCEPT INTERSECT MINUS SET BEGIN END IF ELSE ELSIF
     ELSEIF WHILE LOOP DECLARE RETURN EXEC EXECUTE CALL GO GOTO PRINT COMMIT ROLLBACK OPEN CLOSE FETCH CREATE
     ALTER DROP RAISERROR THROW DEALLOCATE BREAK CONTINUE"
        .split_whitespace()
        .collect()
});

/// The word here, unless it is part of a dotted name or a variable.
pub fn keyword(tokens: &[Token], at: usize) -> &str {
    let is_name = matches!(tokens.text(at.wrapping_sub(1)), "." | ":") || tokens.text(at + 1) == ".";
    if is_name && tokens.word(at).is_some() { "" } else { tokens.text(at) }
}

/// The clauses of the statement whose `verb` stands just before `tokens`, and its length.
pub fn split<'a>(verb: &str, tokens: &'a [Token]) -> (Vec<Clause<'a>>, usize) {
    let mut purpose = match verb {
        "SELECT" => Purpose::Selection,
        "FROM" => Purpose::Sources,
        _ => Purpose::Target,
    };
    let (mut clauses, mut start, mut at, mut open_cases) = (Vec::<Clause>::new(), 0, 0, 0);
    let mut has_assignments = false;
    while at < tokens.len() {
        let word = keyword(tokens, at);
        match word {
            ")" | ";" => break,
            "CASE" => open_cases += 1,
            "END" if open_cases > 0 => open_cases -= 1,
            _ if open_cases > 0 || tokens[at].kind != Kind::Word => {}
            _ => match opened_by(verb, purpose, has_assignments, tokens, at) {
                Some(next) => {
                    clauses.push(Clause { purpose, tokens: &tokens[start..at] });
                    has_assignments |= next == Purpose::Assignments;
                    (purpose, start) = (next, at + 1);
                }
                None if starts_another(tokens, at) => break,
                None => {}
            },
        }
        at = tokens.after_parentheses(at).max(at + 1);
    }
    clauses.push(Clause { purpose, tokens: &tokens[start..at] });
    clauses.retain(|clause| !clause.tokens.is_empty());
    (clauses, at)
}

/// The clause that the word here opens, within one for the `current` purpose.
fn opened_by(
    verb: &str,
    current: Purpose,
    has_assignments: bool,
    tokens: &[Token],
    at: usize,
) -> Option<Purpose> {
    use Purpose::*;
    let (before, next) = (tokens.text(at.wrapping_sub(1)), tokens.text(at + 1));
    Some(match keyword(tokens, at) {
        "FROM" if before == "DISTINCT" => return None,
        "FROM" if verb == "DELETE" && at == 0 => Target,
        "FROM" | "JOIN" | "APPLY" => Sources,
        "USING" if next == "(" && !opens_query(tokens, at + 2) && verb != "MERGE" => Condition,
        "USING" => Sources,
        "INTO" if verb == "SELECT" || current == Reading => Receivers,
        "INTO" => Target,
        "ON" if matches!(next, "DUPLICATE" | "CONFLICT") => Ignored,
        "ON" => JoinCondition,
        "WHERE" | "HAVING" => Condition,
        "CONNECT" if next == "BY" => Condition,
        "ORDER" | "GROUP" if next == "BY" => Reading,
        "WHEN" if verb == "MERGE" => Ignored,
        "AND" if before == "MATCHED" => Condition,
        "INSERT" if before == "THEN" => InsertedColumns,
        "UPDATE" if before == "KEY" => Assignments,
        "UPDATE" | "DELETE" if matches!(before, "THEN" | "DO" | "FOR") => Ignored,
        "SET"
            if before == "UPDATE"
                || !has_assignments && (verb == "UPDATE" || verb == "INSERT" && current == Target) =>
        {
            Assignments
        }
        "VALUES" => Values,
        _ if expects_operand(tokens, at) || matches!(next, "=" | ",") => return None,
        "RETURNING" | "OUTPUT" if verb != "SELECT" => Reading,
        "START" if next == "WITH" => Condition,
        "FETCH" if matches!(next, "FIRST" | "NEXT") && tokens.text(at + 2) != "FROM" => Ignored,
        "FOR" | "LIMIT" | "OFFSET" | "OPTIMIZE" | "OPTION" | "WINDOW" => Ignored,
        _ => return None,
    })
}

fn starts_another(tokens: &[Token], at: usize) -> bool {
    let word = keyword(tokens, at);
    let (before, next) = (tokens.text(at.wrapping_sub(1)), tokens.text(at + 1));
    let is_hint = word == "WITH" && (matches!(next, "(" | "TIES") || before == "START");
    STARTS_ANOTHER.contains(word)
        && !is_hint
        && next != "="
        && (word == "SELECT" || !expects_operand(tokens, at))
}

/// Whether only a name or a value can stand here, so that a word such as `OPEN` is a column.
fn expects_operand(tokens: &[Token], at: usize) -> bool {
    let Some(before) = tokens.get(at.wrapping_sub(1)) else { return true };
    match before.kind {
        Kind::Symbol => !matches!(&*before.text, ")" | "*" | "?" | "}"),
        Kind::Word => {
            matches!(
                &*before.text,
                "WHERE" | "AND" | "OR" | "SET" | "FROM" | "JOIN" | "INTO" | "ON" | "BY" | "AS"
            )
        }
        _ => false,
    }
}

/// Whether a statement starts here, just inside parentheses.
pub fn opens_query(tokens: &[Token], at: usize) -> bool {
    matches!(tokens.text(at), "SELECT" | "WITH" | "INSERT" | "UPDATE" | "DELETE" | "MERGE")
        && tokens.text(at + 1) != "("
        || tokens.text(at) == "SELECT"
}
