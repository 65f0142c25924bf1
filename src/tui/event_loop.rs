//! Waits for a key, a signal or a job, updates the workbench, and draws. Idle, it sleeps.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossterm::event::{Event, EventStream, MouseEventKind};
use futures_util::StreamExt;
use futures_util::future::poll_immediate;
use ratatui::Frame;
use ratatui::layout::Constraint;
use ratatui::text::Line;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::sync::oneshot;

use super::actions::{Action, Pane};
use super::config::Config;
use super::effect::Request;
use super::jobs::{self, Jobs, Reply};
use super::keys::Key;
use super::sessions;
use super::signals::{self, Signal};
use super::terminal::Screen;
use super::widgets::{hints, progress_line, text};
use super::workbench::Workbench;
use crate::base::progress::Progress;
use crate::engine::{ModelOptions, OpenOptions, Workspace};

/// How often progress is redrawn.
const TICK: Duration = Duration::from_millis(100);

/// Opens the workbench, and returns when the user quits.
pub fn run(options: OpenOptions, theme: Option<&str>, model: ModelOptions) -> Result<()> {
    let config = Config::load(theme, model)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (sender, signals) = mpsc::unbounded_channel();
    signals::listen(move |signal| sender.send(signal).unwrap_or_default())?;
    let screen = Screen::take().context("cannot use the terminal")?;
    let mut console = Console { screen, events: EventStream::new(), signals, typed_ahead: VecDeque::new() };
    let ending = runtime.block_on(async {
        match console.load(options, &config).await? {
            Ok(workspace) => console.work(workspace, config).await,
            Err(ending) => Ok(ending),
        }
    });
    drop(console);
    match ending? {
        Ending::Quit => Ok(()),
        Ending::Signal(number) => signals::die_of(number),
    }
}

enum Ending {
    Quit,
    Signal(i32),
}

struct Console {
    screen: Screen,
    events: EventStream,
    signals: UnboundedReceiver<Signal>,
    /// Input that came while the workbench could not take it.
    typed_ahead: VecDeque<Event>,
}

impl Console {
    /// Waits until there is input to queue, or the process must end.
    async fn listen(&mut self) -> Result<Option<Ending>> {
        loop {
            tokio::select! {
                event = self.events.next() => {
                    let event = event.context("the terminal closed")??;
                    if !matches!(&event, Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved) {
                        self.typed_ahead.push_back(event);
                        return Ok(None);
                    }
                }
                Some(signal) = self.signals.recv() => match signal {
                    Signal::Stop(number) => return Ok(Some(Ending::Signal(number))),
                    Signal::Suspend => return Ok(self.screen.suspend().map(|()| None)?),
                },
            }
        }
    }

    async fn load(&mut self, options: OpenOptions, config: &Config) -> Result<Result<Workspace, Ending>> {
        let (progress, started) = (Progress::default(), Instant::now());
        progress.start("Opening", 0);
        let title = options.path.display().to_string();
        let (sender, mut opened) = oneshot::channel();
        let reporter = progress.clone();
        std::thread::spawn(move || sender.send(jobs::caught(|| sessions::load(&options, &reporter))).is_ok());
        loop {
            self.screen.draw(|frame| draw_loading(frame, config, &title, &progress, started))?;
            tokio::select! {
                workspace = &mut opened => return Ok(Ok(workspace??)),
                ending = self.listen() => if let Some(ending) = ending? { return Ok(Err(ending)) },
                () = tokio::time::sleep(TICK) => {}
            }
            let key = self.typed_ahead.back().and_then(Event::as_key_press_event).map(Into::into);
            let is_deliberate =
                self.typed_ahead.len() == 1 || key.is_some_and(|key: Key| !key.modifiers.is_empty());
            match key.filter(|_| is_deliberate).and_then(|key| config.keymap.action(key, Pane::Modules)) {
                Some(Action::Quit) => return Ok(Err(Ending::Quit)),
                Some(Action::Suspend) => {
                    self.typed_ahead.pop_back();
                    self.screen.suspend()?;
                }
                _ => {}
            }
        }
    }

    async fn work(&mut self, workspace: Workspace, config: Config) -> Result<Ending> {
        let (jobs, replies) = Jobs::new()?;
        let mut workbench = Workbench::new(workspace, config, jobs);
        let ending = self.serve(&mut workbench, replies).await;
        // The job that keeps the last edit may not have run yet.
        workbench.close();
        ending
    }

    async fn serve(
        &mut self,
        workbench: &mut Workbench,
        mut replies: UnboundedReceiver<Reply>,
    ) -> Result<Ending> {
        loop {
            self.screen.draw(|frame| workbench.draw(frame.buffer_mut()))?;
            workbench.jobs.launch();
            if self.typed_ahead.is_empty() || workbench.jobs.holds_input() {
                tokio::select! {
                    Some(reply) = replies.recv() => workbench.receive(reply),
                    ending = self.listen() => if let Some(ending) = ending? { return Ok(ending) },
                    () = tokio::time::sleep(TICK), if workbench.jobs.running().is_some() => {}
                }
            }
            // A held key must not queue more frames than the terminal can draw.
            while let Some(ending) = poll_immediate(self.listen()).await {
                if let Some(ending) = ending? {
                    return Ok(ending);
                }
            }
            workbench.take_input(&mut self.typed_ahead);
            match workbench.request.take() {
                Some(Request::Quit) => return Ok(Ending::Quit),
                Some(Request::Suspend) => self.screen.suspend()?,
                Some(Request::Copy(text)) => self.screen.copy(&text)?,
                None => {}
            }
        }
    }
}

fn draw_loading(frame: &mut Frame, config: &Config, path: &str, progress: &Progress, started: Instant) {
    let theme = &config.theme;
    let screen = frame.area();
    frame.buffer_mut().set_style(screen, theme.text);
    let lines = [
        Line::styled("codebrief", theme.heading),
        Line::styled(path, theme.muted),
        Line::default(),
        progress_line(theme, &progress.status(), started.elapsed()),
        Line::default(),
        hints(theme, [(config.keymap.label(Action::Quit), "quit")]),
    ];
    let area = screen.centered(Constraint::Length(60), Constraint::Length(lines.len() as u16));
    text::draw_all(frame.buffer_mut(), area, lines);
}
