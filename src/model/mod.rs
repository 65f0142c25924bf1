//! Asking a model. Nothing here knows of code, modules or prompts.
//!
//! A [`backend`] gets one reply: from a server ([`http`]), a program ([`program`]) or a file
//! ([`batch`]). The client adds retries, the budget and the cache.
//!
//! [`ModelOptions`] become a [`Client`]. Its calls are `async`, so that many can be joined, and
//! [`Client::wait`] runs them from a plain thread:
//!
//! ```text
//! let request = Request::from(&prompt);
//! let name = client.wait(progress, client.send_json(&request, |reply| reply.field("name").text()))??;
//! ```

mod backend;
pub mod batch;
mod cache;
mod client;
mod error;
mod formats;
mod http;
mod json;
mod message;
mod meter;
mod options;
mod program;
mod provider;
mod reasoning;
mod server_error;
mod waiting;

pub use client::Client;
pub use error::ModelError;
pub use json::{Element, read_json};
pub use message::{Message, Reply, Request, ToolCall, ToolResult, ToolSpec};
pub use meter::{Currency, Prices, Usage};
pub use options::ModelOptions;
pub use provider::Provider;
pub use waiting::wait;
