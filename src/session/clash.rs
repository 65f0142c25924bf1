//! What two people changed, each in their own way.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::facts::ComponentId;

/// Where the other side of a clash came from, when that is the session's own folder.
pub const SAVED_SESSION: &str = "the saved session";

/// A merge keeps our side, and leaves one of these in the session until a person settles it.
/// The values are as the session's files spell them, with null for none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clash {
    #[serde(flatten)]
    pub subject: Subject,
    /// As it was at the merge.
    pub ours: Value,
    pub theirs: Value,
    /// Where theirs came from: a sheet's name, "git".
    pub from: String,
}

/// A module is named by its id, which lasts through a rename. `keys` lead into a JSON value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "about", rename_all = "snake_case")]
pub enum Subject {
    TermField {
        term: String,
        keys: Vec<String>,
    },
    /// One side rejected the term and the other reviewed it. The values say whether it is rejected.
    Rejection {
        term: String,
    },
    ModuleName {
        module: String,
    },
    /// The values are ids, empty for the top.
    ModuleParent {
        module: String,
    },
    ModuleField {
        module: String,
        keys: Vec<String>,
    },
    /// One side removed the module and the other changed it. A kept one's value holds all of it.
    ModuleRemoval {
        module: String,
    },
    /// The values are lists of module ids, or the reason why it is out of scope.
    Home {
        component: ComponentId,
    },
    Projection,
    /// `part` is a field of the session that is merged key by key.
    Part {
        part: String,
        keys: Vec<String>,
    },
}

impl Subject {
    /// Whether either value will do, so that it is not worth a person's time.
    pub(super) fn is_minor(&self) -> bool {
        match self {
            Self::ModuleField { keys, .. } => {
                keys == &["path"] || keys == &["accepted"] || keys.first().is_some_and(|key| key == "placed")
            }
            Self::Part { part, keys } => {
                part == "threads" && keys.last().is_some_and(|key| key == "precontext")
            }
            _ => false,
        }
    }
}

/// A clash in a person's words, with our side as it is now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ShownClash {
    pub subject: String,
    pub ours: String,
    pub theirs: String,
    pub from: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Side {
    Ours,
    Theirs,
}
