//! The identifiers in the code, numbered, with the components that mention each.

use compact_str::CompactString;
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::ComponentIndex;

/// An identifier's number in [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub name: NameId,
    pub count: u32,
}

/// Every identifier that the code mentions. Languages that ignore case give theirs in upper case.
#[derive(Debug, Default)]
pub struct Names {
    texts: IndexSet<CompactString, FxBuildHasher>,
    /// The users of all names, one name after another.
    users: Vec<ComponentIndex>,
    /// Where each name's users start, and where the last one's end.
    starts: Vec<u32>,
}

impl Names {
    /// Numbers the words that each component mentions, and returns each one's mentions.
    pub fn new(words: Vec<Vec<(CompactString, u32)>>) -> (Self, Vec<Vec<Mention>>) {
        let mut texts = IndexSet::default();
        let mut number = |(word, count)| Mention { name: NameId(texts.insert_full(word).0 as u32), count };
        let mut mentions: Vec<Vec<_>> =
            words.into_iter().map(|words| words.into_iter().map(&mut number).collect()).collect();
        mentions.par_iter_mut().for_each(|mentions| {
            mentions.sort_unstable_by_key(|mention| mention.name);
            mentions.dedup_by(|later, kept| {
                kept.count += if later.name == kept.name { later.count } else { 0 };
                later.name == kept.name
            });
            mentions.shrink_to_fit();
        });
        (Self { texts, ..Self::default() }, mentions)
    }

    /// Notes who mentions each name, once the mentions are final.
    pub(super) fn index_users(&mut self, by_component: &[&[Mention]]) {
        let count = self.texts.len();
        self.starts = vec![0; count + 1];
        for mention in by_component.iter().copied().flatten() {
            self.starts[mention.name.0 as usize + 1] += 1;
        }
        for name in 0..count {
            self.starts[name + 1] += self.starts[name];
        }
        self.users = vec![ComponentIndex(0); self.starts[count] as usize];
        let mut next = self.starts.clone();
        for (index, mentions) in by_component.iter().enumerate() {
            for mention in *mentions {
                let slot = &mut next[mention.name.0 as usize];
                self.users[*slot as usize] = ComponentIndex(index as u32);
                *slot += 1;
            }
        }
    }

    pub fn find(&self, identifier: &str) -> Option<NameId> {
        self.texts.get_index_of(identifier).map(|index| NameId(index as u32))
    }

    pub fn text(&self, name: NameId) -> &str {
        &self.texts[name.0 as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (NameId, &str)> {
        self.texts.iter().enumerate().map(|(index, text)| (NameId(index as u32), text.as_str()))
    }

    /// The components that mention `name`, sorted.
    pub fn users(&self, name: NameId) -> &[ComponentIndex] {
        let name = name.0 as usize;
        &self.users[self.starts[name] as usize..self.starts[name + 1] as usize]
    }
}
