//! Undo and redo.

use imbl::Vector;

use super::Session;

/// The states before and after the present one. States share all that an edit left alone, so a
/// step is small, and cloning the history is cheap. Only the last `MAX_STEPS` edits can be undone.
#[derive(Clone, Debug, Default)]
pub struct History {
    past: Vector<Step>,
    future: Vector<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    label: String,
    session: Session,
}

impl History {
    const MAX_STEPS: usize = 1_000;

    /// Records an edit that was made to `before`.
    pub fn record(&mut self, label: String, before: Session) {
        self.future.clear();
        self.past.push_back(Step { label, session: before });
        if self.past.len() > Self::MAX_STEPS {
            self.past.pop_front();
        }
    }

    /// The label of the last edit, and the state before it.
    pub fn undo(&mut self, present: &Session) -> Option<(String, Session)> {
        step(&mut self.past, &mut self.future, present)
    }

    /// The label of the edit last undone, and the state after it.
    pub fn redo(&mut self, present: &Session) -> Option<(String, Session)> {
        step(&mut self.future, &mut self.past, present)
    }

    /// Changes every state, for what is no edit and so must outlast an undo.
    pub fn rewrite(&mut self, change: impl Fn(&mut Session)) {
        self.past.iter_mut().chain(self.future.iter_mut()).for_each(|step| change(&mut step.session));
    }
}

fn step(from: &mut Vector<Step>, to: &mut Vector<Step>, present: &Session) -> Option<(String, Session)> {
    let Step { label, session } = from.pop_back()?;
    to.push_back(Step { label: label.clone(), session: present.clone() });
    Some((label, session))
}
