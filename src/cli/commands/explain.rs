//! `codebrief explain`.

use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use crate::base::text::decode::decode;
use crate::cli::source::SourceFlags;
use crate::cli::{Outcome, output};
use crate::engine::{Explainer, OpenOptions, query};

#[derive(clap::Args)]
pub struct Args {
    /// The identifiers; with none, they are read one a line from standard input
    #[arg(value_name = "IDENTIFIER")]
    identifiers: Vec<String>,
    /// Print one JSON line each: identifier, words, business_name, confidence and any definition
    #[arg(long)]
    json: bool,
    /// Use this code, and its session's abbreviations and reviewed terms, as evidence
    #[arg(long = "in", value_name = "PATH")]
    code: Option<PathBuf>,
    /// List the evidence under each name
    #[arg(long, conflicts_with = "json")]
    evidence: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

pub fn run(args: Args) -> Result<Outcome> {
    let here = OpenOptions { path_is_default: true, ..args.flags.options(".".as_ref()) };
    let explainer = match &args.code {
        Some(code) => args.flags.open(code)?.query(query::Explain),
        None if here.session.is_some() => args.flags.open_with(&here)?.query(query::Explain),
        None => Explainer::without_code(&here)?,
    };
    let explain = |identifier: &str| print(&args, &explainer, identifier.trim());
    if !args.identifiers.is_empty() {
        args.identifiers.iter().try_for_each(|identifier| explain(identifier))?;
        return Ok(Outcome::Done);
    }
    let mut input = io::stdin().lock();
    if input.is_terminal() {
        output::note("Type one identifier a line; Ctrl-D ends.");
    }
    // UTF-16, as PowerShell pipes it, cannot be cut into lines before it is decoded.
    if matches!(input.fill_buf()?, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        let mut bytes = Vec::new();
        io::Read::read_to_end(&mut input, &mut bytes)?;
        decode(bytes, None).unwrap_or_default().lines().try_for_each(explain)?;
        return Ok(Outcome::Done);
    }
    for line in input.split(b'\n') {
        let line = String::from_utf8(line?).unwrap_or_else(|error| {
            encoding_rs::WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        });
        explain(line.trim_start_matches('\u{feff}'))?;
    }
    Ok(Outcome::Done)
}

fn print(args: &Args, explainer: &Explainer, identifier: &str) -> io::Result<()> {
    let explained = explainer.explain(identifier);
    if args.json {
        return output::print_json(&explained);
    }
    if identifier.is_empty() {
        return output::print_line("");
    }
    let mut line = format!("{identifier} -> {} ({})", explained.business_name, explained.confidence);
    if !explained.definition.is_empty() {
        line += &format!(": {}", explained.definition);
    }
    output::print_line(line.replace(['\n', '\r'], " "))?;
    let evidence = if args.evidence { explainer.evidence(identifier) } else { Vec::new() };
    evidence.iter().try_for_each(|line| output::print_line(format_args!("  {line}")))
}
