//! Lines of code to tokens.

use super::source::Line;
use crate::readers::mainframe::token::{Kind, Token, Tokens, quoted, take_one, take_while};

#[derive(Default)]
struct Lexer {
    tokens: Vec<Token>,
    /// Between `EXEC` and `END-EXEC`, commas count and colons mark host variables.
    in_exec: bool,
    /// Whether the last token is pseudo-text that has not been closed yet.
    in_pseudo_text: bool,
}

pub fn tokens(lines: &[Line]) -> Vec<Token> {
    let mut lexer = Lexer::default();
    for line in lines {
        let mut rest = line.code.trim_start();
        while !rest.is_empty() {
            rest = lexer.take(rest, line.number).trim_start();
        }
    }
    lexer.tokens
}

impl Lexer {
    /// Takes at least one character from `text`, and returns the rest.
    fn take<'a>(&mut self, text: &'a str, line: u32) -> &'a str {
        if self.in_pseudo_text {
            return self.take_pseudo_text(text);
        }
        let (first, after) = take_one(text);
        let word_length = word_length(text, self.in_exec);
        let (token, rest) = match first {
            "=" if after.starts_with('=') && !self.in_exec && self.may_start_pseudo_text() => {
                self.in_pseudo_text = true;
                (Token::new(Kind::Verbatim, "", line), &after[1..])
            }
            "." if after.is_empty() || after.starts_with(char::is_whitespace) => {
                (Token::new(Kind::Period, first, line), after)
            }
            _ if self.expects_picture()
                && !text.get(..3).is_some_and(|it| it.eq_ignore_ascii_case("IS ")) =>
            {
                let run = take_while(text, |c| !c.is_whitespace()).0;
                let picture = run.strip_suffix(['.', ',', ';']).filter(|it| !it.is_empty()).unwrap_or(run);
                (Token::new(Kind::Verbatim, picture, line), &text[picture.len()..])
            }
            "'" | "\"" => {
                let (content, rest) = quoted(text);
                (Token::new(Kind::Literal, &content, line), rest)
            }
            "," | ";" if !self.in_exec => return after,
            "-" if self.in_exec && after.starts_with('-') => return "",
            "X" | "x" if after.starts_with(['\'', '"']) => {
                let rest = quoted(after).1;
                (Token::new(Kind::Hex, &text[..text.len() - rest.len()], line), rest)
            }
            "N" | "G" | "Z" | "n" | "z" if after.starts_with(['\'', '"']) => return after,
            _ if word_length > 0 => (Token::word(&text[..word_length], line), &text[word_length..]),
            _ => (Token::new(Kind::Symbol, first, line), after),
        };
        match (token.kind, token.text.as_str()) {
            (Kind::Word, "EXEC") => self.in_exec = true,
            (Kind::Word, "END-EXEC") | (Kind::Period, _) => self.in_exec = false,
            _ => {}
        }
        self.tokens.push(token);
        rest
    }

    fn take_pseudo_text<'a>(&mut self, text: &'a str) -> &'a str {
        let closed = text.split_once("==");
        self.in_pseudo_text = closed.is_none();
        let (inside, rest) = closed.unwrap_or((text, ""));
        if let Some(token) = self.tokens.last_mut() {
            token.text.push(' ');
            token.text.push_str(&inside.to_ascii_uppercase());
        }
        rest
    }

    /// A stray `==` elsewhere must not swallow the rest of the program.
    fn may_start_pseudo_text(&self) -> bool {
        let before = |back| self.tokens.text(self.tokens.len().wrapping_sub(back));
        matches!(before(1), "REPLACING" | "REPLACE" | "BY" | "LEADING" | "TRAILING" | "ALSO")
            || before(2) == "BY"
    }

    fn expects_picture(&self) -> bool {
        let before = |back| self.tokens.text(self.tokens.len().wrapping_sub(back));
        let keyword = if before(1) == "IS" { before(2) } else { before(1) };
        matches!(keyword, "PIC" | "PICTURE") && !self.in_exec
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '#' | '@' | '$')
}

/// The length of the word or number at the start, with any tags for `REPLACING` inside it.
fn word_length(text: &str, in_exec: bool) -> usize {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, after) = take_while(unsigned, |c| c.is_ascii_digit());
    if let Some(fraction) = after.strip_prefix('.').filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    {
        return text.len() - take_while(fraction, |c| c.is_ascii_digit()).1.len();
    } else if unsigned.len() < text.len() {
        return if digits.is_empty() { 0 } else { text.len() - after.len() };
    }
    let mut rest = text;
    loop {
        let (word, after) = take_while(rest, is_word_character);
        match after_tag(after, word.ends_with('-')).filter(|_| !in_exec) {
            Some(more) => rest = more,
            None => return text.len() - after.len(),
        }
    }
}

/// The text after a leading `:TAG:`, or after a `(TAG)` that is joined to a word.
fn after_tag(text: &str, follows_hyphen: bool) -> Option<&str> {
    let (open, inside) = take_one(text);
    if open != ":" && open != "(" {
        return None;
    }
    let (tag, after) = take_while(inside, is_word_character);
    let rest = after.strip_prefix(if open == ":" { ':' } else { ')' }).filter(|_| !tag.is_empty())?;
    (open == ":" || follows_hyphen || rest.starts_with(is_word_character)).then_some(rest)
}
