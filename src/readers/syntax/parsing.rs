//! Running tree-sitter within a limit of work, and copying its tree in one cursor walk.

use std::cell::{Cell, RefCell};
use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::grammar::{Class, Grammar};
use super::recovery;

/// Nodes below this depth become siblings, so that no recursion over a tree can overflow the stack.
const MAX_DEPTH: usize = 200;

/// The parser may take this many steps for each byte. Ordinary code takes about one.
const STEPS_PER_BYTE: usize = 20;

/// Tree-sitter reports its progress after this many steps.
const STEPS_PER_REPORT: usize = 100;

/// How often the lexer may read each byte. It reads to the end for every comment that is not closed.
const READS_PER_BYTE: usize = 100;
const READ_SIZE: usize = 1024;

/// Each `<` may be a comparison or open a type, and the parser's memory grows with the square of
/// their number, within what it counts as one step.
const MAX_OPEN_ANGLES: usize = 1000;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::default();
}

/// Tree-sitter's parse of `text`, or the limit that it would pass.
pub fn parse(grammar: fn() -> tree_sitter::Language, text: &str) -> Result<tree_sitter::Tree, String> {
    if has_too_many_open_angles(text) {
        return Err(format!(
            "it would stall the parser: more than the limit of {MAX_OPEN_ANGLES} unclosed `<`"
        ));
    }
    let mut reports_left = 1000 + text.len() * STEPS_PER_BYTE / STEPS_PER_REPORT;
    let reads_left = Cell::new(10_000 + text.len() * READS_PER_BYTE / READ_SIZE);
    let mut count_work = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 || reads_left.get() == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let mut input = |offset: usize, _| {
        reads_left.set(reads_left.get().saturating_sub(1));
        let rest = text.as_bytes().get(offset..).filter(|_| reads_left.get() > 0).unwrap_or_default();
        &rest[..rest.len().min(READ_SIZE)]
    };
    let parsed = PARSER.with_borrow_mut(|parser| {
        // This also forgets a parse that was given up.
        parser.set_language(&grammar()).expect("the grammar fits this tree-sitter");
        parser.parse_with_options(
            &mut input,
            None,
            Some(ParseOptions::new().progress_callback(&mut count_work)),
        )
    });
    parsed
        .filter(|_| reads_left.get() > 0)
        .ok_or_else(|| "it stalled the parser past the limit of work for its size".to_owned())
}

fn has_too_many_open_angles(text: &str) -> bool {
    let bytes = text.as_bytes();
    let mut open = 0;
    memchr::memchr3_iter(b'<', b'>', b';', bytes).any(|at| {
        let is_operator = bytes[..at].ends_with(b"<") || matches!(bytes.get(at + 1), Some(b'<' | b'='));
        open = if bytes[at] == b'<' { open + usize::from(!is_operator) } else { 0 };
        open > MAX_OPEN_ANGLES
    })
}

/// One named node.
pub struct Entry {
    pub kind: u16,
    pub field: u16,
    pub start: u32,
    pub end: u32,
    pub parent: u32,
    /// The first entry that is not a descendant.
    pub after: u32,
}

/// The named nodes of `text`, in source order and each before its descendants.
pub fn flatten(grammar: &Grammar, text: &str) -> Result<Vec<Entry>, String> {
    let parsed = parse(grammar.language.grammar, text)?;
    let root = parsed.root_node();
    let mut entries = Vec::with_capacity(root.descendant_count());
    entries.push(Entry {
        kind: grammar.kind_of(root),
        field: 0,
        start: 0,
        end: text.len() as u32,
        parent: 0,
        after: 0,
    });
    let mut copier = Copier { grammar, text, entries, open: vec![0], copied_to: 0 };
    match root.is_error().then(|| recovery::pieces(root, text)).flatten() {
        Some(pieces) => copier.copy_pieces(pieces),
        None => copier.copy_children(root, 0, root.has_error()),
    }
    copier.entries[0].after = copier.entries.len() as u32;
    Ok(copier.entries)
}

struct Copier<'a> {
    grammar: &'a Grammar,
    text: &'a str,
    entries: Vec<Entry>,
    /// The entries of the nodes above the cursor.
    open: Vec<u32>,
    /// Nodes that start before this byte have been replaced.
    copied_to: usize,
}

impl Copier<'_> {
    /// Copies all that is below `root`, whose text starts at `offset`.
    fn copy_children(&mut self, root: tree_sitter::Node<'_>, offset: usize, may_recover: bool) {
        let (mut cursor, depth) = (root.walk(), self.open.len());
        if !cursor.goto_first_child() {
            return;
        }
        loop {
            let node = cursor.node();
            let kind = self.grammar.kind_of(node);
            let described = &self.grammar.kinds[usize::from(kind)];
            if !described.name.is_empty() && offset + node.start_byte() >= self.copied_to {
                if may_recover && let Some(pieces) = self.damage(node, &described.name) {
                    self.copy_pieces(pieces);
                } else {
                    let index =
                        self.push(kind, cursor.field_id().map_or(0, u16::from), node.byte_range(), offset);
                    let is_leaf = matches!(described.class, Class::Name | Class::Label | Class::Comment);
                    if !is_leaf && cursor.goto_first_child() {
                        self.open.push(index);
                        continue;
                    }
                }
            }
            while !cursor.goto_next_sibling() {
                if self.open.len() == depth {
                    return;
                }
                cursor.goto_parent();
                if let Some(finished) = self.open.pop().filter(|_| self.open.len() < MAX_DEPTH) {
                    self.entries[finished as usize].after = self.entries.len() as u32;
                }
            }
        }
    }

    fn push(&mut self, kind: u16, field: u16, bytes: Range<usize>, offset: usize) -> u32 {
        let index = self.entries.len() as u32;
        let parent = self.open[self.open.len().min(MAX_DEPTH) - 1];
        let (start, end) = ((offset + bytes.start) as u32, (offset + bytes.end) as u32);
        self.entries.push(Entry { kind, field, start, end, parent, after: index + 1 });
        index
    }

    fn damage(&self, node: tree_sitter::Node<'_>, kind: &str) -> Option<Vec<Range<usize>>> {
        let kind_at = |&entry: &u32| &self.grammar.kinds[usize::from(self.entries[entry as usize].kind)].name;
        let is_outermost =
            || self.open[1..].iter().rev().all(|outer| recovery::holds_declarations(kind_at(outer)));
        (node.has_error() && !recovery::holds_declarations(kind) && is_outermost())
            .then(|| recovery::pieces(node, self.text))?
    }

    fn copy_pieces(&mut self, pieces: Vec<Range<usize>>) {
        let opening = self.grammar.language.opening;
        for piece in pieces {
            let opening = if piece.start < opening.len() { "" } else { opening };
            self.copied_to = piece.start;
            if let Ok(parsed) =
                parse(self.grammar.language.grammar, &format!("{opening}{}", &self.text[piece.clone()]))
            {
                self.copy_children(parsed.root_node(), piece.start - opening.len(), false);
            }
            self.copied_to = piece.end;
        }
    }
}
