//! Cuts text into the pieces that no token crosses. This is the encoding's pattern, by hand:
//!
//! ```text
//! '(?i:[sdmt]|ll|ve|re) | [^\r\n\p{L}\p{N}]?+\p{L}++ | \p{N}{1,3}+ | [ ]?[^\s\p{L}\p{N}]++[\r\n]*+
//!   | \s++$ | \s*[\r\n] | \s+(?!\S) | \s
//! ```

static LETTERS: &[(u32, u32)] = &include!(concat!(env!("OUT_DIR"), "/letters.rs"));
static NUMBERS: &[(u32, u32)] = &include!(concat!(env!("OUT_DIR"), "/numbers.rs"));

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Letter,
    Number,
    LineEnd,
    Space,
    Other,
    EndOfText,
}

static ASCII: [Class; 128] = {
    let mut classes = [Class::Other; 128];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => Class::Letter,
            b'0'..=b'9' => Class::Number,
            b'\r' | b'\n' => Class::LineEnd,
            b' ' | b'\t' | 0x0b | 0x0c => Class::Space,
            _ => Class::Other,
        };
        byte += 1;
    }
    classes
};

/// The class of the character at `at`, and where the next one starts.
#[inline(always)]
fn peek(text: &str, at: usize) -> (Class, usize) {
    match text.as_bytes().get(at) {
        Some(&byte) if byte < 128 => (ASCII[usize::from(byte)], at + 1),
        _ => peek_beyond_ascii(text, at),
    }
}

#[cold]
fn peek_beyond_ascii(text: &str, at: usize) -> (Class, usize) {
    let Some(c) = text[at..].chars().next() else { return (Class::EndOfText, at) };
    let is_in = |ranges: &[(u32, u32)]| {
        ranges
            .get(ranges.partition_point(|range| range.1 < c.into()))
            .is_some_and(|range| range.0 <= c.into())
    };
    let class = match c {
        _ if is_in(LETTERS) => Class::Letter,
        _ if is_in(NUMBERS) => Class::Number,
        _ if c.is_whitespace() => Class::Space,
        _ => Class::Other,
    };
    (class, at + c.len_utf8())
}

#[inline(always)]
fn skip(text: &str, mut at: usize, class: Class) -> usize {
    loop {
        match peek(text, at) {
            (found, next) if found == class => at = next,
            _ => return at,
        }
    }
}

/// The end of the piece that begins at `start`, which lies inside `text`.
#[inline]
pub fn end_of_piece(text: &str, start: usize) -> usize {
    let (first, second_at) = peek(text, start);
    let (second, third_at) = peek(text, second_at);
    let lead = text.as_bytes()[start];
    match (first, second) {
        (Class::Letter, _) => skip(text, second_at, Class::Letter),
        (Class::Other | Class::Space, Class::Letter) => {
            let contraction = if lead == b'\'' { contraction(&text.as_bytes()[second_at..]) } else { None };
            contraction.map_or_else(|| skip(text, third_at, Class::Letter), |length| second_at + length)
        }
        (Class::Number, Class::Number) => match peek(text, third_at) {
            (Class::Number, end) => end,
            _ => third_at,
        },
        (Class::Number, _) => second_at,
        _ if first == Class::Other || (lead == b' ' && second == Class::Other) => {
            skip(text, skip(text, second_at, Class::Other), Class::LineEnd)
        }
        _ => end_of_space(text, start),
    }
}

/// The length of the `s` of "it's" and its like.
fn contraction(rest: &[u8]) -> Option<usize> {
    const LONG_S: [u8; 2] = [0xc5, 0xbf];
    match [0, 1].map(|at| rest.get(at).map_or(0, u8::to_ascii_lowercase)) {
        [b's' | b'd' | b'm' | b't', _] => Some(1),
        [b'l', b'l'] | [b'v' | b'r', b'e'] | LONG_S => Some(2),
        _ => None,
    }
}

/// White space runs to the end of the text, else to its last line end, else to its last character
/// but one: the last goes with the word after it.
fn end_of_space(text: &str, start: usize) -> usize {
    let (mut at, mut last, mut line_end) = (start, start, None);
    loop {
        let (class, next) = peek(text, at);
        match class {
            Class::Space => {}
            Class::LineEnd => line_end = Some(next),
            Class::EndOfText => return at,
            _ => return line_end.unwrap_or(if last > start { last } else { at }),
        }
        (last, at) = (at, next);
    }
}
