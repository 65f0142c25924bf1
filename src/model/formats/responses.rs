//! OpenAI's Responses format, the only one in which its newer models reason and call tools.

use serde_json::{Value, json};

use super::{Shape, WireFormat, count_of, items_of, text_of};
use crate::model::message::{Api, Completion, Ending};
use crate::model::options::Model;
use crate::model::{Message, Reply, Request, ToolCall, ToolResult, ToolSpec, Usage};

pub struct Responses;

impl WireFormat for Responses {
    fn body(&self, model: &Model, request: &Request, shape: Shape) -> Value {
        let input: Value = request.messages.iter().flat_map(items).collect();
        // The service keeps a copy of each request unless it is told not to.
        let mut body =
            json!({"model": model.name, "input": input, "max_output_tokens": shape.limit, "store": false});
        if !request.system.is_empty() {
            body["instructions"] = request.system.as_str().into();
        }
        if let Some(effort) = &model.reasoning_effort {
            body["reasoning"] = json!({"effort": effort});
        }
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(tool).collect();
            // With nothing stored, the next turn must bring the reasoning along.
            body["include"] = json!(["reasoning.encrypted_content"]);
            if request.must_answer {
                body["tool_choice"] = "none".into();
            }
        }
        body
    }

    fn read_whole(&self, body: &Value) -> Option<Completion> {
        Some(assemble(body, body["output"].as_array()?))
    }

    /// The last event repeats the whole response, though some gateways leave its output out.
    fn read_stream(&self, events: &[Value]) -> Option<Completion> {
        let is_last = |event: &&Value| {
            matches!(
                text_of(&event["type"]),
                "response.completed" | "response.incomplete" | "response.failed"
            )
        };
        let response = &events.iter().find(is_last)?["response"];
        let done = events.iter().filter(|event| event["type"] == "response.output_item.done");
        Some(match items_of(&response["output"]) {
            [] => assemble(response, &done.map(|event| event["item"].clone()).collect::<Vec<_>>()),
            output => assemble(response, output),
        })
    }
}

/// A strict schema, which is the default, may have no optional argument.
fn tool(spec: &ToolSpec) -> Value {
    let ToolSpec { name, description, parameters } = spec;
    json!({"type": "function", "name": name, "description": description, "parameters": parameters, "strict": false})
}

fn items(message: &Message) -> Vec<Value> {
    let call = |call: &ToolCall| {
        let arguments = call.arguments_object().to_string();
        json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments})
    };
    let result = |result: &ToolResult| json!({"type": "function_call_output", "call_id": result.id, "output": result.text});
    match message {
        Message::User(text) => vec![json!({"role": "user", "content": text})],
        Message::ToolResults(results) => results.iter().map(result).collect(),
        Message::Assistant(reply) => match reply.original_in(Api::Responses) {
            Some(output) => items_of(output).to_vec(),
            None => {
                let text =
                    (!reply.text.is_empty()).then(|| json!({"role": "assistant", "content": reply.text}));
                text.into_iter().chain(reply.tool_calls.iter().map(call)).collect()
            }
        },
    }
}

fn assemble(response: &Value, output: &[Value]) -> Completion {
    // A message in the phase `commentary` tells what the model is about to do, and is no answer.
    let messages = output.iter().filter(|item| item["type"] == "message" && item["phase"] != "commentary");
    let parts: Vec<&Value> = messages.flat_map(|message| items_of(&message["content"])).collect();
    let joined = |field: &str| parts.iter().map(|part| text_of(&part[field])).collect::<String>();
    let calls = output.iter().filter(|item| item["type"] == "function_call");
    let calls = calls.map(|call| ToolCall::read(&call["call_id"], call, "arguments")).collect();
    let ending = match (text_of(&response["status"]), text_of(&response["incomplete_details"]["reason"])) {
        _ if !joined("refusal").is_empty() => Ending::Refused(joined("refusal")),
        (_, "max_output_tokens") => Ending::Length,
        (_, "content_filter") => Ending::Refused("the content filter stopped it".into()),
        ("completed" | "", "") => Ending::Finished,
        (reason, "") | (_, reason) => Ending::unknown(reason),
    };
    let usage = &response["usage"];
    Completion {
        reply: Reply::with_original(joined("text"), calls, Api::Responses, output.into()),
        ending,
        usage: usage
            .is_object()
            .then(|| Usage::of_call(count_of(&usage["input_tokens"]), count_of(&usage["output_tokens"]))),
    }
}
