//! Opening: flags, session and projection meet once, here.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::location::Location;
use super::mining::LazyMiner;
use super::reports::code::Code;
use super::saving::Disk;
use super::{OpenOptions, Workspace, guess_options, terms};
use crate::base::files::{Boundary, UserFolder, pretty_json};
use crate::base::progress::Progress;
use crate::base::text::{counted, tokens};
use crate::facts::Analysis;
use crate::glossary::Glossary;
use crate::grouping::{self, ModuleTree};
use crate::projection::Projection;
use crate::prompt::{self, Prompts};
use crate::readers;
use crate::session::{Baseline, History, Session, Settings, store};

const OTHER_CODE: &str =
    "this is not the same code that the session was saved for; --fresh starts again from a first guess";

/// The analysis alone, with the session's filters but no tree or glossary.
pub fn analyse(options: &OpenOptions, progress: &Progress) -> Result<Code> {
    let location = Location::of(options)?;
    let resumes = !options.fresh && store::exists(&location.folder);
    let saved = if resumes { store::settings_of(&location.folder)? } else { Settings::default() };
    let analysis = read_source(&location.root, &options.settings_over(&saved)?, options, progress)?;
    location.check_code(&analysis)?;
    super::corrections::require_matched(&analysis, |it| options.corrections.contains_key(it))?;
    Ok(Code(analysis))
}

pub(super) fn read_source(
    root: &Path,
    settings: &Settings,
    options: &OpenOptions,
    progress: &Progress,
) -> Result<Analysis> {
    readers::analyse(root, &analysis_options(settings, options)?, progress)
}

pub(super) fn analysis_options(settings: &Settings, options: &OpenOptions) -> Result<readers::Options> {
    Ok(readers::Options {
        include: settings.include.clone(),
        exclude: settings.exclude.clone(),
        keep_generated: settings.keep_generated,
        mask: settings.mask.clone(),
        encoding: settings.encoding.as_deref().map(str::parse).transpose().map_err(anyhow::Error::msg)?,
        corrections: settings.corrections.clone(),
        cache: UserFolder::Cache.path().filter(|_| !options.no_cache),
    })
}

impl Workspace {
    /// Resumes the session that `options` name, or makes a first guess. Writes nothing but the cache.
    pub fn open(options: &OpenOptions, progress: &Progress) -> Result<Self> {
        let location = Location::of(options)?;
        let boundary = Boundary::around(&location.root);
        options.named_files().try_for_each(|file| boundary.check_links(file))?;
        let disk = Disk::open(&location, options.fresh)?;
        let resumed = disk.stored.as_ref();
        let mut session = resumed.map(|stored| stored.session.clone()).unwrap_or_default();
        session.settings = Arc::new(options.settings_over(&session.settings)?);
        if let Some(name) = &options.projection {
            session.projection = Some(Arc::new(Projection::find(name, &location.root)?));
        }
        let mut warnings =
            take_templates(&mut session, &location.root, resumed.is_none() || options.load_templates);
        // Read before the code is, so that a broken file is reported at once.
        let given = Given::read(options, session.projection.as_deref().filter(|_| resumed.is_none()))?;

        let analysis = Arc::new(read_source(&location.root, &session.settings, options, progress)?);
        location.check_code(&analysis)?;
        super::corrections::require_matched(&analysis, |it| options.corrections.contains_key(it))?;
        let (miner, known) = (LazyMiner::default(), super::tree::Known::default());
        let (baseline, saved) = match resumed {
            Some(stored) => {
                let (baseline, saved) = stored.on(&analysis);
                session.tree = given.tree.unwrap_or_else(|| saved.tree.clone());
                session.glossary = given.glossary.unwrap_or_else(|| saved.glossary.clone());
                session.out_of_scope = saved.out_of_scope.clone();
                if stored.fingerprints.as_ref().is_some_and(|saved| saved.share_nothing_with(&analysis)) {
                    warnings.push(OTHER_CODE.to_owned());
                }
                warnings.extend(kept_tree_warning(options, &saved));
                if options.load_glossary.is_some() {
                    warnings.extend(lost_reviews_warning(&saved.glossary, &session.glossary));
                }
                (baseline, saved)
            }
            None => {
                session.settings_mut().project = analysis.name();
                given.or_guess(&mut session, &analysis, &miner, &known, progress);
                (Baseline::new(None, &analysis, &session), session.clone())
            }
        };
        let mut workspace = Self {
            options: Arc::new(options.clone()),
            recovery: location.recovery_files(),
            warnings: Arc::new(warnings),
            location,
            prompts: Prompts::new(analysis, session),
            saved,
            disk: Arc::new(disk),
            baseline: Arc::new(baseline),
            history: History::default(),
            revision: 0,
            asked: Arc::default(),
            miner,
            term_facts: Default::default(),
            known,
            just_placed: Arc::default(),
            definitions: Default::default(),
            reviewer: Arc::default(),
        };
        workspace.apply_edit_flags()?;
        Ok(workspace)
    }

    /// The flags that stand for edits.
    fn apply_edit_flags(&mut self) -> Result<()> {
        let known = &self.saved.settings.abbreviations;
        let mut imported = self.session().settings.abbreviations.clone();
        imported.retain(|short, long| known.get(short) != Some(long));
        if !imported.is_empty() {
            terms::import_abbreviations(self, &imported)?;
        }
        self.apply_patterns()?;
        if let Some(path) = self.options.merge_grouping.clone() {
            super::tree::merge_sheet(self, &path)?;
        }
        if self.options.place_new {
            self.place_new()?;
        }
        if let Some(path) = self.options.merge_glossary.clone() {
            self.merge_glossary(&path)?;
        }
        Ok(())
    }
}

/// A tree and a glossary that stand in for the first guess.
struct Given {
    tree: Option<ModuleTree>,
    glossary: Option<Glossary>,
}

impl Given {
    fn read(options: &OpenOptions, projection: Option<&Projection>) -> Result<Self> {
        let from_projection = || {
            let projection = projection?;
            let tree = ModuleTree::parse(
                Path::new("saved_grouping"),
                &pretty_json(projection.saved_grouping.as_ref()?),
            );
            let tree = tree.with_context(|| format!("projection {}", projection.name));
            // As in CodeWiki, an empty one asks for clustering.
            Some(tree).filter(|tree| !tree.as_ref().is_ok_and(|tree| tree.modules.is_empty()))
        };
        if let Some(path) = &options.load_grouping {
            let is_sheet = ["csv", "xlsx"]
                .iter()
                .any(|sheet| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(sheet)));
            anyhow::ensure!(
                !is_sheet,
                "{} is a sheet and not a tree. Take it in with --merge-grouping.",
                path.display()
            );
        }
        let tree = options.load_grouping.as_deref().map(ModuleTree::read).transpose()?;
        let glossary = options.load_glossary.as_ref().or_else(|| projection?.glossary_path.as_ref());
        Ok(Self {
            tree: tree.map(Ok).or_else(from_projection).transpose()?,
            glossary: glossary.map(|path| Glossary::read(path)).transpose()?,
        })
    }

    fn or_guess(
        self,
        session: &mut Session,
        analysis: &Arc<Analysis>,
        miner: &LazyMiner,
        known: &super::tree::Known,
        progress: &Progress,
    ) {
        progress.start("Guessing modules and terms", 0);
        let miner = (self.tree.is_none() || self.glossary.is_none()).then(|| miner.get(analysis, session));
        rayon::join(
            || miner.iter().for_each(|miner| miner.prepare()),
            || self.tree.is_none().then(|| known.likeness(analysis)),
        );
        // The grouping leaves a core idle, and a prompt is likely to follow.
        std::thread::spawn(tokens::prepare);
        let options = guess_options(session);
        let (tree, glossary) = rayon::join(
            || {
                self.tree.or_else(|| {
                    Some(grouping::guess_from(analysis, known.likeness(analysis), miner.as_ref()?, &options))
                })
            },
            || self.glossary.or_else(|| Some(miner.as_ref()?.glossary())),
        );
        (session.tree, session.glossary) = (tree.unwrap_or_default(), glossary.unwrap_or_default());
    }
}

/// A saved session keeps the templates that it carries unless `replace`, so that it gives the same
/// prompts on every machine. Returns warnings.
fn take_templates(session: &mut Session, root: &Path, replace: bool) -> Vec<String> {
    let (templates, mut warnings) = prompt::user_templates(root);
    if replace {
        session.templates = Arc::new(templates);
    } else if let Some(name) =
        templates.keys().find(|name| session.templates.get(*name) != templates.get(*name))
    {
        warnings.push(format!(
            "the saved session does not use your template {name}; --load-templates copies it in"
        ));
    }
    warnings
}

fn lost_reviews_warning(saved: &Glossary, loaded: &Glossary) -> Option<String> {
    let lost = saved.reviews_lost_to(loaded);
    let first = lost.first()?;
    Some(format!(
        "--load-glossary leaves out {} of the session, such as that of {first}; --merge-glossary keeps them",
        counted(lost.len(), "review")
    ))
}

/// Flags that shape only a first guess seem to be ignored once a tree is saved.
fn kept_tree_warning(options: &OpenOptions, saved: &Session) -> Option<String> {
    let finer = options.granularity.is_some_and(|granularity| granularity != saved.settings.granularity);
    let too_deep = |limit| saved.tree.walk().iter().any(|(path, _)| path.depth() > limit as usize);
    ((finer || options.max_depth.is_some_and(too_deep)) && options.load_grouping.is_none())
        .then(|| "the saved modules are kept as they are; add --fresh to group the code again".to_owned())
}
