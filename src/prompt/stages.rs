//! The prompts that ask a model to regroup code, name modules and draft the glossary.

use std::sync::Arc;

use serde::Serialize;

use super::frame::Slots;
use super::{Prompt, PromptKind, Prompts};
use crate::base::text::tokens;
use crate::facts::{Analysis, ComponentIndex};
use crate::glossary::{self, Entry, Miner};
use crate::grouping::{ModulePath, PlacedModule};

const MAX_USES: usize = 6;
const MAX_SAMPLE: usize = 20;
const MAX_EVIDENCE: usize = 6;
const MAX_SUMMARY_CHARS: usize = 160;

/// A reply about this many terms or modules fits any model's limit on length.
pub const BATCH: usize = 40;

/// What every stage's templates are given.
#[derive(Serialize)]
struct Context<'a, T> {
    project: &'a str,
    slots: &'a Slots,
    goal: &'a str,
    examples: &'a str,
    audience: &'a str,
    #[serde(flatten)]
    task: T,
}

#[derive(Serialize)]
struct Regrouping<'a> {
    /// Empty for the whole tree.
    module: String,
    levels: usize,
    max_tokens: usize,
    /// The modules that stay as they are.
    kept: &'a [String],
    /// Either these or `modules` are to be grouped.
    components: Vec<ListedComponent<'a>>,
    modules: Vec<ListedModule<'a>>,
}

#[derive(Serialize)]
struct ListedComponent<'a> {
    id: &'a str,
    kind: &'static str,
    tokens: u32,
    summary: String,
    uses: Vec<&'a str>,
}

#[derive(Serialize)]
struct ListedModule<'a> {
    id: String,
    tokens: usize,
    note: &'a str,
    children: Vec<&'a str>,
    /// The components that are used most.
    sample: Vec<ListedComponent<'a>>,
    component_count: usize,
}

#[derive(Serialize)]
struct Naming<'a> {
    modules: Vec<ListedModule<'a>>,
}

#[derive(Serialize)]
struct Drafting<'a> {
    terms: Vec<ListedTerm<'a>>,
}

#[derive(Serialize)]
struct ListedTerm<'a> {
    identifier: &'a str,
    category: &'static str,
    business_name: &'a str,
    declaration: Option<String>,
    owner: Option<&'a str>,
    module: Option<String>,
    evidence: Vec<(&'static str, String)>,
}

/// How prompts and replies name a present module, which no component's id can be taken for.
pub fn module_reference(path: &ModulePath) -> String {
    format!("module:{path}")
}

impl Prompts {
    /// Asks for new children of `module`, at most `levels` deep, that hold `components`. Where
    /// these are too many to list, the model gets their present modules to arrange.
    pub fn regrouping(
        &self,
        module: &ModulePath,
        components: &[ComponentIndex],
        kept: &[String],
        levels: usize,
    ) -> Prompt {
        let (analysis, max_tokens) = (self.analysis(), self.session().settings.max_token_per_module);
        let ask = |components, modules| {
            let name = if module.is_root() { "grouping".into() } else { format!("grouping: {module}") };
            let task =
                Regrouping { module: module.to_string(), levels, max_tokens, kept, components, modules };
            self.stage(name, PromptKind::Grouping, "regrouping", task)
        };
        // The reply repeats every id, and must fit the limit on its length.
        let reply_tokens: usize = components.iter().map(|&it| tokens::count(analysis[it].id.as_str())).sum();
        let is_loose =
            |it: &&PlacedModule| it.own.first().is_some_and(|first| components.binary_search(first).is_ok());
        let homes: Vec<_> = self.placement().modules.iter().filter(is_loose).collect();
        if reply_tokens > max_tokens / 6 && homes.len() > 2 {
            return ask(Vec::new(), homes.into_iter().map(|home| self.listed_module(home, false)).collect());
        }
        ask(components.iter().map(|&it| listed_component(analysis, it)).collect(), Vec::new())
    }

    /// `number` counts batches from 1.
    pub fn naming(&self, number: usize, modules: &[ModulePath]) -> Prompt {
        let placed = modules.iter().filter_map(|path| self.placement().get(path));
        let modules = placed.map(|module| self.listed_module(module, true)).collect();
        self.stage(format!("names (batch {number})"), PromptKind::Grouping, "naming", Naming { modules })
    }

    /// `number` counts batches from 1.
    pub fn glossary_batch(&self, number: usize, entries: &[Arc<Entry>], miner: &Miner) -> Prompt {
        let entries: Vec<_> = entries.iter().map(|entry| self.outgoing_entry(entry)).collect();
        let terms = entries.iter().map(|entry| self.listed_term(entry, miner)).collect();
        self.stage(format!("glossary (batch {number})"), PromptKind::Glossary, "glossary", Drafting { terms })
    }

    fn stage(&self, name: String, kind: PromptKind, template: &str, task: impl Serialize) -> Prompt {
        let projection = self.session().projection.as_deref();
        let context = Context {
            project: &self.session().settings.project,
            slots: self.slots(),
            goal: projection.map_or("", |it| &it.clustering_goal),
            examples: projection.map_or("", |it| &it.clustering_examples),
            audience: projection.map_or("", |it| &it.audience),
            task,
        };
        let render = |message| self.templates().render(&format!("{template}_{message}.jinja"), &context);
        Prompt::new(name, kind, render("system"), render("user"))
    }

    fn listed_module<'a>(&'a self, module: &'a PlacedModule, in_detail: bool) -> ListedModule<'a> {
        let analysis = self.analysis();
        let mut sample = module.own.clone();
        sample.sort_by_key(|&it| std::cmp::Reverse(analysis[it].used_by.len()));
        sample.truncate(if in_detail { MAX_SAMPLE } else { MAX_USES });
        ListedModule {
            id: module_reference(&module.path),
            tokens: module.own.iter().map(|&it| analysis[it].tokens as usize).sum(),
            note: &module.module.note,
            children: module.module.children.iter().map(|child| child.name.as_str()).collect(),
            sample: sample.into_iter().map(|it| listed_component(analysis, it)).collect(),
            component_count: module.own.len(),
        }
    }

    /// Tells nothing that only code out of scope would tell.
    fn listed_term<'a>(&'a self, entry: &'a Entry, miner: &Miner) -> ListedTerm<'a> {
        let analysis = self.analysis();
        let is_in_scope = |component| self.is_in_scope(component);
        let declarations = glossary::declarations(analysis, &entry.identifier);
        let declared = declarations.into_iter().find(|it| is_in_scope(it.place.component));
        let component = declared.as_ref().map(|it| it.place.component);
        let evidence = miner.evidence(&entry.identifier).into_iter();
        let evidence = evidence.filter(|it| it.place.is_none_or(|place| is_in_scope(place.component)));
        ListedTerm {
            identifier: &entry.identifier,
            category: entry.category.as_str(),
            business_name: &entry.business_name,
            declaration: declared.map(|it| shortened(&it.text)),
            owner: component.map(|it| analysis[it].declared.name.as_str()),
            module: component.and_then(|it| self.placement().home(it)).map(|home| home.path.to_string()),
            evidence: evidence.take(MAX_EVIDENCE).map(|it| (it.kind, shortened(&it.text))).collect(),
        }
    }

    pub fn is_in_scope(&self, component: ComponentIndex) -> bool {
        !self.state.layout().out_of_scope.contains(&component)
    }
}

fn listed_component(analysis: &Analysis, index: ComponentIndex) -> ListedComponent<'_> {
    let component = &analysis[index];
    let mut dependencies: Vec<_> = component.depends_on.iter().collect();
    dependencies.sort_by_key(|dependency| std::cmp::Reverse(dependency.count));
    ListedComponent {
        id: component.id.as_str(),
        kind: component.declared.kind.as_str(),
        tokens: component.tokens,
        summary: shortened(crate::base::text::prose::first_sentence(&component.declared.doc)),
        uses: dependencies
            .iter()
            .take(MAX_USES)
            .map(|dependency| analysis[dependency.target].declared.name.as_str())
            .collect(),
    }
}

fn shortened(text: &str) -> String {
    super::quoting::one_line(text).chars().take(MAX_SUMMARY_CHARS).collect()
}
