//! A model server on loopback whose answers a test scripts.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// Serves until the tests end, each connection on a thread of its own, so a script may block.
pub struct ModelServer {
    /// `http://127.0.0.1:PORT/v1`.
    pub url: String,
    requests: Arc<Mutex<Vec<Received>>>,
}

#[derive(Clone, Debug)]
pub struct Received {
    /// How many requests came before it.
    pub number: usize,
    pub path: String,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Value,
}

#[derive(Clone, Debug)]
pub struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl ModelServer {
    pub fn start(script: impl Fn(&Received) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::new((script, Arc::clone(&requests)));
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let shared = Arc::clone(&shared);
                thread::spawn(move || serve(&connection, &shared.0, &shared.1));
            }
        });
        Self { url, requests }
    }

    /// Gives these texts in turn, and the last one ever after.
    pub fn replying(texts: &[&str]) -> Self {
        let answers: Vec<Answer> = texts.iter().map(|text| Answer::text(text)).collect();
        Self::start(move |request| answers[request.number.min(answers.len() - 1)].clone())
    }

    /// `args`, then the flags that choose this server.
    pub fn with<'a>(&'a self, args: &[&'a str]) -> Vec<&'a str> {
        [args, &["--base-url", &self.url, "--model", "scripted"]].concat()
    }

    pub fn requests(&self) -> Vec<Received> {
        self.requests.lock().unwrap().clone()
    }
}

impl Received {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// The text of each message in this role.
    pub fn said_by(&self, role: &str) -> Vec<&str> {
        let messages = self.body["messages"].as_array().unwrap().iter();
        messages
            .filter(|message| message["role"] == role)
            .filter_map(|message| message["content"].as_str())
            .collect()
    }

    pub fn system(&self) -> &str {
        self.said_by("system")[0]
    }

    /// The first user message.
    pub fn user(&self) -> &str {
        self.said_by("user")[0]
    }
}

impl Answer {
    pub fn text(text: &str) -> Self {
        Self::message(&json!({"content": text}), "stop")
    }

    /// Calls these `(tool, arguments)`.
    pub fn calls(calls: &[(&str, &str)]) -> Self {
        let calls = calls.iter().zip(0..).map(|((name, arguments), number)| {
            json!({"id": format!("c{number}"), "function": {"name": name, "arguments": arguments}})
        });
        Self::message(&json!({"content": null, "tool_calls": calls.collect::<Value>()}), "tool_calls")
    }

    pub fn message(message: &Value, finish_reason: &str) -> Self {
        Self::raw(200, json!({"choices": [{"message": message, "finish_reason": finish_reason}]}))
    }

    pub fn error(status: u16, code: &str, message: &str) -> Self {
        Self::raw(status, json!({"error": {"code": code, "message": message}}))
    }

    pub fn stream(events: &[Value]) -> Self {
        Self::raw(200, events.iter().map(|event| format!("data: {event}\n\n")).collect::<String>())
    }

    pub fn raw(status: u16, body: impl ToString) -> Self {
        Self { status, headers: Vec::new(), body: body.to_string() }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }
}

/// Gives up, with `None`, on a client that has gone.
fn serve(
    mut connection: &TcpStream,
    script: impl Fn(&Received) -> Answer,
    log: &Mutex<Vec<Received>>,
) -> Option<()> {
    let mut reader = BufReader::new(connection);
    let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let path = head.next()?.split(' ').nth(1)?.to_owned();
    let headers = head
        .filter_map(|line| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned())))
        .collect();
    let mut request = Received { number: 0, path, headers, body: Value::Null };
    let mut body = vec![0; request.header("content-length")?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    request.body = serde_json::from_slice(&body).ok()?;
    {
        let mut log = log.lock().unwrap();
        request.number = log.len();
        log.push(request.clone());
    }
    let Answer { status, headers, body } = script(&request);
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head =
        format!("HTTP/1.1 {status} Scripted\r\n{headers}connection: close\r\ncontent-length: {}", body.len());
    connection.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).ok()
}
