//! Requests and replies, the same for every provider.

use serde::{Deserialize, Serialize};
use serde_json::Value;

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
    /// Anthropic's signed thinking blocks, which the next turn must send back as they came.
    pub thinking: Vec<Value>,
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
    pub(super) fn tokens(&self) -> usize {
        let calls = self.tool_calls.iter().map(|call| tokens::count(&call.arguments));
        tokens::count(&self.text) + calls.sum::<usize>()
    }
}

impl ToolCall {
    /// The arguments as an object, which is empty if they are not one. Servers refuse a history
    /// that holds anything else.
    pub(super) fn arguments_object(&self) -> Value {
        Value::Object(serde_json::from_str(&self.arguments).unwrap_or_default())
    }
}

impl Completion {
    pub fn into_reply(self) -> Result<Reply, ModelError> {
        let mut reply = self.reply;
        reply.text = without_reasoning(&reply.text).to_owned();
        for (number, call) in reply.tool_calls.iter_mut().enumerate().filter(|(_, call)| call.id.is_empty()) {
            call.id = format!("call_{number}");
        }
        match self.ending {
            Ending::Refused(reason) => Err(ModelError::Failed(format!(
                "the model refused: {reason}. Check the prompt, or choose another model"
            ))),
            Ending::Length => Err(ModelError::CutOff(reply.text)),
            Ending::Finished if reply.text.is_empty() && reply.tool_calls.is_empty() => {
                Err(ModelError::Empty)
            }
            Ending::Finished => Ok(reply),
        }
    }
}

/// Drops a leading `<think>` block. One that never closes is all reasoning.
fn without_reasoning(text: &str) -> &str {
    match text.trim_start().strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer.trim()),
        None => text.trim(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_reasoning_block_is_dropped() {
        assert_eq!(
            without_reasoning("\n<think>hm</think>\n# Page <think>x</think>"),
            "# Page <think>x</think>"
        );
        assert_eq!(without_reasoning("The tag <think>a</think>"), "The tag <think>a</think>");
        assert_eq!(without_reasoning("<think>never closed"), "");
    }
}
