//! The backend for a server. It learns from the server's errors how to shape its requests.

mod endpoint;
mod transport;

use std::sync::{Mutex, MutexGuard, PoisonError};

use futures_util::future::BoxFuture;
use reqwest::Url;

use super::backend::{Backend, Fault};
use super::formats::Shape;
use super::message::{Api, Completion, Ending};
use super::options::{Model, REASONING_MAX_TOKENS};
use super::server_error::{Cause, ServerError};
use super::{ModelError, ModelOptions, Request};
use transport::{Failure, Transport};

/// Tokenizers differ, but a server that counts less than this share of our tokens has cut the prompt.
const LOWEST_SHARE_READ: f64 = 0.6;
/// Below this share, so has one whose count is all but a power of two, as context windows are.
const LOWEST_SHARE_AT_A_WINDOW: f64 = 0.95;
const SMALLEST_WINDOW: usize = 1_024;
const WINDOW_SLACK: usize = 4;

pub struct Http {
    model: Model,
    transport: Transport,
    /// The addresses worth trying for the first format, the likeliest first.
    addresses: Vec<Url>,
    responses_addresses: Vec<Url>,
    allow_cut_prompts: bool,
    learnt: Mutex<Learnt>,
}

/// How this server wants requests.
#[derive(Clone, Copy)]
struct Learnt {
    shape: Shape,
    address: usize,
    /// False once the user or the server has set a bound.
    may_raise_limit: bool,
    responses: ResponsesApi,
}

/// Where the search for a Responses API stands, for a server that was first asked in the chat format.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ResponsesApi {
    Untried,
    InUse { chat_address: usize },
    Absent,
}

impl Http {
    pub fn new(model: Model, options: &ModelOptions) -> anyhow::Result<Self> {
        let (provider, base_url) = (model.provider, options.base_url.as_deref());
        let mut shape = Shape::first(&model);
        if shape.api == Api::Chat && base_url.is_some_and(endpoint::names_responses) {
            shape.api = Api::Responses;
        }
        let addresses = endpoint::addresses(provider, base_url, shape.api)?;
        let may_raise_limit = model.max_tokens.is_none();
        Ok(Self {
            transport: Transport::new(provider, options, &addresses[0])?,
            responses_addresses: endpoint::addresses(provider, base_url, Api::Responses)?,
            addresses,
            model,
            allow_cut_prompts: options.allow_cut_prompts,
            learnt: Mutex::new(Learnt {
                shape,
                address: 0,
                may_raise_limit,
                responses: ResponsesApi::Untried,
            }),
        })
    }

    fn learnt(&self) -> MutexGuard<'_, Learnt> {
        self.learnt.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn addresses(&self, api: Api) -> &[Url] {
        if api == Api::Responses { &self.responses_addresses } else { &self.addresses }
    }

    async fn exchange(&self, request: &Request) -> Result<Completion, Fault> {
        let mut swapped_limit_name = false;
        loop {
            let sent = *self.learnt();
            let url = &self.addresses(sent.shape.api)[sent.address];
            let body = sent.shape.body(&self.model, request);
            match self.transport.post(url, &body, sent.shape.api.format()).await {
                Ok(completion) => return Ok(self.judged(completion, sent.shape, request)),
                Err(Failure::Answered { error, .. })
                    if self.adapt(sent, &error, request, &mut swapped_limit_name) => {}
                Err(failure) => return Err(self.explain(failure, &endpoint::shown(url), request)),
            }
        }
    }

    /// Marks a reply to a prompt that was cut, and one that is worth another try with more room.
    fn judged(&self, mut completion: Completion, sent: Shape, request: &Request) -> Completion {
        let (read, tokens) = (completion.usage.map_or(0, |usage| usage.input_tokens), request.tokens());
        if !self.allow_cut_prompts && was_cut(read, tokens) {
            completion.ending = Ending::PromptCut(format!(
                "the server read {read} tokens of a prompt of {tokens} (Ollama cuts what passes \
                 OLLAMA_CONTEXT_LENGTH; if your server only counts wrongly, pass --allow-cut-prompts)"
            ));
        } else if completion.is_all_reasoning() {
            let mut learnt = self.learnt();
            if learnt.may_raise_limit && sent.limit < REASONING_MAX_TOKENS {
                learnt.shape.limit = REASONING_MAX_TOKENS;
                completion.ending = Ending::Interrupted("the model spent the limit on reasoning".into());
            }
        }
        completion
    }

    /// Changes the shape of later requests, if that can cure the error of one `sent` like this.
    fn adapt(
        &self,
        sent: Learnt,
        error: &ServerError,
        request: &Request,
        swapped_limit_name: &mut bool,
    ) -> bool {
        let mut learnt = self.learnt();
        if (learnt.shape.api, learnt.address) != (sent.shape.api, sent.address) {
            // Another request has moved on meanwhile.
            return true;
        }
        if let Some(limit) = error.lower_limit(sent.shape.limit, Some(request.tokens())) {
            learnt.shape.limit = learnt.shape.limit.min(limit);
            learnt.may_raise_limit = false;
            return true;
        }
        let has_next_address = sent.address + 1 < self.addresses(sent.shape.api).len();
        match (error.cause(), learnt.responses) {
            (Cause::WantsResponses, ResponsesApi::Untried) if sent.shape.api == Api::Chat => {
                learnt.responses = ResponsesApi::InUse { chat_address: sent.address };
                (learnt.shape.api, learnt.address) = (Api::Responses, 0);
            }
            _ if sent.shape.streams && error.blames_stream() => learnt.shape.streams = false,
            (Cause::LimitName, _) if sent.shape.api == Api::Chat && !*swapped_limit_name => {
                *swapped_limit_name = true;
                learnt.shape.limit_name = sent.shape.limit_name.other();
            }
            // A complaint about the model shows that the address is right.
            (Cause::NotFound, _) if has_next_address && !error.body.contains("model") => learnt.address += 1,
            // A gateway passed on the advice to use an API that it lacks.
            (Cause::NotFound, ResponsesApi::InUse { chat_address }) => {
                learnt.responses = ResponsesApi::Absent;
                (learnt.shape.api, learnt.address) = (Api::Chat, chat_address);
            }
            _ => return false,
        }
        true
    }

    fn explain(&self, failure: Failure, url: &str, request: &Request) -> Fault {
        let (error, retry_after) = match failure {
            Failure::Answered { error, retry_after } => (error, retry_after),
            Failure::Broken(cause) => {
                return Fault::Busy { message: format!("{url} failed: {cause}"), retry_after: None };
            }
            Failure::Unreachable(cause) if cause.contains("certificate") => {
                return Fault::Final(ModelError::Stopped(format!(
                    "the certificate of {url} is not trusted: {cause}. If your organisation signs its own, \
                     set SSL_CERT_FILE to a PEM file with its authority, or add that to the system's store"
                )));
            }
            Failure::Unreachable(cause) => {
                return Fault::Unreachable(format!(
                    "cannot reach {url}: {cause}. Check --base-url, and that the server is running"
                ));
            }
        };
        let message = format!("{url} answered {}", error.quoted());
        let stopped = |fix: &str| ModelError::Stopped(format!("{message}. {fix}"));
        Fault::Final(match error.cause() {
            Cause::Busy => return Fault::Busy { message, retry_after },
            // OpenRouter says so while requests under way hold the credit.
            Cause::NoMoney if error.status == 402 && retry_after.is_some() => {
                return Fault::Busy { message, retry_after };
            }
            Cause::NoMoney => stopped("Add credit or raise the spending limit, then run again"),
            Cause::Key => stopped(&format!(
                "Check the key in CODEBRIEF_API_KEY or {}",
                self.model.provider.key_variable()
            )),
            Cause::Filtered => ModelError::Failed(format!(
                "{message}. A content filter stopped this prompt. Leave out the code that trips it, or \
                 choose another model"
            )),
            Cause::NoDeployment => {
                stopped("Give the name of a deployment in this resource, as --model or in the URL")
            }
            Cause::Overflow { .. } => ModelError::Overflow(message),
            Cause::NoTools | Cause::WantsResponses if !request.tools.is_empty() => {
                ModelError::NoTools(message)
            }
            Cause::NotFound | Cause::WantsResponses => stopped("Check --base-url, --provider and --model"),
            _ if error.status == 200 => ModelError::Failed(format!(
                "{message}, which is not a chat completion. Check --base-url and --provider"
            )),
            _ => ModelError::Failed(format!("{message}. Check the model's name and options")),
        })
    }
}

/// Whether a server that `read` this many tokens dropped some of those `sent`. A count of 0 is none.
fn was_cut(read: usize, sent: usize) -> bool {
    let window = read.saturating_sub(WINDOW_SLACK).next_power_of_two();
    let is_at_a_window = window >= SMALLEST_WINDOW && read.abs_diff(window) <= WINDOW_SLACK;
    let lowest_share = if is_at_a_window { LOWEST_SHARE_AT_A_WINDOW } else { LOWEST_SHARE_READ };
    read > 0 && (read as f64) < sent as f64 * lowest_share
}

impl Backend for Http {
    fn address(&self) -> String {
        endpoint::shown(&self.addresses[0])
    }

    fn takes_tools(&self) -> bool {
        true
    }

    fn send<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Completion, Fault>> {
        Box::pin(self.exchange(request))
    }
}
