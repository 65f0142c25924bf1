//! Sends requests: a few at a time, again when the server is busy, and never twice for one reply.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep};

use super::backend::{Backend, Fault};
use super::batch::Round;
use super::cache::Slot;
use super::http::Http;
use super::message::Completion;
use super::meter::Meter;
use super::options::Model;
use super::program::Program;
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

/// One job's connection to a model. Its usage and budget add up over its life, and clones
/// share them, so build a new one for each job.
#[derive(Clone)]
pub struct Client {
    shared: Arc<Shared>,
    reads_cache: bool,
}

struct Shared {
    model: Model,
    name: String,
    options: ModelOptions,
    backend: Arc<dyn Backend>,
    permits: Semaphore,
    state: Mutex<State>,
}

struct State {
    meter: Meter,
    /// No request starts before this, so that one "slow down" slows every worker.
    resume_at: Instant,
    failures_in_a_row: u32,
    stopped: Option<ModelError>,
}

impl Client {
    /// Contacts nothing. With no model set, the error says how to set one.
    pub fn new(options: &ModelOptions) -> anyhow::Result<Self> {
        let options = options.resolved()?;
        let model = options.chosen_model()?;
        let backend: Arc<dyn Backend> = if model.provider.is_program() {
            Arc::new(Program::new(model.clone(), &options)?)
        } else {
            Arc::new(Http::new(model.clone(), &options)?)
        };
        Ok(Self::around(backend, model, options))
    }

    /// Answers from a batch's results. Any other request fails as [`ModelError::Deferred`], and
    /// waits in `round`.
    pub fn for_batch(round: Arc<Round>, options: &ModelOptions) -> anyhow::Result<Self> {
        let options =
            ModelOptions { concurrency: Some(MAX_CONCURRENCY), budget_tokens: None, ..options.resolved()? };
        let model = options.model_named(options.model.clone().unwrap_or_default());
        Ok(Self::around(round, model, options))
    }

    fn around(backend: Arc<dyn Backend>, model: Model, options: ModelOptions) -> Self {
        let state = Mutex::new(State {
            meter: Meter::new(options.budget_tokens),
            resume_at: Instant::now(),
            failures_in_a_row: 0,
            stopped: None,
        });
        let (name, permits) =
            (options.model_name().unwrap_or_default(), Semaphore::new(concurrency(&options)));
        Self { shared: Arc::new(Shared { model, name, options, backend, permits, state }), reads_cache: true }
    }

    /// The same job, for requests whose cached replies are to be replaced.
    pub fn asking_anew(&self) -> Self {
        Self { reads_cache: false, ..self.clone() }
    }

    /// As [`ModelOptions::model_name`] gives it.
    pub fn model(&self) -> &str {
        &self.shared.name
    }

    pub fn takes_tools(&self) -> bool {
        self.shared.backend.takes_tools()
    }

    pub fn concurrency(&self) -> usize {
        concurrency(&self.shared.options)
    }

    pub fn prices(&self) -> Option<Prices> {
        self.shared.options.prices()
    }

    pub fn usage(&self) -> Usage {
        self.state().meter.usage
    }

    pub fn warnings(&self) -> Vec<String> {
        self.shared.backend.warnings()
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
    /// without JSON that `read` accepts is asked for once more.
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
        let mut reply = match self.recall(request) {
            Some(reply) => reply,
            None => self.call(request).await?,
        };
        let mut value = read(&reply.text);
        if let Err(fault) = &value {
            let mut again = request.clone();
            let correction = format!("That reply cannot be used: {fault}. Reply with the JSON alone.");
            again.messages.extend([Message::Assistant(reply.clone()), Message::User(correction)]);
            let second = self.call(&again).await;
            if second == Err(ModelError::Deferred) {
                // The next round must ask for this very correction again, to recognise its answer.
                self.remember(request, &reply);
            }
            reply = second?;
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
        self.shared.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn slot(&self, request: &Request) -> Option<Slot> {
        let server = self.shared.backend.address();
        (!self.shared.options.no_cache).then(|| Slot::new(&server, &self.shared.model, request))?
    }

    fn recall(&self, request: &Request) -> Option<Reply> {
        let reply = self.slot(request).filter(|_| self.reads_cache)?.read()?;
        self.state().meter.usage.cached += 1;
        Some(reply)
    }

    fn remember(&self, request: &Request, reply: &Reply) {
        if let Some(slot) = self.slot(request) {
            slot.write(reply);
        }
    }

    /// An empty or interrupted reply is often chance, so it gets one more try.
    async fn call(&self, request: &Request) -> Result<Reply, ModelError> {
        let _permit = self.shared.permits.acquire().await;
        let mut result = self.metered(request).await;
        if matches!(result, Err(ModelError::Empty | ModelError::Interrupted(_))) {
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
        self.state().meter.settle(tokens, used);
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
            match self.shared.backend.send(request).await {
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
        let allowed = self.shared.options.retries.unwrap_or(DEFAULT_RETRIES);
        let (message, asked) = match fault {
            Fault::Final(error) => return Err(error),
            Fault::Crashed(message) => return Err(self.state().give_up(message)),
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
            return Err(state.give_up(format!("{message}. Try again later, or with a lower --concurrency")));
        }
        state.resume_at = state.resume_at.max(Instant::now() + wait);
        Ok(())
    }
}

impl State {
    fn give_up(&mut self, message: String) -> ModelError {
        self.failures_in_a_row += 1;
        if self.failures_in_a_row >= OUTAGE {
            ModelError::Stopped(message)
        } else {
            ModelError::Failed(message)
        }
    }
}

fn concurrency(options: &ModelOptions) -> usize {
    options.concurrency.unwrap_or(DEFAULT_CONCURRENCY).min(MAX_CONCURRENCY)
}
