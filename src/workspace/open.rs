//! Opening: flags, session and projection meet once, here.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::mining::LazyMiner;
use super::{OpenOptions, Workspace, guess_options};
use crate::analysis::{self, Analysis};
use crate::files::UserFolder;
use crate::glossary::Glossary;
use crate::grouping::{self, ModuleTree};
use crate::progress::Progress;
use crate::projection::Projection;
use crate::prompt::Prompts;
use crate::session::{History, Session, Settings};

/// The analysis alone, with the session's filters but no tree or glossary.
pub fn analyse(options: &OpenOptions, progress: &Progress) -> Result<Analysis> {
    read_source(&options.path, &options.settings_over(&Settings::default())?, options, progress)
}

pub(super) fn read_source(
    root: &Path,
    settings: &Settings,
    options: &OpenOptions,
    progress: &Progress,
) -> Result<Analysis> {
    let wanted = analysis::Options {
        include: settings.include.clone(),
        exclude: settings.exclude.clone(),
        keep_generated: settings.keep_generated,
        mask: settings.mask.clone(),
        encoding: settings.encoding.as_deref().map(str::parse).transpose().map_err(anyhow::Error::msg)?,
        cache: UserFolder::Cache.path().filter(|_| !options.no_cache),
    };
    analysis::analyse(root, &wanted, progress)
}

impl Workspace {
    pub fn open(options: &OpenOptions, progress: &Progress) -> Result<Self> {
        let mut session = Session::default();
        session.settings = Arc::new(options.settings_over(&session.settings)?);
        if let Some(name) = &options.projection {
            session.projection = Some(Arc::new(Projection::find(name, &options.path)?));
        }
        let projection = session.projection.clone().unwrap_or_default();
        let tree = match (&options.load_grouping, &projection.saved_grouping) {
            (Some(path), _) => Some(ModuleTree::read(path)?),
            (None, Some(tree)) => Some(ModuleTree::parse(Path::new(&projection.name), &tree.to_string())?),
            (None, None) => None,
        };
        let glossary = options.load_glossary.as_ref().or(projection.glossary_path.as_ref());
        let glossary = glossary.map(|path| Glossary::read(path)).transpose()?;

        let analysis = Arc::new(read_source(&options.path, &session.settings, options, progress)?);
        session.settings_mut().project = analysis.name();
        let miner = LazyMiner::default();
        session.glossary = glossary.unwrap_or_else(|| miner.get(&analysis, &session).glossary());
        session.tree = tree.unwrap_or_else(|| {
            let all: Vec<_> = analysis.indices().collect();
            grouping::first_guess(&analysis, &all, &miner.get(&analysis, &session), &guess_options(&session))
        });
        Ok(Self {
            options: Arc::new(options.clone()),
            name: "default".to_owned(),
            folder: analysis.root.join(".codebrief").join("default"),
            saved: session.clone(),
            prompts: Prompts::new(analysis, session),
            history: History::default(),
            miner,
            reviewer: Arc::default(),
        })
    }
}
