//! Data to standard output; progress and warnings to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::base::progress::Progress;
use crate::base::text::printable;

/// Prints `text` exactly, except that a terminal is shown control characters as text.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let text = if stdout.is_terminal() { printable(text) } else { text.into() };
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

pub fn print_line(line: impl Display) -> io::Result<()> {
    print(&format!("{line}\n"))
}

/// Prints a unified diff, in colour on a terminal unless `NO_COLOR` is set.
pub fn print_diff(diff: &str) -> io::Result<()> {
    use crossterm::style::Stylize;
    let mut stdout = io::stdout().lock();
    if !stdout.is_terminal() || std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        return print(diff);
    }
    printable(diff).lines().try_for_each(|line| match line.as_bytes().first() {
        Some(b'+') => writeln!(stdout, "{}", line.dark_green()),
        Some(b'-') => writeln!(stdout, "{}", line.dark_red()),
        Some(b'@') => writeln!(stdout, "{}", line.dark_cyan()),
        _ => writeln!(stdout, "{line}"),
    })
}

/// Prints `value` as one line of JSON.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    print_line(serde_json::to_string(value)?)
}

/// A line on standard error. Nobody is left to tell if that is closed.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// Prints the first few kinds of warning, or every warning when `verbose`.
pub fn warn(warnings: &[String], verbose: bool) {
    let lines = if verbose { warnings.to_vec() } else { super::warnings::summarised(warnings) };
    lines.iter().for_each(|line| note(format_args!("warning: {line}")));
}

/// Runs `work`, with a progress bar if it takes a while and standard error is a terminal.
pub fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    if !io::stderr().is_terminal() {
        return work(&progress);
    }
    thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        let progress = &progress;
        scope.spawn(move || {
            let bar = ProgressBar::new(0);
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                let status = progress.status();
                let template = if status.total == 0 {
                    "{spinner} {msg}"
                } else {
                    "{spinner} {msg} {bar:30} {pos}/{len}"
                };
                bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
                bar.set_message(printable(&status.stage).into_owned());
                bar.set_length(status.total as u64);
                bar.set_position(status.done as u64);
                bar.tick();
            }
            bar.finish_and_clear();
        });
        work(progress)
    })
}
