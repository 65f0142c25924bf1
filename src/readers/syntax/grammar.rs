//! A language's lists of node kinds, as tables by tree-sitter's numbers.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// The part of a `Language` that describes its grammar. The fields are described there.
#[derive(Clone, Copy)]
pub struct NodeKinds {
    pub grammar: fn() -> tree_sitter::Language,
    pub opening: &'static str,
    pub names: &'static str,
    pub labels: &'static str,
    pub label_places: &'static str,
    pub strings: &'static str,
    pub blocks: &'static str,
    pub binders: &'static str,
    pub patterns: &'static str,
}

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
pub struct Kind {
    pub name: String,
    pub class: Class,
    /// The fields of this kind that declare a local or hold a label; 0 stands for no field.
    pub binders: Vec<u16>,
    pub label_places: Vec<u16>,
}

/// A language's lists, looked up once so that the passes compare numbers.
pub struct Grammar {
    pub language: NodeKinds,
    pub kinds: Vec<Kind>,
    pub fields: Vec<String>,
}

thread_local! {
    static GRAMMARS: RefCell<FxHashMap<usize, Rc<Grammar>>> = RefCell::default();
}

impl Grammar {
    /// Each thread builds it once for each `key`, which tells one language from another.
    pub fn of(key: usize, language: NodeKinds) -> Rc<Self> {
        GRAMMARS
            .with_borrow_mut(|known| known.entry(key).or_insert_with(|| Rc::new(Self::new(language))).clone())
    }

    /// The position of a node's kind in `kinds`, of which the last is that of an error.
    pub fn kind_of(&self, node: tree_sitter::Node<'_>) -> u16 {
        node.kind_id().min(self.kinds.len() as u16 - 1)
    }

    fn new(language: NodeKinds) -> Self {
        let grammar = (language.grammar)();
        let classes = [
            (language.names, Class::Name),
            (language.labels, Class::Label),
            ("comment line_comment block_comment documentation_comment html_comment", Class::Comment),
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
