//! Runs a program to its end, and leaves nothing of it running if the wait is given up.

use std::io;
use std::process::{ExitStatus, Stdio};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

const MAX_OUTPUT_BYTES: usize = 64 << 20;
const QUOTED_LINES: usize = 3;

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// The last lines of what it printed, without those of a stack trace.
    pub fn complaint(&self) -> String {
        let printed = if self.stderr.trim().is_empty() { &self.stdout } else { &self.stderr };
        let lines: Vec<_> = printed
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with("at "))
            .collect();
        match lines[lines.len().saturating_sub(QUOTED_LINES)..].join(" ") {
            words if words.is_empty() => format!("it printed nothing ({})", self.status),
            words => words,
        }
    }

    /// A shell exits so when it cannot find or start a program.
    pub fn is_missing_program(&self) -> bool {
        matches!(self.status.code(), Some(126 | 127 | 9009))
    }
}

pub async fn run(mut command: Command, input: &str) -> io::Result<Finished> {
    #[cfg(unix)]
    let _watcher = watch_over(&mut command)?;
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn()?;
    let stdin = child.stdin.take();
    let write = async {
        if let Some(mut stdin) = stdin {
            // A program that stops reading says why in its output.
            let _ = stdin.write_all(input.as_bytes()).await;
        }
        Ok::<(), io::Error>(())
    };
    let ((), stdout, stderr) = tokio::try_join!(write, read(child.stdout.take()), read(child.stderr.take()))?;
    Ok(Finished { status: child.wait().await?, stdout, stderr })
}

async fn read(stream: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(stream) = stream {
        stream.take(MAX_OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
    }
    if bytes.len() > MAX_OUTPUT_BYTES {
        return Err(io::Error::other(format!("it printed more than {} MB", MAX_OUTPUT_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Agents start programs of their own, which would go on spending after a cancellation. So the
/// command joins the process group of a shell that ends the group when its input closes, which
/// happens when the shell's handle is dropped and also when codebrief is killed.
#[cfg(unix)]
fn watch_over(command: &mut Command) -> io::Result<tokio::process::Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read line; kill -s TERM 0"]).process_group(0);
    let watcher = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    if let Some(group) = watcher.id().and_then(|id| i32::try_from(id).ok()) {
        command.process_group(group);
    }
    Ok(watcher)
}
