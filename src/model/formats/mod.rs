//! The JSON in which providers take requests and give replies.

pub mod anthropic;
mod chat;

use serde_json::Value;

pub use anthropic::Anthropic;
pub use chat::Chat;

use crate::model::message::Completion;
use crate::model::options::Model;
use crate::model::{Provider, Request};

/// The name under which the OpenAI format takes the limit on a reply's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitName {
    /// Ollama knows only this one.
    MaxTokens,
    /// Reasoning models take only this one.
    MaxCompletionTokens,
}

pub trait WireFormat: Sync {
    fn body(&self, model: &Model, request: &Request, limit: LimitName) -> Value;

    /// Reads a reply that came in one piece, or gives `None` for any other JSON.
    fn read_whole(&self, body: &Value) -> Option<Completion>;

    /// Reads the events of a stream, or gives `None` if it broke off.
    fn read_stream(&self, events: &[Value]) -> Option<Completion>;
}

impl LimitName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::MaxTokens => "max_tokens",
            Self::MaxCompletionTokens => "max_completion_tokens",
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::MaxTokens => Self::MaxCompletionTokens,
            Self::MaxCompletionTokens => Self::MaxTokens,
        }
    }
}

impl Model {
    pub(super) fn format(&self) -> &'static dyn WireFormat {
        match self.provider {
            Provider::Openai | Provider::Azure => &Chat,
            Provider::Anthropic => &Anthropic,
        }
    }

    /// The name to try first. A batch file has no second try.
    pub(super) fn limit_name(&self) -> LimitName {
        let reasons = matches!(
            self.name.as_bytes(),
            [b'o', b'1'..=b'9', ..] | [b'g', b'p', b't', b'-', b'5'..=b'9', ..]
        );
        if reasons { LimitName::MaxCompletionTokens } else { LimitName::MaxTokens }
    }
}

/// The data of each server-sent event. The closing `[DONE]` becomes `null`.
pub fn events(stream: &str) -> Vec<Value> {
    let data = stream.lines().filter_map(|line| line.strip_prefix("data:")).map(str::trim);
    data.filter_map(|data| if data == "[DONE]" { Some(Value::Null) } else { serde_json::from_str(data).ok() })
        .collect()
}

pub fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn count_of(value: &Value) -> usize {
    value.as_u64().and_then(|count| u32::try_from(count).ok()).unwrap_or_default() as usize
}
