//! The prompts of one state of a session, built on demand.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::comparison::Digest;
use super::compose::compose;
use super::frame::{Budget, Frame, Slots};
use super::layout::{Layout, NodeIndex, ROOT};
use super::memo::Memo;
use super::outgoing::GlossaryFilter;
use super::outline::Outline;
use super::parts::{Cutter, Plan};
use super::supplementary::Supplements;
use super::vocabulary::CutTerms;
use super::{Pages, Prompt, PromptId, PromptKind, Templates, Tool, locked};
use crate::facts::{Analysis, ComponentIndex};
use crate::glossary::{Entry, Glossary};
use crate::grouping::{ModulePath, Placement};
use crate::session::Session;

/// The number of built prompts that one state keeps.
const RECENT: usize = 6;

/// The prompts of one state. Making and cloning it are cheap, and prompts are built on demand.
/// `Send + Sync`.
#[derive(Clone)]
pub struct Prompts {
    pub(super) state: Arc<State>,
    /// The state that was last compared, shared by all that came from one `new`. The next
    /// comparison takes over its digests where they still hold.
    pub(super) last_compared: Arc<Mutex<Option<Arc<State>>>>,
}

/// The frame, layout and cutter are shared with other states for as long as they hold.
pub(super) struct State {
    pub analysis: Arc<Analysis>,
    pub session: Session,
    pub budget: Budget,
    pub layout: Arc<OnceLock<Layout>>,
    pub digests: Mutex<FxHashMap<PromptId, Digest>>,
    pub templates: Arc<Templates>,
    pub cut_terms: Mutex<FxHashMap<Vec<ComponentIndex>, Arc<CutTerms>>>,
    pub memo: Arc<Memo>,
    filter: Arc<GlossaryFilter>,
    glossary: OnceLock<Glossary>,
    frame: Arc<OnceLock<Frame>>,
    cutter: Arc<Cutter>,
    recent: Mutex<VecDeque<(PromptId, Arc<Prompt>)>>,
}

impl Prompts {
    pub fn new(analysis: Arc<Analysis>, session: Session) -> Self {
        let (budget, memo) = (Budget::of(&session), Arc::<Memo>::default());
        let state = State {
            filter: Arc::new(GlossaryFilter::new(&analysis, &session)),
            glossary: OnceLock::new(),
            analysis,
            budget,
            layout: Arc::default(),
            digests: Mutex::default(),
            cut_terms: Mutex::default(),
            templates: Arc::new(Templates::of(&session)),
            frame: Arc::default(),
            cutter: Arc::new(Cutter::new(budget.code, memo.clone())),
            memo,
            recent: Mutex::default(),
            session,
        };
        Self { state: Arc::new(state), last_compared: Arc::default() }
    }

    /// The prompts of another session on the same analysis, sharing the work that still holds.
    pub fn with_session(&self, session: Session) -> Self {
        self.with_state(self.state.next(Budget::of(&session), session))
    }

    /// The same prompts for a model whose context overflowed: at most `tokens` of code or pages
    /// each, and less of everything else in proportion. A module may have more parts than before.
    pub fn with_budget(&self, tokens: usize) -> Self {
        let state = self.state.next(self.state.budget.shrunk_to(tokens), self.session().clone());
        self.with_state(state.keeping_page_files(&self.state))
    }

    pub(super) fn with_state(&self, state: State) -> Self {
        Self { state: Arc::new(state), last_compared: self.last_compared.clone() }
    }

    pub fn analysis(&self) -> &Arc<Analysis> {
        &self.state.analysis
    }

    pub fn session(&self) -> &Session {
        &self.state.session
    }

    pub fn placement(&self) -> &Arc<Placement> {
        &self.state.layout().placement
    }

    pub fn templates(&self) -> &Templates {
        &self.state.templates
    }

    /// `text` as it may leave, for what does not go through the templates.
    pub fn masked(&self, text: &str) -> String {
        self.templates().masked(text)
    }

    /// The session's glossary as it may leave: masked, and without the comments of code out of scope.
    pub fn outgoing_glossary(&self) -> &Glossary {
        self.state.glossary()
    }

    /// The same for one entry, which need not be in the glossary.
    pub fn outgoing_entry(&self, entry: &Entry) -> Entry {
        self.state.filter.entry(self.analysis(), entry)
    }

    pub fn slots(&self) -> &Slots {
        &self.state.frame().for_code
    }

    /// Parts before their module, children before parents, and the overview last.
    pub fn ids(&self) -> Vec<PromptId> {
        let layout = self.state.layout();
        layout
            .subtree(ROOT)
            .into_par_iter()
            .flat_map_iter(|node| self.of_module(&layout.nodes[node].path))
            .collect()
    }

    /// The prompt that has this name. Only its own module is cut into parts to find it.
    pub fn named(&self, name: &str) -> Option<PromptId> {
        let modules = self.state.layout().nodes.iter().map(|node| &node.path);
        let likely =
            modules.filter(|module| name.starts_with(&self.name(&PromptId::page(ModulePath::clone(module)))));
        likely.flat_map(|module| self.of_module(module)).find(|id| self.name(id) == name)
    }

    /// A module's parts, then its page. Empty if it has no prompt.
    pub fn of_module(&self, module: &ModulePath) -> Vec<PromptId> {
        let Some(node) = self.state.layout().with_prompt(module) else { return Vec::new() };
        self.state.parts(node).chain([PromptId::page(module.clone())]).collect()
    }

    /// The parts and child pages that a prompt builds on.
    pub fn inputs(&self, id: &PromptId) -> Vec<PromptId> {
        self.state.inputs(id)
    }

    /// As [`Prompt::name`], without building the prompt.
    pub fn name(&self, id: &PromptId) -> String {
        self.state.name(id)
    }

    /// With a marked slot for each of its inputs.
    pub fn build(&self, id: &PromptId) -> Option<Arc<Prompt>> {
        if let Some((_, prompt)) = locked(&self.state.recent).iter().find(|(known, _)| known == id) {
            return Some(prompt.clone());
        }
        let prompt = Arc::new(self.build_with_pages(id, &Pages::new())?);
        let mut recent = locked(&self.state.recent);
        recent.truncate(RECENT - 1);
        recent.push_front((id.clone(), prompt.clone()));
        Some(prompt)
    }

    pub fn build_with_pages(&self, id: &PromptId, pages: &Pages) -> Option<Prompt> {
        Some(compose(&self.state, &Outline::new(&self.state, id)?, pages))
    }

    /// The wiki file of a module's page, such as `Trading-Orders.md`, as prompts link to it.
    /// Distinct for every module.
    pub fn page_file(&self, module: &ModulePath) -> String {
        let layout = self.state.layout();
        format!("{}.md", layout.nodes[layout.find(module).unwrap_or(ROOT)].page_stem)
    }

    /// The tools that a prompt offers.
    pub fn tools(&self, id: &PromptId) -> Vec<Tool> {
        Outline::new(&self.state, id).map(|outline| outline.tools).unwrap_or_default()
    }

    /// Failed user templates, and supplementary files that were masked, cut or unreadable.
    pub fn warnings(&self) -> Vec<String> {
        [self.template_faults(), self.state.supplements().warnings(self.analysis())].concat()
    }

    /// What is wrong with the user's templates: all are compiled, and tried on one prompt of each kind.
    pub fn template_faults(&self) -> Vec<String> {
        if !self.session().templates.is_empty() {
            let mut tried = Vec::new();
            for outline in self.ids().iter().filter_map(|id| Outline::new(&self.state, id)) {
                let shape = (outline.kind, outline.parts.is_empty(), outline.files.is_empty());
                if !tried.contains(&shape) {
                    tried.push(shape);
                    compose(&self.state, &outline, &Pages::new());
                }
            }
        }
        self.templates().faults()
    }
}

impl State {
    pub fn next(&self, budget: Budget, session: Session) -> Self {
        fn kept<T>(holds: bool, old: &Arc<T>, new: impl FnOnce() -> T) -> Arc<T> {
            if holds { old.clone() } else { Arc::new(new()) }
        }
        let same_cuts = budget.code == self.budget.code;
        let same_templates = Templates::is_shared(&session, &self.session);
        let same_filter = GlossaryFilter::is_shared(&session, &self.session);
        Self {
            analysis: self.analysis.clone(),
            budget,
            layout: kept(
                same_cuts && Layout::is_shared(&session, &self.session),
                &self.layout,
                OnceLock::new,
            ),
            digests: Mutex::default(),
            cut_terms: Mutex::default(),
            templates: kept(same_templates, &self.templates, || Templates::of(&session)),
            filter: kept(same_filter, &self.filter, || GlossaryFilter::new(&self.analysis, &session)),
            glossary: OnceLock::new(),
            frame: kept(Frame::is_shared(&session, &self.session), &self.frame, OnceLock::new),
            cutter: kept(same_cuts, &self.cutter, || Cutter::new(budget.code, self.memo.clone())),
            memo: self.memo.clone(),
            recent: Mutex::default(),
            session,
        }
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::new(&self.analysis, &self.session))
    }

    pub fn glossary(&self) -> &Glossary {
        self.glossary.get_or_init(|| self.filter.glossary(&self.analysis, &self.session.glossary))
    }

    pub fn frame(&self) -> &Frame {
        self.frame.get_or_init(|| Frame::new(&self.session, &self.templates))
    }

    pub fn supplements(&self) -> &Supplements {
        self.frame().supplements(&self.analysis, &self.session)
    }

    pub fn plan(&self, node: NodeIndex) -> &Plan {
        self.layout().plan(node, &self.analysis, &self.cutter)
    }

    fn parts(&self, node: NodeIndex) -> impl Iterator<Item = PromptId> {
        let module = &self.layout().nodes[node].path;
        (1..=self.plan(node).parts().len() as u32)
            .map(|part| PromptId { module: module.clone(), part: Some(part) })
    }

    pub fn has(&self, id: &PromptId) -> bool {
        let has_part = |node| id.part.is_none_or(|part| part as usize <= self.plan(node).parts().len());
        self.layout().with_prompt(&id.module).is_some_and(has_part)
    }

    pub fn inputs(&self, id: &PromptId) -> Vec<PromptId> {
        let layout = self.layout();
        let Some(node) = layout.with_prompt(&id.module).filter(|_| id.part.is_none()) else {
            return Vec::new();
        };
        let children = layout.nodes[node].children.iter().map(|&child| layout.nodes[child].path.clone());
        self.parts(node).chain(children.map(PromptId::page)).collect()
    }

    /// The id's own name, except that the overview gives way to a module called "overview".
    pub fn name(&self, id: &PromptId) -> String {
        let name = id.to_string();
        let is_taken = id.module.is_root() && self.layout().find(&id.module.child(&name)).is_some();
        if is_taken { format!("({name})") } else { name }
    }

    pub fn tools(&self, node: NodeIndex, kind: PromptKind) -> Vec<Tool> {
        if !self.session.settings.tools {
            return Vec::new();
        }
        let third = match kind {
            PromptKind::Parent | PromptKind::Overview => Some(Tool::ReadPage),
            PromptKind::Leaf if self.may_delegate(node) => Some(Tool::Delegate),
            _ => None,
        };
        [Tool::ReadComponents, Tool::SearchCode].into_iter().chain(third).collect()
    }
}
