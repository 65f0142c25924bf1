//! The steps of an analysis, in order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::cache::Cache;
use super::discovery::origin::Foreign;
use super::discovery::{self, Candidate};
use super::reading::{Outcome, Reader};
use super::{Options, assembly, languages, mainframe, syntax};
use crate::base::files::FileError;
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::facts::{Analysis, Skipped, paths};

/// Fails when `root` is not a folder or holds no supported file.
pub fn analyse(root: &Path, options: &Options, progress: &Progress) -> Result<Analysis> {
    let root = source_folder(root)?;
    let reader = Reader::new(&root, options)?;
    progress.start("Finding files", 0);
    let (listing, cache) = rayon::join(|| discovery::list(&root, options), || Cache::open(&root, options));
    let discovery::Listing { candidates, mut other_files, build_units, skipped, warnings } = listing?;
    let extensions = languages::ALL.iter().flat_map(|language| language.extensions.split(' ')).collect();
    let mut analysis = Analysis::new(root.clone(), reader.masker().clone(), extensions);
    (analysis.build_units, analysis.skipped, analysis.warnings) = (build_units, skipped, warnings);

    progress.start("Reading files", candidates.len());
    let read = |candidate: &Candidate, is_wanted: bool| {
        progress.step();
        match candidate {
            _ if progress.is_cancelled() => Outcome::NotSource,
            Candidate { is_vendored: true, path, .. }
                if !is_wanted && languages::has_source_extension(path) =>
            {
                Outcome::SetAside(Foreign::Vendored, 0)
            }
            _ => reader.read(&candidate.path, is_wanted, &cache),
        }
    };
    let mut outcomes: Vec<Outcome> =
        candidates.par_iter().with_max_len(4).map(|it| read(it, it.is_wanted)).collect();
    if is_mostly_generated(&outcomes) {
        let generated = outcomes.par_iter_mut().zip(&candidates);
        let generated =
            generated.filter(|(outcome, _)| matches!(outcome, Outcome::SetAside(Foreign::Generated, _)));
        generated.for_each(|(outcome, candidate)| *outcome = read(candidate, true));
    }
    ensure!(!progress.is_cancelled(), "cancelled");
    cache.save();

    let mut files = Vec::new();
    for (Candidate { path, is_vendored, .. }, outcome) in candidates.into_iter().zip(outcomes) {
        match outcome {
            Outcome::Read(file) => files.push(*file),
            Outcome::SetAside(foreign, _) => {
                analysis.skipped.push(Skipped { path, reason: foreign.reason() })
            }
            Outcome::Skipped(reason) => analysis.skipped.push(Skipped { path, reason }),
            Outcome::NotSource => other_files.extend((!is_vendored).then_some(path)),
        }
    }
    analysis.set_other_files(reader.other_files(other_files));
    analysis.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    if files.is_empty() {
        bail!(nothing_to_read(&analysis));
    }
    progress.start("Linking", 0);
    assembly::assemble(&mut analysis, files, &options.corrections);
    Ok(analysis)
}

/// Reads and parses the files of `analysis` again with tree-sitter alone, on one thread, and
/// returns how many there were. It is the yardstick for speed.
pub fn bare_parse(analysis: &Analysis) -> usize {
    let parse = |file: &crate::facts::SourceFile| {
        let language = languages::of(file)?;
        let bytes = std::fs::read(analysis.root.join(&file.path)).ok()?;
        syntax::parse(language.grammar, &String::from_utf8_lossy(&bytes)).ok().map(drop)
    };
    analysis.files.iter().filter_map(parse).count()
}

/// The name of each COBOL and NATURAL program in a folder, with its statement tree as text and then
/// the flows between its names.
pub fn list_statements(root: &Path) -> Result<Vec<(String, String)>> {
    let analysis = analyse(root, &Options::default(), &Progress::default())?;
    let listing = |index| {
        let mut text = analysis.logic(index)?.listing(&analysis);
        for flow in analysis.flows.iter().filter(|flow| flow.component == index) {
            let (from, to) = (analysis.names.text(flow.from), analysis.names.text(flow.to));
            text += &format!("Flow {}: {:?} {from} -> {to}\n", flow.line, flow.kind);
        }
        Some((analysis[index].declared.name.to_string(), text))
    };
    Ok(analysis.indices().filter_map(listing).collect())
}

fn source_folder(path: &Path) -> Result<PathBuf, FileError> {
    let root = dunce::canonicalize(path).map_err(|error| FileError::io(path, "read", &error))?;
    if root.is_dir() {
        Ok(root)
    } else {
        Err(FileError::new(path, "it is not a folder", "Name the folder that holds the code."))
    }
}

/// Where a tool wrote most of the files and most of the text, that code is the subject.
fn is_mostly_generated(outcomes: &[Outcome]) -> bool {
    let (mut files, mut bytes) = (0_isize, 0_isize);
    for outcome in outcomes {
        let (sign, size) = match outcome {
            Outcome::SetAside(Foreign::Generated, size) => (1, *size),
            Outcome::Read(read) => (-1, read.file.text.len()),
            _ => continue,
        };
        files += sign;
        bytes += sign * size as isize;
    }
    files > 0 && bytes > 0
}

/// Says what the folder holds instead, and what would have been read.
fn nothing_to_read(analysis: &Analysis) -> String {
    const SHOWN: usize = 6;
    let mut extensions = BTreeMap::<&str, usize>::new();
    analysis.other_files.iter().for_each(|path| *extensions.entry(paths::extension(path)).or_default() += 1);
    let mut extensions: Vec<_> = extensions.into_iter().collect();
    extensions.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let kinds = extensions.iter().take(SHOWN).map(|&(extension, count)| match extension {
        "" => format!("{} with no extension", counted(count, "file")),
        _ => counted(count, &format!(".{extension} file")),
    });
    let found = Some(kinds.collect::<Vec<_>>().join(", ")).filter(|found| !found.is_empty());

    let mut supported: Vec<_> = languages::ALL.iter().map(|language| language.name).collect();
    supported.extend(mainframe::Language::ALL.iter().map(|language| language.name()));
    supported.sort_unstable();
    supported.dedup();

    let mut lines = vec![format!("no supported source file in {}", analysis.root.display())];
    lines.push(format!(
        "  found: {}",
        found.as_deref().unwrap_or("no other file that is not ignored or filtered out")
    ));
    lines.extend(
        analysis.skipped.iter().take(SHOWN).map(|it| format!("  skipped {}: {}", it.path, it.reason)),
    );
    lines.extend(analysis.warnings.iter().map(|warning| format!("  {warning}")));
    lines.push(format!("  supported: {}", supported.join(", ")));
    lines.push("  code in most other languages is read as plain text".to_owned());
    lines.join("\n")
}
