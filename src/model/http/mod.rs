//! The backend for a server. It learns from the server's errors how to shape its requests.

mod endpoint;
mod transport;

use std::sync::{Mutex, MutexGuard, PoisonError};

use futures_util::future::BoxFuture;

use super::backend::{Backend, Fault};
use super::formats::LimitName;
use super::message::Completion;
use super::options::Model;
use super::server_error::{Cause, ServerError};
use super::{ModelError, ModelOptions, Request};
use transport::{Failure, Transport};

const LOWEST_REPLY_LIMIT: usize = 1_024;

pub struct Http {
    model: Model,
    transport: Transport,
    shape: Mutex<Shape>,
}

/// How this server wants requests.
#[derive(Clone, Copy)]
struct Shape {
    address: usize,
    limit_name: LimitName,
    limit: usize,
}

impl Http {
    pub fn new(model: Model, options: &ModelOptions) -> anyhow::Result<Self> {
        let shape = Shape { address: 0, limit_name: model.limit_name(), limit: model.max_tokens };
        Ok(Self { transport: Transport::new(model.provider, options)?, model, shape: Mutex::new(shape) })
    }

    fn shape(&self) -> MutexGuard<'_, Shape> {
        self.shape.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn exchange(&self, request: &Request) -> Result<Completion, Fault> {
        let mut swapped_limit_name = false;
        loop {
            let sent = *self.shape();
            let (format, url) = (self.model.format(), &self.transport.addresses[sent.address]);
            let limited = Model { max_tokens: sent.limit, ..self.model.clone() };
            let body = format.body(&limited, request, sent.limit_name);
            match self.transport.post(url, &body, format).await {
                Ok(completion) => return Ok(completion),
                Err(Failure::Answered { error, .. })
                    if self.adapt(sent, &error, request, &mut swapped_limit_name) => {}
                Err(failure) => return Err(self.explain(failure, &endpoint::shown(url), request)),
            }
        }
    }

    /// Changes the shape of later requests, if that can cure the error of one `sent` like this.
    fn adapt(
        &self,
        sent: Shape,
        error: &ServerError,
        request: &Request,
        swapped_limit_name: &mut bool,
    ) -> bool {
        let mut shape = self.shape();
        match error.cause() {
            Cause::LimitName if !*swapped_limit_name => {
                *swapped_limit_name = true;
                shape.limit_name = sent.limit_name.other();
            }
            Cause::LimitTooHigh if sent.limit / 2 >= LOWEST_REPLY_LIMIT => {
                shape.limit = shape.limit.min(sent.limit / 2)
            }
            // Some servers count the room for the reply as well. Here the prompt itself would fit.
            Cause::Overflow { window: Some(window) }
                if error.blames_reply() && sent.limit > window / 4 && request.tokens() < window / 2 =>
            {
                shape.limit = shape.limit.min(window / 4);
            }
            // A complaint about the model shows that the address is right.
            Cause::NotFound
                if sent.address + 1 < self.transport.addresses.len() && !error.body.contains("model") =>
            {
                shape.address = sent.address + 1;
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
            Cause::NoMoney => stopped("Add credit or raise the spending limit, then run again"),
            Cause::Key => stopped(&format!(
                "Check the key in CODEBRIEF_API_KEY or {}",
                self.model.provider.key_variable()
            )),
            Cause::NotFound => stopped("Check --base-url, --provider and --model"),
            Cause::Overflow { .. } => ModelError::Overflow(message),
            Cause::NoTools if !request.tools.is_empty() => ModelError::NoTools(message),
            _ if error.status == 200 => ModelError::Failed(format!(
                "{message}, which is not a chat completion. Check --base-url and --provider"
            )),
            _ => ModelError::Failed(format!("{message}. Check the model's name and options")),
        })
    }
}

impl Backend for Http {
    fn address(&self) -> String {
        endpoint::shown(&self.transport.addresses[0])
    }

    fn send<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Completion, Fault>> {
        Box::pin(self.exchange(request))
    }
}
