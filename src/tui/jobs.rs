//! The jobs that run on other threads. Each result comes back to the screen's thread.

use std::panic::{self, AssertUnwindSafe};
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::effect::{Effect, Errand, Job, Kind, Mode, Step};
use crate::base::progress::Progress;
use crate::engine::Workspace;

/// One for each side of a diff, and one for the details of a term.
const THREADS_FOR_PANES: usize = 3;

/// A finished job.
pub struct Reply {
    ticket: Ticket,
    result: Result<Step>,
}

/// What a job is known by while it runs.
#[derive(Clone, Copy, PartialEq)]
enum Ticket {
    Shown(u64),
    ForPane,
    Quiet(Errand),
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
    queued: Vec<(Ticket, Box<dyn FnOnce() + Send>)>,
    launched: Vec<Ticket>,
    shown_so_far: u64,
    /// The panes have threads of their own, so that they never queue behind a long job.
    for_panes: ThreadPool,
}

impl Jobs {
    pub fn new() -> Result<(Self, UnboundedReceiver<Reply>)> {
        let (sender, replies) = mpsc::unbounded_channel();
        let jobs = Self {
            sender,
            shown: Vec::new(),
            postponed: None,
            queued: Vec::new(),
            launched: Vec::new(),
            shown_so_far: 0,
            for_panes: ThreadPoolBuilder::new().num_threads(THREADS_FOR_PANES).build()?,
        };
        Ok((jobs, replies))
    }

    pub fn running(&self) -> Option<&Running> {
        self.shown.last()
    }

    pub fn holds_input(&self) -> bool {
        self.running().is_some_and(|running| running.mode != Mode::Alongside)
    }

    pub fn is_idle(&self) -> bool {
        self.queued.is_empty() && self.launched.is_empty()
    }

    pub fn start(&mut self, Job { kind, work }: Job, workspace: Workspace) -> Result<()> {
        let progress = Progress::default();
        let ticket = match kind {
            Kind::Shown(title, mode) => Ticket::Shown(self.show(title, mode, &progress)?),
            Kind::ForPane => Ticket::ForPane,
            Kind::Quiet(errand) => Ticket::Quiet(errand),
        };
        let sender = self.sender.clone();
        let run = move || {
            let work = || work(workspace, &progress);
            let result =
                caught(|| if let Ticket::Quiet(_) = ticket { at_low_priority(work) } else { work() });
            // Sending fails only once the workbench has closed.
            let _ = sender.send(Reply { ticket, result });
        };
        if ticket == Ticket::ForPane {
            self.launched.push(ticket);
            self.for_panes.spawn(run);
        } else {
            self.queued.retain(|(other, _)| *other != ticket);
            self.queued.push((ticket, Box::new(run)));
        }
        Ok(())
    }

    fn show(&mut self, title: String, mode: Mode, progress: &Progress) -> Result<u64> {
        ensure!(mode != Mode::Alongside || self.shown.is_empty(), "A job is still running. Esc stops it.");
        progress.start(title, 0);
        self.shown_so_far += 1;
        let number = self.shown_so_far;
        self.shown.push(Running { number, progress: progress.clone(), started: Instant::now(), mode });
        Ok(number)
    }

    /// Starts the jobs whose turn it is. Quiet ones let the panes go first, unless they keep an edit safe.
    pub fn launch(&mut self) {
        let panes_wait = self.launched.contains(&Ticket::ForPane);
        for (ticket, job) in std::mem::take(&mut self.queued) {
            let gives_way = matches!(ticket, Ticket::Quiet(errand) if errand != Errand::Recovery);
            if self.launched.contains(&ticket) || panes_wait && gives_way {
                self.queued.push((ticket, job));
            } else {
                self.launched.push(ticket);
                thread::spawn(job);
            }
        }
    }

    /// What follows from a reply now. That of a job that ran alongside is postponed.
    pub fn finish(&mut self, reply: Reply) -> Result<Effect> {
        if let Some(at) = self.launched.iter().position(|ticket| *ticket == reply.ticket) {
            self.launched.swap_remove(at);
        }
        let Ticket::Shown(number) = reply.ticket else { return reply.result.map(Effect::Later) };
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
        let Some(running) = self.running().filter(|running| running.mode != Mode::Uninterrupted) else {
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
    ThreadPoolBuilder::new().start_handler(lower).build()?.install(work)
}

/// Turns a panic into an error, so that a fault in a job costs no edits.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(anyhow!("codebrief met a fault of its own ({}). Please report it.", text.unwrap_or("no message")))
    })
}
