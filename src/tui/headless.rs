//! The workbench without a terminal, so that a benchmark can time a key press.

use std::collections::VecDeque;

use anyhow::Result;
use crossterm::event::{Event, KeyEvent};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use tokio::sync::mpsc::UnboundedReceiver;

use super::config::Config;
use super::jobs::{Jobs, Reply};
use super::keys::Key;
use super::workbench::Workbench;
use crate::engine::{Workspace, query};

pub struct Headless {
    workbench: Workbench,
    replies: UnboundedReceiver<Reply>,
    terminal: Terminal<TestBackend>,
}

impl Headless {
    pub fn new(workspace: impl Into<Workspace>, width: u16, height: u16) -> Result<Self> {
        let workspace = workspace.into();
        workspace.query(query::WarmUp);
        let (jobs, replies) = Jobs::new()?;
        let workbench = Workbench::new(workspace, Config::load(None, Default::default())?, jobs);
        Ok(Self { workbench, replies, terminal: Terminal::new(TestBackend::new(width, height))? })
    }

    /// Takes in the background work that has ended, presses a key that is named as in the config file,
    /// and draws the frame.
    pub fn press(&mut self, key: &str) -> Result<()> {
        self.press_times(key, 1)
    }

    /// Draws one frame, after the last press.
    pub fn press_times(&mut self, key: &str, times: usize) -> Result<()> {
        while self.workbench.jobs.holds_input()
            && let Some(reply) = self.replies.blocking_recv()
        {
            self.workbench.receive(reply);
            self.workbench.jobs.launch();
        }
        let key: Key = key.parse().map_err(anyhow::Error::msg)?;
        while let Ok(reply) = self.replies.try_recv() {
            self.workbench.receive(reply);
        }
        self.workbench.take_input(&mut VecDeque::from(vec![
            Event::Key(KeyEvent::new(
                key.code,
                key.modifiers
            ));
            times
        ]));
        self.draw()
    }

    /// Draws frames, as the event loop would, until every pane has its text.
    pub fn finish_frame(&mut self) -> Result<()> {
        while (self.workbench.is_building() || self.workbench.jobs.holds_input())
            && let Some(reply) = self.replies.blocking_recv()
        {
            self.workbench.receive(reply);
            self.draw()?;
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        self.terminal.draw(|frame| self.workbench.draw(frame.buffer_mut()))?;
        self.workbench.jobs.launch();
        Ok(())
    }

    /// Waits for the work that follows a key press, such as the header's totals.
    pub fn settle(&mut self) {
        self.workbench.jobs.launch();
        while !self.workbench.jobs.is_idle()
            && let Some(reply) = self.replies.blocking_recv()
        {
            self.workbench.receive(reply);
            self.workbench.jobs.launch();
        }
    }

    pub fn screen(&self) -> String {
        self.terminal.backend().to_string()
    }
}
