//! What is dead, what is missing, how large each module is, and what to move first.

mod dead;
mod modules;

use std::collections::BTreeSet;

use serde::Serialize;

pub use dead::Unreached;
pub use modules::ModuleFigures;

use super::fields::unfollowed_languages;
use crate::facts::{Analysis, ComponentIndex};

#[derive(Serialize)]
pub struct Assessment {
    /// By wave.
    pub modules: Vec<ModuleFigures>,
    /// Nothing can run it.
    pub dead: Vec<Unreached>,
    /// Nothing here is known to run it, but something might.
    pub perhaps_dead: Vec<Unreached>,
    /// What is called or copied, but is not in the folder.
    pub missing: BTreeSet<String>,
    pub notes: Vec<String>,
}

/// `modules` are the names of the modules that have code of their own, with that code.
pub fn assess(analysis: &Analysis, modules: &[(String, &[ComponentIndex])]) -> Assessment {
    let (dead, perhaps_dead) = dead::unreached(analysis).into_iter().partition(|it| it.is_sure);
    let unfollowed = unfollowed_languages(analysis, analysis.indices());
    Assessment {
        modules: modules::figures(analysis, modules),
        dead,
        perhaps_dead,
        missing: analysis.unresolved.iter().map(|it| it.name.clone()).collect(),
        notes: Vec::from_iter(
            unfollowed.map(|note| note + ", so no decisions are counted there and nothing is called dead."),
        ),
    }
}
