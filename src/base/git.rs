//! The one place that runs git.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// A cloned repository may hold a folder that looks like a bare repository, whose configuration
/// names programs to run. With these settings git does not take such a folder for one.
const SETTINGS: [&str; 4] = ["-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false"];

/// What git prints when it is run in `folder`. If it fails, the error holds its message.
pub fn bytes(folder: &Path, args: &[&str]) -> Result<Vec<u8>> {
    bytes_from(folder, args, Stdio::null())
}

/// As [`bytes`], for a command that reads its standard input.
pub fn bytes_from(folder: &Path, args: &[&str], input: Stdio) -> Result<Vec<u8>> {
    let mut git = Command::new("git");
    git.args(SETTINGS).args(args).current_dir(folder).stdin(input);
    let output = git.output().context("cannot run git")?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git says: {}", message.trim().trim_start_matches("fatal: "));
    Ok(output.stdout)
}

/// As [`bytes`], as text with no white space around it.
pub fn text(folder: &Path, args: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&bytes(folder, args)?).trim().to_owned())
}
