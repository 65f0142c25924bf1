//! Lines of code to tokens.

use super::source::Line;
use crate::readers::mainframe::token::{Kind, Token, Tokens, quoted, take_one, take_while};

#[derive(Default)]
struct Lexer {
    tokens: Vec<Token>,
    /// Between `EXEC` and `END-EXEC`, commas count and colons mark host variables.
    in_exec: bool,
    /// What will close the last token, if that is open pseudo-text.
    closing_mark: Option<&'static str>,
}

/// Some compilers take `//A//` for pseudo-text that matches any part of a word. Its token starts so.
pub const PARTIAL_MARK: &str = "//";

/// The tokens of a piece of pseudo-text.
pub fn words(text: &str) -> Vec<Token> {
    tokens(&[Line { number: 1, code: text.into() }])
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
        if let Some(mark) = self.closing_mark {
            return self.take_pseudo_text(text, mark);
        }
        let (first, after) = take_one(text);
        let word_length = word_length(text, self.in_exec);
        let (token, rest) = match first {
            "=" | "/" if after.starts_with(first) && !self.in_exec && self.may_start_pseudo_text() => {
                let is_partial = first == "/";
                self.closing_mark = Some(if is_partial { PARTIAL_MARK } else { "==" });
                (Token::new(Kind::Verbatim, if is_partial { PARTIAL_MARK } else { "" }, line), &after[1..])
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
            "'" | "\"" if word_length == 0 => {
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
            _ if word_length > 0 => {
                let (word, rest) = text.split_at(word_length);
                // A quoted tag is the same tag in either kind of quotes.
                (
                    if word.contains('"') {
                        Token::word(&word.replace('"', "'"), line)
                    } else {
                        Token::word(word, line)
                    },
                    rest,
                )
            }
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

    fn take_pseudo_text<'a>(&mut self, text: &'a str, mark: &'static str) -> &'a str {
        let closed = text.split_once(mark);
        self.closing_mark = closed.is_none().then_some(mark);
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

/// The text after a leading `:TAG:`, or after a `(TAG)` or `'TAG'` that is joined to a word.
fn after_tag(text: &str, follows_hyphen: bool) -> Option<&str> {
    let (open, inside) = take_one(text);
    let close = match open {
        ":" | "'" | "\"" => open,
        "(" => ")",
        _ => return None,
    };
    let (tag, after) = take_while(inside, is_word_character);
    let rest = after.strip_prefix(close).filter(|_| !tag.is_empty())?;
    let is_joined = match open {
        ":" => true,
        "(" => rest.starts_with(is_word_character),
        _ => rest.strip_prefix('-').is_some_and(|word| word.starts_with(char::is_alphanumeric)),
    };
    (is_joined || follows_hyphen).then_some(rest)
}
