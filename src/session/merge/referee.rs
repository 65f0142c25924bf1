//! Decides between three versions of one value, and notes where that needs a person.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use crate::session::clash::{Clash, Side, Subject};

#[derive(Clone, Copy, Debug)]
pub struct Versions<T> {
    /// What both sides started from.
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, part: impl Fn(T) -> U) -> Versions<U> {
        Versions { base: part(self.base), ours: part(self.ours), theirs: part(self.theirs) }
    }

    pub fn try_map<U, E>(self, part: impl Fn(T) -> Result<U, E>) -> Result<Versions<U>, E> {
        Ok(Versions { base: part(self.base)?, ours: part(self.ours)?, theirs: part(self.theirs)? })
    }

    pub fn each_ref(&self) -> Versions<&T> {
        Versions { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub fn of(self, side: Side) -> T {
        match side {
            Side::Ours => self.ours,
            Side::Theirs => self.theirs,
        }
    }
}

impl<T: PartialEq> Versions<T> {
    /// The side to take, unless both changed it differently.
    pub fn undisputed(&self) -> Option<Side> {
        if self.theirs == self.base || self.theirs == self.ours {
            Some(Side::Ours)
        } else {
            (self.ours == self.base).then_some(Side::Theirs)
        }
    }

    /// For what is not worth a question.
    pub fn preferring_ours(self) -> T {
        let side = self.undisputed().unwrap_or(Side::Ours);
        self.of(side)
    }
}

pub type Object = Map<String, Value>;
/// Says what the value under these keys is.
pub type SubjectAt<'a> = &'a dyn Fn(Vec<String>) -> Subject;

pub struct Referee<'a> {
    from: &'a str,
    pub clashes: Vec<Clash>,
}

impl<'a> Referee<'a> {
    pub fn new(from: &'a str) -> Self {
        Self { from, clashes: Vec::new() }
    }

    pub fn clash(&mut self, subject: Subject, ours: Value, theirs: Value) {
        self.clashes.push(Clash { subject, ours, theirs, from: self.from.to_owned() });
    }

    /// Takes the side that changed it. Where both did, it keeps ours and notes the clash.
    pub fn pick<T: PartialEq>(
        &mut self,
        value: Versions<T>,
        subject: impl FnOnce() -> Subject,
        written: impl Fn(&T) -> Value,
    ) -> T {
        if value.undisputed().is_none() {
            self.clash(subject(), written(&value.ours), written(&value.theirs));
        }
        value.preferring_ours()
    }

    /// Merges objects key by key at every depth, and lists item by item. `keys` lead to this value.
    pub fn json(&mut self, value: Versions<&Value>, keys: Vec<String>, subject: SubjectAt) -> Value {
        if let Some(side) = value.undisputed() {
            return value.of(side).clone();
        }
        if subject(keys.clone()).is_minor() {
            return if value.ours.is_null() { value.theirs } else { value.ours }.clone();
        }
        let (no_keys, no_items) = (Object::new(), Vec::new());
        let objects =
            value.try_map(|value| value.as_object().or(value.is_null().then_some(&no_keys)).ok_or(()));
        let lists =
            value.try_map(|value| value.as_array().or(value.is_null().then_some(&no_items)).ok_or(()));
        match (objects, lists) {
            (Ok(objects), _) => Value::Object(by_key(objects, |key, value| {
                self.json(value, [&keys[..], &[key.to_owned()]].concat(), subject)
            })),
            (_, Ok(lists)) => Value::Array(by_item(lists.map(Vec::as_slice), |item| item)),
            _ => self.pick(value, || subject(keys), |value| Value::clone(value)).clone(),
        }
    }
}

/// An object with what `merge` makes of each key. A key that a version lacks is null there.
pub fn by_key(objects: Versions<&Object>, mut merge: impl FnMut(&str, Versions<&Value>) -> Value) -> Object {
    let Versions { ours, theirs, .. } = objects;
    let keys = ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key)));
    let merged =
        keys.map(|key| (key.clone(), merge(key, objects.map(|object| object.get(key).unwrap_or_default()))));
    merged.filter(|(key, value)| !value.is_null() || ours.get(key) == Some(value)).collect()
}

/// Our list, without the items that they removed and with those that they added.
pub fn by_item<'a, T: Clone, K: Eq + std::hash::Hash>(
    lists: Versions<&'a [T]>,
    identity: impl Fn(&'a T) -> K,
) -> Vec<T> {
    let held = lists.map(|list| list.iter().map(&identity).collect::<FxHashSet<_>>());
    let is_in = |set: &FxHashSet<K>, item: &'a T| set.contains(&identity(item));
    let kept = lists.ours.iter().filter(|&item| !is_in(&held.base, item) || is_in(&held.theirs, item));
    let added = lists.theirs.iter().filter(|&item| !is_in(&held.base, item) && !is_in(&held.ours, item));
    kept.chain(added).cloned().collect()
}
