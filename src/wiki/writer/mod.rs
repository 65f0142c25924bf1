//! Walks the tree, children before parents, with every branch going at its own pace.

mod answers;
mod page_writer;
mod publishing;
mod repair;
mod standing;

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use futures_util::future::{LocalBoxFuture, join_all};
use tokio::sync::Semaphore;

use super::checks::Checker;
use super::git::Checkout;
use super::job::PromptVariants;
use super::page_file::Footer;
use super::{GenerateOptions, Report};
use crate::base::files::{FileError, OutputFolder, Ownership};
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::facts::ComponentIndex;
use crate::grouping::{Module, ModulePath};
use crate::model::batch::Results;
use crate::model::{self, Client, ModelError};
use crate::prompt::{PromptId, Prompts};
use page_writer::PageWriter;

/// Where answers come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Model(&'a Client),
    /// What these do not answer goes into the report's requests.
    Batch(&'a Results),
    /// Like a batch, but any model's pages are current, and its own are current for any model.
    Agent(&'a Results),
    /// A dry run.
    Nothing,
}

/// A module's page, with those below it.
#[derive(Debug)]
pub struct Page {
    pub module: ModulePath,
    pub file: String,
    /// `None` if this run could not bring it up to date.
    pub text: Option<String>,
    /// The module's components that no curated module below it has, sorted.
    pub own: Vec<ComponentIndex>,
    pub footer: Footer,
    pub children: Vec<Self>,
    /// The sub-modules that the model made of it.
    pub delegated: Vec<Arc<Module>>,
}

/// One run. Its tasks share one thread, so no borrow may be held across an `await`.
pub struct Writer<'a> {
    prompts: &'a Prompts,
    options: &'a GenerateOptions,
    source: Source<'a>,
    progress: &'a Progress,
    /// Another model's answers are not current. With none named, anyone's are.
    model: Option<String>,
    /// The modules whose recorded answers and cached replies are passed over.
    rewritten: Vec<ModulePath>,
    folder: RefCell<OutputFolder>,
    report: RefCell<Report>,
    /// Bounds the modules whose prompts are in memory.
    permits: Semaphore,
    server_lacks_tools: Cell<bool>,
    /// The fingerprints of the prompts that this run has met. A result whose `custom_id` holds none
    /// of them is outdated.
    batch_ids: RefCell<Vec<String>>,
    checker: Checker<'a>,
    /// The files of the curated tree's pages.
    page_files: BTreeSet<String>,
    checkout: OnceCell<Checkout>,
}

impl Page {
    /// Parents before their children.
    pub fn with_descendants(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::with_descendants)).collect()
    }
}

impl<'a> Writer<'a> {
    pub fn new(
        prompts: &'a Prompts,
        options: &'a GenerateOptions,
        source: Source<'a>,
        progress: &'a Progress,
    ) -> Result<Self> {
        let model = match source {
            Source::Model(client) => Some(client.model().to_owned()),
            Source::Batch(_) | Source::Nothing => options.model.resolved()?.model_name(),
            Source::Agent(_) => None,
        };
        let folder = options.folder(prompts.session());
        Ok(Self { model, ..Self::in_folder(prompts, options, folder, source, progress)? })
    }

    /// A dry run over the wiki in `folder`, whichever model wrote it.
    pub fn auditing(
        prompts: &'a Prompts,
        options: &'a GenerateOptions,
        folder: PathBuf,
        progress: &'a Progress,
    ) -> Result<Self> {
        Self::in_folder(prompts, options, folder, Source::Nothing, progress)
    }

    fn in_folder(
        prompts: &'a Prompts,
        options: &'a GenerateOptions,
        folder: PathBuf,
        source: Source<'a>,
        progress: &'a Progress,
    ) -> Result<Self> {
        let permits = if let Source::Model(client) = source { client.concurrency() } else { 1 };
        Ok(Self {
            prompts,
            options,
            source,
            progress,
            model: None,
            rewritten: options.rewrite.modules(prompts)?,
            folder: OutputFolder::open_for(&prompts.analysis().root, &folder, options.force)?.into(),
            report: Report { folder, ..Report::default() }.into(),
            permits: Semaphore::new(permits),
            server_lacks_tools: Cell::default(),
            batch_ids: RefCell::default(),
            checker: Checker::new(prompts),
            page_files: prompts.ids().iter().map(|id| prompts.page_file(&id.module)).collect(),
            checkout: OnceCell::new(),
        })
    }

    /// The overview with all pages below it, unless the projection asks for no pages.
    pub fn run(&self) -> Result<Option<Page>> {
        if !super::has_pages(self.prompts.session()) {
            return Ok(None);
        }
        let pages = self.prompts.ids().iter().filter(|id| id.part.is_none()).count();
        ensure!(pages > 0, "the module tree holds no code to write about. --place-new puts the code into it");
        self.progress.start("Writing pages", pages);
        let variants = PromptVariants::new(self.prompts);
        let work = self.page(&variants, ModulePath::root());
        let overview = match self.source {
            Source::Model(client) => client.wait(self.progress, work),
            Source::Batch(_) | Source::Agent(_) | Source::Nothing => model::wait(self.progress, work),
        }?;
        ensure!(!self.progress.is_cancelled(), ModelError::Cancelled);
        Ok(Some(overview))
    }

    pub fn model_name(&self) -> Option<String> {
        match self.source {
            Source::Batch(results) => self.model.clone().or(results.model.clone()),
            Source::Model(_) | Source::Agent(_) | Source::Nothing => self.model.clone(),
        }
    }

    pub fn folder(&self) -> RefMut<'_, OutputFolder> {
        self.folder.borrow_mut()
    }

    pub fn finish(self) -> (OutputFolder, Report) {
        let mut report = self.report.into_inner();
        if self.server_lacks_tools.get() {
            report
                .warnings
                .push("the server takes no tools, so the prompts were sent as with --no-tools".into());
        }
        if let Source::Batch(results) = self.source {
            let met: rustc_hash::FxHashSet<_> = self.batch_ids.into_inner().into_iter().collect();
            let is_met = |id: &str| {
                let id = id.trim_end_matches("-short").trim_end_matches(repair::ID_SUFFIX);
                id.rsplit('-').next().is_some_and(|fingerprint| met.contains(fingerprint))
            };
            let outdated = results.replies.keys().filter(|id| !is_met(id)).count();
            if outdated > 0 {
                let results = counted(outdated, "result");
                report.warnings.push(format!("ignored {results} whose prompt is outdated or unknown"));
            }
        }
        // Pages end in whatever order the server answers.
        report.stale.sort();
        report.failures.sort();
        report.warnings.sort();
        report.requests.sort_by(|(one, _), (other, _)| one.cmp(other));
        (self.folder.into_inner(), report)
    }

    fn page<'b>(&'b self, variants: &'b PromptVariants, module: ModulePath) -> LocalBoxFuture<'b, Page> {
        Box::pin(async move {
            let children = self.children(variants, &module).await;
            let page = PageWriter::new(self, variants.clone(), module, children).write().await;
            if !self.prompts.of_module(&page.module).is_empty() {
                self.progress.step();
            }
            page
        })
    }

    async fn children(&self, variants: &PromptVariants, module: &ModulePath) -> Vec<Page> {
        let inputs = variants.shown.inputs(&PromptId::page(module.clone()));
        join_all(inputs.into_iter().filter(|id| id.part.is_none()).map(|id| self.page(variants, id.module)))
            .await
    }

    /// A sub-module that the model made is rewritten with the module that it came from.
    fn rewrites(&self, module: &ModulePath) -> bool {
        let mut curated = module.clone();
        while !curated.is_root() && self.prompts.session().tree.get(&curated).is_none() {
            curated = curated.parent();
        }
        self.rewritten.binary_search(&curated).is_ok()
    }

    fn report(&self) -> RefMut<'_, Report> {
        self.report.borrow_mut()
    }

    /// Writes a file unless we last wrote this very text. A hand's edit of it stays, and is a failure
    /// only once there is new text to replace it with. A disk that fails stops the run.
    fn save(&self, name: &str, text: &str) -> Result<(), FileError> {
        if matches!(self.source, Source::Nothing) {
            return Ok(());
        }
        let mut folder = self.folder();
        match folder.ownership(name) {
            Ownership::Ours if folder.wrote(name, text) => return Ok(()),
            Ownership::Edited if folder.wrote(name, text) && !self.options.force => {
                self.warn_of_edit(name);
                return Ok(());
            }
            _ => {}
        }
        let refusals = folder.write_all(&[(name, text)]).inspect_err(|error| self.stop(error.to_string()))?;
        refusals.into_iter().next().map_or(Ok(()), Err)
    }

    fn warn_of_edit(&self, name: &str) {
        self.report().warnings.push(format!("{name} was edited by hand, and is kept; --force overwrites it"));
    }

    fn checkout(&self) -> &Checkout {
        self.checkout.get_or_init(|| Checkout::of(&self.prompts.analysis().root, &self.report().folder))
    }

    fn stop(&self, reason: String) {
        self.report().stopped.get_or_insert(reason);
    }
}
