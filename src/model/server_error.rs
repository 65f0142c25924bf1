//! What a server's error means. Servers agree on neither status nor wording, so both are read.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

const MAX_QUOTED_CHARS: usize = 400;

const NO_MONEY: [&str; 6] = [
    "insufficient_quota",
    "enforced_spend_limit_reached",
    "budget_exceeded",
    "budget has been exceeded",
    "credit balance is too low",
    "billing_hard_limit_reached",
];

const OVERFLOW: [&str; 8] = [
    "context_length_exceeded",
    "maximum context length",
    "exceed_context_size_error",
    "exceeds the available context size",
    "prompt is too long",
    "context window",
    "exceed context limit",
    "maximum model length",
];

/// The size of the context, as OpenAI, vLLM, llama.cpp and Anthropic name it.
static WINDOW: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:context length is|model length of|"n_ctx":|tokens >) ?(\d+)"#).expect("it is valid")
});

/// A server's answer that is not a completion.
#[derive(Clone, Debug)]
pub struct ServerError {
    pub status: u16,
    pub body: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    NoMoney,
    Overflow {
        window: Option<usize>,
    },
    /// It wants the limit on the reply's length under its other name.
    LimitName,
    /// The model cannot write as much as the limit allows.
    LimitTooHigh,
    NoTools,
    Key,
    /// No such address or model.
    NotFound,
    /// Worth another try.
    Busy,
    Other,
}

impl ServerError {
    pub fn cause(&self) -> Cause {
        let body = self.body.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
        let unsupported = says(&["support", "unknown", "unrecognized", "not permitted", "not allowed"]);
        let about_limit = says(&["max_tokens", "max_completion_tokens"]);
        let about_tools = says(&["tool", "function call", "function_call"]);
        match self.status {
            status if status == 402 || says(&NO_MONEY) => Cause::NoMoney,
            401 | 403 => Cause::Key,
            408 | 409 | 429 => Cause::Busy,
            status if status == 413 || says(&OVERFLOW) => {
                Cause::Overflow { window: WINDOW.captures(&body).and_then(|found| found[1].parse().ok()) }
            }
            400 | 422 if about_limit && says(&["too large", "at most", "maximum", "less than"]) => {
                Cause::LimitTooHigh
            }
            400 | 422 if about_limit => Cause::LimitName,
            400 | 422 if about_tools => Cause::NoTools,
            _ if about_tools && (unsupported || says(&["--jinja"])) => Cause::NoTools,
            300..=399 | 404 | 405 => Cause::NotFound,
            500.. => Cause::Busy,
            _ => Cause::Other,
        }
    }

    /// Whether an overflow is said to include the tokens set aside for the reply.
    pub fn blames_reply(&self) -> bool {
        ["completion", "max_tokens", "output tokens"].iter().any(|phrase| self.body.contains(phrase))
    }

    /// The server's own words, on one line and cut short.
    pub fn quoted(&self) -> String {
        let json: Value = serde_json::from_str(&self.body).unwrap_or_default();
        let error = &json["error"];
        let places = [&error["message"], error, &json["message"], &json["detail"], &json];
        let message = places.into_iter().find_map(Value::as_str).unwrap_or(&self.body);
        let words = message.split_whitespace().collect::<Vec<_>>().join(" ");
        let words: String = words.chars().take(MAX_QUOTED_CHARS).collect();
        let code = [&error["code"], &error["type"]].into_iter().find_map(Value::as_str);
        let status = code.map_or(self.status.to_string(), |code| format!("{} ({code:.60})", self.status));
        if words.is_empty() { status } else { format!("{status}: \"{words}\"") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_told_apart_by_status_and_wording() {
        let cases = [
            (429, r#"{"error":{"code":"insufficient_quota"}}"#, Cause::NoMoney),
            (400, r#"{"error":{"type":"budget_exceeded"}}"#, Cause::NoMoney),
            (429, "slow down", Cause::Busy),
            (529, "", Cause::Busy),
            (
                400,
                "This model's maximum context length is 4096 tokens",
                Cause::Overflow { window: Some(4096) },
            ),
            (
                400,
                r#"{"type":"exceed_context_size_error","n_ctx":8192}"#,
                Cause::Overflow { window: Some(8192) },
            ),
            (400, "prompt is too long: 9 tokens > 8 maximum", Cause::Overflow { window: Some(8) }),
            (400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'", Cause::LimitName),
            (400, "max_tokens is too large: this model supports at most 4096", Cause::LimitTooHigh),
            (400, "gemma does not support tools", Cause::NoTools),
            (500, "tools param requires --jinja flag", Cause::NoTools),
            (404, "model not found", Cause::NotFound),
            (400, "bad temperature", Cause::Other),
        ];
        for (status, body, cause) in cases {
            assert_eq!(ServerError { status, body: body.into() }.cause(), cause, "{body}");
        }
    }
}
