//! Where replies come from. The [`Client`](super::Client) adds retries, the budget and the cache.

use std::time::Duration;

use futures_util::future::BoxFuture;

use super::message::Completion;
use super::{ModelError, Request};

pub trait Backend: Send + Sync {
    /// Tells apart, in the cache, two backends that give their models one name.
    fn address(&self) -> String;

    fn takes_tools(&self) -> bool;

    /// What the user should know before relying on its replies.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn send<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Completion, Fault>>;
}

/// Why a backend gave no completion, by what the client should do about it.
pub enum Fault {
    /// Worth another try, after a wait.
    Busy { message: String, retry_after: Option<Duration> },
    /// No connection could be made. The message holds the advice.
    Unreachable(String),
    /// A program failed for no known reason. It is not run again, and several in a row end the job.
    Crashed(String),
    /// Another try would end the same way.
    Final(ModelError),
}
