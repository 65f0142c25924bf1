//! `codebrief prompt`.

use anyhow::Result;
use rayon::prelude::*;

use crate::cli::model::StageName;
use crate::cli::source::SourceArgs;
use crate::cli::terms::{self, RulesFlag};
use crate::cli::{Outcome, output};
use crate::engine::{Prompt, query};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    wanted: Wanted,
    /// One line of JSON for each prompt: name, kind, system, user and tokens
    #[arg(long)]
    json: bool,
    /// With --stage grouping, regroup only this module
    #[arg(long, value_name = "MODULE", requires = "stage")]
    within: Option<String>,
    /// With --term, print the request file that gives the same prompt
    #[arg(long, requires = "term", conflicts_with_all = ["module", "all", "stage", "request"])]
    as_request: bool,
    #[command(flatten)]
    rules: RulesFlag,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Wanted {
    /// One module's prompt, after its parts: a path such as Trading/Orders, a name, or "overview"
    #[arg(long, value_name = "NAME")]
    module: Option<String>,
    /// Every module's prompt, children before parents, and the overview
    #[arg(long)]
    all: bool,
    /// What `propose` would send to a model
    #[arg(long, value_name = "STAGE")]
    stage: Option<StageName>,
    /// The prompt that asks for a term's definition
    #[arg(long, value_name = "ID")]
    term: Option<String>,
    /// The same from a JSON file of the term and its context, with no source code
    #[arg(long, value_name = "FILE")]
    request: Option<std::path::PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    /// Prompts are built this many at a time, so that memory does not grow with their number.
    const BATCH: usize = 32;

    if let Some(file) = &args.wanted.request {
        return args.rules.print_requested(file, &args.source, args.json);
    }
    if let Some(name) = &args.wanted.term {
        return terms::print_term(&args.rules.open(&args.source)?, name, args.json, args.as_request);
    }
    let workspace = args.source.open()?;
    if let Some(stage) = args.wanted.stage {
        let stage = stage.stage(args.within.as_deref(), &workspace)?;
        let prompts = workspace.query(query::StagePromptsIn(&workspace.query(query::Now), &stage));
        if prompts.is_empty() {
            output::note("This stage has nothing to ask: all that it covers is reviewed.");
        }
        prompts.iter().try_for_each(|prompt| print(prompt, args.json, prompts.len() > 1))?;
        return Ok(Outcome::Done);
    }
    let ids = workspace.query(query::PromptsNamed(args.wanted.module.as_deref()))?;
    for batch in ids.chunks(BATCH) {
        let built: Vec<_> =
            batch.par_iter().filter_map(|id| workspace.query(query::BuildPrompt(id))).collect();
        built.iter().try_for_each(|prompt| print(prompt, args.json, ids.len() > 1))?;
    }
    output::warn(&workspace.query(query::PromptWarnings), args.source.flags.verbose);
    Ok(Outcome::Done)
}

/// A prompt on its own is printed bare; one among others gets a heading.
fn print(prompt: &Prompt, json: bool, among_others: bool) -> std::io::Result<()> {
    match (json, among_others) {
        (true, _) => output::print_json(prompt),
        (false, false) => output::print(&prompt.text()),
        (false, true) => output::print(&format!(
            "===== {} ({} tokens) =====\n\n{}\n",
            prompt.name,
            prompt.tokens,
            prompt.text()
        )),
    }
}
