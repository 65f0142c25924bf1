//! `codebrief propose`.

use anyhow::Result;

use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::cli::batch::BatchFlags;
use crate::cli::model::{self, ModelFlags, StageName};
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::glossary::{Entry, Glossary};
use crate::grouping::ModuleTree;
use crate::model::ModelError;
use crate::prompt::diff;
use crate::prompt::{Prompts, compare};

#[derive(clap::Args)]
pub struct Args {
    /// What to ask for; `codebrief prompt --stage` shows what would be sent
    stage: StageName,
    /// Regroup only this module
    #[arg(long, value_name = "MODULE", alias = "module")]
    within: Option<String>,
    /// Save the session with the proposal. The reply is cached, so looking first costs nothing more
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    let asking = args.batch.asking(&args.model.options(&args.source.flags))?;
    let mut workspace = args.source.open()?;
    let stage = args.stage.stage(args.within.as_deref(), &workspace)?;
    let proposal = model::with_progress(|progress| workspace.propose(&stage, &asking.client, progress));
    if let Some(outcome) = asking.finish()? {
        return Ok(outcome);
    }
    let proposal = match proposal {
        Err(error) if error.is::<ModelError>() => {
            output::note(format_args!("error: {error}"));
            return Ok(Outcome::Findings);
        }
        proposal => proposal?,
    };
    proposal.notes.iter().for_each(output::note);
    let (before, is_whole) = (workspace.prompts().clone(), proposal.failures.is_empty());
    workspace.apply_proposal(proposal)?;
    print_changes(&before, workspace.prompts())?;
    if args.save {
        workspace.save()?;
        output::note(format_args!("Saved {}.", workspace.folder().display()));
    } else if before.session() != workspace.session() {
        output::note("Nothing was saved. To keep this, run it again with --save.");
    }
    Ok(Outcome::findings_if(!is_whole))
}

fn print_changes(before: &Prompts, after: &Prompts) -> Result<()> {
    let (old, new) = (before.session(), after.session());
    if old == new {
        return Ok(output::print_line("The model proposes no change.")?);
    }
    let mut text = tree_diff(&old.tree, &new.tree) + &glossary_diff(&old.glossary, &new.glossary);
    if let Some(comparison) = compare(before, after, &Progress::default()) {
        let changed = counted(comparison.changes.len(), "prompt");
        text += &format!("\n{changed} changed, {:+} tokens\n", comparison.token_delta);
    }
    Ok(output::print_diff(&text)?)
}

fn tree_diff(old: &ModuleTree, new: &ModuleTree) -> String {
    let outline = |tree: &ModuleTree| {
        let mut text = String::new();
        for (path, module) in tree.walk() {
            let indent = "  ".repeat(path.depth() - 1);
            text += &format!("{indent}{}/\n", module.name);
            text.extend(module.own_entries().iter().map(|id| format!("{indent}  {id}\n")));
        }
        text
    };
    match &diff::blocks(&outline(old), &outline(new), 2)[..] {
        [] => String::new(),
        blocks => diff::unified("modules", "proposed modules", blocks),
    }
}

fn glossary_diff(old: &Glossary, new: &Glossary) -> String {
    let line = |sign, entry: &Entry| {
        let definition =
            if entry.definition.is_empty() { String::new() } else { format!(": {}", entry.definition) };
        format!("{sign} {} {} -> {}{definition}\n", entry.confidence, entry.identifier, entry.business_name)
    };
    let change = |after: &std::sync::Arc<Entry>| {
        let before = old.get(&after.identifier).filter(|before| *before != after)?;
        Some(line('-', before) + &line('+', after))
    };
    new.entries().filter_map(change).collect()
}
