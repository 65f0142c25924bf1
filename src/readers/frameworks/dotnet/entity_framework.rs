//! The tables of Entity Framework's entities, and the code that reads and writes them.

use rustc_hash::FxHashMap;

use super::FAMILY;
use super::sets::suggests_context;
use crate::facts::{ColumnUse, Mode, Place, UseRole};
use crate::readers::found::Found;
use crate::readers::frameworks::data::{self, Entities, Statements};
use crate::readers::frameworks::system::{ClassRef, InFile, System};
use crate::readers::wiring::{Set, SetUse, Type};

/// The entity of each set that a context declares, by the set's name.
type Sets<'a> = FxHashMap<&'a str, Vec<ClassRef<'a>>>;

pub fn read(system: &System<'_>, found: &mut Found) {
    let mut entities = Entities::new(system);
    let sets = read_tables(&mut entities, found);
    let mut generic = Vec::new();
    for used in system.all(Some(FAMILY), |wiring| &wiring.set_uses) {
        match entity_of(&entities, &sets, used) {
            Some(entity) => add_use(&entities, used, entity, found),
            None => generic.extend(generic_use(system, used)),
        }
    }
    data::read_calls(&entities, &Statements::default(), FAMILY, generic, found);
}

/// `ToTable` counts before `[Table]`, and that before the name of the set or of the class.
fn read_tables<'a>(entities: &mut Entities<'_, 'a>, found: &mut Found) -> Sets<'a> {
    let system = entities.system;
    let mut map = |class: ClassRef<'a>, table: &str| entities.map(found, class, &class.it.name.dotted, table);
    let configured = |methods: &'static [&str]| {
        let calls = system
            .all(Some(FAMILY), |wiring| &wiring.calls)
            .filter(move |it| methods.contains(&&*it.it.method));
        calls.filter_map(|call| Some((system.class(call.with(&call.it.subject.as_ref()?.name))?, call)))
    };
    for (class, call) in configured(&["ToTable", "ToView"]) {
        let table = call.it.key.as_ref().map(|it| system.text(call.with(it)));
        table.filter(|it| !it.contains("${")).into_iter().for_each(|table| map(class, &table));
    }
    for class in system.classes(FAMILY) {
        let table = class.it.annotations.find(&["Table"]).and_then(|it| it.value(&["value", "name"]));
        table.into_iter().for_each(|table| map(class, &system.text(class.with(table))));
    }
    let mut sets = Sets::default();
    for context in system.classes(FAMILY) {
        for set in context
            .it
            .fields
            .iter()
            .filter(|it| is_set(&it.declared) && it.name.starts_with(char::is_uppercase))
        {
            if let Some(entity) = system.class(context.with(&set.declared.element().name)) {
                map(entity, &set.name);
                sets.entry(set.name.as_str()).or_default().push(entity);
            }
        }
    }
    configured(&["Entity"]).for_each(|(class, _)| map(class, &class.it.name.dotted));
    sets
}

fn is_set(declared: &Type) -> bool {
    matches!(declared.name.last(), "DbSet" | "IDbSet")
}

fn entity_of<'a>(
    entities: &Entities<'_, 'a>,
    sets: &Sets<'a>,
    used: InFile<'a, SetUse>,
) -> Option<ClassRef<'a>> {
    let system = entities.system;
    let (context, name) = match &used.it.set {
        Set::Of(entity) => return entities.of_type(used.with(entity)),
        Set::Property(context, name) => (context, name),
    };
    match system.lineage_of_receiver(used.with(context)).filter(|it| it.classes().next().is_some()) {
        Some(lineage) => {
            let declared = lineage.member_type(name)?;
            // A unit of work has a repository where a context has a set.
            let repository = system.lineage_of_type(declared);
            let store =
                repository.0.iter().find(|it| it.name.contains("Repository") && !it.arguments.is_empty());
            let is_query = is_set(declared.it) || declared.it.name.last() == "IQueryable";
            entities.of_type(if is_query { declared } else { store?.arguments[0] })
        }
        None if context.declared.is_none() && suggests_context(&context.name) => {
            system.nearest(used.unit, sets.get(name.as_str())?.iter().copied(), |it| it.unit)
        }
        None => None,
    }
}

fn mode_of(used: &SetUse) -> Mode {
    let is_bulk =
        used.methods.iter().any(|it| it.starts_with("ExecuteUpdate") || it.starts_with("ExecuteDelete"));
    let first = used.methods.first().and_then(|it| data::mode_of(it));
    if is_bulk { Mode::WRITE } else { first.unwrap_or(Mode::READ) }
}

/// A use of `Set<T>()` in a class that has the type parameter `T`.
fn generic_use<'a>(
    system: &System<'a>,
    used: InFile<'a, SetUse>,
) -> Option<(ClassRef<'a>, data::GenericUse<'a>)> {
    let Set::Of(parameter) = &used.it.set else { return None };
    let mut classes = system.units[used.unit].links.wiring.classes.iter();
    let class = classes.find(|it| {
        it.site.owner == used.it.site.owner && it.type_parameters.contains(&parameter.name.dotted)
    })?;
    let generic =
        data::GenericUse { parameter: used.with(parameter), mode: mode_of(used.it), line: used.it.site.line };
    Some((used.with(class), generic))
}

fn add_use<'a>(
    entities: &Entities<'_, 'a>,
    used: InFile<'a, SetUse>,
    entity: ClassRef<'a>,
    found: &mut Found,
) {
    let system = entities.system;
    let (from, line) = (system.component_at(used.unit, used.it.site), used.it.site.line);
    let mut own = entities.use_of(entity, mode_of(used.it), Place::at(line));
    for property in &used.it.assigned {
        let field = system
            .lineage(entity)
            .classes()
            .find_map(|it| it.it.fields.iter().find(|it| it.name == *property));
        let renamed = field.and_then(|it| it.annotations.find(&["Column"])?.value(&["value"])?.as_literal());
        let name = renamed.unwrap_or(property).to_uppercase().into();
        own.access.columns.push(ColumnUse { name, role: UseRole::Set, line, inferred: false });
    }
    own.add_to(found, from);
    for path in &used.it.included {
        let related = path.split('.').try_fold(entity, |owner, name| {
            let declared = system.lineage(owner).member_type(name)?;
            system.class(declared.with(&declared.it.element().name))
        });
        related
            .into_iter()
            .for_each(|it| entities.use_of(it, Mode::READ, Place::at(line)).add_to(found, from));
    }
}
