//! Follows a value through assignments and calls.

use super::position::Within;
use super::{Chain, Direction, Place, Search};
use crate::answers::business_data::operands;
use crate::facts::logic::{Action, Expression, FlowKind, Logic, Statement};

impl Search<'_> {
    /// From a place to wherever one statement moves the value, or takes it from.
    pub(super) fn follow(&mut self, logic: &Logic, place: &Place, statement: &Statement, chain: &Chain) {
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
    pub(super) fn follow_to_callers(&mut self, logic: &Logic, place: &Place, chain: &Chain) {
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
}
