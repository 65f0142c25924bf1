//! What tells one component's row from the others, and how it came to be in its module.

use crate::base::text::prose::first_sentence;
use crate::base::text::words::{is_word, pieces};
use crate::engine::Workspace;
use crate::facts::{Analysis, ComponentIndex, paths};
use crate::grouping::{Occurrence, Origin};

/// A component is told apart from this many of the others that have its name.
const COMPARED: usize = 32;
/// A shorter word in a name may be an abbreviation.
const SHORTEST_WORD: usize = 4;

#[derive(Clone, Debug)]
pub struct EntryDetails {
    pub origin: Option<Origin>,
    /// The first sentence of its comment.
    pub purpose: String,
    /// Whether its name says little without the purpose.
    pub is_cryptic: bool,
    /// Its kind or a folder, where other components have its name.
    pub distinction: Option<String>,
    /// The names of its other versions.
    pub versions: Vec<String>,
}

pub fn entry_details(workspace: &Workspace, entry: &Occurrence, component: ComponentIndex) -> EntryDetails {
    let (analysis, known) = (workspace.analysis(), &workspace.known);
    let declared = &analysis[component].declared;
    let has_word =
        pieces(&declared.name).any(|word| word.len() >= SHORTEST_WORD && is_word(&word.to_lowercase()));
    let versions =
        known.likeness(analysis).versions_of(component).iter().filter(|&&other| other != component);
    let path_or_name = |&other: &ComponentIndex| match &analysis[other].declared.name {
        name if *name == declared.name => analysis.file_of(other).path.clone(),
        name => name.to_string(),
    };
    EntryDetails {
        origin: workspace
            .session()
            .tree
            .get(&entry.module)
            .and_then(|module| module.origins.get(&entry.id).cloned()),
        purpose: first_sentence(declared.doc.lines().next().unwrap_or_default())
            .trim_end_matches('.')
            .to_owned(),
        is_cryptic: analysis.is_mainframe(component) || !has_word,
        distinction: distinction(analysis, component, known.namesakes(analysis, component)),
        versions: versions.map(path_or_name).collect(),
    }
}

/// Its kind if no namesake has that, or else the innermost part of its path that the fewest have.
fn distinction(
    analysis: &Analysis,
    component: ComponentIndex,
    namesakes: &[ComponentIndex],
) -> Option<String> {
    let others = || namesakes.iter().copied().filter(|&other| other != component).take(COMPARED);
    others().next()?;
    let (kind, path) = (analysis[component].declared.kind, &analysis.file_of(component).path);
    if others().all(|other| analysis[other].declared.kind != kind) {
        return Some(kind.as_str().replace('_', " "));
    }
    let sharing = |name: &&str| {
        others().filter(|&other| analysis.file_of(other).path.split('/').any(|part| part == *name)).count()
    };
    let folders = paths::folder(path).rsplit('/').filter(|name| !name.is_empty());
    let name = folders.chain([paths::name(path)]).min_by_key(sharing)?;
    Some(if name == paths::name(path) { name.to_owned() } else { format!("{name}/") })
}

/// The number of placements that nobody has confirmed.
pub fn unconfirmed_count(workspace: &Workspace) -> usize {
    let origins =
        workspace.prompts().placement().modules.iter().flat_map(|placed| placed.module.origins.values());
    origins.filter(|origin| **origin != Origin::ByHand).count()
}
