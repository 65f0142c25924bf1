//! The flows that concern the session as a whole: saving and quitting, other sessions, drift and
//! recovery, and its settings.

mod clashes;
mod drift;
mod others;
mod saving;
mod settings;

use anyhow::Result;

pub use drift::greet;
pub use others::load;

use super::actions::Action;
use super::effect::Effect;
use super::shared::Shared;
use crate::engine::{Command, query};

/// `has_job` says whether a model is at work, which leaving the session would stop.
pub fn update(action: Action, shared: &Shared, has_job: bool) -> Effect {
    match action {
        Action::Save => saving::ask_save(None),
        Action::SaveAs => saving::ask_save_as(shared),
        Action::SaveGrouping => saving::ask_save_grouping(shared),
        Action::SaveGlossary => saving::ask_save_glossary(shared),
        Action::Quit => saving::leave(shared, saving::Leaving::Quit, has_job),
        Action::Undo => Effect::Apply(Command::Undo),
        Action::Redo => Effect::Apply(Command::Redo),
        Action::Projection => settings::choose_projection(shared),
        Action::Instructions => settings::ask_instructions(shared),
        Action::Context => settings::ask_context(shared),
        Action::Correct => settings::ask_corrections(shared),
        Action::Rescan => drift::rescan(),
        Action::PlaceNew => Effect::apply_slowly("Placing new code", Command::PlaceNew, nothing),
        Action::DropMissing => Effect::Apply(Command::DropMissing),
        Action::Report => drift::report(shared),
        Action::OpenSession => others::ask_open(shared, has_job),
        Action::CompareSession => others::ask_compare_session(shared),
        Action::CompareRevision => others::ask_compare_revision(shared),
        Action::ImportGlossary => others::ask_import_glossary(shared),
        Action::MergeSession => others::ask_merge_session(shared),
        Action::SettleClashes if shared.query(query::Clashes).is_empty() => Effect::say("Nothing clashes."),
        Action::SettleClashes => clashes::ask(),
        _ => Effect::Nothing,
    }
}

fn nothing(_: &Shared) -> Result<Effect> {
    Ok(Effect::Nothing)
}
