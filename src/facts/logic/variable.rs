//! The data that one program can see, and which of it shares storage.

use std::ops::{Index, Range};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::facts::{Analysis, ComponentIndex, Member};

/// A variable's position in one program's [`Variables`]; meaningless in any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableIndex(pub u32);

/// A member of a component. Programs that copy one copybook share its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberIndex {
    pub component: ComponentIndex,
    pub member: u32,
}

impl Index<MemberIndex> for Analysis {
    type Output = Member;

    fn index(&self, index: MemberIndex) -> &Member {
        &self[index.component].declared.members[index.member as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Field,
    Group,
    /// An 88 level: a name for some values of its parent.
    Condition,
    Constant,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// As this program spells it, after any `REPLACING`.
    pub name: CompactString,
    pub kind: VariableKind,
    /// Where its picture, values and comment are. `RATEI` and `RATEO` both lead to the screen field.
    pub declaration: Option<MemberIndex>,
    pub parent: Option<VariableIndex>,
    /// The record whose storage it is in, through any `REDEFINES`. The records of one file share one.
    pub record: VariableIndex,
    /// The bytes of its first occurrence in `record`, where they are known.
    pub bytes: Option<Range<u64>>,
}

/// In the order of their declarations, so that a group is directly followed by all that it holds.
#[derive(Debug, Default)]
pub struct Variables {
    all: Vec<Variable>,
    by_name: FxHashMap<CompactString, Vec<VariableIndex>>,
}

impl Variables {
    pub fn push(&mut self, variable: Variable) -> VariableIndex {
        let index = VariableIndex(self.all.len() as u32);
        self.by_name.entry(variable.name.clone()).or_default().push(index);
        self.all.push(variable);
        index
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (VariableIndex, &Variable)> {
        (0..).map(VariableIndex).zip(&self.all)
    }

    pub fn named(&self, name: &str) -> &[VariableIndex] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The variable that `name OF first OF second` means.
    pub fn resolve(&self, name: &str, qualifiers: &[CompactString]) -> Option<VariableIndex> {
        let candidates = self.named(name);
        let is_meant = |&candidate: &VariableIndex| {
            let mut holders = self.holders(candidate);
            qualifiers.iter().all(|qualifier| holders.any(|holder| self[holder].name == qualifier))
        };
        match candidates {
            // The last qualifier may be a file, which is not a variable.
            [only] => Some(*only),
            _ => candidates.iter().copied().find(is_meant).or_else(|| {
                qualifiers
                    .split_last()
                    .and_then(|(_, inner)| self.resolve(name, inner).filter(|_| !inner.is_empty()))
            }),
        }
    }

    /// The groups that hold it, innermost first.
    pub fn holders(&self, variable: VariableIndex) -> impl Iterator<Item = VariableIndex> {
        std::iter::successors(self[variable].parent, |&holder| self[holder].parent)
    }

    /// All that a group holds, at any depth, and the conditions on it.
    pub fn inside(&self, group: VariableIndex) -> impl Iterator<Item = VariableIndex> {
        let following = (group.0 + 1..self.all.len() as u32).map(VariableIndex);
        // A 78 level may stand among the items without being one of them.
        let items =
            following.filter(|&it| self[it].kind != VariableKind::Constant || self[it].parent.is_some());
        items.take_while(move |&it| self[it].parent.is_some_and(|parent| parent >= group))
    }

    /// The field that a condition tests. Any other variable is its own.
    pub fn field_of(&self, variable: VariableIndex) -> VariableIndex {
        match &self[variable] {
            Variable { kind: VariableKind::Condition, parent: Some(field), .. } => *field,
            _ => variable,
        }
    }

    /// The other fields and groups that share a byte with it: its groups, its parts, and whatever
    /// redefines them.
    pub fn overlapping(&self, variable: VariableIndex) -> Vec<VariableIndex> {
        let mut found: Vec<_> = self.holders(variable).chain(self.inside(variable)).collect();
        if let Some(bytes) = &self[variable].bytes {
            found.extend(self.at(self[variable].record, bytes.clone()));
        }
        found.retain(|&it| it != variable && self[it].kind != VariableKind::Condition);
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Where `variable` arrives when the storage of `group` is moved or passed to `target`: the fields
    /// of `receiver` in the same position. `receiver` may be these variables or a called program's.
    /// It is empty where a layout is unknown.
    pub fn counterparts(
        &self,
        variable: VariableIndex,
        group: VariableIndex,
        receiver: &Self,
        target: VariableIndex,
    ) -> Vec<VariableIndex> {
        let (Some(inner), Some(outer), Some(into)) =
            (&self[variable].bytes, &self[group].bytes, &receiver[target].bytes)
        else {
            return Vec::new();
        };
        if self[variable].record != self[group].record || !overlap(inner, outer) {
            return Vec::new();
        }
        let moved = |byte: u64| {
            (byte.clamp(outer.start, outer.end) - outer.start).saturating_add(into.start).min(into.end)
        };
        let found = receiver.at(receiver[target].record, moved(inner.start)..moved(inner.end));
        found.filter(|&it| receiver[it].kind == VariableKind::Field).collect()
    }

    fn at(&self, record: VariableIndex, bytes: Range<u64>) -> impl Iterator<Item = VariableIndex> {
        let is_there = move |it: &Variable| {
            it.record == record && it.bytes.as_ref().is_some_and(|own| overlap(own, &bytes))
        };
        self.iter().skip(record.0 as usize).filter(move |(_, it)| is_there(it)).map(|(index, _)| index)
    }
}

fn overlap(one: &Range<u64>, other: &Range<u64>) -> bool {
    one.start.max(other.start) < one.end.min(other.end)
}

impl Index<VariableIndex> for Variables {
    type Output = Variable;

    fn index(&self, index: VariableIndex) -> &Variable {
        &self.all[index.0 as usize]
    }
}
