//! What one file tells a framework: its annotated classes, routers, constants and queries.
//!
//! A route's path or a repository's table is often spread over several files. Each file's share is
//! recorded here, with its names unresolved, and `frameworks` puts the shares together.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Wiring {
    /// Sorted by the last part of their names.
    pub constants: Vec<Constant>,
    pub classes: Vec<Class>,
    pub calls: Vec<MethodCall>,
    pub routers: Vec<Router>,
    pub mounts: Vec<Mount>,
    pub routes: Vec<Route>,
    pub conventions: Vec<Convention>,
    pub queries: Vec<Query>,
    pub set_uses: Vec<SetUse>,
    pub mapper: Option<Box<Mapper>>,
}

/// A line, and the component that holds it, counted within the file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Site {
    pub owner: u32,
    pub line: u32,
}

/// A dotted name as the code writes it, and the scope to look it up from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Name {
    pub scope: u32,
    pub dotted: CompactString,
}

impl Name {
    pub fn last(&self) -> &str {
        self.dotted.rsplit('.').next().unwrap_or_default()
    }
}

/// A string that the code joins from literals and constants.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Text(pub Vec<Piece>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Piece {
    Literal(CompactString),
    Constant(Name),
    /// Code whose value is known only at run time.
    Unknown(CompactString),
}

impl Text {
    pub fn literal(text: &str) -> Self {
        Self(vec![Piece::Literal(text.into())])
    }

    /// The text, if it needs nothing from elsewhere.
    pub fn as_literal(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [Piece::Literal(text)] => Some(text),
            _ => None,
        }
    }

    /// `GET`, whether the code says `"GET"` or `RequestMethod.GET`.
    pub fn word(&self) -> &str {
        match &self.0[..] {
            [Piece::Constant(name)] => name.last(),
            _ => self.as_literal().unwrap_or_default(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Constant {
    pub name: Name,
    pub value: Text,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Type {
    pub name: Name,
    pub arguments: Vec<Type>,
}

impl Type {
    /// `Order` for `List<Order>`, and for `Order`.
    pub fn element(&self) -> &Self {
        self.arguments.last().map_or(self, Self::element)
    }
}

/// An annotation, an attribute or a decorator.
#[derive(Debug, Serialize, Deserialize)]
pub struct Annotation {
    pub name: Name,
    pub line: u32,
    /// One for each item of an array. An argument with no key has the key `value`, and the keys of
    /// a nested annotation follow the outer key after a dot.
    pub values: Vec<(CompactString, Text)>,
}

impl Annotation {
    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.name.last())
    }

    pub fn values(&self, keys: &[&str]) -> impl Iterator<Item = &Text> {
        self.values.iter().filter(|(key, _)| keys.contains(&key.as_str())).map(|(_, value)| value)
    }

    pub fn value(&self, keys: &[&str]) -> Option<&Text> {
        self.values.iter().find(|(key, _)| keys.contains(&key.as_str())).map(|(_, value)| value)
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Annotations(pub Vec<Annotation>);

impl Annotations {
    pub fn all(&self, names: &[&str]) -> impl Iterator<Item = &Annotation> {
        self.0.iter().filter(|annotation| annotation.is(names))
    }

    pub fn find(&self, names: &[&str]) -> Option<&Annotation> {
        self.0.iter().find(|annotation| annotation.is(names))
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.find(names).is_some()
    }
}

/// A class, or a decorated Python function. It lists only the members that a framework may read.
#[derive(Debug, Serialize, Deserialize)]
pub struct Class {
    pub site: Site,
    pub name: Name,
    pub kind: ClassKind,
    pub is_partial: bool,
    pub type_parameters: Vec<CompactString>,
    pub bases: Vec<Type>,
    pub annotations: Annotations,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
}

impl Class {
    pub fn new(site: Site, name: Name, kind: ClassKind) -> Self {
        Self {
            site,
            name,
            kind,
            is_partial: false,
            type_parameters: Vec::new(),
            bases: Vec::new(),
            annotations: Annotations::default(),
            fields: Vec::new(),
            methods: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassKind {
    Concrete,
    Abstract,
    Interface,
    /// A Razor file, whose directives are its annotations and fields.
    Page,
}

/// A field, a property or a parameter.
#[derive(Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: CompactString,
    pub declared: Type,
    pub annotations: Annotations,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Method {
    pub name: CompactString,
    pub line: u32,
    /// Whether it is public and not static.
    pub is_callable: bool,
    pub has_body: bool,
    pub returns: Option<Type>,
    pub annotations: Annotations,
    pub parameters: Vec<Field>,
}

/// What a method is called on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receiver {
    /// The variable or the getter. Empty for the object itself.
    pub name: CompactString,
    /// `None` where the file does not say, as for an inherited field.
    pub declared: Option<Type>,
    /// The class around the call, by its position in [`Wiring::classes`].
    pub within: Option<u32>,
}

/// A call that may reach a database or a queue.
#[derive(Debug, Serialize, Deserialize)]
pub struct MethodCall {
    pub site: Site,
    pub receiver: Receiver,
    pub method: CompactString,
    /// Whether it is made on `super` or `base`.
    pub is_super: bool,
    /// Its type argument, or else the type of its first argument.
    pub subject: Option<Type>,
    /// Its first argument, where that may name a statement, a table or a queue.
    pub key: Option<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RouterName {
    /// One that other files may import, or a function that returns one.
    Named(Name),
    /// The one that is passed to this function.
    Parameter(Name),
    /// One that lives in a function, by a byte offset that no other in the file has.
    Local(u32),
}

/// An application, or a group of routes such as a blueprint.
#[derive(Debug, Serialize, Deserialize)]
pub struct Router {
    pub site: Site,
    pub name: RouterName,
    pub prefix: Text,
    /// Whether its routes are served only once it is mounted on another.
    pub needs_mount: bool,
}

/// Puts the routes of `child` below `parent`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mount {
    pub parent: RouterName,
    pub child: RouterName,
    pub prefix: Text,
    pub kind: MountKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MountKind {
    /// The prefix goes before the child's own.
    Adds,
    /// The prefix takes the place of the child's own.
    Replaces,
    /// The parent is a function that returns the child. It counts if the function's result is mounted.
    Returns,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Route {
    pub site: Site,
    pub router: RouterName,
    pub path: Text,
    pub keeps_trailing_slash: bool,
    /// In upper case. With none, the handler decides.
    pub verbs: Vec<CompactString>,
    pub handler: Handler,
    /// Whether it is a route even if its router's declaration is not found.
    pub is_certain: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Handler {
    /// The code at the route's own site, with its name if it has one.
    Here(CompactString),
    Named(Name),
    /// A Django REST framework class, which stands for several routes.
    ViewSet(Name),
}

impl Handler {
    /// A function with no name, written where the route is.
    pub fn anonymous() -> Self {
        Self::Here("(anonymous)".into())
    }
}

/// An ASP.NET pattern such as `{controller}/{action}`, with the values that it fixes or defaults.
#[derive(Debug, Serialize, Deserialize)]
pub struct Convention {
    pub pattern: Text,
    pub defaults: Vec<(CompactString, CompactString)>,
    /// Whether it is for Web API 2, which chooses an action by its verb.
    pub is_web_api: bool,
}

/// What looks like JPQL. Its line breaks are those of the source.
#[derive(Debug, Serialize, Deserialize)]
pub struct Query {
    pub site: Site,
    pub text: String,
}

/// A use of what may be an Entity Framework set.
#[derive(Debug, Serialize, Deserialize)]
pub struct SetUse {
    pub site: Site,
    pub set: Set,
    /// The methods that are called on it, in order.
    pub methods: Vec<CompactString>,
    /// The properties that it assigns.
    pub assigned: Vec<CompactString>,
    /// The paths of related entities that it loads: `Lines.Product`.
    pub included: Vec<CompactString>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Set {
    Property(Receiver, CompactString),
    Of(Type),
}

/// A MyBatis or iBATIS file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mapper {
    pub namespace: CompactString,
    pub statements: Vec<Statement>,
    /// Why its statements could not be read.
    pub fault: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Statement {
    pub id: CompactString,
    pub line: u32,
    /// Whether it only serves to be included in others.
    pub is_fragment: bool,
    pub parts: Vec<SqlPart>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum SqlPart {
    /// With the line breaks of the source.
    Sql(String),
    /// The id of a fragment, and the values that it gives to the fragment's `${names}`.
    Include(CompactString, Vec<(CompactString, CompactString)>),
}
