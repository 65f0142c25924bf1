//! From a model's reply to the page, and from the page to its file.

use std::collections::BTreeSet;

use super::page_writer::PageWriter;
use super::standing::wording;
use super::{Page, Source};
use crate::base::files::{FileError, Ownership};
use crate::wiki::checks::{self, Finding};
use crate::wiki::markdown;
use crate::wiki::page_file::{self, Footer};
use crate::wiki::record::{Edition, fingerprint};

/// The pages that the site writes after those of the model.
const REFERENCE_PAGES: [&str; 5] =
    ["glossary.md", "data-dictionary.md", "entry-points.md", "routes.md", "data-access.md"];

impl PageWriter<'_> {
    pub fn page_from(&self, reply: &str) -> String {
        let prompts = &self.variants.shown;
        let within = prompts.placement().components_within(&self.page.module);
        let files: Vec<_> =
            within.into_iter().map(|it| prompts.analysis().file_of(it).path.as_str()).collect();
        let page = markdown::page_from(&page_file::plain(reply));
        self.writer.checker.sources.with_unique_names(&page, &files)
    }

    /// The headings of a page that is not below this one are not known yet. The site checks those.
    pub fn findings(&self, text: &str) -> Vec<Finding> {
        let below: Vec<&Page> = self.page.children.iter().flat_map(Page::with_descendants).collect();
        let folder = self.writer.report().folder.clone();
        let prompts = &self.variants.shown;
        let is_page = |file: &str| {
            REFERENCE_PAGES.contains(&file)
                || self.writer.page_files.contains(file)
                || prompts.placement().modules.iter().any(|module| prompts.page_file(&module.path) == file)
        };
        self.writer.checker.page(text, &|file, anchor| {
            let known = below.iter().find(|page| page.file == file).and_then(|page| page.text.as_deref());
            match known.or((file == self.page.file).then_some(text)) {
                Some(page) => {
                    anchor.is_empty() || markdown::anchors(page).iter().any(|known| known == anchor)
                }
                None => is_page(file) || checks::is_file_in(&folder, file),
            }
        })
    }

    /// Writes the record and the page's file. A hand's edit of the file stays, and is a failure only
    /// once the model has written other words.
    pub fn publish(&mut self, text: &str) -> Result<(), FileError> {
        if matches!(self.writer.source, Source::Nothing) {
            return Ok(());
        }
        self.page.footer = self.footer(text);
        let file =
            page_file::text(text, &self.findings(text), &self.page.footer, &self.writer.checker.sources);
        let wording = wording(text);
        let is_edited = self.writer.folder().ownership(&self.page.file) == Ownership::Edited;
        let is_kept = is_edited && !self.writer.options.force && self.record.get_mut().published == wording;
        let saved = if is_kept {
            self.writer.warn_of_edit(&self.page.file);
            Ok(())
        } else {
            self.writer.save(&self.page.file, &self.writer.prompts.masked(&file))
        };
        if saved.is_ok() {
            self.record.get_mut().published = wording;
        }
        self.save_record();
        saved
    }

    fn footer(&mut self, text: &str) -> Footer {
        let (checker, own) = (&self.writer.checker, &self.page.own);
        let own_files = own.iter().map(|&it| self.writer.prompts.analysis().file_of(it).path.as_str());
        let cited_files = checker.sources.cited_in(text).into_iter().map(|cited| cited.path);
        let files: Vec<String> =
            own_files.chain(cited_files).collect::<BTreeSet<_>>().into_iter().map(Into::into).collect();
        let texts: Vec<_> = files.iter().filter_map(|path| checker.sources.text(path)).collect();
        let sources = fingerprint(
            &files.iter().map(String::as_str).chain(texts.iter().map(|it| &**it)).collect::<Vec<_>>(),
        );
        // While the files are the same, so is the commit. Else committing the wiki would change it.
        let (checkout, edition) = (self.writer.checkout(), &mut self.record.get_mut().edition);
        if edition.as_ref().is_none_or(|edition| edition.sources != sources || !edition.names_a_commit()) {
            *edition = checkout.commit_of(&files).map(|commit| Edition { commit, sources });
        }
        Footer {
            files,
            commit: edition.as_ref().map(|edition| edition.commit.clone()),
            omissions: checker.omissions(text, own),
            links: checkout.links.clone(),
        }
    }
}
