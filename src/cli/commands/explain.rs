//! `codebrief explain`.

use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use crate::base::text::decode::decode;
use crate::cli::source::SourceFlags;
use crate::cli::{Outcome, output};
use crate::glossary::{Entry, Glossary, Miner, MiningOptions, read_abbreviations};
use crate::projection::Projection;

#[derive(clap::Args)]
pub struct Args {
    /// The identifiers; with none, they are read one a line from standard input
    #[arg(value_name = "IDENTIFIER")]
    identifiers: Vec<String>,
    /// Print one JSON line each: identifier, words, business_name and confidence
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

#[derive(Serialize)]
struct Explanation<'a> {
    identifier: &'a str,
    words: Vec<String>,
    business_name: String,
    confidence: f64,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (miner, glossary) = sources(&args)?;
    let explain = |identifier: &str| print(&args, &miner, &glossary, identifier.trim());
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

/// The miner to read with, and the glossary whose reviewed names beat it.
fn sources(args: &Args) -> Result<(Arc<Miner>, Glossary)> {
    if let Some(code) = &args.code {
        let workspace = args.flags.open(code)?;
        return Ok((workspace.miner(), workspace.session().glossary.clone()));
    }
    let flags = args.flags.options(".".as_ref());
    let projection = flags.projection.map(|name| Projection::find(&name, &flags.path)).transpose()?;
    let options = MiningOptions {
        abbreviations: flags
            .abbreviations
            .as_deref()
            .map(read_abbreviations)
            .transpose()?
            .unwrap_or_default(),
        provenance: projection.and_then(|projection| projection.code_provenance),
    };
    let glossary = flags.load_glossary.as_deref().map(Glossary::read).transpose()?.unwrap_or_default();
    Ok((Arc::new(Miner::new(Arc::default(), &options)), glossary))
}

fn print(args: &Args, miner: &Miner, glossary: &Glossary, identifier: &str) -> io::Result<()> {
    let reading = miner.read(identifier);
    let (business_name, confidence) = match glossary.get(identifier).map(Arc::as_ref) {
        Some(entry @ Entry { business_name, confidence, .. }) if entry.is_reviewed() => {
            (business_name.clone(), *confidence)
        }
        _ => (reading.business_name, reading.confidence),
    };
    if args.json {
        let confidence = confidence.value();
        return output::print_json(&Explanation {
            identifier,
            words: reading.words,
            business_name,
            confidence,
        });
    }
    if identifier.is_empty() {
        return output::print_line("");
    }
    output::print_line(format!("{identifier} -> {business_name} ({confidence})").replace(['\n', '\r'], " "))?;
    for evidence in if args.evidence { miner.evidence(identifier) } else { Vec::new() } {
        let place = evidence.place.map(|place| format!(" ({})", place.describe(miner.analysis())));
        output::print_line(format!("  {}: {}{}", evidence.kind, evidence.text, place.unwrap_or_default()))?;
    }
    Ok(())
}
