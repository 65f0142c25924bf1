//! `codebrief context`.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::base::files;
use crate::cli::source::SourceFlags;
use crate::cli::{Outcome, output};
use crate::engine::{Strategies, Subject, Thread, Threads, query};

#[derive(clap::Args)]
pub struct Args {
    /// A thread file, or a source or session folder
    #[arg(value_name = "THREAD", default_value = ".")]
    path: std::path::PathBuf,
    /// LAST_MESSAGE (the default), LAST_RESPONSE, LAST_RESPONSE_FRAGMENT, LAST_RESPONSE_FINETUNING,
    /// LAST_MESSAGE_AND_RESPONSE, ALL_MESSAGES, PRE_CONTEXT, LAST_REASON or ALL_REASONS
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    strategy: Option<Vec<String>>,
    /// The session's thread about this term
    #[arg(long, value_name = "ID")]
    term: Option<String>,
    /// The session's thread about the module tree
    #[arg(long, conflicts_with = "term")]
    tree: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

pub fn run(args: Args) -> Result<Outcome> {
    let named = args.strategy.as_deref().map(Strategies::named);
    let subject = |term: Option<String>| term.map(Subject::Term).or(args.tree.then_some(Subject::Tree));
    if args.path.is_dir() {
        let workspace = args.flags.open(&args.path)?;
        let term = args.term.as_deref().map(|name| workspace.query(query::FindTerm(name))).transpose()?;
        let (threads, in_force) =
            (&workspace.query(query::AllThreads), workspace.query(query::StrategiesInForce));
        return match subject(term) {
            None if named.is_none() => print_conversations(threads),
            subject => print_contexts(threads, subject, &named.unwrap_or(in_force)),
        };
    }
    let strategies = named.unwrap_or_default();
    match read(&args.path)? {
        ThreadFile::One(thread) => print_context(&thread, &strategies),
        ThreadFile::OfSession(threads) => print_contexts(&threads, subject(args.term.clone()), &strategies),
    }
}

enum ThreadFile {
    One(Thread),
    OfSession(Threads),
}

fn read(path: &Path) -> Result<ThreadFile> {
    let text = files::read_text(path)?;
    let thread: Thread = files::parse_json(path, &text)?;
    Ok(match thread.messages.is_empty() && thread.extra.contains_key("terms") {
        true => ThreadFile::OfSession(files::parse_json(path, &text)?),
        false => ThreadFile::One(thread),
    })
}

/// To the byte, except that a terminal gets a final line end.
fn print_context(thread: &Thread, strategies: &Strategies) -> Result<Outcome> {
    output::warn(&strategies.warnings, true);
    let context = strategies.context(thread)?;
    let needs_line_end = io::stdout().is_terminal() && !context.ends_with('\n');
    output::print(&(context + if needs_line_end { "\n" } else { "" }))?;
    Ok(Outcome::Done)
}

/// One subject's context, or that of every thread under a heading.
fn print_contexts(threads: &Threads, subject: Option<Subject>, strategies: &Strategies) -> Result<Outcome> {
    if let Some(subject) = subject {
        let Some(thread) = threads.get(&subject) else {
            bail!("there is no thread about {subject}. `codebrief define` starts one.");
        };
        return print_context(thread, strategies);
    }
    output::warn(&strategies.warnings, true);
    print_each(threads, |thread| strategies.context(thread))
}

/// Everything that was said, for people.
fn print_conversations(threads: &Threads) -> Result<Outcome> {
    print_each(threads, |thread| {
        let mut lines = Vec::from_iter(thread.precontext.clone());
        for exchange in &thread.messages {
            lines.push(format!("\n> {}", exchange.message.as_deref().unwrap_or_default()));
            lines.push(exchange.response_text());
            lines.extend(exchange.reasons().iter().map(|reason| format!("  {reason}")));
            lines.extend(exchange.sources.iter().map(|source| format!("  Source: {source}")));
        }
        Ok(lines.join("\n"))
    })
}

fn print_each(threads: &Threads, text_of: impl Fn(&Thread) -> Result<String>) -> Result<Outcome> {
    if threads.is_empty() {
        output::note("This session has no threads. `codebrief define` starts one.");
    }
    for (subject, thread) in threads.iter() {
        let text = text_of(thread).with_context(|| format!("the thread about {subject}"))?;
        output::print_line(format_args!("===== {subject} =====\n\n{}\n", text.trim_end()))?;
    }
    Ok(Outcome::Done)
}
