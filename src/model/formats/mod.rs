//! The JSON in which providers take requests and give replies.

pub mod anthropic;
mod chat;
mod responses;

use serde_json::{Map, Value};

use super::message::{Api, Completion};
use super::options::Model;
use super::server_error::ServerError;
use super::{Provider, Request};

/// The name under which the chat format takes the limit on a reply's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitName {
    /// Ollama knows only this one.
    MaxTokens,
    /// Reasoning models take only this one.
    MaxCompletionTokens,
}

/// What servers disagree about in a request.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub api: Api,
    pub limit_name: LimitName,
    /// The most tokens in a reply.
    pub limit: usize,
    /// Gateways cut a connection that stays silent, so a stream is the safer choice.
    pub streams: bool,
}

pub trait WireFormat: Sync {
    fn body(&self, model: &Model, request: &Request, shape: Shape) -> Value;

    /// Reads a reply that came in one piece, or gives `None` for any other JSON.
    fn read_whole(&self, body: &Value) -> Option<Completion>;

    /// Reads the events of a stream, or gives `None` if it broke off.
    fn read_stream(&self, events: &[Value]) -> Option<Completion>;
}

impl Api {
    pub fn format(self) -> &'static dyn WireFormat {
        match self {
            Self::Chat => &chat::Chat,
            Self::Responses => &responses::Responses,
            Self::Anthropic => &anthropic::Anthropic,
        }
    }

    /// What follows the base URL.
    pub fn path(self) -> &'static str {
        match self {
            Self::Chat => "/chat/completions",
            Self::Responses => "/responses",
            Self::Anthropic => "/messages",
        }
    }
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

impl Shape {
    /// The shape to try first. A batch file has no second try.
    pub fn first(model: &Model) -> Self {
        let api = match model.provider {
            Provider::Anthropic => Api::Anthropic,
            Provider::OpenaiResponses => Api::Responses,
            _ => Api::Chat,
        };
        let limit_name =
            if model.is_openai_reasoner() { LimitName::MaxCompletionTokens } else { LimitName::MaxTokens };
        Self { api, limit_name, limit: model.reply_limit(), streams: true }
    }

    /// The body of a request, with the user's extra fields laid over it.
    pub fn body(self, model: &Model, request: &Request) -> Value {
        let mut body = self.api.format().body(model, request, self);
        if let Some(temperature) = model.temperature {
            body["temperature"] = temperature.into();
        }
        if self.streams {
            body["stream"] = true.into();
        }
        overlay(&mut body, &model.extra_body);
        if self.api == Api::Chat && body["stream"] == true && !model.extra_body.contains_key("stream_options")
        {
            // A stream holds no token counts unless they are asked for.
            body["stream_options"] = serde_json::json!({"include_usage": true});
        }
        body
    }
}

/// Objects are merged, a null removes its field, and any other value replaces ours.
fn overlay(target: &mut Value, fields: &Map<String, Value>) {
    let Some(target) = target.as_object_mut() else { return };
    for (name, value) in fields {
        match (target.get_mut(name), value) {
            (_, Value::Null) => drop(target.shift_remove(name)),
            (Some(ours @ Value::Object(_)), Value::Object(inner)) => overlay(ours, inner),
            _ => drop(target.insert(name.clone(), value.clone())),
        }
    }
}

/// The error in a body or an event that came with a status of success.
pub fn error_in(value: &Value) -> Option<ServerError> {
    let is_error_event = value["type"] == "error" && value["error"].is_null();
    let holder = [value, &value[0], &value["choices"][0], &value["response"]]
        .into_iter()
        .find(|holder| !holder["error"].is_null())
        .or(is_error_event.then_some(value))?;
    let error = holder.get("error").unwrap_or(holder);
    let status = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
    // The holder may hold half a page too, whose words must not be taken for the server's.
    Some(ServerError { status: status.unwrap_or(500), body: serde_json::json!({"error": error}).to_string() })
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

/// Adds a streamed piece to the text in `field`.
fn append(object: &mut Map<String, Value>, field: &str, more: &str) {
    match object.get_mut(field) {
        Some(Value::String(text)) => text.push_str(more),
        _ => drop(object.insert(field.to_owned(), more.into())),
    }
}
