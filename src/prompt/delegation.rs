//! Sub-modules that a model asks for while it writes a large module's page.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use super::Prompts;
use super::layout::{Layout, NodeIndex};
use super::parts::Plan;
use super::prompts::State;
use crate::base::files::FileNames;
use crate::facts::ComponentIndex;
use crate::grouping::{Module, ModulePath, TreeEdit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SubModule {
    pub name: String,
    pub components: Vec<ComponentIndex>,
}

impl Prompts {
    /// Prompts in which `module` has these children, each inheriting every block and its note. The
    /// module's own prompt there is the follow-up, built on their pages and the code that they leave.
    /// The curated tree is untouched. An error is worded for the model that asked.
    pub fn delegating(&self, module: &ModulePath, sub_modules: &[SubModule]) -> Result<Self> {
        let (layout, mut session) = (self.state.layout(), self.session().clone());
        let node = layout.with_prompt(module).filter(|&node| self.state.may_delegate(node));
        let node =
            node.ok_or_else(|| anyhow::anyhow!("this module cannot be divided further; write its page"))?;
        let mut left = layout.own(node).to_vec();
        let mut children: Vec<Arc<Module>> = Vec::new();
        for SubModule { name, components } in sub_modules {
            let name = name.trim();
            ensure!(!name.is_empty(), "every sub-module needs a name");
            ensure!(children.iter().all(|child| child.name != name), "two sub-modules are called \"{name}\"");
            let taken = left.extract_if(.., |component| components.contains(component));
            let ids: Vec<_> = taken.map(|component| self.analysis()[component].id.clone()).collect();
            ensure!(!ids.is_empty(), "\"{name}\" has no component of this module to itself");
            let mut child = Module::new(name, ids, Vec::new());
            child.note = layout.note(node).to_owned();
            children.push(Arc::new(child));
        }
        ensure!(!children.is_empty(), "name at least one sub-module");
        session.tree.apply(TreeEdit::Regroup { module: module.clone(), children })?;
        session.settings_mut().max_depth = Some(self.state.depth_limit(node));
        Ok(self.with_state(self.state.next(self.state.budget, session).keeping_page_files(&self.state)))
    }
}

impl State {
    /// With no limit set, a large module may go one level below where the curated tree has it.
    fn depth_limit(&self, node: NodeIndex) -> u32 {
        self.session.max_depth().unwrap_or(self.layout().nodes[node].path.depth() as u32 + 1)
    }

    pub(super) fn may_delegate(&self, node: NodeIndex) -> bool {
        let module = &self.layout().nodes[node];
        let Plan::Whole(code) = self.plan(node) else { return false };
        code.len() > 1
            && module.children.is_empty()
            && (module.path.depth() as u32) < self.depth_limit(node)
            && code.iter().map(|it| it.tokens).sum::<usize>()
                > self.session.settings.max_token_per_leaf_module
    }

    /// Keeps the page files of `before`. A new module's is its parent's, a dot and its own name: no
    /// curated module's has a dot, so delegations made at the same time cannot collide.
    pub(super) fn keeping_page_files(mut self, before: &Self) -> Self {
        let (mut layout, before) = (Layout::new(&self.analysis, &self.session), before.layout());
        let mut stems = FileNames::default();
        for node in 0..layout.nodes.len() {
            let (path, parent) = (&layout.nodes[node].path, &layout.nodes[layout.nodes[node].parent]);
            layout.nodes[node].page_stem = match before.find(path) {
                Some(known) => before.nodes[known].page_stem.clone(),
                None => format!("{}.{}", parent.page_stem, stems.claim(path.name())),
            };
        }
        self.layout = Arc::new(OnceLock::from(layout));
        self
    }
}
