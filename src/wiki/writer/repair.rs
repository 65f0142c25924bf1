//! A page that fails its checks goes back to the model once, with the findings.

use super::Source;
use super::page_writer::{NotWritten, PageWriter};
use crate::model::{ModelError, Reply, Request, Usage};
use crate::wiki::anchors::Anchors;
use crate::wiki::basis::Basis;
use crate::wiki::checks::{Fault, Finding};
use crate::wiki::job::Job;
use crate::wiki::record::fingerprint;
use crate::wiki::{Estimate, markdown};

/// What the `custom_id` of a repair adds to that of its page.
pub const ID_SUFFIX: &str = "-repair";
const MAX_LISTED_FINDINGS: usize = 40;
const MAX_QUOTED_CHARS: usize = 160;
/// A reply with less than this share of the draft is an excuse or a list of changes, and no page.
const MIN_PERCENT_KEPT: usize = 40;
/// A draft shorter than this may lose most of itself with its false sentences.
const SHORT_DRAFT_BYTES: usize = 1_000;

impl PageWriter<'_> {
    /// The page that comes of a model's reply. A reply that was settled before is not repaired again.
    pub async fn settled(&self, job: &Job<'_>, reply: &str, basis: &Basis) -> Result<String, NotWritten> {
        let (draft, sources) = (fingerprint(&[reply]), &self.writer.checker.sources);
        let earlier = self.record.borrow().page.clone().filter(|it| it.draft == draft && !self.is_new.get());
        let (text, anchors) = match earlier {
            Some(earlier) => (earlier.text, earlier.anchors),
            None => {
                let text = self.checked(job, reply).await?;
                (text.clone(), Anchors::of(&text, sources))
            }
        };
        let page = anchors.moved(&text, sources);
        let written = self.written(draft, text, anchors, basis);
        self.record.borrow_mut().page = Some(written);
        Ok(page)
    }

    async fn checked(&self, job: &Job<'_>, reply: &str) -> Result<String, NotWritten> {
        let draft = self.page_from(reply);
        let findings = self.findings(&draft);
        let is_cut_off = findings.iter().any(|finding| finding.fault == Fault::CutOff);
        if findings.is_empty() || is_cut_off || !self.writer.options.repair {
            return Ok(draft);
        }
        self.repaired(job, draft, &findings).await
    }

    async fn repaired(
        &self,
        job: &Job<'_>,
        draft: String,
        findings: &[Finding],
    ) -> Result<String, NotWritten> {
        let (id, mut request) = job.batch_request(None);
        request.add_note(&self.writer.prompts.masked(&note(&draft, findings)));
        let Some(reply) = self.ask_to_repair(id + ID_SUFFIX, request).await else {
            return Err(NotWritten::Unrepaired(draft));
        };
        self.is_new.set(true);
        let cause = match reply.map(|reply| self.page_from(&reply.text)) {
            Ok(page) if !is_whole(&page, &draft) => "the reply was not a whole page".to_owned(),
            Ok(page) if self.findings(&page).len() > findings.len() => "it had more findings".to_owned(),
            Ok(page) => return Ok(page),
            Err(error) => error.to_string(),
        };
        self.writer.report().warnings.push(format!("{}: the repair was not taken: {cause}", job.id));
        Ok(draft)
    }

    /// `None` while the answer is still to come.
    async fn ask_to_repair(&self, id: String, request: Request) -> Option<Result<Reply, ModelError>> {
        match self.writer.source {
            Source::Model(_) if self.writer.report().stopped.is_some() => {}
            Source::Model(client) => {
                let client = if self.is_rewritten() { client.asking_anew() } else { client.clone() };
                match client.send(&request).await {
                    Err(error) if error.is_fatal() => self.writer.stop(error.to_string()),
                    reply => return Some(reply),
                }
            }
            Source::Batch(results) | Source::Agent(results) => match results.replies.get(&id) {
                Some(reply) => return Some(reply.clone()),
                None => self.writer.report().requests.push((id, request)),
            },
            Source::Nothing => {
                self.writer.report().to_come += Usage::of_call(request.tokens(), Estimate::REPLY_TOKENS);
            }
        }
        None
    }
}

fn is_whole(page: &str, draft: &str) -> bool {
    let has_heading = |text: &str| !markdown::anchors(text).is_empty();
    let is_long_enough =
        draft.len() < SHORT_DRAFT_BYTES || page.len() * 100 >= draft.len() * MIN_PERCENT_KEPT;
    !page.trim().is_empty() && is_long_enough && (has_heading(page) || !has_heading(draft))
}

/// Follows the page's own prompt, so that the code is at hand and a server's cache of it holds.
fn note(draft: &str, findings: &[Finding]) -> String {
    let mut findings: Vec<_> = findings.iter().collect();
    findings.sort_by_key(|finding| finding.sentence.as_ref().map(|sentence| sentence.start));
    let mut list = String::new();
    for finding in findings.iter().take(MAX_LISTED_FINDINGS) {
        let sentence = finding.sentence_in(draft);
        list += &format!("- In \"{sentence:.MAX_QUOTED_CHARS$}\": {finding}.\n");
    }
    if findings.len() > MAX_LISTED_FINDINGS {
        list += &format!("- {} more of these kinds.\n", findings.len() - MAX_LISTED_FINDINGS);
    }
    let fence = "`".repeat(draft.split(|c| c != '`').map(str::len).max().unwrap_or_default().max(3) + 1);
    format!(
        "You have written this draft of the page:\n\n{fence}markdown\n{draft}{fence}\n\n\
         A check of the draft against the code found:\n{list}\n\
         Correct each of these from the material above, or remove the claim if that does not support it. \
         If a sentence is true, cite the lines that show it. Change nothing else. Reply with the whole page, \
         and no word about these findings."
    )
}
