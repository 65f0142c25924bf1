//! Keeping the panes supplied with what other threads make for them.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Workbench;
use crate::tui::actions::{Action, Group, Pane};
use crate::tui::effect::Effect;
use crate::tui::terms::TermsPane;

/// A frame waits for its panes until this long after the key. Only large prompts need a second frame.
const PATIENCE: Duration = Duration::from_millis(7);

impl Workbench {
    /// Whether a pane shows outdated text, or lacks some.
    pub fn is_building(&self) -> bool {
        self.terms.gathering.is_lacking() || self.prompt.building.is_lacking()
    }

    pub(super) fn wait_briefly_for_panes(&mut self) -> Result<()> {
        let deadline = self.woken + PATIENCE;
        loop {
            self.supply_panes()?;
            if !self.is_building() || Instant::now() >= deadline {
                return Ok(());
            }
            let _ = self.terms.gathering.wait_until(deadline) && self.prompt.building.wait_until(deadline);
        }
    }

    /// For an action on text that a pane still lacks, a job that holds the keys until it is there, and
    /// then does the action.
    pub(super) fn wait_to(&mut self, action: Action) -> Result<Option<Effect>> {
        let moves_in_prompt = action.spec().group == Group::Moving && self.shared.focus == Pane::Prompt;
        let reads_prompt = moves_in_prompt || action.spec().group == Group::Prompt || action == Action::Send;
        let reads_details = matches!(action, Action::EditTerm | Action::SettleConcept | Action::SplitSenses);
        if !reads_prompt && !reads_details {
            return Ok(None);
        }
        self.supply_panes()?;
        let for_brief = || self.prompt.wait_for_brief(action, &self.shared).filter(|_| moves_in_prompt);
        let for_prompt = || self.prompt.building.wait_to(action).filter(|_| reads_prompt);
        Ok(self.terms.gathering.wait_to(action).or_else(for_brief).or_else(for_prompt))
    }

    fn supply_panes(&mut self) -> Result<()> {
        let shows_details = self
            .areas
            .iter()
            .any(|&(pane, area)| pane == Pane::Glossary && TermsPane::has_room_for_details(area));
        // The editor and a term's prompt need them too.
        let are_needed = shows_details || self.shared.focus == Pane::Glossary || self.prompt.shows_term();
        let gathering = self.terms.ask(&self.shared, are_needed);
        self.run(gathering)?;
        // A term's prompt is made from its details, which would otherwise be gathered twice.
        if self.prompt.shows_term() && self.terms.gathering.is_lacking() {
            return Ok(());
        }
        let building = self.prompt.ask(&self.shared);
        self.run(building)
    }
}
