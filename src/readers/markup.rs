//! Files in which code stands amid markup. A grammar is shown the code alone, every byte in its place.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// A text with all but its line ends blanked, in which parts are then put back.
pub struct Blanked<'t> {
    text: &'t str,
    bytes: Vec<u8>,
}

impl<'t> Blanked<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, bytes: text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect() }
    }

    /// Turns the markup's comments into empty ones of the C family.
    pub fn with_comments(mut self, open: &str, close: &str) -> Self {
        for comment in between(self.text, open, close) {
            self.write(comment.start, "/*");
            self.write(comment.end - 2, "*/");
        }
        self
    }

    pub fn keep(&mut self, code: Range<usize>) {
        self.bytes[code.clone()].copy_from_slice(self.text[code].as_bytes());
    }

    /// `code` is ASCII, and goes over what is blank.
    pub fn write(&mut self, at: usize, code: &str) {
        self.bytes[at..at + code.len()].copy_from_slice(code.as_bytes());
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.bytes).expect("whole characters were put back")
    }
}

/// The stretches from each `open` to the next `close`, with both.
pub fn between(text: &str, open: &str, close: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find(open)?;
        from = start + open.len() + text[start + open.len()..].find(close)? + close.len();
        Some(start..from)
    })
}

/// Where the bracket at `open` is closed, or else the end of the text. Brackets count for nothing
/// in a string or after `// ` on their line.
pub fn closing_bracket(text: &str, open: usize) -> usize {
    let bytes = text.as_bytes();
    let closer = match bytes[open] {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    };
    let (mut depth, mut at) = (0, open);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at + 1..];
        match byte {
            _ if byte == bytes[open] => depth += 1,
            _ if byte == closer && depth == 1 => return at,
            _ if byte == closer => depth -= 1,
            b'"' => {
                let end = (0..rest.len())
                    .find(|&it| rest[it] == b'\n' || rest[it] == b'"' && bytes[at + it] != b'\\');
                at += end.map_or(rest.len(), |it| it + 1);
            }
            b'\'' if rest.get(1) == Some(&b'\'') => at += 2,
            b'/' if rest.starts_with(b"/ ") => at += memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// The names in a piece of code, such as `order.total`, strings aside.
pub fn dotted_names(code: &str) -> impl Iterator<Item = &str> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""[^"]*"|'[^']*'|[.0-9A-Za-z_$]+"#).expect("the pattern is valid"));
    let names = TOKEN
        .find_iter(code)
        .map(|it| it.as_str().trim_start_matches("...").trim_start_matches('$').trim_end_matches('.'));
    names.filter(|it| it.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}
