//! The OpenAI chat format, which Azure and most other servers speak too.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{LimitName, WireFormat, count_of, items_of, text_of};
use crate::model::message::{Completion, Ending};
use crate::model::options::Model;
use crate::model::{Message, Request, ToolCall, ToolResult, ToolSpec, Usage};

pub struct Chat;

impl WireFormat for Chat {
    fn body(&self, model: &Model, request: &Request, limit: LimitName) -> Value {
        let system =
            (!request.system.is_empty()).then(|| json!({"role": "system", "content": request.system}));
        let messages: Vec<Value> =
            system.into_iter().chain(request.messages.iter().flat_map(turns)).collect();
        let mut body = json!({"model": model.name, "messages": messages});
        body[limit.as_str()] = model.max_tokens.into();
        if let Some(temperature) = model.temperature {
            body["temperature"] = temperature.into();
        }
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(tool).collect();
            if request.must_answer {
                body["tool_choice"] = "none".into();
            }
        }
        body
    }

    fn read_whole(&self, body: &Value) -> Option<Completion> {
        body["choices"].is_array().then(|| assemble(std::slice::from_ref(body), "message"))
    }

    fn read_stream(&self, events: &[Value]) -> Option<Completion> {
        let closes = |event: &Value| event.is_null() || event["choices"][0]["finish_reason"].is_string();
        events.iter().any(closes).then(|| assemble(events, "delta"))
    }
}

fn tool(spec: &ToolSpec) -> Value {
    json!({"type": "function", "function": spec})
}

fn turns(message: &Message) -> Vec<Value> {
    let call = |call: &ToolCall| {
        let function = json!({"name": call.name, "arguments": call.arguments_object().to_string()});
        json!({"id": call.id, "type": "function", "function": function})
    };
    let result =
        |result: &ToolResult| json!({"role": "tool", "tool_call_id": result.id, "content": result.text});
    match message {
        Message::User(text) => vec![json!({"role": "user", "content": text})],
        Message::Assistant(reply) => {
            let mut turn = json!({"role": "assistant", "content": reply.text});
            if !reply.tool_calls.is_empty() {
                turn["tool_calls"] = reply.tool_calls.iter().map(call).collect();
            }
            vec![turn]
        }
        Message::ToolResults(results) => results.iter().map(result).collect(),
    }
}

/// Joins the `part` of each chunk's first choice. A whole reply is one chunk, and a chunk may have
/// no choice at all.
fn assemble(chunks: &[Value], part: &str) -> Completion {
    let mut completion = Completion::default();
    let mut calls = BTreeMap::<usize, ToolCall>::new();
    let mut refusal = String::new();
    for chunk in chunks {
        let choice = &chunk["choices"][0];
        let piece = &choice[part];
        completion.reply.text += &content(&piece["content"]);
        refusal += text_of(&piece["refusal"]);
        for call in items_of(&piece["tool_calls"]) {
            let continued = call.get("index").filter(|_| part == "delta").map(count_of);
            extend_call(calls.entry(continued.unwrap_or(calls.len())).or_default(), call);
        }
        match text_of(&choice["finish_reason"]) {
            "length" => completion.ending = Ending::Length,
            "content_filter" => completion.ending = Ending::Refused("the content filter stopped it".into()),
            _ => {}
        }
        let usage = &chunk["usage"];
        if usage.is_object() {
            let (input, output) = (&usage["prompt_tokens"], &usage["completion_tokens"]);
            completion.usage = Some(Usage::of_call(count_of(input), count_of(output)));
        }
    }
    if !refusal.is_empty() {
        completion.ending = Ending::Refused(refusal);
    }
    completion.reply.tool_calls = calls.into_values().collect();
    completion
}

/// Text, or a list of parts of which some are text.
fn content(value: &Value) -> String {
    let parts = items_of(value).iter().filter(|part| part["type"] == "text");
    parts.map(|part| text_of(&part["text"])).chain([text_of(value)]).collect()
}

fn extend_call(call: &mut ToolCall, piece: &Value) {
    if call.id.is_empty() {
        call.id += text_of(&piece["id"]);
    }
    if call.name.is_empty() {
        call.name += text_of(&piece["function"]["name"]);
    }
    match &piece["function"]["arguments"] {
        Value::Null => {}
        Value::String(text) => call.arguments += text,
        object => call.arguments += &object.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_joins_text_and_calls_past_empty_choices() {
        let call = |piece: Value| json!({"choices": [{"delta": {"tool_calls": [piece]}}]});
        let events = [
            json!({"choices": []}),
            json!({"choices": [{"delta": {"content": "Hi"}}]}),
            call(json!({"index": 0, "id": "a", "function": {"name": "search_code", "arguments": "{\"te"}})),
            call(json!({"index": 0, "function": {"arguments": "xt\":1}"}})),
            json!({"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}),
            Value::Null,
        ];
        let completion = Chat.read_stream(&events).unwrap();
        assert_eq!(completion.reply.text, "Hi");
        assert_eq!(completion.reply.tool_calls[0].arguments, "{\"text\":1}");
        assert_eq!(completion.usage, Some(Usage::of_call(7, 2)));
        assert_eq!(Chat.read_stream(&events[..3]), None, "a stream that broke off is no reply");
    }
}
