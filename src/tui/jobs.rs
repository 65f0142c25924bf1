//! Work on other threads. A job works on a snapshot, and its result comes back to the UI thread.

use std::panic::{self, AssertUnwindSafe};
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::workbench::Workbench;
use crate::base::progress::Progress;

/// What a finished job does to the workbench.
pub type Reply = Box<dyn FnOnce(&mut Workbench) -> Result<()> + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Its result replaces the workspace, so input waits for it. Esc abandons it.
    Exclusive,
    /// Like `Exclusive`, but it writes files, so it always runs to its end.
    Writing,
    /// The user works on meanwhile. Esc asks it to stop, and its result is still delivered.
    Alongside,
}

/// The one job that the status line shows.
pub struct Running {
    pub progress: Progress,
    pub started: Instant,
    pub mode: Mode,
}

pub struct Jobs {
    sender: UnboundedSender<Reply>,
    /// An exclusive job may run on top of one that runs alongside.
    shown: Vec<(u64, Running)>,
    /// The result of a job that ran alongside, until the workbench can take it.
    pub postponed: Option<Reply>,
    /// Jobs wait here until the frame is drawn, which they would otherwise rob of its core.
    queued: Vec<Box<dyn FnOnce() + Send>>,
    started: u64,
    finished: u64,
}

impl Jobs {
    pub fn new() -> (Self, UnboundedReceiver<Reply>) {
        let (sender, replies) = mpsc::unbounded_channel();
        (
            Self { sender, shown: Vec::new(), postponed: None, queued: Vec::new(), started: 0, finished: 0 },
            replies,
        )
    }

    pub fn running(&self) -> Option<&Running> {
        self.shown.last().map(|(_, running)| running)
    }

    pub fn holds_input(&self) -> bool {
        self.running().is_some_and(|running| running.mode != Mode::Alongside)
    }

    pub fn is_idle(&self) -> bool {
        self.started == self.finished
    }

    /// Runs `work` with its progress on the status line.
    pub fn start<T: Send + 'static>(
        &mut self,
        title: &str,
        mode: Mode,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        done: impl FnOnce(&mut Workbench, T) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        ensure!(mode != Mode::Alongside || self.shown.is_empty(), "A job is still running. Esc stops it.");
        let (id, progress) = (self.started, Progress::default());
        progress.start(title, 0);
        self.shown.push((id, Running { progress: progress.clone(), started: Instant::now(), mode }));
        let reporter = progress.clone();
        self.quietly(
            move || Ok(caught(|| work(&reporter))),
            move |workbench, result| {
                let is_wanted = workbench.jobs.shown.extract_if(.., |(other, _)| *other == id).count() > 0;
                match result {
                    _ if !is_wanted => {}
                    Ok(value) if mode == Mode::Alongside && !workbench.is_receptive() => {
                        workbench.jobs.postponed = Some(Box::new(|workbench| done(workbench, value)));
                    }
                    Ok(value) => done(workbench, value)?,
                    Err(_) if progress.is_cancelled() => workbench.say("Cancelled."),
                    Err(error) => return Err(error),
                }
                Ok(())
            },
        );
        Ok(())
    }

    /// Runs `work` with nothing on screen.
    pub fn quietly<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        done: impl FnOnce(&mut Workbench, T) -> Result<()> + Send + 'static,
    ) {
        self.started += 1;
        let sender = self.sender.clone();
        self.queued.push(Box::new(move || {
            let result = caught(work);
            // Sending fails only once the workbench has closed.
            let _ = sender.send(Box::new(move |workbench| {
                workbench.jobs.finished += 1;
                done(workbench, result?)
            }));
        }));
    }

    /// Starts the jobs that were asked for since the last frame.
    pub fn launch(&mut self) {
        self.queued.drain(..).for_each(|job| drop(thread::spawn(job)));
    }

    /// Stops whatever runs, and forgets its result.
    pub fn abandon(&mut self) {
        self.shown.drain(..).for_each(|(_, running)| running.progress.cancel());
        self.postponed = None;
    }

    /// Returns whether there was a job to cancel.
    pub fn cancel(&mut self) -> bool {
        let Some(running) = self.running().filter(|running| running.mode != Mode::Writing) else {
            return false;
        };
        running.progress.cancel();
        if running.mode == Mode::Exclusive {
            self.shown.pop();
        }
        true
    }
}

/// Turns a panic into an error, so that a fault in a job costs no edits.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(anyhow!("codebrief met a fault of its own ({}). Please report it.", text.unwrap_or("no message")))
    })
}
