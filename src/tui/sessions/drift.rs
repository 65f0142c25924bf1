//! What happened while the user was away: edits left unsaved, changes to the code, and warnings.

use crossterm::event::KeyCode;

use super::saving::summarised;
use crate::base::text::counted;
use crate::engine::{Command, ComponentIndex, ModulePath, query};
use crate::tui::actions::Action;
use crate::tui::dialogs::Question;
use crate::tui::effect::{Effect, Errand};
use crate::tui::shared::Shared;
use crate::tui::widgets::Document;

/// Says what the user should know on opening, and offers the edits of a workbench that died.
pub fn greet(shared: &Shared) -> Effect {
    let (warnings, report) = (shared.query(query::Warnings).len(), shared.key(Action::Report));
    let news = if !shared.drift.is_empty() {
        Effect::Say(format!("The code has changed: {}. {report} shows it.", shared.drift.counts()))
    } else if warnings > 0 {
        Effect::Say(format!("Opened with {}; {report} lists what was found.", counted(warnings, "warning")))
    } else {
        Effect::Nothing
    };
    Effect::Several(vec![news, offer_recovery(shared), prepare_definitions()])
}

/// With nothing to recover, it asks about any clashes.
fn offer_recovery(shared: &Shared) -> Effect {
    let Some(recovery) = shared.query(query::Recoverable) else { return super::clashes::ask() };
    let mut page = summarised(&recovery.summary);
    let when = recovery.at.replace('T', " at ").replace('Z', " UTC");
    page.section(format!("Last edited {when}."), shared.theme.muted);
    let question = Question::new("Recover unsaved edits?", page)
        .answer(KeyCode::Enter, "recover", Effect::Apply(Command::Recover))
        .answer(KeyCode::Char('d'), "discard them", Effect::Apply(Command::DiscardRecovery));
    Effect::open(question.closing_with("decide later"))
}

/// Reads the rules and the documents before the user reaches a term. Their faults show then.
fn prepare_definitions() -> Effect {
    Effect::quietly(
        Errand::Definitions,
        |workspace| workspace.query(query::PrepareDefinitions),
        |_| Effect::Nothing,
    )
}

pub fn rescan() -> Effect {
    Effect::apply_slowly("Rescanning", Command::Rescan, |shared| {
        Ok(prepare_definitions().and(Effect::Say(match shared.drift.is_empty() {
            true => "Rescanned. No component came, went or moved.".to_owned(),
            false => {
                format!("Rescanned: {}. {} shows it.", shared.drift.counts(), shared.key(Action::Report))
            }
        })))
    })
}

pub fn report(shared: &Shared) -> Effect {
    /// Working out a home takes a moment, so only the first new components get one.
    const SUGGESTED: usize = 200;
    let (drift, gaps) = (&shared.drift, shared.query(query::Gaps));
    let with_home = |(rank, &new): (usize, &ComponentIndex)| {
        let home = (rank < SUGGESTED).then(|| shared.query(query::BetterHome(&ModulePath::root(), new)));
        let home = home.flatten().map(|fit| format!(" → {}", fit.module));
        format!("{}{}", shared.query(query::Component(new)).id, home.unwrap_or_default())
    };
    let absent = gaps
        .absent
        .into_iter()
        .map(|(name, users)| format!("{name}, in {}", Vec::from_iter(users).join(", ")));
    let clashes = shared.query(query::Clashes);
    let mut page = Document::default();
    let mut list = |title, items: Vec<String>| page.list(title, items, shared.theme.heading);
    list("New, with a suggested home", drift.new.iter().enumerate().map(with_home).collect());
    list("Missing", drift.missing.iter().map(ToString::to_string).collect());
    list("Moved, and followed", drift.moved.iter().map(|it| format!("{} → {}", it.from, it.to)).collect());
    list("Stale terms", drift.stale_terms.clone());
    list(
        "Clashes",
        clashes.iter().map(|clash| format!("{}, against {}", clash.subject, clash.from)).collect(),
    );
    list("Warnings", gaps.warnings);
    list(
        "Skipped files",
        gaps.skipped.iter().map(|file| format!("{}: {}", file.path, file.reason)).collect(),
    );
    list("Called or included, but absent", absent.collect());
    if page.rows.is_empty() {
        return Effect::say("No drift, warning, skipped file or unresolved call.");
    }
    let mut report = Question::new("Report", page).wide();
    if !drift.new.is_empty() {
        report = report.answer(KeyCode::Char('a'), "place all new", Effect::Do(Action::PlaceNew));
    }
    if !drift.missing.is_empty() {
        report = report.answer(KeyCode::Char('x'), "drop missing", Effect::Do(Action::DropMissing));
    }
    if !drift.stale_terms.is_empty() {
        report = report.answer(KeyCode::Char('t'), "review stale terms", Effect::ListStaleTerms);
    }
    if !clashes.is_empty() {
        report = report.answer(KeyCode::Char('c'), "settle clashes", Effect::Do(Action::SettleClashes));
    }
    Effect::open(report)
}
