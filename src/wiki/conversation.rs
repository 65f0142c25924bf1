//! The turns in which a model answers one prompt.

use std::cell::Cell;

use super::job::{Job, ask_for_less, fingerprint_of};
use super::record::{Answer, Outcome, Read, fingerprint};
use super::tools::{self, Effect};
use crate::model::{Client, Message, ModelError, Reply, Request, ToolResult};

/// The turns in which a model may call tools. In the next it must answer.
const MAX_TURNS: usize = 8;
const MAX_CALLS_IN_A_TURN: usize = 16;

pub struct Conversation<'a> {
    pub client: &'a Client,
    pub job: &'a Job<'a>,
    pub keep_cut_off: bool,
    /// Shared by the run, so that the server is asked for tools no more once it has refused them.
    pub server_lacks_tools: &'a Cell<bool>,
}

impl Conversation<'_> {
    /// The answer, and the fingerprint of the prompt that got it.
    pub async fn hold(&self) -> Result<(String, Answer), ModelError> {
        let offered = self.job.variants.shown.tools(&self.job.id);
        if !offered.is_empty() && self.client.takes_tools() && !self.server_lacks_tools.get() {
            let tools = offered.into_iter().map(tools::spec).collect();
            match self.with_tools(Request { tools, ..Request::from(&self.job.shown) }).await {
                Ok(Some(answer)) => return Ok((fingerprint_of(&self.job.shown), answer)),
                Ok(None) => {}
                Err(ModelError::NoTools(_)) => self.server_lacks_tools.set(true),
                Err(error) => return Err(error),
            }
        }
        let outcome = match self.send(&Request::from(self.job.plain())).await {
            Ok(reply) if reply.tool_calls.is_empty() => Outcome::Text(reply.text),
            Ok(_) => {
                return Err(ModelError::Failed(
                    "the model keeps calling tools, and writes no page. Choose another model".into(),
                ));
            }
            Err(error) => self.recoverable(error)?,
        };
        Ok((fingerprint_of(self.job.plain()), self.answer(outcome, Vec::new())))
    }

    /// `None` if the tools led nowhere: the model never stopped, or what it read overflowed.
    async fn with_tools(&self, mut request: Request) -> Result<Option<Answer>, ModelError> {
        let mut reads = Vec::new();
        for turn in 0..=MAX_TURNS {
            if turn == MAX_TURNS {
                request.must_answer = true;
                request.add_note("Call no more tools. Write your reply now, from what you have.");
            }
            let reply = match self.send(&request).await {
                Ok(reply) => reply,
                Err(ModelError::Overflow(_)) if turn > 0 => break,
                Err(error) => return Ok(Some(self.answer(self.recoverable(error)?, reads))),
            };
            if reply.tool_calls.is_empty() {
                return Ok(Some(self.answer(Outcome::Text(reply.text), reads)));
            }
            match self.use_tools(&reply, &mut reads) {
                Ok(results) => {
                    request.messages.extend([Message::Assistant(reply), Message::ToolResults(results)])
                }
                Err(delegation) => return Ok(Some(self.answer(delegation, reads))),
            }
        }
        Ok(None)
    }

    /// A result for each call, unless one of them delegates, which ends the conversation.
    fn use_tools(&self, reply: &Reply, reads: &mut Vec<Read>) -> Result<Vec<ToolResult>, Outcome> {
        let mut results = Vec::new();
        for call in &reply.tool_calls {
            let effect = if results.len() < MAX_CALLS_IN_A_TURN {
                tools::run(self.job, &call.name, &call.arguments)
            } else {
                Err(format!("make at most {MAX_CALLS_IN_A_TURN} calls at a time"))
            };
            let (text, is_error) = match effect {
                Ok(Effect::Delegate(sub_modules)) => return Err(Outcome::Delegated(sub_modules)),
                Ok(Effect::Text(text)) => (text, false),
                Err(fault) => (format!("Error: {fault}."), true),
            };
            if !is_error {
                let (tool, arguments) = (call.name.clone(), call.arguments.clone());
                reads.push(Read { tool, arguments, result: fingerprint(&[&text]) });
            }
            results.push(ToolResult { id: call.id.clone(), text, is_error });
        }
        Ok(results)
    }

    /// After a reply that was cut off, asks once for a shorter one.
    async fn send(&self, request: &Request) -> Result<Reply, ModelError> {
        match self.client.send(request).await {
            Err(ModelError::CutOff(text)) if !self.keep_cut_off || text.is_empty() => {
                let mut shorter = request.clone();
                ask_for_less(&mut shorter, &text);
                self.client.send(&shorter).await
            }
            result => result,
        }
    }

    /// The errors that the writer can work with.
    fn recoverable(&self, error: ModelError) -> Result<Outcome, ModelError> {
        match error {
            ModelError::Overflow(complaint) => Ok(Outcome::Overflow(complaint)),
            ModelError::CutOff(text) if self.keep_cut_off && !text.is_empty() => Ok(Outcome::CutOff(text)),
            error => Err(error),
        }
    }

    fn answer(&self, outcome: Outcome, reads: Vec<Read>) -> Answer {
        Answer { model: Some(self.client.model().to_owned()), reads, outcome }
    }
}
