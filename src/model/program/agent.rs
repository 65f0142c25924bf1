//! What differs between programs, and the folders in which one runs.

use std::path::PathBuf;
use std::{fs, io};

use tempfile::TempDir;
use tokio::process::Command;

use super::process::Finished;
use crate::model::message::Completion;
use crate::model::options::Model;

pub trait Agent: Send + Sync {
    /// It must see nothing but the prompt: no tools, no instruction files, no `@file`.
    fn command(&self, folders: &Folders) -> io::Result<Command>;

    /// What goes to its standard input. The system prompt is in [`Folders::system_prompt`] too.
    fn input(&self, _system: &str, user: String) -> String {
        user
    }

    /// The reply, or else the program's complaint.
    fn read(&self, finished: &Finished, folders: &Folders) -> Result<Completion, String>;

    fn how_to_log_in(&self) -> &'static str;

    /// Files of the user's that it sends whatever it is told. It reads the first that holds text.
    fn personal_instructions(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// An agent on this machine, and the user's choices for it.
pub struct Installed {
    pub path: PathBuf,
    pub model: Model,
    pub base_url: Option<String>,
}

impl Installed {
    /// All three agents take `--model`.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.path);
        command.args(arguments);
        if !self.model.name.is_empty() {
            command.args(["--model", &self.model.name]);
        }
        command
    }
}

/// One run's files, which go when it ends.
pub struct Folders(TempDir);

impl Folders {
    pub fn new(system: &str) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("codebrief-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folders = Self(builder.tempdir()?);
        fs::create_dir(folders.working())?;
        fs::create_dir(folders.home())?;
        // With an empty one, an agent fails or falls back to its own.
        fs::write(folders.system_prompt(), if system.is_empty() { "Do as you are asked." } else { system })?;
        Ok(folders)
    }

    pub fn working(&self) -> PathBuf {
        self.0.path().join("empty")
    }

    /// For an agent that needs none of the user's files, or only those that are linked into it.
    pub fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    pub fn log(&self) -> PathBuf {
        self.0.path().join("log")
    }

    pub fn system_prompt(&self) -> PathBuf {
        self.0.path().join("system.md")
    }
}
