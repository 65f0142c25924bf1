//! A flat copy of a syntax tree's named nodes, made in one cursor walk. Moving about in it costs
//! an index, where tree-sitter's own nodes cost a search.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::Language;
use crate::analysis::Lines;
use crate::analysis::lines::LineIndex;

/// Nodes below this depth become siblings, so that no recursion over a tree can overflow the stack.
const MAX_DEPTH: usize = 200;

/// The parser may take this many steps for each byte. Ordinary code takes about one.
const STEPS_PER_BYTE: usize = 20;

/// Tree-sitter reports its progress after this many steps.
const STEPS_PER_REPORT: usize = 100;

/// What a kind of node means to the shared passes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Class {
    #[default]
    Other,
    Name,
    Label,
    Comment,
    String,
    Block,
    Pattern,
}

#[derive(Default)]
struct Kind {
    name: String,
    class: Class,
    /// The fields of this kind that declare a local or hold a label; 0 stands for no field.
    binders: Vec<u16>,
    label_places: Vec<u16>,
}

/// A language's lists, looked up once so that the passes compare numbers.
struct Grammar {
    language: &'static Language,
    kinds: Vec<Kind>,
    fields: Vec<String>,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::default();
    static GRAMMARS: RefCell<Vec<Rc<Grammar>>> = RefCell::default();
}

impl Grammar {
    fn of(language: &'static Language) -> Rc<Self> {
        GRAMMARS.with_borrow_mut(|known| {
            known.iter().find(|grammar| std::ptr::eq(grammar.language, language)).cloned().unwrap_or_else(
                || {
                    let grammar = Rc::new(Self::new(language));
                    known.push(grammar.clone());
                    grammar
                },
            )
        })
    }

    fn new(language: &'static Language) -> Self {
        let grammar = (language.grammar)();
        let classes = [
            (language.names, Class::Name),
            (language.labels, Class::Label),
            ("comment line_comment block_comment", Class::Comment),
            (language.strings, Class::String),
            (language.blocks, Class::Block),
            (language.patterns, Class::Pattern),
        ];
        let field_id = |field: &str| {
            if field.is_empty() { Some(0) } else { grammar.field_id_for_name(field).map(u16::from) }
        };
        let fields_in = |places: &str, kind: &str| {
            let places = places.split(' ').map(|place| place.split_once('.').unwrap_or((place, "")));
            places.filter(|place| place.0 == kind).filter_map(|place| field_id(place.1)).collect()
        };
        let kind = |name: &str| {
            let class = classes.iter().find(|(kinds, _)| kinds.split(' ').any(|kind| kind == name));
            Kind {
                name: name.to_owned(),
                class: class.map_or(Class::Other, |class| class.1),
                binders: fields_in(language.binders, name),
                label_places: fields_in(language.label_places, name),
            }
        };
        let kinds = (0..grammar.node_kind_count() as u16).map(|id| match grammar.node_kind_for_id(id) {
            Some(name) if grammar.node_kind_is_named(id) => kind(name),
            _ => Kind::default(),
        });
        let fields =
            (0..=grammar.field_count() as u16).map(|id| grammar.field_name_for_id(id).unwrap_or_default());
        Self {
            language,
            kinds: kinds.chain([kind("ERROR")]).collect(),
            fields: fields.map(Into::into).collect(),
        }
    }
}

/// Tree-sitter's parse of `text`, or `None` if it takes more work than the limit allows.
pub fn parse(language: &Language, text: &str) -> Option<tree_sitter::Tree> {
    let mut reports_left = 1000 + text.len() * STEPS_PER_BYTE / STEPS_PER_REPORT;
    let mut count_work = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    PARSER.with_borrow_mut(|parser| {
        // This also forgets a parse that was given up.
        parser.set_language(&(language.grammar)()).expect("the grammar fits this tree-sitter");
        let options = ParseOptions::new().progress_callback(&mut count_work);
        let mut input = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut input, None, Some(options))
    })
}

struct Entry {
    kind: u16,
    field: u16,
    start: u32,
    end: u32,
    parent: u32,
    /// The first entry that is not a descendant.
    after: u32,
}

/// Nodes are in source order, each before its descendants.
pub struct Tree<'t> {
    pub text: &'t str,
    pub lines: LineIndex,
    grammar: Rc<Grammar>,
    entries: Vec<Entry>,
}

impl<'t> Tree<'t> {
    pub fn new(language: &'static Language, text: &'t str) -> Result<Self, String> {
        let parsed = parse(language, (language.prepare)(text).as_deref().unwrap_or(text))
            .ok_or_else(|| format!("parsing it took more than the limit of {STEPS_PER_BYTE} steps a byte"))?;
        let grammar = Grammar::of(language);
        Ok(Self { text, lines: LineIndex::new(text), entries: flatten(&parsed, &grammar), grammar })
    }

    pub fn root(&'t self) -> Node<'t> {
        self.node(0)
    }

    pub fn node(&'t self, index: usize) -> Node<'t> {
        Node { tree: self, index }
    }
}

fn flatten(parsed: &tree_sitter::Tree, grammar: &Grammar) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::with_capacity(parsed.root_node().descendant_count());
    let mut cursor = parsed.walk();
    // The entries of the nodes above the cursor.
    let mut open: Vec<u32> = Vec::new();
    loop {
        let node = cursor.node();
        let kind = usize::from(node.kind_id()).min(grammar.kinds.len() - 1);
        if open.is_empty() || !grammar.kinds[kind].name.is_empty() {
            let index = entries.len() as u32;
            entries.push(Entry {
                kind: kind as u16,
                field: cursor.field_id().map_or(0, u16::from),
                start: node.start_byte() as u32,
                end: node.end_byte() as u32,
                parent: open.get(MAX_DEPTH - 1).or(open.last()).copied().unwrap_or(0),
                after: index + 1,
            });
            let is_leaf = matches!(grammar.kinds[kind].class, Class::Name | Class::Label | Class::Comment);
            if !is_leaf && cursor.goto_first_child() {
                open.push(index);
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(finished) = open.pop() else { return entries };
            cursor.goto_parent();
            if open.len() < MAX_DEPTH {
                entries[finished as usize].after = entries.len() as u32;
            }
        }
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
