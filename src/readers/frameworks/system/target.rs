//! The code that an entry point starts.

use compact_str::CompactString;

use super::{ClassRef, InFile, System};
use crate::facts::{ComponentIndex, EntryKind, EntryPoint, Place};
use crate::readers::found::{Fact, Found};
use crate::readers::wiring::Method;

/// A method that the outside calls, in the class that answers the call.
#[derive(Clone)]
pub struct Target {
    pub component: ComponentIndex,
    pub handler: CompactString,
    pub place: Place,
}

impl Target {
    /// The method `handler` of `class`, which is written on this line in the file of `unit`.
    pub fn new(system: &System<'_>, class: ClassRef<'_>, handler: &str, unit: usize, line: u32) -> Self {
        let component = system.component(class);
        Self { component, handler: handler.into(), place: system.place(component, unit, line) }
    }

    pub fn of_class(system: &System<'_>, class: ClassRef<'_>) -> Self {
        Self::new(system, class, "", class.unit, class.it.site.line)
    }

    /// The method that runs when `declared` is called on `class`: its own, or one that it inherits.
    pub fn of_method(system: &System<'_>, class: ClassRef<'_>, declared: InFile<'_, Method>) -> Self {
        let (name, line) = (&declared.it.name, declared.it.line);
        let is_own = class.it.methods.as_ptr_range().contains(&std::ptr::from_ref(declared.it));
        let overriding = || system.operations(class).find(|it| it.name == *name);
        match (!is_own).then(overriding).flatten() {
            Some(own) => Self::new(system, class, name, class.unit, own.lines.start),
            None => Self::new(system, class, name, declared.unit, line),
        }
    }

    pub fn add(&self, found: &mut Found, kind: EntryKind, verb: &str, name: &str) {
        let mut entry = EntryPoint::new(kind, name, self.place.clone());
        (entry.verb, entry.handler) = (verb.into(), self.handler.clone());
        found.add(self.component, Fact::EntryPoint(entry));
    }

    /// With no verb, the route answers any.
    pub fn add_routes(&self, found: &mut Found, verbs: &[CompactString], path: &str) {
        if verbs.is_empty() {
            self.add(found, EntryKind::Route, "", path);
        }
        verbs.iter().for_each(|verb| self.add(found, EntryKind::Route, verb, path));
    }
}

/// One of the things that a route's handler answers.
pub struct Action {
    pub target: Target,
    pub verbs: Vec<CompactString>,
    /// What it adds to the route's path.
    pub suffix: String,
}

impl Action {
    pub fn new(target: Target, verbs: &[CompactString]) -> Self {
        Self { target, verbs: verbs.to_vec(), suffix: String::new() }
    }
}
