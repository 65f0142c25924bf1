//! Other people's work: opening another session, comparing with one, and importing a glossary.

use anyhow::Result;

use super::clashes;
use super::saving::{Leaving, leave};
use crate::base::progress::Progress;
use crate::engine::{Command, OpenOptions, Snapshot, TermCommand, Workspace, query};
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::effect::{Effect, Mode};
use crate::tui::paths::{shown_path, typed_path};
use crate::tui::shared::Shared;

/// Opens a workspace and does the slow work that the first frame needs. For another thread.
pub fn load(options: &OpenOptions, progress: &Progress) -> Result<Workspace> {
    let workspace = Workspace::open(options, progress)?;
    progress.start("Ranking terms", 0);
    rayon::join(|| workspace.query(query::WarmUp), || workspace.query(query::PreparePlacing));
    Ok(workspace)
}

/// Offers this source's other sessions, and any folder that the user types.
fn choose_session(shared: &Shared, title: &str, chosen: impl Fn(String) -> Effect + 'static) -> Effect {
    let own = shared.query(query::Status).folder;
    let others = shared.query(query::Sessions).into_iter().filter(|(_, folder)| *folder != own);
    let choices =
        others.map(|(name, folder)| Choice::new(name, shown_path(&folder), chosen(shown_path(&folder))));
    let picker = Picker::new(title, choices).or_typed(move |typed| {
        let folder = typed_path(typed).unwrap_or_default().to_string_lossy().into_owned();
        Choice::new(typed, "a session's folder", chosen(folder))
    });
    Effect::open(picker.when_empty("This source has no other session. Type the path of one."))
}

pub fn ask_open(shared: &Shared, has_job: bool) -> Effect {
    let status = shared.query(query::Status);
    choose_session(shared, "Open another session", move |session| {
        let options = OpenOptions {
            path: status.root.clone(),
            session: Some(session),
            session_must_exist: true,
            no_cache: status.no_cache,
            ..OpenOptions::default()
        };
        let open = move |_, progress: &_| load(&options, progress);
        Effect::job("Opening", Mode::Exclusive, open, move |other, shared| {
            Ok(leave(shared, Leaving::For(Box::new(other)), has_job))
        })
    })
}

pub fn ask_compare_session(shared: &Shared) -> Effect {
    choose_session(shared, "Compare with another session", |session| {
        let name = format!("session {}", session.rsplit(['/', '\\']).next().unwrap_or_default());
        compare_with(name, move |workspace, progress| {
            workspace.query(query::OtherSession(&session, progress))
        })
    })
}

pub fn ask_merge_session(shared: &Shared) -> Effect {
    choose_session(shared, "Merge another session into this one", |other| {
        Effect::apply_slowly("Merging", Command::MergeSession { other, base: None }, |_| Ok(clashes::ask()))
    })
}

pub fn ask_compare_revision(shared: &Shared) -> Effect {
    let form = Form::new("Compare with a git revision", |values| {
        let revision = values.get("Revision").to_owned();
        Ok(compare_with(format!("revision {revision}"), move |workspace, progress| {
            workspace.query(query::Revision(&revision, progress))
        }))
    });
    let remark = "This session as it was committed then, on today's code: main~5, v1.2, HEAD@{1.month.ago}.";
    Effect::open(form.line("Revision", "HEAD").explained(&shared.theme, remark))
}

fn compare_with(
    name: String,
    load: impl FnOnce(Workspace, &Progress) -> Result<Snapshot> + Send + 'static,
) -> Effect {
    Effect::job("Comparing", Mode::Exclusive, load, |baseline, _| Ok(Effect::Pin(Some((baseline, name)))))
}

pub fn ask_import_glossary(shared: &Shared) -> Effect {
    let form = Form::new("Import a glossary", |values| {
        Ok(Effect::apply_slowly("Importing", TermCommand::Import(values.path("File")?), |_| {
            Ok(clashes::ask())
        }))
    });
    let advice =
        "A spreadsheet or JSON. Takes the terms that were edited, accepted, rejected or added there.";
    Effect::open(form.line("File", "").explained(&shared.theme, advice))
}
