//! Edits to the modules themselves: their names, notes, shape and sign-off.

use anyhow::{Context, Result, ensure};

use super::{Item, Shelf};
use crate::base::text::counted;
use crate::grouping::{ModulePath, TreeEdit};
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::jobs::Mode;
use crate::tui::workbench::Workbench;

/// "Orders", or "3 modules".
pub fn describe(modules: &[ModulePath]) -> String {
    match modules {
        [module] => module.name().to_owned(),
        _ => counted(modules.len(), "module"),
    }
}

impl Workbench {
    /// Makes these changes as one edit, and goes to the module that the last one made or changed.
    pub(super) fn edit_tree(&mut self, label: String, edits: Vec<TreeEdit>) -> Result<()> {
        let module = self.edit(label, |session| {
            edits.into_iter().try_fold(ModulePath::root(), |_, edit| session.edit_tree(edit))
        })?;
        self.modules.select(&self.workspace, &Item::Module(module.clone()));
        self.narrow_terms();
        self.show_diff_of(&module);
        Ok(())
    }

    /// The module under the cursor, or the one that holds the component there.
    fn current_module(&self) -> Result<ModulePath> {
        Some(self.modules.current().item.module())
            .filter(|module| !module.is_root())
            .context("Choose a module first.")
    }

    /// The marked modules, or else the current one. Deepest first, so that editing one leaves the
    /// paths of the rest as they are.
    fn chosen_modules(&self) -> Result<Vec<ModulePath>> {
        let mut modules = self.modules.target_modules();
        ensure!(!modules.is_empty(), "Choose a module first.");
        modules.sort_by_key(|module| std::cmp::Reverse(module.depth()));
        Ok(modules)
    }

    pub fn ask_rename(&mut self) -> Result<()> {
        let module = self.current_module()?;
        let old = module.name().to_owned();
        let form = Form::new(format!("Rename {old}"), move |workbench, values| {
            let name = values.get("Name").to_owned();
            let label = format!("Renamed {} to {name}", module.name());
            workbench.edit_tree(label, vec![TreeEdit::Rename { module: module.clone(), name }])
        });
        self.open(form.line("Name", &old));
        Ok(())
    }

    pub fn ask_note(&mut self) -> Result<()> {
        let module = self.current_module()?;
        let note =
            self.workspace.session().tree.get(&module).map(|module| module.note.clone()).unwrap_or_default();
        let form = Form::new(format!("Note on {}", module.name()), move |workbench, values| {
            let edit = TreeEdit::Note { module: module.clone(), note: values.get("Note").to_owned() };
            workbench.edit_tree(format!("Edited the note on {}", module.name()), vec![edit])
        });
        self.open(form.lines("Note", &note, 6).explained(
            &self.theme,
            "What the model should know about this module and cannot read in its code.",
        ));
        Ok(())
    }

    /// Accepts modules, or withdraws that; on components, takes their suggested homes.
    pub fn accept_rows(&mut self) -> Result<()> {
        let entries = self.modules.target_entries();
        if !entries.is_empty() {
            return self.move_as_suggested(entries);
        }
        if self.modules.targets() == [&Item::Shelf(Shelf::Unassigned)] {
            let code = self.workspace.prompts().placement().unassigned.clone();
            return self.change(&format!("Placed {}", counted(code.len(), "component")), |workspace| {
                workspace.place(&code)
            });
        }
        let modules = self.chosen_modules()?;
        let tree = &self.workspace.session().tree;
        let withdraw =
            modules.iter().all(|module| tree.get(module).is_some_and(|module| module.accepted.is_some()));
        let sign_off = (!withdraw).then(|| self.workspace.sign_off());
        let label = format!(
            "{} {}",
            if withdraw { "Withdrew the acceptance of" } else { "Accepted" },
            describe(&modules)
        );
        self.edit_tree(
            label,
            modules
                .into_iter()
                .map(|module| TreeEdit::Accept { module, sign_off: sign_off.clone() })
                .collect(),
        )
    }

    /// Merges several marked modules into the first, or asks where to merge one.
    pub fn merge(&mut self) -> Result<()> {
        let mut modules = self.modules.target_modules();
        if modules.len() > 1 {
            let first_shown =
                self.modules.rows.iter().find_map(|row| {
                    modules.iter().position(|module| row.item == Item::Module(module.clone()))
                });
            let into = modules.remove(first_shown.unwrap_or(0));
            return self.merge_into(modules, into);
        }
        let module = modules.pop().map_or_else(|| self.current_module(), Ok)?;
        let code = self.workspace.prompts().placement().components_within(&module);
        let choices =
            self.destinations(&code, |other| !other.is_within(&module)).into_iter().map(|(into, reason)| {
                let modules = vec![module.clone()];
                Choice::new(into.clone(), reason, move |workbench| workbench.merge_into(modules, into))
            });
        self.open(Picker::new(format!("Merge {} into", module.name()), choices));
        Ok(())
    }

    fn merge_into(&mut self, modules: Vec<ModulePath>, into: ModulePath) -> Result<()> {
        self.edit_tree(
            format!("Merged {} into {}", describe(&modules), into.name()),
            vec![TreeEdit::Merge { modules, into }],
        )
    }

    /// Splits the marked components off, or else has the first guess split the module.
    pub fn split(&mut self) -> Result<()> {
        if self.modules.marks.iter().any(|item| item.occurrence().is_some()) {
            self.ask_new_module();
            return Ok(());
        }
        let module = self.current_module()?;
        self.regroup(module.clone(), 0, format!("Split {}", module.name()))
    }

    pub fn regroup_row(&mut self, step: i8) -> Result<()> {
        let module = self.modules.current().item.module();
        let start = if module.is_root() { self.workspace.session().settings.granularity } else { 0 };
        let level = self.modules.granularity.entry(module.clone()).or_insert(start);
        *level = (*level + step).clamp(-3, 3);
        let granularity = *level;
        let name = if module.is_root() { "the tree" } else { module.name() };
        let label = format!("Regrouped {name} into {} modules", if step > 0 { "finer" } else { "coarser" });
        self.regroup(module, granularity, label)
    }

    pub fn regroup_tree(&mut self) -> Result<()> {
        self.regroup(
            ModulePath::root(),
            self.workspace.session().settings.granularity,
            "Regrouped the tree".to_owned(),
        )
    }

    fn regroup(&mut self, module: ModulePath, granularity: i8, label: String) -> Result<()> {
        let (workspace, path) = (self.workspace.clone(), module.clone());
        let guess = move |_: &_| Ok(workspace.guess_tree(&path, granularity));
        self.jobs.start("Grouping", Mode::Exclusive, guess, move |workbench, children| {
            ensure!(
                children.len() > 1 || module.is_root(),
                "{} has too little code to split.",
                module.name()
            );
            workbench.modules.open.insert(Item::Module(module.clone()));
            workbench.edit_tree(label, vec![TreeEdit::Regroup { module, children }])
        })
    }

    pub fn dissolve(&mut self) -> Result<()> {
        let analysis = self.workspace.analysis();
        let mut entries = self.modules.target_entries();
        entries.retain(|entry| !entry.module.is_root() && analysis.resolve(&entry.id).is_none());
        if !entries.is_empty() {
            let label = format!("Dropped {}", counted(entries.len(), "missing component"));
            return self.edit(label, |session| session.edit_tree(TreeEdit::Remove { entries }).map(drop));
        }
        let modules = self.chosen_modules()?;
        let orphans = modules.iter().any(|module| {
            module.depth() == 1
                && self
                    .workspace
                    .prompts()
                    .placement()
                    .get(module)
                    .is_some_and(|placed| !placed.own.is_empty())
        });
        let label = format!(
            "Dissolved {}{}",
            describe(&modules),
            if orphans { "; its code is now unassigned" } else { "" }
        );
        self.edit(label, |session| {
            modules
                .into_iter()
                .try_for_each(|module| session.edit_tree(TreeEdit::Dissolve { module }).map(drop))
        })
    }

    /// Nests under the sibling above, or below for the first of its level.
    pub fn nest(&mut self) -> Result<()> {
        let modules = self.chosen_modules()?;
        let placement = self.workspace.prompts().placement();
        let siblings: Vec<_> = placement
            .modules
            .iter()
            .map(|placed| &placed.path)
            .filter(|path| path.parent() == modules[0].parent())
            .collect();
        let (above, below) =
            siblings.split_at(siblings.iter().position(|path| modules.contains(path)).unwrap_or(0));
        let neighbour = above.last().or_else(|| below.iter().find(|path| !modules.contains(path)));
        let parent = (*neighbour.context("It has no neighbour to nest under.")?).clone();
        self.reparent(modules, parent)
    }

    pub fn lift(&mut self) -> Result<()> {
        let modules = self.chosen_modules()?;
        ensure!(modules[0].depth() > 1, "{} is already at the top level.", modules[0].name());
        let parent = modules[0].parent().parent();
        self.reparent(modules, parent)
    }

    pub(super) fn reparent(&mut self, mut modules: Vec<ModulePath>, parent: ModulePath) -> Result<()> {
        modules.sort_by_key(|module| std::cmp::Reverse(module.depth()));
        let place =
            if parent.is_root() { "to the top level".to_owned() } else { format!("under {}", parent.name()) };
        let label = format!("Moved {} {place}", describe(&modules));
        self.edit_tree(
            label,
            modules.into_iter().map(|module| TreeEdit::Reparent { module, parent: parent.clone() }).collect(),
        )
    }
}
