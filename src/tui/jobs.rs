//! The jobs that run on other threads. Each result comes back to the screen's thread.

use std::panic::{self, AssertUnwindSafe};
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::effect::{Effect, Job, Mode, Step};
use crate::base::progress::Progress;
use crate::engine::Workspace;

/// A finished job.
pub struct Reply {
    /// Its number, if it was on screen.
    shown: Option<u64>,
    result: Result<Step>,
}

/// The one job that the status line shows.
pub struct Running {
    number: u64,
    pub progress: Progress,
    pub started: Instant,
    pub mode: Mode,
}

pub struct Jobs {
    sender: UnboundedSender<Reply>,
    /// An exclusive job may run on top of one that runs alongside.
    shown: Vec<Running>,
    /// The result of a job that ran alongside, until the workbench can take it.
    pub postponed: Option<Step>,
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
        self.shown.last()
    }

    pub fn holds_input(&self) -> bool {
        self.running().is_some_and(|running| running.mode != Mode::Alongside)
    }

    pub fn is_idle(&self) -> bool {
        self.started == self.finished
    }

    pub fn start(&mut self, job: Job, workspace: Workspace) -> Result<()> {
        let (number, progress) = (self.started, Progress::default());
        let shown = job.shown.is_some().then_some(number);
        if let Some((title, mode)) = job.shown {
            ensure!(
                mode != Mode::Alongside || self.shown.is_empty(),
                "A job is still running. Esc stops it."
            );
            progress.start(title, 0);
            self.shown.push(Running { number, progress: progress.clone(), started: Instant::now(), mode });
        }
        self.started += 1;
        let (sender, work) = (self.sender.clone(), job.work);
        self.queued.push(Box::new(move || {
            let work = || work(workspace, &progress);
            let result = caught(|| if shown.is_some() { work() } else { at_low_priority(work) });
            // Sending fails only once the workbench has closed.
            let _ = sender.send(Reply { shown, result });
        }));
        Ok(())
    }

    /// Starts the jobs that were asked for since the last frame.
    pub fn launch(&mut self) {
        self.queued.drain(..).for_each(|job| drop(thread::spawn(job)));
    }

    /// What follows from a reply now. That of a job that ran alongside is postponed.
    pub fn finish(&mut self, reply: Reply) -> Result<Effect> {
        self.finished += 1;
        let Some(number) = reply.shown else { return reply.result.map(Effect::Later) };
        let Some(job) = self.shown.extract_if(.., |job| job.number == number).next() else {
            return Ok(Effect::Nothing);
        };
        match reply.result {
            Ok(step) if job.mode == Mode::Alongside => {
                self.postponed = Some(step);
                Ok(Effect::Nothing)
            }
            Err(_) if job.progress.is_cancelled() => Ok(Effect::say("Cancelled.")),
            result => result.map(Effect::Later),
        }
    }

    /// Stops whatever runs, and forgets its result.
    pub fn abandon(&mut self) {
        self.shown.drain(..).for_each(|running| running.progress.cancel());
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

/// Work that nobody waits for gets threads of its own, so that a key press neither queues behind it
/// in the shared pool nor competes with it for a core.
fn at_low_priority<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let lower = |_| {
        // SAFETY: the call takes no pointer. Only on Linux does it leave the other threads alone.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::nice(10);
        }
    };
    rayon::ThreadPoolBuilder::new().start_handler(lower).build()?.install(work)
}

/// Turns a panic into an error, so that a fault in a job costs no edits.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(anyhow!("codebrief met a fault of its own ({}). Please report it.", text.unwrap_or("no message")))
    })
}
