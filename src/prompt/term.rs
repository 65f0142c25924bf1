//! The prompt that asks for one term's definition, and the messages that follow it.

use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::strategies::Strategies;
use super::{Prompt, PromptKind, Templates, tally};
use crate::base::text::{counted, tokens};
use crate::glossary::definitions::{
    Finding, Level, Priority, RuleSet, Rulebook, SemanticCategory, Source, TermContext,
};
use crate::projection::Language;
use crate::session::threads::Thread;

pub const TERM_BUDGET: usize = 7_000;
/// How much of a source a prompt shows, in characters.
const SOURCE_OPENING: usize = 150;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TermPrompt {
    #[serde(flatten)]
    pub prompt: Prompt,
    pub richness: f64,
    pub level: Level,
    /// What was left out to fit the budget, and a category that is not known.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// Words the prompts about terms.
#[derive(Clone, Copy)]
pub struct TermWriter<'a> {
    pub rulebook: &'a Rulebook,
    pub templates: &'a Templates,
}

/// What is left out of the rules.
#[derive(Clone, Copy, Default, Serialize)]
struct Cut {
    examples_dropped: bool,
    rules_dropped: usize,
}

#[derive(Serialize)]
struct SystemView {
    sets: Vec<RuleSet>,
    #[serde(flatten)]
    cut: Cut,
}

#[derive(Serialize)]
struct UserView<'a> {
    it: &'a TermContext,
    level: Level,
    sources: Vec<SourceView<'a>>,
    marks: bool,
    abbreviations: Vec<(&'a String, &'a String)>,
    category: Option<SemanticCategory>,
    categories: &'a [SemanticCategory],
}

#[derive(Serialize)]
struct SourceView<'a> {
    #[serde(flatten)]
    source: &'a Source,
    confidence_text: String,
    opening: String,
}

impl TermWriter<'_> {
    pub fn prompt(self, context: &TermContext, budget: usize) -> TermPrompt {
        let richness = context.richness();
        let level = Level::of(richness);
        let user = self.render("term", &self.user_view(context, level));
        let (system, cut) = self.system_within(budget.saturating_sub(tokens::count(&user)));
        let name = if context.identifier.is_empty() { &context.term } else { &context.identifier };
        let prompt = Prompt::new(name.clone(), PromptKind::Term, system, user);
        let warnings = self.warnings(context, cut, prompt.tokens, budget);
        TermPrompt { prompt, richness, level, warnings }
    }

    /// The message that sends the findings on a draft back.
    pub fn repair(self, findings: &[Finding]) -> String {
        let view = json!({"language": self.rulebook.options.language, "findings": findings});
        self.templates.render("term_repair.jinja", &view)
    }

    fn render(self, stem: &str, view: &impl Serialize) -> String {
        self.templates.render(&format!("{stem}_{}.jinja", self.rulebook.options.language.code()), view)
    }

    fn user_view<'a>(&'a self, context: &'a TermContext, level: Level) -> UserView<'a> {
        let options = &self.rulebook.options;
        let level = if options.adaptive_formatting { level } else { Level::Rich };
        let shows_abbreviations = options.abbreviations && level >= Level::Moderate;
        let category = Some(context.category()).filter(|word| !word.is_empty());
        UserView {
            it: context,
            level,
            sources: context.sources.iter().filter(|_| level == Level::Rich).map(SourceView::of).collect(),
            marks: options.confidence_marks,
            abbreviations: context.expanded_terms.iter().filter(|_| shows_abbreviations).collect(),
            category: category.map(|word| {
                self.rulebook.category(word).cloned().unwrap_or_else(|| SemanticCategory::bare(word))
            }),
            categories: &self.rulebook.categories,
        }
    }

    /// Drops the examples first, then as few rules as will do. If the term's own context leaves no
    /// room at all, the rules of high priority stay.
    fn system_within(self, room: usize) -> (String, Cut) {
        let whole = self.system(Cut::default());
        if tally::count(&whole) <= room {
            return (whole, Cut::default());
        }
        let cut_of = |rules_dropped| Cut { examples_dropped: true, rules_dropped };
        let counts: Vec<usize> = (0..=self.rulebook.rules().count()).collect();
        let too_few = counts.partition_point(|&count| tokens::count(&self.system(cut_of(count))) > room);
        let lesser = || self.rulebook.rules().filter(|rule| rule.priority < Priority::High).count();
        let cut = cut_of(counts.get(too_few).copied().unwrap_or_else(lesser));
        (self.system(cut), cut)
    }

    fn system(self, cut: Cut) -> String {
        let mut by_need: Vec<_> = self.rulebook.rules().collect();
        by_need.sort_by_key(|rule| Reverse(rule.priority));
        let dropped: Vec<&String> =
            by_need.iter().rev().take(cut.rules_dropped).map(|rule| &rule.id).collect();
        let mut sets = self.rulebook.sets.clone();
        for set in &mut sets {
            set.rules.retain(|rule| !dropped.contains(&&rule.id));
            if cut.examples_dropped || !set.include_examples || !self.rulebook.options.examples {
                set.rules.iter_mut().for_each(|rule| (rule.good, rule.bad) = Default::default());
            }
        }
        sets.retain(|set| !set.rules.is_empty());
        self.render("term_system", &SystemView { sets, cut })
    }

    fn warnings(self, context: &TermContext, cut: Cut, tokens: usize, budget: usize) -> Vec<String> {
        let mut warnings = Vec::new();
        let category = context.category();
        if !category.is_empty() && self.rulebook.category(category).is_none() {
            let known = self.rulebook.category_names().join(", ");
            warnings.push(format!("the category \"{category}\" has no sentence pattern; these do: {known}"));
        }
        if cut.examples_dropped {
            let rules = match cut.rules_dropped {
                0 => String::new(),
                count => format!(" and {} of the lowest priority", counted(count, "rule")),
            };
            warnings.push(format!("the examples{rules} were dropped to fit the budget of {budget} tokens"));
        }
        if tokens > budget {
            warnings.push(format!("the prompt still has {tokens} tokens. Shorten the term's context"));
        }
        warnings
    }
}

impl<'a> SourceView<'a> {
    fn of(source: &'a Source) -> Self {
        let mut opening: String = source.content.chars().take(SOURCE_OPENING).collect();
        if opening.len() < source.content.len() {
            opening.push('…');
        }
        Self { source, confidence_text: format!("{:.2}", source.confidence.value()), opening }
    }
}

/// A person's next message in a thread.
#[derive(Clone, Copy)]
pub struct FollowUp<'a> {
    /// `None` if the message starts it.
    pub thread: Option<&'a Thread>,
    pub strategies: &'a Strategies,
    pub message: &'a str,
    pub language: Language,
    /// The modules as they stand, if the thread is about the tree.
    pub tree: Option<&'a str>,
}

impl FollowUp<'_> {
    /// What the request adds to the prompt about its subject.
    pub fn text(self, templates: &Templates) -> Result<String> {
        let carried =
            self.thread.map(|thread| self.strategies.context(thread)).transpose()?.unwrap_or_default();
        let view = json!({"language": self.language, "tree": self.tree, "carried": carried, "message": self.message.trim()});
        Ok(templates.render("thread.jinja", &view))
    }
}

impl Prompt {
    /// With `more` at the end of its user message.
    pub fn followed_by(self, more: &str) -> Self {
        match more {
            "" => self,
            _ => Self::new(self.name, self.kind, self.system, format!("{}\n\n{more}", self.user)),
        }
    }
}
