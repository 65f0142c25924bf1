//! What all prompts of a session share: the projection's slots and files, and the budgets.

use std::sync::OnceLock;

use serde::Serialize;
use serde_json::json;

use super::outline::Outline;
use super::supplementary::Supplements;
use super::{PromptKind, Templates};
use crate::facts::Analysis;
use crate::session::Session;

/// The most that one prompt holds of each thing, in tokens unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Code and child pages.
    pub code: usize,
    /// Declarations from elsewhere.
    pub borrowed: usize,
    /// Supplementary files.
    pub files: usize,
    /// The README in the overview, and likewise the entry points.
    pub introduction: usize,
    /// Glossary entries, by count.
    pub terms: usize,
}

impl Budget {
    const MAX_TERMS: usize = 200;

    pub fn of(session: &Session) -> Self {
        let code = session.settings.max_token_per_module;
        Self {
            code,
            borrowed: (code / 6).max(300),
            files: code.max(36_000),
            introduction: (code / 10).max(300),
            terms: Self::MAX_TERMS,
        }
    }

    /// For a model with a small context: everything shrinks with the code.
    pub fn shrunk_to(self, code: usize) -> Self {
        let code = code.clamp(1, self.code);
        Self {
            code,
            borrowed: code / 8,
            files: code / 4,
            introduction: code / 10,
            terms: self.terms.min(code / 100),
        }
    }
}

/// The projection and the settings, compiled to one string for each slot of a system message.
/// All but `framework_context` come from templates, and so are safe to print as they are.
#[derive(Debug, Serialize)]
pub struct Slots {
    pub code_context: String,
    pub framework_context: String,
    pub objectives: String,
    pub instructions: String,
}

pub struct Frame {
    /// For a page that is written from code, or from the notes on its parts.
    pub for_code: Slots,
    /// For a page that is written from other pages alone.
    for_pages: Slots,
    for_notes: Slots,
    supplements: OnceLock<Supplements>,
}

impl Frame {
    pub fn new(session: &Session, templates: &Templates) -> Self {
        let (projection, settings) = (session.projection.as_deref(), &session.settings);
        let provenance = projection.and_then(|projection| projection.code_provenance.as_ref());
        let code_context = provenance.map(|provenance| {
            let conventions: Vec<_> = provenance.naming_conventions.iter().collect();
            templates
                .render("code_context.jinja", &json!({"provenance": provenance, "conventions": conventions}))
        });
        let slots = |task: &str| {
            let mut projection = projection.cloned();
            if let Some(projection) = projection.as_mut().filter(|_| task != "pages") {
                projection.doc_objectives.splice(0..0, projection.code_objectives.clone());
            }
            let orders = json!({
                "task": task,
                "projection": projection,
                "doc_type": settings.doc_type,
                "focus": settings.focus,
                "instructions": settings.instructions.replace("\r\n", "\n"),
                "language": settings.language,
            });
            let instructions =
                ["instructions.jinja", "language.jinja"].map(|it| templates.render(it, &orders));
            Slots {
                code_context: code_context.clone().unwrap_or_default(),
                framework_context: projection.map(|it| it.framework_context).unwrap_or_default(),
                objectives: templates.render("objectives.jinja", &orders),
                instructions: instructions.join("\n").trim().to_owned(),
            }
        };
        Self {
            for_code: slots("code"),
            for_pages: slots("pages"),
            for_notes: slots("notes"),
            supplements: OnceLock::new(),
        }
    }

    pub fn slots_for(&self, outline: &Outline) -> &Slots {
        match outline.kind {
            PromptKind::Part => &self.for_notes,
            _ if outline.excerpts.is_empty() && outline.parts.is_empty() => &self.for_pages,
            _ => &self.for_code,
        }
    }

    /// Whether two sessions give the same frame.
    pub fn is_shared(one: &Session, other: &Session) -> bool {
        let (ours, theirs) = (&one.settings, &other.settings);
        one.projection == other.projection
            && Templates::is_shared(one, other)
            && ours.project == theirs.project
            && ours.doc_type == theirs.doc_type
            && ours.language == theirs.language
            && ours.focus == theirs.focus
            && ours.instructions == theirs.instructions
    }

    pub fn supplements(&self, analysis: &Analysis, session: &Session) -> &Supplements {
        let patterns = session.projection.as_ref().map(|it| it.supplementary_file_patterns.as_slice());
        self.supplements.get_or_init(|| Supplements::find(analysis, patterns.unwrap_or_default()))
    }
}
