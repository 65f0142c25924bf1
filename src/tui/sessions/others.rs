//! Opening another session, and comparing with one.

use anyhow::Result;

use super::{shown_path, typed_path};
use crate::base::progress::Progress;
use crate::engine::{OpenOptions, Workspace};
use crate::prompt::Prompts;
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::jobs::Mode;
use crate::tui::workbench::Workbench;

impl Workbench {
    /// Offers this source's other sessions, and any folder that the user types.
    fn choose_session(&mut self, title: &str, chosen: fn(&mut Self, String) -> Result<()>) {
        let others =
            self.workspace.sessions().into_iter().filter(|(_, folder)| folder != self.workspace.folder());
        let choices = others.map(|(name, folder)| {
            Choice::new(name, shown_path(&folder), move |workbench| chosen(workbench, shown_path(&folder)))
        });
        let picker = Picker::new(title, choices).or_typed(move |typed| {
            let path = typed_path(typed);
            Choice::new(typed, "a session's folder", move |workbench| {
                chosen(workbench, path?.to_string_lossy().into_owned())
            })
        });
        self.open(picker.when_empty("This source has no other session. Type the path of one."));
    }

    pub fn ask_open_session(&mut self) {
        self.choose_session("Open another session", |workbench, session| {
            let options = OpenOptions {
                path: workbench.workspace.analysis().root.clone(),
                session: Some(session),
                session_must_exist: true,
                no_cache: workbench.workspace.options().no_cache,
                ..OpenOptions::default()
            };
            let load = move |progress: &_| Self::load(&options, progress);
            workbench.jobs.start("Opening", Mode::Exclusive, load, |workbench, other| {
                workbench.leave_session("Leave this session", |workbench| {
                    workbench.workspace = other;
                    workbench.begin();
                    Ok(())
                })
            })
        });
    }

    pub fn ask_compare_session(&mut self) {
        self.choose_session("Compare with another session", |workbench, session| {
            let name = session.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            workbench.compare_with(format!("session {name}"), move |workspace, progress| {
                workspace.prompts_of(&session, progress)
            })
        });
    }

    pub fn ask_compare_revision(&mut self) {
        let form = Form::new("Compare with a git revision", |workbench, values| {
            let revision = values.get("Revision").to_owned();
            workbench.compare_with(format!("revision {revision}"), move |workspace, progress| {
                workspace.prompts_at_revision(&revision, progress)
            })
        });
        let remark =
            "This session as it was committed then, on today's code: main~5, v1.2, HEAD@{1.month.ago}.";
        self.open(form.line("Revision", "HEAD").explained(&self.theme, remark));
    }

    fn compare_with(
        &mut self,
        name: String,
        load: impl FnOnce(&Workspace, &Progress) -> Result<Prompts> + Send + 'static,
    ) -> Result<()> {
        let workspace = self.workspace.clone();
        self.jobs.start(
            "Comparing",
            Mode::Exclusive,
            move |progress| load(&workspace, progress),
            |workbench, baseline| {
                workbench.pin(baseline, name);
                Ok(())
            },
        )
    }
}
