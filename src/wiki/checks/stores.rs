//! Whether a read or a write that a page states is in the access table.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Fault;
use super::claims::{Claim, Verb};
use super::code::{Code, Unit, overlap};
use super::words::{qualified, words};
use crate::facts::logic::{Action, Expression, Operation};
use crate::facts::{Access, Analysis, ComponentIndex, ComponentKind, DependencyKind, Lines, Mode, StoreKind};

pub struct Stores<'a> {
    /// By each name in upper case: a store's own, each end of a data set's, its DD and CICS names.
    by_name: FxHashMap<String, BTreeSet<&'a str>>,
}

impl<'a> Stores<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let mut by_name = FxHashMap::<String, BTreeSet<&str>>::default();
        for component in &analysis.components {
            for access in &component.accesses {
                for name in names_of(access) {
                    by_name.entry(name.to_uppercase()).or_default().insert(&access.store);
                }
            }
            if component.declared.kind == ComponentKind::Table {
                by_name
                    .entry(component.declared.name.as_str().to_uppercase())
                    .or_default()
                    .insert(&component.declared.name);
            }
        }
        Self { by_name }
    }

    pub fn called(&self, name: &str) -> Vec<&'a str> {
        self.by_name.get(&name.to_uppercase()).into_iter().flatten().copied().collect()
    }

    /// Whether a word outside a code span can only be a store's name.
    pub fn is_named_in_prose(&self, word: &str) -> bool {
        const MIN_BYTES: usize = 5;
        word.len() >= MIN_BYTES && !word.contains(char::is_lowercase) && self.called(word).len() == 1
    }

    pub fn fault(&self, code: &Code<'_>, claim: &Claim<'_>) -> Option<Fault> {
        // `Account` is the class, and not the table `ACCOUNT`. `ACCOUNT.STATUS` is a column of it.
        let name = match qualified(claim.object) {
            (Some(table), _) if self.called(claim.object).is_empty() => table,
            _ => claim.object,
        };
        if name.contains(char::is_lowercase)
            && (name.contains(char::is_uppercase) || is_variable(code, claim, name))
        {
            return None;
        }
        let is_code = |unit: &&Unit| code.analysis[unit.component].declared.kind != ComponentKind::Table;
        let units: Vec<_> =
            claim.subjects.iter().filter(is_code).flat_map(|&subject| reach(code, subject)).collect();
        let mut stores: Vec<String> = self.called(name).into_iter().map(str::to_owned).collect();
        stores.extend(
            claim.subjects.iter().flat_map(|subject| behind_variable(code.analysis, subject.component, name)),
        );
        if stores.is_empty() || units.is_empty() {
            return None;
        }
        let of_unit = |unit: &Unit| {
            let unit = *unit;
            code.analysis[unit.component]
                .accesses
                .iter()
                .filter(move |access| code.holds(unit, &access.place))
        };
        let is_meant = |name: &str| stores.iter().any(|store| store.eq_ignore_ascii_case(name));
        let mut modes: Vec<_> =
            units.iter().flat_map(of_unit).filter(|it| is_meant(&it.store)).map(|it| it.mode).collect();
        // The access table has a program's file where it is opened, and a paragraph may be the one to use it.
        for (unit, routine) in units.iter().filter_map(|&unit| Some((unit, code.member(unit)?))) {
            let statements = statements_in(code.analysis, unit.component, routine.lines);
            modes.extend(statements.iter().filter(|it| is_meant(&it.store)).map(|it| it.mode));
        }
        let writes = claim.verb == Verb::Writes;
        let holds = modes.iter().any(|mode| if writes { mode.writes } else { mode.reads });
        // Code that spells the store's name may use it in a way that the analysis does not follow.
        let is_spelt =
            |unit: &Unit| of_unit(unit).next().is_none() && words(&code.text(*unit)).any(|word| word == name);
        let is_unknown = || modes.is_empty() && units.iter().any(is_spelt);
        let fault = || Fault::Access { component: claim.subject.clone(), writes, store: name.to_owned() };
        (!holds && !is_unknown()).then(fault)
    }
}

/// The names by which people speak of an access's store.
pub fn names_of(access: &Access) -> impl Iterator<Item = &str> {
    let store = access.store.as_str();
    let ends = store.match_indices('.').map(|(at, _)| &store[at + 1..]);
    let qualifiers = store.split('.').filter(|_| access.kind == StoreKind::File);
    [store, &access.local_name].into_iter().chain(ends).chain(qualifiers).filter(|name| !name.is_empty())
}

fn is_variable(code: &Code<'_>, claim: &Claim<'_>, name: &str) -> bool {
    let mut members = claim.subjects.iter().flat_map(|it| &code.analysis[it.component].declared.members);
    members.any(|member| member.name == name)
}

/// The stores behind a program's own name for a file: `ACCOUNT-FILE`.
fn behind_variable(analysis: &Analysis, program: ComponentIndex, name: &str) -> Vec<String> {
    let statements = statements_in(analysis, program, ALL_LINES).into_iter();
    statements.filter(|it| it.variable.eq_ignore_ascii_case(name)).map(|it| it.store).collect()
}

pub const ALL_LINES: Lines = Lines { start: 0, end: u32::MAX };

/// A mainframe statement's use of one store.
pub struct StoreStatement {
    /// The program's own name for the file or the view. May be empty.
    pub variable: String,
    pub store: String,
    pub mode: Mode,
}

pub fn statements_in(analysis: &Analysis, program: ComponentIndex, lines: Lines) -> Vec<StoreStatement> {
    let mut found = Vec::new();
    let logic = analysis.is_mainframe(program).then(|| analysis.logic(program)).flatten();
    for statement in logic.iter().flat_map(|logic| logic.statements()) {
        let is_there = statement.span.file == analysis[program].file && overlap(statement.span.lines, lines);
        let (Action::Data(accesses), true) = (&statement.action, is_there || lines == ALL_LINES) else {
            continue;
        };
        for access in accesses {
            let variable = if let Expression::Field(field) = &access.name { field.name.as_str() } else { "" };
            let mode = match access.operation {
                Operation::Open(mode) => mode,
                Operation::Close => Mode::default(),
                Operation::Position | Operation::Read => Mode::READ,
                Operation::Insert | Operation::Update | Operation::Delete => Mode::WRITE,
            };
            let of_store =
                |store: &str| StoreStatement { variable: variable.into(), store: store.into(), mode };
            found.extend(access.stores.iter().map(|store| of_store(store.as_str())));
        }
    }
    found
}

/// All that `start` can run. A program's transfers lead on to the whole system, so only those of
/// the first program are followed.
fn reach(code: &Code<'_>, start: Unit) -> Vec<Unit> {
    const MAX_PROGRAMS_DEEP: usize = 2;
    let analysis = code.analysis;
    let (mut found, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), vec![(start, 0)]);
    while let Some((entered, programs)) = waiting.pop() {
        let is_program = analysis[entered.component].declared.kind == ComponentKind::Program;
        let programs = programs + usize::from(is_program);
        if programs > MAX_PROGRAMS_DEEP || seen.contains(&entered) {
            continue;
        }
        for unit in code.within(entered).into_iter().filter(|&unit| seen.insert(unit)) {
            found.push(unit);
            if analysis.is_mainframe(unit.component) {
                let calls = code.edges(unit).filter(|edge| edge.kind == DependencyKind::Calls);
                waiting.extend(calls.map(|edge| (Unit::whole(edge.target), programs)));
                continue;
            }
            let words = code.words_of(&[unit]);
            let holders = code.family(unit.component).into_iter().flat_map(|it| &analysis[it].depends_on);
            for target in holders.flat_map(|tie| code.family(tie.target)) {
                let is_function = matches!(
                    analysis[target].declared.kind,
                    ComponentKind::Function | ComponentKind::Routine
                );
                let whole = is_function.then_some(Unit::whole(target));
                let named = code.routines(target).chain(whole).filter(|&it| words.has(code.name(it)));
                waiting.extend(named.map(|it| (it, programs)));
                // What a repository inherits, and what a mapped class does, belongs to none of its methods.
                let is_outside_routines =
                    |access: &Access| analysis[target].declared.operation_at(access.place.line).is_none();
                if analysis[target].accesses.iter().any(is_outside_routines) {
                    found.push(Unit::whole(target));
                }
            }
        }
    }
    found
}
