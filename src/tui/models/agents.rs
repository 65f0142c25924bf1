//! The proposals that agents have left through MCP.

use anyhow::Result;
use crossterm::event::KeyCode;

use crate::base::text::counted;
use crate::engine::{Command, WaitingProposal, query};
use crate::tui::actions::Action;
use crate::tui::dialogs::{Choice, Picker, Question};
use crate::tui::effect::Effect;
use crate::tui::prompt::diff;
use crate::tui::shared::Shared;

/// Tells of the proposals that wait, on opening.
pub fn greet(shared: &Shared) -> Effect {
    match shared.query(query::WaitingCount) {
        0 => Effect::Nothing,
        count => {
            let (proposals, key) = (counted(count, "proposal"), shared.key(Action::AgentProposals));
            Effect::SayAlso(format!("An agent has left {proposals}. Press {key} to look."))
        }
    }
}

pub fn list(shared: &Shared) -> Result<Effect> {
    let waiting = shared.query(query::WaitingProposals)?;
    if waiting.is_empty() {
        return Ok(Effect::say("No proposal waits. An agent can leave some through `codebrief mcp`."));
    }
    let choice = |waiting: WaitingProposal| {
        let (title, reason) = (waiting.title.clone(), waiting.proposal.reason.clone());
        Choice::new(title, reason, Effect::later(move |shared| Ok(show(shared, waiting))))
    };
    Ok(Effect::open(Picker::new("Proposals from agents", waiting.into_iter().map(choice))))
}

fn show(shared: &Shared, waiting: WaitingProposal) -> Effect {
    let WaitingProposal { proposal, title, before, after, obstacle } = waiting;
    let mut page = diff::diff(&shared.theme, &before, &after, String::new, false);
    if let Some(obstacle) = &obstacle {
        page.paragraph(&format!("It cannot be taken: {obstacle}"), shared.theme.warning);
    }
    page.section(format!("The agent's reason: {}", proposal.reason), shared.theme.muted);
    let mut question = Question::new(title, page).closing_with("decide later");
    if obstacle.is_none() {
        question = question.answer(
            KeyCode::Enter,
            "take it",
            Effect::Apply(Command::TakeAgentProposal(proposal.clone())),
        );
    }
    let dismiss = Effect::Apply(Command::DismissAgentProposal(proposal));
    Effect::open(question.answer(KeyCode::Char('x'), "dismiss", dismiss))
}
