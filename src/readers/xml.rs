//! XML files, with the line of each node.

use roxmltree::{Document, Node, ParsingOptions};

use crate::facts::lines::LineIndex;

/// The XML parser recurses, so deeper files are refused before it sees them.
const MAX_DEPTH: usize = 100;

pub struct File<'a> {
    document: Document<'a>,
    lines: LineIndex,
    /// The white space before the XML declaration, which the parser does not allow.
    skipped: usize,
}

impl<'a> File<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        if depth(text) > MAX_DEPTH {
            return Err(format!("it is nested deeper than the limit of {MAX_DEPTH}"));
        }
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document =
            Document::parse_with_options(text.trim_start(), options).map_err(|error| error.to_string())?;
        Ok(Self { document, lines: LineIndex::new(text), skipped: text.len() - text.trim_start().len() })
    }

    pub fn root(&self) -> Node<'_, 'a> {
        self.document.root_element()
    }

    pub fn line(&self, node: Node<'_, '_>) -> u32 {
        self.lines.line_at(self.skipped + node.range().start)
    }

    pub fn last_line(&self, node: Node<'_, '_>) -> u32 {
        self.lines.line_at(self.skipped + node.range().end.saturating_sub(1))
    }
}

fn depth(xml: &str) -> usize {
    let step = |depth: &mut usize, tag: &str| {
        let opens = tag.starts_with(char::is_alphabetic) && !tag.contains("/>");
        *depth = (*depth + usize::from(opens)).saturating_sub(usize::from(tag.starts_with('/')));
        Some(*depth)
    };
    xml.split('<').scan(0, step).max().unwrap_or(0)
}

/// The elements with this name, at any depth.
pub fn elements<'a>(parent: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.descendants().filter(move |node| node.tag_name().name() == name)
}

/// The texts of the children with one of these names.
pub fn texts<'a>(parent: Node<'a, 'a>, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let named = parent.children().filter(|child| names.contains(&child.tag_name().name()));
    named.filter_map(|child| Some(child.text()?.trim()).filter(|text| !text.is_empty()))
}

pub fn text<'a>(parent: Node<'a, 'a>, names: &'a [&str]) -> Option<&'a str> {
    texts(parent, names).next()
}
