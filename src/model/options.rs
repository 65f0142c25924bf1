//! Which model to call: flags, then the environment, then the user's config file. Nothing in an
//! analysed repository is read here, so a repository cannot send code or a key anywhere.

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::provider::variable;
use super::{Currency, Prices, Provider};
use crate::base::files::{UserFolder, read_toml};

pub const DEFAULT_TIMEOUT_SECONDS: u64 = 900;
const DEFAULT_MAX_TOKENS: usize = 8_192;
/// The limit includes a model's reasoning, and OpenAI advises this much for both.
pub const REASONING_MAX_TOKENS: usize = 25_000;

/// The model flags, and the `[model]` table of the config file. What is unset here comes from the
/// environment and then from that file.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelOptions {
    pub provider: Option<Provider>,
    pub base_url: Option<String>,
    #[serde(rename = "name", alias = "model")]
    pub model: Option<String>,
    /// A shell command that takes the prompt and prints the reply.
    pub command: Option<String>,
    pub max_tokens: Option<usize>,
    pub temperature: Option<f64>,
    pub reasoning_effort: Option<String>,
    /// Laid over the body of each request.
    pub extra_body: Option<Map<String, Value>>,
    /// Keep a reply although the server counts far fewer tokens than were sent.
    pub allow_cut_prompts: bool,
    pub concurrency: Option<usize>,
    pub retries: Option<u32>,
    /// Seconds of silence from a server, or of one run of a program.
    pub timeout: Option<u64>,
    pub budget_tokens: Option<usize>,
    /// Per million tokens.
    pub input_price: Option<f64>,
    pub output_price: Option<f64>,
    pub currency: Option<Currency>,
    /// Neither read nor write cached replies.
    #[serde(skip)]
    pub no_cache: bool,
}

/// All that a request's body takes from the options.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Model {
    pub provider: Provider,
    /// Empty where a program chooses its own.
    pub name: String,
    pub max_tokens: Option<usize>,
    pub temperature: Option<f64>,
    pub reasoning_effort: Option<String>,
    pub extra_body: Map<String, Value>,
}

impl Model {
    pub fn is_openai_reasoner(&self) -> bool {
        matches!(self.name.as_bytes(), [b'o', b'1'..=b'9', ..] | [b'g', b'p', b't', b'-', b'5'..=b'9', ..])
    }

    pub fn reply_limit(&self) -> usize {
        let reasons =
            self.reasoning_effort.as_ref().map_or(self.is_openai_reasoner(), |effort| effort != "none");
        self.max_tokens.unwrap_or(if reasons { REASONING_MAX_TOKENS } else { DEFAULT_MAX_TOKENS })
    }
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
        let options = self.clone().over(Self::from_environment()?, config.model);
        ensure!(
            options.provider != Some(Provider::Command) || options.base_url.is_none(),
            "both a model command and a base URL are set. To use the server, pass --provider openai"
        );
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
        Some(Prices {
            input: self.input_price.unwrap_or(0.0),
            output: self.output_price.unwrap_or(0.0),
            currency: self.currency.unwrap_or_default(),
        })
    }

    /// The name under which a wiki records who wrote a page. A command is named by a hash, since
    /// its text may hold a secret.
    pub fn model_name(&self) -> Option<String> {
        let provider = self.provider.unwrap_or_default();
        let given = self.model.clone().filter(|name| !name.trim().is_empty());
        match (provider, given) {
            (Provider::Command, None) => {
                Some(format!("command {:.8}", blake3::hash(self.command.as_ref()?.as_bytes()).to_hex()))
            }
            (_, None) if provider.is_program() => Some(provider.name()),
            (_, given) => given,
        }
    }

    /// Says how to set a model, if nothing here points to a model, a provider or a server.
    pub fn advice_if_unset(&self) -> Option<String> {
        let is_unset = self.model_name().is_none() && self.provider.is_none() && self.base_url.is_none();
        is_unset.then(|| no_model().to_string())
    }

    pub(super) fn chosen_model(&self) -> Result<Model> {
        self.model_name().ok_or_else(no_model)?;
        Ok(self.model_named(self.model.clone().unwrap_or_default()))
    }

    pub(super) fn model_named(&self, name: String) -> Model {
        Model {
            provider: self.provider.unwrap_or_default(),
            name,
            max_tokens: self.max_tokens,
            temperature: self.temperature,
            reasoning_effort: self.reasoning_effort.clone(),
            extra_body: self.extra_body.clone().unwrap_or_default(),
        }
    }

    fn with_implied_provider(self) -> Self {
        Self { provider: self.provider.or(self.command.as_ref().map(|_| Provider::Command)), ..self }
    }

    /// A program does not get an address or a model that was set for a server: it would send its
    /// login there.
    fn over(self, environment: Self, config: Self) -> Self {
        let [flags, environment, config] = [self, environment, config].map(Self::with_implied_provider);
        match flags.provider.or(environment.provider).or(config.provider) {
            Some(chosen) if chosen.is_program() && environment.provider != Some(chosen) => flags,
            _ => flags.or(environment),
        }
        .or_configured(config)
    }

    fn from_environment() -> Result<Self> {
        let provider = variable("CODEBRIEF_PROVIDER").map(|name| {
            Provider::from_str(&name, true).map_err(|_| {
                let known: Vec<_> = Provider::value_variants().iter().map(|it| it.name()).collect();
                anyhow!("CODEBRIEF_PROVIDER is \"{name}\". Set it to one of {}", known.join(", "))
            })
        });
        Ok(Self {
            provider: provider.transpose()?,
            base_url: variable("CODEBRIEF_BASE_URL"),
            model: variable("CODEBRIEF_MODEL"),
            command: variable("CODEBRIEF_MODEL_COMMAND"),
            ..Self::default()
        })
    }

    /// The file's address, model and extra fields belong to the file's provider: another provider's key must
    /// not go there.
    fn or_configured(self, config: Self) -> Self {
        match self.provider {
            Some(chosen) if chosen != config.provider.unwrap_or_default() => {
                self.or(Self { base_url: None, model: None, extra_body: None, ..config })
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
            command: self.command.or(other.command),
            reasoning_effort: self.reasoning_effort.or(other.reasoning_effort),
            extra_body: self.extra_body.or(other.extra_body),
            allow_cut_prompts: self.allow_cut_prompts || other.allow_cut_prompts,
            concurrency: self.concurrency.or(other.concurrency),
            retries: self.retries.or(other.retries),
            timeout: self.timeout.or(other.timeout),
            budget_tokens: self.budget_tokens.or(other.budget_tokens),
            input_price: self.input_price.or(other.input_price),
            output_price: self.output_price.or(other.output_price),
            currency: self.currency.or(other.currency),
            no_cache: self.no_cache,
        }
    }
}

fn no_model() -> anyhow::Error {
    let folder = UserFolder::Config.path().unwrap_or_default();
    let installed =
        Provider::value_variants().iter().filter(|provider| provider.installed_program().is_some());
    let flags: Vec<_> = installed.map(|provider| format!("--provider {}", provider.name())).collect();
    let agents = if flags.is_empty() {
        "A coding agent can answer too, but no claude, codex or gemini is on the PATH.".to_owned()
    } else {
        format!("To use a coding agent that is installed here, pass {}.", flags.join(" or "))
    };
    anyhow!(
        "no model is set. Pass --model NAME (and --base-url URL for your own server), or set \
         CODEBRIEF_MODEL and CODEBRIEF_BASE_URL, or put `name` and `base_url` under [model] in {}. \
         A key goes in CODEBRIEF_API_KEY. {agents} --model-command runs any other program",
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

    #[test]
    fn an_agent_never_gets_the_address_that_the_environment_has_for_a_server() {
        let agent = ModelOptions { provider: Some(Provider::ClaudeCode), ..ModelOptions::default() };
        let server = ModelOptions {
            base_url: Some("http://localhost:1".into()),
            model: Some("m".into()),
            ..ModelOptions::default()
        };
        assert_eq!(agent.clone().over(server.clone(), ModelOptions::default()), agent);
        assert_eq!(ModelOptions::default().over(server, agent.clone()), agent);
    }
}
