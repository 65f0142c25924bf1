//! From an action on the chosen rows to a command, by way of a dialog where one is needed.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::ModulesPane;
use super::placing::teaching;
use crate::engine::{Item, ModulePath, Regrouping, Shelf, TreeCommand, Workspace, describe_modules, query};
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::effect::{Effect, Mode};
use crate::tui::shared::Shared;

impl ModulesPane {
    /// The module under the cursor, or the one that holds the component there.
    pub(super) fn current_module(&self) -> Result<ModulePath> {
        Some(self.current().item.module())
            .filter(|module| !module.is_root())
            .context("Choose a module first.")
    }

    pub(super) fn ask_rename(&self) -> Result<Effect> {
        let module = self.current_module()?;
        let old = module.name().to_owned();
        let form = Form::new(format!("Rename {old}"), move |values| {
            Ok(Effect::apply(TreeCommand::Rename { module: module.clone(), name: values.get("Name").into() }))
        });
        Ok(Effect::open(form.line("Name", &old)))
    }

    pub(super) fn ask_note(&self, shared: &Shared) -> Result<Effect> {
        let module = self.current_module()?;
        let note = shared.query(query::Module(&module)).map(|module| module.note).unwrap_or_default();
        let form = Form::new(format!("Note on {}", module.name()), move |values| {
            Ok(Effect::apply(TreeCommand::Note { module: module.clone(), note: values.get("Note").into() }))
        });
        let advice = "What the model should know about this module and cannot read in its code.";
        Ok(Effect::open(form.lines("Note", &note, 6).explained(&shared.theme, advice)))
    }

    /// Accepts modules, or withdraws that; on components, takes their suggested homes or confirms them.
    pub(super) fn accept(&self) -> Effect {
        Effect::apply(match self.target_entries() {
            entries if !entries.is_empty() => return teaching(TreeCommand::MoveAsSuggested(entries)),
            _ if self.targets().eq([&Item::Shelf(Shelf::Unassigned)]) => {
                return Effect::apply_slowly("Placing", TreeCommand::PlaceUnassigned, |_| {
                    Ok(Effect::Nothing)
                });
            }
            _ => TreeCommand::ToggleAccepted(self.target_modules()),
        })
    }

    pub(super) fn ask_move(&self) -> Result<Effect> {
        let entries: Arc<[_]> = self.target_entries().into();
        if entries.is_empty() {
            return self.ask_move_modules();
        }
        let (moving, new_module) = (entries.clone(), self.new_module());
        let rank = move |workspace: &Workspace| workspace.query(query::Homes(&moving));
        Ok(ranking(rank, move |homes, shared| {
            let preparing =
                shared.changes.prepare_diff_of(&shared.workspace, homes.first().map(|(home, _)| home));
            let choices = homes.into_iter().map(|(to, reason)| {
                let (label, entries) = (to.to_string(), entries.clone());
                let command = move |_: &_| Ok(teaching(TreeCommand::Move { entries: entries.to_vec(), to }));
                Choice::new(label, reason, Effect::later(command))
            });
            let picker = Picker::new(format!("Move {} to", shared.query(query::Describe(&entries))), choices)
                .or_typed(move |name| Choice::new(format!("New module \"{name}\""), "", new_module(name)));
            preparing.and(Effect::open(picker))
        }))
    }

    fn ask_move_modules(&self) -> Result<Effect> {
        let modules = self.target_modules();
        ensure!(!modules.is_empty(), "Choose a component or a module to move.");
        let moving = modules.clone();
        let rank = move |workspace: &Workspace| workspace.query(query::Parents(&moving));
        Ok(ranking(rank, move |parents, _| {
            let choices = parents.into_iter().map(|(parent, reason)| {
                let label = if parent.is_root() { "Top level".to_owned() } else { parent.to_string() };
                Choice::new(
                    label,
                    reason,
                    Effect::apply(TreeCommand::Reparent { modules: modules.clone(), parent }),
                )
            });
            Effect::open(Picker::new(format!("Nest {} under", describe_modules(&modules)), choices))
        }))
    }

    pub(super) fn ask_new_module(&self, shared: &Shared) -> Effect {
        let title = match &self.target_entries()[..] {
            [] => "New module".to_owned(),
            entries => format!("New module for {}", shared.query(query::Describe(entries))),
        };
        let new_module = self.new_module();
        Effect::open(Form::new(title, move |values| Ok(new_module(values.get("Name")))).line("Name", ""))
    }

    /// Given a name, makes a module for the chosen components, beside the one that they are in.
    fn new_module(&self) -> impl Fn(&str) -> Effect + use<> {
        let entries = self.target_entries();
        let parent =
            entries.first().map_or(self.current().item.module(), |entry| entry.module.clone()).parent();
        move |name| {
            teaching(TreeCommand::New { parent: parent.clone(), name: name.into(), entries: entries.clone() })
        }
    }

    /// Merges several marked modules into the first, or asks where to merge one.
    pub(super) fn merge(&self) -> Result<Effect> {
        let mut modules = self.target_modules();
        if modules.len() > 1 {
            let position = |shown: &ModulePath| modules.iter().position(|module| module == shown);
            let first_shown = self.rows.iter().find_map(|row| position(row.item.as_module()?));
            let into = modules.remove(first_shown.unwrap_or(0));
            return Ok(Effect::apply(TreeCommand::Merge { modules, into }));
        }
        let module = modules.pop().map_or_else(|| self.current_module(), Ok)?;
        let merging = module.clone();
        let rank = move |workspace: &Workspace| workspace.query(query::MergeTargets(&merging));
        Ok(ranking(rank, move |targets, _| {
            let choices = targets.into_iter().map(|(into, reason)| {
                let label = into.to_string();
                Choice::new(
                    label,
                    reason,
                    Effect::apply(TreeCommand::Merge { modules: vec![module.clone()], into }),
                )
            });
            Effect::open(Picker::new(format!("Merge {} into", module.name()), choices))
        }))
    }

    pub(super) fn change_granularity(&mut self, shared: &Shared, aim: Regrouping) -> Effect {
        let module = self.current().item.module();
        let start = if module.is_root() { shared.query(query::Status).settings.granularity } else { 0 };
        let level = self.granularity.entry(module.clone()).or_insert(start);
        *level = (*level + if aim == Regrouping::Finer { 1 } else { -1 }).clamp(-3, 3);
        let granularity = *level;
        self.regroup(module, granularity, aim)
    }

    pub(super) fn regroup(&mut self, module: ModulePath, granularity: i8, aim: Regrouping) -> Effect {
        self.open.insert(Item::Module(module.clone()));
        Effect::apply_slowly("Grouping", TreeCommand::Regroup { module, granularity, aim }, |_| {
            Ok(Effect::Nothing)
        })
    }

    /// Drops the chosen components whose code is gone, or else dissolves the chosen modules.
    pub(super) fn dissolve(&self, shared: &Shared) -> Effect {
        let mut missing = self.target_entries();
        missing.retain(|entry| !entry.module.is_root() && shared.drift.missing.contains(&entry.id));
        let modules = self.target_modules();
        Effect::apply(if missing.is_empty() {
            TreeCommand::Dissolve(modules)
        } else {
            TreeCommand::Drop(missing)
        })
    }

    pub(super) fn toggle_scope(&self, shared: &Shared) -> Result<Effect> {
        if self.targets().all(|item| matches!(item, Item::OutOfScope(_))) {
            return Ok(Effect::apply(TreeCommand::MoveAsSuggested(self.target_entries())));
        }
        let entries = shared.query(query::EntriesIn(&self.targets().cloned().collect::<Vec<_>>()));
        ensure!(!entries.is_empty(), "Choose a component, or a module that has some.");
        let title = format!("Mark {} out of scope", shared.query(query::Describe(&entries)));
        let form = Form::new(title, move |values| {
            let reason = values.get("Reason").to_owned();
            Ok(Effect::apply(TreeCommand::PutOutOfScope { entries: entries.clone(), reason }))
        });
        let advice = "Code that is out of scope enters no prompt.";
        Ok(Effect::open(form.line("Reason", "").explained(&shared.theme, advice)))
    }
}

/// Modules with a word on why, the best fit first.
type Ranked = Vec<(ModulePath, String)>;

/// Ranks the modules on another thread, and then offers them.
fn ranking(
    rank: impl FnOnce(&Workspace) -> Ranked + Send + 'static,
    offer: impl FnOnce(Ranked, &Shared) -> Effect + Send + 'static,
) -> Effect {
    let work = |workspace: Workspace, _: &_| Ok(rank(&workspace));
    Effect::job("Weighing the modules", Mode::Exclusive, work, |ranked, shared| Ok(offer(ranked, shared)))
}
