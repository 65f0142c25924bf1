//! Nothing marks the end of a statement, so its operands run up to the next verb, label or assignment.

use super::operands::is_variable;
use super::procedure::Reader;
use super::reserved::is_block_end;
use crate::readers::mainframe::token::{Keywords, Tokens};

/// The words that start a statement wherever they stand.
static VERBS: Keywords = Keywords::new(|| {
    "ACCEPT ADD ASSIGN BACKOUT CALL CALLNAT COMPRESS COMPUTE DECIDE DEFINE DISPLAY DIVIDE DOWNLOAD EJECT END ESCAPE EXAMINE
     EXPAND FETCH FIND GET HISTOGRAM IF IGNORE INCLUDE INPUT MOVE MULTIPLY NEWPAGE PERFORM PRINT READ REDUCE REINPUT
     REJECT RESET RESIZE SEPARATE STOP STORE SUBTRACT TERMINATE UPLOAD WRITE"
        .split_whitespace()
        .collect()
});

/// Those that are also parts of other statements, so that they start one only at the start of a line.
static LINE_VERBS: Keywords = Keywords::new(|| {
    "AT BEFORE CLOSE COMMIT DELETE FOR FORMAT INSERT LIMIT ON OPTIONS REDEFINE RELEASE REPEAT ROLLBACK RUN SELECT SET
     SKIP SORT STACK UNTIL UPDATE WHILE"
        .split_whitespace()
        .collect()
});

impl Reader<'_> {
    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.line(at - 1) < self.line(at)
    }

    pub fn is_label(&self, at: usize) -> bool {
        let next = self.tokens.text(at + 2);
        self.tokens.text(at + 1) == "."
            && self.tokens.word(at).is_some()
            && self.starts_line(at)
            && (VERBS.contains(next) || LINE_VERBS.contains(next) || self.starts_line(at + 2))
    }

    /// The position of the `:=`, if an assignment starts here.
    pub fn assignment_sign(&self, at: usize) -> Option<usize> {
        /// An index is short, so one that is never closed is not searched to the end.
        const LONGEST_INDEX: usize = 40;
        let tokens = &self.tokens[..self.tokens.len().min(at + LONGEST_INDEX)];
        tokens.word(at).filter(|word| is_variable(word) || word.starts_with('*'))?;
        let sign = tokens.after_parentheses(if tokens.text(at + 1) == "." { at + 3 } else { at + 1 });
        (tokens.text(sign) == ":=").then_some(sign)
    }

    /// Whether the word here belongs to a statement around the current one.
    pub fn closes(&self, at: usize) -> bool {
        match self.tokens.text(at) {
            "ELSE" | "WHEN" | "NONE" | "VALUE" | "LOOP" | "DOEND" => true,
            "ANY" | "ALL" | "VALUES" | "RETURN" => self.starts_line(at),
            word => is_block_end(word),
        }
    }

    pub fn operands_end(&self, verb: &str, start: usize) -> usize {
        let tokens = self.tokens;
        let is_sql = matches!(verb, "SELECT" | "INSERT" | "UPDATE" | "DELETE");
        let ends = |&at: &usize| {
            let (word, previous) = (tokens.text(at), tokens.text(at.wrapping_sub(1)));
            let is_own = match word {
                _ if previous == "." && !self.starts_line(at) => true,
                "VALUE" => matches!(verb, "DECIDE" | "HISTOGRAM") && (!self.starts_line(at) || at == start),
                "END" => previous == "AT",
                "IF" => matches!(previous, "ACCEPT" | "REJECT"),
                "FOR" | "DELETE" => {
                    verb == "EXAMINE" && (word == "DELETE" || at < start + 6) || previous == "DECIDE"
                }
                "SET" | "VALUES" | "ON" => is_sql,
                "SELECT" => verb == "INSERT" || previous == "(",
                _ => false,
            };
            let is_verb = VERBS.contains(word)
                || LINE_VERBS.contains(word) && (self.starts_line(at) || matches!(previous, "THEN" | "ELSE"));
            let is_target = previous != "."
                && !(at == start && matches!(verb, "COMPUTE" | "FOR" | "ASSIGN") && previous != ":="
                    || previous == "ROUNDED");
            !is_own
                && (is_verb
                    || matches!(word, "THEN" | "DO")
                    || self.closes(at)
                    || self.is_label(at)
                    || is_target && previous != ":=" && self.assignment_sign(at).is_some())
        };
        (start..tokens.len()).find(ends).unwrap_or(tokens.len())
    }
}
