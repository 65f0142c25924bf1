//! Gemini CLI, run as `gemini -p`.

use std::path::PathBuf;
use std::{fs, io};

use serde_json::{Value, json};
use tokio::process::Command;

use super::agent::{Agent, Folders, Installed};
use super::process::Finished;
use crate::model::Usage;
use crate::model::formats::{count_of, items_of, text_of};
use crate::model::message::{Completion, Ending};
use crate::model::provider::variable;

pub struct GeminiCli(pub Installed);

impl Agent for GeminiCli {
    fn command(&self, folders: &Folders) -> io::Result<Command> {
        // These have no flags. With no markers, it seeks no GEMINI.md in the folders above.
        let settings = json!({
            "tools": {"core": []},
            "context": {"includeDirectoryTree": false, "memoryBoundaryMarkers": []},
            "skills": {"enabled": false},
            "hooksConfig": {"enabled": false},
            "experimental": {"enableAgents": false},
            // Only this file tells why a reply ended.
            "telemetry": {"enabled": true, "target": "local", "logPrompts": false, "outfile": folders.log().to_string_lossy()},
        });
        let folder = folders.working().join(".gemini");
        fs::create_dir(&folder)?;
        fs::write(folder.join("settings.json"), settings.to_string())?;
        let mut command = self.0.command(&["--skip-trust", "-o", "json", "-e", "none"]);
        command.args(["--allowed-mcp-server-names", "none", "-p", " "]);
        // It reads a folder's settings only if it trusts the folder.
        command.env("GEMINI_CLI_TRUST_WORKSPACE", "true").env("GEMINI_SYSTEM_MD", folders.system_prompt());
        #[cfg(unix)]
        if let Some(home) = home() {
            link_settings(&home, &folders.home())?;
            command.env("GEMINI_CLI_HOME", folders.home());
        }
        command.envs(self.0.base_url.as_ref().map(|url| ("GOOGLE_GEMINI_BASE_URL", url)));
        Ok(command)
    }

    /// It would replace `@path` with that file, unmasked, unless a backslash comes first.
    fn input(&self, _system: &str, user: String) -> String {
        if user.contains('@') {
            format!("{}\n\nRead each \\@ above without its backslash.", user.replace('@', "\\@"))
        } else {
            user
        }
    }

    fn read(&self, finished: &Finished, folders: &Folders) -> Result<Completion, String> {
        let result = last_object(&finished.stdout).or_else(|| last_object(&finished.stderr));
        let result = result.ok_or_else(|| finished.complaint())?;
        let error = &result["error"];
        if error.is_object() {
            let code = error["code"].as_u64().map(|code| format!(" ({code})"));
            return Err(format!("{}{}", text_of(&error["message"]), code.unwrap_or_default()));
        }
        let text = result["response"].as_str().filter(|_| finished.status.success());
        // It may ask a second model which model should answer.
        let models = || result["stats"]["models"].as_object().into_iter().flat_map(|models| models.values());
        let total = |name: &str| models().map(|model| count_of(&model["tokens"][name])).sum::<usize>();
        let usage = Usage::of_call(total("prompt"), total("candidates") + total("thoughts"));
        let ending = ending(&fs::read_to_string(folders.log()).unwrap_or_default());
        Ok(Completion {
            ending,
            ..Completion::of_text(text.ok_or_else(|| finished.complaint())?, Some(usage))
        })
    }

    fn how_to_log_in(&self) -> &'static str {
        "Run `gemini` and log in"
    }

    fn personal_instructions(&self) -> Vec<PathBuf> {
        let home = home().filter(|_| !cfg!(unix));
        home.map(|home| home.join(".gemini").join("GEMINI.md")).into_iter().collect()
    }
}

fn home() -> Option<PathBuf> {
    variable("GEMINI_CLI_HOME").map(PathBuf::from).or_else(|| etcetera::home_dir().ok())
}

/// Gives `stand_in` the settings and the login of `home`, but neither its instruction files nor its
/// records of chats. So the prompt gains nothing, and no copy of it stays behind.
#[cfg(unix)]
fn link_settings(home: &std::path::Path, stand_in: &std::path::Path) -> io::Result<()> {
    use std::os::unix::fs::symlink;
    let (home, folder) = (std::path::absolute(home)?, stand_in.join(".gemini"));
    fs::create_dir(&folder)?;
    if home.join(".env").is_file() {
        symlink(home.join(".env"), stand_in.join(".env"))?;
    }
    for entry in home.join(".gemini").read_dir().into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let is_instructions = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"));
        if path.is_file() && !is_instructions && name != "projects.json" {
            symlink(path, folder.join(name))?;
        }
    }
    Ok(())
}

/// By the last reply in its log, which is a run of JSON objects. An administrator's settings may
/// send the log elsewhere, and then nothing is known against the reply.
fn ending(log: &str) -> Ending {
    let events = serde_json::Deserializer::from_str(log).into_iter::<Value>().map_while(Result::ok);
    let replies = events
        .filter(|it| it["attributes"]["role"] == "main" && it["attributes"]["finish_reasons"].is_array());
    let last = replies.last().unwrap_or_default();
    let mut reasons = items_of(&last["attributes"]["finish_reasons"]).iter().map(text_of);
    match reasons.rfind(|reason| *reason != "stop") {
        None => Ending::Finished,
        Some("length") => Ending::Length,
        Some("content_filter") => Ending::Refused("the content filter stopped it".into()),
        Some(reason) => Ending::unknown(reason),
    }
}

/// Its JSON starts on a line of its own, perhaps after notices.
fn last_object(printed: &str) -> Option<Value> {
    let start = printed.rfind("\n{").unwrap_or(0);
    serde_json::from_str(&printed[start..]).ok().filter(Value::is_object)
}
