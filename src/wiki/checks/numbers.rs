//! The numbers that a sentence states, and those that code holds.

use std::sync::LazyLock;

use regex::Regex;

use crate::facts::{Lines, Member, MemberKind, SourceFile};
use crate::wiki::sentences::Token;

/// A writer counts these in the code, where no literal stands for the count.
const COUNTED: &str = "fields columns lines steps methods routes endpoints tables files classes programs jobs \
    parameters arguments properties attributes paragraphs statements checks rules cases options entries modules";
/// A number after one of these is a label, and not a value.
const LABELS: &str = "line lines step steps level part section column columns position positions version page \
    rule http java python figure table";
/// A sentence with one of these may give a field's size or place, and not only its value.
const MEASURES: &str = "digit digits character characters char chars byte bytes decimal decimals long length wide \
    width size offset position times occurs";
/// Code names these by a word, such as `NOT_FOUND`.
const HTTP_STATUSES: [u16; 15] = [200, 201, 202, 204, 301, 302, 400, 401, 403, 404, 405, 409, 422, 500, 503];
/// A page may give a fraction as a percentage, and a time or a size in a larger unit.
const UNITS: [(&str, &[f64]); 7] = [
    ("% percent per cent cents", &[0.01, 100.0]),
    ("second seconds s", &[1e3]),
    ("minute minutes", &[60.0, 6e4]),
    ("hour hours", &[60.0, 3.6e3, 3.6e6]),
    ("day days", &[24.0, 8.64e4, 8.64e7]),
    ("kb kib thousand", &[1e3, 1024.0]),
    ("mb mib million", &[1e6, 1_048_576.0]),
];

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9][0-9_]*(\.[0-9]+)?|\.[0-9]+").expect("valid"));

pub struct Stated {
    pub text: String,
    /// The values that code may have for it.
    values: Vec<f64>,
    is_size: bool,
    /// It stands before a plural.
    counts: Option<f64>,
    has_no_literal: bool,
}

impl Stated {
    /// Whether it may be true though no literal has it, as a count of things on so many lines may.
    pub fn may_be_derived(&self, line_count: usize) -> bool {
        self.has_no_literal || self.counts.is_some_and(|count| count <= line_count as f64)
    }
}

/// Those in one token. 0 and 1 are left out, since code has many words for them.
pub fn stated_at(tokens: &[Token], position: usize) -> Vec<Stated> {
    let is_among = |at: usize, list: &str| match tokens.get(at) {
        Some(Token::Word(word)) => list.split_whitespace().any(|known| known.eq_ignore_ascii_case(word)),
        Some(Token::Mark(mark)) => list.contains(*mark),
        _ => false,
    };
    let texts: Vec<&str> = match &tokens[position] {
        Token::Word(_) if position > 0 && is_among(position - 1, LABELS) => Vec::new(),
        // The first cell of a row may only number it.
        Token::Word(_) if position == 0 && is_among(1, "|") => Vec::new(),
        // "A 10-digit key".
        Token::Word(word) => match word.split_once('-') {
            Some((number, unit)) if unit.starts_with(char::is_lowercase) => vec![number],
            _ => vec![word],
        },
        Token::Code(span) => span.split(|c: char| !c.is_alphanumeric() && !"._-:/".contains(c)).collect(),
        _ => Vec::new(),
    };
    let stated = |text: &str| {
        let is_number = text.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','));
        let value: f64 =
            text.replace(',', "").parse().ok().filter(|&value| is_number && value != 0.0 && value != 1.0)?;
        let factors = UNITS.iter().filter(|(units, _)| is_among(position + 1, units)).flat_map(|it| it.1);
        let mut values: Vec<_> = factors.map(|factor| value * factor).chain([value]).collect();
        // Many languages write a comma for the point, and a point between thousands.
        values.extend(
            text.replace('.', "").replace(',', ".").parse::<f64>().ok().filter(|_| text.contains(',')),
        );
        if is_among(position + 1, "% percent") {
            values.extend([1.0 + value / 100.0, 1.0 - value / 100.0]);
        }
        let next_word =
            if let Some(Token::Word(word)) = tokens.get(position + 1) { word.as_str() } else { "" };
        let is_plural = next_word.ends_with('s') && !is_among(position + 1, MEASURES);
        let is_status = HTTP_STATUSES.iter().any(|&status| f64::from(status) == value)
            && (0..position).any(|at| is_among(at, "http status responds response returns answers"))
            && !is_plural;
        let is_measure = |token: &Token| match token {
            Token::Word(word) => MEASURES.split_whitespace().any(|it| word.rsplit('-').next() == Some(it)),
            Token::Code(span) => span.contains('('),
            _ => false,
        };
        Some(Stated {
            text: text.to_owned(),
            values,
            // A table's row leaves it to the heading to say that a number is a size.
            is_size: tokens.iter().any(is_measure)
                || position > 0 && is_among(position - 1, "|") && is_among(position + 1, "|"),
            counts: is_plural.then_some(value),
            has_no_literal: is_status || is_among(position + 1, COUNTED) || is_among(position + 2, COUNTED),
        })
    };
    texts.into_iter().filter_map(stated).collect()
}

#[derive(Default)]
pub struct Numbers {
    values: Vec<f64>,
    /// The sizes and places of the fields that the lines name.
    sizes: Vec<f64>,
}

impl Numbers {
    pub fn add_text(&mut self, text: &str) {
        self.values.extend(numbers_in(text));
    }

    /// Its value, and for mainframe data its place, its size and its digits.
    pub fn add_member(&mut self, member: &Member, file: &SourceFile) {
        let Some(data) = &member.data else {
            let lines = if member.kind == MemberKind::Type { Lines::default() } else { member.lines };
            return self.add_text(file.slice(lines));
        };
        self.add_text(&format!("{} {}", data.values.join(" "), data.occurs));
        self.sizes.extend(numbers_in(&member.type_name));
        let places = [data.length, data.offset, data.offset.map(|offset| offset + 1)];
        self.sizes.extend(places.into_iter().flatten().map(|number| number as f64));
        let picture = member.type_name.trim_start_matches("PIC ");
        let (whole, decimals) = picture.split_once(['V', '.']).unwrap_or((picture, ""));
        let (whole, decimals) = (digits(whole), digits(decimals));
        self.sizes.extend([whole, decimals, whole + decimals]);
    }

    pub fn has(&self, stated: &Stated) -> bool {
        let is_same = |held: f64, value: f64| (held - value).abs() <= value.abs() * 1e-12;
        let held = || self.values.iter().chain(self.sizes.iter().filter(|_| stated.is_size));
        stated.values.iter().any(|&value| held().any(|&held| is_same(held, value)))
    }
}

fn numbers_in(text: &str) -> impl Iterator<Item = f64> {
    NUMBER.find_iter(text).filter_map(|number| number.as_str().replace('_', "").parse().ok())
}

/// The digits in a part of a picture: `S9(10)` has ten, and `99` two.
fn digits(picture: &str) -> f64 {
    let count = |piece: &str| {
        let (symbols, repeats) = piece.split_once('(').unwrap_or((piece, "1"));
        symbols.matches(['9', 'Z']).count() as f64 + repeats.parse().unwrap_or(1.0) - 1.0
    };
    picture.split(')').map(count).sum()
}
