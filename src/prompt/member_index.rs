//! A component's members by name, so that a prompt's cost follows its own code and not the size of
//! what it uses.

use rustc_hash::FxHashMap;

use crate::facts::{Analysis, ComponentIndex, Member, MemberKind, NameId};

#[derive(Default)]
pub struct MemberIndex {
    pub by_name: FxHashMap<NameId, Vec<usize>>,
    /// The allowed values of each member, and under `None` those of the component itself.
    pub values: FxHashMap<Option<usize>, Vec<usize>>,
}

impl MemberIndex {
    pub fn of(analysis: &Analysis, component: ComponentIndex) -> Self {
        let (members, mut index) = (&analysis[component].declared.members, Self::default());
        for (position, member) in members.iter().enumerate() {
            if let Some(name) = analysis.names.find(&member.name) {
                index.by_name.entry(name).or_default().push(position);
            }
            if member.kind == MemberKind::Value {
                index.values.entry(parent(members, position)).or_default().push(position);
            }
        }
        index
    }
}

pub fn parent(members: &[Member], index: usize) -> Option<usize> {
    members[index].parent.map(|parent| parent as usize).filter(|&parent| parent < index)
}
