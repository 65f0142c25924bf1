//! What makes a good definition: the context that a term is defined in, the rules, and the linter.

use serde::{Deserialize, Serialize};

/// The session's part of every term's context.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionContext {
    pub organizational: Vec<String>,
    pub juridical: Vec<String>,
    pub legal_basis: Vec<String>,
    pub technical: Vec<String>,
    pub historical: Vec<String>,
    /// Text files that the user added as sources, relative to the source folder.
    pub documents: Vec<String>,
}
