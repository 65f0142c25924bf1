//! `codebrief diff`.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::source::SourceFlags;
use crate::cli::{Outcome, output};
use crate::engine::{Workspace, query};

#[derive(clap::Args)]
#[command(
    after_help = "The source and session flags apply to both sides. Exits with 1 if the prompts differ."
)]
pub struct Args {
    /// The old side: a session folder or a source folder
    a: PathBuf,
    /// The new side
    b: PathBuf,
    /// One line for each prompt that differs, with its change in tokens
    #[arg(long, conflicts_with = "json")]
    stat: bool,
    /// The names of the changed, added and removed prompts, as JSON
    #[arg(long)]
    json: bool,
    /// Write the diff as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    flags: SourceFlags,
}

pub fn run(args: Args) -> Result<Outcome> {
    let open = |path| output::with_progress(|progress| Workspace::open(&args.flags.options(path), progress));
    let (old, new) = (open(&args.a)?, open(&args.b)?);
    let needs_lines = args.html.is_some() || !(args.stat || args.json);
    let diff = output::with_progress(|progress| new.query(query::DiffFrom(&old, needs_lines, progress)))?;
    output::warn(&diff.warnings, args.flags.verbose);
    let report = diff.report;
    if let Some(file) = &args.html {
        let page = report.html(&args.a.to_string_lossy(), &args.b.to_string_lossy());
        new.query(query::WriteFile(file, page.as_bytes()))?;
        output::note(format_args!("Wrote {}", file.display()));
    }
    if args.json {
        output::print_json(&report.names())?;
    } else if args.stat || args.html.is_some() {
        output::print(&report.stat())?;
    } else {
        output::print_diff(&report.unified())?;
        output::note(report.summary());
    }
    Ok(Outcome::findings_if(diff.differs))
}
