//! Where a value lies in a program's storage, and which fields are there.

use std::ops::Range;

use crate::facts::FILLER;
use crate::facts::logic::{Expression, Field, VariableIndex, VariableKind, Variables};

/// CICS passes it with the caller's length, whatever length it is declared with.
const COMMAREA: &str = "DFHCOMMAREA";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The value's own field, or a larger one that carries it.
    pub variable: VariableIndex,
    /// In the variable's record. `None` if the layout is unknown, when the value is the whole variable.
    pub bytes: Option<Range<u64>>,
}

/// Where the value is in a field that a statement names.
#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    Whole,
    At { offset: u64, length: u64 },
}

impl Position {
    pub fn of(variables: &Variables, variable: VariableIndex) -> Self {
        Self { variable, bytes: variables[variable].bytes.clone() }
    }

    /// Where a value comes to lie when it is moved into `field`. `None` if it is cut off, or if it would
    /// straddle the fields there, which shows that the record is of another kind.
    pub fn after_move(variables: &Variables, field: &Field, within: Within) -> Option<Self> {
        let variable = variables.field_of(field.variable?);
        let Within::At { offset, length } = within else { return Some(Self::of(variables, variable)) };
        let start = variables[variable].bytes.as_ref()?.start + substring_start(field)? + offset;
        let value = start..start + length;
        let parts = || std::iter::once(variable).chain(variables.inside(variable));
        let exact = parts().filter(|&part| variables[part].bytes.as_ref() == Some(&value)).last();
        let is_buffer = |&part: &VariableIndex| {
            variables[part].kind == VariableKind::Field
                && variables[part].bytes.as_ref().is_some_and(|it| holds(it, &value))
        };
        let is_commarea = variables[variables[variable].record].name == COMMAREA;
        let carrier = exact.or_else(|| parts().find(is_buffer)).or(is_commarea.then_some(variable))?;
        Some(Self { variable: variables.field_of(carrier), bytes: Some(value) })
    }

    pub fn length(&self) -> Option<u64> {
        self.bytes.as_ref().map(|bytes| bytes.end - bytes.start)
    }

    pub fn is_whole_field(&self, variables: &Variables) -> bool {
        variables[self.variable].bytes == self.bytes
    }

    /// Where the value is in `field`, if it is there.
    pub fn find_in(&self, variables: &Variables, field: &Field) -> Option<Within> {
        let variable = variables.field_of(field.variable?);
        let (Some(value), Some(bytes)) = (&self.bytes, &variables[variable].bytes) else {
            return (variable == self.variable).then_some(Within::Whole);
        };
        if variables[variable].record != variables[self.variable].record {
            return None;
        }
        if self.is_whole_field(variables) && self.is_held_by_alone(variables, variable) {
            return Some(Within::Whole);
        }
        let carries =
            variable == self.variable || variables[variable].name == COMMAREA || holds(bytes, value);
        if !carries || !self.is_beside_holder(variables, variable) {
            return None;
        }
        let offset = value.start.checked_sub(bytes.start + substring_start(field)?)?;
        let is_cut_off = substring_bound(field, 1).is_some_and(|length| offset >= length);
        (!is_cut_off).then_some(Within::At { offset, length: value.end - value.start })
    }

    /// The fields that hold the value, or a part of it, and nothing else. Its own field comes last.
    pub fn fields(&self, variables: &Variables) -> Vec<VariableIndex> {
        if !self.is_whole_field(variables) {
            return Vec::new();
        }
        let is_named =
            |it: &VariableIndex| variables[*it].kind == VariableKind::Field && variables[*it].name != FILLER;
        let others = if self.bytes.is_some() { variables.overlapping(self.variable) } else { Vec::new() };
        let others =
            others.into_iter().filter(is_named).filter(|&other| self.is_held_by_alone(variables, other));
        others.chain([self.variable]).collect()
    }

    /// Whether `variable` is the value's field, redefines it, or is a part of either.
    fn is_held_by_alone(&self, variables: &Variables, variable: VariableIndex) -> bool {
        let mut lineage = std::iter::once(variable).chain(variables.holders(variable));
        lineage.any(|it| {
            variables[it].bytes == self.bytes
                && (self.is_beside_holder(variables, it) || variables[it].parent == Some(self.variable))
        })
    }

    /// Whether `variable` is the value's field, holds it, or stands beside one of those. A field deep
    /// in another layout of the same bytes belongs to another kind of record.
    fn is_beside_holder(&self, variables: &Variables, variable: VariableIndex) -> bool {
        variables[variable]
            .parent
            .is_none_or(|parent| variables.holders(self.variable).any(|holder| holder == parent))
    }

    /// What `MOVE CORRESPONDING from TO to` pairs with the value's field.
    pub fn namesake(&self, variables: &Variables, from: &Field, to: &Field) -> Option<Self> {
        variables.holders(self.variable).find(|holder| Some(*holder) == from.variable)?;
        let namesake =
            variables.inside(to.variable?).find(|&it| variables[it].name == variables[self.variable].name);
        namesake.map(|variable| Self::of(variables, variable))
    }
}

fn holds(outer: &Range<u64>, inner: &Range<u64>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Counted from 0. `None` where only a run could tell.
fn substring_start(field: &Field) -> Option<u64> {
    if field.is_substring() { substring_bound(field, 0)?.checked_sub(1) } else { Some(0) }
}

fn substring_bound(field: &Field, position: usize) -> Option<u64> {
    match field.selection.as_ref()?.substring.get(position)? {
        Expression::Number(number) => number.parse().ok(),
        _ => None,
    }
}
