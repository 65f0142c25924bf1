//! Anthropic's Messages format.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Shape, WireFormat, append, count_of, text_of};
use crate::model::message::{Api, Completion, Ending};
use crate::model::options::Model;
use crate::model::{Message, Reply, Request, ToolCall, ToolResult, ToolSpec, Usage};

pub const VERSION: &str = "2023-06-01";

pub struct Anthropic;

impl WireFormat for Anthropic {
    fn body(&self, model: &Model, request: &Request, shape: Shape) -> Value {
        let mut body = json!({
            "model": model.name,
            "max_tokens": shape.limit,
            "messages": request.messages.iter().map(turn).collect::<Value>(),
        });
        if !request.system.is_empty() {
            body["system"] = json!([cached_text(&request.system)]);
        }
        if let Some(effort) = &model.reasoning_effort {
            body["output_config"] = json!({"effort": effort});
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
        Some(assemble(blocks.clone(), body, &body["usage"]))
    }

    fn read_stream(&self, events: &[Value]) -> Option<Completion> {
        let mut blocks = BTreeMap::new();
        let mut usage = serde_json::Map::new();
        let mut stop = None;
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
            if event["delta"]["stop_reason"].is_string() {
                stop = Some(&event["delta"]);
            }
        }
        Some(assemble(blocks.into_values().collect(), stop?, &usage.into()))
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

/// Thinking blocks are signed, and must come back in their places among the others.
fn blocks_of(reply: &Reply) -> Value {
    if let Some(blocks) = reply.original_in(Api::Anthropic) {
        return blocks.clone();
    }
    let text = (!reply.text.is_empty()).then(|| json!({"type": "text", "text": reply.text}));
    let calls = reply.tool_calls.iter().map(
        |call| json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments_object()}),
    );
    text.into_iter().chain(calls).collect()
}

fn extend_block(block: &mut Value, delta: &Value) {
    for field in ["text", "thinking", "signature", "partial_json"] {
        if let (Some(block), Some(more)) = (block.as_object_mut(), delta[field].as_str()) {
            append(block, field, more);
        }
    }
}

/// `stop` holds the `stop_reason` and the `stop_details`.
fn assemble(mut blocks: Vec<Value>, stop: &Value, usage: &Value) -> Completion {
    let (mut text, mut calls) = (String::new(), Vec::new());
    // The service refuses an empty text block, even one that it sent.
    blocks.retain(|block| block["type"] != "text" || !text_of(&block["text"]).is_empty());
    for block in &mut blocks {
        if block["type"] == "text" {
            text += text_of(&block["text"]);
        } else if block["type"] == "tool_use" {
            let field = if text_of(&block["partial_json"]).is_empty() { "input" } else { "partial_json" };
            let call = ToolCall::read(&block["id"], block, field);
            block["input"] = call.arguments_object();
            if let Some(block) = block.as_object_mut() {
                block.shift_remove("partial_json");
            }
            calls.push(call);
        }
    }
    let reply = Reply::with_original(text, calls, Api::Anthropic, blocks.into());
    Completion { reply, ending: ending(stop), usage: read_usage(usage) }
}

/// Claude Code reports its ending in the same fields.
pub fn ending(stop: &Value) -> Ending {
    match text_of(&stop["stop_reason"]) {
        "" | "end_turn" | "stop_sequence" | "tool_use" => Ending::Finished,
        "max_tokens" | "model_context_window_exceeded" => Ending::Length,
        "refusal" => {
            let details = ["category", "explanation"].map(|field| text_of(&stop["stop_details"][field]));
            Ending::Refused(match details {
                ["", ""] => "it declined to answer".to_owned(),
                [detail, ""] | ["", detail] => detail.to_owned(),
                [category, explanation] => format!("{explanation} ({category})"),
            })
        }
        reason => Ending::unknown(reason),
    }
}

pub fn read_usage(usage: &Value) -> Option<Usage> {
    let [plain, cache_write_tokens, cache_read_tokens] =
        ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"]
            .map(|name| count_of(&usage[name]));
    let all =
        Usage::of_call(plain + cache_write_tokens + cache_read_tokens, count_of(&usage["output_tokens"]));
    (all.input_tokens > 0).then_some(Usage { cache_read_tokens, cache_write_tokens, ..all })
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
        assert_eq!(completion.usage, Some(Usage { cache_read_tokens: 90, ..Usage::of_call(93, 5) }));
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
