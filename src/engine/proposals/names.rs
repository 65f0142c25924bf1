//! A model's names for the modules that nobody has accepted.

use std::cmp::Reverse;

use anyhow::{Result, ensure};

use super::{Batch, Change, Proposal, ask_all};
use crate::base::progress::Progress;
use crate::engine::Workspace;
use crate::grouping::{ModulePath, ModuleTree, TreeEdit};
use crate::model::{Client, Element};
use crate::prompt::groups::{free_name, module_name};
use crate::prompt::stages::{BATCH, module_reference};

#[derive(Clone, Debug)]
pub struct NewName {
    module: ModulePath,
    name: String,
}

pub fn batches(workspace: &Workspace) -> Vec<Batch<ModulePath>> {
    let modules = workspace.prompts().placement().modules.iter();
    let open = modules.filter(|it| it.module.accepted.is_none() && it.component_count > 0);
    let open: Vec<_> = open.map(|it| it.path.clone()).collect();
    let batch = |(modules, number): (&[ModulePath], _)| Batch {
        prompt: workspace.prompts().naming(number, modules),
        subjects: modules.to_vec(),
    };
    open.chunks(BATCH).zip(1..).map(batch).collect()
}

pub fn propose(workspace: &Workspace, client: &Client, progress: &Progress) -> Result<Proposal> {
    let batches = batches(workspace);
    ensure!(!batches.is_empty(), "there is no module to name: accepted modules keep their names");
    progress.start("Naming modules", batches.len());
    Ok(ask_all(&batches, client, progress, read)?.into_proposal(
        "Name modules with a model",
        "module",
        Change::Names,
    ))
}

fn read(modules: &[ModulePath], reply: &Element<'_>) -> Result<Vec<NewName>, String> {
    let new_name = |module: &ModulePath| {
        let keys = [module_reference(module), module.to_string(), module.name().to_owned()];
        let name =
            keys.iter().filter_map(|key| reply.field(key).text().ok()).find(|name| !name.is_empty())?;
        Some(NewName { module: module.clone(), name: module_name(&name) })
    };
    Ok(modules.iter().filter_map(new_name).collect())
}

/// Children go first, while their paths still hold. A module renamed or accepted meanwhile is left.
pub fn apply(names: &[NewName], tree: &mut ModuleTree) -> Result<()> {
    let mut names = names.to_vec();
    names.sort_by_key(|it| Reverse(it.module.depth()));
    for NewName { module, name } in names {
        if tree.get(&module).is_some_and(|it| it.accepted.is_none() && it.name != name) {
            let is_taken =
                |name: &str| name != module.name() && tree.get(&module.parent().child(name)).is_some();
            let name = free_name(&name, is_taken);
            tree.apply(TreeEdit::Rename { module, name })?;
        }
    }
    Ok(())
}
