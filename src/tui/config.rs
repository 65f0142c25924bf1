//! The workbench's part of the user's `config.toml`: the theme and the keys.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::keys::Keymap;
use super::theme::Theme;
use crate::base::files::{self, FileError, UserFolder};
use crate::engine::ModelOptions;

#[derive(Clone)]
pub struct Config {
    pub theme: Theme,
    pub keymap: Keymap,
    /// The model flags. The environment and the `[model]` table fill in the rest when a model is needed.
    pub model: ModelOptions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigFile {
    theme: Option<String>,
    keys: BTreeMap<String, Keys>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a key such as \"ctrl-s\", or a list of keys")]
enum Keys {
    One(String),
    Several(Vec<String>),
}

impl Config {
    /// `theme` is the flag, which beats the file.
    pub fn load(theme: Option<&str>, model: ModelOptions) -> Result<Self> {
        let path = UserFolder::Config.path().unwrap_or_default().join("config.toml");
        let is_users = path.is_absolute() && path.exists();
        let file: ConfigFile = if is_users { files::read_toml(&path)? } else { ConfigFile::default() };
        let chosen = file.keys.into_iter().map(|(name, keys)| match keys {
            Keys::One(key) => (name, vec![key]),
            Keys::Several(keys) => (name, keys),
        });
        let keymap = Keymap::with(&chosen.collect()).map_err(|cause| {
            let fix = "Write lines such as save = \"ctrl-w\"; the workbench's help names every action.";
            FileError::new(&path, format!("under [keys], {cause}"), fix)
        })?;
        Ok(Self { theme: Theme::load(theme.or(file.theme.as_deref()))?, keymap, model })
    }
}
