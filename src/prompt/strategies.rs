//! Context strategies: how much of a thread the next request carries. Each is a pure function of
//! the thread, and other tools rely on its exact bytes.

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use crate::glossary::definitions::text_list;
use crate::session::Session;
use crate::session::threads::{Exchange, Step, Thread};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    LastMessage,
    LastResponse,
    LastResponseFragment,
    LastResponseFinetuning,
    LastMessageAndResponse,
    AllMessages,
    PreContext,
    LastReason,
    AllReasons,
}

impl Strategy {
    pub const ALL: [Self; 9] = [
        Self::LastMessage,
        Self::LastResponse,
        Self::LastResponseFragment,
        Self::LastResponseFinetuning,
        Self::LastMessageAndResponse,
        Self::AllMessages,
        Self::PreContext,
        Self::LastReason,
        Self::AllReasons,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::LastMessage => "LAST_MESSAGE",
            Self::LastResponse => "LAST_RESPONSE",
            Self::LastResponseFragment => "LAST_RESPONSE_FRAGMENT",
            Self::LastResponseFinetuning => "LAST_RESPONSE_FINETUNING",
            Self::LastMessageAndResponse => "LAST_MESSAGE_AND_RESPONSE",
            Self::AllMessages => "ALL_MESSAGES",
            Self::PreContext => "PRE_CONTEXT",
            Self::LastReason => "LAST_REASON",
            Self::AllReasons => "ALL_REASONS",
        }
    }

    /// Empty where the thread lacks what the strategy asks for.
    fn apply(self, thread: &Thread) -> Result<String, String> {
        let none = Exchange::default();
        let last = thread.messages.last().unwrap_or(&none);
        let text = match self {
            Self::LastMessage => user(last),
            Self::LastResponse => response(last),
            Self::LastResponseFragment => joined(last, &last.response_fragment, "response_fragment")?,
            Self::LastResponseFinetuning => joined(last, &last.response_finetuning, "response_finetuning")?,
            Self::LastMessageAndResponse => pair(last),
            Self::AllMessages => {
                let pairs: Vec<String> = thread.messages.iter().filter_map(pair).collect();
                (!pairs.is_empty()).then(|| format!("THREAD:\n\n{}", pairs.join("\n\n")))
            }
            Self::PreContext => {
                let precontext = thread.precontext.as_deref().filter(|text| !text.is_empty());
                precontext.map(|text| format!("{}: {text}", last.assistant.as_deref().unwrap_or_default()))
            }
            Self::LastReason => last
                .steps
                .last()
                .and_then(|step| Some(reply(step.assistant(), &json!({"system_reason": step.reason()?})))),
            Self::AllReasons => all_reasons(&last.steps),
        };
        Ok(text.unwrap_or_default())
    }
}

/// Strategies in the order in which they run. There is always one at least.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strategies {
    pub chosen: Vec<Strategy>,
    pub warnings: Vec<String>,
}

impl Strategies {
    /// The default stands in for an unknown name and for an empty list, with a warning.
    pub fn named(names: &[String]) -> Self {
        let default = Strategy::default();
        let mut warnings = Vec::new();
        let find = |name: &str| {
            let spelled = name.replace('-', "_").to_uppercase();
            Strategy::ALL.into_iter().find(|known| known.name() == spelled).unwrap_or_else(|| {
                let (used, known) = (default.name(), Strategy::ALL.map(Strategy::name).join(", "));
                warnings
                    .push(format!("unknown strategy \"{name}\", so {used} is used. The choices are {known}"));
                default
            })
        };
        let mut chosen: Vec<_> =
            names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).map(find).collect();
        if chosen.is_empty() {
            warnings.push(format!("no strategy is named, so {} is used", default.name()));
            chosen.push(default);
        }
        Self { chosen, warnings }
    }

    /// The session's own choice, else its projection's, else the default.
    pub fn of(session: &Session) -> Self {
        let of_projection = session.projection.as_ref().map(|projection| &projection.definitions.strategies);
        let mut lists = std::iter::once(&session.settings.context_strategies).chain(of_projection);
        lists.find(|names| !names.is_empty()).map_or_else(Self::default, |names| Self::named(names))
    }

    /// What each strategy gives, with a blank line between. If one fails, all fail.
    pub fn context(&self, thread: &Thread) -> Result<String> {
        let texts = self.chosen.iter().map(|strategy| {
            let text = strategy.apply(thread).map_err(anyhow::Error::msg);
            text.with_context(|| format!("the strategy {} failed", strategy.name()))
        });
        Ok(texts.collect::<Result<Vec<_>>>()?.join("\n\n"))
    }
}

impl Default for Strategies {
    fn default() -> Self {
        Self { chosen: vec![Strategy::default()], warnings: Vec::new() }
    }
}

fn user(exchange: &Exchange) -> Option<String> {
    Some(format!("USER_AGENT: \n{:#}", json!({"user_message": exchange.message.as_ref()?})))
}

fn response(exchange: &Exchange) -> Option<String> {
    let response = Some(&exchange.response).filter(|response| !response.is_null())?;
    Some(reply(exchange.assistant.as_deref(), &json!({"system_response": response})))
}

fn pair(exchange: &Exchange) -> Option<String> {
    let halves = [user(exchange), response(exchange)];
    halves.iter().any(Option::is_some).then(|| halves.map(Option::unwrap_or_default).join("\n\n"))
}

fn joined(exchange: &Exchange, list: &Value, name: &str) -> Result<Option<String>, String> {
    let pieces = text_list(list, name)?;
    let body = json!({"system_response": pieces.concat()});
    Ok((!pieces.is_empty()).then(|| reply(exchange.assistant.as_deref(), &body)))
}

fn all_reasons(steps: &[Step]) -> Option<String> {
    let listed = |(step, number): (&Step, usize)| {
        Some(
            json!({"step": number, "assistant": step.assistant().unwrap_or_default(), "reason": step.reason()?}),
        )
    };
    let reasons: Vec<Value> = steps.iter().zip(1..).filter_map(listed).collect();
    let label = steps.iter().rev().find_map(Step::assistant);
    (!reasons.is_empty()).then(|| reply(label, &json!({"system_reasons": reasons})))
}

fn reply(label: Option<&str>, body: &Value) -> String {
    let mut writer = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(b"    "));
    body.serialize(&mut writer).expect("JSON can be written to memory");
    format!("{}:\n{}\n", label.unwrap_or_default(), String::from_utf8_lossy(&writer.into_inner()))
}
