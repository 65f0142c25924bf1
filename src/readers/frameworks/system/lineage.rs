//! A type with all that it extends, and the type arguments that each is given.

use super::{ClassRef, InFile, System};
use crate::readers::wiring::{Annotation, Method, Type};

/// More than this many are a circle, or generated code.
const MAX_ANCESTORS: usize = 100;

#[derive(Clone)]
pub struct Ancestor<'a> {
    /// Without its package.
    pub name: &'a str,
    /// `None` for a type from a library.
    pub class: Option<ClassRef<'a>>,
    pub arguments: Vec<InFile<'a, Type>>,
}

impl<'a> Ancestor<'a> {
    /// What a type that is written in this class stands for: `Order` for the parameter `T`.
    pub fn bind(&self, written: InFile<'a, Type>) -> InFile<'a, Type> {
        let parameters = self.class.map_or(&[][..], |class| &class.it.type_parameters);
        let position = parameters.iter().position(|it| *it == written.it.name.dotted);
        position.and_then(|at| self.arguments.get(at)).copied().unwrap_or(written)
    }
}

/// The type itself and its other parts come first, then nearer ancestors before farther ones.
#[derive(Clone)]
pub struct Lineage<'a>(pub Vec<Ancestor<'a>>);

impl<'a> Lineage<'a> {
    pub fn classes(&self) -> impl Iterator<Item = ClassRef<'a>> {
        self.0.iter().filter_map(|ancestor| ancestor.class)
    }

    pub fn find(&self, names: &[&str]) -> Option<&Ancestor<'a>> {
        self.0.iter().find(|ancestor| names.contains(&ancestor.name))
    }

    /// The names of the types from libraries.
    pub fn foreign(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(|ancestor| ancestor.class.is_none()).map(|ancestor| ancestor.name)
    }

    /// The nearest annotation with one of these names.
    pub fn annotation(&self, names: &[&str]) -> Option<InFile<'a, Annotation>> {
        self.classes().find_map(|class| Some(class.with(class.it.annotations.find(names)?)))
    }

    /// The methods that `is_wanted`, but for those that a nearer one of them overrides.
    pub fn methods(&self, is_wanted: impl Fn(&Method) -> bool) -> Vec<InFile<'a, Method>> {
        let mut overriding = rustc_hash::FxHashSet::default();
        let mut methods = Vec::new();
        let signature = |method: &'a Method| (method.name.as_str(), method.parameters.len());
        for class in self.classes() {
            let own = || class.it.methods.iter().filter(|it| is_wanted(it));
            methods.extend(own().filter(|it| !overriding.contains(&signature(it))).map(|it| class.with(it)));
            overriding.extend(own().map(signature));
        }
        methods
    }

    /// The type of the field, the property or the getter with this name.
    pub fn member_type(&self, name: &str) -> Option<InFile<'a, Type>> {
        self.0.iter().find_map(|ancestor| {
            let class = ancestor.class?;
            let field = class.it.fields.iter().find(|it| it.name == name).map(|it| &it.declared);
            let getter = || class.it.methods.iter().find(|it| it.name == name)?.returns.as_ref();
            Some(ancestor.bind(class.with(field.or_else(getter)?)))
        })
    }
}

impl<'a> System<'a> {
    pub fn lineage_of_type(&self, declared: InFile<'a, Type>) -> Lineage<'a> {
        let arguments: Vec<_> = declared.it.arguments.iter().map(|it| declared.with(it)).collect();
        match self.class(declared.with(&declared.it.name)) {
            Some(class) if arguments.is_empty() => self.lineage(class).clone(),
            Some(class) => self.trace_lineage(class, arguments),
            None => Lineage(vec![Ancestor { name: declared.it.name.last(), class: None, arguments }]),
        }
    }

    pub(super) fn trace_lineage(&self, class: ClassRef<'a>, arguments: Vec<InFile<'a, Type>>) -> Lineage<'a> {
        let mut ancestors = Vec::new();
        self.add_parts(class, arguments, &mut ancestors);
        let mut next = 0;
        while let Some(heir) = ancestors.get(next).filter(|_| next < MAX_ANCESTORS).cloned() {
            next += 1;
            let Some(class) = heir.class else { continue };
            for base in &class.it.bases {
                let arguments = base.arguments.iter().map(|it| heir.bind(class.with(it))).collect();
                // In C#, `Store<T>` and `Store<T, K>` are two classes with one name.
                let named = self.classes_called(class.with(&base.name)).iter().copied();
                let fitting = named.clone().filter(|it| it.it.type_parameters.len() == base.arguments.len());
                let nearest = self.nearest(class.unit, fitting, |it| it.unit);
                match nearest.or_else(|| self.nearest(class.unit, named, |it| it.unit)) {
                    Some(found) if found.id() != class.id() => {
                        self.add_parts(found, arguments, &mut ancestors)
                    }
                    _ => ancestors.push(Ancestor { name: base.name.last(), class: None, arguments }),
                }
            }
        }
        Lineage(ancestors)
    }

    fn add_parts(
        &self,
        class: ClassRef<'a>,
        arguments: Vec<InFile<'a, Type>>,
        ancestors: &mut Vec<Ancestor<'a>>,
    ) {
        let others = if class.it.is_partial { self.classes_called(class.with(&class.it.name)) } else { &[] };
        for &part in [class].iter().chain(others.iter().filter(|it| it.it.is_partial).take(MAX_ANCESTORS)) {
            if !ancestors.iter().any(|known| known.class.is_some_and(|it| it.id() == part.id())) {
                ancestors.push(Ancestor {
                    name: part.it.name.last(),
                    class: Some(part),
                    arguments: arguments.clone(),
                });
            }
        }
    }
}
