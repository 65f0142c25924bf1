//! Files for a provider's Batch API or `vllm run-batch`: requests out, results in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use futures_util::future::BoxFuture;
use serde_json::{Value, json};

use super::backend::{Backend, Fault};
use super::formats::{self, Shape};
use super::message::{Api, Completion};
use super::options::Model;
use super::server_error::{Cause, ServerError};
use super::{ModelError, ModelOptions, Reply, Request, Usage};
use crate::base::files::{FileError, write_atomic};

/// What one file may hold.
#[derive(Clone, Copy)]
struct Limits {
    requests: usize,
    bytes: usize,
}

const LIMITS: Limits = Limits { requests: 50_000, bytes: 200_000_000 };

/// Writes requests for one model. It needs no key and contacts nothing.
pub struct Format {
    model: Model,
    shape: Shape,
}

impl Format {
    pub fn new(options: &ModelOptions) -> Result<Self> {
        let model = options.resolved()?.chosen_model()?;
        ensure!(
            !model.provider.is_program(),
            "batch files are for a server's API, and the model is a program. Pass --provider openai or anthropic"
        );
        Ok(Self { shape: Shape { streams: false, ..Shape::first(&model) }, model })
    }

    /// Lowers the limit on replies where `results` say that it was too high. The requests that they
    /// answer are at `path`, and hand on what earlier rounds have learnt.
    pub fn after(mut self, results: &Results, path: &Path) -> Self {
        let earlier = first_request(path).filter(|_| !results.replies.is_empty()).and_then(|line| {
            let body = line.get("body").or(line.get("params"))?;
            let names = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
            names.iter().find_map(|name| usize::try_from(body[name].as_u64()?).ok())
        });
        let sent = earlier.unwrap_or(self.shape.limit);
        let lowered = results.errors.iter().filter_map(|error| error.lower_limit(sent, None)).min();
        let handed_on = earlier.filter(|_| self.model.max_tokens.is_none());
        self.shape.limit = lowered.or(handed_on).unwrap_or(usize::MAX).min(self.shape.limit);
        self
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
        let body = self.shape.body(&self.model, request);
        let line = match self.shape.api {
            Api::Anthropic => json!({"custom_id": id, "params": body}),
            api => {
                json!({"custom_id": id, "method": "POST", "url": format!("/v1{}", api.path()), "body": body})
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

fn first_request(path: &Path) -> Option<Value> {
    let line = BufReader::new(fs::File::open(path).ok()?).lines().next()?.ok()?;
    serde_json::from_str(&line).ok().filter(is_request)
}

fn holds_requests(path: &Path) -> bool {
    first_request(path).is_some() || fs::metadata(path).is_ok_and(|file| file.len() == 0)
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
    errors: Vec<ServerError>,
}

impl Results {
    /// One reply that came by other means than a file.
    pub fn of_reply(id: &str, text: &str) -> Self {
        let reply = Completion::of_text(text, None).into_reply();
        Self { replies: BTreeMap::from([(id.to_owned(), reply)]), ..Self::default() }
    }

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
        let message = &line["result"]["message"];
        let completion = [(Api::Chat, body), (Api::Responses, body), (Api::Anthropic, message)]
            .into_iter()
            .find_map(|(api, body)| api.format().read_whole(body));
        let status = response["status_code"].as_u64().and_then(|status| u16::try_from(status).ok());
        let is_success = line["error"].is_null() && status.is_none_or(|code| code < 300);
        let reply = match (completion.filter(|_| is_success), formats::error_in(body)) {
            (Some(completion), None) => {
                let model = body["model"].as_str().or(message["model"].as_str());
                self.model = self.model.take().or(model.map(str::to_owned));
                self.usage += completion.usage.unwrap_or(Usage::of_call(0, 0));
                completion.into_reply()
            }
            (Some(_), Some(error)) => Err(self.failure(error)),
            (None, _) => {
                let places = [&line["error"], body, &line["result"]["error"], &line["result"]];
                let error = places.into_iter().find(|place| !place.is_null()).unwrap_or(line);
                Err(self.failure(ServerError { status: status.unwrap_or(400), body: error.to_string() }))
            }
        };
        let id = line["custom_id"].as_str().unwrap_or_default();
        if !matches!(self.replies.get(id), Some(Ok(_))) {
            self.replies.insert(id.to_owned(), reply);
        }
    }

    fn failure(&mut self, error: ServerError) -> ModelError {
        let message = format!("the batch answered {}", error.quoted());
        let failure = match error.cause() {
            Cause::Overflow { .. } => ModelError::Overflow(message),
            Cause::LimitTooHigh { .. } => {
                ModelError::Failed(format!("{message}. The next round asks for less"))
            }
            _ => ModelError::Failed(message),
        };
        self.errors.push(error);
        failure
    }
}

/// The backend for one round: it answers from the results, and notes what they leave unanswered.
pub struct Round {
    pub results: Results,
    asked: Mutex<Asked>,
}

#[derive(Default)]
struct Asked {
    /// The requests of the next round, by `custom_id`.
    waiting: BTreeMap<String, Request>,
    failures: BTreeSet<String>,
}

impl Round {
    pub fn new(results: Results) -> Self {
        Self { results, asked: Mutex::default() }
    }

    /// The requests of the next round, by `custom_id`: those with no result, and those that failed.
    pub fn requests(&self) -> Vec<(String, Request)> {
        self.asked().waiting.clone().into_iter().collect()
    }

    /// Why requests that have a result are in the next round all the same.
    pub fn failures(&self) -> Vec<String> {
        self.asked().failures.iter().cloned().collect()
    }

    fn asked(&self) -> MutexGuard<'_, Asked> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, request: &Request) -> Result<Completion, Fault> {
        let hash = blake3::hash(&serde_json::to_vec(request).unwrap_or_default());
        let id = format!("request-{:.24}", hash.to_hex());
        let error = match self.results.replies.get(&id) {
            Some(Ok(reply)) => return Ok(Completion { reply: reply.clone(), ..Completion::default() }),
            // The same request would overflow again.
            Some(Err(error @ ModelError::Overflow(_))) => return Err(Fault::Final(error.clone())),
            Some(Err(error)) => {
                self.asked().failures.insert(format!("{id} failed: {error}"));
                error.clone()
            }
            None => ModelError::Deferred,
        };
        self.asked().waiting.insert(id, request.clone());
        Err(Fault::Final(error))
    }
}

impl Backend for Round {
    fn address(&self) -> String {
        "batch".to_owned()
    }

    fn takes_tools(&self) -> bool {
        false
    }

    fn send<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Completion, Fault>> {
        Box::pin(std::future::ready(self.answer(request)))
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
