//! Files for a provider's Batch API or `vllm run-batch`: requests out, results in.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::formats::{Anthropic, Chat, WireFormat};
use super::options::Model;
use super::server_error::{Cause, ServerError};
use super::{ModelError, ModelOptions, Provider, Reply, Request, Usage};
use crate::base::files::{FileError, write_atomic};

/// What one file may hold.
#[derive(Clone, Copy)]
struct Limits {
    requests: usize,
    bytes: usize,
}

const LIMITS: Limits = Limits { requests: 50_000, bytes: 200_000_000 };

/// Writes requests for one model. It needs no key and contacts nothing.
pub struct Format(Model);

impl Format {
    pub fn new(options: &ModelOptions) -> Result<Self> {
        Ok(Self(options.resolved()?.chosen_model()?))
    }

    /// Writes these `(custom_id, request)` pairs to `path`, then `NAME-2.jsonl` and so on. Replaces
    /// the requests of an earlier round, and any other file only with `force`.
    pub fn write(
        &self,
        path: &Path,
        requests: &[(String, Request)],
        force: bool,
    ) -> Result<Vec<PathBuf>, FileError> {
        let texts = split(requests.iter().map(|(id, request)| self.line(id, request)), LIMITS);
        let paths: Vec<PathBuf> = (1..=texts.len()).map(|number| numbered(path, number)).collect();
        if let Some(path) = paths.iter().find(|path| !force && path.is_file() && !holds_requests(path)) {
            let fix = "Choose another name, or pass --force to overwrite it.";
            return Err(FileError::new(path, "it is not a file of requests", fix));
        }
        for (path, text) in paths.iter().zip(texts) {
            write_atomic(path, text)?;
        }
        let later = (paths.len() + 1..).map(|number| numbered(path, number));
        for old in later.take_while(|path| holds_requests(path)) {
            fs::remove_file(&old).map_err(|error| FileError::io(&old, "remove", &error))?;
        }
        Ok(paths)
    }

    fn line(&self, id: &str, request: &Request) -> String {
        let mut body = self.0.format().body(&self.0, request, self.0.limit_name());
        if let Some(fields) = body.as_object_mut() {
            fields.shift_remove("stream");
        }
        let line = match self.0.provider {
            Provider::Anthropic => json!({"custom_id": id, "params": body}),
            Provider::Openai | Provider::Azure => {
                json!({"custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body})
            }
        };
        format!("{line}\n")
    }
}

/// Always gives one file, so that a round with no requests leaves no old ones to be sent again.
fn split(lines: impl Iterator<Item = String>, limits: Limits) -> Vec<String> {
    let mut files = Vec::new();
    let (mut file, mut count) = (String::new(), 0);
    for line in lines {
        if count > 0 && (count == limits.requests || file.len() + line.len() > limits.bytes) {
            files.push(std::mem::take(&mut file));
            count = 0;
        }
        file += &line;
        count += 1;
    }
    files.push(file);
    files
}

fn holds_requests(path: &Path) -> bool {
    fs::File::open(path).is_ok_and(|file| match BufReader::new(file).lines().next() {
        Some(line) => line.is_ok_and(|line| serde_json::from_str(&line).is_ok_and(|line| is_request(&line))),
        None => true,
    })
}

fn is_request(line: &Value) -> bool {
    line["custom_id"].is_string() && (line["body"].is_object() || line["params"].is_object())
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return path.to_owned();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}."));
    name.push(path.extension().unwrap_or("jsonl".as_ref()));
    path.with_file_name(name)
}

/// The results of one or more files, by `custom_id`.
#[derive(Debug, Default)]
pub struct Results {
    pub replies: BTreeMap<String, Result<Reply, ModelError>>,
    pub usage: Usage,
    /// The name that the results give their model.
    pub model: Option<String>,
    /// Lines that could not be read.
    pub warnings: Vec<String>,
}

impl Results {
    /// Lines may come in any order and any file. A success beats a failure of the same request.
    pub fn read(paths: &[PathBuf]) -> Result<Self, FileError> {
        let mut results = Self::default();
        for path in paths {
            let bytes = fs::read(path).map_err(|error| FileError::io(path, "read", &error))?;
            results.add_file(path, &String::from_utf8_lossy(&bytes))?;
        }
        Ok(results)
    }

    fn add_file(&mut self, path: &Path, text: &str) -> Result<(), FileError> {
        let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        for (text, number) in lines.filter(|(text, _)| !text.trim().is_empty()) {
            let fault = |cause, fix| FileError::new(path, cause, fix).at_line(number);
            match serde_json::from_str::<Value>(text) {
                Ok(line) if is_request(&line) => {
                    return Err(fault("this is a request, not a result", "Name the batch's output file."));
                }
                Ok(line) if line["custom_id"].is_string() => self.add(&line),
                Err(_) if text.starts_with('{') => self.warnings.push(
                    fault("the line is cut off or damaged", "Its request goes into the next round.")
                        .to_string(),
                ),
                _ => return Err(fault("this is not a batch result", "Name the batch's output file.")),
            }
        }
        Ok(())
    }

    fn add(&mut self, line: &Value) {
        let response = &line["response"];
        let body = response.get("body").unwrap_or(response);
        let completion = Chat.read_whole(body).or_else(|| Anthropic.read_whole(&line["result"]["message"]));
        let status = response["status_code"].as_u64().and_then(|status| u16::try_from(status).ok());
        let reply =
            match completion.filter(|_| line["error"].is_null() && status.is_none_or(|code| code < 300)) {
                Some(completion) => {
                    let model = body["model"].as_str().or(line["result"]["message"]["model"].as_str());
                    self.model = self.model.take().or(model.map(str::to_owned));
                    self.usage += completion.usage.unwrap_or(Usage::of_call(0, 0));
                    completion.into_reply()
                }
                None => Err(failure(line, body, status.unwrap_or(400))),
            };
        let id = line["custom_id"].as_str().unwrap_or_default();
        if !matches!(self.replies.get(id), Some(Ok(_))) {
            self.replies.insert(id.to_owned(), reply);
        }
    }
}

fn failure(line: &Value, body: &Value, status: u16) -> ModelError {
    let places = [&line["error"], body, &line["result"]["error"], &line["result"]];
    let error = places.into_iter().find(|place| !place.is_null()).unwrap_or(line);
    let error = ServerError { status, body: error.to_string() };
    let message = format!("the batch answered {}", error.quoted());
    match error.cause() {
        Cause::Overflow { .. } => ModelError::Overflow(message),
        _ => ModelError::Failed(message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_split_at_either_limit() {
        let lines = || ["a\n", "b\n", "c\n"].map(String::from).into_iter();
        assert_eq!(split(lines(), Limits { requests: 2, bytes: 99 }), ["a\nb\n", "c\n"]);
        assert_eq!(split(lines(), Limits { requests: 9, bytes: 3 }), ["a\n", "b\n", "c\n"]);
        assert_eq!(numbered(Path::new("out/r.jsonl"), 2), Path::new("out/r-2.jsonl"));
    }

    #[test]
    fn every_shape_of_result_is_read() {
        let done = json!({"choices": [{"message": {"content": "ok"}}]});
        let message = json!({"content": [{"type": "text", "text": "ok"}]});
        let lines = [
            json!({"custom_id": "a", "response": {"status_code": 200, "body": done}, "error": null}),
            json!({"custom_id": "a", "response": null, "error": {"message": "expired"}}),
            json!({"custom_id": "b", "response": done}),
            json!({"custom_id": "c", "result": {"type": "succeeded", "message": message}}),
            json!({"custom_id": "d", "response": null, "error": "out of memory"}),
        ];
        let text = lines.map(|line| format!("{line}\r\n")).concat() + "{\"custom_id\": \"e\", \"resp";
        let mut results = Results::default();
        results.add_file(Path::new("out.jsonl"), &text).unwrap();
        let shown =
            results.replies.into_values().map(|reply| reply.map_or_else(|e| e.to_string(), |r| r.text));
        assert_eq!(
            shown.collect::<Vec<_>>(),
            ["ok", "ok", "ok", "the batch answered 400: \"out of memory\""]
        );
        assert!(results.warnings[0].starts_with("out.jsonl, line 6: the line is cut off"));
    }
}
