//! Which comment belongs to which declaration, and which is only a licence.

use std::ops::Range;

use super::tree::Tree;
use crate::base::text::prose::is_licence;
use crate::facts::Lines;

/// A definition comes from the start of a comment, so no more is kept.
const MAX_DOC_BYTES: usize = 1200;

pub struct Comments<'t> {
    text: &'t str,
    /// In source order. Line comments that follow one another form one block.
    blocks: Vec<Range<usize>>,
    pub licence: Option<Lines>,
}

impl<'t> Comments<'t> {
    pub(super) fn new(tree: &'t Tree<'t>) -> Self {
        let mut comments = Self { text: tree.text, blocks: Vec::new(), licence: None };
        for node in tree.root().descendants().filter(|node| node.is_comment()) {
            let start = node.bytes().start;
            comments.add(start..start + node.text().trim_end().len());
        }
        let first_lines = |block: &&Range<usize>| tree.lines.line_at(block.start) <= 12;
        let header = comments.blocks.iter().take_while(first_lines).position(|block| {
            let rest_of_line = comments.text[block.end..].split('\n').next().unwrap_or_default();
            comments.starts_line(block.start)
                && rest_of_line.trim().is_empty()
                && is_licence(&comments.text[block.clone()])
        });
        comments.licence = header.map(|index| tree.lines.of(comments.blocks.remove(index)));
        comments
    }

    fn add(&mut self, comment: Range<usize>) {
        let marker =
            |range: &Range<usize>| self.text[range.start..].bytes().take_while(|byte| b"/#*!".contains(byte));
        let is_line_comment = |range: &Range<usize>| {
            !self.text[range.start..].starts_with("/*") && !self.text[range.start..].starts_with('<')
        };
        let continues = self.blocks.last().is_some_and(|last| {
            self.is_adjacent(last.end, comment.start)
                && is_line_comment(last)
                && is_line_comment(&comment)
                && marker(last).eq(b"//!".iter().copied()) == marker(&comment).eq(b"//!".iter().copied())
                && self.starts_line(last.start)
        });
        match self.blocks.last_mut() {
            Some(last) if continues => last.end = comment.end,
            _ => self.blocks.push(comment),
        }
    }

    fn starts_line(&self, byte: usize) -> bool {
        let before = self.text[..byte].trim_end_matches([' ', '\t']);
        before.is_empty()
            || before.ends_with(['\n', '{']) && self.text[byte..].starts_with("/**")
            || before.ends_with('\n')
    }

    /// Whether only blanks and at most one line end lie between two places.
    fn is_adjacent(&self, end: usize, start: usize) -> bool {
        self.line_ends_between(end, start).is_some_and(|count| count <= 1)
    }

    fn line_ends_between(&self, end: usize, start: usize) -> Option<usize> {
        let gap = self.text.get(end..start)?;
        gap.bytes().all(|byte| byte.is_ascii_whitespace()).then(|| gap.matches('\n').count())
    }

    /// The comment above the code at `bytes`, or else the one that ends its last line.
    pub fn doc(&self, bytes: Range<usize>) -> String {
        let above = self.blocks[..self.blocks.partition_point(|block| block.end <= bytes.start)].last();
        let above = above.filter(|block| {
            let text = &self.text[(*block).clone()];
            let most = if text.starts_with("/**") { 2 } else { 1 };
            self.line_ends_between(block.end, bytes.start).is_some_and(|count| count <= most)
                && self.starts_line(block.start)
                && !text.starts_with("//!")
                && !text.starts_with("#!")
        });
        let beside = || {
            let next = self.blocks.get(self.blocks.partition_point(|block| block.start < bytes.end))?;
            let gap = self.text.get(bytes.end..next.start)?;
            gap.bytes().all(|byte| b" \t,;".contains(&byte)).then_some(next)
        };
        above.or_else(beside).map(|block| without_markers(&self.text[block.clone()])).unwrap_or_default()
    }

    /// The comment that opens the file, licence aside.
    pub fn of_file(&self, first_code: usize) -> String {
        let mut opening = self.blocks.iter().take_while(|block| block.end <= first_code);
        let block = opening.find(|block| !self.text[block.start..].starts_with("#!"));
        block.map(|block| without_markers(&self.text[block.clone()])).unwrap_or_default()
    }

    /// Whether a comment ends at `byte`.
    pub fn ends_at(&self, byte: usize) -> bool {
        self.blocks.binary_search_by_key(&byte, |block| block.end).is_ok()
    }
}

/// The words of a comment or a docstring, line by line. A licence has none.
pub fn without_markers(comment: &str) -> String {
    let comment = &comment[..comment.floor_char_boundary(MAX_DOC_BYTES)];
    let mut doc = String::with_capacity(comment.len());
    for line in comment.lines().map(str::trim).filter(|line| !matches!(*line, "=begin" | "=end")) {
        let line = line
            .trim_start_matches("<!--")
            .trim_start_matches("<%--")
            .trim_end_matches("-->")
            .trim_end_matches("--%>");
        let line = line.strip_suffix("*/").map_or(line, |line| line.trim_end_matches('*'));
        let line = ["//!<", "///<", "/**<", "/*!<", "//!", "/*!"]
            .iter()
            .find_map(|marker| line.strip_prefix(marker))
            .unwrap_or_else(|| line.trim_start_matches(['/', '*', '#']))
            .trim();
        let line = line.trim_start_matches("<summary>").trim_end_matches("</summary>").trim();
        if !line.is_empty() || !doc.is_empty() {
            doc.push_str(line);
            doc.push('\n');
        }
    }
    doc.truncate(doc.trim_end().len());
    if (doc.contains("opyright") || doc.contains("icensed ")) && is_licence(&doc) {
        String::new()
    } else {
        doc
    }
}
