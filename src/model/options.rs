//! Which model to call: flags, then the environment, then the user's config file. Nothing in an
//! analysed repository is read here, so a repository cannot send code or a key anywhere.

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::Prices;
use crate::base::files::{UserFolder, read_toml};

const DEFAULT_MAX_TOKENS: usize = 8_192;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// Any server that speaks the OpenAI chat format
    #[default]
    Openai,
    Anthropic,
    Azure,
}

/// The model flags, and the `[model]` table of the config file. What is unset here comes from the
/// environment and then from that file.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelOptions {
    pub provider: Option<Provider>,
    pub base_url: Option<String>,
    #[serde(rename = "name", alias = "model")]
    pub model: Option<String>,
    pub max_tokens: Option<usize>,
    pub temperature: Option<f64>,
    pub concurrency: Option<usize>,
    pub retries: Option<u32>,
    /// Seconds of silence from the server.
    pub timeout: Option<u64>,
    pub budget_tokens: Option<usize>,
    /// Per million tokens.
    pub input_price: Option<f64>,
    pub output_price: Option<f64>,
    /// Neither read nor write cached replies.
    #[serde(skip)]
    pub no_cache: bool,
}

/// All that a request's body takes from the options.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Model {
    pub provider: Provider,
    pub name: String,
    pub max_tokens: usize,
    pub temperature: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigFile {
    model: ModelOptions,
}

impl ModelOptions {
    /// With the gaps filled from the environment and the config file.
    pub fn resolved(&self) -> Result<Self> {
        let file = UserFolder::Config.path().map(|folder| folder.join("config.toml"));
        let config: ConfigFile =
            file.filter(|file| file.exists()).map(|file| read_toml(&file)).transpose()?.unwrap_or_default();
        let options = self.clone().or(Self::from_environment()?).or_configured(config.model);
        ensure!(
            options.concurrency != Some(0) && options.max_tokens != Some(0) && options.timeout != Some(0),
            "the concurrency, the timeout and the limit on tokens must be 1 or more"
        );
        let amounts = [options.temperature, options.input_price, options.output_price];
        ensure!(
            amounts.iter().flatten().all(|amount| amount.is_finite() && *amount >= 0.0),
            "the temperature and the prices must be numbers from 0 up"
        );
        Ok(options)
    }

    pub fn prices(&self) -> Option<Prices> {
        self.input_price.or(self.output_price)?;
        Some(Prices { input: self.input_price.unwrap_or(0.0), output: self.output_price.unwrap_or(0.0) })
    }

    pub(super) fn chosen_model(&self) -> Result<Model> {
        let name = self.model.clone().filter(|name| !name.trim().is_empty()).ok_or_else(no_model)?;
        Ok(Model {
            provider: self.provider.unwrap_or_default(),
            name,
            max_tokens: self.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS),
            temperature: self.temperature,
        })
    }

    fn from_environment() -> Result<Self> {
        let provider = variable("CODEBRIEF_PROVIDER").map(|name| {
            Provider::from_str(&name, true).map_err(|_| {
                anyhow!("CODEBRIEF_PROVIDER is \"{name}\". Set it to openai, anthropic or azure")
            })
        });
        Ok(Self {
            provider: provider.transpose()?,
            base_url: variable("CODEBRIEF_BASE_URL"),
            model: variable("CODEBRIEF_MODEL"),
            ..Self::default()
        })
    }

    /// The file's address and model belong to the file's provider: another provider's key must
    /// not go there.
    fn or_configured(self, config: Self) -> Self {
        match self.provider {
            Some(chosen) if chosen != config.provider.unwrap_or_default() => {
                self.or(Self { base_url: None, model: None, ..config })
            }
            _ => self.or(config),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            provider: self.provider.or(other.provider),
            base_url: self.base_url.or(other.base_url),
            model: self.model.or(other.model),
            max_tokens: self.max_tokens.or(other.max_tokens),
            temperature: self.temperature.or(other.temperature),
            concurrency: self.concurrency.or(other.concurrency),
            retries: self.retries.or(other.retries),
            timeout: self.timeout.or(other.timeout),
            budget_tokens: self.budget_tokens.or(other.budget_tokens),
            input_price: self.input_price.or(other.input_price),
            output_price: self.output_price.or(other.output_price),
            no_cache: self.no_cache,
        }
    }
}

impl Provider {
    pub(super) fn key_variable(self) -> &'static str {
        match self {
            Self::Openai => "OPENAI_API_KEY",
            Self::Anthropic => "ANTHROPIC_API_KEY",
            Self::Azure => "AZURE_OPENAI_API_KEY",
        }
    }

    pub(super) fn key(self) -> Option<String> {
        variable("CODEBRIEF_API_KEY").or_else(|| variable(self.key_variable()))
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn no_model() -> anyhow::Error {
    let folder = UserFolder::Config.path().unwrap_or_default();
    anyhow!(
        "no model is set. Pass --model NAME (and --base-url URL for your own server), or set \
         CODEBRIEF_MODEL and CODEBRIEF_BASE_URL, or put `name` and `base_url` under [model] in {}. \
         A key goes in CODEBRIEF_API_KEY",
        folder.join("config.toml").display()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_configured_address_serves_only_its_own_provider() {
        let text = "theme = 'dark'\n[model]\nname = 'm'\nbase_url = 'http://localhost:1'\nconcurrency = 2";
        let config = toml::from_str::<ConfigFile>(text).unwrap().model;
        assert_eq!(ModelOptions::default().or_configured(config.clone()), config);
        let flags = ModelOptions { provider: Some(Provider::Anthropic), ..ModelOptions::default() };
        let merged = flags.or_configured(config);
        assert_eq!((merged.base_url, merged.concurrency), (None, Some(2)));
    }
}
