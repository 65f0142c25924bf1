//! Anthropic's Messages format.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{LimitName, WireFormat, count_of, text_of};
use crate::model::message::{Completion, Ending};
use crate::model::options::Model;
use crate::model::{Message, Reply, Request, ToolCall, ToolResult, ToolSpec, Usage};

pub const VERSION: &str = "2023-06-01";

pub struct Anthropic;

impl WireFormat for Anthropic {
    /// Always asks for a stream, since the service refuses long replies in one piece.
    fn body(&self, model: &Model, request: &Request, _: LimitName) -> Value {
        let mut body = json!({
            "model": model.name,
            "max_tokens": model.max_tokens,
            "stream": true,
            "messages": request.messages.iter().map(turn).collect::<Value>(),
        });
        if !request.system.is_empty() {
            body["system"] = json!([cached_text(&request.system)]);
        }
        if let Some(temperature) = model.temperature {
            body["temperature"] = temperature.into();
        }
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(tool).collect();
            // Each turn with tools sends the prompt again, and reads it from the cache.
            if let Some(Message::User(prompt)) = request.messages.first() {
                body["messages"][0]["content"] = json!([cached_text(prompt)]);
            }
            if request.must_answer {
                body["tool_choice"] = json!({"type": "none"});
            }
        }
        body
    }

    fn read_whole(&self, body: &Value) -> Option<Completion> {
        let blocks = body["content"].as_array()?;
        Some(assemble(blocks, text_of(&body["stop_reason"]), &body["usage"]))
    }

    fn read_stream(&self, events: &[Value]) -> Option<Completion> {
        let mut blocks = BTreeMap::new();
        let mut usage = serde_json::Map::new();
        let mut stop_reason = None;
        for event in events {
            let index = count_of(&event["index"]);
            if event["content_block"].is_object() {
                blocks.insert(index, event["content_block"].clone());
            } else if let Some(block) =
                blocks.get_mut(&index).filter(|_| event["type"] == "content_block_delta")
            {
                extend_block(block, &event["delta"]);
            }
            let counts =
                [&event["message"]["usage"], &event["usage"]].into_iter().filter_map(Value::as_object);
            usage.extend(
                counts.flatten().filter(|(_, n)| n.is_u64()).map(|(name, n)| (name.clone(), n.clone())),
            );
            stop_reason = event["delta"]["stop_reason"].as_str().or(stop_reason);
        }
        Some(assemble(&blocks.into_values().collect::<Vec<_>>(), stop_reason?, &usage.into()))
    }
}

fn cached_text(text: &str) -> Value {
    json!({"type": "text", "text": text, "cache_control": {"type": "ephemeral"}})
}

fn tool(spec: &ToolSpec) -> Value {
    json!({"name": spec.name, "description": spec.description, "input_schema": spec.parameters})
}

fn turn(message: &Message) -> Value {
    let result = |ToolResult { id, text, is_error }: &ToolResult| json!({"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error});
    match message {
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Assistant(reply) => json!({"role": "assistant", "content": blocks_of(reply)}),
        Message::ToolResults(results) => {
            json!({"role": "user", "content": results.iter().map(result).collect::<Value>()})
        }
    }
}

fn blocks_of(reply: &Reply) -> Value {
    let text = (!reply.text.is_empty()).then(|| json!({"type": "text", "text": reply.text}));
    let calls = reply.tool_calls.iter().map(
        |call| json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments_object()}),
    );
    reply.thinking.iter().cloned().chain(text).chain(calls).collect()
}

fn extend_block(block: &mut Value, delta: &Value) {
    for field in ["text", "thinking", "signature", "partial_json"] {
        match (&mut *block, delta[field].as_str()) {
            (Value::Object(block), Some(more)) => {
                if let Value::String(text) = block.entry(field).or_insert("".into()) {
                    text.push_str(more);
                }
            }
            _ => continue,
        }
    }
}

fn assemble(blocks: &[Value], stop_reason: &str, usage: &Value) -> Completion {
    let mut reply = Reply::default();
    for block in blocks {
        match text_of(&block["type"]) {
            "text" => reply.text += text_of(&block["text"]),
            "thinking" | "redacted_thinking" => reply.thinking.push(block.clone()),
            "tool_use" => reply.tool_calls.push(ToolCall {
                id: text_of(&block["id"]).to_owned(),
                name: text_of(&block["name"]).to_owned(),
                arguments: match text_of(&block["partial_json"]) {
                    "" => block["input"].to_string(),
                    streamed => streamed.to_owned(),
                },
            }),
            _ => {}
        }
    }
    let ending = match stop_reason {
        "max_tokens" | "model_context_window_exceeded" => Ending::Length,
        "refusal" => Ending::Refused("it declined to answer".into()),
        _ => Ending::Finished,
    };
    let inputs = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let input = inputs.iter().map(|name| count_of(&usage[name])).sum();
    let usage = (input > 0).then(|| Usage::of_call(input, count_of(&usage["output_tokens"])));
    Completion { reply, ending, usage }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinking_stays_out_of_the_text_and_goes_back_signed() {
        let start = |index, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
        let delta =
            |index, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
        let events = [
            json!({"type": "message_start", "message": {"usage": {"input_tokens": 3, "cache_read_input_tokens": 90}}}),
            start(0, json!({"type": "thinking", "thinking": ""})),
            delta(0, json!({"thinking": "hm"})),
            delta(0, json!({"signature": "s"})),
            start(1, json!({"type": "tool_use", "id": "a", "name": "search_code", "input": {}})),
            delta(1, json!({"partial_json": "{\"text\":"})),
            delta(1, json!({"partial_json": "\"x\"}"})),
            json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 5}}),
        ];
        let completion = Anthropic.read_stream(&events).unwrap();
        assert_eq!(completion.usage, Some(Usage::of_call(93, 5)));
        assert_eq!(
            blocks_of(&completion.reply),
            json!([
                {"type": "thinking", "thinking": "hm", "signature": "s"},
                {"type": "tool_use", "id": "a", "name": "search_code", "input": {"text": "x"}},
            ])
        );
        assert_eq!(Anthropic.read_stream(&events[..5]), None);
    }
}
