//! A session's prompts as files, with a manifest.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::location::Location;
use super::{OpenOptions, Workspace};
use crate::base::files::{FileNames, OutputFolder, pretty_json};
use crate::base::progress::Progress;
use crate::glossary::Format;
use crate::prompt::{PromptId, PromptKind};
use crate::session::store;

const PROMPTS: &str = "prompts/";
/// How many prompts are held as text at once.
const AT_ONCE: usize = 256;

/// `manifest.json`. It holds no time and no absolute path, so a rerun anywhere gives the same bytes.
#[derive(Debug, Serialize)]
pub struct Manifest {
    session: String,
    project: String,
    projection: Option<String>,
    pub total_tokens: usize,
    /// Children before their parents.
    pub prompts: Vec<PromptFile>,
}

#[derive(Debug, Serialize)]
pub struct PromptFile {
    name: String,
    kind: PromptKind,
    file: String,
    tokens: usize,
    /// Of the file, as `b3sum` prints it.
    hash: String,
}

pub struct Written {
    pub manifest: Manifest,
    /// Why files that should have been written were not.
    pub refusals: Vec<String>,
    pub warnings: Vec<String>,
}

impl Workspace {
    /// Writes the prompts, the tree, the glossary and the manifest, and removes our own files of
    /// prompts that are gone. With `force` it overwrites files that are not ours.
    pub(super) fn write_prompts(&self, folder: &Path, force: bool, progress: &Progress) -> Result<Written> {
        let mut output = OutputFolder::open_for(&self.analysis().root, folder, force)?;
        let files = prompt_files(self.prompts.ids());
        // Removed first: where case is ignored, a gone file and a new one may be one.
        let current: HashSet<_> = files.iter().map(|(_, file)| file.as_str()).collect();
        let edited = output.remove(|name| name.starts_with(PROMPTS) && !current.contains(name))?;

        progress.start(format!("Writing the prompts of {}", self.session_name()), files.len());
        let (mut prompts, mut refusals) = (Vec::new(), Vec::new());
        for some in files.chunks(AT_ONCE) {
            let built = some
                .par_iter()
                .filter_map(|(id, file)| self.prompt_file(id, file))
                .inspect(|_| progress.step());
            let (entries, texts): (Vec<_>, Vec<_>) = built.unzip();
            refusals.extend(
                output.write_all(&entries.iter().map(|entry| &entry.file).zip(texts).collect::<Vec<_>>())?,
            );
            prompts.extend(entries);
        }
        let session = self.session();
        let manifest = Manifest {
            session: self.session_name().to_owned(),
            project: session.settings.project.clone(),
            projection: session.projection.as_ref().map(|projection| projection.name.clone()),
            total_tokens: prompts.iter().map(|prompt| prompt.tokens).sum(),
            prompts,
        };
        refusals.extend(output.write_all(&[
            (store::TREE, session.tree.unwrapped().to_json()),
            (store::GLOSSARY, self.prompts.outgoing_glossary().write(Format::Json)),
            ("manifest.json", pretty_json(&manifest)),
        ])?);
        let kept = edited
            .iter()
            .map(|path| format!("{} stays, since it was edited; its prompt is gone", path.display()));
        Ok(Written {
            manifest,
            refusals: refusals.iter().map(ToString::to_string).collect(),
            warnings: kept.chain(self.prompts.warnings()).collect(),
        })
    }

    fn prompt_file(&self, id: &PromptId, file: &str) -> Option<(PromptFile, String)> {
        let prompt = self.prompts.build(id)?;
        let text = prompt.text();
        let hash = blake3::hash(text.as_bytes()).to_string();
        let (name, kind, tokens) = (prompt.name.clone(), prompt.kind, prompt.tokens);
        Some((PromptFile { name, kind, file: file.to_owned(), tokens, hash }, text))
    }
}

fn prompt_files(ids: Vec<PromptId>) -> Vec<(PromptId, String)> {
    let mut names = FileNames::default();
    let overview = names.claim("overview");
    let name = |id: PromptId| {
        let stem = if id.module.is_root() && id.part.is_none() {
            overview.clone()
        } else {
            names.claim(&id.to_string())
        };
        (id, format!("{PROMPTS}{stem}.md"))
    };
    ids.into_iter().map(name).collect()
}

/// The output folder's name for each of these sessions, which is its own unless another has it too.
/// `None` stands for a session that was named before, and an error for one that cannot be found.
pub fn output_names(sessions: &[OpenOptions]) -> Vec<Result<Option<String>>> {
    let located: Vec<_> = sessions.iter().map(Location::of).collect();
    let mut seen = HashSet::new();
    let is_first: Vec<_> =
        located.iter().map(|found| found.as_ref().is_ok_and(|at| seen.insert(at.folder.clone()))).collect();
    let distinct =
        located.iter().zip(&is_first).filter_map(|(found, &first)| found.as_ref().ok().filter(|_| first));
    let mut names = distinct_names(&distinct.map(candidate_names).collect::<Vec<_>>()).into_iter();
    located
        .into_iter()
        .zip(is_first)
        .map(|(found, first)| found.map(|_| first.then(|| names.next()).flatten()))
        .collect()
}

/// The saved name of the repository comes before that of its folder, so that a clone agrees.
fn candidate_names(location: &Location) -> [String; 3] {
    let folder = location.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let project = store::settings_of(&location.folder).map_or(folder.clone(), |settings| settings.project);
    let in_front = |repository: String| {
        let plain = repository.replace(|c: char| !c.is_alphanumeric() && !"._ ".contains(c), "-");
        format!("{}-{}", plain.trim_start_matches('.'), location.name)
    };
    [location.name.clone(), in_front(project), in_front(folder)]
}

/// For each, its first candidate that no other has at that rank; failing that, a numbered one.
fn distinct_names(candidates: &[[String; 3]]) -> Vec<String> {
    let mut taken = HashSet::new();
    let choose = |own: &[String; 3]| {
        let sharers = |rank: usize| {
            candidates.iter().filter(move |other| other[rank].to_lowercase() == own[rank].to_lowercase())
        };
        let best = &own[(0..own.len()).find(|&rank| sharers(rank).count() == 1).unwrap_or(1)];
        let mut names = std::iter::once(best.clone()).chain((2..).map(|number| format!("{best}-{number}")));
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    candidates.iter().map(choose).collect()
}
