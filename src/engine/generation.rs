//! From the session as it stands to a wiki.

use std::path::Path;

use anyhow::Result;

use super::{Stage, Workspace};
use crate::base::progress::Progress;
use crate::grouping::ModulePath;
use crate::model::batch::Results;
use crate::model::{Client, ModelError, Usage};
use crate::wiki::{self, Audit, Estimate, GenerateOptions, Report, Source};

impl Workspace {
    /// What `generate` would ask of a model. Builds every prompt, so it belongs off the screen's thread.
    pub(super) fn estimate(&self, options: &GenerateOptions) -> Result<Estimate> {
        let mut estimate = wiki::estimate(self.prompts(), &self.completed(options))?;
        if options.generate_glossary {
            for prompt in self.stage_prompts(&Stage::Glossary) {
                estimate.usage += Usage::of_call(prompt.tokens, Estimate::REPLY_TOKENS);
            }
        }
        Ok(estimate)
    }

    /// Writes the pages that are not current. A drafted glossary goes into the wiki alone, and
    /// the session stays as it is.
    pub(super) fn generate(
        &self,
        options: &GenerateOptions,
        client: &Client,
        progress: &Progress,
    ) -> Result<Report> {
        let mut drafted = self.clone();
        let (mut failures, mut notes) = (Vec::new(), Vec::new());
        if options.generate_glossary && self.session().glossary.entries().any(|entry| !entry.is_reviewed()) {
            match self.propose(&Stage::Glossary, client, progress) {
                Ok(proposal) => {
                    (failures, notes) =
                        proposal.notes.iter().cloned().partition(|note| proposal.failures.contains(note));
                    drafted.apply_proposal(proposal)?;
                }
                Err(error) => match error.downcast_ref() {
                    Some(ModelError::Cancelled) => return Err(error),
                    Some(ModelError::Stopped(reason)) => {
                        return Ok(Report::stopped(options.folder(self.session()), reason));
                    }
                    _ => failures.push(format!("every glossary batch failed: {error}")),
                },
            }
        }
        let mut report =
            wiki::write(drafted.prompts(), &drafted.completed(options), Source::Model(client), progress)?;
        report.failures.splice(0..0, failures);
        report.warnings.extend(notes);
        Ok(report)
    }

    /// The stale pages and the findings of the wiki in `folder`.
    pub(super) fn audit_wiki(&self, folder: &Path) -> Result<Audit> {
        wiki::audit(
            self.prompts(),
            &self.completed(&GenerateOptions { output: folder.into(), ..Default::default() }),
        )
    }

    /// `options` with what only the workspace knows.
    pub(super) fn completed(&self, options: &GenerateOptions) -> GenerateOptions {
        let is_kept = self.is_on_disk() || self.options.load_glossary.is_some();
        let is_edited = !self.saved.glossary.differences(&self.session().glossary).is_empty();
        GenerateOptions { glossary_is_guessed: !is_kept && !is_edited, ..options.clone() }
    }

    /// A module's page as the last run wrote it.
    pub(super) fn page(&self, options: &GenerateOptions, module: &ModulePath) -> Option<String> {
        wiki::page(self.prompts(), options, module)
    }
}

/// Whether the session asks for module pages, which are all that needs a model.
pub fn has_pages(workspace: &Workspace) -> bool {
    wiki::has_pages(workspace.session())
}

/// Writes the pages that `results` answer, and lists the requests of the next round.
pub fn batch_round(
    workspace: &Workspace,
    options: &GenerateOptions,
    results: &Results,
    progress: &Progress,
) -> Result<Report> {
    wiki::write(workspace.prompts(), &workspace.completed(options), Source::Batch(results), progress)
}

/// Writes all of the wiki that the facts alone give.
pub fn without_model(
    workspace: &Workspace,
    options: &GenerateOptions,
    progress: &Progress,
) -> Result<Report> {
    wiki::write_without_model(workspace.prompts(), &workspace.completed(options), progress)
}

/// Switches the source's repository to a new branch, and gives its name.
pub fn create_branch(workspace: &Workspace) -> Result<String> {
    wiki::create_branch(&workspace.analysis().root)
}
