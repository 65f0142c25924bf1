//! Prompts and their diffs as documents.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::base::text::counted;
use crate::engine::diff::{self, Block, ChangedLine};
use crate::tui::theme::Theme;
use crate::tui::widgets::{Cell, Document, Row, text};

const CONTEXT: usize = 2;

/// The changes, with the unchanged runs between them folded. It opens at the first change that
/// the last edit made, and asks for the text `before` that edit only if there is a choice.
pub fn diff(
    theme: &Theme,
    old: &str,
    new: &str,
    before: impl FnOnce() -> String,
    side_by_side: bool,
) -> Document {
    let mut document = Document::default();
    let blocks = diff::blocks(old, new, CONTEXT);
    let changes = blocks.iter().filter(|block| matches!(block, Block::Changed { .. })).count();
    let before = if changes > 1 { before() } else { String::new() };
    let known: rustc_hash::FxHashSet<&str> = before.lines().collect();
    let is_known = |line: &ChangedLine| known.contains(line.text.as_str());
    let mut latest = None;
    for block in blocks {
        match block {
            Block::Same(lines) => document.rows.extend(lines.into_iter().map(|line| {
                let cell = Cell { gutter: "  ".into(), text: plain(theme, line) };
                if side_by_side { Row::Pair(cell.clone(), cell) } else { Row::Single(cell) }
            })),
            Block::Folded(count) => {
                document.push(Line::styled(format!("⋯ {}", counted(count, "unchanged line")), theme.muted))
            }
            Block::Changed { old, new } => {
                let is_latest = !new.iter().all(is_known) || (new.is_empty() && old.iter().all(is_known));
                latest = latest.or(is_latest.then_some(document.stops.len()));
                document.stop_here();
                let mut removed =
                    old.iter().map(|line| changed(line, "- ", theme.removed, theme.removed_word));
                let mut added = new.iter().map(|line| changed(line, "+ ", theme.added, theme.added_word));
                if side_by_side {
                    let pair =
                        |_| Row::Pair(removed.next().unwrap_or_default(), added.next().unwrap_or_default());
                    document.rows.extend((0..old.len().max(new.len())).map(pair));
                } else {
                    document.rows.extend(removed.chain(added).map(Row::Single));
                }
            }
        }
    }
    Document { first_stop: latest.unwrap_or(0), ..document }
}

/// All of `new`, with what differs from `old` tinted.
pub fn full_text(theme: &Theme, old: &str, new: &str) -> Document {
    let mut document = Document::default();
    if old == new {
        new.lines().for_each(|line| document.push(plain(theme, line.to_owned())));
        return document;
    }
    for block in diff::blocks(old, new, new.len()) {
        match block {
            Block::Same(lines) => lines.into_iter().for_each(|line| document.push(plain(theme, line))),
            Block::Folded(_) => {}
            Block::Changed { new, .. } => {
                document.stop_here();
                document.rows.extend(
                    new.iter().map(|line| Row::Single(changed(line, "", theme.added, theme.added_word))),
                );
            }
        }
    }
    document
}

fn changed(line: &ChangedLine, sign: &'static str, style: Style, word: Style) -> Cell {
    Cell { gutter: Span::styled(sign, style), text: text::marked(&line.text, &line.marks, word).style(style) }
}

/// Sets a prompt's block tags, headings and fences apart from its text.
fn plain(theme: &Theme, line: String) -> Line<'static> {
    let tag = line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    let style = if tag.is_some_and(|tag| tag.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'_' | b'/'))) {
        theme.accent
    } else if line.starts_with("## ") || line.starts_with("### ") || line == "# System" || line == "# User" {
        theme.heading
    } else if line.starts_with("```") {
        theme.muted
    } else {
        Style::new()
    };
    Line::styled(line, style)
}
