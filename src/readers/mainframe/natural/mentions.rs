//! What is found anywhere in the code, whatever statement it is in: copycode, help routines, functions,
//! and the labels beside fields.

use super::data;
use super::operands::operand;
use super::reserved::is_name;
use crate::facts::ClueKind;
use crate::readers::mainframe::builder::ComponentBuilder;
use crate::readers::mainframe::facts::Target;
use crate::readers::mainframe::statements::{Parser, operand_of};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

pub fn read(tokens: &[Token], builder: &mut ComponentBuilder) {
    // The last verb, if it is one that puts text and fields on a screen or report.
    let mut showing = None;
    for (at, token) in tokens.iter().enumerate() {
        match (tokens.word(at), tokens.text(at + 1)) {
            (Some("HE"), "=") => {
                let name = Parser::new(tokens.get(at + 2..at + 3).unwrap_or_default(), operand).value();
                if let Some(name) = name.as_ref().and_then(operand_of) {
                    builder.refer(Target::Program, name, token.line);
                }
            }
            (Some("INCLUDE"), name) if is_name(name) => builder.refer_to(Target::Copybook, name, token.line),
            (Some(name), "(") if tokens.text(at + 2) == "<" && is_name(name) => {
                builder.refer_to(Target::Subroutine, name, token.line)
            }
            (verb @ Some("INPUT" | "DISPLAY" | "WRITE" | "PRINT"), _) => showing = verb,
            (
                Some(
                    "MOVE" | "COMPRESS" | "IF" | "CALLNAT" | "CALL" | "FETCH" | "VALUE" | "WHEN" | "EXAMINE"
                    | "REINPUT",
                ),
                _,
            ) => showing = None,
            _ => _ = showing.and_then(|verb| note_label(tokens, at, verb, builder)),
        }
    }
}

/// Text just before a field, in a statement that shows both.
fn note_label(tokens: &[Token], at: usize, verb: &str, builder: &mut ComponentBuilder) -> Option<()> {
    let is_running_text = matches!(verb, "WRITE" | "PRINT");
    let is_label = |text: &&str| !text.contains('#') && (!is_running_text || text.trim_end().ends_with(':'));
    let text = tokens.of_kind(at, Kind::Literal).filter(is_label)?;
    let is_qualified = tokens.text(at + 2) == "." && tokens.word(at + 3).is_some_and(is_name);
    let field = tokens.word(if is_qualified { at + 3 } else { at + 1 }).filter(|word| is_name(word))?;
    (tokens[at + 1].line == tokens[at].line).then_some(())?;
    builder.clue(field, ClueKind::Label, &data::header(text)?, tokens[at].line);
    Some(())
}
