//! A program's logic as indented text, one statement to a line. No command prints it: the tests of
//! the parsers compare it, through `internals::list_statements`.

use std::fmt::{self, Write};

use super::expression::{Expression, Field};
use super::program::Logic;
use super::statement::{Action, Guard, Label, Statement, StoreAccess};
use crate::facts::Analysis;

impl Logic {
    /// A field with no declaration, and a routine that is missing, have a `?` after their names.
    pub fn listing(&self, analysis: &Analysis) -> String {
        let mut listing = Listing { analysis, text: String::new() };
        // Writing to a string cannot fail.
        _ = listing.program(self);
        listing.text
    }
}

struct Listing<'a> {
    analysis: &'a Analysis,
    text: String,
}

impl Listing<'_> {
    fn program(&mut self, logic: &Logic) -> fmt::Result {
        for parameter in &logic.parameters {
            writeln!(self.text, "Parameter {}", name(parameter))?;
        }
        for routine in &logic.routines {
            let (path, line) = (&self.analysis[routine.span.file].path, routine.span.lines.start);
            let note = if routine.is_reached { "" } else { " (not reached)" };
            writeln!(self.text, "{:?} {} {path}:{line}{note}", routine.kind, routine.name)?;
            self.body(&routine.body, 1)?;
        }
        logic
            .gaps
            .iter()
            .try_for_each(|gap| writeln!(self.text, "Gap {}: {}", gap.span.lines.start, gap.reason))
    }

    fn body(&mut self, body: &[Statement], depth: usize) -> fmt::Result {
        let indent = "  ".repeat(depth);
        for statement in body {
            let mut parts = vec![format!("{indent}{} {}", statement.span.lines.start, statement.verb)];
            parts.extend(self.action(&statement.action));
            let assignments = statement.assignments.iter();
            parts.extend(assignments.map(|it| {
                format!("{} := {}", value(&Expression::Field(it.target.clone())), value(&it.value))
            }));
            parts.extend(statement.reads.iter().map(|read| format!("reads {}", value(read))));
            writeln!(self.text, "{}", parts.join("; "))?;
            for branch in &statement.branches {
                match &branch.guard {
                    Guard::When(condition) => writeln!(self.text, "{indent}  when {}", value(condition)),
                    Guard::Until(condition) => writeln!(self.text, "{indent}  until {}", value(condition)),
                    Guard::Otherwise => writeln!(self.text, "{indent}  otherwise"),
                    Guard::Each => writeln!(self.text, "{indent}  each"),
                    Guard::Event(event) => writeln!(self.text, "{indent}  {event}"),
                }?;
                self.body(&branch.body, depth + 2)?;
            }
        }
        Ok(())
    }

    fn action(&self, action: &Action) -> Vec<String> {
        let names = |components: &[crate::facts::ComponentIndex]| {
            list(components.iter().map(|&it| self.analysis[it].declared.name.to_string()))
        };
        match action {
            Action::None | Action::Decide | Action::Loop => Vec::new(),
            Action::Perform(labels) => vec![format!("{}..{}", label(&labels[0]), label(&labels[1]))],
            Action::GoTo(labels) | Action::Handle(labels) => labels.iter().map(label).collect(),
            Action::Exit(exit) => vec![format!("leaves {exit:?}")],
            Action::Call(call) => {
                let arguments = list(call.arguments.iter().map(value));
                vec![format!(
                    "{:?} {} [{}] ({arguments})",
                    call.kind,
                    value(&call.name),
                    names(&call.targets)
                )]
            }
            Action::Data(accesses) => accesses.iter().map(access).collect(),
            Action::Screen(screen) => {
                let map =
                    screen.name.iter().map(|name| format!(" {} [{}]", value(name), names(&screen.maps)));
                let way = if screen.is_input { "takes" } else { "shows" };
                vec![format!("{way}{} ({})", list(map), list(screen.values.iter().map(value)))]
            }
        }
    }
}

fn access(access: &StoreAccess) -> String {
    let columns = access.columns.iter().map(|column| {
        let host = list(column.host.iter().map(|host| format!(":{}", name(host))));
        format!("{:?} {}{host}", column.role, column.name)
    });
    let moved = list(access.records.iter().map(name).chain(columns));
    format!("{:?} {} [{}] ({moved})", access.operation, access.name, access.stores.join(", "))
}

fn name(field: &Field) -> String {
    format!("{}{}", field.name, if field.variable.is_some() { "" } else { "?" })
}

fn value(expression: &Expression) -> String {
    expression.worded(&name)
}

fn label(label: &Label) -> String {
    format!("{}{}", label.name, if label.routine.is_some() { "" } else { "?" })
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
