//! What a server's error means. Servers agree on neither status nor wording, so both are read.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};
use serde_json::Value;

const MAX_QUOTED_CHARS: usize = 400;
/// A limit on replies is not halved below this.
const LOWEST_REPLY_LIMIT: usize = 1_024;

/// Finds one kind of complaint, in any letter case.
pub fn wording(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).case_insensitive(true).build().expect("it is valid")
}

pub static NO_MONEY: LazyLock<Regex> = LazyLock::new(|| {
    wording(
        "insufficient.(quota|balance|credit)|(usage|spend|spending|billing.hard).limit\
         |budget.(has.been.)?exceeded|credit.balance",
    )
});

pub static OVERFLOW: LazyLock<Regex> = LazyLock::new(|| {
    wording(
        "context.(length|window|size|limit)|maximum.(model|prompt).length|too.many.(input.)?tokens\
         |(prompt|input)[^\"]{0,60}(too.long|too.large|longer.than|exceed)|maximum.number.of.tokens",
    )
});

static BAD_KEY: LazyLock<Regex> = LazyLock::new(|| {
    wording("api.?key[^\"]{0,20}(invalid|not.valid|expired|missing)|(valid|incorrect|missing).(x-)?api.?key")
});

static FILTERED: LazyLock<Regex> =
    LazyLock::new(|| wording("moderation|flagged|guardrail|content.(filter|policy|management)"));

static WANTS_RESPONSES: LazyLock<Regex> =
    LazyLock::new(|| wording("v1/responses|responses.api|chatCompletion operation does not work"));

static ABOUT_STREAMS: LazyLock<Regex> = LazyLock::new(|| wording(r"\bstream(ing|_options)?\b"));

/// The size of the context, as OpenAI, vLLM, llama.cpp and Anthropic name it.
static WINDOW: LazyLock<Regex> = LazyLock::new(|| {
    wording(r#"(?:context length is|model length of|max_model_len=[a-z_=]*|"n_ctx":|tokens >) ?(\d+)"#)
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
    LimitTooHigh {
        window: Option<usize>,
    },
    /// The model takes this request only in the Responses format.
    WantsResponses,
    NoTools,
    Key,
    /// A content filter stopped this one prompt.
    Filtered,
    /// Azure knows no deployment of that name.
    NoDeployment,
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
        let about_limit = says(&["max_tokens", "max_completion_tokens", "max_output_tokens"]);
        let about_tools = says(&["tool", "function call", "function_call"]);
        let window = WINDOW.captures(&body).and_then(|found| found[1].parse().ok());
        match self.status {
            // A moderation error quotes the prompt, so its other words mean nothing.
            400 | 403 if FILTERED.is_match(&body) => Cause::Filtered,
            status if status == 402 || NO_MONEY.is_match(&body) => Cause::NoMoney,
            401 | 403 => Cause::Key,
            400 if BAD_KEY.is_match(&body) => Cause::Key,
            // One prompt is more than a minute's allowance, so no wait helps.
            429 if says(&["request too large"]) => Cause::Overflow { window: None },
            408 | 409 | 429 => Cause::Busy,
            400 | 404 if WANTS_RESPONSES.is_match(&body) => Cause::WantsResponses,
            _ if about_limit && says(&["greater than max_model_len"]) => Cause::LimitTooHigh { window },
            status if status == 413 || OVERFLOW.is_match(&body) => Cause::Overflow { window },
            400 | 422
                if about_limit
                    && says(&["too large", "at most", "maximum", "less than", "greater than", "range"]) =>
            {
                Cause::LimitTooHigh { window: None }
            }
            400 | 422 if about_limit => Cause::LimitName,
            400 | 422 if about_tools => Cause::NoTools,
            _ if about_tools && (unsupported || says(&["--jinja"])) => Cause::NoTools,
            404 if says(&["deploymentnotfound"]) => Cause::NoDeployment,
            300..=399 | 404 | 405 => Cause::NotFound,
            500.. => Cause::Busy,
            _ => Cause::Other,
        }
    }

    /// Whether it may be an objection to streaming.
    pub fn blames_stream(&self) -> bool {
        (matches!(self.status, 400 | 422) || self.body.contains("tools"))
            && ABOUT_STREAMS.is_match(&self.body)
    }

    /// A limit on replies, below the one `sent`, that may cure this error.
    pub fn lower_limit(&self, sent: usize, prompt_tokens: Option<usize>) -> Option<usize> {
        let blames_reply =
            ["completion", "max_tokens", "output tokens"].iter().any(|it| self.body.contains(it));
        let limit = match self.cause() {
            Cause::LimitTooHigh { window: Some(window) } => window / 4,
            Cause::LimitTooHigh { window: None } if sent / 2 >= LOWEST_REPLY_LIMIT => sent / 2,
            // Some servers count the room for the reply as well. Here the prompt itself may fit.
            Cause::Overflow { window: Some(window) }
                if blames_reply && prompt_tokens.is_none_or(|tokens| tokens < window / 2) =>
            {
                window / 4
            }
            _ => return None,
        };
        (1..sent).contains(&limit).then_some(limit)
    }

    /// The server's own words, on one line and cut short.
    pub fn quoted(&self) -> String {
        let json: Value = serde_json::from_str(&self.body).unwrap_or_default();
        // Gemini puts its error in a list.
        let json = json.get(0).unwrap_or(&json);
        let error = &json["error"];
        let places = [&error["message"], error, &json["message"], &json["detail"], json];
        let words = one_line(places.into_iter().find_map(Value::as_str).unwrap_or(&self.body));
        let code = [&error["code"], &error["type"]].into_iter().find_map(Value::as_str);
        let status = code.map_or(self.status.to_string(), |code| format!("{} ({code:.60})", self.status));
        if words.is_empty() { status } else { format!("{status}: \"{words}\"") }
    }
}

/// Another program's words, fit to be quoted in a message.
pub fn one_line(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let ellipsis = if words.chars().count() > MAX_QUOTED_CHARS { "…" } else { "" };
    format!("{}{ellipsis}", crate::base::text::printable(&format!("{words:.MAX_QUOTED_CHARS$}")))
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
            (
                429,
                "Request too large for m on tokens per min (TPM): Limit 30000",
                Cause::Overflow { window: None },
            ),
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
            (
                400,
                "max_tokens is too large: this model supports at most 4096",
                Cause::LimitTooHigh { window: None },
            ),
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
