//! Whether a session is sound, and still matches the code.

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::engine::Workspace;
use crate::engine::merging::Repeated;
use crate::facts::ComponentId;
use crate::session::{Move, ShownClash};

#[derive(Serialize)]
pub struct Check {
    pub new: Vec<ComponentId>,
    pub missing: Vec<ComponentId>,
    pub moved: Vec<Move>,
    pub stale_terms: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub in_several_modules: Vec<Repeated>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clashes: Vec<ShownClash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreviewed_modules: Option<Vec<String>>,
    #[serde(skip)]
    pub passes: bool,
}

/// Fails on a session that cannot be used as it is. `requires_review` lists unaccepted modules too.
pub fn check(workspace: &Workspace, requires_review: bool) -> Result<Check> {
    let faults = workspace.prompts().template_faults();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    workspace.refuse_half_a_session()?;
    let (drift, in_several_modules, clashes) =
        (workspace.drift(), workspace.in_several_modules(), workspace.clashes());
    let unreviewed = requires_review.then(|| workspace.session().unaccepted_modules());
    let is_reviewed = unreviewed.as_ref().is_none_or(Vec::is_empty);
    Ok(Check {
        passes: drift.is_empty() && in_several_modules.is_empty() && clashes.is_empty() && is_reviewed,
        new: drift.new.iter().map(|&index| workspace.analysis()[index].id.clone()).collect(),
        missing: drift.missing,
        moved: drift.moved,
        stale_terms: drift.stale_terms,
        in_several_modules,
        clashes,
        unreviewed_modules: unreviewed.map(|modules| modules.iter().map(ToString::to_string).collect()),
    })
}
