//! What a language must say about itself.

use super::grammar::NodeKinds;
use super::outline::Rules;
use super::{Holder, Node, Outline};
use crate::facts::{Analysis, LanguageProfile};
use crate::readers::linking::{Alias, LinkRules, Modules, Project, Reference};
use crate::readers::wiring::Wiring;

/// Lists of node kinds are separated by spaces. A place is `parent` or `parent.field`, and stands
/// for the children of that kind of node that are in no field, or in that one.
pub struct Language {
    pub name: &'static str,
    pub profile: LanguageProfile,
    /// In lower case.
    pub extensions: &'static str,
    /// Decides for an extension that several languages use, given the path and the text.
    pub claims: fn(&str, &str) -> bool,
    /// Whether most files with its extension are not source, as with `.xml`.
    pub is_rare_use_of_extension: bool,
    pub grammar: fn() -> tree_sitter::Language,
    /// The text with what the grammar cannot parse blanked out, every byte in its place.
    pub prepare: fn(&str) -> Option<String>,
    /// What must come before a piece of code for it to parse by itself.
    pub opening: &'static str,

    /// Records what a node declares or imports, and visits those of its children that may hold more.
    pub visit: for<'t> fn(&mut Outline<'t>, Node<'t>, Option<Holder>),
    /// Runs once on the root, for what may be anywhere in a file.
    pub finish: for<'t> fn(&mut Outline<'t>, Node<'t>),
    /// Runs last, when every node has its component, and records what the file tells a framework.
    pub frameworks: for<'t> fn(&mut Outline<'t>, Node<'t>) -> Wiring,

    /// The kinds of identifier that may refer to a declaration.
    pub names: &'static str,
    /// The kinds of identifier that never start a reference, such as field names.
    pub labels: &'static str,
    /// The places where one of `names` refers to nothing, such as a keyword argument.
    pub label_places: &'static str,
    pub strings: &'static str,
    /// What joins a name to its member.
    pub separators: &'static [&'static str],
    /// The kinds that bound the life of a local variable.
    pub blocks: &'static str,
    /// The places that declare a local variable.
    pub binders: &'static str,
    /// The kinds that may stand between a binder and its names.
    pub patterns: &'static str,
    /// Whether a local variable hides a name in all of its block, even before it is declared.
    pub hoists: bool,
    /// Whether `value.name()` may call a function that is declared outside the value's type.
    pub has_extension_methods: bool,

    /// Languages of one family can use each other's declarations.
    pub family: &'static str,
    pub modules: Modules,
    /// Whether a path may start at `self`, `super`, or a module that only `locate` knows.
    pub has_module_paths: bool,
    /// The module or file that an import's text means, seen from the file at the given path.
    pub locate: fn(&Project<'_>, &str, &str) -> Option<String>,
    /// Whether a reference reaches only what its file includes, directly or not.
    pub needs_include: fn(&Reference) -> bool,
    /// The names by which build files let the code of its family import folders and files.
    pub aliases: fn(&Analysis) -> Vec<Alias>,
}

impl Language {
    /// The usual answers, for a language to override.
    pub const fn new(
        name: &'static str,
        grammar: fn() -> tree_sitter::Language,
        visit: for<'t> fn(&mut Outline<'t>, Node<'t>, Option<Holder>),
    ) -> Self {
        Self {
            name,
            profile: LanguageProfile::CODE,
            extensions: name,
            claims: |_, _| true,
            is_rare_use_of_extension: false,
            grammar,
            prepare: |_| None,
            opening: "",
            visit,
            finish: |_, _| {},
            frameworks: |_, _| Wiring::default(),
            names: "identifier type_identifier",
            labels: "",
            label_places: "",
            strings: "string_literal",
            separators: &["."],
            blocks: "",
            binders: "",
            patterns: "",
            hoists: false,
            has_extension_methods: false,
            family: name,
            modules: Modules::Declared,
            has_module_paths: false,
            locate: |_, _, _| None,
            needs_include: |_| false,
            aliases: |_| Vec::new(),
        }
    }

    pub(super) fn node_kinds(&self) -> NodeKinds {
        let Self {
            grammar, opening, names, labels, label_places, strings, blocks, binders, patterns, ..
        } = *self;
        NodeKinds { grammar, opening, names, labels, label_places, strings, blocks, binders, patterns }
    }

    pub(super) fn outline_rules(&self) -> Rules {
        let Self { visit, separators, hoists, has_extension_methods, modules, .. } = *self;
        Rules { visit, separators, hoists, has_extension_methods, modules }
    }

    pub fn link_rules(&self) -> LinkRules {
        let Self { family, modules, has_module_paths, locate, needs_include, .. } = *self;
        LinkRules { family, modules, has_module_paths, locate, needs_include }
    }
}
