//! Lines of SQL to tokens.

use crate::readers::token::{Kind, Token, take_one, take_while};

/// What the last line left open.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Code,
    Comment,
    Literal,
}

/// A placeholder such as `#{id}` or `${table}` becomes `:` and a name, like a host variable.
/// `on_comment` gets each comment's line and text, and whether code stands before it.
pub fn tokens<'a>(
    lines: impl Iterator<Item = (u32, &'a str)>,
    mut on_comment: impl FnMut(u32, &str, bool),
) -> Vec<Token> {
    let mut tokens = Vec::<Token>::new();
    let mut inside = Inside::Code;
    for (line, text) in lines {
        // A stray quote must not swallow the rest of a script.
        if inside == Inside::Literal && starts_with_word(text, &["CREATE", "GO"]) {
            inside = Inside::Code;
        }
        let is_between_statements = tokens.last().is_none_or(|last| matches!(&*last.text, ";" | "/"));
        if inside == Inside::Code
            && is_between_statements
            && starts_with_word(text, &["REM", "REMARK", "PROMPT"])
        {
            continue;
        }
        let mut rest = text;
        while !rest.trim_start().is_empty() {
            if inside == Inside::Literal {
                let literal = tokens.last_mut().expect("a literal was opened");
                let after = read_literal(rest, literal);
                (inside, rest) = after.map_or((Inside::Literal, ""), |after| (Inside::Code, after));
                continue;
            }
            rest = rest.trim_start();
            if inside == Inside::Comment || ["--", "/*", "# "].iter().any(|mark| rest.starts_with(mark)) {
                let is_block = inside == Inside::Comment || rest.starts_with("/*");
                let closed = rest.split_once("*/").filter(|_| is_block);
                let (comment, after) = closed.unwrap_or((rest, ""));
                on_comment(
                    line,
                    comment.trim_start_matches('#'),
                    tokens.last().is_some_and(|it| it.line == line),
                );
                (inside, rest) =
                    (if is_block && closed.is_none() { Inside::Comment } else { Inside::Code }, after);
            } else if let Some(after) = rest.strip_prefix('\'') {
                tokens.push(Token::new(Kind::Literal, "", line));
                (inside, rest) = (Inside::Literal, after);
            } else {
                rest = read_token(rest, line, &mut tokens);
            }
        }
        if let Some(literal) = tokens.last_mut().filter(|_| inside == Inside::Literal) {
            literal.text.push('\n');
        }
    }
    tokens
}

fn starts_with_word(line: &str, words: &[&str]) -> bool {
    let first = take_while(line, |c| !c.is_whitespace()).0;
    words.iter().any(|word| word.eq_ignore_ascii_case(first))
}

/// Adds to `literal`, and returns what follows its closing quote if `text` holds that.
fn read_literal<'a>(mut text: &'a str, literal: &mut Token) -> Option<&'a str> {
    while let Some((part, after)) = text.split_once('\'') {
        // Only MySQL escapes with a backslash, so `'\'` is whole and `'it\'s'` is not.
        let escaped = part.strip_suffix('\\').filter(|_| after.starts_with(char::is_alphabetic));
        literal.text.push_str(escaped.unwrap_or(part));
        match after.strip_prefix('\'').or(escaped.map(|_| after)) {
            Some(more) => text = more,
            None => return Some(after),
        }
        literal.text.push('\'');
    }
    literal.text.push_str(text);
    None
}

fn read_token<'a>(text: &'a str, line: u32, tokens: &mut Vec<Token>) -> &'a str {
    let is_word = |c: char| c.is_alphanumeric() || "_#@$".contains(c);
    let placeholder = text.strip_prefix(['#', '$']).unwrap_or(text).strip_prefix('{');
    if let Some(inside) =
        placeholder.filter(|inside| !starts_with_word(inside.trim_start(), &["CALL", "?", "?="]))
    {
        let (content, rest) = take_while(inside, |c| c != '}');
        let path = take_while(content.trim_start(), |c| is_word(c) || c == '.').0;
        tokens.push(Token::new(Kind::Symbol, ":", line));
        tokens.push(Token::new(Kind::Word, path.rsplit('.').next().unwrap_or_default(), line));
        return take_one(rest).1;
    }
    let (first, after_first) = take_one(text);
    let closer = match first {
        "\"" => Some('"'),
        "`" => Some('`'),
        "[" if after_first.starts_with(char::is_alphabetic) => Some(']'),
        _ => None,
    };
    let (token, rest) = match (closer, take_while(text, is_word)) {
        (Some(closer), _) => {
            let (name, rest) = take_while(after_first, |c| c != closer);
            (Token::new(Kind::Word, name, line), take_one(rest).1)
        }
        (None, ("", _)) => (Token::new(Kind::Symbol, first, line), after_first),
        // In `orders_${year}`, the mark belongs to the placeholder.
        (None, (word, rest)) if rest.starts_with('{') && word.ends_with(['#', '$']) => {
            (Token::word(&word[..word.len() - 1], line), rest)
        }
        (None, (word, rest)) => (Token::word(word, line), rest),
    };
    tokens.push(token);
    rest
}
