//! A model's new children for a module or for the whole tree.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::{Change, Proposal};
use crate::base::progress::Progress;
use crate::engine::Workspace;
use crate::facts::ComponentIndex;
use crate::grouping::{Module, ModulePath, PlacedModule, TreeEdit};
use crate::model::{Client, Element, Request};
use crate::prompt::groups::{self, Arrangement, Group, Loose};
use crate::prompt::{Prompt, Prompts};
use crate::session::Session;

const DEFAULT_DEPTH: usize = 2;

#[derive(Clone, Debug)]
pub struct Regrouping {
    module: ModulePath,
    /// Its code when the model was asked, by which it is found after a rename.
    code: Vec<ComponentIndex>,
    groups: Vec<Group>,
}

/// What a regrouping may move, and what it may not.
struct Scope {
    loose: Vec<Loose>,
    /// The highest modules that a person accepted or wrote a note on. They stay whole.
    kept: Vec<Arc<Module>>,
    levels: usize,
}

impl Scope {
    fn of(prompts: &Prompts, module: &ModulePath) -> Self {
        let (analysis, placement) = (prompts.analysis(), prompts.placement());
        let mut kept: Vec<&PlacedModule> = Vec::new();
        let mut loose = Vec::new();
        for placed in placement.modules.iter().filter(|it| it.path.is_within(module)) {
            if kept.last().is_some_and(|kept| placed.path.is_within(&kept.path)) {
                continue;
            }
            if placed.path != *module && (placed.module.accepted.is_some() || !placed.module.note.is_empty())
            {
                kept.push(placed);
                continue;
            }
            loose.extend(placed.entries.iter().map(|(id, component)| Loose {
                id: id.clone(),
                component: component.filter(|&it| prompts.is_in_scope(it)),
                former: placed.path.clone(),
            }));
        }
        if module.is_root() {
            let unassigned = |&it: &ComponentIndex| Loose {
                id: analysis[it].id.clone(),
                component: Some(it),
                former: ModulePath::root(),
            };
            loose.extend(placement.unassigned.iter().map(unassigned));
        }
        // An untidy tree lists some code twice.
        let mut seen = rustc_hash::FxHashSet::default();
        loose.retain(|listing| listing.component.is_none_or(|it| seen.insert(it)));
        let depth = prompts.session().max_depth().map_or(DEFAULT_DEPTH, |depth| depth as usize);
        let kept = kept.into_iter().map(|it| it.module.clone()).collect();
        Self { loose, kept, levels: depth.saturating_sub(module.depth()).max(1) }
    }

    fn prompt(&self, prompts: &Prompts, module: &ModulePath) -> Option<Prompt> {
        let mut components: Vec<_> = self.loose.iter().filter_map(|listing| listing.component).collect();
        components.sort_unstable();
        let kept: Vec<_> = self.kept.iter().map(|module| module.name.clone()).collect();
        (!components.is_empty()).then(|| prompts.regrouping(module, &components, &kept, self.levels))
    }

    fn arrange<'a>(&'a self, prompts: &'a Prompts, groups: &'a [Group]) -> Result<Arrangement<'a>, String> {
        let mut arrangement = Arrangement::new(prompts.analysis(), groups, &self.loose)?;
        arrangement.place_the_rest();
        Ok(arrangement)
    }
}

pub fn prompt(workspace: &Workspace, module: &ModulePath) -> Option<Prompt> {
    Scope::of(workspace.prompts(), module).prompt(workspace.prompts(), module)
}

/// `follow_up` ends the request, if it is part of a thread.
pub fn propose(
    workspace: &Workspace,
    module: &ModulePath,
    follow_up: &str,
    client: &Client,
    progress: &Progress,
) -> Result<Proposal> {
    let prompts = workspace.prompts();
    let scope = Scope::of(prompts, module);
    let prompt = scope
        .prompt(prompts, module)
        .context("there is no code to regroup: accepted modules stay as they are")?
        .followed_by(follow_up);
    let read = |reply: Element<'_>| {
        let mut groups = groups::read(&reply)?;
        groups.iter_mut().for_each(|group| group.limit_depth(scope.levels));
        let arrangement = scope.arrange(prompts, &groups)?;
        Ok((
            as_groups(&arrangement.modules()),
            arrangement.repairs(),
            reply.field("reason").text().unwrap_or_default(),
        ))
    };
    progress.start("Regrouping", 0);
    let (groups, mut notes, reason) =
        client.wait(progress, client.send_json(&Request::from(&prompt), read))??;
    if !scope.kept.is_empty() {
        let kept = crate::base::text::counted(scope.kept.len(), "module");
        notes.push(format!("Kept {kept} that someone accepted or wrote a note on"));
    }
    let label = if module.is_root() {
        "Regroup with a model".into()
    } else {
        format!("Regroup {} with a model", module.name())
    };
    let code = prompts.placement().components_within(module);
    let change = Change::Regrouping(Regrouping { module: module.clone(), code, groups });
    Ok(Proposal { label, reason, notes, failures: Vec::new(), change })
}

/// Repaired modules as groups of plain ids, which mean the same whatever is edited meanwhile.
fn as_groups(modules: &[Arc<Module>]) -> Vec<Group> {
    let group = |module: &Arc<Module>| Group {
        name: module.name.clone(),
        members: module.own_entries().iter().map(ToString::to_string).collect(),
        children: as_groups(&module.children),
    };
    modules.iter().map(group).collect()
}

impl Regrouping {
    /// Arranges what is loose now, which differs from what was asked about if the user has edited.
    pub fn apply(&self, prompts: &Prompts, session: &mut Session) -> Result<()> {
        let module = self.find_module(prompts)?;
        let scope = Scope::of(prompts, &module);
        let arrangement = scope
            .arrange(prompts, &self.groups)
            .map_err(|_| anyhow!("the code to regroup was moved or accepted meanwhile"))?;
        let mut children: Vec<Arc<Module>> = Vec::new();
        for mut child in scope.kept.iter().cloned().chain(arrangement.modules()) {
            let name = groups::free_name(&child.name, |name| children.iter().any(|it| it.name == name));
            if name != child.name {
                Arc::make_mut(&mut child).name = name;
            }
            children.push(child);
        }
        session.tree.apply(TreeEdit::Regroup { module, children }).map(drop)
    }

    fn find_module(&self, prompts: &Prompts) -> Result<ModulePath> {
        let placement = prompts.placement();
        if self.module.is_root() || placement.get(&self.module).is_some() {
            return Ok(self.module.clone());
        }
        let holds_the_code = |it: &&PlacedModule| {
            it.component_count == self.code.len() && placement.components_within(&it.path) == self.code
        };
        let renamed = placement.modules.iter().rev().find(holds_the_code);
        renamed.map(|it| it.path.clone()).with_context(|| format!("the module \"{}\" is gone", self.module))
    }
}
