//! The glossary: its entries in order, and the edits that a reviewer makes to them.

use std::hash::{BuildHasher, Hasher};
use std::sync::Arc;

use imbl::ordmap::DiffItem;
use imbl::{OrdMap, OrdSet};
use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};

use super::qualified::Qualified;
use super::{Confidence, Entry, Status, Wording};
use crate::base::sign_off::SignOff;

/// Entries in their file order, which for a mined glossary is by usefulness. Cloning is cheap, and
/// so are an edit, `==` and `differences` between a glossary and its edited clone.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    /// A term keeps its position through every edit, rejection included.
    slots: OrdMap<Position, Slot>,
    /// Brings together the senses of a name and its spellings in other cases.
    by_name: OrdSet<(NameKey, Position)>,
    /// Brings together the entries of a concept, so that a review costs no more in a large glossary.
    by_concept: OrdSet<(NameKey, Position)>,
    /// The terms that name no component, which may be phrases and not identifiers.
    unplaced: OrdSet<Position>,
    rejected_count: usize,
    /// Keys beside `entries` that we do not know, kept for the next save.
    pub extra: Arc<serde_json::Map<String, serde_json::Value>>,
}

/// A term's place in the file, and for one that was put between two others, its place there.
type Position = (u32, u32);
type NameKey = u64;

#[derive(Clone, Debug)]
struct Slot {
    entry: Arc<Entry>,
    is_rejected: bool,
}

impl PartialEq for Slot {
    fn eq(&self, other: &Self) -> bool {
        self.is_rejected == other.is_rejected
            && (Arc::ptr_eq(&self.entry, &other.entry) || self.entry == other.entry)
    }
}

fn name_key(identifier: &str) -> NameKey {
    let mut hasher = FxHasher::default();
    Qualified::parse(identifier).name.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}

fn concept_hash(key: &str) -> NameKey {
    FxBuildHasher.hash_one(key)
}

fn positions(index: &OrdSet<(NameKey, Position)>, key: NameKey) -> impl Iterator<Item = Position> {
    index.range((key, (0, 0))..=(key, (u32::MAX, u32::MAX))).map(|(_, position)| *position)
}

impl Glossary {
    /// The number of terms, rejected ones aside.
    pub fn len(&self) -> usize {
        self.slots.len() - self.rejected_count
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A term that is not rejected.
    pub fn get(&self, identifier: &str) -> Option<&Arc<Entry>> {
        self.slot(identifier).filter(|slot| !slot.is_rejected).map(|slot| &slot.entry)
    }

    pub fn get_rejected(&self, identifier: &str) -> Option<&Arc<Entry>> {
        self.slot(identifier).filter(|slot| slot.is_rejected).map(|slot| &slot.entry)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.slots.values().filter(|slot| !slot.is_rejected).map(|slot| &slot.entry)
    }

    pub fn rejected(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.slots.values().filter(|slot| slot.is_rejected).map(|slot| &slot.entry).take(self.rejected_count)
    }

    /// Every term, the rejected ones last, with whether it is rejected.
    pub fn with_rejected(&self) -> impl Iterator<Item = (&Arc<Entry>, bool)> {
        self.entries().map(|entry| (entry, false)).chain(self.rejected().map(|entry| (entry, true)))
    }

    /// Whether the term is here at all, rejected or not.
    pub fn contains(&self, identifier: &str) -> bool {
        self.slot(identifier).is_some()
    }

    pub fn is_rejected(&self, identifier: &str) -> bool {
        self.get_rejected(identifier).is_some()
    }

    /// Replaces an entry in its place, and takes it out of `rejected`. A new guess goes to the end.
    /// A person's new term goes to a place that its identifier picks: if all went to the end, git
    /// could not merge two branches that each add one.
    pub fn put(&mut self, entry: Entry) {
        let place = if entry.is_reviewed() { self.among_others(&entry.identifier) } else { self.end() };
        self.store(entry, false, place);
    }

    /// Adds the next term of a file.
    pub(super) fn append(&mut self, entry: Entry, is_rejected: bool) {
        self.store(entry, is_rejected, self.end());
    }

    /// Records `entry` as rejected, exactly as it is.
    pub fn put_rejected(&mut self, entry: Entry) {
        let place = self.among_others(&entry.identifier);
        self.store(entry, true, place);
    }

    /// Forgets a term, rejected or not.
    pub fn remove(&mut self, identifier: &str) {
        if let Some((position, slot)) = self.find(identifier) {
            let (is_rejected, concept) = (slot.is_rejected, concept_hash(slot.entry.concept_key()));
            self.rejected_count -= usize::from(is_rejected);
            self.by_concept.remove(&(concept, position));
            self.slots.remove(&position);
            self.by_name.remove(&(name_key(identifier), position));
            self.unplaced.remove(&position);
        }
    }

    /// Also brings back a rejected term. A term that is already signed off stays as it is.
    pub fn accept(&mut self, identifier: &str, sign_off: &SignOff) {
        let Some(Slot { entry, is_rejected }) = self.slot(identifier) else { return };
        if *is_rejected || !entry.is_reviewed() || entry.reviewed.is_none() {
            let status = if entry.is_reviewed() { entry.status } else { Status::Accepted };
            let reviewed = Some(sign_off.clone());
            self.put(Entry { status, reviewed, confidence: Confidence::CERTAIN, ..Entry::clone(entry) });
        }
    }

    /// Signs a reviewed term off anew, with its words as they are. That is what settles a stale one.
    pub fn sign_again(&mut self, identifier: &str, sign_off: &SignOff) {
        if let Some(entry) = self.get(identifier) {
            self.put(Entry {
                reviewed: Some(sign_off.unlike(entry.reviewed.as_ref())),
                ..Entry::clone(entry)
            });
        }
    }

    /// Marks the term as edited, or as accepted if the wording is what it was.
    pub fn reword(&mut self, identifier: &str, wording: Wording, sign_off: &SignOff) {
        let Some(Slot { entry, .. }) = self.slot(identifier) else { return };
        if entry.wording() == wording {
            return self.accept(identifier, sign_off);
        }
        let Wording { business_name, definition, category, synonyms, semantic_category } = wording;
        self.put(Entry {
            business_name,
            definition,
            category,
            synonyms,
            semantic_category,
            status: Status::Edited,
            confidence: Confidence::CERTAIN,
            reviewed: Some(sign_off.clone()),
            ..Entry::clone(entry)
        });
    }

    pub fn reject(&mut self, identifier: &str, sign_off: &SignOff) {
        if let Some(entry) = self.get(identifier) {
            self.put_rejected(Entry { reviewed: Some(sign_off.clone()), ..Entry::clone(entry) });
        }
    }

    /// The identifiers that were added, removed, changed, rejected or brought back, sorted.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let mut identifiers: Vec<String> = self.changed(other).map(str::to_owned).collect();
        identifiers.sort_unstable();
        identifiers.dedup();
        identifiers
    }

    /// The term that a sheet means by `identifier`: itself, or its only spelling in another case.
    pub fn spelling_of<'a>(&'a self, identifier: &'a str) -> &'a str {
        let spellings = self.filed_under(identifier).map(|(_, slot)| slot.entry.identifier.as_str());
        match spellings.filter(|spelling| spelling.eq_ignore_ascii_case(identifier)).collect::<Vec<_>>()[..] {
            [only] => only,
            _ => identifier,
        }
    }

    /// The reviews here that would be gone if `other` took this glossary's place.
    pub fn reviews_lost_to(&self, other: &Self) -> Vec<&str> {
        let is_lost = |entry: &Entry, is_rejected: bool| {
            (is_rejected || entry.is_reviewed())
                && !other.is_rejected(&entry.identifier)
                && !other.get(&entry.identifier).is_some_and(|theirs| theirs.is_reviewed())
        };
        let lost = self.with_rejected().filter(|(entry, is_rejected)| is_lost(entry, *is_rejected));
        lost.map(|(entry, _)| entry.identifier.as_str()).collect()
    }

    /// The terms that `name` may stand for: itself, its senses, and its spellings in other cases.
    pub(super) fn candidates<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Arc<Entry>> + use<'a> {
        self.filed_under(name).filter(|(_, slot)| !slot.is_rejected).map(|(_, slot)| &slot.entry)
    }

    /// The entries of the concepts that are known by these keys, in order: the rejected ones, or the others.
    pub(super) fn of_concepts<'k>(
        &self,
        keys: impl IntoIterator<Item = &'k str>,
        are_rejected: bool,
    ) -> Vec<&Arc<Entry>> {
        let mut found = Vec::new();
        for key in keys.into_iter().collect::<FxHashSet<_>>() {
            for position in positions(&self.by_concept, concept_hash(key)) {
                let Slot { entry, is_rejected } = &self.slots[&position];
                if *is_rejected == are_rejected && entry.concept_key() == key {
                    found.push((position, entry));
                }
            }
        }
        found.sort_unstable_by_key(|(position, _)| *position);
        found.into_iter().map(|(_, entry)| entry).collect()
    }

    pub(super) fn unplaced(&self) -> impl Iterator<Item = &Arc<Entry>> {
        let slots = self.unplaced.iter().map(|position| &self.slots[position]);
        slots.filter(|slot| !slot.is_rejected).map(|slot| &slot.entry)
    }

    fn changed<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let slots = self.slots.diff(&other.slots).flat_map(|item| match item {
            DiffItem::Add(_, slot) | DiffItem::Remove(_, slot) => [Some(slot), None],
            DiffItem::Update { old, new } => [Some(old.1), Some(new.1)],
        });
        let identifiers = slots.flatten().map(|slot| slot.entry.identifier.as_str());
        identifiers.filter(|identifier| self.slot(identifier) != other.slot(identifier))
    }

    fn filed_under<'a>(&'a self, name: &str) -> impl Iterator<Item = (Position, &'a Slot)> + use<'a> {
        positions(&self.by_name, name_key(name)).map(|position| (position, &self.slots[&position]))
    }

    fn find(&self, identifier: &str) -> Option<(Position, &Slot)> {
        self.filed_under(identifier).find(|(_, slot)| slot.entry.identifier == identifier)
    }

    fn slot(&self, identifier: &str) -> Option<&Slot> {
        self.find(identifier).map(|(_, slot)| slot)
    }

    fn end(&self) -> Position {
        (self.slots.get_max().map_or(0, |((last, _), _)| last + 1), u32::MAX)
    }

    fn among_others(&self, identifier: &str) -> Position {
        let [a, b, c, d, ..] = *blake3::hash(identifier.as_bytes()).as_bytes();
        let before = u32::from_le_bytes([a, b, c, d]) % self.end().0.max(1);
        let earlier = self.slots.range((before, 0)..(before, u32::MAX)).count();
        let mut free = (earlier as u32..).map(|rank| (before, rank));
        free.find(|position| !self.slots.contains_key(position)).unwrap_or_else(|| self.end())
    }

    /// `place` is for a term that is not here yet.
    fn store(&mut self, mut entry: Entry, is_rejected: bool, place: Position) {
        if entry.nested_sign_off().is_some_and(|nested| Some(nested) != entry.reviewed) {
            entry.extra.shift_remove("reviewed");
        }
        let position = self.find(&entry.identifier).map(|(position, _)| position).unwrap_or_else(|| {
            self.by_name.insert((name_key(&entry.identifier), place));
            place
        });
        if entry.component_ids.is_empty() {
            self.unplaced.insert(position);
        } else {
            self.unplaced.remove(&position);
        }
        let concept = concept_hash(entry.concept_key());
        let replaced = self.slots.insert(position, Slot { entry: Arc::new(entry), is_rejected });
        if let Some(old) = &replaced {
            self.by_concept.remove(&(concept_hash(old.entry.concept_key()), position));
        }
        self.by_concept.insert((concept, position));
        self.rejected_count += usize::from(is_rejected);
        self.rejected_count -= usize::from(replaced.is_some_and(|slot| slot.is_rejected));
    }
}

/// Two glossaries are equal when they save as the same file, whatever their positions.
impl PartialEq for Glossary {
    fn eq(&self, other: &Self) -> bool {
        let same_order = || self.entries().eq(other.entries());
        self.extra == other.extra
            && (self.slots == other.slots || self.changed(other).next().is_none() && same_order())
    }
}

impl FromIterator<Entry> for Glossary {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut glossary = Self::default();
        entries.into_iter().for_each(|entry| glossary.append(entry, false));
        glossary
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glossary() -> Glossary {
        ["price", "Order.price", "PRICE", "qty"].into_iter().map(|name| Entry::new(name, name)).collect()
    }

    fn order(glossary: &Glossary) -> Vec<&str> {
        glossary.entries().map(|entry| entry.identifier.as_str()).collect()
    }

    #[test]
    fn a_rejected_term_comes_back_in_its_place() {
        let (mut edited, sign_off) = (glossary(), SignOff::now("tester"));
        edited.reject("Order.price", &sign_off);
        assert_eq!((edited.len(), order(&edited)), (3, vec!["price", "PRICE", "qty"]));
        assert!(edited.is_rejected("Order.price") && edited.get("Order.price").is_none());
        edited.accept("Order.price", &sign_off);
        assert_eq!(order(&edited), order(&glossary()));
        assert_eq!(edited.differences(&glossary()), ["Order.price"]);
    }

    #[test]
    fn rewording_edits_and_the_same_wording_accepts() {
        let (mut edited, sign_off) = (glossary(), SignOff::now("tester"));
        edited.reword("qty", Entry::new("qty", "Quantity").wording(), &sign_off);
        edited.reword("price", Entry::new("price", "price").wording(), &sign_off);
        let state = |name| edited.get(name).map(|entry| (entry.status, entry.confidence.value()));
        assert_eq!(state("qty"), Some((Status::Edited, 1.0)));
        assert_eq!(state("price"), Some((Status::Accepted, 1.0)));
        assert_eq!(state("PRICE"), Some((Status::Proposed, 0.5)));
    }

    #[test]
    fn equality_follows_order_and_not_history() {
        let mut edited = glossary();
        edited.remove("price");
        assert_eq!(edited, glossary().entries().skip(1).map(|entry| Entry::clone(entry)).collect());
        edited.put(Entry::new("price", "price"));
        assert!(edited != glossary() && edited.differences(&glossary()).is_empty());
    }
}
