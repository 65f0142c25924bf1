//! The fields of a session that are merged key by key, as the JSON that they serialise to.

use serde_json::Value;

use crate::session::Session;

pub struct Part {
    /// The field's name.
    pub name: &'static str,
    /// How a clash in it is introduced, before its keys.
    pub title: &'static str,
    pub is_same: fn(&Session, &Session) -> bool,
    pub get: fn(&Session) -> Value,
    pub set: fn(&mut Session, Value) -> serde_json::Result<()>,
}

macro_rules! parts {
    ($($field:ident: $title:literal,)*) => {
        pub const PARTS: &[Part] = &[$(Part {
            name: stringify!($field),
            title: $title,
            is_same: |a, b| a.$field == b.$field,
            get: |session| serde_json::json!(session.$field),
            set: |session, value| serde_json::from_value(value).map(|part| session.$field = part),
        }),*];

        // This does not compile while a field of `Session` is merged by nothing.
        const _: fn(&Session) = |Session { projection: _, tree: _, glossary: _, clashes: _, $($field: _),* }| ();
    };
}

// To merge a new field of `Session`, add its line here.
parts! {
    settings: "The setting",
    templates: "The template",
    out_of_scope: "The reason to leave out",
    threads: "The thread",
}
