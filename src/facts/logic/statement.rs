//! Statements, and what each sets, tests and reads.

use compact_str::CompactString;

use super::expression::{Expression, Field};
use super::flow::FlowKind;
use crate::facts::{ComponentIndex, FileIndex, Lines, Mode, UseRole};

/// Lines of the program's own file, or of a copybook's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileIndex,
    pub lines: Lines,
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// As the source has it: `MOVE`, `CICS READ`, `SQL UPDATE`. In a method, a word such as `if` or `call`.
    pub verb: CompactString,
    /// With its branches.
    pub span: Span,
    pub action: Action,
    /// `ADD A TO B` is `B = B + A`, and `SET PAID TO TRUE` gives the 88 level the keyword `TRUE`.
    pub assignments: Vec<Assignment>,
    /// What else it reads: keys, lengths, delimiters.
    pub reads: Vec<Expression>,
    /// The arms of a decision, the body of a loop, or phrases such as `AT END`.
    pub branches: Vec<Branch>,
    /// Whether [`Exit::Sentence`] carries on after this statement.
    pub ends_sentence: bool,
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub target: Field,
    pub value: Expression,
    pub kind: FlowKind,
}

/// What a statement does besides its assignments.
#[derive(Clone, Debug)]
pub enum Action {
    None,
    /// The first branch whose guard holds is taken.
    Decide,
    /// Its branch is repeated. `PERFORM X UNTIL …` is a loop around a `Perform`.
    Loop,
    /// Runs the routines from the first to the second, and comes back. For a section, the second is its
    /// last paragraph.
    Perform(Box<[Label; 2]>),
    /// With several labels, a value in `reads` chooses one, or none.
    GoTo(Vec<Label>),
    /// Control may go there later: `HANDLE CONDITION`, `WHENEVER`, `ALTER`.
    Handle(Vec<Label>),
    Exit(Exit),
    Call(Box<Call>),
    Data(Vec<StoreAccess>),
    Screen(Box<Screen>),
}

/// The name of a routine.
#[derive(Clone, Debug)]
pub struct Label {
    pub name: CompactString,
    /// The section in `CHECK OF INTAKE`, or empty.
    pub section: CompactString,
    /// Its position in `Logic::routines`, unless it is missing.
    pub routine: Option<usize>,
}

/// What an exit leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// One turn of a loop, or all of it.
    Loop,
    Sentence,
    Routine,
    Section,
    Program,
    /// The program, with an abnormal end, or a method with a `throw`.
    Failure,
    /// The program goes back to its last screen with the message in `reads`: `REINPUT`.
    Retry,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub kind: CallKind,
    /// A literal or a variable.
    pub name: Expression,
    /// What the name may stand for; for a transaction, its program. Empty if that is missing or unknown.
    pub targets: Vec<ComponentIndex>,
    /// They pair up with the `Logic::parameters` of a target. A COMMAREA is the only argument.
    pub arguments: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    /// Control comes back: `CALL`, `LINK`, `CALLNAT`, a call of a method.
    Program,
    /// An external NATURAL subroutine.
    Subroutine,
    /// Control does not come back: `XCTL`, `FETCH`.
    Transfer,
    /// A transaction starts beside this one.
    Start,
    /// The program ends, and the user's next key starts this transaction: `RETURN TRANSID`.
    Next,
}

#[derive(Clone, Debug)]
pub struct StoreAccess {
    pub method: AccessMethod,
    pub operation: Operation,
    /// What the program calls it: a literal, or a variable, file or view.
    pub name: Expression,
    /// The names that it has in `Component::data_access`.
    pub stores: Vec<CompactString>,
    /// What it reads into or writes from, as a whole.
    pub records: Vec<Field>,
    /// Those that an SQL statement names.
    pub columns: Vec<Column>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessMethod {
    /// A file that the program opens.
    File,
    CicsFile,
    Queue,
    /// An SQL table or a NATURAL view.
    Table,
    /// An IMS segment.
    Segment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Open(Mode),
    Close,
    /// Chooses where reading starts.
    Position,
    Read,
    Insert,
    Update,
    Delete,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: CompactString,
    pub line: u32,
    pub role: UseRole,
    /// The variable that it is read into, set from or compared with.
    pub host: Option<Field>,
}

/// A map, or with no `name` the console or a report.
#[derive(Clone, Debug)]
pub struct Screen {
    pub is_input: bool,
    pub name: Option<Expression>,
    /// The BMS map set that holds the map.
    pub map_set: Option<Expression>,
    pub maps: Vec<ComponentIndex>,
    /// What it shows, or the fields that it fills.
    pub values: Vec<Expression>,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub guard: Guard,
    /// From the guard to the end of the body.
    pub span: Span,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub enum Guard {
    /// A whole condition: `EVALUATE A WHEN 1 WHEN 2` gives `A = 1 OR A = 2`.
    When(Expression),
    /// No earlier branch was taken.
    Otherwise,
    /// A loop runs until this holds.
    Until(Expression),
    /// A loop runs a number of times, once for each record, or until it is left.
    Each,
    /// `AT END`, `NOT INVALID KEY`, `ON SIZE ERROR`, `NO RECORDS FOUND`, `AT BREAK`.
    Event(CompactString),
}

impl Guard {
    pub fn condition(&self) -> Option<&Expression> {
        match self {
            Self::When(condition) | Self::Until(condition) => Some(condition),
            _ => None,
        }
    }
}

impl Statement {
    /// `body` and every statement in its branches, in source order.
    pub fn all_in(body: &[Self]) -> impl Iterator<Item = &Self> {
        let (mut current, mut pending) = (body.iter(), Vec::new());
        std::iter::from_fn(move || {
            loop {
                let Some(statement) = current.next() else {
                    current = pending.pop()?;
                    continue;
                };
                for branch in statement.branches.iter().rev() {
                    pending.push(std::mem::replace(&mut current, branch.body.iter()));
                }
                return Some(statement);
            }
        })
    }

    /// The fields that it names, in its guards too but not in their bodies. An argument counts as read;
    /// whether it is also set depends on the program that is called.
    pub fn uses(&self) -> Vec<(UseRole, &Field)> {
        let mut uses = Uses(Vec::new());
        for Assignment { target, value, .. } in &self.assignments {
            uses.field(UseRole::Set, target);
            uses.values(UseRole::Read, [value]);
        }
        let chooses = matches!(self.action, Action::GoTo(_));
        uses.values(if chooses { UseRole::Test } else { UseRole::Read }, &self.reads);
        uses.values(UseRole::Test, self.branches.iter().filter_map(|branch| branch.guard.condition()));
        match &self.action {
            Action::Call(call) => uses.values(UseRole::Read, [&call.name].into_iter().chain(&call.arguments)),
            Action::Screen(screen) => {
                uses.values(UseRole::Read, screen.name.iter().chain(&screen.map_set));
                uses.values(if screen.is_input { UseRole::Set } else { UseRole::Read }, &screen.values);
            }
            Action::Data(accesses) => accesses.iter().for_each(|access| uses.access(access)),
            _ => {}
        }
        uses.0
    }
}

struct Uses<'a>(Vec<(UseRole, &'a Field)>);

impl<'a> Uses<'a> {
    fn field(&mut self, role: UseRole, field: &'a Field) {
        self.0.push((role, field));
        for position in field.positions() {
            self.values(UseRole::Read, [position]);
        }
    }

    fn values(&mut self, role: UseRole, values: impl IntoIterator<Item = &'a Expression>) {
        for field in values.into_iter().flat_map(Expression::fields) {
            self.field(role, field);
        }
    }

    fn access(&mut self, access: &'a StoreAccess) {
        if !matches!(access.method, AccessMethod::File | AccessMethod::Table) {
            self.values(UseRole::Read, [&access.name]);
        }
        for record in &access.records {
            self.field(
                if access.operation == Operation::Read { UseRole::Set } else { UseRole::Read },
                record,
            );
        }
        for column in &access.columns {
            let role = match column.role {
                UseRole::Set => UseRole::Read,
                UseRole::Test => UseRole::Test,
                UseRole::Read => UseRole::Set,
            };
            column.host.iter().for_each(|host| self.field(role, host));
        }
    }
}
