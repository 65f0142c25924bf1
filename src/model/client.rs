//! Sends requests: a few at a time, again when the server is busy, and never twice for one reply.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep};

use super::backend::{Backend, Fault};
use super::cache::Slot;
use super::http::Http;
use super::message::Completion;
use super::meter::Meter;
use super::options::Model;
use super::waiting::POLL;
use super::{Element, Message, ModelError, ModelOptions, Prices, Reply, Request, Usage, read_json};
use crate::base::progress::Progress;

const DEFAULT_CONCURRENCY: usize = 4;
const MAX_CONCURRENCY: usize = 1_024;
const DEFAULT_RETRIES: u32 = 5;
/// A server that is not there at all is rarely there a moment later.
const CONNECT_RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
/// A server that asks for a longer wait ends the job, which can be resumed.
const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// After this many requests in a row have used up their retries, the server counts as down.
const OUTAGE: u32 = 5;

/// One job's connection to a model. Its usage, budget and warnings add up over its life, and clones
/// share them, so build a new one for each job.
#[derive(Clone)]
pub struct Client(Arc<Shared>);

struct Shared {
    model: Model,
    options: ModelOptions,
    backend: Box<dyn Backend>,
    permits: Semaphore,
    state: Mutex<State>,
}

struct State {
    meter: Meter,
    /// No request starts before this, so that one "slow down" slows every worker.
    resume_at: Instant,
    failures_in_a_row: u32,
    stopped: Option<ModelError>,
    warnings: Vec<String>,
}

impl Client {
    /// Contacts nothing. With no model set, the error says how to set one.
    pub fn new(options: &ModelOptions) -> anyhow::Result<Self> {
        let options = options.resolved()?;
        let model = options.chosen_model()?;
        let state = State {
            meter: Meter::new(options.budget_tokens),
            resume_at: Instant::now(),
            failures_in_a_row: 0,
            stopped: None,
            warnings: Vec::new(),
        };
        let backend = Box::new(Http::new(model.clone(), &options)?);
        let permits = Semaphore::new(concurrency(&options));
        Ok(Self(Arc::new(Shared { model, options, backend, permits, state: Mutex::new(state) })))
    }

    pub fn model(&self) -> &str {
        &self.0.model.name
    }

    pub fn concurrency(&self) -> usize {
        concurrency(&self.0.options)
    }

    pub fn prices(&self) -> Option<Prices> {
        self.0.options.prices()
    }

    pub fn usage(&self) -> Usage {
        self.state().meter.usage
    }

    pub fn warnings(&self) -> Vec<String> {
        self.state().warnings.clone()
    }

    /// Runs `work` on this thread until it ends or `progress` is cancelled. Not for async code.
    pub fn wait<T>(&self, progress: &Progress, work: impl Future<Output = T>) -> Result<T, ModelError> {
        self.state().stopped = None;
        super::wait(progress, work)
    }

    /// The reply, from the cache if it is there. Join as many of these as you like: only a few are
    /// under way at once, and after a fatal error the rest fail with it, unsent.
    pub async fn send(&self, request: &Request) -> Result<Reply, ModelError> {
        if let Some(reply) = self.recall(request) {
            return Ok(reply);
        }
        let reply = self.call(request).await?;
        self.remember(request, &reply);
        Ok(reply)
    }

    /// What `read` makes of the JSON in the reply, which may stand in prose or a fence. A reply
    /// without JSON that `read` accepts is asked for once more, and is never cached.
    pub async fn send_json<T>(
        &self,
        request: &Request,
        read: impl Fn(Element<'_>) -> Result<T, String>,
    ) -> Result<T, ModelError> {
        self.send_for(request, |text| read_json(text, &read)).await
    }

    /// Like `send_json`, for a reader of the reply's whole text.
    pub async fn send_for<T>(
        &self,
        request: &Request,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, ModelError> {
        if let Some(value) = self.recall(request).and_then(|reply| read(&reply.text).ok()) {
            return Ok(value);
        }
        let mut reply = self.call(request).await?;
        let mut value = read(&reply.text);
        if let Err(fault) = &value {
            let mut again = request.clone();
            let correction = format!("That reply cannot be used: {fault}. Reply with the JSON alone.");
            again.messages.extend([Message::Assistant(reply), Message::User(correction)]);
            reply = self.call(&again).await?;
            value = read(&reply.text);
        }
        let value = value.map_err(|fault| {
            let opening = reply.text.split_whitespace().take(16).collect::<Vec<_>>().join(" ");
            ModelError::Failed(format!(
                "the model's reply could not be used, twice: {fault}. It began \"{opening:.120}\". \
                 Try again, or choose a stronger model"
            ))
        })?;
        self.remember(request, &reply);
        Ok(value)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn slot(&self, request: &Request) -> Option<Slot> {
        let server = self.0.backend.address();
        (!self.0.options.no_cache).then(|| Slot::new(&server, &self.0.model, request))?
    }

    fn recall(&self, request: &Request) -> Option<Reply> {
        let reply = self.slot(request)?.read()?;
        self.state().meter.usage.cached += 1;
        Some(reply)
    }

    fn remember(&self, request: &Request, reply: &Reply) {
        if let Some(slot) = self.slot(request) {
            slot.write(reply);
        }
    }

    /// An empty reply is often chance, so it gets one more try.
    async fn call(&self, request: &Request) -> Result<Reply, ModelError> {
        let _permit = self.0.permits.acquire().await;
        let mut result = self.metered(request).await;
        if result == Err(ModelError::Empty) {
            result = self.metered(request).await;
        }
        result.inspect_err(|error| {
            if error.is_fatal() {
                self.state().stopped.get_or_insert_with(|| error.clone());
            }
        })
    }

    async fn metered(&self, request: &Request) -> Result<Reply, ModelError> {
        self.await_turn().await?;
        let tokens = request.tokens();
        self.state().meter.reserve(tokens)?;
        let completion = self.with_retries(request).await;
        let used = completion.as_ref().ok().map(|completion| {
            let reported = completion.usage.filter(|usage| usage.input_tokens > 0);
            reported.unwrap_or_else(|| Usage::of_call(tokens, completion.reply.tokens()))
        });
        let mut state = self.state();
        state.meter.settle(tokens, used);
        // Tokenizers differ, but not by this much.
        if let Some(used) =
            used.filter(|used| used.input_tokens * 5 < tokens * 3 && state.warnings.is_empty())
        {
            state.warnings.push(format!(
                "the server read {} tokens of a prompt of {tokens}, so it has probably cut the prompt \
                 short. Raise its context window (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower \
                 --max-token-per-module",
                used.input_tokens
            ));
        }
        completion?.into_reply()
    }

    async fn await_turn(&self) -> Result<(), ModelError> {
        loop {
            let wait = {
                let state = self.state();
                state
                    .stopped
                    .clone()
                    .map_or(Ok(state.resume_at.saturating_duration_since(Instant::now())), Err)?
            };
            if wait.is_zero() {
                return Ok(());
            }
            sleep(wait.min(POLL)).await;
        }
    }

    async fn with_retries(&self, request: &Request) -> Result<Completion, ModelError> {
        let mut retries = 0;
        loop {
            match self.0.backend.send(request).await {
                Ok(completion) => {
                    self.state().failures_in_a_row = 0;
                    return Ok(completion);
                }
                Err(fault) => self.back_off(fault, retries)?,
            }
            retries += 1;
            self.await_turn().await?;
        }
    }

    /// Holds all requests back for a while, or gives the error if another try is of no use.
    fn back_off(&self, fault: Fault, retries: u32) -> Result<(), ModelError> {
        let allowed = self.0.options.retries.unwrap_or(DEFAULT_RETRIES);
        let (message, asked) = match fault {
            Fault::Final(error) => return Err(error),
            Fault::Unreachable(message) if retries >= allowed.min(CONNECT_RETRIES) => {
                return Err(ModelError::Stopped(message));
            }
            Fault::Unreachable(message) => (message, None),
            Fault::Busy { message, retry_after } => (message, retry_after),
        };
        let backoff = FIRST_BACKOFF.saturating_mul(2_u32.saturating_pow(retries)).min(LONGEST_BACKOFF);
        let wait = asked.unwrap_or_else(|| backoff.mul_f64(0.5 + fastrand::f64() / 2.0));
        let mut state = self.state();
        if wait > LONGEST_WAIT {
            let minutes = wait.as_secs() / 60;
            return Err(ModelError::Stopped(format!(
                "{message}. It asks for {minutes} minutes; run again then"
            )));
        }
        if retries >= allowed {
            state.failures_in_a_row += 1;
            let message = format!("{message}. Try again later, or with a lower --concurrency");
            let is_down = state.failures_in_a_row >= OUTAGE;
            return Err(if is_down { ModelError::Stopped(message) } else { ModelError::Failed(message) });
        }
        state.resume_at = state.resume_at.max(Instant::now() + wait);
        Ok(())
    }
}

fn concurrency(options: &ModelOptions) -> usize {
    options.concurrency.unwrap_or(DEFAULT_CONCURRENCY).min(MAX_CONCURRENCY)
}
