//! Calls that load and save entities: on a repository, a mapper, an entity manager or a session.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entities::{Entities, Use};
use crate::facts::{Mode, Place};
use crate::readers::found::Found;
use crate::readers::frameworks::system::{Ancestor, ClassId, ClassRef, InFile, Lineage};
use crate::readers::wiring::{ClassKind, MethodCall, Type};

/// What the methods do that have a query in place of a body, by their interface and name.
pub type Statements = FxHashMap<(ClassId, CompactString), Vec<Use>>;

/// What a repository's method does, going by the first word of its name.
pub fn mode_of(method: &str) -> Option<Mode> {
    /// The ends of names such as `getSession` and `createQuery`, whose methods touch no row.
    const IDLE_ENDINGS: &str = "etClass etType Changes Query Builder Session Manager Template Repository Dao";
    let end = method.char_indices().skip(1).find(|(_, c)| c.is_uppercase()).map_or(method.len(), |it| it.0);
    match method[..end].to_ascii_lowercase().as_str() {
        _ if method == "createCriteria" => Some(Mode::READ),
        _ if IDLE_ENDINGS
            .split(' ')
            .any(|it| method.trim_end_matches("Async").ends_with(it) && method != it) =>
        {
            None
        }
        "save" | "persist" | "merge" | "insert" | "create" | "add" | "update" | "upsert" | "delete"
        | "remove" => Some(Mode::WRITE),
        "find" | "get" | "read" | "query" | "search" | "stream" | "count" | "exists" | "list" | "load"
        | "select" | "fetch" | "first" | "single" | "any" | "page" => Some(Mode::READ),
        _ => None,
    }
}

/// What a generic class does with one of its type parameters, in one of its methods.
pub struct GenericUse<'a> {
    pub parameter: InFile<'a, Type>,
    pub mode: Mode,
    pub line: u32,
}

struct Reader<'r, 's, 'a> {
    entities: &'r Entities<'s, 'a>,
    statements: &'r Statements,
    found: &'r mut Found,
    generic: FxHashMap<ClassId, Vec<GenericUse<'a>>>,
    /// The repositories that have been given the use of a method that they inherit from a library.
    served: FxHashSet<(ClassId, Mode)>,
}

/// `generic` are the uses of type parameters that are known already.
pub fn read_calls<'a>(
    entities: &Entities<'_, 'a>,
    statements: &Statements,
    family: &'static str,
    generic: Vec<(ClassRef<'a>, GenericUse<'a>)>,
    found: &mut Found,
) {
    let system = entities.system;
    let mut reader =
        Reader { entities, statements, found, generic: FxHashMap::default(), served: FxHashSet::default() };
    generic.into_iter().for_each(|(class, used)| reader.generic.entry(class.id()).or_default().push(used));
    let (own, others): (Vec<_>, Vec<_>) =
        system.all(Some(family), |wiring| &wiring.calls).partition(|call| call.it.receiver.name.is_empty());
    // A class's calls to itself may lead to what the other calls show a generic base to do.
    others.into_iter().chain(own).for_each(|call| reader.call(call));
    system.classes(family).for_each(|class| reader.inherit(class));
}

impl<'a> Reader<'_, '_, 'a> {
    fn call(&mut self, call: InFile<'a, MethodCall>) {
        let system = self.entities.system;
        let (method, place) = (&call.it.method, Place::at(call.it.site.line));
        let lineage = system.lineage_of_receiver(call.with(&call.it.receiver));
        let statement = |class: ClassRef<'_>| self.statements.get(&(class.id(), method.clone()));
        if let Some(uses) = lineage.as_ref().and_then(|it| it.classes().find_map(statement)) {
            let from = system.component_at(call.unit, call.it.site);
            return uses.iter().for_each(|it| it.at(&place).add_to(self.found, from));
        }
        let Some(mode) = mode_of(method) else { return };
        if is_unit_of_work(call.it, lineage.as_ref()) {
            if let Some(subject) = &call.it.subject {
                self.add(call, call.with(subject), mode);
            }
        } else if let Some(lineage) = lineage {
            self.repository_call(call, &lineage, mode);
        }
    }

    fn repository_call(&mut self, call: InFile<'a, MethodCall>, lineage: &Lineage<'a>, mode: Mode) {
        let system = self.entities.system;
        let is_own = call.it.receiver.name.is_empty();
        // A method that a particular class writes out has its own accesses.
        let is_written_out = |class: ClassRef<'_>| {
            class.it.type_parameters.is_empty()
                && class.it.methods.iter().any(|it| it.name == call.it.method && it.has_body)
        };
        if lineage.classes().any(is_written_out) && !(is_own && call.it.is_super) {
            return;
        }
        let is_generic_store =
            |it: &Ancestor<'_>| it.class.is_some_and(|it| self.generic.contains_key(&it.id()));
        let stores: Vec<_> =
            lineage.0.iter().filter(|it| is_repository(it) || is_own && is_generic_store(it)).collect();
        for store in stores {
            // A library's repository needs no annotation on its entity, nor does one over a generic store.
            let takes_any_class = store.class.is_none() || !self.generic.is_empty();
            let first =
                store.arguments.first().filter(|_| takes_any_class && store.name.ends_with("Repository"));
            let unmapped = || first.and_then(|it| system.class(it.with(&it.it.name)));
            if let Some(entity) =
                store.arguments.iter().find_map(|&it| self.entities.of_type(it)).or_else(unmapped)
            {
                let used = self.entities.use_of(entity, mode, Place::at(call.it.site.line));
                let is_particular = |it: &ClassRef<'_>| {
                    it.it.kind == ClassKind::Interface && it.it.type_parameters.is_empty()
                };
                let repository = lineage.classes().next().filter(is_particular);
                if let Some(repository) = repository.filter(|it| self.served.insert((it.id(), mode))) {
                    used.at(&Place::at(repository.it.site.line))
                        .add_to(self.found, system.component(repository));
                }
                return used.add_to(self.found, system.component_at(call.unit, call.it.site));
            }
            if !is_own && store.arguments.first().is_some_and(|&it| self.add_generic(call, it, mode)) {
                return;
            }
        }
    }

    fn add(&mut self, call: InFile<'a, MethodCall>, subject: InFile<'a, Type>, mode: Mode) {
        if !self.add_generic(call, subject, mode)
            && let Some(entity) = self.entities.of_type(subject)
        {
            let from = self.entities.system.component_at(call.unit, call.it.site);
            self.entities.use_of(entity, mode, Place::at(call.it.site.line)).add_to(self.found, from);
        }
    }

    /// Notes the use if `subject` is a type parameter of the class around the call.
    fn add_generic(&mut self, call: InFile<'a, MethodCall>, subject: InFile<'a, Type>, mode: Mode) -> bool {
        let parameter = subject.with(subject.it.element());
        let around = self.entities.system.class_around(call.with(&call.it.receiver));
        let Some(class) = around.filter(|it| it.it.type_parameters.contains(&parameter.it.name.dotted))
        else {
            return false;
        };
        self.generic.entry(class.id()).or_default().push(GenericUse {
            parameter,
            mode,
            line: call.it.site.line,
        });
        true
    }

    /// Gives a class what its generic bases do with the entities that it names for them.
    fn inherit(&mut self, class: ClassRef<'a>) {
        let system = self.entities.system;
        let component = system.component(class);
        for base in &system.lineage(class).0 {
            for used in base.class.and_then(|it| self.generic.get(&it.id())).into_iter().flatten() {
                if let Some(entity) = self.entities.of_type(base.bind(used.parameter)) {
                    let place = system.place(component, used.parameter.unit, used.line);
                    self.entities.use_of(entity, used.mode, place).add_to(self.found, component);
                }
            }
        }
    }
}

fn is_repository(ancestor: &Ancestor<'_>) -> bool {
    let is_from_library = ancestor.class.is_none();
    ["Repository", "Dao", "DAO"].iter().any(|word| ancestor.name.contains(word))
        || is_from_library
            && matches!(ancestor.name, "BaseMapper" | "IService" | "ServiceImpl" | "DbSet" | "IDbSet")
}

/// Whether the receiver takes any entity, as JPA's entity manager and Hibernate's session do.
fn is_unit_of_work(call: &MethodCall, lineage: Option<&Lineage<'_>>) -> bool {
    const TYPES: &[&str] =
        &["EntityManager", "Session", "StatelessSession", "ISession", "HibernateTemplate", "MongoTemplate"];
    match lineage.filter(|_| !call.receiver.name.is_empty()) {
        Some(lineage) => lineage.find(TYPES).is_some(),
        None => {
            let name = call.receiver.name.to_ascii_lowercase();
            name == "em"
                || ["entitymanager", "session", "hibernatetemplate"].iter().any(|it| name.ends_with(it))
        }
    }
}
