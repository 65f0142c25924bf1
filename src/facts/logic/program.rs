//! One program: its variables, its routines and what is missing from it.

use compact_str::CompactString;

use super::expression::Field;
use super::statement::{Span, Statement};
use super::variable::Variables;

#[derive(Debug, Default)]
pub struct Logic {
    pub variables: Variables,
    /// What a caller passes, in order. For a CICS program, `DFHCOMMAREA`.
    pub parameters: Vec<Field>,
    /// In source order. A section holds only the statements before its first paragraph.
    pub routines: Vec<Routine>,
    /// Code that could not be read. While there is any, a routine that is not reached may yet run.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug)]
pub struct Routine {
    /// Empty for [`RoutineKind::Main`].
    pub name: CompactString,
    pub kind: RoutineKind,
    /// The position of the section that a paragraph is in.
    pub section: Option<usize>,
    pub span: Span,
    pub body: Vec<Statement>,
    /// Whether a caller or the system starts it: the first routine, an `ENTRY`, a declarative.
    pub is_entry: bool,
    /// Whether control can get to it from an entry, by any means.
    pub is_reached: bool,
    /// Whether control can get to its end. From there it falls into the next routine, unless this one
    /// is a subroutine or the last that a `Perform` runs.
    pub can_finish: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutineKind {
    /// The statements that stand in no named routine.
    Main,
    Section,
    Paragraph,
    /// A NATURAL subroutine or a method. Control never falls into or out of it.
    Subroutine,
}

#[derive(Clone, Debug)]
pub struct Gap {
    pub span: Span,
    /// Such as "the copybook ERRPROC is absent".
    pub reason: String,
}

impl Routine {
    pub fn new(name: &str, kind: RoutineKind, span: Span) -> Self {
        let (is_entry, is_reached, can_finish) = (false, false, true);
        Self {
            name: name.into(),
            kind,
            section: None,
            span,
            body: Vec::new(),
            is_entry,
            is_reached,
            can_finish,
        }
    }

    /// Its statements at any depth, in source order.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        Statement::all_in(&self.body)
    }
}

impl Logic {
    /// Every statement at any depth, in source order.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.routines.iter().flat_map(Routine::statements)
    }

    /// The routine that control falls into from the end of this one.
    pub fn after(&self, routine: usize) -> Option<usize> {
        let falls = |at: usize| self.routines.get(at).is_some_and(|it| it.kind != RoutineKind::Subroutine);
        (falls(routine) && falls(routine + 1)).then_some(routine + 1)
    }

    /// The last paragraph of the section that this routine is, or is in. With no section, itself.
    pub fn end_of_section(&self, routine: usize) -> usize {
        let section = self.routines[routine].section.unwrap_or(routine);
        routine + self.routines[routine + 1..].iter().take_while(|it| it.section == Some(section)).count()
    }
}
