//! Any shell command that reads a prompt and prints a reply.

use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::{Result, ensure};
use tokio::process::Command;

use super::agent::{Agent, Folders};
use super::process::Finished;
use crate::model::message::Completion;

/// Names the folder in which codebrief was started.
const FOLDER_VARIABLE: &str = "CODEBRIEF_FOLDER";

pub struct ShellCommand {
    text: String,
    folder: PathBuf,
}

impl ShellCommand {
    pub fn new(text: &str) -> Result<Self> {
        ensure!(!text.trim().is_empty(), "the model command is empty. Give one such as \"llm -m NAME\"");
        let folder = env::current_dir()?;
        Ok(Self { text: anchored(text, &folder), folder })
    }
}

/// The command runs in an empty folder, so a word such as `./ask.sh` or `ask.py` that names a file
/// in `folder` gets that folder in front. Words from the first quotation mark on stay as they are.
fn anchored(text: &str, folder: &Path) -> String {
    let (plain, quoted) = text.split_at(text.find(['"', '\'']).unwrap_or(text.len()));
    let anchor = |word: &str| {
        if !(word.contains(['.', '/']) && Path::new(word).is_relative() && folder.join(word).is_file()) {
            word.to_owned()
        } else if cfg!(windows) {
            format!("\"%{FOLDER_VARIABLE}%\\{word}\"")
        } else {
            format!("\"${FOLDER_VARIABLE}\"/{word}")
        }
    };
    plain.split(' ').map(anchor).collect::<Vec<_>>().join(" ") + quoted
}

impl Agent for ShellCommand {
    fn command(&self, _: &Folders) -> io::Result<Command> {
        let mut command = Command::new(if cfg!(windows) { "cmd" } else { "/bin/sh" });
        #[cfg(windows)]
        command.raw_arg(format!("/S /C \"{}\"", self.text));
        #[cfg(not(windows))]
        command.args(["-c", &self.text]);
        command.env(FOLDER_VARIABLE, &self.folder);
        Ok(command)
    }

    fn input(&self, system: &str, user: String) -> String {
        if system.is_empty() { user } else { format!("{system}\n\n{user}") }
    }

    fn read(&self, finished: &Finished, _: &Folders) -> Result<Completion, String> {
        if finished.status.success() {
            Ok(Completion::of_text(finished.stdout.trim_start_matches('\u{feff}'), None))
        } else {
            Err(finished.complaint())
        }
    }

    fn how_to_log_in(&self) -> &'static str {
        "Check its login or key"
    }
}
