//! What the names in a method stand for.

use rustc_hash::FxHashMap;

use crate::facts::logic::{Field, MemberIndex, Span, Variable, VariableIndex, VariableKind, Variables};
use crate::facts::{Analysis, ComponentIndex, DependencyKind, Member, MemberKind, paths};
use crate::readers::syntax::Node;

/// The most supertypes that are searched for a member.
const MOST_SUPERTYPES: usize = 16;

/// What is known of a value's type.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Type {
    /// The class that it is an instance of, or that it names.
    pub class: Option<ComponentIndex>,
    /// The class that it holds, as a list, a query, a future or a repository does.
    pub element: Option<ComponentIndex>,
}

impl Type {
    pub fn of(class: ComponentIndex) -> Self {
        Self { class: Some(class), element: None }
    }

    /// The class whose members it offers. Taking an element out of a library's type is not seen, so
    /// such a type stands for its element.
    pub fn owner(self) -> Option<ComponentIndex> {
        self.class.or(self.element)
    }

    /// The type of what a loop or a lambda is handed.
    pub fn each(self) -> Self {
        Self { class: self.element, element: None }
    }

    pub fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
    }
}

pub struct Scope<'a> {
    pub analysis: &'a Analysis,
    pub class: ComponentIndex,
    pub variables: Variables,
    /// The parameters and locals of the method at hand, with their classes.
    locals: FxHashMap<String, (VariableIndex, Type)>,
    fields: FxHashMap<MemberIndex, VariableIndex>,
    /// What the call at hand gives to a lambda among its arguments.
    pub lambda_argument: Type,
}

impl<'a> Scope<'a> {
    pub fn new(analysis: &'a Analysis, class: ComponentIndex) -> Self {
        Self {
            analysis,
            class,
            variables: Variables::default(),
            locals: Default::default(),
            fields: Default::default(),
            lambda_argument: Type::default(),
        }
    }

    pub fn span(&self, node: Node) -> Span {
        Span { file: self.analysis[self.class].file, lines: node.lines() }
    }

    pub fn enter_method(&mut self) {
        self.locals.clear();
    }

    pub fn declare(&mut self, name: Node, class: Type) -> Field {
        let variable = self.add_variable(name.text(), VariableKind::Field, None);
        self.locals.insert(name.text().to_owned(), (variable, class));
        mention(name, Some(variable))
    }

    pub fn local(&self, name: Node) -> Option<(Field, Type)> {
        self.locals.get(name.text()).map(|&(variable, class)| (mention(name, Some(variable)), class))
    }

    /// The field `name` of a class, in any letter case as accessors spell it, with the field's own class.
    pub fn field(&mut self, class: ComponentIndex, name: &str, at: Node) -> Option<(Field, Type)> {
        let is_field = |member: &Member| !matches!(member.kind, MemberKind::Operation | MemberKind::Type);
        let exact = self.member(class, |member| is_field(member) && member.name == name);
        let index = exact.or_else(|| {
            self.member(class, |member| is_field(member) && member.name.eq_ignore_ascii_case(name))
        })?;
        let member = &self.analysis[index];
        let kind =
            if member.kind == MemberKind::Field { VariableKind::Field } else { VariableKind::Constant };
        let variable = self
            .fields
            .get(&index)
            .copied()
            .unwrap_or_else(|| self.add_variable(&member.name, kind, Some(index)));
        self.fields.insert(index, variable);
        Some((Field { name: member.name.clone(), ..mention(at, Some(variable)) }, self.type_of(index)))
    }

    /// The first member of a class or its supertypes that passes the test.
    pub fn member(&self, class: ComponentIndex, test: impl Fn(&Member) -> bool) -> Option<MemberIndex> {
        let (mut classes, mut next) = (vec![class], 0);
        while let Some(&component) = classes.get(next).filter(|_| next < MOST_SUPERTYPES) {
            if let Some(member) = self.analysis[component].declared.members.iter().position(&test) {
                return Some(MemberIndex { component, member: member as u32 });
            }
            let edges = self.analysis[component].depends_on.iter();
            classes.extend(
                edges
                    .filter(|it| matches!(it.kind, DependencyKind::Extends | DependencyKind::Pairs))
                    .map(|it| it.target),
            );
            next += 1;
        }
        None
    }

    /// The type of a field, or the one that a method returns.
    pub fn type_of(&self, member: MemberIndex) -> Type {
        self.type_named(member.component, &self.analysis[member].type_name)
    }

    /// The type that a node's `type` spells.
    pub fn declared_type(&self, node: Node) -> Type {
        node.field("type").map_or_else(Type::default, |kind| self.type_named(self.class, kind.text()))
    }

    /// What `user` means by a type such as `Order`, `Order[]` or `Task<List<Order>>`.
    pub fn type_named(&self, user: ComponentIndex, type_name: &str) -> Type {
        let names = type_name.split(['<', '>', ',', '[', ']']).map(str::trim).filter(|it| !it.is_empty());
        let mut classes = names.map(|name| self.class_named(user, name));
        let class = if type_name.ends_with(']') { None } else { classes.next().flatten() };
        Type { class, element: classes.flatten().last() }
    }

    fn class_named(&self, user: ComponentIndex, written: &str) -> Option<ComponentIndex> {
        let analysis = self.analysis;
        let mut parts = written.trim_end_matches('?').rsplit(['.', ' ']);
        let (name, package) = (parts.next()?, parts.next());
        let known = analysis[user].depends_on.iter().map(|it| it.target).chain([user]);
        let mut namesakes = known.filter(|&class| analysis[class].declared.name == name).peekable();
        let first = namesakes.next()?;
        // Of two classes with one name, a file imports one and writes the other's package out.
        let is_meant = |&class: &ComponentIndex| {
            let folder = paths::name(paths::folder(&analysis.file_of(class).path));
            let is_imported = || analysis.file_of(user).text.contains(&format!(".{folder}.{name};"));
            package.map_or_else(is_imported, |package| package == folder)
        };
        let has_choice = namesakes.peek().is_some() && !is_meant(&first);
        Some(namesakes.filter(|_| has_choice).find(is_meant).unwrap_or(first))
    }

    fn add_variable(
        &mut self,
        name: &str,
        kind: VariableKind,
        declaration: Option<MemberIndex>,
    ) -> VariableIndex {
        let record = VariableIndex(self.variables.len() as u32);
        self.variables.push(Variable {
            name: name.into(),
            kind,
            declaration,
            parent: None,
            record,
            bytes: None,
        })
    }
}

pub fn mention(name: Node, variable: Option<VariableIndex>) -> Field {
    Field { variable, ..Field::new(name.text(), name.lines().start) }
}
