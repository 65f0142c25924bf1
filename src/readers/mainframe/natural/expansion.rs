//! An object as the compiler sees it: with its data areas and copycode in place.

use super::{drop_after_end, lexer, split_definitions};
use crate::readers::mainframe::expansion::{Copier, PlacedToken};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

pub fn expand(unit: usize, copier: &mut Copier) -> Vec<PlacedToken> {
    let mut tokens = lexer::tokens(copier.text(unit)).0;
    drop_after_end(&mut tokens);
    with_members(&tokens, unit, copier)
}

fn with_members(tokens: &[Token], unit: usize, copier: &mut Copier) -> Vec<PlacedToken> {
    let (mut expanded, mut at, mut in_definitions) = (Vec::new(), 0, false);
    while let Some(token) = tokens.get(at) {
        let word = tokens.text(at);
        in_definitions =
            (in_definitions || word == "DEFINE" && tokens.text(at + 1) == "DATA") && word != "END-DEFINE";
        let Some(name) =
            tokens.word(at + 1).filter(|_| word == if in_definitions { "USING" } else { "INCLUDE" })
        else {
            expanded.push(PlacedToken { token: token.clone(), unit });
            at += 1;
            continue;
        };
        let parameters: Vec<&str> = (at + 2..).map_while(|at| tokens.of_kind(at, Kind::Literal)).collect();
        at += 2 + parameters.len();
        let copied = copier.copy(name, (unit, token.line), !in_definitions, |member, copier| {
            let mut text = copier.text(member).to_owned();
            for (number, parameter) in (1..).zip(&parameters) {
                // A parameter may name the next, so the text is kept from growing without end.
                if copier.spend(text.len() / 8) {
                    text = text.replace(&format!("&{number}&"), parameter);
                }
            }
            let tokens = lexer::tokens(&text).0;
            if !in_definitions {
                return with_members(&tokens, member, copier);
            }
            let fields = split_definitions(&tokens).0;
            let fields = fields.tail(fields.skipping(0, &["LOCAL", "PARAMETER", "GLOBAL"]));
            fields.iter().map(|token| PlacedToken { token: token.clone(), unit: member }).collect()
        });
        expanded.extend(copied.into_iter().flatten());
    }
    expanded
}
