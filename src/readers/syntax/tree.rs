//! A flat copy of a syntax tree's named nodes. Moving about in it costs an index, where
//! tree-sitter's own nodes cost a search.

use std::ops::Range;
use std::rc::Rc;

use super::grammar::{Class, Grammar, Kind};
use super::parsing::{Entry, flatten};
use crate::facts::Lines;
use crate::facts::lines::LineIndex;

/// Nodes are in source order, each before its descendants.
pub struct Tree<'t> {
    pub text: &'t str,
    pub lines: LineIndex,
    grammar: Rc<Grammar>,
    entries: Vec<Entry>,
}

impl<'t> Tree<'t> {
    /// `prepared` is `text` with what the grammar cannot parse blanked out.
    pub fn new(grammar: Rc<Grammar>, text: &'t str, prepared: &str) -> Result<Self, String> {
        let entries = flatten(&grammar, prepared)?;
        Ok(Self { text, lines: LineIndex::new(text), entries, grammar })
    }

    pub fn root(&'t self) -> Node<'t> {
        self.node(0)
    }

    pub fn node(&'t self, index: usize) -> Node<'t> {
        Node { tree: self, index }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    pub(super) index: usize,
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index]
    }

    fn kind_entry(self) -> &'t Kind {
        &self.tree.grammar.kinds[usize::from(self.entry().kind)]
    }

    pub fn kind(self) -> &'t str {
        &self.kind_entry().name
    }

    pub(super) fn class(self) -> Class {
        self.kind_entry().class
    }

    pub fn is_comment(self) -> bool {
        self.class() == Class::Comment
    }

    pub fn is_string(self) -> bool {
        self.class() == Class::String
    }

    pub fn is_identifier(self) -> bool {
        matches!(self.class(), Class::Name | Class::Label)
    }

    pub(super) fn is_in_binder(self) -> bool {
        self.parent().is_some_and(|parent| self.is_in(&parent.kind_entry().binders))
    }

    pub(super) fn is_in_label_place(self) -> bool {
        self.parent().is_some_and(|parent| self.is_in(&parent.kind_entry().label_places))
    }

    fn is_in(self, fields: &[u16]) -> bool {
        fields.contains(&self.entry().field)
    }

    pub fn bytes(self) -> Range<usize> {
        self.entry().start as usize..self.entry().end as usize
    }

    /// The indices of this node and its descendants.
    pub(super) fn extent(self) -> Range<usize> {
        self.index..self.entry().after as usize
    }

    pub fn text(self) -> &'t str {
        self.tree.text.get(self.bytes()).unwrap_or_default()
    }

    /// A string literal's text, without its prefix and quotes.
    pub fn unquoted(self) -> &'t str {
        const QUOTES: [char; 3] = ['"', '\'', '`'];
        let text = self.text();
        text[text.find(QUOTES).unwrap_or(0)..].trim_end_matches('#').trim_matches(QUOTES)
    }

    /// The text of this node up to `inner`, where its keywords and modifiers are.
    pub fn text_before(self, inner: Self) -> &'t str {
        self.tree.text.get(self.bytes().start..inner.bytes().start).unwrap_or_default()
    }

    /// Whether `keyword` stands in this node before `inner`.
    pub fn says(self, keyword: &str, inner: Self) -> bool {
        self.text_before(inner).split_whitespace().any(|word| word == keyword)
    }

    pub fn lines(self) -> Lines {
        let start = self.bytes().start;
        self.tree.lines.of(start..start + self.text().trim_end().len())
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.tree.node(self.entry().parent as usize))
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// The named children, comments aside.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.extent().end).then(|| self.tree.node(index));
        let all = std::iter::successors(within(self.index + 1), move |child| within(child.extent().end));
        all.filter(|child| !child.is_comment())
    }

    pub fn first_child(self) -> Option<Self> {
        self.children().next()
    }

    pub fn children_of(self, kind: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind() == kind)
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children_of(kind).next()
    }

    pub fn fields(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.field_name() == name)
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.fields(name).next()
    }

    pub fn field_name(self) -> &'t str {
        &self.tree.grammar.fields[usize::from(self.entry().field)]
    }

    pub fn previous_sibling(self) -> Option<Self> {
        let before = self.tree.node(self.index.checked_sub(1)?);
        let mut candidates = std::iter::once(before).chain(before.ancestors());
        candidates.find(|node| node.index > 0 && node.entry().parent == self.entry().parent)
    }

    /// This node and all below it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.extent().map(move |index| self.tree.node(index))
    }

    pub fn identifiers(self) -> impl Iterator<Item = Self> {
        self.descendants().filter(|node| node.is_identifier())
    }

    /// The identifiers in this node joined by dots, whatever the language joins them with.
    pub fn dotted(self) -> String {
        self.identifiers().map(Self::text).collect::<Vec<_>>().join(".")
    }
}
