//! The prompt pane: a module's prompt or its diff and, as the other panes choose, a term's prompt,
//! source code, a written page or a request for the model.

mod brief;
mod content;
pub mod diff;
mod source;
mod start;
mod view;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::actions::{Action, Pane};
use super::awaited::Awaited;
use super::effect::{Effect, Request};
use super::shared::Shared;
use super::widgets::{Motion, Reader};
use crate::base::text::counted;
use crate::engine::{Brief, Item, ModulePath, Prompt, PromptId, Shelf, Snapshot, Stage, Subject, query};
pub use brief::Occasion;

/// What the rest of the workbench can ask this pane to show.
pub enum Show {
    /// The tree's chosen row: a module's prompt, or a component's source.
    Row,
    /// The glossary's chosen term.
    Term,
    Page,
    /// A file, at a line.
    Line(String, u32),
    Draft(Draft),
    /// The chosen module's diff or, if it has none, the first one that there is.
    Diff,
    DiffOf(ModulePath),
    /// The diff of a module that uses the term, the chosen one if it does. If the user is reading
    /// term prompts, or no module uses it, that of the term's own prompt.
    DiffForTerm(String),
    /// The diff of the chosen term's own prompt.
    TermDiff,
}

/// A request for the model, on show before it is sent.
#[derive(Clone, Debug, PartialEq)]
pub enum Draft {
    /// Its prompts in the baseline and now, and the batch on show.
    Stage { stage: Stage, old: Arc<[Prompt]>, new: Arc<[Prompt]>, batch: usize },
    /// The next message of a thread, which is not yet typed.
    Reply(Subject),
}

#[derive(Clone, Debug, Default, PartialEq)]
enum View {
    #[default]
    Prompt,
    /// The prompt, with the page that was written from it.
    Page,
    /// What the system is, and what to do next.
    Start,
    Brief,
    /// The line behind a fact.
    Line(String, u32),
    Source,
    TermPrompt,
    TermSource,
    Skipped,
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
    filter: String,
    /// The state before the last edit, so that a diff can open at that edit.
    before_edit: Option<Snapshot>,
    view: View,
    /// The view from which a fact was followed.
    followed_from: View,
    /// The view that the user last picked for terms, if they did.
    term_view: Option<View>,
    /// The view that the user last picked for modules.
    module_view: View,
    target: Target,
    full_text: bool,
    side_by_side: bool,
    /// Whether to go to the first changed prompt if this one turns out not to have changed.
    seeks_diff: bool,
    /// While this is lacking, `content` and the readers are outdated.
    pub building: Awaited<content::Built>,
    content: content::Content,
    reader: Reader,
    page: Option<Reader>,
    briefs: brief::Briefs,
}

impl PromptPane {
    pub fn update(&mut self, action: Action, shared: &Shared) -> Result<Effect> {
        Ok(match action {
            Action::ToggleDiff => self.toggle_diff(shared),
            Action::SideBySide => self.toggle_side_by_side(shared),
            Action::NextChange | Action::PreviousChange => self.next_change(action == Action::NextChange),
            Action::NextChanged | Action::PreviousChanged => match shared.changes.wait_to(action) {
                Some(waiting) => waiting,
                None => self.next_changed_prompt(shared, action == Action::NextChanged)?,
            },
            Action::NextTab => self.next_view(shared),
            Action::Right | Action::Left => self.next_part(shared, action == Action::Right),
            Action::Send if self.view == View::Brief => match self.wait_for_brief(action, shared) {
                Some(waiting) => waiting,
                None => self.briefs.follow(self.reader.chosen().unwrap_or(0))?,
            },
            Action::Send if self.shows_term() => super::terms::choose_fact(shared)?,
            Action::Back if matches!(self.view, View::Line(..)) => {
                self.set_view(self.followed_from.clone());
                Effect::Nothing
            }
            Action::Copy => {
                let text = self.content.text().context("There is no prompt on show to copy.")?;
                let said =
                    format!("Sent {} to the terminal's clipboard.", counted(text.lines().count(), "line"));
                Effect::Say(said).and(Effect::Request(Request::Copy(text.to_owned())))
            }
            _ => Effect::Nothing,
        })
    }

    /// The actions that matter most now, for the footer.
    pub fn offers(&self, shared: &Shared) -> Vec<Action> {
        let (is_changed, document) = (self.content.is_changed(), &self.reader.document);
        let offers = [
            (Action::Send, self.request().is_some() || self.shows_term() || !document.choices.is_empty()),
            (Action::Back, matches!(self.view, View::Line(..))),
            (Action::Right, document.is_unwrapped),
            (Action::NextTab, self.views(shared).contains(&self.view)),
            (Action::NextChange, document.stops.len() > 1),
            (Action::NextChanged, self.view == View::Prompt && !shared.changes.comparison.changes.is_empty()),
            (Action::ToggleDiff, is_changed),
            (Action::Unpin, shared.changes.pinned.is_some()),
            (Action::Zoom, true),
            (Action::Filter, true),
            (Action::Copy, self.content.text().is_some()),
        ];
        offers.into_iter().filter_map(|(action, matters)| matters.then_some(action)).collect()
    }

    /// Takes in what has been built, and gives the jobs that make what the view on show still lacks.
    pub fn ask(&mut self, shared: &Shared) -> Effect {
        if let Some(built) = self.building.take() {
            self.leave_bookmark();
            // Every prompt starts alike, so one opens where it starts to be its own.
            self.reader = Reader::new(built.document).opening_at(&["<GLOSSARY>", "# User"]);
            self.reader.open_at(self.briefs.bookmark);
            (self.content, self.page) = (built.content, built.page.map(Reader::new));
        }
        let building = self.building.ask(|| {
            let order = content::Order {
                view: self.view.clone(),
                target: self.target.clone(),
                before_edit: self.before_edit.clone(),
                full_text: self.full_text,
                side_by_side: self.side_by_side,
                filter: self.filter.clone(),
                briefs: self.briefs.clone(),
            };
            let shared = shared.clone();
            move || order.build(&shared)
        });
        building.and(if self.view == View::Brief { self.briefs.ask(shared) } else { Effect::Nothing })
    }

    /// While the brief on show is not made yet, a job that holds the keys until it is, and then does `action`.
    pub fn wait_for_brief(&self, action: Action, shared: &Shared) -> Option<Effect> {
        self.briefs.wait_to(action, shared).filter(|_| self.view == View::Brief)
    }

    pub fn receive_brief(&mut self, occasion: Occasion, brief: Brief) {
        if self.view == View::Brief {
            self.leave_bookmark();
            self.refresh();
        }
        self.briefs.receive(occasion, brief);
    }

    /// Notes the place in a brief whose reader is about to be replaced.
    fn leave_bookmark(&mut self) {
        if let Some(bookmark) = std::mem::take(&mut self.reader).bookmark() {
            self.briefs.bookmark = bookmark;
        }
    }

    pub fn go(&mut self, motion: Motion) -> Effect {
        self.seeks_diff = false;
        self.page.as_mut().unwrap_or(&mut self.reader).go(motion);
        Effect::Nothing
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn set_filter(&mut self, filter: String) -> Effect {
        self.filter = filter;
        self.refresh();
        Effect::Nothing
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

    /// What a message to the model would be about: the term, if the user is looking at one, or else the tree.
    pub fn subject(&self, shared: &Shared) -> Subject {
        match (self.request(), &shared.term) {
            (Some(Draft::Reply(subject)), _) => subject.clone(),
            (_, Some(term)) if shared.focus == Pane::Glossary || self.shows_term() => {
                Subject::Term(term.identifier.clone())
            }
            _ => Subject::Tree,
        }
    }

    pub fn show(&mut self, what: Show, shared: &Shared) {
        let chosen = shared.row.item.module();
        match what {
            Show::Row => {
                let view = match shared.row.item {
                    Item::Shelf(Shelf::Skipped) => View::Skipped,
                    _ if shared.row.component.is_some() => View::Source,
                    _ if chosen.is_root() => View::Start,
                    _ => self.module_view.clone(),
                };
                self.show_module(shared, &chosen, view);
            }
            Show::Term => match self.term_view.clone().unwrap_or(View::TermPrompt) {
                view if shared.term.is_some() && view != View::Prompt => self.set_view(view),
                _ if self.view != View::Prompt => self.show_module(shared, &chosen, View::Prompt),
                _ => {}
            },
            Show::Page => {
                self.module_view = View::Page;
                self.show_module(shared, &chosen, View::Page);
            }
            Show::Line(path, line) => {
                if !matches!(self.view, View::Line(..)) {
                    self.followed_from = self.view.clone();
                }
                self.set_view(View::Line(path, line));
            }
            Show::Draft(draft) => self.set_view(View::Draft(draft)),
            Show::Diff if matches!(self.request(), Some(Draft::Reply(_))) => self.refresh(),
            // The brief is worded with the glossary, so it shows an edit itself.
            Show::Diff | Show::DiffForTerm(_) if self.module_view == View::Brief => {
                self.set_view(View::Brief)
            }
            Show::Diff => self.show(Show::DiffOf(chosen), shared),
            Show::DiffOf(module) => {
                self.show_module(shared, &module, View::Prompt);
                (self.full_text, self.seeks_diff) = (false, true);
            }
            Show::DiffForTerm(identifier) => {
                let module = shared.query(query::ModuleUsing(&identifier, &chosen));
                let module = module.filter(|_| self.term_view != Some(View::TermPrompt));
                self.show(module.map_or(Show::TermDiff, Show::DiffOf), shared);
            }
            Show::TermDiff => {
                self.full_text = false;
                self.set_view(if shared.term.is_some() { View::TermPrompt } else { View::Prompt });
            }
        }
    }

    /// Follows an edit that was made to `before`.
    pub fn catch_up(&mut self, before: Snapshot, shared: &Shared) {
        self.before_edit = Some(before);
        self.briefs.note_edit();
        self.show(Show::Diff, shared);
    }

    /// Once the comparison is in, leaves an unchanged prompt for a changed one: of this module if it can.
    pub fn find_diff(&mut self, shared: &Shared) {
        let changes = shared.changes.comparison.by_weight();
        let is_changed = changes.iter().any(|change| change.new.is_some() && change.new == self.target.new);
        if !std::mem::take(&mut self.seeks_diff) || is_changed {
            return;
        }
        let module = self.target.new.as_ref().map(|id| &id.module);
        let of_module = changes.iter().find(|change| change.new.as_ref().map(|id| &id.module) == module);
        if let Some(change) = of_module.or(changes.first()) {
            self.target = Target { old: change.old.clone(), new: change.new.clone() };
            self.set_view(View::Prompt);
        }
    }

    /// Has the content built again when it is next drawn or read, so an edit that aims the pane
    /// twice pays once.
    pub fn refresh(&mut self) {
        self.building.refresh();
    }

    fn show_module(&mut self, shared: &Shared, module: &ModulePath, view: View) {
        self.aim(shared, shared.changes.first_prompt_of(&shared.workspace, module));
        self.set_view(view);
    }

    fn aim(&mut self, shared: &Shared, new: Option<PromptId>) {
        let old = new.as_ref().and_then(|id| shared.query(query::FormerPrompt(&shared.changes.baseline, id)));
        self.target = Target { old, new };
    }

    fn set_view(&mut self, view: View) {
        (self.view, self.seeks_diff) = (view, false);
        self.refresh();
    }

    /// The views on offer for what is chosen, in the order that `t` goes through them.
    fn views(&self, shared: &Shared) -> Vec<View> {
        let reads_terms = shared.focus == Pane::Prompt && self.term_view.is_some();
        if shared.term.is_some() && (shared.focus == Pane::Glossary || self.shows_term() || reads_terms) {
            vec![View::TermPrompt, View::Prompt, View::TermSource]
        } else if shared.row.component.is_some() {
            vec![View::Source, View::Prompt]
        } else if shared.row.item.module().is_root() {
            vec![View::Start, View::Prompt, View::Brief, View::Page]
        } else {
            vec![View::Prompt, View::Brief, View::Page]
        }
    }

    fn next_view(&mut self, shared: &Shared) -> Effect {
        let views = self.views(shared);
        let next = views.iter().position(|view| *view == self.view).map_or(0, |index| index + 1);
        let view = views[next % views.len()].clone();
        if views.contains(&View::TermPrompt) {
            self.term_view = Some(view.clone());
        } else if views.contains(&View::Brief) {
            self.module_view = if view == View::Start { View::Prompt } else { view.clone() };
        }
        self.set_view(view);
        Effect::Nothing
    }

    fn toggle_diff(&mut self, shared: &Shared) -> Effect {
        if self.content.text().is_none() {
            (self.full_text, self.module_view) = (false, View::Prompt);
            self.set_view(View::Prompt);
            return Effect::Nothing;
        }
        self.full_text ^= true;
        self.refresh();
        if self.content.is_changed() {
            return Effect::Nothing;
        }
        Effect::Say(format!(
            "This prompt has not changed. {} goes to one that has.",
            shared.key(Action::NextChanged)
        ))
    }

    fn toggle_side_by_side(&mut self, shared: &Shared) -> Effect {
        (self.side_by_side, self.full_text) = (!self.side_by_side, false);
        self.refresh();
        Effect::Say(match self.side_by_side {
            true => format!(
                "Diffs are side by side. {} gives the pane the whole screen.",
                shared.key(Action::Zoom)
            ),
            false => "Diffs are unified.".to_owned(),
        })
    }

    fn next_change(&mut self, forward: bool) -> Effect {
        let noun = if self.filter.is_empty() && self.content.text().is_some() { "change" } else { "match" };
        Effect::Say(match self.reader.jump(forward) {
            Some(number) => format!("At {noun} {number} of {}.", self.reader.document.stops.len()),
            None => format!("No {} {noun} here.", if forward { "later" } else { "earlier" }),
        })
    }

    fn next_changed_prompt(&mut self, shared: &Shared, forward: bool) -> Result<Effect> {
        let changes = shared.changes.comparison.by_weight().into_iter();
        let targets: Vec<_> = changes.map(|it| Target { old: it.old.clone(), new: it.new.clone() }).collect();
        ensure!(!targets.is_empty(), "No prompt has changed.");
        let shown = targets.iter().position(|target| *target == self.target && self.view == View::Prompt);
        let index = match (shown, forward) {
            (Some(index), true) => (index + 1) % targets.len(),
            (None, true) => 0,
            (index, false) => (index.unwrap_or(0) + targets.len() - 1) % targets.len(),
        };
        self.target = targets[index].clone();
        self.set_view(View::Prompt);
        let followed = self.target.new.as_ref().filter(|_| shared.focus != Pane::Glossary);
        let follow =
            followed.map_or(Effect::Nothing, |id| Effect::KeepUpWith(Item::Module(id.module.clone())));
        Ok(follow.and(Effect::Say(format!("Changed prompt {} of {}.", index + 1, targets.len()))))
    }

    /// Goes through the parts of a large module, or the batches of a request.
    fn next_part(&mut self, shared: &Shared, forward: bool) -> Effect {
        if self.reader.document.is_unwrapped {
            self.reader.scroll_sideways(forward);
        } else if let View::Draft(Draft::Stage { batch, new, .. }) = &mut self.view {
            *batch = if forward { (*batch + 1).min(new.len() - 1) } else { batch.saturating_sub(1) };
            self.refresh();
        } else if let Some(shown) = self.target.new.as_ref().filter(|_| self.view == View::Prompt) {
            let ids = shared.query(query::PromptsOf(&shown.module));
            let position = ids.iter().position(|id| id == shown);
            let next = position.and_then(|index| index.checked_add_signed(if forward { 1 } else { -1 }));
            if let Some(id) = next.and_then(|index| ids.get(index)) {
                self.aim(shared, Some(id.clone()));
                self.set_view(View::Prompt);
            }
        }
        Effect::Nothing
    }
}
