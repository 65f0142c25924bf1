//! Getting one prompt answered, at the least cost.

use super::Source;
use super::page_writer::{NotWritten, PageWriter};
use crate::model::batch::Results;
use crate::model::{Client, ModelError, Usage};
use crate::wiki::conversation::Conversation;
use crate::wiki::job::{Job, fingerprint_of};
use crate::wiki::record::{Answer, Outcome};
use crate::wiki::{Estimate, tools};

impl PageWriter<'_> {
    /// The outcome that needs no call: an earlier run's that still holds, or a batch's.
    pub fn known(&self, job: &Job<'_>) -> Option<Outcome> {
        let is_usable = |outcome: &Outcome| match outcome {
            Outcome::CutOff(text) => self.writer.options.keep_cut_off && !text.is_empty(),
            _ => true,
        };
        let recorded = self.recorded(job).filter(is_usable);
        let (Source::Batch(results) | Source::Agent(results)) = self.writer.source else { return recorded };
        self.writer.batch_ids.borrow_mut().push(fingerprint_of(job.plain()));
        recorded.or_else(|| self.take_result(job, results).filter(is_usable))
    }

    /// Calls the model, or notes the call for a batch or an estimate.
    pub async fn ask(&self, job: &Job<'_>) -> Result<Outcome, NotWritten> {
        match self.writer.source {
            Source::Model(client) => return self.call(client, job).await,
            Source::Batch(_) | Source::Agent(_) => {
                let request = job.batch_request(self.recorded(job).as_ref());
                self.writer.report().requests.push(request);
            }
            Source::Nothing => {
                self.writer.report().to_come += Usage::of_call(job.shown.tokens, Estimate::REPLY_TOKENS);
            }
        }
        Err(NotWritten::Waiting)
    }

    fn recorded(&self, job: &Job<'_>) -> Option<Outcome> {
        let mut record = self.record.borrow_mut();
        if record.is_empty() {
            return None;
        }
        let holds = |answer: &&Answer| {
            answer.model.as_ref().zip(self.writer.model.as_ref()).is_none_or(|(then, now)| then == now)
                && answer.reads.iter().all(|read| tools::still_holds(job, read))
        };
        let mut find = |prompt| Some(record.get(&fingerprint_of(prompt)).filter(holds)?.outcome.clone());
        find(&job.shown).or_else(|| find(job.plain()))
    }

    /// A failure is reported, and its request goes into the next round.
    fn take_result(&self, job: &Job<'_>, results: &Results) -> Option<Outcome> {
        let shortened = job.batch_request(Some(&Outcome::CutOff(String::new()))).0;
        let found = [shortened, job.batch_request(None).0].map(|id| results.replies.get(&id));
        let result = found.into_iter().flatten().min_by_key(|result| result.is_err())?;
        let fail = |error: &ModelError| {
            self.writer.report().failures.push(format!("{} failed: {}", job.id, explained(error)));
        };
        let outcome = match result {
            Ok(reply) if reply.tool_calls.is_empty() => Outcome::Text(reply.text.clone()),
            Ok(_) => return None,
            Err(ModelError::Overflow(complaint)) => Outcome::Overflow(complaint.clone()),
            Err(error @ ModelError::CutOff(text)) => {
                if !self.writer.options.keep_cut_off {
                    fail(error);
                }
                Outcome::CutOff(text.clone())
            }
            Err(error) => {
                fail(error);
                return None;
            }
        };
        let answer = Answer { model: self.writer.model.clone(), reads: Vec::new(), outcome };
        Some(self.keep(job, fingerprint_of(job.plain()), answer))
    }

    async fn call(&self, client: &Client, job: &Job<'_>) -> Result<Outcome, NotWritten> {
        let overflowed = self.overflowed.borrow().clone();
        if let Some((_, complaint)) = overflowed.filter(|(tokens, _)| job.shown.tokens >= *tokens) {
            let answer = Answer {
                model: self.writer.model.clone(),
                reads: Vec::new(),
                outcome: Outcome::Overflow(complaint),
            };
            return Ok(self.keep(job, fingerprint_of(&job.shown), answer));
        }
        if self.writer.report().stopped.is_some() {
            return Err(NotWritten::Waiting);
        }
        let client = if self.is_rewritten() { client.asking_anew() } else { client.clone() };
        let conversation = Conversation {
            client: &client,
            job,
            keep_cut_off: self.writer.options.keep_cut_off,
            server_lacks_tools: &self.writer.server_lacks_tools,
        };
        match conversation.hold().await {
            Ok((fingerprint, answer)) => Ok(self.keep(job, fingerprint, answer)),
            Err(error) if error.is_fatal() => {
                self.writer.stop(error.to_string());
                Err(NotWritten::Waiting)
            }
            Err(error) => Err(NotWritten::Failed(explained(&error))),
        }
    }

    /// Saves an answer at once, so that a run that is killed has lost nothing.
    fn keep(&self, job: &Job<'_>, fingerprint: String, answer: Answer) -> Outcome {
        match &answer.outcome {
            Outcome::Overflow(complaint) => {
                let mut smallest = self.overflowed.borrow_mut();
                if smallest.as_ref().is_none_or(|(tokens, _)| job.shown.tokens < *tokens) {
                    *smallest = Some((job.shown.tokens, complaint.clone()));
                }
            }
            Outcome::CutOff(_) if job.id.part.is_some() && self.writer.options.keep_cut_off => {
                self.writer
                    .report()
                    .warnings
                    .push(format!("{}: the notes were cut off at the length limit", job.id));
            }
            _ => {}
        }
        let outcome = answer.outcome.clone();
        self.record.borrow_mut().put(fingerprint, answer);
        self.is_new.set(true);
        self.save_record();
        outcome
    }
}

fn explained(error: &ModelError) -> String {
    match error {
        ModelError::CutOff(_) => format!("{error}, or pass --keep-cut-off to keep what fits"),
        _ => error.to_string(),
    }
}
