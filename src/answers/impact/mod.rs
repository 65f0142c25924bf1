//! Every field that a value reaches or comes from.
//!
//! The search follows a value's bytes, not its names. So it keeps track of the value when a whole
//! record is moved, written to a file, or passed as an argument or a COMMAREA under another layout.

mod position;
mod programs;
mod ways_in;

use std::collections::{BTreeSet, HashSet, VecDeque};

use indexmap::IndexMap;
use position::{Position, Within};
use programs::{MOST_LINES, Programs};
use serde::Serialize;

use super::business_data::operands;
use super::fields::{
    Wanted, columns_of, declared_line, is_attribute, mentioning, seeing, unfollowed_languages,
};
use crate::facts::logic::{
    Action, Expression, Field, FlowKind, Logic, MemberIndex, Operation, Statement, StoreAccess,
    VariableIndex, VariableKind, Variables,
};
use crate::facts::{Analysis, ComponentId, ComponentIndex, ComponentKind, Mode, UseRole};

/// The search stops after this many places, and a note says so.
const MAX_PLACES: usize = 20_000;
/// A work field that is filled from more fields than this serves them all, and leads nowhere.
const MOST_SOURCES: usize = 4;

#[derive(Clone, Debug, Serialize)]
pub struct Reached {
    pub name: String,
    /// Of its declaration.
    pub path: String,
    pub line: u32,
    /// The chain from the field that was asked about: `A → B ← C`. Empty for that field itself.
    pub via: String,
    /// The `path:line` of the chain's last link.
    pub at: String,
}

#[derive(Default, Serialize)]
pub struct Impact {
    /// The nearest first.
    pub fields: Vec<Reached>,
    pub records: BTreeSet<String>,
    pub components: BTreeSet<ComponentId>,
    pub stores: BTreeSet<String>,
    pub screens: BTreeSet<String>,
    pub entry_points: BTreeSet<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Direction {
    /// To where the value goes.
    Forward,
    Backward,
    Both,
    /// The field is listed, and the search ends there.
    Neither,
}

/// Somewhere that the value lies in one program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Place {
    program: ComponentIndex,
    position: Position,
    direction: Direction,
}

/// How a place was come to.
#[derive(Clone, Default)]
struct Chain {
    via: String,
    arrow: &'static str,
    at: String,
}

struct Search<'a> {
    analysis: &'a Analysis,
    programs: &'a Programs<'a>,
    pending: VecDeque<(Place, Chain)>,
    seen: HashSet<Place>,
    /// What has been opened for all programs: declarations, columns, and positions in stores.
    shared: HashSet<(MemberIndex, Direction)>,
    columns: HashSet<Wanted>,
    positions: HashSet<(String, u64, u64, bool)>,
    /// The length of the field that was asked about.
    length: Option<u64>,
    fields: IndexMap<(String, u32, String), Reached>,
    components: BTreeSet<ComponentIndex>,
    /// The programs and the methods that handle the value.
    code: BTreeSet<ways_in::Code>,
    impact: Impact,
}

pub fn impact(analysis: &Analysis, wanted: &[Wanted]) -> Impact {
    let declarations: Vec<_> = wanted.iter().flat_map(|it| it.declarations(analysis)).collect();
    let programs = &Programs::new(analysis);
    let mut search = Search {
        analysis,
        programs,
        pending: VecDeque::new(),
        seen: HashSet::new(),
        shared: HashSet::new(),
        columns: HashSet::new(),
        positions: HashSet::new(),
        length: declarations.iter().filter_map(|&member| analysis[member].data.as_ref()?.length).max(),
        fields: IndexMap::new(),
        components: BTreeSet::new(),
        code: BTreeSet::new(),
        impact: Impact::default(),
    };
    for &member in &declarations {
        let chain = search.list(member, &analysis[member].name, &Chain::default());
        search.share(member, Direction::Both, &chain);
    }
    for column in wanted {
        search.column(column.clone(), &Chain::default());
    }
    while search.seen.len() < MAX_PLACES
        && let Some((place, chain)) = search.pending.pop_front()
    {
        if let Some(logic) = programs.logic(place.program) {
            search.visit(&logic, &place, &chain);
        }
    }
    let entry_points = ways_in::entry_points(programs, search.code);
    let mentioning = wanted.iter().flat_map(|it| mentioning(analysis, &it.name));
    let notes = [
        unfollowed_languages(analysis, mentioning).map(|note| note + "."),
        (!search.pending.is_empty())
            .then(|| format!("The search stopped after {MAX_PLACES} places, so there is more.")),
        programs
            .is_cut
            .get()
            .then(|| format!("The search stopped after reading {MOST_LINES} lines, so there is more.")),
    ];
    Impact {
        fields: search.fields.into_values().collect(),
        entry_points,
        components: search.components.iter().map(|&it| analysis[it].id.clone()).collect(),
        notes: notes.into_iter().flatten().collect(),
        ..search.impact
    }
}

impl Search<'_> {
    fn add(&mut self, place: Place, chain: &Chain) {
        if self.seen.insert(place.clone()) {
            self.pending.push_back((place, chain.clone()));
        }
    }

    /// Lists a declared field, and gives the chain that goes on from it.
    fn list(&mut self, member: MemberIndex, name: &str, chain: &Chain) -> Chain {
        let (analysis, declared) = (self.analysis, &self.analysis[member.component].declared);
        self.components.insert(member.component);
        let holders =
            std::iter::successors(analysis[member].parent, |&it| declared.members[it as usize].parent);
        let record = holders
            .take(declared.members.len())
            .last()
            .map(|it| declared.members[it as usize].name.to_string());
        let (list, holder) = match declared.kind {
            ComponentKind::Map => (&mut self.impact.screens, declared.name.to_string()),
            ComponentKind::Table => (&mut self.impact.stores, declared.name.to_uppercase().into()),
            _ => (&mut self.impact.records, record.unwrap_or(declared.name.to_string())),
        };
        list.extend(analysis[member].is_stored.then_some(holder));
        self.list_at(name, &analysis.file_of(member.component).path, declared_line(analysis, member), chain)
    }

    fn list_at(&mut self, name: &str, path: &str, line: u32, chain: &Chain) -> Chain {
        let is_same = chain.via.is_empty() || chain.via.rsplit(' ').next() == Some(name);
        let via = if is_same { chain.via.clone() } else { format!("{} {} {name}", chain.via, chain.arrow) };
        let reached =
            Reached { name: name.into(), path: path.into(), line, via: via.clone(), at: chain.at.clone() };
        self.fields.entry((path.into(), line, name.into())).or_insert(reached);
        Chain { via: if via.is_empty() { name.into() } else { via }, ..chain.clone() }
    }

    /// A declaration is the same field in every program that sees it.
    fn share(&mut self, member: MemberIndex, direction: Direction, chain: &Chain) {
        let programs = self.programs;
        if !self.shared.insert((member, direction)) {
            return;
        }
        for program in seeing(self.analysis, member) {
            let Some(logic) = programs.logic(program) else { continue };
            let declared = logic.variables.iter().filter(|(_, it)| it.declaration == Some(member));
            for (variable, _) in
                declared.filter(|(_, it)| !is_attribute(&it.name, &self.analysis[member].name))
            {
                self.add(
                    Place { program, position: Position::of(&logic.variables, variable), direction },
                    chain,
                );
            }
        }
        columns_of(self.analysis, member).into_iter().for_each(|column| self.column(column, chain));
    }

    /// A column, with its host variables in every program.
    fn column(&mut self, column: Wanted, chain: &Chain) {
        let programs = self.programs;
        let analysis = self.analysis;
        if !self.columns.insert(column.clone()) {
            return;
        }
        let mut chain = chain.clone();
        for member in column
            .declarations(analysis)
            .into_iter()
            .filter(|it| analysis[it.component].declared.kind == ComponentKind::Table)
        {
            chain = self.list(member, &analysis[member].name, &chain);
        }
        for program in analysis.indices() {
            let accesses = analysis[program].accesses.iter().filter(|access| column.may_be_in(&access.store));
            let stores: Vec<_> = accesses
                .filter(|it| it.columns.iter().any(|it| column.is(&it.name)))
                .map(|it| it.store.to_string())
                .collect();
            if stores.is_empty() {
                continue;
            }
            self.components.insert(program);
            self.impact.stores.extend(stores);
            let declared = &analysis[program].declared;
            let lines =
                analysis[program].accesses.iter().flat_map(|it| &it.columns).filter(|it| column.is(&it.name));
            let methods =
                lines.map(|it| declared.operation_at(it.line).filter(|_| !analysis.is_mainframe(program)));
            self.code.extend(methods.map(|it| {
                (program, it.map(|it| declared.members[it as usize].name.clone()).unwrap_or_default())
            }));
            let Some(logic) = programs.logic(program) else { continue };
            for (statement, access) in
                data_access(&logic).filter(|(_, it)| it.stores.iter().any(|it| column.may_be_in(it)))
            {
                for (used, host) in access
                    .columns
                    .iter()
                    .filter(|it| column.is(&it.name))
                    .filter_map(|it| Some((it, it.host.as_ref()?)))
                {
                    let direction =
                        if used.role == UseRole::Read { Direction::Forward } else { Direction::Backward };
                    let from = Chain {
                        via: if chain.via.is_empty() { column.name.clone() } else { chain.via.clone() },
                        ..chain.clone()
                    };
                    self.arrive(
                        program,
                        &logic.variables,
                        host,
                        Within::Whole,
                        direction,
                        &self.link(&from, direction, statement),
                    );
                }
            }
        }
        if let Some(table) = column.owner.filter(|_| !chain.via.is_empty()) {
            self.impact.stores.insert(table.to_uppercase());
        }
    }

    fn link(&self, chain: &Chain, direction: Direction, statement: &Statement) -> Chain {
        let arrow = if direction == Direction::Backward { "←" } else { "→" };
        Chain {
            via: chain.via.clone(),
            arrow,
            at: format!("{}:{}", self.analysis[statement.span.file].path, statement.span.lines.start),
        }
    }

    fn arrive(
        &mut self,
        program: ComponentIndex,
        variables: &Variables,
        field: &Field,
        within: Within,
        direction: Direction,
        chain: &Chain,
    ) {
        if let Some(position) = Position::after_move(variables, field, within) {
            self.add(Place { program, position, direction }, chain);
        }
    }

    /// Lists the fields at a place, and follows every statement that moves the value from or to it.
    fn visit(&mut self, logic: &Logic, place: &Place, chain: &Chain) {
        let (analysis, variables, position) = (self.analysis, &logic.variables, &place.position);
        let is_far_longer =
            position.length().zip(self.length).is_some_and(|(own, asked)| own > 2 * asked + 2);
        let is_work_field =
            position.is_whole_field(variables) && is_shared_work_field(analysis, logic, position.variable);
        let mut direction = if is_far_longer || is_work_field { Direction::Neither } else { place.direction };
        let mut onward = chain.clone();
        for variable in position.fields(variables) {
            let Some(member) = variables[variable].declaration else { continue };
            onward = self.list(member, &analysis[member].name, chain);
            if variables[variable].bytes == position.bytes && direction != Direction::Neither {
                // A stored field of the same size holds nothing but such values, so all of its sources count.
                if analysis[member].is_stored && self.length.is_some() && position.length() == self.length {
                    direction = Direction::Both;
                }
                self.share(member, direction, &onward);
            }
        }
        let handles = |statement: &Statement| {
            statement.uses().iter().any(|(_, field)| position.find_in(variables, field).is_some())
        };
        for routine in logic.routines.iter().filter(|routine| routine.statements().any(handles)) {
            let method = if analysis.is_mainframe(place.program) { "".into() } else { routine.name.clone() };
            self.code.insert((place.program, method));
            self.components.insert(place.program);
        }
        if direction != Direction::Neither {
            let place = Place { direction, ..place.clone() };
            logic.statements().for_each(|statement| self.follow(logic, &place, statement, &onward));
            self.follow_to_callers(logic, &place, &onward);
        }
    }

    fn follow(&mut self, logic: &Logic, place: &Place, statement: &Statement, chain: &Chain) {
        let programs = self.programs;
        use Direction::{Backward, Forward, Neither};
        let (program, variables) = (place.program, &logic.variables);
        let (forward, backward) = (place.direction != Backward, place.direction != Forward);
        for assignment in &statement.assignments {
            let (target, sources) = (&assignment.target, operands(&assignment.value));
            let is_copy = assignment.value.as_field().is_some();
            let ends = |within: Within| matches!(within, Within::Whole) && assignment.kind == FlowKind::Part;
            if assignment.kind == FlowKind::ByName {
                let ways = sources.first().into_iter().flat_map(|&source| {
                    [(forward, source, target, Forward), (backward, target, source, Backward)]
                });
                for (_, from, to, direction) in ways.filter(|way| way.0) {
                    let Some(position) = place.position.namesake(variables, from, to) else { continue };
                    self.add(Place { program, position, direction }, &self.link(chain, direction, statement));
                }
                continue;
            }
            for within in sources
                .iter()
                .filter(|_| forward)
                .filter_map(|source| place.position.find_in(variables, source))
            {
                if is_copy || matches!(within, Within::Whole) {
                    self.arrive(
                        program,
                        variables,
                        target,
                        within,
                        if ends(within) { Neither } else { Forward },
                        &self.link(chain, Forward, statement),
                    );
                }
            }
            if let Some(within) = place
                .position
                .find_in(variables, target)
                .filter(|within| backward && (is_copy || matches!(within, Within::Whole)))
            {
                let direction =
                    if ends(within) || assignment.kind == FlowKind::Calculation { Neither } else { Backward };
                sources.iter().for_each(|source| {
                    self.arrive(
                        program,
                        variables,
                        source,
                        within,
                        direction,
                        &self.link(chain, Backward, statement),
                    )
                });
            }
        }
        match &statement.action {
            Action::Call(call) => {
                for (position, argument) in call.arguments.iter().enumerate() {
                    let Some(within) =
                        argument.as_field().and_then(|field| place.position.find_in(variables, field))
                    else {
                        continue;
                    };
                    for (target, called) in
                        call.targets.iter().filter_map(|&it| Some((it, programs.logic(it)?)))
                    {
                        if let Some(parameter) = called.parameters.get(position) {
                            self.arrive(
                                target,
                                &called.variables,
                                parameter,
                                within,
                                place.direction,
                                &self.link(chain, place.direction, statement),
                            );
                        }
                    }
                }
            }
            Action::Data(accesses) => accesses.iter().for_each(|access| {
                self.follow_to_store(logic, place, access, &self.link(chain, Forward, statement))
            }),
            Action::Screen(screen)
                if screen
                    .values
                    .iter()
                    .flat_map(Expression::fields)
                    .any(|it| place.position.find_in(variables, it).is_some()) =>
            {
                self.impact
                    .screens
                    .extend(screen.maps.iter().map(|&map| self.analysis[map].declared.name.to_string()));
            }
            _ => {}
        }
    }

    /// From a parameter to the argument in its position, in every caller.
    fn follow_to_callers(&mut self, logic: &Logic, place: &Place, chain: &Chain) {
        let programs = self.programs;
        for (position, parameter) in logic.parameters.iter().enumerate() {
            let Some(within) = place.position.find_in(&logic.variables, parameter) else { continue };
            for &caller in &self.analysis[place.program].used_by {
                let Some(calling) = programs.logic(caller) else { continue };
                for statement in calling.statements() {
                    if let Action::Call(call) = &statement.action
                        && call.targets.contains(&place.program)
                        && let Some(argument) = call.arguments.get(position).and_then(Expression::as_field)
                    {
                        self.arrive(
                            caller,
                            &calling.variables,
                            argument,
                            within,
                            place.direction,
                            &self.link(chain, place.direction, statement),
                        );
                    }
                }
            }
        }
    }

    /// From a record to the same position in the records that others read from or write to its store.
    fn follow_to_store(&mut self, logic: &Logic, place: &Place, access: &StoreAccess, chain: &Chain) {
        let programs = self.programs;
        let (analysis, variables) = (self.analysis, &logic.variables);
        for column in access.columns.iter().filter(|it| {
            it.host
                .as_ref()
                .is_some_and(|host| matches!(place.position.find_in(variables, host), Some(Within::Whole)))
        }) {
            let owner = access.stores.first().filter(|_| access.stores.len() == 1).map(ToString::to_string);
            self.column(Wanted { name: column.name.to_string(), owner }, chain);
        }
        let Some(within) = access.records.iter().find_map(|record| place.position.find_in(variables, record))
        else {
            return;
        };
        self.impact.stores.extend(access.stores.iter().map(ToString::to_string));
        let Within::At { offset, length } = within else { return };
        // Two writers need not share a layout, as the lines of a report do not.
        let is_read = access.operation == Operation::Read;
        if is_scratch_file(logic, access) {
            for (statement, other) in data_access(logic).filter(|(_, other)| is_same_file(other, access)) {
                let chain = self.link(chain, Direction::Forward, statement);
                for record in &other.records {
                    self.arrive(place.program, variables, record, within, Direction::Both, &chain);
                }
            }
            if is_read {
                return;
            }
        }
        for store in &access.stores {
            if !self.positions.insert((store.to_string(), offset, length, is_read)) {
                continue;
            }
            let users =
                analysis.indices().filter(|&it| analysis[it].data_access.iter().any(|it| it.store == store));
            for (program, logic) in users.filter_map(|it| Some((it, programs.logic(it)?))) {
                for (statement, other) in data_access(&logic).filter(|(_, other)| {
                    other.stores.contains(store)
                        && (is_read || other.operation == Operation::Read)
                        && !(other.operation == Operation::Read && is_scratch_file(&logic, other))
                }) {
                    let chain = self.link(chain, Direction::Forward, statement);
                    other.records.iter().for_each(|record| {
                        self.arrive(program, &logic.variables, record, within, Direction::Both, &chain)
                    });
                }
            }
        }
    }
}

fn data_access(logic: &Logic) -> impl Iterator<Item = (&Statement, &StoreAccess)> {
    logic.statements().flat_map(|statement| {
        let accesses = if let Action::Data(accesses) = &statement.action { &accesses[..] } else { &[] };
        accesses.iter().map(move |access| (statement, access))
    })
}

/// A program that only writes a file and reads it back finds nobody else's data there.
fn is_scratch_file(logic: &Logic, file: &StoreAccess) -> bool {
    let has =
        |operation| data_access(logic).any(|(_, it)| is_same_file(it, file) && it.operation == operation);
    has(Operation::Open(Mode::WRITE)) && has(Operation::Read) && !has(Operation::Open(Mode::UPDATE))
}

fn is_same_file(one: &StoreAccess, other: &StoreAccess) -> bool {
    one.name.as_field().zip(other.name.as_field()).is_some_and(|(one, other)| one.name == other.name)
}

fn is_shared_work_field(analysis: &Analysis, logic: &Logic, variable: VariableIndex) -> bool {
    let is_stored = logic.variables[variable].declaration.is_some_and(|member| analysis[member].is_stored);
    let assignments = logic.statements().flat_map(|statement| &statement.assignments);
    let sources = assignments
        .filter(|it| it.target.variable == Some(variable))
        .filter_map(|it| it.value.as_field()?.variable);
    !is_stored
        && logic.variables[variable].kind == VariableKind::Field
        && HashSet::<_>::from_iter(sources).len() > MOST_SOURCES
}
