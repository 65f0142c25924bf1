//! The session as files for coding agents and for DeepWiki.

mod agents_md;
mod deepwiki;
mod outline;
mod skill;

use std::path::Path;

use anyhow::Result;

use super::Workspace;
use super::codewiki::Exported;
use crate::base::files::OutputFolder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentExport {
    AgentsMd,
    Skill,
    Deepwiki,
}

/// With no `folder`, the files go where their tool looks for them in the source folder.
pub fn export(
    workspace: &Workspace,
    kind: AgentExport,
    folder: Option<&Path>,
    force: bool,
) -> Result<Exported> {
    let root = &workspace.location.root;
    match kind {
        AgentExport::AgentsMd => agents_md::export(workspace, folder.unwrap_or(root)),
        AgentExport::Skill => skill::export(workspace, folder.unwrap_or(&root.join(".agents/skills")), force),
        AgentExport::Deepwiki => deepwiki::export(workspace, folder.unwrap_or(root), force),
    }
}

fn write(workspace: &Workspace, folder: &Path, files: &[(&str, String)], force: bool) -> Result<Exported> {
    let refusals = OutputFolder::open_for(&workspace.analysis().root, folder, force)?.write_all(files)?;
    let files = files.iter().map(|(name, _)| folder.join(name)).collect();
    Ok(Exported { files, refusals, ..Exported::default() })
}
