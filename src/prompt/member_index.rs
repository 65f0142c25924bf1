//! A component's members by name, so that a prompt's cost follows its own code and not the size of
//! what it uses.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::signature::signature;
use crate::facts::{Analysis, ComponentIndex, Member, MemberKind, NameId};

pub struct MemberIndex {
    component: ComponentIndex,
    signatures: Vec<OnceLock<Box<str>>>,
    pub by_name: FxHashMap<NameId, Vec<usize>>,
    /// The allowed values of each member, and under `None` those of the component itself.
    pub values: FxHashMap<Option<usize>, Vec<usize>>,
}

impl MemberIndex {
    pub fn of(analysis: &Analysis, component: ComponentIndex) -> Self {
        let members = &analysis[component].declared.members;
        let signatures = vec![OnceLock::new(); members.len()];
        let mut index =
            Self { component, signatures, by_name: Default::default(), values: Default::default() };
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

    /// That of the member at this position.
    pub fn signature(&self, analysis: &Analysis, position: usize) -> &str {
        let member = &analysis[self.component].declared.members[position];
        self.signatures[position].get_or_init(|| signature(analysis, self.component, member).into())
    }
}

pub fn parent(members: &[Member], index: usize) -> Option<usize> {
    members[index].parent.map(|parent| parent as usize).filter(|&parent| parent < index)
}
