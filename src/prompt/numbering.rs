//! Line numbers in a listing: as few as let a reader tell the number of every line.
//!
//! A line with no number comes straight after the one above it in the file, and is at most
//! [`MOST_UNNUMBERED`] lines below a number.

use std::fmt::Write;

use crate::readers::NumberedLine;

const MOST_UNNUMBERED: u32 = 3;

/// Pages cite the lines that start with these most, so each gets its number.
const CITED_WORDS: [&str; 11] =
    ["if", "elif", "when", "case", "switch", "evaluate", "decide", "compute", "exec", "throw", "raise"];

pub enum Row<'a> {
    Code(NumberedLine<'a>),
    /// Stands for lines that are not shown.
    Remark(String),
}

/// The lines one after another, each with whether it shows its number.
pub fn marked<'a>(
    lines: impl Iterator<Item = NumberedLine<'a>>,
) -> impl Iterator<Item = (NumberedLine<'a>, bool)> {
    let mut marker = Marker::default();
    lines.map(move |line| (line, marker.shows_number(line)))
}

#[derive(Default)]
struct Marker {
    /// The number that the next line has if it follows on.
    expected: Option<u32>,
    last_shown: u32,
}

impl Marker {
    fn shows_number(&mut self, NumberedLine { number, text }: NumberedLine) -> bool {
        let first_word =
            text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').next();
        let is_cited =
            first_word.is_some_and(|word| CITED_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)));
        let shows = self.expected != Some(number)
            || is_cited
            || number - self.last_shown > MOST_UNNUMBERED
            || text.contains('\n');
        self.expected = Some(number + 1);
        if shows {
            self.last_shown = number;
        }
        shows
    }
}

/// The numbers stand at the left edge, in a margin of one width that keeps the code's indentation.
pub fn listed(rows: &[Row]) -> String {
    let number = |row: &Row| if let Row::Code(line) = row { Some(line.number) } else { None };
    let width = rows.iter().filter_map(number).max().unwrap_or(1).to_string().len();
    let (mut listing, mut marker) = (String::new(), Marker::default());
    for row in rows {
        match row {
            Row::Code(line) if marker.shows_number(*line) => {
                line.text
                    .split('\n')
                    .for_each(|text| _ = writeln!(listing, "{:<width$} {text}", line.number));
            }
            Row::Code(line) => _ = writeln!(listing, "{:width$} {}", "", line.text),
            Row::Remark(remark) => {
                marker = Marker::default();
                _ = writeln!(listing, "{:width$} [{remark}]", "");
            }
        }
    }
    listing
}
