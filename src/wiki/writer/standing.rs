//! Whether the page of an earlier run still holds, and why not.

use std::collections::BTreeMap;

use super::page_writer::{NotWritten, PageWriter};
use super::{Page, Source};
use crate::base::files::Ownership;
use crate::wiki::anchors::Anchors;
use crate::wiki::basis::{self, Basis};
use crate::wiki::record::{Read, Written, fingerprint};
use crate::wiki::report::{AT_NO_COST, StalePage};
use crate::wiki::{CUT_OFF_NOTICE, citation, page_file, read_ours, tools};

impl PageWriter<'_> {
    /// The recorded page with its citations moved, or the reason why it is stale.
    pub async fn standing(&mut self, basis: &Basis) -> Result<String, String> {
        let Some(written) = self.record.get_mut().page.clone() else {
            return Err(match () {
                () if self.is_rewritten() => "it is to be written anew",
                () if self.record.get_mut().is_empty() => "it is not written yet",
                () => "it is unfinished, or an earlier release wrote it from another prompt",
            }
            .to_owned());
        };
        if let Some(change) = basis.change_since(&written.basis, self.writer.options.glossary_is_guessed) {
            return Err(change);
        }
        if let Some((then, now)) =
            written.model.as_ref().zip(self.writer.model.as_ref()).filter(|(a, b)| a != b)
        {
            return Err(format!("it was written by {then}, and the model is now {now}"));
        }
        if written.text.contains(CUT_OFF_NOTICE) && !self.writer.options.keep_cut_off {
            return Err("it was cut off at the length limit".to_owned());
        }
        if !written.delegated.is_empty() && self.delegate(written.delegated.clone()).await.is_err() {
            return Err("it can no longer be divided as the model divided it".to_owned());
        }
        let below = self.pages_below();
        match basis::differing(&below, &written.below)[..] {
            [] => {}
            ref pages => {
                return Err(format!("it builds on {}, stale or changed since", basis::listed(pages)));
            }
        }
        if let Some(read) = written.reads.iter().find(|read| self.gist(read) != read.result) {
            return Err(format!("what the model read with {} has changed", read.tool));
        }
        let text = written.anchors.moved(&written.text, &self.writer.checker.sources);
        self.record.get_mut().page = Some(Written { basis: basis.clone(), ..written });
        self.writer.batch_ids.borrow_mut().extend(self.record.get_mut().fingerprints().cloned());
        Ok(text)
    }

    /// The record of a page that has just come of the answers in use.
    pub fn written(&self, draft: String, text: String, anchors: Anchors, basis: &Basis) -> Written {
        let record = self.record.borrow();
        let reads = record.answers_in_use().flat_map(|answer| &answer.reads);
        Written {
            draft,
            text,
            anchors,
            model: record.answers_in_use().find_map(|answer| answer.model.clone()),
            basis: basis.clone(),
            below: self.pages_below(),
            reads: reads.map(|read| Read { result: self.gist(read), ..read.clone() }).collect(),
            delegated: self.sub_modules.clone(),
        }
    }

    /// In a dry run, reports the page unless its file is what a run would leave.
    pub fn note_if_stale(&self, text: &Result<String, NotWritten>, why_not_standing: Option<String>) {
        if !matches!(self.writer.source, Source::Nothing) {
            return;
        }
        let reason = match text {
            Ok(text) => self.fault_of_file(text),
            Err(NotWritten::Unrepaired(_)) => Some("it waits for its repair".to_owned()),
            Err(_) => why_not_standing,
        };
        self.writer
            .report()
            .stale
            .extend(reason.map(|reason| StalePage { page: self.page.file.clone(), reason }));
    }

    fn fault_of_file(&self, text: &str) -> Option<String> {
        let (folder, file) = (self.writer.folder(), &self.page.file);
        let is_published = self.record.borrow().published == wording(text);
        match folder.ownership(file) {
            Ownership::Absent => Some(format!("its file is missing; {AT_NO_COST}")),
            Ownership::Foreign => Some("its file is one that codebrief did not write".to_owned()),
            Ownership::Edited if is_published || folder.wrote(file, text) => None,
            Ownership::Edited => {
                Some("it was edited by hand, and the model has written a newer page".to_owned())
            }
            Ownership::Ours => {
                let on_disk = page_file::plain(&read_ours(&folder, &self.writer.report().folder, file)?);
                let text = self.writer.prompts.masked(text);
                match wording(&on_disk) == wording(&text) {
                    _ if on_disk.starts_with(&text) => None,
                    true => Some(format!("the lines that it cites have moved; {AT_NO_COST}")),
                    false => Some(format!("its file is older than its record; {AT_NO_COST}")),
                }
            }
        }
    }

    /// A page that is not current has no fingerprint.
    fn pages_below(&self) -> BTreeMap<String, String> {
        let entry =
            |child: &Page| (child.file.clone(), child.text.as_deref().map(wording).unwrap_or_default());
        self.page.children.iter().map(entry).collect()
    }

    fn gist(&self, read: &Read) -> String {
        fingerprint(&[
            &tools::gist(&self.variants.shown, &self.page.children, read).unwrap_or_else(|fault| fault)
        ])
    }
}

/// The fingerprint of a page's words, wherever the lines that it cites are.
pub fn wording(page: &str) -> String {
    fingerprint(&[&citation::without_lines(page)])
}
