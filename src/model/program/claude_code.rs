//! Claude Code, run as `claude -p`.

use std::io;

use serde_json::Value;
use tokio::process::Command;

use super::agent::{Agent, Folders, Installed};
use super::process::Finished;
use crate::model::formats::{anthropic, count_of, text_of};
use crate::model::message::{Completion, Ending};

pub struct ClaudeCode(pub Installed);

impl Agent for ClaudeCode {
    fn command(&self, folders: &Folders) -> io::Result<Command> {
        let Installed { model, base_url, .. } = &self.0;
        let mut command = self.0.command(&["-p", "--output-format", "json", "--no-session-persistence"]);
        // `--bare` would keep out the instruction files too, but ends a subscription's login.
        command.args(["--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--tools", ""]);
        command.arg("--system-prompt-file").arg(folders.system_prompt());
        command.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
        // By itself it tries an expired login for minutes. The client does the waiting.
        command.env("CLAUDE_CODE_MAX_RETRIES", "1");
        command.args(model.reasoning_effort.iter().flat_map(|effort| ["--effort", effort]));
        command.envs(model.max_tokens.map(|limit| ("CLAUDE_CODE_MAX_OUTPUT_TOKENS", limit.to_string())));
        command.envs(base_url.as_ref().map(|url| ("ANTHROPIC_BASE_URL", url)));
        Ok(command)
    }

    fn read(&self, finished: &Finished, _: &Folders) -> Result<Completion, String> {
        let printed: Value = serde_json::from_str(&finished.stdout).map_err(|_| finished.complaint())?;
        // Set to be verbose, it prints every message, with the result last.
        let result = printed.as_array().and_then(|messages| messages.last()).unwrap_or(&printed);
        let Some(text) = result["result"].as_str() else { return Err(finished.complaint()) };
        if result["is_error"] == true || !finished.status.success() {
            return Err(text.to_owned());
        }
        // At the length limit it asks the model to go on, and gives only the last piece.
        let ending = match (count_of(&result["num_turns"]), text_of(&result["subtype"])) {
            (2.., _) => Ending::Interrupted("claude needed several turns, and gives only the last".into()),
            (_, "" | "success") => anthropic::ending(result),
            (_, reason) => Ending::unknown(reason),
        };
        Ok(Completion { ending, ..Completion::of_text(text, anthropic::read_usage(&result["usage"])) })
    }

    fn how_to_log_in(&self) -> &'static str {
        "Log in with `claude auth login`"
    }
}
