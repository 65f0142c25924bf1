//! Ties what a parser left by name to variables, routines, programs and stores, and its lines to files.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::Expanded;
use crate::facts::logic::{
    AccessMethod, Action, Expression, Field, Guard, Label, Logic, MemberIndex, RoutineKind, Statement,
    StoreAccess, Variable, VariableIndex, VariableKind, Variables,
};
use crate::facts::{ComponentIndex, ComponentKind};
use crate::readers::mainframe::bms::folded;
use crate::readers::mainframe::facts::{Operand, Store};
use crate::readers::mainframe::link::Resolved;
use crate::readers::mainframe::statements::{access, into_fields, operand_of, reference_of, store_of};

/// A routine, as a label finds it.
struct Named {
    position: usize,
    section: Option<usize>,
    section_name: CompactString,
    /// The last paragraph of a section; otherwise `position`.
    last: usize,
}

pub struct Binder<'a> {
    expanded: &'a Expanded<'a>,
    resolved: &'a Resolved,
    variables: &'a mut Variables,
    routines: FxHashMap<CompactString, Vec<Named>>,
    /// The fields of its maps, for a program whose symbolic maps are absent.
    screen_fields: FxHashMap<&'a str, MemberIndex>,
    /// The section of the routine that is being bound.
    section: Option<usize>,
}

impl<'a> Binder<'a> {
    pub fn bind(logic: &'a mut Logic, expanded: &'a Expanded<'a>, resolved: &'a Resolved) {
        let routines = routines_by_name(logic);
        let screen_fields = screen_fields(expanded);
        let mut binder = Self {
            expanded,
            resolved,
            variables: &mut logic.variables,
            routines,
            screen_fields,
            section: None,
        };
        logic.parameters.iter_mut().for_each(|parameter| binder.field(parameter));
        let area = binder.variables.named("DFHCOMMAREA").first().copied();
        if let Some(declared) =
            area.and_then(|it| binder.variables[it].declaration).filter(|_| logic.parameters.is_empty())
        {
            let line = expanded.analysis[declared].lines.start;
            logic.parameters.push(Field { variable: area, ..Field::new("DFHCOMMAREA", line) });
        }
        for (position, routine) in logic.routines.iter_mut().enumerate() {
            binder.section =
                if routine.kind == RoutineKind::Section { Some(position) } else { routine.section };
            routine.span = expanded.span(routine.span.lines);
            routine.body.shrink_to_fit();
            binder.body(&mut routine.body);
        }
    }

    fn body(&mut self, body: &mut [Statement]) {
        for statement in body {
            statement.span = self.expanded.span(statement.span.lines);
            for assignment in &mut statement.assignments {
                self.field(&mut assignment.target);
                self.expression(&mut assignment.value);
            }
            self.expressions(&mut statement.reads);
            self.name_segment(&mut statement.action);
            self.action(&mut statement.action);
            for branch in &mut statement.branches {
                branch.span = self.expanded.span(branch.span.lines);
                if let Guard::When(condition) | Guard::Until(condition) = &mut branch.guard {
                    self.expression(condition);
                }
                self.body(&mut branch.body);
            }
        }
    }

    /// Turns a call of IMS into the access that the linker found it to be.
    fn name_segment(&self, action: &mut Action) {
        let Action::Call(call) = action else { return };
        let arguments: Vec<Operand> = call.arguments.iter().filter_map(operand_of).collect();
        let Some(found) = self.resolved.ims_calls.get(&arguments) else { return };
        let area = into_fields(call.arguments.get(found.area).cloned().into_iter().collect());
        let used = |(operation, segment): &(_, CompactString)| {
            access(AccessMethod::Segment, *operation, Expression::Text(segment.clone()), area.clone())
        };
        *action = Action::Data(found.uses.iter().map(used).collect());
    }

    fn action(&mut self, action: &mut Action) {
        let targets = self.targets(action);
        match action {
            Action::Perform(labels) => {
                labels[0].routine = self.routine(&labels[0]).map(|named| named.position);
                labels[1].routine = self.routine(&labels[1]).map(|named| named.last);
            }
            Action::GoTo(labels) | Action::Handle(labels) => {
                labels
                    .iter_mut()
                    .for_each(|label| label.routine = self.routine(label).map(|named| named.position));
            }
            Action::Call(call) => {
                call.targets = targets;
                self.expression(&mut call.name);
                self.expressions(&mut call.arguments);
            }
            Action::Screen(screen) => {
                screen.maps = targets;
                self.expressions(screen.name.iter_mut().chain(&mut screen.map_set).chain(&mut screen.values));
            }
            Action::Data(accesses) => accesses.iter_mut().for_each(|access| self.access(access)),
            Action::None | Action::Decide | Action::Loop | Action::Exit(_) => {}
        }
    }

    fn targets(&self, action: &Action) -> Vec<ComponentIndex> {
        let Expanded { catalogue, unit, .. } = self.expanded;
        let units = match reference_of(action) {
            Some((target, Operand::Literal(name))) => {
                Vec::from_iter(catalogue.resolve(*unit, target, &name).map(|it| it.0))
            }
            Some((target, Operand::Variable(name))) => {
                self.resolved.targets.get(&(target, name)).cloned().unwrap_or_default()
            }
            None => Vec::new(),
        };
        units.into_iter().map(|unit| catalogue.component(unit)).collect()
    }

    fn access(&mut self, access: &mut StoreAccess) {
        access.stores = match store_of(access) {
            Some((Store::Table | Store::Segment, Operand::Literal(name))) => vec![name],
            key => key.and_then(|key| self.resolved.stores.get(&key)).cloned().unwrap_or_default(),
        };
        self.expression(&mut access.name);
        access.records.iter_mut().for_each(|record| self.field(record));
        for column in &mut access.columns {
            column.line = self.line(column.line);
            column.host.iter_mut().for_each(|host| self.field(host));
        }
    }

    /// Of several paragraphs with one name, that in the current section is meant.
    fn routine(&self, label: &Label) -> Option<&Named> {
        let candidates = self.routines.get(&label.name)?;
        if !label.section.is_empty() {
            return candidates.iter().find(|named| named.section_name == label.section);
        }
        let near = candidates.partition_point(|named| named.section < self.section);
        candidates.get(near).filter(|named| named.section == self.section).or(candidates.first())
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e mut Expression>) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &mut Expression) {
        match expression {
            Expression::Field(field) => self.field(field),
            Expression::Function(_, arguments) => self.expressions(arguments.iter_mut()),
            Expression::Operation(_, operands) => self.expressions(operands),
            _ => {}
        }
    }

    fn field(&mut self, field: &mut Field) {
        field.line = self.line(field.line);
        let qualifiers = field.selection.as_ref().map_or(&[][..], |selection| &selection.qualifiers);
        field.variable =
            self.variables.resolve(&field.name, qualifiers).or_else(|| self.screen_field(&field.name));
        if let Some(selection) = &mut field.selection {
            self.expressions(selection.subscripts.iter_mut().chain(&mut selection.substring));
        }
    }

    fn screen_field(&mut self, name: &str) -> Option<VariableIndex> {
        let field = folded(name, |stem| self.screen_fields.contains_key(stem))
            .filter(|_| self.variables.named(name).is_empty())?;
        let (declaration, record) =
            (Some(self.screen_fields[field]), VariableIndex(self.variables.len() as u32));
        Some(self.variables.push(Variable {
            name: name.into(),
            kind: VariableKind::Field,
            declaration,
            parent: None,
            record,
            bytes: None,
        }))
    }

    fn line(&self, number: u32) -> u32 {
        self.expanded.line_map.place(number).map_or(number, |(_, line)| line)
    }
}

fn routines_by_name(logic: &Logic) -> FxHashMap<CompactString, Vec<Named>> {
    let mut by_name = FxHashMap::<_, Vec<Named>>::default();
    for (position, routine) in logic.routines.iter().enumerate() {
        let last =
            if routine.kind == RoutineKind::Section { logic.end_of_section(position) } else { position };
        let section_name =
            routine.section.map(|section| logic.routines[section].name.clone()).unwrap_or_default();
        by_name.entry(routine.name.clone()).or_default().push(Named {
            position,
            section: routine.section,
            section_name,
            last,
        });
    }
    by_name
}

fn screen_fields<'a>(expanded: &Expanded<'a>) -> FxHashMap<&'a str, MemberIndex> {
    let analysis = expanded.analysis;
    let used = analysis[expanded.catalogue.component(expanded.unit)].depends_on.iter().map(|it| it.target);
    let maps = used.filter(|&it| analysis[it].declared.kind == ComponentKind::Map);
    let fields = |component: ComponentIndex| {
        let members = (0..).zip(&analysis[component].declared.members);
        members.map(move |(member, it)| (it.name.as_str(), MemberIndex { component, member }))
    };
    maps.flat_map(fields).collect()
}
