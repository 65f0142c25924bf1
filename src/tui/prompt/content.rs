//! What each view of the prompt pane holds.

use std::{panic, thread};

use anyhow::{Context, Result};
use ratatui::text::Line;

use super::{Draft, PromptPane, View, brief, diff, source, start};
use crate::engine::{Prompt, query};
use crate::tui::actions::Action;
use crate::tui::shared::Shared;
use crate::tui::widgets::{Document, Reader};

#[derive(Default)]
pub struct Content {
    pub heading: &'static str,
    pub subject: String,
    /// For the bottom edge.
    pub facts: Vec<String>,
    /// How many prompts ← and → go through.
    pub siblings: usize,
    pub body: Body,
}

pub enum Body {
    /// A prompt in the baseline and now. The text of one that is absent is empty.
    Prompt {
        old: String,
        new: String,
    },
    Document(Document),
}

impl Default for Body {
    fn default() -> Self {
        Self::Document(Document::default())
    }
}

impl Content {
    pub fn document(heading: &'static str, subject: impl Into<String>, document: Document) -> Self {
        Self { heading, subject: subject.into(), body: Body::Document(document), ..Self::default() }
    }

    pub fn prompt(
        heading: &'static str,
        subject: String,
        old: Option<&Prompt>,
        new: Option<&Prompt>,
    ) -> Self {
        let [old_tokens, tokens] = [old, new].map(|prompt| prompt.map_or(0, |prompt| prompt.tokens as i64));
        let delta =
            if tokens == old_tokens { String::new() } else { format!(" ({:+})", tokens - old_tokens) };
        let [old, new] = [old, new].map(|prompt| prompt.map(Prompt::text).unwrap_or_default());
        Self {
            heading,
            subject,
            facts: vec![format!("{tokens} tokens{delta}")],
            siblings: 1,
            body: Body::Prompt { old, new },
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.body {
            Body::Prompt { new, .. } => Some(new),
            Body::Document(_) => None,
        }
    }

    pub fn is_changed(&self) -> bool {
        matches!(&self.body, Body::Prompt { old, new } if old != new)
    }
}

impl PromptPane {
    /// Builds the content, if it is stale.
    pub(super) fn build(&mut self, shared: &Shared) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        self.leave_bookmark();
        let theme = &shared.theme;
        let mut content = self.content(shared).unwrap_or_else(|error| {
            let mut document = Document::default();
            document.paragraph(&format!("{error:#}"), theme.muted);
            Content::document("Prompt", "", document)
        });
        let mut document = match &mut content.body {
            Body::Document(document) => std::mem::take(document),
            Body::Prompt { old, new } if old == new || self.full_text => diff::full_text(theme, old, new),
            Body::Prompt { old, new } => {
                let before = || self.text_before_edit(shared).unwrap_or_default();
                diff::diff(theme, old, new, before, self.side_by_side)
            }
        };
        if !self.filter.is_empty() {
            document.search(&self.filter, theme.matched);
        }
        self.page = (self.view == View::Page).then(|| Reader::new(self.written_page(shared)));
        // Every prompt starts alike, so one opens where it starts to be its own.
        self.reader = Reader::new(document).opening_at(&["<GLOSSARY>", "# User"]);
        self.reader.open_at(self.briefs.bookmark);
        self.content = content;
    }

    fn text_before_edit(&self, shared: &Shared) -> Option<String> {
        let before = self.before_edit.as_ref().filter(|_| self.view == View::Prompt)?;
        Some(shared.query(query::PromptIn(before, self.target.new.as_ref()?))?.text())
    }

    fn content(&self, shared: &Shared) -> Result<Content> {
        match &self.view {
            View::Prompt | View::Page => self.module_prompt(shared),
            View::Source => {
                Ok(source::of_component(shared, shared.row.component.context("It has no code.")?))
            }
            View::Start => Ok(start::content(shared)),
            View::Brief => Ok(self.briefs.content(shared)),
            View::Line(path, line) => Ok(brief::source_at(shared, path, *line)),
            View::TermPrompt => term_prompt(shared),
            View::TermSource => Ok(source::of_term(shared, shared.chosen_term()?)),
            View::Skipped => Ok(source::skipped_files(shared)),
            View::Draft(draft) => request(shared, draft),
        }
    }

    fn module_prompt(&self, shared: &Shared) -> Result<Content> {
        let (target, workspace) = (&self.target, &shared.workspace);
        let id = target.new.as_ref().or(target.old.as_ref());
        let id = id.context("This module has no code in scope, so it has no prompt.")?;
        let (baseline, now) = (&shared.changes.baseline, &workspace.query(query::Now));
        let old = || target.old.as_ref().and_then(|id| workspace.query(query::PromptIn(baseline, id)));
        let new = || target.new.as_ref().and_then(|id| workspace.query(query::PromptIn(now, id)));
        // A thread of its own, since the pool may be busy with a comparison.
        let (old, new) = thread::scope(|scope| {
            let (old, new) = (scope.spawn(old), new());
            (old.join().unwrap_or_else(|fault| panic::resume_unwind(fault)), new)
        });
        let siblings = workspace.query(query::PromptsOf(&id.module)).len();
        let name = if id.module.is_root() { "Overview" } else { id.module.name() };
        let subject = id.part.map_or_else(|| name.to_owned(), |part| format!("{name}, part {part}"));
        Ok(Content { siblings, ..Content::prompt("Prompt", subject, old.as_deref(), new.as_deref()) })
    }

    fn written_page(&self, shared: &Shared) -> Document {
        match self.target.new.as_ref().and_then(|id| shared.query(query::Page(&shared.wiki, &id.module))) {
            Some(page) => diff::full_text(&shared.theme, &page, &page),
            None => {
                let mut document = Document::default();
                let advice = format!("No page yet. {} writes the wiki.", shared.key(Action::Generate));
                document.push(Line::styled(advice, shared.theme.muted));
                document
            }
        }
    }
}

fn term_prompt(shared: &Shared) -> Result<Content> {
    let identifier = &shared.chosen_term()?.identifier;
    let new = shared.query(query::TermPromptIn(&shared.query(query::Now), identifier))?;
    let old =
        shared.query(query::TermPromptIn(&shared.changes.baseline, identifier)).ok().map(|old| old.prompt);
    let mut content = Content::prompt("Term prompt", identifier.clone(), old.as_ref(), Some(&new.prompt));
    content.facts.insert(0, format!("richness {:.2}, {}", new.richness, new.level.as_str()));
    Ok(content)
}

fn request(shared: &Shared, draft: &Draft) -> Result<Content> {
    let (old, new, siblings) = match draft {
        Draft::Stage { old, new, batch, .. } => (old.get(*batch).cloned(), new[*batch].clone(), new.len()),
        Draft::Reply(subject) => {
            let states = [&shared.changes.baseline, &shared.query(query::Now)];
            let [old, new] =
                states.map(|state| shared.query(query::NextRequestIn(state, subject, "(your message)")));
            (old.ok(), new?, 1)
        }
    };
    let mut content =
        Content::prompt("Request", new.name.clone(), Some(old.as_ref().unwrap_or(&new)), Some(&new));
    content.facts.insert(0, format!("{} sends", shared.key(Action::Send)));
    Ok(Content { siblings, ..content })
}
