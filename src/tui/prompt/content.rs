//! What each view of the prompt pane holds.

use anyhow::{Context, Result};
use ratatui::text::Line;

use super::{Draft, Target, View, brief, diff, source, start};
use crate::engine::{Prompt, Snapshot, query};
use crate::tui::actions::Action;
use crate::tui::shared::Shared;
use crate::tui::widgets::Document;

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

/// What the pane is to show. Another thread builds it.
pub struct Order {
    pub(super) view: View,
    pub(super) target: Target,
    /// The state before the last edit, so that a diff can open at that edit.
    pub before_edit: Option<Snapshot>,
    pub full_text: bool,
    pub side_by_side: bool,
    pub filter: String,
    pub briefs: brief::Briefs,
}

#[derive(Default)]
pub struct Built {
    pub content: Content,
    pub document: Document,
    /// What was written from the prompt, if that is on show too.
    pub page: Option<Document>,
}

impl Order {
    pub fn build(&self, shared: &Shared) -> Built {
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
        Built { content, document, page: (self.view == View::Page).then(|| self.written_page(shared)) }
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
        let (old, new) = rayon::join(old, new);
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
