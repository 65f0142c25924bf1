//! SQL: tables and views in DDL, and the statements that programs embed.

mod ddl;
mod lexer;
mod statement;

pub use ddl::{declared_columns, read_input, scan};
pub use statement::{Cursors, read_statement, tables};

use super::token::{Keywords, Token, Tokens};

static RESERVED: Keywords = Keywords::new(|| {
    "ALL ALTER AND AS ASC AVG BEGIN BETWEEN BY CALL CASE CAST CHAR CHECK CLOSE COALESCE COMMIT CONSTRAINT COUNT
     CREATE CROSS CURRENT CURSOR DECIMAL DECLARE DEFAULT DELETE DESC DISTINCT ELSE END EXCEPT EXISTS FETCH FINAL
     FIRST FOR FOREIGN FROM FULL GROUP HAVING HOLD IN INNER INSERT INTEGER INTERSECT INTO IS JOIN LATERAL LEFT
     LIKE LIMIT MAX MERGE MIN NEXT NOT NULL OF ON ONLY OPEN OPTIMIZE OR ORDER OUTER PRIMARY REFERENCES RIGHT
     ROLLBACK ROW ROWS SELECT SET SMALLINT SUM TABLE THEN UNION UNIQUE UPDATE UR USING VALUES VARCHAR WHEN
     WHENEVER WHERE WITH"
        .split_whitespace()
        .collect()
});

/// The user's own word at this position.
fn name(tokens: &[Token], at: usize) -> Option<&str> {
    tokens.word(at).filter(|word| !RESERVED.contains(word))
}

/// The last part of a name such as `SCHEMA.LOAN`, and the position after it. Schemas differ from
/// one system to the next, so tables are matched without them.
fn unqualified(tokens: &[Token], mut at: usize) -> Option<(&str, usize)> {
    while tokens.text(at + 1) == "." && tokens.word(at + 2).is_some() {
        at += 2;
    }
    Some((tokens.word(at)?, at + 1))
}
