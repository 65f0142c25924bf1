//! Writes the wiki leaf first, checks its pages, and builds the viewer.
//!
//! The [`writer`] walks the tree and gets each prompt answered: from the [`record`] of an earlier
//! run, from a batch's results, or in a [`conversation`] with a model. The [`site`] then adds all
//! that needs no model, such as the [`briefs`], and builds the [`viewer`]. [`checks`] compares what a
//! page says with the facts.

mod anchors;
mod audit;
mod basis;
mod briefs;
mod checks;
mod citation;
mod conversation;
mod git;
mod job;
mod llms_txt;
mod markdown;
mod mermaid;
mod metadata;
mod page_file;
mod record;
mod report;
mod rewrite;
mod sentences;
mod site;
mod stores;
mod tools;
mod viewer;
mod writer;

use std::path::PathBuf;

use anyhow::Result;

pub use audit::{Audit, audit};
pub use git::create_branch;
pub use report::{Estimate, Report};
pub use rewrite::Rewrite;
pub use writer::Source;

use crate::base::files::{FileNames, OutputFolder, Ownership};
use crate::base::progress::Progress;
use crate::grouping::ModulePath;
use crate::model::ModelOptions;
use crate::model::batch::Results;
use crate::projection::Artifact;
use crate::prompt::Prompts;
use crate::session::Session;
use writer::Writer;

const CUT_OFF_NOTICE: &str = "> **Incomplete:** the model's reply was cut off here, at the length limit.";

#[derive(Clone, Debug)]
pub struct GenerateOptions {
    pub output: PathBuf,
    /// Overwrite files that we did not write, and pages edited by hand.
    pub force: bool,
    pub github_pages: bool,
    /// Leave the source code out of the viewer.
    pub no_source: bool,
    /// Take a reply that hit the length limit as the page, with a notice.
    pub keep_cut_off: bool,
    /// Send a page that fails its checks back to the model once.
    pub repair: bool,
    /// The engine sets this where no session and no file holds the glossary.
    pub glossary_is_guessed: bool,
    pub rewrite: Rewrite,
    /// Have the model draft the glossary first.
    pub generate_glossary: bool,
    /// Names the model and the prices where there is no client: in estimates and batch rounds. Its
    /// `no_cache` also turns off the cache of diagrams.
    pub model: ModelOptions,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self {
            output: "docs".into(),
            force: false,
            github_pages: false,
            no_source: false,
            keep_cut_off: false,
            repair: true,
            glossary_is_guessed: false,
            rewrite: Rewrite::Named(Vec::new()),
            generate_glossary: false,
            model: ModelOptions::default(),
        }
    }
}

impl GenerateOptions {
    /// The output folder itself, or the projection's own folder in it.
    pub fn folder(&self, session: &Session) -> PathBuf {
        match &session.projection {
            Some(projection) => self.output.join(FileNames::default().claim(&projection.name)),
            None => self.output.clone(),
        }
    }
}

/// Whether the session asks for module pages, which are all that needs a model.
pub fn has_pages(session: &Session) -> bool {
    session.projection.as_ref().is_none_or(|it| it.output_artifacts.contains(&Artifact::Documentation))
}

/// Writes what is not current. Pages that are done stay on disk whatever happens to the rest.
pub fn write(
    prompts: &Prompts,
    options: &GenerateOptions,
    source: Source<'_>,
    progress: &Progress,
) -> Result<Report> {
    let writer = Writer::new(prompts, options, source, progress)?;
    // Finds out that the folder cannot be written before anything is paid for.
    writer.folder().write_all::<&str, &str>(&[])?;
    let overview = writer.run()?;
    let model = writer.model_name();
    let (mut folder, mut report) = writer.finish();
    site::Site::new(prompts, options, overview.as_ref(), &folder).publish(
        &mut folder,
        &mut report,
        model,
        progress,
    )?;
    Ok(report)
}

/// Writes the site from the facts. Pages that a model wrote into the folder earlier stay in it, and
/// those that are no longer current count as unwritten.
pub fn write_without_model(
    prompts: &Prompts,
    options: &GenerateOptions,
    progress: &Progress,
) -> Result<Report> {
    let mut report = Report { folder: options.folder(prompts.session()), ..Report::default() };
    let mut folder = OutputFolder::open_for(&prompts.analysis().root, &report.folder, options.force)?;
    if folder.names().any(|name| name.starts_with(record::FOLDER)) {
        let options = GenerateOptions { repair: false, ..options.clone() };
        return write(prompts, &options, Source::Batch(&Results::default()), progress);
    }
    progress.start("Reading the facts", 0);
    let site = site::Site::new(prompts, options, None, &folder);
    (report.written, report.current) = site.count_new_pages(&folder);
    site.publish(&mut folder, &mut report, None, progress)?;
    Ok(report)
}

/// What [`write`] would ask of a model. Contacts nothing and writes nothing.
pub fn estimate(prompts: &Prompts, options: &GenerateOptions) -> Result<Estimate> {
    let progress = Progress::default();
    let writer = Writer::new(prompts, options, Source::Nothing, &progress)?;
    writer.run()?;
    let (_, report) = writer.finish();
    let prices = options.model.resolved()?.prices();
    Ok(Estimate {
        usage: report.to_come,
        pages: report.unwritten,
        current: report.current,
        stale: report.stale,
        prices,
    })
}

/// A module's page as it is on disk, if we wrote one, without its links to the source.
pub fn page(prompts: &Prompts, options: &GenerateOptions, module: &ModulePath) -> Option<String> {
    let id = prompts.of_module(module).pop()?;
    let root = options.folder(prompts.session());
    read_ours(
        &OutputFolder::open_for(&prompts.analysis().root, &root, false).ok()?,
        &root,
        &prompts.page_file(&id.module),
    )
    .map(|file| page_file::without_links(&file))
}

/// The text of a file that we wrote, edited since or not.
fn read_ours(folder: &OutputFolder, root: &std::path::Path, name: &str) -> Option<String> {
    let is_ours = matches!(folder.ownership(name), Ownership::Ours | Ownership::Edited);
    is_ours.then(|| crate::base::files::read_text(&root.join(name)).ok())?
}
