//! `check --wiki`: which pages of a wiki are stale, and what they get wrong. It asks no model and
//! writes nothing.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use super::checks::{self, Checker};
use super::metadata::{self, Metadata};
use super::report::{AT_NO_COST, StalePage};
use super::site::Site;
use super::writer::{Page, Writer};
use super::{GenerateOptions, page_file, read_ours, record};
use crate::base::files::{OUTPUT_MARKER, OutputFolder, Ownership};
use crate::base::progress::Progress;
use crate::prompt::Prompts;

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub stale_pages: Vec<StalePage>,
    pub findings: Vec<PageFinding>,
    /// These fail no check: a page may leave things out.
    pub omissions: Vec<Omissions>,
    #[serde(skip)]
    pub pages: usize,
}

#[derive(Debug, Serialize)]
pub struct PageFinding {
    pub page: String,
    pub kind: &'static str,
    pub message: String,
    /// Empty for a fault of the whole page.
    pub sentence: String,
}

#[derive(Debug, Serialize)]
pub struct Omissions {
    pub page: String,
    pub not_mentioned: Vec<String>,
}

impl Audit {
    pub fn passes(&self) -> bool {
        self.stale_pages.is_empty() && self.findings.is_empty()
    }
}

/// `options.output` is the wiki's own folder, or the one that `generate` was given.
pub fn audit(prompts: &Prompts, options: &GenerateOptions) -> Result<Audit> {
    let root = find_wiki(&options.output, options.folder(prompts.session()))?;
    let (options, progress) =
        (GenerateOptions { keep_cut_off: true, ..options.clone() }, Progress::default());
    let folder = OutputFolder::open_for(&prompts.analysis().root, &root, false)?;
    let is_whole =
        read_ours(&folder, &root, metadata::FILE).is_some_and(|text| Metadata::says_complete(&text));
    if is_whole && !folder.names().any(|name| name.starts_with(record::FOLDER)) {
        return Ok(audit_without_model(prompts, &options, &folder));
    }
    let writer = Writer::auditing(prompts, &options, root.clone(), &progress)?;
    let overview = writer.run()?;
    let (folder, report) = writer.finish();
    let pages: Vec<&Page> = overview.iter().flat_map(Page::with_descendants).collect();
    let mut audit = Audit { stale_pages: report.stale, pages: pages.len(), ..Audit::default() };

    // A file that only waits for its citations to be moved would be flagged for each of them.
    let text_of = |page: &Page| match (&page.text, folder.ownership(&page.file)) {
        (Some(text), Ownership::Ours) => Some(prompts.masked(text)),
        _ => read_ours(&folder, &root, &page.file).map(|file| page_file::plain(&file)),
    };
    let texts: Vec<(&Page, String)> = pages.iter().filter_map(|&page| Some((page, text_of(page)?))).collect();
    let written: Vec<_> = texts.iter().map(|(page, text)| (page.file.as_str(), text.as_str())).collect();
    let files: Vec<_> = pages.iter().map(|page| page.file.as_str()).collect();
    let checker = Checker::new(prompts);
    let findings = checks::check_all(&checker, &written, &files, &root);
    for (page, text) in &texts {
        let mut found: Vec<_> = findings.get(&page.file).into_iter().flatten().collect();
        found.sort_by_key(|finding| finding.sentence.as_ref().map(|sentence| sentence.start));
        audit.findings.extend(found.into_iter().map(|finding| PageFinding {
            page: page.file.clone(),
            kind: finding.fault.kind(),
            message: finding.to_string(),
            sentence: finding.sentence_in(text),
        }));
        let not_mentioned: Vec<_> =
            checker.omissions(text, &page.own).iter().map(|it| prompts.masked(it)).collect();
        if !not_mentioned.is_empty() {
            audit.omissions.push(Omissions { page: page.file.clone(), not_mentioned });
        }
    }

    // Below a stale page, nothing says yet which sub-modules the model will make.
    let is_expected = |name: &str| {
        let is_below =
            |page: &Page| page.text.is_none() && name.starts_with(page.file.trim_end_matches("md"));
        pages.iter().any(|page| page.file == name || is_below(page))
    };
    let has_record =
        |name: &str| name.ends_with(".md") && folder.ownership(&record::file_for(name)) != Ownership::Absent;
    for page in folder.names().filter(|name| has_record(name) && !is_expected(name)) {
        audit.stale_pages.push(StalePage { page: page.to_owned(), reason: "its module is gone".to_owned() });
    }
    audit.stale_pages.sort();
    Ok(audit)
}

/// A wiki that no model has written in is current while the facts give the same pages.
fn audit_without_model(prompts: &Prompts, options: &GenerateOptions, folder: &OutputFolder) -> Audit {
    let site = Site::new(prompts, options, None, folder);
    let mut audit = Audit::default();
    for (page, text) in site.pages_from_facts() {
        audit.pages += 1;
        let reason = match folder.ownership(page) {
            Ownership::Absent => "it is not written yet".to_owned(),
            _ if folder.wrote(page, text) => continue,
            _ => format!("the code or the glossary changed; {AT_NO_COST}"),
        };
        audit.stale_pages.push(StalePage { page: page.clone(), reason });
    }
    audit.stale_pages.sort();
    audit
}

fn find_wiki(given: &Path, of_projection: PathBuf) -> Result<PathBuf> {
    let is_wiki = |folder: &PathBuf| folder.join(OUTPUT_MARKER).is_file();
    if let Some(folder) = [of_projection, given.to_owned()].into_iter().find(is_wiki) {
        return Ok(folder);
    }
    let inner = std::fs::read_dir(given).into_iter().flatten().flatten().map(|entry| entry.path());
    match inner.filter(is_wiki).min() {
        Some(inner) => bail!(
            "{} holds no wiki of this session, but {} holds one. Pass the --projection that it was written with",
            given.display(),
            inner.display()
        ),
        None => bail!(
            "{} holds no wiki, since it lacks {OUTPUT_MARKER}. Name the folder that `codebrief generate` wrote, \
             and commit its hidden files too",
            given.display()
        ),
    }
}
