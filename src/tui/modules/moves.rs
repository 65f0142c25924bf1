//! Edits that move components and modules: to a module, to a new one, and out of scope.

use anyhow::{Result, bail, ensure};

use super::rows::entry_name;
use super::{Item, Shelf};
use crate::base::text::counted;
use crate::facts::ComponentIndex;
use crate::grouping::{self, ModulePath, Occurrence, TreeEdit};
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::workbench::Workbench;

impl Workbench {
    /// "OrderBean", or "3 components".
    fn describe(&self, entries: &[Occurrence]) -> String {
        let analysis = self.workspace.analysis();
        match entries {
            [entry] => entry_name(analysis, &entry.id, analysis.resolve(&entry.id)).to_owned(),
            _ => counted(entries.len(), "component"),
        }
    }

    fn code_of(&self, entries: &[Occurrence]) -> Vec<ComponentIndex> {
        entries.iter().filter_map(|entry| self.workspace.analysis().resolve(&entry.id)).collect()
    }

    /// Every module that `allowed` lets through, with a word on why: the best fits for `code` first.
    pub(super) fn destinations(
        &self,
        code: &[ComponentIndex],
        allowed: impl Fn(&ModulePath) -> bool,
    ) -> Vec<(ModulePath, String)> {
        let placement = self.workspace.prompts().placement();
        let fits = grouping::best_fits(self.workspace.analysis(), placement, code);
        let fits = fits.into_iter().filter(|fit| fit.score > 0.0).map(|fit| (fit.module, fit.reason));
        let others = placement
            .modules
            .iter()
            .map(|module| (module.path.clone(), counted(module.component_count, "component")));
        let mut seen = std::collections::HashSet::new();
        fits.chain(others).filter(|(module, _)| allowed(module) && seen.insert(module.clone())).collect()
    }

    pub fn ask_move(&mut self) -> Result<()> {
        let entries = self.modules.target_entries();
        if entries.is_empty() {
            return self.ask_move_modules();
        }
        let title = format!("Move {} to", self.describe(&entries));
        let is_elsewhere = |module: &ModulePath| entries.iter().any(|entry| entry.module != *module);
        let destinations = self.destinations(&self.code_of(&entries), is_elsewhere);
        if let Some((likeliest, _)) = destinations.first() {
            self.prepare_diff_of(likeliest);
        }
        let choices = destinations.into_iter().map(|(module, reason)| {
            Choice::new(module.clone(), reason, move |workbench| {
                workbench.move_entries(vec![(workbench.modules.target_entries(), module)])
            })
        });
        let picker = Picker::new(title, choices).or_typed(|name| {
            let name = name.to_owned();
            Choice::new(format!("New module \"{name}\""), "", move |workbench| workbench.new_module(&name))
        });
        self.open(picker);
        Ok(())
    }

    /// Makes these moves as one edit, and shows the diff of the first destination.
    fn move_entries(&mut self, moves: Vec<(Vec<Occurrence>, ModulePath)>) -> Result<()> {
        let Some((_, first)) = moves.first().cloned() else {
            bail!("There is no home to suggest. Choose one with a move.")
        };
        let all: Vec<Occurrence> = moves.iter().flat_map(|(entries, _)| entries.clone()).collect();
        let place =
            if moves.iter().all(|(_, to)| *to == first) { first.name() } else { "their suggested modules" };
        self.edit(format!("Moved {} to {place}", self.describe(&all)), |session| {
            moves
                .into_iter()
                .try_for_each(|(entries, to)| session.edit_tree(TreeEdit::Move { entries, to }).map(drop))
        })?;
        self.show_diff_of(&first);
        Ok(())
    }

    /// Moves each of these entries to the home suggested for it, if it has one.
    pub(super) fn move_as_suggested(&mut self, entries: Vec<Occurrence>) -> Result<()> {
        let suggested = entries.into_iter().filter_map(|entry| {
            let fit = self.suggested_home(&entry.module, self.workspace.analysis().resolve(&entry.id)?)?;
            Some((vec![entry], fit.module))
        });
        self.move_entries(suggested.collect())
    }

    fn ask_move_modules(&mut self) -> Result<()> {
        let modules = self.modules.target_modules();
        ensure!(!modules.is_empty(), "Choose a component or a module to move.");
        let allowed = |parent: &ModulePath| {
            !modules.iter().any(|module| parent.is_within(module))
                && modules.iter().any(|module| module.parent() != *parent)
        };
        let placement = self.workspace.prompts().placement();
        let code: Vec<_> = modules.iter().flat_map(|module| placement.components_within(module)).collect();
        let mut parents = self.destinations(&code, allowed);
        parents.extend(allowed(&ModulePath::root()).then(|| (ModulePath::root(), String::new())));
        let choices = parents.into_iter().map(|(parent, reason)| {
            let label = if parent.is_root() { "Top level".to_owned() } else { parent.to_string() };
            Choice::new(label, reason, move |workbench| {
                workbench.reparent(workbench.modules.target_modules(), parent)
            })
        });
        self.open(Picker::new(format!("Nest {} under", super::edits::describe(&modules)), choices));
        Ok(())
    }

    pub fn ask_new_module(&mut self) {
        let entries = self.modules.target_entries();
        let title = if entries.is_empty() {
            "New module".to_owned()
        } else {
            format!("New module for {}", self.describe(&entries))
        };
        self.open(
            Form::new(title, |workbench, values| workbench.new_module(values.get("Name"))).line("Name", ""),
        );
    }

    /// Makes a module for the chosen components, beside the one that they are in.
    fn new_module(&mut self, name: &str) -> Result<()> {
        let entries = self.modules.target_entries();
        let beside = entries
            .first()
            .map_or_else(|| self.modules.current().item.module(), |entry| entry.module.clone());
        let edit = TreeEdit::New { parent: beside.parent(), name: name.to_owned(), entries };
        self.edit_tree(format!("Made the module {name}"), vec![edit])
    }

    pub fn toggle_scope(&mut self) -> Result<()> {
        let mut entries = self.modules.target_entries();
        if self.modules.targets().iter().all(|item| matches!(item, Item::OutOfScope(_))) {
            return self.move_as_suggested(entries);
        }
        let (analysis, placement) = (self.workspace.analysis(), self.workspace.prompts().placement());
        let modules = self.modules.target_modules();
        for placed in placement
            .modules
            .iter()
            .filter(|placed| modules.iter().any(|module| placed.path.is_within(module)))
        {
            entries.extend(
                placed
                    .entries
                    .iter()
                    .map(|(id, _)| Occurrence { module: placed.path.clone(), id: id.clone() }),
            );
        }
        if self.modules.targets() == [&Item::Shelf(Shelf::Unassigned)] {
            let unassigned = placement.unassigned.iter().map(|code| analysis[*code].id.clone());
            entries.extend(unassigned.map(|id| Occurrence { module: ModulePath::root(), id }));
        }
        entries.sort();
        entries.dedup();
        ensure!(!entries.is_empty(), "Choose a component, or a module that has some.");
        let subject = self.describe(&entries);
        let form = Form::new(format!("Mark {subject} out of scope"), move |workbench, values| {
            workbench.edit(format!("Marked {subject} out of scope"), |session| {
                session.set_out_of_scope(&entries, values.get("Reason"))
            })
        });
        self.open(
            form.line("Reason", "").explained(&self.theme, "Code that is out of scope enters no prompt."),
        );
        Ok(())
    }
}
