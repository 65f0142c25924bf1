//! `codebrief trace`.

use std::fmt::Write;

use crate::cli::source::InFlag;
use crate::cli::{Outcome, output};
use crate::engine::{Step, StepKind, query};

#[derive(clap::Args)]
pub struct Args {
    /// A transaction, a job, a route such as "POST /orders", a component, or Class.method
    start: String,
    /// Also show error handling, the way back to a menu, and routines that lead nowhere
    #[arg(long)]
    all: bool,
    /// Print the steps as JSON
    #[arg(long)]
    json: bool,
    /// Print a Mermaid flowchart
    #[arg(long, conflicts_with = "json")]
    mermaid: bool,
    #[command(flatten)]
    source: InFlag,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let trace = args.source.open()?.query(query::Trace(&args.start, args.all))?;
    if args.json {
        output::print_json(&trace)?;
    } else if args.mermaid {
        output::print(&flowchart(&trace.steps)?)?;
    } else {
        output::print(&trace.to_string())?;
    }
    trace.notes.iter().for_each(output::note);
    Ok(Outcome::Done)
}

/// A store or a screen is one node, however often it is used.
fn flowchart(steps: &[Step]) -> anyhow::Result<String> {
    let (mut text, mut callers) = ("flowchart LR\n".to_owned(), Vec::new());
    for (position, step) in steps.iter().enumerate() {
        let is_shared = matches!(step.kind, StepKind::Store | StepKind::Screen);
        let first =
            steps.iter().position(|other| is_shared && (other.kind, &other.name) == (step.kind, &step.name));
        let node = first.unwrap_or(position);
        let (open, close) = match step.kind {
            StepKind::Store => ("[(", ")]"),
            StepKind::Screen => ("[/", "/]"),
            _ => ("[", "]"),
        };
        if node == position {
            let name: String = step
                .name
                .chars()
                .map(|c| if "\"#<>`".contains(c) { format!("#{};", c as u32) } else { c.into() })
                .collect();
            writeln!(text, "  n{node}{open}\"{name}\"{close}")?;
        }
        callers.truncate(step.depth);
        match callers.last() {
            Some(caller) if is_shared => writeln!(text, "  n{caller} -->|{}| n{node}", step.detail)?,
            Some(caller) => writeln!(text, "  n{caller} --> n{node}")?,
            None => {}
        }
        callers.push(node);
    }
    Ok(text)
}
