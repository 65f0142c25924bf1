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
        // The tables of one query stand on one line.
        let same_query = |a: &Step, b: &Step| {
            b.kind == StepKind::Store
                && (a.kind, a.depth, a.line, a.detail) == (b.kind, b.depth, b.line, b.detail)
        };
        let rows = trace.steps.chunk_by(same_query).map(|steps| {
            let others: String = steps[1..].iter().map(|step| format!(", {}", step.name)).collect();
            let step = &steps[0];
            (
                format!("{}{}{others}", "  ".repeat(step.depth), label(step)),
                format!("{}:{}", step.path, step.line),
            )
        });
        output::print(&output::aligned(rows))?;
    }
    trace.notes.iter().for_each(output::note);
    Ok(Outcome::Done)
}

fn label(step: &Step) -> String {
    match (step.kind, step.detail) {
        (StepKind::Store, verb) => format!("{verb} {}", step.name),
        (StepKind::Screen, detail) => format!("screen {} ({detail})", step.name),
        (StepKind::Program, "") => format!("program {}", step.name),
        (StepKind::Program, detail) => format!("program {} ({detail})", step.name),
        _ => step.name.clone(),
    }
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
