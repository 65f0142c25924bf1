//! What one file defines, imports and refers to. An `owner` counts the file's own components.

use compact_str::{CompactString, format_compact};
use serde::{Deserialize, Serialize};

use crate::facts::{DependencyKind, Place};
use crate::readers::wiring::Wiring;

#[derive(Debug, Serialize, Deserialize)]
pub struct Links {
    /// Each after its parent. The first is [`Links::TOP`].
    pub symbols: Vec<Symbol>,
    pub imports: Vec<Import>,
    pub references: Vec<Reference>,
    pub wiring: Wiring,
}

impl Default for Links {
    fn default() -> Self {
        let mut links = Self {
            symbols: Vec::new(),
            imports: Vec::new(),
            references: Vec::new(),
            wiring: Wiring::default(),
        };
        links.add_scope(Self::TOP, "");
        links
    }
}

impl Links {
    /// The file's module, or the nameless package of a language that declares its packages.
    pub const TOP: u32 = 0;

    pub fn add_scope(&mut self, parent: u32, name: &str) -> u32 {
        self.symbols.push(Symbol {
            parent,
            name: name.into(),
            owner: None,
            role: Role::Definition,
            is_visible: true,
        });
        self.symbols.len() as u32 - 1
    }

    /// The dotted name of the package that holds the file's first declaration.
    pub fn first_package(&self) -> Option<String> {
        let first = self.symbols.iter().find(|symbol| symbol.owner.is_some())?;
        let scopes =
            std::iter::successors(Some(first.parent), |&scope| Some(self.symbols[scope as usize].parent));
        let names = scopes
            .take_while(|&scope| scope != Self::TOP)
            .map(|scope| self.symbols[scope as usize].name.to_string());
        names.reduce(|inner, outer| format!("{outer}.{inner}"))
    }

    /// Any text, such as a URL, as one segment of a dotted path.
    pub fn key(name: &str) -> CompactString {
        name.replace('.', " ").into()
    }
}

/// A name that a file defines, which is also the scope of the names within it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Symbol {
    pub parent: u32,
    pub name: CompactString,
    /// A package has none.
    pub owner: Option<u32>,
    pub role: Role,
    /// Whether code further in can use what this scope holds without naming the scope.
    pub is_visible: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Definition,
    /// Only its own file can use it.
    Private,
    /// It announces a definition that may be elsewhere.
    Prototype,
    /// One of several parts of a type.
    Partial,
    /// A function that is called like a method of its first argument.
    Extension,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    pub scope: u32,
    pub origin: Origin,
    /// Dotted, and empty for the origin itself.
    pub path: CompactString,
    pub binding: Binding,
    /// Whether other files see it as a member of its scope.
    pub is_shared: bool,
    pub owner: Option<u32>,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Origin {
    /// The outermost package.
    Top,
    /// Wherever a reference in the import's scope would be found.
    Scope,
    /// A module or a file, as the language's `locate` finds it.
    Located(CompactString),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binding {
    Name(CompactString),
    /// Every member of the target, under its own name.
    Members,
    /// Nothing: the target is a file, whose text is pulled in or run.
    File(DependencyKind),
}

impl Binding {
    /// `alias`, or else the last name in `dotted`.
    pub fn of(dotted: &str, alias: Option<&str>) -> Self {
        Self::Name(alias.or_else(|| dotted.rsplit('.').next()).unwrap_or_default().into())
    }
}

/// A dotted name that a component uses.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reference {
    pub owner: u32,
    pub scope: u32,
    pub start: Start,
    pub path: CompactString,
    pub kind: DependencyKind,
    pub places: Vec<Place>,
}

impl Reference {
    /// To the declaration whose full name is `dotted`.
    pub fn from_top(dotted: &str, kind: DependencyKind, place: Place) -> Self {
        Self {
            owner: 0,
            scope: Links::TOP,
            start: Start::Top,
            path: dotted.into(),
            kind,
            places: vec![place],
        }
    }

    /// To what `registry` holds under `name`.
    pub fn to_registry(registry: &str, name: &str, kind: DependencyKind, place: Place) -> Self {
        Self::from_top(&format_compact!("{registry}.{}", Links::key(name)), kind, place)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Start {
    Scope,
    Top,
    /// It is called on a value, so only an extension function in scope can be meant.
    Value,
}
