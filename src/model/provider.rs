//! The kinds of server and program that can answer, and where their keys and programs are found.

use std::env;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    /// Any server that speaks the OpenAI chat format
    #[default]
    Openai,
    /// Any server that speaks OpenAI's Responses format
    OpenaiResponses,
    Anthropic,
    Azure,
    /// The installed `claude`, with its own login
    ClaudeCode,
    /// The installed `codex`, with its own login
    Codex,
    /// The installed `gemini`, with its own login
    GeminiCli,
    /// Setting a command chooses this.
    #[value(skip)]
    #[serde(skip_deserializing)]
    Command,
}

impl Provider {
    /// As `--provider` spells it.
    pub(super) fn name(self) -> String {
        self.to_possible_value().map_or("command".to_owned(), |value| value.get_name().to_owned())
    }

    pub(super) fn is_program(self) -> bool {
        self == Self::Command || self.program().is_some()
    }

    pub(super) fn program(self) -> Option<&'static str> {
        match self {
            Self::ClaudeCode => Some("claude"),
            Self::Codex => Some("codex"),
            Self::GeminiCli => Some("gemini"),
            Self::Openai | Self::OpenaiResponses | Self::Anthropic | Self::Azure | Self::Command => None,
        }
    }

    /// A relative entry of the PATH is passed over, since it could lead into the analysed repository.
    pub(super) fn installed_program(self) -> Option<PathBuf> {
        let (name, path) = (self.program()?, env::var_os("PATH")?);
        let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        env::split_paths(&path)
            .filter(|folder| folder.is_absolute())
            .flat_map(|folder| endings.iter().map(move |ending| folder.join(format!("{name}{ending}"))))
            .find(|file| file.is_file())
    }

    pub(super) fn key_variable(self) -> &'static str {
        match self {
            Self::Anthropic => "ANTHROPIC_API_KEY",
            Self::Azure => "AZURE_OPENAI_API_KEY",
            _ => "OPENAI_API_KEY",
        }
    }

    pub(super) fn key(self) -> Option<String> {
        variable("CODEBRIEF_API_KEY").or_else(|| variable(self.key_variable()))
    }
}

/// A variable that is blank counts as unset.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
