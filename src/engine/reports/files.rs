//! The tree, the glossary and the prompts as they are printed.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::base::text::printable;
use crate::engine::Workspace;
use crate::glossary::{Entry, Format, Glossary};
use crate::grouping::{self, ModulePath};
use crate::prompt::{Pages, Prompt, PromptId};

#[derive(Clone, Copy)]
pub enum TreeFormat {
    Json,
    /// With the ids of CodeWiki 1.
    DottedJson,
    Outline,
    Mermaid,
}

pub fn tree(workspace: &Workspace, format: TreeFormat) -> String {
    let (analysis, session, placement) =
        (workspace.analysis(), workspace.session(), || workspace.prompts().placement());
    match format {
        TreeFormat::Json => session.tree.unwrapped().to_json(),
        TreeFormat::DottedJson => session.tree.dotted(analysis).to_json(),
        TreeFormat::Outline => {
            let mut text = grouping::outline(analysis, placement(), session.settings.max_token_per_module);
            let is_first_guess = !workspace.is_on_disk() && workspace.options.load_grouping.is_none();
            let maps = if is_first_guess { crate::engine::tree::other_maps(workspace) } else { Vec::new() };
            if !maps.is_empty() {
                text += "\nOther maps, which `other-maps` offers in the workbench:\n";
            }
            text.extend(
                maps.iter()
                    .map(|map| printable(&format!("- {}: {}\n", map.title(), map.names())).into_owned()),
            );
            text
        }
        TreeFormat::Mermaid => grouping::mermaid(&session.settings.project, placement()),
    }
}

/// The module that a user means by a path or, where it is unique, a bare name.
pub fn find_module(workspace: &Workspace, name: &str) -> Result<ModulePath> {
    workspace.session().tree.find(name)
}

#[derive(Clone, Copy)]
pub enum GlossaryPart {
    AsItIs,
    /// What a person has accepted or edited.
    Reviewed,
    /// With a proposal for every other name in the code.
    WithPlumbing,
}

fn part_of_glossary(workspace: &Workspace, part: GlossaryPart) -> Glossary {
    let mut glossary = workspace.session().glossary.clone();
    match part {
        GlossaryPart::AsItIs => {}
        GlossaryPart::Reviewed => {
            let reviewed = glossary.entries().filter(|entry| entry.is_reviewed());
            return reviewed.map(|entry| Entry::clone(entry)).collect();
        }
        GlossaryPart::WithPlumbing => {
            let miner = workspace.miner();
            glossary.add_missing(&miner.glossary());
            for entry in miner.plumbing() {
                if !glossary.contains(&entry.identifier) {
                    glossary.put(entry);
                }
            }
        }
    }
    glossary
}

pub fn glossary(workspace: &Workspace, format: Format, part: GlossaryPart) -> String {
    part_of_glossary(workspace, part).write(format)
}

pub fn glossary_workbook(workspace: &Workspace, part: GlossaryPart) -> Result<Vec<u8>> {
    part_of_glossary(workspace, part).to_xlsx()
}

/// In the format that the file's extension names.
pub fn write_glossary(workspace: &Workspace, file: &Path, part: GlossaryPart) -> Result<()> {
    workspace.save_glossary(file, &part_of_glossary(workspace, part))
}

/// The prompts of the module that `name` means, or else the one prompt of that name. With no name,
/// all prompts, children before their parents.
pub fn prompts_named(workspace: &Workspace, name: Option<&str>) -> Result<Vec<PromptId>> {
    let prompts = workspace.prompts();
    let Some(name) = name else { return Ok(prompts.ids()) };
    let module = match prompts.named(name) {
        Some(id) if id.part.is_some() => return Ok(vec![id]),
        Some(id) => id.module,
        None => find_module(workspace, name)?,
    };
    let ids = prompts.of_module(&module);
    ensure!(!ids.is_empty(), "\"{module}\" has no prompt, since none of its code is present and in scope.");
    Ok(ids)
}

pub fn prompt(workspace: &Workspace, id: &PromptId) -> Option<Prompt> {
    workspace.prompts().build_with_pages(id, &Pages::new())
}

/// What building prompts has found wrong, beyond the warnings of the opening.
pub fn prompt_warnings(workspace: &Workspace) -> Vec<String> {
    let known = workspace.warnings();
    workspace.prompts().warnings().into_iter().filter(|warning| !known.contains(warning)).collect()
}
