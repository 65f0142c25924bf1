//! The OpenAI chat format, which Azure and most other servers speak too.

use serde_json::{Map, Value, json};

use super::{Shape, WireFormat, append, count_of, items_of, text_of};
use crate::model::message::{Api, Completion, Ending};
use crate::model::options::Model;
use crate::model::{Message, Reply, Request, ToolCall, ToolResult, Usage};

/// What servers give as the `finish_reason` of a whole reply. Some give none.
const FINISHED: [&str; 8] =
    ["", "stop", "tool_calls", "function_call", "end_turn", "stop_sequence", "eos", "eos_token"];

pub struct Chat;

impl WireFormat for Chat {
    fn body(&self, model: &Model, request: &Request, shape: Shape) -> Value {
        let system =
            (!request.system.is_empty()).then(|| json!({"role": "system", "content": request.system}));
        let messages: Vec<Value> =
            system.into_iter().chain(request.messages.iter().flat_map(turns)).collect();
        let mut body = json!({"model": model.name, "messages": messages});
        body[shape.limit_name.as_str()] = shape.limit.into();
        if let Some(effort) = &model.reasoning_effort {
            body["reasoning_effort"] = effort.as_str().into();
        }
        if !request.tools.is_empty() {
            body["tools"] =
                request.tools.iter().map(|spec| json!({"type": "function", "function": spec})).collect();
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
        let closes =
            |event: &Value| event.is_null() || !text_of(&event["choices"][0]["finish_reason"]).is_empty();
        events.iter().any(closes).then(|| assemble(events, "delta"))
    }
}

fn turns(message: &Message) -> Vec<Value> {
    let result =
        |result: &ToolResult| json!({"role": "tool", "tool_call_id": result.id, "content": result.text});
    match message {
        Message::User(text) => vec![json!({"role": "user", "content": text})],
        Message::Assistant(reply) => vec![assistant_turn(reply)],
        Message::ToolResults(results) => results.iter().map(result).collect(),
    }
}

/// The turn as it came, since DeepSeek wants its `reasoning_content` back and Gemini the
/// `extra_content` of each call. Only a missing id and arguments that are not JSON are mended.
fn assistant_turn(reply: &Reply) -> Value {
    let original = reply.original_in(Api::Chat).filter(|turn| turn.is_object());
    let mut turn = original.cloned().unwrap_or_else(|| json!({"role": "assistant", "content": reply.text}));
    let mended = |(number, call): (usize, &ToolCall)| {
        let mut sent = turn["tool_calls"][number].as_object().cloned().unwrap_or_default();
        let is_valid = serde_json::from_str::<Map<_, _>>(&call.arguments).is_ok();
        let arguments = if is_valid { call.arguments.as_str() } else { "{}" };
        sent.shift_remove("index");
        sent.insert("id".into(), call.id.as_str().into());
        sent.insert("type".into(), "function".into());
        sent.insert("function".into(), json!({"name": call.name, "arguments": arguments}));
        Value::Object(sent)
    };
    if !reply.tool_calls.is_empty() {
        let calls = reply.tool_calls.iter().enumerate().map(mended).collect();
        turn["tool_calls"] = calls;
    }
    turn
}

/// Joins the `part` of each chunk's first choice. A whole reply is one chunk, and a chunk may have
/// no choice at all.
fn assemble(chunks: &[Value], part: &str) -> Completion {
    let mut completion = Completion::default();
    let (mut turn, mut calls) = (Map::new(), Vec::new());
    append(&mut turn, "content", "");
    for chunk in chunks {
        let choice = &chunk["choices"][0];
        for (field, piece) in choice[part].as_object().into_iter().flatten() {
            match (field.as_str(), piece) {
                (_, Value::Null) => {}
                ("content", _) => append(&mut turn, field, &content(piece)),
                ("tool_calls", _) if part == "message" => {
                    calls.extend(items_of(piece).iter().filter_map(Value::as_object).cloned());
                }
                ("tool_calls", _) => items_of(piece).iter().for_each(|piece| extend_calls(&mut calls, piece)),
                (_, Value::String(more)) => append(&mut turn, field, more),
                (_, Value::Array(more)) => match turn.get_mut(field) {
                    Some(Value::Array(items)) => items.extend_from_slice(more),
                    _ => drop(turn.insert(field.clone(), piece.clone())),
                },
                _ => drop(turn.insert(field.clone(), piece.clone())),
            }
        }
        match text_of(&choice["finish_reason"]).to_lowercase().as_str() {
            reason if FINISHED.contains(&reason) => {}
            "length" | "model_length" | "max_tokens" => completion.ending = Ending::Length,
            "content_filter" => completion.ending = Ending::Refused("the content filter stopped it".into()),
            reason => completion.ending = Ending::unknown(reason),
        }
        let usage = &chunk["usage"];
        if usage.is_object() {
            let (input, output) = (&usage["prompt_tokens"], &usage["completion_tokens"]);
            completion.usage = Some(Usage::of_call(count_of(input), count_of(output)));
        }
    }
    let mut turn = Value::Object(turn);
    turn["role"] = "assistant".into();
    turn["tool_calls"] = calls.into_iter().map(Value::Object).collect();
    if !text_of(&turn["refusal"]).is_empty() {
        completion.ending = Ending::Refused(text_of(&turn["refusal"]).to_owned());
    }
    let (text, calls) = (text_of(&turn["content"]).to_owned(), items_of(&turn["tool_calls"]));
    let calls =
        calls.iter().map(|call| ToolCall::read(&call["id"], &call["function"], "arguments")).collect();
    completion.reply = Reply::with_original(text, calls, Api::Chat, turn);
    completion
}

/// Text, or a list of parts of which some are text.
fn content(value: &Value) -> String {
    let parts = items_of(value).iter().filter(|part| part["type"] == "text");
    parts.map(|part| text_of(&part["text"])).chain([text_of(value)]).collect()
}

/// A piece continues the last call with its index, unless it brings another id. Gemini sends each
/// call whole and with no index.
fn extend_calls(calls: &mut Vec<Map<String, Value>>, piece: &Value) {
    let Some(fields) = piece.as_object() else { return };
    let id = text_of(&piece["id"]);
    let starts_a_call = piece["index"].is_null() && !text_of(&piece["function"]["name"]).is_empty();
    let continued =
        calls.iter_mut().rev().find(|call| call.get("index") == fields.get("index")).filter(|call| {
            !starts_a_call && (id.is_empty() || call.get("id").is_none_or(|known| known == id))
        });
    let Some(call) = continued else { return calls.push(fields.clone()) };
    for (field, value) in fields.iter().filter(|(_, value)| !value.is_null() && *value != "") {
        match call.get_mut(field) {
            Some(Value::Object(function)) if field == "function" => {
                append(function, "arguments", text_of(&value["arguments"]));
                if !text_of(&value["name"]).is_empty() {
                    function.insert("name".into(), value["name"].clone());
                }
            }
            _ => drop(call.insert(field.clone(), value.clone())),
        }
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
