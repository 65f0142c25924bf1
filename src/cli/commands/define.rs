//! `codebrief define`.

use anyhow::{Result, ensure};

use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::cli::batch::{Asking, BatchFlags};
use crate::cli::model::ModelFlags;
use crate::cli::source::SourceArgs;
use crate::cli::terms::RulesFlag;
use crate::cli::{Outcome, output};
use crate::engine::{
    Command, Confidence, ModelError, Offer, Refinement, Strategies, Subject, Workspace, query,
};

/// The session is saved after this many terms for each request under way, so that a run that is
/// stopped keeps what it has paid for.
const TERMS_PER_SAVE: usize = 8;

#[derive(clap::Args)]
#[command(
    after_help = "With neither --term nor --below, drafts the unreviewed terms that have no definition."
)]
pub struct Args {
    /// This term, by identifier or business name (repeat it for more)
    #[arg(long, value_name = "ID")]
    term: Vec<String>,
    /// The unreviewed terms whose confidence is below this
    #[arg(long, value_name = "CONFIDENCE")]
    below: Option<Confidence>,
    /// At most this many terms, the most useful first
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Say what should change about one --term or the --tree, in its thread
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["below", "limit"])]
    message: Option<String>,
    /// The message is about the module tree
    #[arg(long, requires = "message", conflicts_with = "term")]
    tree: bool,
    /// How much of a thread its next request carries; kept in the session
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    strategy: Option<Vec<String>>,
    /// Send nothing: list the terms with their tokens, or print the request for a message
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    rules: RulesFlag,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    model: ModelFlags,
}

pub fn run(args: Args) -> Result<Outcome> {
    ensure!(
        args.message.is_none() || args.tree || args.term.len() == 1,
        "--message needs one --term, or --tree."
    );
    let asking =
        (!args.dry_run).then(|| args.batch.asking(&args.model.options(&args.source.flags))).transpose()?;
    let mut workspace = args.rules.open(&args.source)?;
    if let Some(names) = &args.strategy {
        choose_strategies(&mut workspace, names)?;
    }
    let mut terms =
        if args.tree { Vec::new() } else { workspace.query(query::TermsToDefine(&args.term, args.below))? };
    terms.truncate(args.limit.unwrap_or(usize::MAX));
    let thread = args.message.as_deref().map(|message| {
        (terms.first().map_or(Subject::Tree, |identifier| Subject::Term(identifier.clone())), message)
    });
    let Some(asking) = asking else {
        return preview(&workspace, &terms, thread);
    };
    let outcome = match thread {
        Some((subject, message)) => refine(&mut workspace, &subject, message, &asking),
        None => output::with_progress(|progress| define(&mut workspace, &terms, &asking, progress)),
    };
    asking.finish()?.map_or(outcome, Ok)
}

fn choose_strategies(workspace: &mut Workspace, names: &[String]) -> Result<()> {
    let Strategies { chosen, warnings } = Strategies::named(names);
    output::warn(&warnings, true);
    workspace.apply(Command::UseStrategies(chosen)).map(drop)
}

fn preview(workspace: &Workspace, terms: &[String], thread: Option<(Subject, &str)>) -> Result<Outcome> {
    let now = workspace.query(query::Now);
    if let Some((subject, message)) = thread {
        output::print(&workspace.query(query::NextRequestIn(&now, &subject, message))?.text())?;
        return Ok(Outcome::Done);
    }
    let mut total = 0;
    for identifier in terms {
        let built = workspace.query(query::TermPromptIn(&now, identifier))?;
        total += built.prompt.tokens;
        output::print_line(format_args!(
            "{:>6}  {:<8}  {identifier}",
            built.prompt.tokens,
            built.level.as_str()
        ))?;
    }
    let terms = counted(terms.len(), "term");
    output::print_line(format_args!("{terms}, {total} tokens for the drafts. Each may need two repairs."))?;
    Ok(Outcome::Done)
}

fn refine(workspace: &mut Workspace, subject: &Subject, message: &str, asking: &Asking) -> Result<Outcome> {
    match output::with_progress(|progress| {
        workspace.query(query::Refine(subject, message, &asking.client, progress))
    }) {
        _ if asking.waits() => Ok(Outcome::Findings),
        Ok(refinement) => keep(workspace, &[refinement]).map(|()| Outcome::Done),
        Err(error) if error.is::<ModelError>() => {
            output::note(format_args!("error: {error:#}"));
            Ok(Outcome::Findings)
        }
        Err(error) => Err(error),
    }
}

fn define(
    workspace: &mut Workspace,
    terms: &[String],
    asking: &Asking,
    progress: &Progress,
) -> Result<Outcome> {
    progress.start("Drafting definitions", terms.len());
    let mut drafted = 0;
    for batch in terms.chunks(asking.client.concurrency() * TERMS_PER_SAVE) {
        let results = workspace.query(query::DefineEach(batch, &asking.client, progress))?;
        if asking.waits() {
            continue;
        }
        let (mut refinements, mut stop) = (Vec::new(), None);
        for (identifier, result) in batch.iter().zip(results) {
            match result {
                Ok(refinement) => refinements.push(refinement),
                Err(error) if error.downcast_ref().is_some_and(ModelError::is_fatal) => stop = Some(error),
                Err(error) => output::note(format_args!("error: {identifier}: {error:#}")),
            }
        }
        drafted += refinements.len();
        keep(workspace, &refinements)?;
        if let Some(error) = stop {
            output::note(format_args!("error: {error:#}"));
            break;
        }
    }
    if asking.waits() {
        return Ok(Outcome::Findings);
    }
    let place = if drafted == 0 {
        String::new()
    } else {
        format!(", saved in {}", workspace.query(query::Status).folder.display())
    };
    output::note(format_args!("Drafted {drafted} of {}{place}.", counted(terms.len(), "term")));
    Ok(Outcome::findings_if(drafted < terms.len()))
}

/// Saves before it prints, so that a closed pipe loses nothing.
fn keep(workspace: &mut Workspace, refinements: &[Refinement]) -> Result<()> {
    let mut report = String::new();
    for refinement in refinements {
        let is_taken = workspace.query(query::WouldTake(refinement));
        workspace.apply(Command::TakeRefinement(refinement.clone().into()))?;
        report += &describe(refinement, is_taken);
    }
    if !refinements.is_empty() {
        workspace.apply(Command::SAVE)?;
    }
    Ok(output::print(&report)?)
}

fn describe(refinement: &Refinement, is_taken: bool) -> String {
    let Refinement { subject, exchange, offer, .. } = refinement;
    let (heading, findings) = match offer {
        Offer::Definition { findings, .. } => (format!("{subject}: "), &findings[..]),
        Offer::Tree(_) => ("The modules are now:\n".to_owned(), &[][..]),
    };
    let mut lines = vec![heading + &exchange.response_text()];
    lines.extend(exchange.reasons());
    lines.extend(exchange.sources.iter().map(|source| format!("Source: {source}")));
    lines.extend(findings.iter().map(|finding| format!("Still found: {finding}")));
    if !is_taken {
        lines.push("The term is reviewed and keeps its definition. The draft is in its thread.".to_owned());
    }
    lines.join("\n  ") + "\n"
}
