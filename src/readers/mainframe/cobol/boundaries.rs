//! Where a statement starts, and where its operands end: at a verb, a phrase, an end word or a period.

use compact_str::{CompactString, format_compact};

use super::copy::copy_statement;
use super::reader::Reader;
use super::reserved::{is_reserved, is_verb};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

impl Reader<'_> {
    pub fn starts_statement(&self, at: usize) -> bool {
        match self.tokens.text(at) {
            "NEXT" => self.tokens.text(at + 1) == "SENTENCE",
            "XML" | "JSON" => matches!(self.tokens.text(at + 1), "GENERATE" | "PARSE"),
            word => is_verb(word),
        }
    }

    pub fn ends_operands(&self, at: usize) -> bool {
        let Some(token) = self.tokens.get(at) else { return true };
        match (token.kind, token.text.as_str()) {
            (Kind::Period, _) | (Kind::Word, "ELSE" | "WHEN" | "THEN" | "COPY") => true,
            (Kind::Symbol, "+" | "-") => copy_statement(self.tokens, at).is_some(),
            (Kind::Word, word) => {
                self.starts_statement(at)
                    || word.starts_with("END-") && is_reserved(word)
                    || event(self.tokens, at).is_some()
            }
            _ => false,
        }
    }

    pub fn operands_end(&self, start: usize) -> usize {
        (start..self.tokens.len()).find(|&at| self.ends_operands(at)).unwrap_or(self.tokens.len())
    }
}

/// The phrase such as `NOT AT END` that starts here, in full, and the position after it.
pub fn event(tokens: &[Token], at: usize) -> Option<(CompactString, usize)> {
    let is_negated = tokens.text(at) == "NOT";
    let at = at + usize::from(is_negated);
    let at = at + usize::from(matches!(tokens.text(at), "AT" | "ON"));
    let (event, length) = match tokens.text(at) {
        "END" => ("AT END", 1),
        "END-OF-PAGE" | "EOP" => ("AT END-OF-PAGE", 1),
        "INVALID" => ("INVALID KEY", 1 + usize::from(tokens.text(at + 1) == "KEY")),
        "SIZE" if tokens.text(at + 1) == "ERROR" => ("ON SIZE ERROR", 2),
        "OVERFLOW" => ("ON OVERFLOW", 1),
        "EXCEPTION" => ("ON EXCEPTION", 1),
        "NO" if tokens.text(at + 1) == "DATA" => ("NO DATA", 2),
        "WITH" if tokens.text(at + 1) == "DATA" => ("WITH DATA", 2),
        _ => return None,
    };
    Some((if is_negated { format_compact!("NOT {event}") } else { event.into() }, at + length))
}

pub fn has_event(verb: &str, event: &str) -> bool {
    match event.trim_start_matches("NOT ") {
        "AT END" => matches!(verb, "READ" | "RETURN" | "SEARCH"),
        "AT END-OF-PAGE" => verb == "WRITE",
        "INVALID KEY" => matches!(verb, "READ" | "WRITE" | "REWRITE" | "DELETE" | "START"),
        "ON SIZE ERROR" => matches!(verb, "ADD" | "SUBTRACT" | "MULTIPLY" | "DIVIDE" | "COMPUTE"),
        "ON OVERFLOW" => matches!(verb, "STRING" | "UNSTRING" | "CALL"),
        "ON EXCEPTION" => matches!(verb, "CALL" | "ACCEPT" | "XML" | "JSON"),
        _ => verb == "RECEIVE",
    }
}
