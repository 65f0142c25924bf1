//! Codex, run as `codex exec`.

use std::io;
use std::path::PathBuf;

use serde_json::Value;
use tokio::process::Command;

use super::agent::{Agent, Folders, Installed};
use super::process::Finished;
use crate::model::Usage;
use crate::model::formats::{count_of, text_of};
use crate::model::message::Completion;
use crate::model::provider::variable;

/// Codex has no one switch for its tools. Without `code_mode_host`, the `exec` tool that its newer
/// models always have can run nothing.
const FEATURES_OFF: [&str; 14] = [
    "shell_tool",
    "unified_exec",
    "code_mode_host",
    "view_image",
    "image_generation",
    "browser_use",
    "computer_use",
    "apps",
    "plugins",
    "hooks",
    "multi_agent",
    "goals",
    "sleep_tool",
    "tool_suggest",
];

const SETTINGS: [&str; 9] = [
    "project_doc_max_bytes=0",
    "include_environment_context=false",
    "include_permissions_instructions=false",
    "skills.include_instructions=false",
    "skills.bundled.enabled=false",
    "web_search=disabled",
    "agents.enabled=false",
    "approval_policy=never",
    "tools.experimental_request_user_input.enabled=false",
];

/// How far below a folder of skills one is sought.
const SKILL_DEPTH: usize = 7;

pub struct Codex(pub Installed);

impl Agent for Codex {
    fn command(&self, folders: &Folders) -> io::Result<Command> {
        let Installed { model, base_url, .. } = &self.0;
        let mut command = self.0.command(&["exec", "--json", "--ephemeral", "--skip-git-repo-check"]);
        command.args(["--ignore-user-config", "-s", "read-only"]);
        command.args(FEATURES_OFF.iter().flat_map(|feature| ["--disable", feature]));
        let set = |key: &str, text: &str| format!("{key}={}", Value::from(text));
        let mut settings = Vec::from(SETTINGS.map(String::from));
        settings.push(set("model_instructions_file", &folders.system_prompt().to_string_lossy()));
        settings.extend(model.reasoning_effort.iter().map(|effort| set("model_reasoning_effort", effort)));
        // Unlisted skills are still pulled in by `$name`, which is also how PHP spells a variable.
        let off = |file: PathBuf| format!("{{{},enabled=false}}", set("path", &file.to_string_lossy()));
        settings.push(format!("skills.config=[{}]", skill_files().map(off).collect::<Vec<_>>().join(",")));
        if let Some(url) = base_url {
            // A gateway needs no login, and so nothing of the user's folder.
            command.env("CODEX_HOME", folders.home());
            settings.push(set("model_provider", "codebrief"));
            settings.push(set("model_providers.codebrief.name", "codebrief"));
            settings.push(set("model_providers.codebrief.base_url", url));
            let key =
                ["CODEBRIEF_API_KEY", "OPENAI_API_KEY"].into_iter().find(|name| variable(name).is_some());
            settings.extend(key.map(|name| set("model_providers.codebrief.env_key", name)));
        }
        command.args(settings.iter().flat_map(|setting| ["-c", setting])).arg("-");
        Ok(command)
    }

    fn read(&self, finished: &Finished, _: &Folders) -> Result<Completion, String> {
        let events: Vec<Value> =
            finished.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let last = |kind: &str| events.iter().rfind(|event| event["type"] == kind);
        // It prints an error for each try that it repeats, so only the end of the turn counts.
        let Some(turn) = last("turn.completed").filter(|_| finished.status.success()) else {
            let failure = last("turn.failed").map(|event| &event["error"]).or(last("error"));
            return Err(failure.map_or_else(|| finished.complaint(), |it| text_of(&it["message"]).to_owned()));
        };
        let message = events.iter().map(|event| &event["item"]).rfind(|item| item["type"] == "agent_message");
        let usage = Usage::of_call(
            count_of(&turn["usage"]["input_tokens"]),
            count_of(&turn["usage"]["output_tokens"]),
        );
        Ok(Completion::of_text(message.map_or("", |item| text_of(&item["text"])), Some(usage)))
    }

    fn how_to_log_in(&self) -> &'static str {
        "Log in with `codex login`"
    }

    /// Its login is in the same folder and is replaced as it is used, so it cannot be lent to another.
    fn personal_instructions(&self) -> Vec<PathBuf> {
        let names = ["AGENTS.override.md", "AGENTS.md"];
        own_folder()
            .filter(|_| self.0.base_url.is_none())
            .into_iter()
            .flat_map(|folder| names.map(|name| folder.join(name)))
            .collect()
    }
}

fn own_folder() -> Option<PathBuf> {
    variable("CODEX_HOME").map(PathBuf::from).or_else(|| Some(etcetera::home_dir().ok()?.join(".codex")))
}

/// The skills of the user and of the machine.
fn skill_files() -> impl Iterator<Item = PathBuf> {
    let shared = etcetera::home_dir().ok().map(|home| home.join(".agents"));
    let folders = [own_folder(), shared, Some("/etc/codex".into())].into_iter().flatten();
    let entries = folders.flat_map(|folder: PathBuf| {
        let mut walk = ignore::WalkBuilder::new(folder.join("skills"));
        walk.standard_filters(false)
            .hidden(true)
            .follow_links(true)
            .max_depth(Some(SKILL_DEPTH))
            .build()
            .flatten()
    });
    entries.filter(|entry| entry.file_name() == "SKILL.md").map(ignore::DirEntry::into_path)
}
