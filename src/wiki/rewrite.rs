//! The pages that a user wants written anew although they are current.

use anyhow::Result;

use crate::grouping::ModulePath;
use crate::prompt::Prompts;

#[derive(Clone, Debug)]
pub enum Rewrite {
    All,
    /// Each is a module, a page's file, or `overview`.
    Named(Vec<String>),
}

impl Rewrite {
    /// The modules of those pages, sorted.
    pub(super) fn modules(&self, prompts: &Prompts) -> Result<Vec<ModulePath>> {
        let pages = || prompts.ids().iter().map(|id| id.module.clone()).collect::<Vec<_>>();
        let find = |name: &String| -> Result<ModulePath> {
            let is_its_file = |module: &ModulePath| {
                prompts.page_file(module).strip_suffix(".md") == Some(name.trim_end_matches(".md"))
            };
            if let Some(module) = pages().into_iter().find(is_its_file) {
                return Ok(module);
            }
            let module = prompts.session().tree.find(name)?;
            Ok(prompts.of_module(&module).pop().map_or(module, |id| id.module))
        };
        let mut modules = match self {
            Self::All => pages(),
            Self::Named(names) => names.iter().map(find).collect::<Result<_>>()?,
        };
        modules.sort();
        Ok(modules)
    }
}
