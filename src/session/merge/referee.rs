//! Decides between three versions of one value, and notes where it needs a person.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::base::text::counted;

/// Something that both sides changed, each in its own way. All three are text to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub subject: String,
    pub ours: String,
    pub theirs: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    /// What is on the disk.
    Theirs,
}

#[derive(Clone, Copy)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, part: impl Fn(T) -> U) -> Versions<U> {
        Versions { base: part(self.base), ours: part(self.ours), theirs: part(self.theirs) }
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

pub struct Referee<'a> {
    choices: &'a [Side],
    pub conflicts: Vec<Conflict>,
}

impl<'a> Referee<'a> {
    pub fn new(choices: &'a [Side]) -> Self {
        Self { choices, conflicts: Vec::new() }
    }

    pub fn ask(&mut self, subject: impl Display, ours: String, theirs: String) -> Side {
        let side = self.choices.get(self.conflicts.len()).copied().unwrap_or(Side::Ours);
        let shown = |text: String| if text.is_empty() { "(empty)".to_owned() } else { text };
        self.conflicts.push(Conflict {
            subject: subject.to_string(),
            ours: shown(ours),
            theirs: shown(theirs),
        });
        side
    }

    pub fn pick<T: PartialEq>(
        &mut self,
        value: Versions<T>,
        subject: impl Display,
        show: impl Fn(&T) -> String,
    ) -> T {
        let side =
            value.undisputed().unwrap_or_else(|| self.ask(subject, show(&value.ours), show(&value.theirs)));
        value.of(side)
    }

    /// Merges a struct or a map key by key, at every depth.
    pub fn by_key<T>(&mut self, value: Versions<&T>, subject: &str) -> T
    where
        T: Clone + PartialEq + Serialize + DeserializeOwned,
    {
        if let Some(side) = value.undisputed() {
            return value.of(side).clone();
        }
        let json = value.map(|value| json!(value));
        serde_json::from_value(self.json(json.each_ref(), subject)).unwrap_or_else(|_| value.ours.clone())
    }

    fn json(&mut self, value: Versions<&Value>, subject: &str) -> Value {
        let (Value::Object(ours), Value::Object(theirs)) = (value.ours, value.theirs) else {
            let show = |value: &&Value| match value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                Value::Array(items) if items.iter().any(Value::is_object) => counted(items.len(), "item"),
                other => other.to_string(),
            };
            return self.pick(value, subject, show).clone();
        };
        let keys = ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key)));
        let merged = keys
            .map(|key| (key.clone(), self.json(value.map(|value| &value[key]), &format!("{subject} {key}"))));
        Value::Object(merged.filter(|(_, value)| !value.is_null()).collect())
    }
}
