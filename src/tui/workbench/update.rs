//! What each action does.

use anyhow::{Context, Result};

use super::{Request, Workbench};
use crate::engine::Workspace;
use crate::tui::actions::{Action, Group, Pane};
use crate::tui::widgets::Motion;

impl Workbench {
    pub fn update(&mut self, action: Action) -> Result<()> {
        use Action as A;
        if action.spec().group == Group::Prompt || self.focus == Pane::Prompt {
            self.build_prompt();
        }
        match action {
            A::OpenRow => self.open_row(None),
            A::Move => self.ask_move()?,
            A::Rename => self.ask_rename()?,
            A::AcceptModule => self.accept_rows()?,
            A::MarkRow => self.mark_row(),
            A::NewModule => self.ask_new_module(),
            A::Merge => self.merge()?,
            A::Split => self.split()?,
            A::Dissolve => self.dissolve()?,
            A::Note => self.ask_note()?,
            A::Scope => self.toggle_scope()?,
            A::Nest => self.nest()?,
            A::Lift => self.lift()?,
            A::Finer => self.regroup_row(1)?,
            A::Coarser => self.regroup_row(-1)?,
            A::Advice => self.list_advice()?,

            A::EditTerm => self.edit_terms()?,
            A::AcceptTerm => self.accept_terms()?,
            A::RejectTerm => self.reject_terms()?,
            A::AllTerms => self.toggle_all_terms(),
            A::AddTerm => self.add_term(),
            A::MarkTerm => self.mark_term(),
            A::SortTerms => self.sort_terms(),
            A::ShowTerms => self.choose_selection(),
            A::Abbreviations => self.list_abbreviations()?,
            A::MarkAllTerms => self.terms.mark_all(),
            A::SettleConcept => self.settle_concept()?,
            A::SplitSenses => self.split_senses()?,

            A::ToggleDiff => self.toggle_diff(),
            A::SideBySide => self.toggle_side_by_side(),
            A::NextChange | A::PreviousChange => self.next_change(action == A::NextChange),
            A::NextChanged | A::PreviousChanged => self.next_changed_prompt(action == A::NextChanged)?,
            A::NextTab => self.next_view(),
            A::Copy => self.copy_prompt()?,
            A::Pin => self.pin(self.workspace.prompts().clone(), "the pinned state".to_owned()),
            A::Unpin => self.unpin(),

            A::Save => self.ask_save(None)?,
            A::Undo => self.travel("Undid", "Nothing to undo.", Workspace::undo)?,
            A::Redo => self.travel("Redid", "Nothing to redo.", Workspace::redo)?,
            A::Projection => self.choose_projection(),
            A::Regroup => self.regroup_tree()?,
            A::Instructions => self.ask_instructions(),
            A::Context => self.ask_context(),
            A::Rescan => self.rescan()?,
            A::PlaceNew => self.place_new()?,
            A::DropMissing => self.drop_missing()?,
            A::SaveAs => self.ask_save_as(),
            A::SaveGrouping => self.ask_save_grouping(),
            A::SaveGlossary => self.ask_save_glossary(),
            A::OpenSession => self.ask_open_session(),
            A::CompareSession => self.ask_compare_session(),
            A::CompareRevision => self.ask_compare_revision(),
            A::ImportGlossary => self.ask_import_glossary(),
            A::ImportAbbreviations => self.ask_import_abbreviations(),
            A::Report => self.show_report(),

            A::Generate => self.ask_generate(),
            A::Propose => self.choose_stage(),
            A::Send => self.send_request()?,
            A::Define => self.define_term()?,
            A::Reply => self.ask_reply()?,
            A::Strategies => self.choose_strategies(),

            A::Filter => self.start_filter(),
            A::NextPane | A::PreviousPane => self.cycle_focus(action == A::NextPane),
            A::FocusModules => self.focus_on(Pane::Modules),
            A::FocusGlossary => self.focus_on(Pane::Glossary),
            A::FocusPrompt => self.focus_on(Pane::Prompt),
            A::Zoom => self.zoomed = !self.zoomed,
            A::Palette => self.show_palette(),
            A::Theme => self.choose_theme(),
            A::Help => self.show_help(),
            A::Cancel => self.cancel(),
            A::Suspend => self.request = Some(Request::Suspend),
            A::Quit => self.ask_quit()?,

            A::Down => self.go(self.focus, Motion::Lines(1)),
            A::Up => self.go(self.focus, Motion::Lines(-1)),
            A::Right | A::Left => self.go_sideways(action == A::Right),
            A::PageDown => self.go(self.focus, Motion::Pages(1)),
            A::PageUp => self.go(self.focus, Motion::Pages(-1)),
            A::First => self.go(self.focus, Motion::First),
            A::Last => self.go(self.focus, Motion::Last),
        }
        Ok(())
    }

    pub fn go(&mut self, pane: Pane, motion: Motion) {
        match pane {
            Pane::Modules => {
                self.modules.go(motion);
                self.follow_tree();
            }
            Pane::Glossary => {
                self.terms.go(motion);
                self.follow_term();
            }
            Pane::Prompt => self.prompt.go(motion),
        }
    }

    fn go_sideways(&mut self, right: bool) {
        match self.focus {
            Pane::Modules => self.open_row(Some(right)),
            Pane::Glossary => self.cycle_focus(right),
            Pane::Prompt => self.next_part(right),
        }
    }

    fn cycle_focus(&mut self, forward: bool) {
        let panes = [Pane::Modules, Pane::Glossary, Pane::Prompt];
        self.focus_on(panes[(self.focus as usize + if forward { 1 } else { 2 }) % panes.len()]);
    }

    /// Backs out of one thing at a time.
    fn cancel(&mut self) {
        if self.jobs.cancel() {
            self.say("Stopping…");
        } else if !self.query(self.focus).is_empty() {
            self.set_filter(String::new());
        } else if self.prompt.request().is_some() {
            self.show_row();
        } else if self.modules.clear_marks() + self.terms.clear_marks() == 0 {
            self.zoomed = false;
        }
    }

    fn travel(
        &mut self,
        verb: &str,
        nothing: &'static str,
        step: fn(&mut Workspace) -> Option<String>,
    ) -> Result<()> {
        let before = self.workspace.prompts().clone();
        let label = step(&mut self.workspace).context(nothing)?;
        self.catch_up(&before);
        self.say(format!("{verb}: {label}."));
        Ok(())
    }
}
