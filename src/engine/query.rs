//! Everything that a front end can ask of a workspace, in one table.
//!
//! A query never changes the workspace, though some write their answer to files or ask a model.
//! Each row names the function that answers it, where its comment is.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::agents::proposals::{AgentProposal, WaitingProposal};
use super::agents::{self, lookup, pages};
use super::batch::Written;
use super::codewiki::Exported;
use super::exports::{self, AgentExport};
use super::merging::Repeated;
use super::proposals::Proposal;
use super::recovery::Recovery;
use super::reports::{check, concepts, dictionary, differences, explain, files, lint};
use super::snapshots::{self, Difference, Snapshot};
use super::{Refinement, SavePlan, Stage, Workspace, generation, settings, source, terms, tree};
use super::{answers, brief};
use crate::answers::{assess, impact, rules, trace, uses};
use crate::base::files::table::Table;
use crate::base::progress::Progress;
use crate::facts::{ComponentId, ComponentIndex};
use crate::glossary::definitions::Finding;
use crate::glossary::{Abbreviation, Confidence, Entry, Format};
use crate::grouping::{Advice, Catch, Fit, ModulePath, Occurrence, OtherMap, Wanted};
use crate::model::Client;
use crate::model::batch::Results;
use crate::prompt::strategies::Strategies;
use crate::prompt::term::TermPrompt;
use crate::prompt::{Comparison, Prompt, PromptId};
use crate::session::threads::{Subject, Threads};
use crate::session::{Drift, ShownClash, Summary};
use crate::wiki::{self, Estimate, GenerateOptions};

pub trait Query {
    type Answer;

    fn answer(self, workspace: &Workspace) -> Self::Answer;
}

impl Workspace {
    pub fn query<Q: Query>(&self, query: Q) -> Q::Answer {
        query.answer(self)
    }
}

macro_rules! queries {
    ($($name:ident $(<$life:lifetime>)? $(($($field:ident: $type:ty),*))? -> $answer:ty = $function:path;)*) => {$(
        #[doc = concat!("Answered by `", stringify!($function), "`.")]
        pub struct $name $(<$life>)? $(($(pub $type),*))?;

        impl $(<$life>)? Query for $name $(<$life>)? {
            type Answer = $answer;

            fn answer(self, workspace: &Workspace) -> $answer {
                let Self $(($($field),*))? = self;
                $function(workspace $($(, $field)*)?)
            }
        }
    )*};
}

queries! {
    // The session as a whole.
    Status -> settings::Status = settings::status;
    Warnings -> Vec<String> = Workspace::warnings;
    Unsettled -> Drift = Workspace::drift;
    Check(requires_review: bool) -> Result<check::Check> = check::check;
    Recoverable -> Option<Recovery> = Workspace::recovery;
    KeepForRecovery -> Result<()> = Workspace::write_recovery;
    PlanSave -> Result<SavePlan> = Workspace::plan_save;
    WriteFile<'a>(file: &'a Path, bytes: &'a [u8]) -> Result<()> = Workspace::write_file;
    WriteGrouping<'a>(file: &'a Path) -> Result<()> = Workspace::save_grouping;
    WriteGlossary<'a>(file: &'a Path, part: files::GlossaryPart) -> Result<()> = files::write_glossary;
    Sessions -> Vec<(String, PathBuf)> = Workspace::sessions;
    RequireSession -> Result<()> = Workspace::require_session;
    SaveWarnings -> Vec<String> = Workspace::save_warnings;
    Clashes -> Vec<ShownClash> = Workspace::clashes;
    UnsavedClashes -> Vec<ShownClash> = Workspace::unsaved_clashes;
    InstallMergeDriver -> Result<()> = Workspace::install_merge_driver;
    ExportToCodeWiki<'a>(folder: &'a Path, force: bool) -> Result<Exported> = Workspace::export_to_codewiki;

    // The code.
    Totals -> source::Totals = source::totals;
    Overview -> super::overview::Overview = super::overview::overview;
    Gaps -> source::Gaps = source::gaps;
    Component(component: ComponentIndex) -> source::ComponentSummary = source::summary;
    Source(component: ComponentIndex) -> source::ComponentSource = source::of_component;
    DataDictionary(format: dictionary::TableFormat) -> String = dictionary::data;

    // What the code does.
    Trace<'a>(start: &'a str, shows_all: bool) -> Result<trace::Trace> = answers::trace;
    Uses<'a>(name: &'a str, whole_concept: bool) -> Result<uses::Uses> = answers::uses;
    Impact<'a>(name: &'a str, whole_concept: bool) -> Result<impact::Impact> = answers::impact;
    BusinessRules<'a>(module: &'a ModulePath) -> Vec<rules::Rule> = answers::rules;
    Assess -> assess::Assessment = answers::assess;
    Unfollowed -> Option<String> = answers::unfollowed;
    Brief<'a>(module: &'a ModulePath) -> brief::Brief = brief::brief;
    File<'a>(path: &'a str) -> source::Excerpt = brief::file;

    // The module tree.
    TreeText(format: files::TreeFormat) -> String = files::tree;
    FindModule<'a>(name: &'a str) -> Result<ModulePath> = files::find_module;
    InSeveralModules -> Vec<Repeated> = Workspace::in_several_modules;
    Rows<'a>(open: &'a BTreeSet<tree::Item>, filter: &'a str) -> tree::Rows = tree::rows;
    Modules -> Vec<tree::ModuleSummary> = tree::modules;
    Module<'a>(path: &'a ModulePath) -> Option<tree::ModuleSummary> = tree::module;
    AdviceOn<'a>(path: &'a ModulePath) -> Advice = tree::advice;
    SuggestedMoves -> Arc<tree::Suggestions> = tree::suggested_moves;
    UnconfirmedRows<'a>(filter: &'a str) -> tree::Rows = tree::unconfirmed_rows;
    UnconfirmedCount -> usize = tree::unconfirmed_count;
    EntryDetails<'a>(entry: &'a Occurrence, component: ComponentIndex) -> tree::EntryDetails = tree::entry_details;
    Followers -> Vec<(ComponentIndex, Fit)> = tree::followers;
    Caught<'a>(module: &'a ModulePath, patterns: &'a str) -> Result<Catch> = tree::catch;
    WantedModules<'a>(text: &'a str) -> Result<Vec<Wanted>> = tree::wanted;
    OtherMaps -> Vec<OtherMap> = tree::other_maps;
    ModuleSheet -> Table<'static> = tree::sheet;
    PreparePlacing -> () = tree::prepare;
    BetterHome<'a>(now: &'a ModulePath, component: ComponentIndex) -> Option<Fit> = tree::better_home;
    AllAdvice -> tree::TreeAdvice = tree::all_advice;
    Homes<'a>(entries: &'a [Occurrence]) -> Vec<(ModulePath, String)> = tree::homes;
    MergeTargets<'a>(path: &'a ModulePath) -> Vec<(ModulePath, String)> = tree::merge_targets;
    Parents<'a>(paths: &'a [ModulePath]) -> Vec<(ModulePath, String)> = tree::parents;
    EntriesIn<'a>(items: &'a [tree::Item]) -> Vec<Occurrence> = tree::entries_in;
    Describe<'a>(entries: &'a [Occurrence]) -> String = tree::describe;
    WhyOutOfScope<'a>(id: &'a ComponentId) -> Option<String> = tree::why_out_of_scope;

    // The glossary.
    GlossaryText(format: Format, part: files::GlossaryPart) -> String = files::glossary;
    GlossaryWorkbook(part: files::GlossaryPart) -> Result<Vec<u8>> = files::glossary_workbook;
    Concepts(format: concepts::ConceptFormat, only_reviewed: bool) -> Result<Vec<u8>> = concepts::bytes;
    FindTerm<'a>(name: &'a str) -> Result<String> = Workspace::find_term;
    Explain -> explain::Explainer = explain::explainer;
    WarmUp -> () = terms::warm_up;
    IsWarm -> bool = terms::is_warm;
    ScopeOf<'a>(row: &'a tree::Row) -> terms::Scope = terms::scope_of;
    Terms<'a>(scope: &'a terms::Scope, order: terms::Order) -> Vec<terms::Term> = terms::in_scope;
    RejectedTerms(order: terms::Order) -> Vec<terms::Term> = terms::rejected;
    TermEntry<'a>(identifier: &'a str) -> Option<(Arc<Entry>, bool)> = terms::entry;
    TermDetails<'a>(identifier: &'a str) -> terms::Details = terms::details;
    FactLines<'a>(identifier: &'a str) -> Vec<terms::FactLine> = terms::fact_lines;
    TermUsers<'a>(identifier: &'a str) -> terms::Users = terms::users;
    ModuleUsing<'a>(identifier: &'a str, near: &'a ModulePath) -> Option<ModulePath> = terms::module_using;
    TermSource<'a>(identifier: &'a str) -> source::TermSource = source::of_term;
    Senses<'a>(identifier: &'a str) -> Vec<Entry> = terms::senses;
    SpellingsApart<'a>(identifier: &'a str) -> Vec<Entry> = terms::spellings_apart;
    Abbreviations -> Vec<Abbreviation> = terms::abbreviations;

    // Definitions.
    PrepareDefinitions -> Result<()> = terms::prepare_definitions;
    DefinitionWarnings -> Result<Vec<String>> = Workspace::definition_warnings;
    DefinitionKinds -> Vec<String> = terms::definition_kinds;
    Lint<'a>(draft: &'a Entry) -> Result<Vec<Finding>> = terms::lint;
    TermsWithFindings -> Result<HashSet<String>> = terms::with_findings;
    LintAll(only_reviewed: bool) -> Result<lint::Lint> = lint::glossary;
    Rules -> Result<Vec<lint::RuleSummary>> = lint::rules;
    FailedExamples -> Result<Vec<String>> = lint::failed_examples;
    TermRequest<'a>(identifier: &'a str) -> Result<String> = Workspace::term_request;
    TermsToDefine<'a>(names: &'a [String], below: Option<Confidence>) -> Result<Vec<String>>
        = Workspace::terms_to_define;
    AllThreads -> Arc<Threads> = settings::threads;
    StrategiesInForce -> Strategies = settings::strategies;

    // Prompts, now or in another state of the session.
    Now -> Snapshot = snapshots::now;
    Saved -> Snapshot = snapshots::saved;
    OtherSession<'a>(name: &'a str, progress: &'a Progress) -> Result<Snapshot> = snapshots::of_session;
    Revision<'a>(name: &'a str, progress: &'a Progress) -> Result<Snapshot> = snapshots::of_revision;
    Since<'a>(before: &'a Snapshot) -> Difference = snapshots::difference;
    SummarySince<'a>(before: &'a Snapshot) -> Summary = snapshots::summary;
    EditsSince<'a>(before: &'a Snapshot) -> Option<String> = differences::edits;
    DiffFrom<'a>(old: &'a Workspace, needs_lines: bool, progress: &'a Progress)
        -> Result<differences::PromptDiff> = differences::prompts;
    PromptsNamed<'a>(name: Option<&'a str>) -> Result<Vec<PromptId>> = files::prompts_named;
    BuildPrompt<'a>(id: &'a PromptId) -> Option<Prompt> = files::prompt;
    PromptWarnings -> Vec<String> = files::prompt_warnings;
    WritePrompts<'a>(folder: &'a Path, force: bool, progress: &'a Progress) -> Result<Written>
        = Workspace::write_prompts;
    Renamed<'a>(before: &'a Snapshot, path: &'a ModulePath) -> Option<ModulePath> = snapshots::renamed;
    Compare<'a>(old: &'a Snapshot, progress: &'a Progress) -> Option<Comparison> = snapshots::compare;
    PromptsOf<'a>(path: &'a ModulePath) -> Vec<PromptId> = snapshots::prompts_of;
    FormerPrompt<'a>(old: &'a Snapshot, id: &'a PromptId) -> Option<PromptId> = snapshots::former_prompt;
    PromptIn<'a>(state: &'a Snapshot, id: &'a PromptId) -> Option<Arc<Prompt>> = snapshots::prompt;
    TermPromptIn<'a>(state: &'a Snapshot, identifier: &'a str) -> Result<TermPrompt> = snapshots::term_prompt;
    StagePromptsIn<'a>(state: &'a Snapshot, stage: &'a Stage) -> Vec<Prompt> = snapshots::stage_prompts;
    NextRequestIn<'a>(state: &'a Snapshot, subject: &'a Subject, message: &'a str) -> Result<Prompt>
        = snapshots::next_request;

    // For coding agents.
    Meanings<'a>(name: &'a str) -> Result<Vec<lookup::Meaning>> = lookup::meanings;
    Locate<'a>(name: &'a str) -> Result<Vec<lookup::Located>> = lookup::locate;
    OwnComponents<'a>(module: &'a ModulePath) -> Vec<lookup::Located> = lookup::own_components;
    PageFile<'a>(options: &'a GenerateOptions, module: &'a ModulePath) -> Option<PathBuf> = lookup::page_file;
    UsesInScope<'a>(name: &'a str) -> Result<uses::Uses> = lookup::uses;
    Masked<'a>(text: &'a str) -> String = lookup::masked;
    WikiForAgent<'a>(options: &'a GenerateOptions) -> Result<pages::WikiState> = pages::state;
    HandInPage<'a>(options: &'a GenerateOptions, id: &'a str, text: &'a str) -> Result<pages::WikiState>
        = pages::hand_in;
    LeaveProposal<'a>(proposal: &'a AgentProposal) -> Result<WaitingProposal> = agents::proposals::leave;
    WaitingProposals -> Result<Vec<WaitingProposal>> = agents::proposals::waiting;
    WaitingCount -> usize = agents::proposals::count;
    ExportForAgents<'a>(kind: AgentExport, folder: Option<&'a Path>, force: bool) -> Result<Exported>
        = exports::export;

    // With a model.
    Propose<'a>(stage: &'a Stage, client: &'a Client, progress: &'a Progress) -> Result<Proposal>
        = Workspace::propose;
    Define<'a>(identifier: &'a str, client: &'a Client, progress: &'a Progress) -> Result<Refinement>
        = Workspace::define;
    DefineEach<'a>(identifiers: &'a [String], client: &'a Client, progress: &'a Progress)
        -> Result<Vec<Result<Refinement>>> = Workspace::define_each;
    Refine<'a>(subject: &'a Subject, message: &'a str, client: &'a Client, progress: &'a Progress)
        -> Result<Refinement> = Workspace::refine;
    WouldTake<'a>(refinement: &'a Refinement) -> bool = Workspace::would_take;
    EstimateWiki<'a>(options: &'a GenerateOptions) -> Result<Estimate> = Workspace::estimate;
    WriteWiki<'a>(options: &'a GenerateOptions, client: &'a Client, progress: &'a Progress)
        -> Result<wiki::Report> = Workspace::generate;
    WriteWikiRound<'a>(options: &'a GenerateOptions, results: &'a Results, progress: &'a Progress)
        -> Result<wiki::Report> = generation::batch_round;
    AuditWiki<'a>(folder: &'a Path) -> Result<wiki::Audit> = Workspace::audit_wiki;
    WriteWikiWithoutModel<'a>(options: &'a GenerateOptions, progress: &'a Progress)
        -> Result<wiki::Report> = generation::without_model;
    HasPages -> bool = generation::has_pages;
    CreateBranch -> Result<String> = generation::create_branch;
    Page<'a>(options: &'a GenerateOptions, path: &'a ModulePath) -> Option<String> = Workspace::page;
}
