//! All that a glossary says about one identifier, as a value to carry into another glossary.

use std::sync::Arc;

use crate::glossary::{Entry, Glossary};

#[derive(Clone, Debug, PartialEq)]
pub enum TermState {
    Absent,
    Listed(Arc<Entry>),
    Rejected(Arc<Entry>),
}

impl TermState {
    pub fn of(glossary: &Glossary, identifier: &str) -> Self {
        let listed = glossary.get(identifier).cloned().map(Self::Listed);
        listed
            .or_else(|| glossary.get_rejected(identifier).cloned().map(Self::Rejected))
            .unwrap_or(Self::Absent)
    }

    pub fn put_in(self, glossary: &mut Glossary, identifier: &str) {
        match self {
            Self::Absent => glossary.remove(identifier),
            Self::Listed(entry) => glossary.put(Arc::unwrap_or_clone(entry)),
            Self::Rejected(entry) => glossary.put_rejected(Arc::unwrap_or_clone(entry)),
        }
    }
}
