//! What happened while the user was away: edits left unsaved, changes to the code, and warnings.

use std::collections::BTreeMap;

use anyhow::Result;
use crossterm::event::KeyCode;
use indexmap::IndexSet;

use crate::base::text::counted;
use crate::engine::Workspace;
use crate::facts::ComponentIndex;
use crate::tui::actions::Action;
use crate::tui::dialogs::Question;
use crate::tui::jobs::Mode;
use crate::tui::widgets::Document;
use crate::tui::workbench::{Workbench, warm_up};

impl Workbench {
    /// Says what the user should know on opening, and offers the edits of a workbench that died.
    pub fn greet(&mut self) {
        let warnings = self.workspace.warnings().len();
        let report = self.keymap.label(Action::Report);
        if !self.drift.is_empty() {
            self.say(format!("The code has changed: {}. {report} shows it.", self.drift.counts()));
        } else if warnings > 0 {
            self.say(format!("Opened with {}; {report} lists what was found.", counted(warnings, "warning")));
        }
        let Some(recovery) = self.workspace.recovery() else { return };
        let mut page = self.summarised(&recovery.summary);
        page.section(
            format!("Last edited {}.", recovery.at.replace('T', " at ").replace('Z', " UTC")),
            self.theme.muted,
        );
        let question = Question::new("Recover unsaved edits?", page)
            .answer(KeyCode::Enter, "recover", |workbench| {
                workbench.change("Recovered the unsaved edits", Workspace::recover)
            })
            .answer(KeyCode::Char('d'), "discard them", |workbench| {
                workbench.workspace.discard_recovery();
                Ok(())
            });
        self.open(question.closing_with("decide later"));
    }

    pub fn is_new(&self, component: ComponentIndex) -> bool {
        self.drift.new.binary_search(&component).is_ok()
    }

    pub fn rescan(&mut self) -> Result<()> {
        let workspace = self.workspace.clone();
        let rescan = move |progress: &_| workspace.rescan(progress).inspect(warm_up);
        self.jobs.start("Rescanning", Mode::Exclusive, rescan, |workbench, rescanned| {
            workbench.adopt(rescanned);
            workbench.prepare_term_prompts();
            workbench.say(match workbench.drift.is_empty() {
                true => "Rescanned. No component came, went or moved.".to_owned(),
                false => format!(
                    "Rescanned: {}. {} shows it.",
                    workbench.drift.counts(),
                    workbench.keymap.label(Action::Report)
                ),
            });
            Ok(())
        })
    }

    pub fn place_new(&mut self) -> Result<()> {
        let mut workspace = self.workspace.clone();
        let place = move |_: &_| workspace.place_new().map(|()| workspace);
        self.jobs.start("Placing new code", Mode::Exclusive, place, |workbench, placed| {
            workbench.change("Placed the new components and terms", |workspace| {
                *workspace = placed;
                Ok(())
            })
        })
    }

    pub fn drop_missing(&mut self) -> Result<()> {
        self.change(
            &format!("Dropped {}", counted(self.drift.missing.len(), "missing component")),
            Workspace::drop_missing,
        )
    }

    pub fn show_report(&mut self) {
        let (analysis, drift) = (self.workspace.analysis(), &self.drift);
        let mut page = Document::default();
        let mut list = |title, items: Vec<String>| page.list(title, items, self.theme.heading);
        let with_home = |(rank, new): (usize, &ComponentIndex)| {
            const SUGGESTED: usize = 200;
            let home = (rank < SUGGESTED).then(|| self.workspace.best_home(*new)).flatten();
            format!(
                "{}{}",
                analysis[*new].id,
                home.map(|fit| format!(" → {}", fit.module)).unwrap_or_default()
            )
        };
        list("New, with a suggested home", drift.new.iter().enumerate().map(with_home).collect());
        list("Missing", drift.missing.iter().map(ToString::to_string).collect());
        list(
            "Moved, and followed",
            drift.moved.iter().map(|moved| format!("{} → {}", moved.from, moved.to)).collect(),
        );
        list("Stale terms", drift.stale_terms.clone());
        list("Warnings", [self.workspace.warnings(), self.workspace.prompts().warnings()].concat());
        list(
            "Skipped files",
            analysis.skipped.iter().map(|file| format!("{}: {}", file.path, file.reason)).collect(),
        );
        let mut absent = BTreeMap::<&str, IndexSet<&str>>::new();
        for call in &analysis.unresolved {
            absent.entry(&call.name).or_default().insert(&analysis[call.from].declared.name);
        }
        let absent = absent
            .into_iter()
            .map(|(name, users)| format!("{name}, in {}", Vec::from_iter(users).join(", ")));
        list("Called or included, but absent", absent.collect());
        if page.rows.is_empty() {
            return self.say("No drift, warning, skipped file or unresolved call.");
        }
        let mut report = Question::new("Report", page).wide();
        if !drift.new.is_empty() {
            report = report.answer(KeyCode::Char('a'), "place all new", Self::place_new);
        }
        if !drift.missing.is_empty() {
            report = report.answer(KeyCode::Char('x'), "drop missing", Self::drop_missing);
        }
        if !drift.stale_terms.is_empty() {
            report = report.answer(KeyCode::Char('t'), "review stale terms", Self::list_stale_terms);
        }
        self.open(report);
    }
}
