//! Lines of NATURAL to tokens and comments.

use crate::readers::mainframe::builder::upper;
use crate::readers::mainframe::comments::Comments;
use crate::readers::mainframe::token::{Kind, Token, quoted, take_one, take_while};

/// The lines without the four-digit numbers that the mainframe editor gives them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let number =
        |line: &str| line.as_bytes().get(..4).is_some_and(|start| start.iter().all(u8::is_ascii_digit));
    let are_numbered = text.lines().filter(|line| number(line)).count() * 2 > text.lines().count();
    text.lines().map(move |line| match line.get(4..) {
        Some(code) if are_numbered && number(line) => code.strip_prefix(' ').unwrap_or(code),
        _ => line,
    })
}

pub fn tokens(text: &str) -> (Vec<Token>, Comments) {
    let (mut tokens, mut comments) = (Vec::<Token>::new(), Comments::default());
    let mut in_definitions = false;
    for (line, text) in (1..).zip(lines(text)) {
        let mut rest = text.trim_start();
        let is_system_variable =
            text.starts_with(' ') && rest.trim_start_matches('*').starts_with(char::is_alphabetic);
        if rest.starts_with('*') && !is_system_variable || rest.starts_with("/*") {
            comments.add(line, &without_markup(rest));
            continue;
        }
        while !rest.is_empty() {
            // A map keeps the editor's notes on a field in a comment that starts with a full stop.
            if let Some(comment) = rest.strip_prefix("/*") {
                comments.add_trailing(line, if comment.starts_with('.') { "" } else { comment });
                break;
            }
            let (token, after) = token(rest, line, in_definitions);
            let follows_define = tokens.last().is_some_and(|last| last.text == "DEFINE");
            in_definitions =
                follows_define && token.text == "DATA" || in_definitions && token.text != "END-DEFINE";
            tokens.push(token);
            rest = after.trim_start();
        }
    }
    (tokens, comments)
}

/// In definitions, what stands in parentheses is one token.
fn token(text: &str, line: u32, in_definitions: bool) -> (Token, &str) {
    let is_word = |c: char| c.is_alphanumeric() || "#@$&_-".contains(c);
    let (first, after) = take_one(text);
    let is_prefix = matches!(first, "*" | "+") && after.starts_with(char::is_alphabetic);
    match first {
        "'" | "\"" => {
            let (content, rest) = quoted(text);
            (Token::new(Kind::Literal, &content, line), rest)
        }
        "(" if in_definitions => {
            let mut in_quotes = false;
            let end = after.find(|c| {
                in_quotes ^= c == '\'';
                c == ')' && !in_quotes
            });
            let (inside, rest) = after.split_at(end.unwrap_or(after.len()));
            let text = if inside.contains('\'') { inside.into() } else { upper(inside.trim()) };
            (Token { kind: Kind::Verbatim, text, line }, take_one(rest).1)
        }
        ":" if after.starts_with('=') => (Token::new(Kind::Symbol, ":=", line), &after[1..]),
        _ if is_prefix || first != "-" && first.starts_with(is_word) => {
            let is_number = first.starts_with(|c: char| c.is_ascii_digit());
            let rest = take_while(after, |c| is_word(c) || is_number && c == '.').1;
            (Token::word(&text[..text.len() - rest.len()], line), rest)
        }
        _ => (Token::new(Kind::Symbol, first, line), after),
    }
}

/// Documentation comments may hold HTML. Their heading only repeats the object's name.
fn without_markup(comment: &str) -> String {
    if !comment.starts_with("/**") {
        return if comment.starts_with("/*(") || comment.starts_with("/*)") { "" } else { comment }
            .to_owned();
    } else if comment.contains("<h1>") {
        return String::new();
    }
    let mut parts = comment.split('<');
    let start = parts.next();
    start.into_iter().chain(parts.map(|part| part.split_once('>').map_or(part, |(_, text)| text))).collect()
}
