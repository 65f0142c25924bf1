//! The backend for a program: a coding agent, or any command. Each request runs it once, in an
//! empty folder, with the prompt on its standard input.

mod agent;
mod claude_code;
mod codex;
mod command;
mod gemini_cli;
mod process;

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::future::BoxFuture;
use regex::Regex;

use super::backend::{Backend, Fault};
use super::message::Completion;
use super::options::{DEFAULT_TIMEOUT_SECONDS, Model};
use super::server_error::{NO_MONEY, OVERFLOW, one_line, wording};
use super::{Message, ModelError, ModelOptions, Provider, Request};
use agent::{Agent, Folders, Installed};

static LOGGED_OUT: LazyLock<Regex> = LazyLock::new(|| {
    wording(
        r"\b(log(ged)?|sign(ed)?).?in\b|authenticat|auth method|unauthorized|api.?key|token.*expired|\b401\b",
    )
});
static LIMIT_REACHED: LazyLock<Regex> = LazyLock::new(|| {
    wording("(hit|reached) your .{0,30}limit|(hour|weekly|daily|session) limit|quota|out of .{0,20}usage")
});
static CUT_OFF: LazyLock<Regex> = LazyLock::new(|| wording("output token maximum|reason: max_output_tokens"));
static BUSY: LazyLock<Regex> =
    LazyLock::new(|| wording(r"overloaded|rate.limit|too many requests|disconnected|\b(429|50[0234]|529)\b"));

pub struct Program {
    agent: Box<dyn Agent>,
    /// What messages call it.
    name: &'static str,
    address: String,
    timeout: Duration,
    /// The flags that were given, and that it has no use for.
    unused_flags: Vec<&'static str>,
}

impl Program {
    pub fn new(model: Model, options: &ModelOptions) -> Result<Self> {
        let (provider, base_url) = (model.provider, options.base_url.clone());
        let unused = [
            ("--temperature", model.temperature.is_some()),
            ("--extra-body", !model.extra_body.is_empty()),
            ("--max-tokens", model.max_tokens.is_some() && provider != Provider::ClaudeCode),
            (
                "--reasoning-effort",
                model.reasoning_effort.is_some()
                    && !matches!(provider, Provider::ClaudeCode | Provider::Codex),
            ),
        ];
        let installed = || -> Result<Installed> {
            let path = provider.installed_program().with_context(|| {
                format!(
                    "--provider {} needs the program `{}`, which is not on the PATH. Install it and log in",
                    provider.name(),
                    provider.program().unwrap_or_default()
                )
            })?;
            Ok(Installed { path, model, base_url })
        };
        let command = options.command.clone().filter(|_| provider == Provider::Command);
        let agent: Box<dyn Agent> = match provider {
            Provider::ClaudeCode => Box::new(claude_code::ClaudeCode(installed()?)),
            Provider::Codex => Box::new(codex::Codex(installed()?)),
            Provider::GeminiCli => Box::new(gemini_cli::GeminiCli(installed()?)),
            _ => Box::new(command::ShellCommand::new(command.as_deref().unwrap_or_default())?),
        };
        Ok(Self {
            agent,
            unused_flags: unused
                .into_iter()
                .filter_map(|(flag, is_unused)| is_unused.then_some(flag))
                .collect(),
            name: provider.program().unwrap_or("the model command"),
            address: command.or(options.base_url.clone()).unwrap_or_default(),
            timeout: Duration::from_secs(options.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)),
        })
    }

    async fn run(&self, request: &Request) -> Result<Completion, Fault> {
        let name = self.name;
        let cannot_run = |error| Fault::Final(ModelError::Stopped(format!("cannot run {name}: {error}")));
        let folders = Folders::new(&request.system).map_err(cannot_run)?;
        let mut command = self.agent.command(&folders).map_err(cannot_run)?;
        command.current_dir(folders.working());
        let input = self.agent.input(&request.system, transcript(request));
        let Ok(finished) = tokio::time::timeout(self.timeout, process::run(command, &input)).await else {
            let seconds = self.timeout.as_secs();
            return Err(Fault::Crashed(format!(
                "{name} gave no reply in {seconds} seconds. Raise --timeout"
            )));
        };
        let finished = finished.map_err(cannot_run)?;
        if finished.is_missing_program() {
            return Err(cannot_run(std::io::Error::other(one_line(&finished.complaint()))));
        }
        self.agent.read(&finished, &folders).map_err(|complaint| self.explain(&complaint))
    }

    fn explain(&self, complaint: &str) -> Fault {
        let message = format!("{} failed: \"{}\"", self.name, one_line(complaint));
        let stopped = |fix: &str| Fault::Final(ModelError::Stopped(format!("{message}. {fix}")));
        if NO_MONEY.is_match(complaint) || LIMIT_REACHED.is_match(complaint) {
            stopped("Its usage limit is reached. What is done is kept, so run again when the limit allows")
        } else if CUT_OFF.is_match(complaint) {
            Fault::Final(ModelError::CutOff(String::new()))
        } else if OVERFLOW.is_match(complaint) {
            Fault::Final(ModelError::Overflow(message))
        } else if LOGGED_OUT.is_match(complaint) {
            stopped(&format!("{}, then run again", self.agent.how_to_log_in()))
        } else if BUSY.is_match(complaint) {
            Fault::Busy { message, retry_after: None }
        } else {
            Fault::Crashed(format!("{message}. Check that it runs by itself, and is up to date"))
        }
    }
}

/// A program takes one text, so earlier turns are quoted in it.
fn transcript(request: &Request) -> String {
    let text = |message: &Message| match message {
        Message::User(text) => Some(text.clone()),
        Message::Assistant(reply) => Some(format!("<YOUR_REPLY>\n{}\n</YOUR_REPLY>", reply.text)),
        Message::ToolResults(_) => None,
    };
    request.messages.iter().filter_map(text).collect::<Vec<_>>().join("\n\n")
}

impl Backend for Program {
    fn address(&self) -> String {
        self.address.clone()
    }

    fn takes_tools(&self) -> bool {
        false
    }

    fn warnings(&self) -> Vec<String> {
        let warning = |file: std::path::PathBuf| {
            let (name, file) = (self.name, file.display());
            format!("{name} adds your own {file} to every prompt, and has no switch to leave it out")
        };
        let has_text = |file: &std::path::PathBuf| file.metadata().is_ok_and(|file| file.len() > 0);
        let personal = self.agent.personal_instructions().into_iter().find(has_text).map(warning);
        let unused = Some(self.unused_flags.join(" or ")).filter(|flags| !flags.is_empty());
        personal.into_iter().chain(unused.map(|flags| format!("{} takes no {flags}", self.name))).collect()
    }

    fn send<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Completion, Fault>> {
        Box::pin(self.run(request))
    }
}
