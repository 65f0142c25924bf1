//! The flags of every command that calls a model.

use anyhow::Result;
use clap::Args;

use super::output;
use super::source::SourceFlags;
use crate::model::{Client, ModelOptions, Provider};

/// Unset flags come from the environment and the config file, which `model` reads.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Model (the key comes from CODEBRIEF_API_KEY or the provider's own variable)")]
pub struct ModelFlags {
    /// The format that the server speaks [env: CODEBRIEF_PROVIDER] [default: openai]
    #[arg(long, value_name = "NAME")]
    provider: Option<Provider>,
    /// The server, such as http://localhost:11434/v1 [env: CODEBRIEF_BASE_URL]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The model's name on that server [env: CODEBRIEF_MODEL]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The longest reply [default: 8192]
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// Sent only when you set it
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// The most requests under way at once [default: 4]
    #[arg(long, value_name = "N")]
    concurrency: Option<usize>,
    /// How often to try again when the server is busy [default: 5]
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// How long the server may stay silent [default: 900]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// Stop before the request that would pass this many tokens
    #[arg(long, value_name = "N")]
    budget_tokens: Option<usize>,
    /// The price of a million input tokens, to show costs
    #[arg(long, value_name = "PRICE")]
    input_price: Option<f64>,
    /// The price of a million output tokens
    #[arg(long, value_name = "PRICE")]
    output_price: Option<f64>,
}

impl ModelFlags {
    pub fn options(&self, source: &SourceFlags) -> ModelOptions {
        let flags = self.clone();
        ModelOptions {
            provider: flags.provider,
            base_url: flags.base_url,
            model: flags.model,
            max_tokens: flags.max_tokens,
            temperature: flags.temperature,
            concurrency: flags.concurrency,
            retries: flags.retries,
            timeout: flags.timeout,
            budget_tokens: flags.budget_tokens,
            input_price: flags.input_price,
            output_price: flags.output_price,
            no_cache: source.no_cache,
        }
    }

    /// Call this before opening the source, so that a missing model is reported at once.
    pub fn client(&self, source: &SourceFlags) -> Result<Client> {
        Client::new(&self.options(source))
    }
}

/// Prints the client's warnings and what it has used.
pub fn report_usage(client: &Client) {
    output::warn(&client.warnings(), true);
    let usage = client.usage();
    let cost = client.prices().map(|prices| format!(", costing {:.2}", usage.cost(prices)));
    output::note(format_args!("Used {usage}{}.", cost.unwrap_or_default()));
}
