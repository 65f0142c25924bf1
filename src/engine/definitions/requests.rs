//! Request files: a term's prompt with no source code.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::options_of;
use crate::base::files::{self, FileError};
use crate::base::text::mask::Masker;
use crate::engine::location::Location;
use crate::engine::saving::Disk;
use crate::engine::{OpenOptions, Workspace};
use crate::glossary::definitions::{Linter, Rulebook, TermContext};
use crate::projection::{DefinitionOptions, Projection};
use crate::prompt::term::{TERM_BUDGET, TermPrompt, TermWriter};
use crate::prompt::{self, Templates};

/// What a request file may hold beside the term's context.
#[derive(Serialize, Deserialize)]
struct Choices {
    /// As in a projection.
    #[serde(skip_serializing_if = "Option::is_none")]
    definitions: Option<DefinitionOptions>,
}

#[derive(Serialize)]
struct RequestFile {
    #[serde(flatten)]
    context: TermContext,
    #[serde(flatten)]
    choices: Choices,
}

impl Workspace {
    /// The text of a request file that gives this term's prompt.
    pub(in crate::engine) fn term_request(&self, identifier: &str) -> Result<String> {
        let context = self.term_context(self.session(), identifier)?;
        let definitions = Some(options_of(self.session())).filter(|own| *own != DefinitionOptions::default());
        Ok(files::pretty_json(&RequestFile { context, choices: Choices { definitions } }))
    }
}

/// The prompt for a request file. The folder in `options` lends its rules, its templates and its
/// session's projection, but its code is not read.
pub fn request_prompt(file: &Path, options: &OpenOptions, rules: Option<&Path>) -> Result<TermPrompt> {
    let text = files::read_text(file)?;
    let context: TermContext = files::parse_json(file, &text)?;
    if context.term.trim().is_empty() {
        return Err(FileError::new(file, "it names no term", "Add \"term\" (or \"begrip\").").into());
    }
    let choices: Choices = files::parse_json(file, &text)?;

    let location = Location::of(options)?;
    let saved = Disk::open(&location, options.fresh)?.stored.map(|stored| stored.session);
    let named = options.projection.as_ref().map(|name| Projection::find(name, &location.root)).transpose()?;
    let of_session = saved.as_ref().map(options_of);
    let definitions = named.map(|projection| projection.definitions).or(choices.definitions).or(of_session);
    let rulebook = Rulebook::find(&definitions.unwrap_or_default(), &location.root, rules)?;
    let saved_mask = saved.iter().flat_map(|session| &session.settings.mask);
    let mask: Vec<_> = saved_mask.chain(&options.mask).cloned().collect();
    Masker::new(&mask)?;
    let (overrides, unreadable) = match saved.filter(|_| !options.load_templates) {
        Some(session) => ((*session.templates).clone(), Vec::new()),
        None => prompt::user_templates(&location.root),
    };
    let templates = Templates::new(&overrides, &mask);
    let mut built = TermWriter { rulebook: &rulebook, templates: &templates }.prompt(&context, TERM_BUDGET);
    built
        .warnings
        .extend([Linter::new(rulebook.into(), &[]).warnings, unreadable, templates.faults()].concat());
    Ok(built)
}
