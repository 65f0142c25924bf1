//! What each view of the prompt pane holds.

use std::{panic, thread};

use anyhow::{Context, Result};
use ratatui::text::Line;

use super::{View, diff};
use crate::prompt::Prompt;
use crate::tui::actions::Action;
use crate::tui::widgets::{Document, Reader};
use crate::tui::workbench::Workbench;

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

impl Workbench {
    /// Builds the pane's content again. Done when it is next drawn or read, so an edit that aims the
    /// pane twice pays once.
    pub fn refresh_prompt(&mut self) {
        self.prompt.is_stale = true;
    }

    pub fn build_prompt(&mut self) {
        if !std::mem::take(&mut self.prompt.is_stale) {
            return;
        }
        let mut content = self.content().unwrap_or_else(|error| {
            let mut document = Document::default();
            document.paragraph(&format!("{error:#}"), self.theme.muted);
            Content::document("Prompt", "", document)
        });
        let pane = &self.prompt;
        let mut document = match &mut content.body {
            Body::Document(document) => std::mem::take(document),
            Body::Prompt { old, new } if old == new || pane.full_text => {
                diff::full_text(&self.theme, old, new)
            }
            Body::Prompt { old, new } => diff::diff(
                &self.theme,
                old,
                new,
                || self.text_before_edit().unwrap_or_default(),
                pane.side_by_side,
            ),
        };
        if !pane.query.is_empty() {
            document.search(&pane.query, self.theme.matched);
        }
        self.prompt.page = (pane.view == View::Page).then(|| Reader::new(self.page()));
        // Every prompt starts alike, so one opens where it starts to be its own.
        let reader = Reader::new(document).opening_at(&["<GLOSSARY>", "# User"]);
        (self.prompt.content, self.prompt.reader) = (content, reader);
    }

    fn text_before_edit(&self) -> Option<String> {
        let before = self.prompt.before_edit.as_ref().filter(|_| self.prompt.view == View::Prompt)?;
        Some(before.build(self.prompt.target.new.as_ref()?)?.text())
    }

    fn content(&self) -> Result<Content> {
        match &self.prompt.view {
            View::Prompt | View::Page => self.module_prompt(),
            View::Source => {
                Ok(self.component_source(self.modules.current().component.context("It has no code.")?))
            }
            View::TermPrompt => self.term_prompt(),
            View::TermSource => Ok(self.term_source(&*self.current_term()?)),
            View::Skipped => Ok(Content::document("Skipped files", "", self.skipped_files())),
            View::Draft(draft) => {
                let (old, new, siblings) = self.draft_prompts(draft)?;
                let mut content = Content::prompt(
                    "Request",
                    new.name.clone(),
                    Some(old.as_ref().unwrap_or(&new)),
                    Some(&new),
                );
                content.facts.insert(0, format!("{} sends", self.keymap.label(Action::Send)));
                Ok(Content { siblings, ..content })
            }
        }
    }

    fn module_prompt(&self) -> Result<Content> {
        let (target, prompts) = (&self.prompt.target, self.workspace.prompts());
        let id = target
            .new
            .as_ref()
            .or(target.old.as_ref())
            .context("This module has no code in scope, so it has no prompt.")?;
        let baseline = &self.changes.baseline;
        let old = || target.old.as_ref().and_then(|id| baseline.build(id));
        let new = || target.new.as_ref().and_then(|id| prompts.build(id));
        // A thread of its own, since the pool may be busy with a comparison.
        let (old, new) = thread::scope(|scope| {
            let (old, new) = (scope.spawn(old), new());
            (old.join().unwrap_or_else(|fault| panic::resume_unwind(fault)), new)
        });
        let siblings = prompts.of_module(&id.module).len();
        let name = if id.module.is_root() { "Overview" } else { id.module.name() };
        let subject = id.part.map_or_else(|| name.to_owned(), |part| format!("{name}, part {part}"));
        Ok(Content { siblings, ..Content::prompt("Prompt", subject, old.as_deref(), new.as_deref()) })
    }

    fn term_prompt(&self) -> Result<Content> {
        let identifier = &self.current_term()?.identifier;
        let new = self.workspace.term_prompt(self.workspace.session(), identifier)?;
        let old = self.workspace.term_prompt(self.changes.baseline.session(), identifier).ok();
        let mut content = Content::prompt(
            "Term prompt",
            identifier.clone(),
            old.as_ref().map(|old| &old.prompt),
            Some(&new.prompt),
        );
        content.facts.insert(0, format!("richness {:.2}, {}", new.richness, new.level.as_str()));
        Ok(content)
    }

    fn page(&self) -> Document {
        let module = self.prompt.target.new.as_ref().map(|id| &id.module);
        match module.and_then(|module| self.workspace.page(&self.wiki, module)) {
            Some(page) => diff::full_text(&self.theme, &page, &page),
            None => {
                let mut document = Document::default();
                let advice = format!("No page yet. {} writes the wiki.", self.keymap.label(Action::Generate));
                document.push(Line::styled(advice, self.theme.muted));
                document
            }
        }
    }
}
