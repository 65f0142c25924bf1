//! SQL's own words, and the names that are the user's.

use crate::readers::token::{Keywords, Token, Tokens};

static RESERVED: Keywords = Keywords::new(|| {
    "ALL ALTER AND ANY AS ASC AVG BEGIN BETWEEN BOTH BY CALL CASE CAST CHAR CHECK CLOSE COALESCE COLLATE COMMIT
     CONSTRAINT COUNT CREATE CROSS CURRENT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER CURSOR
     DECIMAL DECLARE DEFAULT DELETE DESC DISTINCT ELSE END ESCAPE EXCEPT EXISTS FALSE FETCH FINAL FIRST FOR
     FOREIGN FROM FULL GROUP HAVING HOLD ILIKE IN INNER INSERT INTEGER INTERSECT INTERVAL INTO IS JOIN LATERAL
     LEADING LEFT LIKE LIMIT MAX MERGE MIN NATURAL NEXT NOT NULL NULLS OF ON ONLY OPEN OPTIMIZE OR ORDER OUTER
     OVER PARTITION PRIMARY PRIOR REFERENCES RIGHT ROLLBACK ROW ROWNUM ROWS SELECT SET SMALLINT SUM SYSDATE
     SYSTIMESTAMP TABLE THEN TOP TRAILING TRUE UNION UNIQUE UPDATE UR USING VALUES VARCHAR WHEN WHENEVER WHERE
     WITH"
        .split_whitespace()
        .collect()
});

/// The user's own word at this position.
pub fn name(tokens: &[Token], at: usize) -> Option<&str> {
    tokens.word(at).filter(|word| !RESERVED.contains(word))
}

/// The last part of a name such as `SCHEMA.LOAN`, and the position after it. Schemas differ from
/// one system to the next, so tables are matched without them.
pub fn unqualified(tokens: &[Token], at: usize) -> Option<(&str, usize)> {
    Dotted::at(tokens, at).map(|dotted| (dotted.name, dotted.end))
}

/// A name of one or more parts.
pub struct Dotted<'a> {
    /// The part before the last, or `""`.
    pub qualifier: &'a str,
    /// The last part, which may be `*`.
    pub name: &'a str,
    /// The position after it.
    pub end: usize,
}

impl<'a> Dotted<'a> {
    pub fn at(tokens: &'a [Token], at: usize) -> Option<Self> {
        let mut dotted = Self { qualifier: "", name: tokens.word(at)?, end: at + 1 };
        while tokens.text(dotted.end) == "." {
            // SQL Server leaves the schema out of `BANK..LOAN`.
            let next = tokens.skipping(dotted.end, &["."]);
            let Some(name) = tokens.word(next).or((tokens.text(next) == "*").then_some("*")) else { break };
            dotted = Self { qualifier: dotted.name, name, end: next + 1 };
        }
        Some(dotted)
    }

    /// Its last two parts.
    pub fn text(&self) -> compact_str::CompactString {
        match self.qualifier {
            "" => self.name.into(),
            qualifier => compact_str::format_compact!("{qualifier}.{}", self.name),
        }
    }
}

/// Whether a string's text opens as a statement does. Sentences start with one capital, and SQL with
/// all or none.
pub fn opens_statement(text: &str) -> bool {
    let mut words = text.trim_start_matches(['{', '?', '=', '(', ' ', '\n', '\t']).split_ascii_whitespace();
    let Some(verb) = words.next().filter(|verb| verb.len() <= "truncate".len()) else { return false };
    let next = words.next().unwrap_or_default();
    let is_sentence = verb.contains(char::is_uppercase) && verb.contains(char::is_lowercase);
    !is_sentence
        && match verb.to_ascii_lowercase().as_str() {
            "select" | "insert" | "update" | "delete" | "merge" => text.trim_start().len() > verb.len(),
            "replace" => next.eq_ignore_ascii_case("into"),
            "truncate" => next.eq_ignore_ascii_case("table"),
            "with" => next.contains('(') || words.take(3).any(|word| word.eq_ignore_ascii_case("as")),
            "call" | "exec" | "execute" | "begin" => !next.is_empty(),
            _ => false,
        }
}
