//! Where codebrief keeps what does not belong in a repository.

use std::path::PathBuf;

use etcetera::BaseStrategy;

/// The XDG folders on Linux and macOS, and the known folders on Windows.
#[derive(Clone, Copy, Debug)]
pub enum UserFolder {
    /// `config.toml`, themes, projections and templates.
    Config,
    /// What can be rebuilt.
    Cache,
    /// Unsaved edits.
    State,
}

impl UserFolder {
    /// The folder, which may not exist yet, or `None` for a user with no home.
    pub fn path(self) -> Option<PathBuf> {
        let base = etcetera::choose_base_strategy().ok()?;
        let folder = match self {
            Self::Config => base.config_dir(),
            Self::Cache => base.cache_dir(),
            Self::State => base.state_dir().unwrap_or_else(|| base.data_dir()),
        };
        Some(folder.join("codebrief"))
    }
}
