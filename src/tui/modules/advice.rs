//! Advice on the tree: where components would fit better, and which modules are too large.

use std::rc::Rc;

use anyhow::{Result, ensure};

use super::{Item, Row};
use crate::base::text::short_number;
use crate::facts::ComponentIndex;
use crate::grouping::{self, Advice, Fit, ModulePath, Occurrence, PlacedModule};
use crate::tui::dialogs::{Choice, Picker};
use crate::tui::jobs::Mode;
use crate::tui::workbench::Workbench;

impl Workbench {
    pub(super) fn advice(&self, module: &ModulePath) -> Rc<Advice> {
        let advise = || {
            Rc::new(grouping::advise(self.workspace.analysis(), self.workspace.prompts().placement(), module))
        };
        self.modules.advice.borrow_mut().entry(module.clone()).or_insert_with(advise).clone()
    }

    /// A home for an unassigned component, or a better one for a misplaced component.
    pub(super) fn suggestion(&self, row: &Row) -> Option<Fit> {
        let Item::Entry(entry) = &row.item else { return None };
        self.suggested_home(&entry.module, row.component?)
    }

    pub(super) fn suggested_home(&self, module: &ModulePath, component: ComponentIndex) -> Option<Fit> {
        if module.is_root() {
            let placement = self.workspace.prompts().placement();
            return grouping::best_fits(self.workspace.analysis(), placement, &[component])
                .into_iter()
                .next();
        }
        self.advice(module)
            .misplaced
            .iter()
            .find(|(misplaced, _)| *misplaced == component)
            .map(|(_, fit)| fit.clone())
    }

    pub(super) fn is_over_budget(&self, module: &PlacedModule) -> bool {
        module.children.is_empty() && module.tokens > self.workspace.session().settings.max_token_per_module
    }

    pub fn list_advice(&mut self) -> Result<()> {
        let prompts = self.workspace.prompts().clone();
        let misplaced = move |_: &_| {
            let (analysis, placement) = (prompts.analysis(), prompts.placement());
            let in_module = |module: &PlacedModule| {
                let advice = grouping::advise(analysis, placement, &module.path);
                let found = advice.misplaced.into_iter().filter_map(|(component, fit)| {
                    let (id, _) = module.entries.iter().find(|(_, code)| *code == Some(component))?;
                    let label = format!("{} → {}", analysis[component].declared.name, fit.module.name());
                    let detail = format!("now in {}; {}", module.path.name(), fit.reason);
                    Some((
                        label,
                        detail,
                        Item::Entry(Occurrence { module: module.path.clone(), id: id.clone() }),
                    ))
                });
                found.collect::<Vec<_>>()
            };
            Ok(placement.modules.iter().filter(|module| !module.own.is_empty()).flat_map(in_module).collect())
        };
        self.jobs.start("Weighing the modules", Mode::Exclusive, misplaced, Self::show_advice)
    }

    fn show_advice(&mut self, mut advice: Vec<(String, String, Item)>) -> Result<()> {
        let modules = &self.workspace.prompts().placement().modules;
        advice.extend(modules.iter().filter(|module| self.is_over_budget(module)).map(|module| {
            let detail = format!("over budget with {} tokens", short_number(module.tokens));
            (module.path.to_string(), detail, Item::Module(module.path.clone()))
        }));
        ensure!(!advice.is_empty(), "No component looks misplaced, and every module is within its budget.");
        let choices = advice.into_iter().map(|(label, detail, item)| {
            Choice::new(label, detail, move |workbench| {
                workbench.modules.select(&workbench.workspace, &item);
                workbench.follow_tree();
                Ok(())
            })
        });
        self.open(Picker::new("Advice: choose one to go there", choices));
        Ok(())
    }
}
