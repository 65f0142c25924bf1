//! What the names in a method stand for.

use rustc_hash::FxHashMap;

use crate::facts::logic::{Field, MemberIndex, Span, Variable, VariableIndex, VariableKind, Variables};
use crate::facts::{Analysis, ComponentIndex, DependencyKind, Member, MemberKind};
use crate::readers::syntax::Node;

/// The most supertypes that are searched for a member.
const MOST_SUPERTYPES: usize = 16;

pub struct Scope<'a> {
    pub analysis: &'a Analysis,
    pub class: ComponentIndex,
    pub variables: Variables,
    /// The parameters and locals of the method at hand, with their classes.
    locals: FxHashMap<String, (VariableIndex, Option<ComponentIndex>)>,
    fields: FxHashMap<MemberIndex, VariableIndex>,
}

impl<'a> Scope<'a> {
    pub fn new(analysis: &'a Analysis, class: ComponentIndex) -> Self {
        Self {
            analysis,
            class,
            variables: Variables::default(),
            locals: Default::default(),
            fields: Default::default(),
        }
    }

    pub fn span(&self, node: Node) -> Span {
        Span { file: self.analysis[self.class].file, lines: node.lines() }
    }

    pub fn enter_method(&mut self) {
        self.locals.clear();
    }

    pub fn declare(&mut self, name: Node, class: Option<ComponentIndex>) -> Field {
        let variable = self.add_variable(name.text(), VariableKind::Field, None);
        self.locals.insert(name.text().to_owned(), (variable, class));
        mention(name, Some(variable))
    }

    pub fn local(&self, name: Node) -> Option<(Field, Option<ComponentIndex>)> {
        self.locals.get(name.text()).map(|&(variable, class)| (mention(name, Some(variable)), class))
    }

    /// The field `name` of a class, in any letter case as accessors spell it, with the field's own class.
    pub fn field(
        &mut self,
        class: ComponentIndex,
        name: &str,
        at: Node,
    ) -> Option<(Field, Option<ComponentIndex>)> {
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
        Some((Field { name: member.name.clone(), ..mention(at, Some(variable)) }, self.class_of(index)))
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

    /// The class of a field, or the one that a method returns.
    pub fn class_of(&self, member: MemberIndex) -> Option<ComponentIndex> {
        self.class_named(member.component, &self.analysis[member].type_name)
    }

    /// The class that `user` means by a type's name.
    pub fn class_named(&self, user: ComponentIndex, type_name: &str) -> Option<ComponentIndex> {
        let name = type_name.split('<').next()?.rsplit('.').next()?.trim_end_matches('?');
        let mut known = self.analysis[user].depends_on.iter().map(|it| it.target).chain([user]);
        known.find(|&class| self.analysis[class].declared.name == name)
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
