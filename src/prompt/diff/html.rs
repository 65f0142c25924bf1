//! A comparison as one page that needs no script and no network.

use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use super::report::signed_tokens;
use super::{Block, ChangedLine, Report};
use crate::base::text::printable;

#[derive(Serialize)]
struct Page<'a> {
    old: &'a str,
    new: &'a str,
    summary: String,
    prompts: Vec<Section<'a>>,
}

#[derive(Serialize)]
struct Section<'a> {
    title: String,
    status: &'static str,
    is_minor: bool,
    tokens: String,
    rows: Vec<Row<'a>>,
}

#[derive(Default, Serialize)]
struct Row<'a> {
    folded: usize,
    is_changed: bool,
    old: Option<Cell<'a>>,
    new: Option<Cell<'a>>,
}

#[derive(Serialize)]
struct Cell<'a> {
    number: usize,
    /// Plain and marked runs by turns, starting with a plain one.
    runs: Vec<&'a str>,
}

impl Report {
    /// `old` and `new` name the two sides.
    pub fn html(&self, old: &str, new: &str) -> String {
        let prompts = self.entries.iter().map(|entry| Section {
            title: printable(&entry.title()).into_owned(),
            status: entry.status(),
            is_minor: entry.is_minor,
            tokens: signed_tokens(entry.token_delta),
            rows: rows(&entry.blocks),
        });
        let page = Page { old, new, summary: self.summary(), prompts: prompts.collect() };
        let html = Environment::new().render_named_str("page.html", include_str!("page.html"), Serde(page));
        html.expect("the page's template renders")
    }
}

fn rows(blocks: &[Block]) -> Vec<Row<'_>> {
    let (mut rows, mut old_line, mut new_line) = (Vec::new(), 0, 0);
    let cell = |line: &mut usize, runs| {
        *line += 1;
        Cell { number: *line, runs }
    };
    for block in blocks {
        match block {
            Block::Folded(count) => {
                (old_line, new_line) = (old_line + count, new_line + count);
                rows.push(Row { folded: *count, ..Row::default() });
            }
            Block::Same(lines) => rows.extend(lines.iter().map(|line| Row {
                old: Some(cell(&mut old_line, vec![line.as_str()])),
                new: Some(cell(&mut new_line, vec![line.as_str()])),
                ..Row::default()
            })),
            Block::Changed { old, new } => rows.extend((0..old.len().max(new.len())).map(|index| Row {
                folded: 0,
                is_changed: true,
                old: old.get(index).map(|line| cell(&mut old_line, runs(line))),
                new: new.get(index).map(|line| cell(&mut new_line, runs(line))),
            })),
        }
    }
    rows
}

fn runs(line: &ChangedLine) -> Vec<&str> {
    let marks = line.marks.iter().flat_map(|mark| [mark.start, mark.end]);
    let edges: Vec<_> = [0].into_iter().chain(marks).chain([line.text.len()]).collect();
    edges.windows(2).map(|edge| &line.text[edge[0]..edge[1]]).collect()
}
