//! Requests and replies, the same for every provider.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::reasoning::without_reasoning;
use super::{ModelError, Usage};
use crate::base::text::tokens;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Request {
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSpec>,
    /// Keeps the tools declared, as earlier turns need, but forbids calling them.
    pub must_answer: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Message {
    User(String),
    Assistant(Reply),
    /// One for each call in the reply before.
    ToolResults(Vec<ToolResult>),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ToolSpec {
    pub name: &'static str,
    pub description: &'static str,
    /// A JSON schema.
    pub parameters: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// As the model wrote them, so perhaps not JSON.
    pub arguments: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ToolResult {
    pub id: String,
    pub text: String,
    pub is_error: bool,
}

/// A finished turn: it has text, tool calls or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub tool_calls: Vec<ToolCall>,
    /// A turn with tool calls as the server sent it. Servers want it back unchanged in the next
    /// request, with its reasoning and signatures.
    pub original: Option<(Api, Value)>,
}

/// The formats that servers speak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Api {
    Chat,
    Responses,
    Anthropic,
}

/// What a server sent with a status of success, which may yet be no usable reply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completion {
    pub reply: Reply,
    pub ending: Ending,
    pub usage: Option<Usage>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Finished,
    Length,
    Refused(String),
    /// It ended early, for this reason, and another try may go better.
    Interrupted(String),
    /// The server read only a part of the prompt, as this sentence says.
    PromptCut(String),
}

impl Ending {
    /// Only a reason that is known to be good makes a reply whole.
    pub fn unknown(reason: &str) -> Self {
        Self::Interrupted(format!("the server gave the reason \"{reason:.60}\""))
    }
}

impl Request {
    /// Adds to the last user message, since some servers refuse two in a row.
    pub fn add_note(&mut self, note: &str) {
        match self.messages.last_mut() {
            Some(Message::User(text)) => *text = format!("{text}\n\n{note}"),
            _ => self.messages.push(Message::User(note.to_owned())),
        }
    }

    /// Our own count of its input.
    pub fn tokens(&self) -> usize {
        let of_message = |message: &Message| match message {
            Message::User(text) => tokens::count(text),
            Message::Assistant(reply) => reply.tokens(),
            Message::ToolResults(results) => results.iter().map(|result| tokens::count(&result.text)).sum(),
        };
        tokens::count(&self.system) + self.messages.iter().map(of_message).sum::<usize>()
    }
}

impl Reply {
    pub(super) fn with_original(text: String, tool_calls: Vec<ToolCall>, api: Api, turn: Value) -> Self {
        Self { text, original: (!tool_calls.is_empty()).then_some((api, turn)), tool_calls }
    }

    pub(super) fn original_in(&self, api: Api) -> Option<&Value> {
        self.original.as_ref().filter(|(spoken, _)| *spoken == api).map(|(_, turn)| turn)
    }

    pub(super) fn tokens(&self) -> usize {
        let calls = self.tool_calls.iter().map(|call| tokens::count(&call.arguments));
        tokens::count(&self.text) + calls.sum::<usize>()
    }
}

impl ToolCall {
    /// `function` holds the name and, in the field `arguments`, either JSON or its text.
    pub(super) fn read(id: &Value, function: &Value, arguments: &str) -> Self {
        let text = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        Self { id: text(id), name: text(&function["name"]), arguments: text(&function[arguments]) }
    }

    /// The arguments as an object, which is empty if they are not one. Servers refuse a history
    /// that holds anything else.
    pub(super) fn arguments_object(&self) -> Value {
        Value::Object(serde_json::from_str(&self.arguments).unwrap_or_default())
    }
}

impl Completion {
    pub fn of_text(text: &str, usage: Option<Usage>) -> Self {
        Self { reply: Reply { text: text.to_owned(), ..Reply::default() }, ending: Ending::Finished, usage }
    }

    /// Whether the limit on the reply's length was reached before the answer began.
    pub fn is_all_reasoning(&self) -> bool {
        self.ending == Ending::Length
            && without_reasoning(&self.reply.text).is_empty()
            && self.reply.tool_calls.is_empty()
    }

    pub fn into_reply(self) -> Result<Reply, ModelError> {
        if self.is_all_reasoning() {
            return Err(ModelError::Failed(
                "the reply was cut off before its first word, since the model spent the limit on \
                 reasoning. Raise --max-tokens, or lower --reasoning-effort"
                    .into(),
            ));
        }
        let mut reply = self.reply;
        reply.text = without_reasoning(&reply.text).to_owned();
        for (number, call) in reply.tool_calls.iter_mut().enumerate().filter(|(_, call)| call.id.is_empty()) {
            call.id = format!("call_{number}");
        }
        match self.ending {
            Ending::Refused(reason) => Err(ModelError::Failed(format!(
                "the model refused: {reason}. Check the prompt, or choose another model"
            ))),
            Ending::Interrupted(reason) => Err(ModelError::Interrupted(reason)),
            Ending::PromptCut(complaint) => Err(ModelError::Overflow(complaint)),
            Ending::Length => Err(ModelError::CutOff(reply.text)),
            Ending::Finished if reply.text.is_empty() && reply.tool_calls.is_empty() => {
                Err(ModelError::Empty)
            }
            Ending::Finished => Ok(reply),
        }
    }
}
