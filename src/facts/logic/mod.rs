//! What a program does, statement by statement, in terms that hold for any language.
//!
//! [`Analysis::logic`] gives one program as its compiler sees it, with its copybooks copied in and
//! every name tied to its declaration. The trees of a large system would not fit in memory, so each is
//! built from the analysed text when it is asked for. Only the [`Flow`]s are always at hand.

mod control;
mod expression;
mod flow;
mod listing;
mod program;
mod statement;
mod variable;

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub use expression::{Expression, Field, Operator, Selection};
pub use flow::{Flow, FlowKind};
pub use program::{Gap, Logic, Routine, RoutineKind};
pub use statement::{
    AccessMethod, Action, Assignment, Branch, Call, CallKind, Column, Exit, Guard, Label, Operation, Screen,
    Span, Statement, StoreAccess,
};
pub use variable::{MemberIndex, Variable, VariableIndex, VariableKind, Variables};

use super::{Analysis, ComponentIndex};

/// Builds the logic of the components in the languages that it knows. It reads no disk.
pub trait LogicReader: std::fmt::Debug + Send + Sync {
    fn read(&self, analysis: &Analysis, component: ComponentIndex) -> Option<Logic>;
}

/// The way to the statements of an analysis.
#[derive(Debug, Default)]
pub struct LogicSource {
    readers: Vec<Box<dyn LogicReader>>,
    kept: Mutex<Kept>,
}

#[derive(Debug, Default)]
struct Kept {
    programs: FxHashMap<ComponentIndex, Arc<Logic>>,
    /// Their statements and variables.
    size: usize,
}

impl LogicSource {
    pub fn new(reader: impl LogicReader + 'static) -> Self {
        Self::default().and(reader)
    }

    pub fn and(mut self, reader: impl LogicReader + 'static) -> Self {
        self.readers.push(Box::new(reader));
        self
    }
}

impl Analysis {
    /// The statements of a COBOL or NATURAL program, subprogram or subroutine, or of a Java or C# class.
    /// A copybook has none of its own: they are in each program that copies it. Call this for many
    /// programs in parallel, and only for those that `names.users` says may matter.
    pub fn logic(&self, component: ComponentIndex) -> Option<Arc<Logic>> {
        /// Programs are kept until they hold this many statements and variables, about 150 MB.
        const MOST_KEPT: usize = 600_000;
        let kept = || self.logic.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(logic) = kept().programs.get(&component) {
            return Some(logic.clone());
        }
        let mut logic = self.logic.readers.iter().find_map(|reader| reader.read(self, component))?;
        logic.routines.iter_mut().for_each(|routine| self.corrected.rename_stores(&mut routine.body));
        let logic = Arc::new(logic);
        let size = logic.variables.len() + logic.statements().count();
        let mut kept = kept();
        if kept.size + size <= MOST_KEPT {
            kept.size += size;
            kept.programs.insert(component, logic.clone());
        }
        Some(logic)
    }
}
