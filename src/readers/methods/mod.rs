//! The statements of Java and C# methods, built on demand from the analysed text.
//!
//! A method is a routine. A getter, a setter or a property stands for its field, and a call is tied
//! to a class by the type of its receiver. An element's class is followed through collections,
//! queries and lambdas.

mod expressions;
mod scope;
mod statements;

use scope::Scope;

use super::languages;
use super::syntax::{self, Node};
use crate::facts::logic::{Logic, LogicReader, Routine, RoutineKind};
use crate::facts::{Analysis, ComponentIndex};

#[derive(Debug)]
pub struct Methods;

impl LogicReader for Methods {
    fn read(&self, analysis: &Analysis, component: ComponentIndex) -> Option<Logic> {
        let file = Some(analysis.file_of(component)).filter(|file| file.profile().has_statements)?;
        let language = languages::of(file)?;
        let lines = analysis[component].declared.lines;
        syntax::with_tree(language, &file.text, |root| {
            let mut scope = Scope::new(analysis, component);
            // The methods of an anonymous class are part of the method that makes it.
            let methods =
                root.descendants().filter(|node| is_method(*node) && !node.ancestors().any(is_method));
            let routines =
                methods.filter(|method| lines.contains(method.lines().start)).filter_map(|method| {
                    let mut routine = Routine::new(
                        method.field("name")?.text(),
                        RoutineKind::Subroutine,
                        scope.span(method),
                    );
                    (routine.is_entry, routine.is_reached) = (true, true);
                    scope.enter_method();
                    routine.body = scope.block(
                        method.children().filter(|part| matches!(part.field_name(), "parameters" | "body")),
                    );
                    Some(routine)
                });
            let routines = routines.collect();
            Logic { routines, variables: scope.variables, ..Logic::default() }
        })
    }
}

fn is_method(node: Node) -> bool {
    matches!(node.kind(), "method_declaration" | "constructor_declaration")
}
