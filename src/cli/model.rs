//! What the commands that call a model share: their flags, progress and closing report.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use serde_json::{Map, Value};

use super::output;
use super::source::SourceFlags;
use crate::base::progress::{Progress, Status};
use crate::engine::{
    Client, Currency, ModelOptions, ModulePath, Prices, Provider, Stage, Usage, WikiReport, Workspace, query,
};

/// Unset flags come from the environment and the config file, which `model` reads.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Model (the key comes from CODEBRIEF_API_KEY or the provider's own variable)")]
pub struct ModelFlags {
    /// The format that the server speaks, or the coding agent that answers [env: CODEBRIEF_PROVIDER] [default: openai]
    #[arg(long, value_name = "NAME")]
    provider: Option<Provider>,
    /// The server, such as http://localhost:11434/v1 [env: CODEBRIEF_BASE_URL]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The model's name on that server [env: CODEBRIEF_MODEL]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// A shell command that reads the prompt and prints the reply [env: CODEBRIEF_MODEL_COMMAND]
    #[arg(long, value_name = "CMD", conflicts_with_all = ["provider", "base_url"])]
    model_command: Option<String>,
    /// The longest reply, with its reasoning [default: 8192, or 25000 for a model that reasons]
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// Sent only when you set it
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// How hard the model should think, in its provider's words: none, low, medium, high
    #[arg(long, value_name = "LEVEL")]
    reasoning_effort: Option<String>,
    /// A JSON object of fields to add to each request; null removes a field
    #[arg(long, value_name = "JSON", value_parser = json_object)]
    extra_body: Option<Map<String, Value>>,
    /// Keep a reply although the server counts far fewer tokens than were sent
    #[arg(long)]
    allow_cut_prompts: bool,
    /// The most requests under way at once [default: 4]
    #[arg(long, value_name = "N")]
    concurrency: Option<usize>,
    /// How often to try again when the server is busy [default: 5]
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// How long a server may stay silent, or a program may run [default: 900]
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
    /// The currency of those prices [default: USD]
    #[arg(long, value_name = "CODE", value_parser = |code: &str| Currency::try_from(code.to_owned()))]
    currency: Option<Currency>,
}

fn json_object(text: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(text)
        .map_err(|error| format!("{error}. Give an object such as '{{\"top_p\": 0.9}}'"))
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
            command: flags.model_command,
            reasoning_effort: flags.reasoning_effort,
            extra_body: flags.extra_body,
            allow_cut_prompts: flags.allow_cut_prompts,
            concurrency: flags.concurrency,
            retries: flags.retries,
            timeout: flags.timeout,
            budget_tokens: flags.budget_tokens,
            input_price: flags.input_price,
            output_price: flags.output_price,
            currency: flags.currency,
            no_cache: source.no_cache,
        }
    }

    /// Call this before opening the source, so that a missing model is reported at once.
    pub fn client(&self, source: &SourceFlags) -> Result<Client> {
        client(&self.options(source))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum StageName {
    /// Regroup the tree, or one module, towards the projection's goal
    Grouping,
    /// Name the modules that nobody has accepted
    Names,
    /// Draft the terms that nobody has reviewed
    Glossary,
}

impl StageName {
    pub fn stage(self, module: Option<&str>, workspace: &Workspace) -> Result<Stage> {
        Ok(match (self, module) {
            (Self::Grouping, Some(name)) => Stage::Regroup(workspace.query(query::FindModule(name))?),
            (Self::Grouping, None) => Stage::Regroup(ModulePath::root()),
            (Self::Names, None) => Stage::NameModules,
            (Self::Glossary, None) => Stage::Glossary,
            (_, Some(_)) => bail!("--within goes only with the stage `grouping`"),
        })
    }
}

/// Runs `work` with a progress bar on a terminal, and with a line now and then in a log.
pub fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    const PAUSE: Duration = Duration::from_secs(2);
    if io::stderr().is_terminal() {
        return output::with_progress(work);
    }
    let progress = &Progress::default();
    thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut shown = Status::default();
            while finished.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                let status = progress.status();
                if status != shown && status.total > 0 {
                    output::note(format_args!("{}: {} of {}", status.stage, status.done, status.total));
                }
                shown = status;
            }
        });
        work(progress)
    })
}

/// Prints the client's warnings before anything is sent.
pub fn client(options: &ModelOptions) -> Result<Client> {
    Client::new(options).inspect(|client| output::warn(&client.warnings(), true))
}

pub fn print_usage(usage: Usage, prices: Option<Prices>) {
    let cost = prices.map(|prices| format!(", at a cost of {}", prices.shown_cost(&usage)));
    output::note(format_args!("Used {usage}{}.", cost.unwrap_or_default()));
}

/// Prints what went wrong in a run, and then its summary.
pub fn print_report(report: &WikiReport, verbose: bool) -> io::Result<()> {
    output::warn(&report.warnings, verbose);
    for findings in report.findings_by_page() {
        output::note(format_args!("check: {findings}"));
    }
    for failure in &report.failures {
        output::note(format_args!("error: {failure}"));
    }
    if let Some(reason) = &report.stopped {
        output::note(format_args!("stopped: {reason}"));
    }
    output::print_line(report)
}
