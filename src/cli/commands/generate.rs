//! `codebrief generate`.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::batch::write_round;
use crate::cli::model::{self, ModelFlags};
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::batch_files::{Format, Results};
use crate::engine::{GenerateOptions, Rewrite, Workspace, query};

#[derive(clap::Args)]
pub struct Args {
    /// The wiki's folder. With a projection, it goes into a folder of that name in here
    #[arg(long, short, value_name = "DIR", default_value = "docs")]
    output: PathBuf,
    /// Print the stale pages, and the calls, tokens and cost that a run would take; contact and write nothing
    #[arg(long)]
    dry_run: bool,
    /// With --dry-run, print the figures as JSON
    #[arg(long, requires = "dry_run")]
    json: bool,
    /// First have the model draft the unreviewed terms, for this wiki only (`propose glossary --save` keeps them)
    #[arg(long, conflicts_with_all = ["batch_out", "batch_in"])]
    generate_glossary: bool,
    /// Ask no model even if one is set, and write the briefs, traces, rules and dictionary alone
    #[arg(long, conflicts_with_all = ["dry_run", "generate_glossary", "rewrite", "rewrite_all", "batch_out", "batch_in"])]
    no_model: bool,
    /// Leave the source code out of the viewer, so that citations do not open
    #[arg(long)]
    no_source: bool,
    /// Add what GitHub Pages needs to serve the folder as it is
    #[arg(long)]
    github_pages: bool,
    /// First switch the source's git repository to a new branch
    #[arg(long)]
    create_branch: bool,
    /// Overwrite pages that were edited by hand, and files that codebrief did not write
    #[arg(long)]
    force: bool,
    /// Have this page written anew although it is current: a module, a page's file or `overview` (repeat it for more)
    #[arg(long, value_name = "MODULE", conflicts_with = "batch_in")]
    rewrite: Vec<String>,
    /// Have every page written anew
    #[arg(long, conflicts_with_all = ["rewrite", "batch_in"])]
    rewrite_all: bool,
    /// Take a reply that hits the length limit as the page, marked as incomplete
    #[arg(long)]
    keep_cut_off: bool,
    /// Keep a page that fails its checks as it is, and do not send it back to the model
    #[arg(long)]
    no_repair: bool,
    /// Call nothing, and write the next round's requests to this file for a Batch API
    #[arg(long, value_name = "FILE")]
    batch_out: Option<PathBuf>,
    /// Call nothing, and take the answers from this file of results (repeat it for several)
    #[arg(long, value_name = "FILE")]
    batch_in: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    let options = GenerateOptions {
        output: args.output.clone(),
        force: args.force,
        github_pages: args.github_pages,
        no_source: args.no_source,
        keep_cut_off: args.keep_cut_off,
        repair: !args.no_repair,
        rewrite: if args.rewrite_all { Rewrite::All } else { Rewrite::Named(args.rewrite.clone()) },
        generate_glossary: args.generate_glossary,
        model: args.model.options(&args.source.flags),
        ..GenerateOptions::default()
    };
    let workspace = args.source.open()?;
    if args.dry_run {
        return dry_run(&workspace, &options, args.json);
    }
    let needs_model = workspace.query(query::HasPages) || args.generate_glossary;
    if !needs_model || args.batch_out.is_some() || !args.batch_in.is_empty() {
        return batch_round(&args, &workspace, &options);
    }
    let asks_for_model = args.generate_glossary || args.rewrite_all || !args.rewrite.is_empty();
    let advice = options.model.resolved()?.advice_if_unset().filter(|_| !asks_for_model);
    if args.no_model || advice.is_some() {
        return without_model(&args, &workspace, &options, advice.filter(|_| !args.no_model));
    }
    let client = model::client(&options.model)?;
    switch_branch(&args, &workspace)?;
    let report =
        model::with_progress(|progress| workspace.query(query::WriteWiki(&options, &client, progress)))?;
    model::print_report(&report, args.source.flags.verbose)?;
    model::print_usage(client.usage(), client.prices());
    Ok(Outcome::findings_if(!report.is_complete()))
}

fn without_model(
    args: &Args,
    workspace: &Workspace,
    options: &GenerateOptions,
    advice: Option<String>,
) -> Result<Outcome> {
    switch_branch(args, workspace)?;
    let report =
        output::with_progress(|progress| workspace.query(query::WriteWikiWithoutModel(options, progress)))?;
    if let Some(advice) = advice {
        output::note(format_args!("This run wrote only what the code itself shows, since {advice}."));
    }
    model::print_report(&report, args.source.flags.verbose)?;
    Ok(Outcome::findings_if(!report.is_complete()))
}

fn dry_run(workspace: &Workspace, options: &GenerateOptions, json: bool) -> Result<Outcome> {
    let estimate = workspace.query(query::EstimateWiki(options))?;
    if json {
        let usage = estimate.usage;
        output::print_json(&serde_json::json!({
            "pages": estimate.pages,
            "current": estimate.current,
            "stale_pages": estimate.stale,
            "calls": usage.calls,
            "input_tokens": usage.input_tokens,
            "output_tokens": usage.output_tokens,
            "cost": estimate.prices.map(|prices| prices.cost(&usage)),
            "currency": estimate.prices.map(|prices| prices.currency.to_string()),
        }))?;
    } else {
        estimate.stale.iter().try_for_each(output::print_line)?;
        output::print_line(estimate)?;
    }
    Ok(Outcome::Done)
}

/// Writing the requests alone is finished work. Once results come in, only a whole wiki is.
fn batch_round(args: &Args, workspace: &Workspace, options: &GenerateOptions) -> Result<Outcome> {
    let format = args.batch_out.as_ref().map(|_| Format::new(&options.model)).transpose()?;
    let results = Results::read(&args.batch_in)?;
    output::warn(&results.warnings, args.source.flags.verbose);
    switch_branch(args, workspace)?;
    let report = output::with_progress(|progress| {
        workspace.query(query::WriteWikiRound(options, &results, progress))
    })?;
    model::print_report(&report, args.source.flags.verbose)?;
    if !args.batch_in.is_empty() {
        model::print_usage(results.usage, options.model.resolved()?.prices());
    }
    let next_file =
        format.zip(args.batch_out.as_deref()).map(|(format, path)| (format.after(&results, path), path));
    write_round(next_file.as_ref().map(|(format, path)| (format, *path)), &report.requests, args.force)?;
    let is_done = if args.batch_in.is_empty() { report.failures.is_empty() } else { report.is_complete() };
    Ok(Outcome::findings_if(!is_done))
}

fn switch_branch(args: &Args, workspace: &Workspace) -> Result<()> {
    if args.create_branch {
        output::note(format_args!("On the branch {}.", workspace.query(query::CreateBranch)?));
    }
    Ok(())
}
