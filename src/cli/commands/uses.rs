//! `codebrief uses` and `codebrief impact`.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::cli::source::InFlag;
use crate::cli::{Outcome, output};
use crate::engine::{Role, query};

#[derive(clap::Args)]
pub struct Args {
    /// A field, "FIELD OF RECORD", Class.field, TABLE.COLUMN, or a concept's business name
    name: String,
    /// Take in every spelling of the identifier's concept
    #[arg(long)]
    concept: bool,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: InFlag,
}

pub fn uses(args: Args) -> anyhow::Result<Outcome> {
    let found = args.source.open()?.query(query::Uses(&args.name, args.concept))?;
    if args.json {
        output::print_json(&found.uses)?;
    } else {
        for uses in found.uses.chunk_by(|a, b| a.role == b.role) {
            let title = match uses[0].role {
                Role::Declare => "Declared",
                Role::Set => "Set",
                Role::Test => "Tested",
                Role::Read => "Read",
            };
            let rows = uses.iter().map(|it| (format!("  {}:{}", it.path, it.line), it.text.clone()));
            output::print_line(format_args!("{title} ({})\n{}", uses.len(), output::aligned(rows)))?;
        }
    }
    found.notes.iter().for_each(output::note);
    Ok(Outcome::Done)
}

pub fn impact(args: Args) -> anyhow::Result<Outcome> {
    let impact = args.source.open()?.query(query::Impact(&args.name, args.concept))?;
    if args.json {
        output::print_json(&impact)?;
    } else {
        let rows = impact.fields.iter().map(|field| {
            let chain = if field.at.is_empty() {
                String::new()
            } else {
                format!("\n      {}  at {}", field.via, field.at)
            };
            (format!("  {}", field.name), format!("{}:{}{chain}", field.path, field.line))
        });
        output::print(&format!("Fields ({})\n{}", impact.fields.len(), output::aligned(rows)))?;
        let lists = [
            list("Records", &impact.records),
            list("Stores", &impact.stores),
            list("Screens", &impact.screens),
            list("Entry points", &impact.entry_points),
            list("Components", &impact.components),
        ];
        output::print(&lists.concat())?;
    }
    impact.notes.iter().for_each(output::note);
    Ok(Outcome::Done)
}

fn list(title: &str, items: &BTreeSet<impl Display>) -> String {
    let lines: String = items.iter().map(|item| format!("  {item}\n")).collect();
    if lines.is_empty() { lines } else { format!("\n{title} ({})\n{lines}", items.len()) }
}
