//! Lines of SQL to tokens and comments.

use crate::readers::mainframe::comments::Comments;
use crate::readers::mainframe::token::{Kind, Token, quoted, take_one, take_while};

pub fn tokens<'a>(lines: impl Iterator<Item = (u32, &'a str)>) -> (Vec<Token>, Comments) {
    let (mut tokens, mut comments) = (Vec::<Token>::new(), Comments::default());
    let mut in_comment = false;
    for (line, text) in lines {
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            if in_comment || rest.starts_with("--") || rest.starts_with("/*") || rest.starts_with("# ") {
                let is_block = in_comment || rest.starts_with("/*");
                let closed = rest.split_once("*/").filter(|_| is_block);
                let (comment, after) = closed.unwrap_or((rest, ""));
                match tokens.last() {
                    Some(last) if last.line == line => comments.add_trailing(line, comment),
                    _ => comments.add(line, comment.trim_start_matches('#')),
                }
                (in_comment, rest) = (is_block && closed.is_none(), after.trim_start());
            } else {
                let (token, after) = token(rest, line);
                tokens.push(token);
                rest = after.trim_start();
            }
        }
    }
    (tokens, comments)
}

fn token(text: &str, line: u32) -> (Token, &str) {
    let is_word = |c: char| c.is_alphanumeric() || "_#@$".contains(c);
    let (word, after_word) = take_while(text, is_word);
    match take_one(text) {
        (quote @ ("'" | "\"" | "`"), _) => {
            let (content, rest) = quoted(text);
            (Token::new(if quote == "'" { Kind::Literal } else { Kind::Word }, &content, line), rest)
        }
        ("[", inside) if inside.starts_with(char::is_alphabetic) => {
            let (name, rest) = take_while(inside, |c| c != ']');
            (Token::word(name, line), take_one(rest).1)
        }
        (symbol, rest) if word.is_empty() => (Token::new(Kind::Symbol, symbol, line), rest),
        _ => (Token::word(word, line), after_word),
    }
}
