//! Every field that a value reaches or comes from.
//!
//! The search follows a value's bytes, not its names. So it keeps track of the value when a whole
//! record is moved, written to a file, or passed as an argument or a COMMAREA under another layout.

mod position;
mod programs;
mod statements;
mod stores;
mod ways_in;

use std::collections::{BTreeSet, HashSet, VecDeque};

use indexmap::IndexMap;
use position::{Position, Within};
use programs::{MOST_LINES, Programs};
use serde::Serialize;

use super::fields::{
    Wanted, columns_of, declared_line, is_attribute, mentioning, seeing, unfollowed_languages,
};
use crate::facts::logic::{Field, Logic, MemberIndex, Statement, VariableIndex, VariableKind, Variables};
use crate::facts::{Analysis, ComponentId, ComponentIndex, ComponentKind};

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
        let chain = search.list(member, &Chain::default());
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
    fn list(&mut self, member: MemberIndex, chain: &Chain) -> Chain {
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
        let (name, path) = (analysis[member].name.as_str(), analysis.file_of(member.component).path.as_str());
        let line = declared_line(analysis, member);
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
            onward = self.list(member, chain);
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
