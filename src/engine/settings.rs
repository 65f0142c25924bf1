//! The session's name, place and settings.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Workspace;
use super::command::{Outcome, edit};
use crate::projection::{GroupingStyle, Projection};
use crate::prompt::strategies::Strategies;
use crate::session::Settings;
use crate::session::threads::Threads;

#[derive(Clone, Debug)]
pub struct Status {
    /// The source folder.
    pub root: PathBuf,
    pub session_name: String,
    /// Where the session is, or will be, saved.
    pub folder: PathBuf,
    pub projection: Option<String>,
    /// How the projection would group the code.
    pub grouping_style: GroupingStyle,
    pub settings: Arc<Settings>,
    pub has_unsaved_edits: bool,
    /// Whether the session was resumed or has been saved.
    pub is_on_disk: bool,
    pub no_cache: bool,
}

pub fn status(workspace: &Workspace) -> Status {
    let projection = workspace.session().projection.as_deref();
    Status {
        root: workspace.location.root.clone(),
        session_name: workspace.session_name().to_owned(),
        folder: workspace.folder().to_owned(),
        projection: projection.map(|projection| projection.name.clone()),
        grouping_style: projection.map(|projection| projection.grouping).unwrap_or_default(),
        settings: workspace.session().settings.clone(),
        has_unsaved_edits: workspace.has_unsaved_edits(),
        is_on_disk: workspace.is_on_disk(),
        no_cache: workspace.options().no_cache,
    }
}

pub fn threads(workspace: &Workspace) -> Arc<Threads> {
    workspace.session().threads.clone()
}

pub fn strategies(workspace: &Workspace) -> Strategies {
    Strategies::of(workspace.session())
}

pub fn use_projection(workspace: &mut Workspace, name: Option<&str>) -> Result<Outcome> {
    let projection = name.map(|name| Projection::find(name, &workspace.location.root)).transpose()?;
    let summary = name.map_or("Dropped the projection".to_owned(), |name| format!("Switched to {name}"));
    edit(workspace, summary, |session| {
        session.projection = projection.map(Arc::new);
        Ok(None)
    })
}
