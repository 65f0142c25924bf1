//! The prompt pane: a module's prompt or its diff and, as the other panes choose, a term's prompt,
//! source code, a written page or a request for the model.

mod content;
mod diff;
mod source;
mod view;

use anyhow::{Context, Result, ensure};

use super::actions::{Action, Pane};
use super::models::Draft;
use super::modules::{Item, Shelf};
use super::widgets::{Motion, Reader};
use super::workbench::{Request, Workbench};
use crate::base::text::counted;
use crate::glossary;
use crate::grouping::ModulePath;
use crate::prompt::{self, PromptId, Prompts};

#[derive(Clone, Debug, Default, PartialEq)]
enum View {
    #[default]
    Prompt,
    /// The prompt, with the page that was written from it.
    Page,
    Source,
    TermPrompt,
    TermSource,
    Skipped,
    /// What would be sent to the model.
    Draft(Draft),
}

/// A prompt in the baseline and now. One that was added has no `old`, and a removed one no `new`.
#[derive(Clone, Debug, Default, PartialEq)]
struct Target {
    old: Option<PromptId>,
    new: Option<PromptId>,
}

#[derive(Default)]
pub struct PromptPane {
    pub query: String,
    /// The prompts before the last edit, so that a diff can open at that edit.
    pub before_edit: Option<Prompts>,
    view: View,
    /// The view that the user last picked for terms, if they did.
    term_view: Option<View>,
    target: Target,
    full_text: bool,
    side_by_side: bool,
    /// Whether to go to the first changed prompt if this one turns out not to have changed.
    seeks_diff: bool,
    /// Whether `content` and the readers must be built again before they are used.
    is_stale: bool,
    content: content::Content,
    reader: Reader,
    page: Option<Reader>,
}

impl PromptPane {
    pub fn go(&mut self, motion: Motion) {
        self.seeks_diff = false;
        self.page.as_mut().unwrap_or(&mut self.reader).go(motion);
    }

    pub fn shows_term(&self) -> bool {
        matches!(self.view, View::TermPrompt | View::TermSource)
    }

    pub fn request(&self) -> Option<&Draft> {
        match &self.view {
            View::Draft(draft) => Some(draft),
            _ => None,
        }
    }
}

impl Workbench {
    /// Shows the tree's current row: a module's prompt, or a component's source.
    pub fn show_row(&mut self) {
        let row = self.modules.current();
        let view = match row.item {
            Item::Shelf(Shelf::Skipped) => View::Skipped,
            _ if row.component.is_some() => View::Source,
            _ if self.prompt.view == View::Page => View::Page,
            _ => View::Prompt,
        };
        self.aim_at(&row.item.module());
        self.show(view);
    }

    pub fn show_term(&mut self) {
        let view = self.prompt.term_view.clone().unwrap_or(View::TermPrompt);
        if self.terms.current().is_some() && view != View::Prompt {
            self.show(view);
        } else if self.prompt.view != View::Prompt {
            self.aim_at(&self.modules.current().item.module());
            self.show(View::Prompt);
        }
    }

    pub fn show_draft(&mut self, draft: Draft) {
        self.show(View::Draft(draft));
    }

    pub fn show_page(&mut self) {
        self.aim_at(&self.modules.current().item.module());
        self.show(View::Page);
    }

    /// After an edit: the current module's diff or, if it has none, the first one that there is.
    pub fn show_diff(&mut self) {
        if let Some(Draft::Reply(_)) = self.prompt.request() {
            return self.refresh_prompt();
        }
        self.show_diff_of(&self.modules.current().item.module());
    }

    pub fn show_diff_of(&mut self, module: &ModulePath) {
        self.prompt.full_text = false;
        self.aim_at(module);
        self.show(View::Prompt);
        self.prompt.seeks_diff = true;
    }

    /// The diff of a module that uses the term, the current one if it does. If the user is reading
    /// term prompts, or no module uses it, that of the term's own prompt.
    pub fn show_diff_for_term(&mut self, identifier: &str) {
        match self.module_using(identifier) {
            Some(module) if self.prompt.term_view != Some(View::TermPrompt) => self.show_diff_of(&module),
            _ => self.show_term_diff(),
        }
    }

    pub fn module_using(&self, identifier: &str) -> Option<ModulePath> {
        let placement = self.workspace.prompts().placement();
        let users = glossary::components_using(self.workspace.analysis(), identifier);
        let homes = || users.iter().filter_map(|component| placement.home(*component)).map(|home| &home.path);
        let current = self.modules.current().item.module();
        homes().find(|home| home.is_within(&current)).or_else(|| homes().next()).cloned()
    }

    /// Builds the old sides of a diff that is likely to be wanted, while the user is in a dialog.
    pub fn prepare_diff_of(&mut self, module: &ModulePath) {
        let Some(id) = self.first_prompt_of(module) else { return };
        let sides = [self.changes.baseline.clone(), self.workspace.prompts().clone()];
        self.jobs.quietly(move || Ok(sides.map(|prompts| prompts.build(&id))), |_, _| Ok(()));
    }

    pub fn show_term_diff(&mut self) {
        self.prompt.full_text = false;
        self.show(if self.terms.current().is_some() { View::TermPrompt } else { View::Prompt });
    }

    /// Once the comparison is in, leaves an unchanged prompt for a changed one: of this module if it can.
    pub fn find_diff(&mut self) {
        self.build_prompt();
        if !std::mem::take(&mut self.prompt.seeks_diff) || self.prompt.content.is_changed() {
            return;
        }
        let changes = self.changes.settled();
        let module = self.prompt.target.new.as_ref().map(|id| &id.module);
        let of_module =
            changes.changes.iter().find(|change| change.new.as_ref().map(|id| &id.module) == module);
        if let Some(change) = of_module.or(changes.changes.first()) {
            self.prompt.target = Target { old: change.old.clone(), new: change.new.clone() };
            self.show(View::Prompt);
        }
    }

    fn aim_at(&mut self, module: &ModulePath) {
        self.aim(self.first_prompt_of(module));
    }

    /// A module's first changed prompt, or its first.
    fn first_prompt_of(&self, module: &ModulePath) -> Option<PromptId> {
        let ids = self.workspace.prompts().of_module(module);
        let changed = |id: &&PromptId| {
            self.changes.comparison.changes.iter().any(|change| change.new.as_ref() == Some(id))
        };
        ids.iter().find(changed).or(ids.first()).cloned()
    }

    fn aim(&mut self, new: Option<PromptId>) {
        let old = new
            .as_ref()
            .and_then(|id| prompt::counterpart(&self.changes.baseline, self.workspace.prompts(), id));
        self.prompt.target = Target { old, new };
    }

    fn show(&mut self, view: View) {
        (self.prompt.view, self.prompt.seeks_diff) = (view, false);
        self.refresh_prompt();
    }

    /// The views on offer for what is chosen, in the order that `t` goes through them.
    fn views(&self) -> Vec<View> {
        if self.terms.current().is_some()
            && (self.focus == Pane::Glossary
                || self.prompt.shows_term()
                || self.focus == Pane::Prompt && self.prompt.term_view.is_some())
        {
            vec![View::TermPrompt, View::Prompt, View::TermSource]
        } else if self.modules.current().component.is_some() {
            vec![View::Source, View::Prompt]
        } else {
            vec![View::Prompt, View::Page]
        }
    }

    pub fn next_view(&mut self) {
        let views = self.views();
        let next = views.iter().position(|view| *view == self.prompt.view).map_or(0, |index| index + 1);
        let view = views[next % views.len()].clone();
        if views.contains(&View::TermPrompt) {
            self.prompt.term_view = Some(view.clone());
        }
        self.show(view);
    }

    pub fn toggle_diff(&mut self) {
        if self.prompt.content.text().is_none() {
            self.prompt.full_text = false;
            return self.show(View::Prompt);
        }
        self.prompt.full_text ^= true;
        self.refresh_prompt();
        if !self.prompt.content.is_changed() {
            self.say(format!(
                "This prompt has not changed. {} goes to one that has.",
                self.keymap.label(Action::NextChanged)
            ));
        }
    }

    pub fn toggle_side_by_side(&mut self) {
        (self.prompt.side_by_side, self.prompt.full_text) = (!self.prompt.side_by_side, false);
        self.refresh_prompt();
        self.say(match self.prompt.side_by_side {
            true => format!(
                "Diffs are side by side. {} gives the pane the whole screen.",
                self.keymap.label(Action::Zoom)
            ),
            false => "Diffs are unified.".to_owned(),
        });
    }

    pub fn next_change(&mut self, forward: bool) {
        let is_change = self.prompt.query.is_empty() && self.prompt.content.text().is_some();
        let (noun, stops) =
            (if is_change { "change" } else { "match" }, self.prompt.reader.document.stops.len());
        match self.prompt.reader.jump(forward) {
            Some(number) => self.say(format!("At {noun} {number} of {stops}.")),
            None => self.say(format!("No {} {noun} here.", if forward { "later" } else { "earlier" })),
        }
    }

    pub fn next_changed_prompt(&mut self, forward: bool) -> Result<()> {
        let comparison = self.changes.settled();
        let targets: Vec<_> = comparison
            .changes
            .iter()
            .map(|change| Target { old: change.old.clone(), new: change.new.clone() })
            .collect();
        ensure!(!targets.is_empty(), "No prompt has changed.");
        let shown = targets
            .iter()
            .position(|target| *target == self.prompt.target && self.prompt.view == View::Prompt);
        let index = match (shown, forward) {
            (Some(index), true) => (index + 1) % targets.len(),
            (None, true) => 0,
            (index, false) => (index.unwrap_or(0) + targets.len() - 1) % targets.len(),
        };
        if let Some(id) = targets[index].new.as_ref().filter(|_| self.focus != Pane::Glossary) {
            self.modules.select(&self.workspace, &Item::Module(id.module.clone()));
            self.narrow_terms();
        }
        self.prompt.target = targets[index].clone();
        self.show(View::Prompt);
        self.say(format!("Changed prompt {} of {}.", index + 1, targets.len()));
        Ok(())
    }

    /// Goes through the parts of a large module, or the batches of a request.
    pub fn next_part(&mut self, forward: bool) {
        if let View::Draft(Draft::Stage { batch, new, .. }) = &mut self.prompt.view {
            *batch = if forward { (*batch + 1).min(new.len() - 1) } else { batch.saturating_sub(1) };
            return self.refresh_prompt();
        }
        let Some(shown) = self.prompt.target.new.clone().filter(|_| self.prompt.view == View::Prompt) else {
            return;
        };
        let ids = self.workspace.prompts().of_module(&shown.module);
        let next = ids
            .iter()
            .position(|id| *id == shown)
            .and_then(|index| index.checked_add_signed(if forward { 1 } else { -1 }));
        if let Some(id) = next.and_then(|index| ids.get(index)) {
            self.aim(Some(id.clone()));
            self.show(View::Prompt);
        }
    }

    pub fn copy_prompt(&mut self) -> Result<()> {
        let text = self.prompt.content.text().context("There is no prompt on show to copy.")?.to_owned();
        self.say(format!("Sent {} to the terminal's clipboard.", counted(text.lines().count(), "line")));
        self.request = Some(Request::Copy(text));
        Ok(())
    }

    /// Whether the action has something to work on in this pane.
    pub fn prompt_allows(&self, action: Action) -> bool {
        match action {
            Action::ToggleDiff | Action::SideBySide => self.prompt.content.is_changed(),
            Action::NextChange => self.prompt.reader.document.stops.len() > 1,
            Action::NextChanged => !self.changes.comparison.changes.is_empty(),
            Action::Copy => self.prompt.content.text().is_some(),
            Action::Unpin => self.changes.pinned.is_some(),
            _ => true,
        }
    }
}
