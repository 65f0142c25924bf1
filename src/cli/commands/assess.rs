//! `codebrief assess`.

use crate::base::text::counted;
use crate::cli::source::SourceArgs;
use crate::cli::{Outcome, output};
use crate::engine::query;

#[derive(clap::Args)]
pub struct Args {
    /// Print the assessment as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let found = args.source.open()?.query(query::Assess);
    found.notes.iter().for_each(output::note);
    if args.json {
        output::print_json(&found)?;
        return Ok(Outcome::Done);
    }
    for wave in found.modules.chunk_by(|a, b| a.wave == b.wave) {
        let rows = wave.iter().map(|module| {
            let lists = [("owns", &module.owns, 6), ("needs a bridge to", &module.needs_bridge_to, 2)];
            let lists = lists.into_iter().filter(|(_, names, _)| !names.is_empty());
            let lists: String = lists
                .map(|(verb, names, most)| format!("\n      {verb} {}", first_of(names, most)))
                .collect();
            (
                format!("  {}", module.name),
                format!(
                    "{}, {}{lists}",
                    counted(module.lines, "line"),
                    counted(module.decisions, "decision")
                ),
            )
        });
        output::print_line(format_args!("Wave {}\n{}", wave[0].wave, output::aligned(rows)))?;
    }
    for (title, code) in [("Dead", &found.dead), ("Perhaps dead", &found.perhaps_dead)] {
        let rows = code.iter().map(|it| {
            (format!("  {} {}", it.kind, it.name), format!("{}:{}\n      {}", it.path, it.line, it.reason))
        });
        output::print_line(format_args!("{title} ({})\n{}", code.len(), output::aligned(rows)))?;
    }
    let missing: String = found.missing.iter().map(|name| format!("  {name}\n")).collect();
    output::print(&format!("Called or copied, but missing ({})\n{missing}", found.missing.len()))?;
    Ok(Outcome::Done)
}

fn first_of(names: &[String], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more, which --json lists", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}
