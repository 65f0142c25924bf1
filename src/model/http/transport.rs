//! One HTTP exchange with a provider. The key lives here and nowhere else.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Response, Url};
use serde_json::Value;

use super::endpoint;
use crate::model::formats::{self, WireFormat, anthropic};
use crate::model::message::Completion;
use crate::model::options::DEFAULT_TIMEOUT_SECONDS;
use crate::model::server_error::ServerError;
use crate::model::{ModelOptions, Provider};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_BODY_BYTES: usize = 64 << 20;
/// A shorter key is a placeholder such as `none`, and hiding it would garble ordinary words.
const MIN_SECRET_BYTES: usize = 8;

pub struct Transport {
    http: reqwest::Client,
    key: Option<String>,
}

pub enum Failure {
    Answered {
        error: ServerError,
        retry_after: Option<Duration>,
    },
    /// No connection could be made.
    Unreachable(String),
    /// The connection broke, or what came over it is no completion.
    Broken(String),
}

impl Transport {
    pub fn new(provider: Provider, options: &ModelOptions, server: &Url) -> Result<Self> {
        let key = provider.key();
        ensure!(
            key.is_some() || options.base_url.is_some(),
            "no key is set. Put it in CODEBRIEF_API_KEY or {}, or pass --base-url for your own server",
            provider.key_variable()
        );
        // This fails only if a provider is installed already.
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but needs only a C compiler")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("codebrief/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers(provider, key.as_deref())?)
            // A redirect would carry the key and the code to an address that nobody chose.
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(Duration::from_secs(options.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)));
        if endpoint::is_loopback(server) {
            builder = builder.no_proxy();
            if server.scheme() == "http" {
                // Works on a machine that has no certificates.
                builder = builder.tls_certs_only([]);
            }
        }
        Ok(Self { http: builder.build().context("cannot set up HTTPS")?, key })
    }

    pub async fn post(
        &self,
        url: &Url,
        body: &Value,
        format: &dyn WireFormat,
    ) -> Result<Completion, Failure> {
        let response = self.http.post(url.clone()).json(body).send().await.map_err(broken)?;
        let status = response.status();
        let retry_after = retry_after(response.headers(), SystemTime::now());
        let body = self.without_key(read_body(response).await?);
        if !status.is_success() {
            return Err(Failure::Answered {
                error: ServerError { status: status.as_u16(), body },
                retry_after,
            });
        }
        read_success(body, format)
    }

    /// Servers echo a wrong key in their errors.
    fn without_key(&self, text: String) -> String {
        match &self.key {
            Some(key) if key.len() >= MIN_SECRET_BYTES => text.replace(key, "[key]"),
            _ => text,
        }
    }
}

fn headers(provider: Provider, key: Option<&str>) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    if provider == Provider::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static(anthropic::VERSION));
    }
    if let Some(key) = key {
        let (name, value) = match provider {
            Provider::Anthropic => ("x-api-key", key.to_owned()),
            Provider::Azure => ("api-key", key.to_owned()),
            _ => ("authorization", format!("Bearer {key}")),
        };
        let mut value = HeaderValue::from_str(&value)
            .context("the key holds a line break or another control character. Copy it again")?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}

async fn read_body(mut response: Response) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_BODY_BYTES {
            return Err(Failure::Broken(format!("the reply is longer than {} MB", MAX_BODY_BYTES >> 20)));
        }
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Reads one piece or a stream, whichever was asked for. Either may hold an error after all.
fn read_success(body: String, format: &dyn WireFormat) -> Result<Completion, Failure> {
    let whole = serde_json::from_str::<Value>(body.trim_start_matches('\u{feff}')).ok();
    let events = if whole.is_some() { Vec::new() } else { formats::events(&body) };
    if let Some(error) = whole.iter().chain(&events).find_map(formats::error_in) {
        return Err(Failure::Answered { error, retry_after: None });
    }
    match whole.map_or_else(|| format.read_stream(&events), |whole| format.read_whole(&whole)) {
        Some(completion) => Ok(completion),
        None if events.is_empty() => {
            Err(Failure::Answered { error: ServerError { status: 200, body }, retry_after: None })
        }
        None => Err(Failure::Broken("the stream broke off".into())),
    }
}

fn broken(error: reqwest::Error) -> Failure {
    let (unreachable, timed_out) = (error.is_connect(), error.is_timeout());
    let cause = anyhow::Error::new(error.without_url()).root_cause().to_string();
    match (unreachable, timed_out) {
        (true, _) => Failure::Unreachable(cause),
        (false, true) => Failure::Broken("no answer came in time (--timeout)".into()),
        (false, false) => Failure::Broken(cause),
    }
}

fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok()
    };
    number("retry-after-ms", 1e3).or_else(|| number("retry-after", 1.0)).or_else(|| {
        let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
        Some(date.duration_since(now).unwrap_or_default())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_in_milliseconds_seconds_or_as_a_date() {
        let wait = |name: &'static str, value| {
            let mut headers = HeaderMap::new();
            headers.insert(name, HeaderValue::from_static(value));
            retry_after(&headers, SystemTime::UNIX_EPOCH).map(|wait| wait.as_millis())
        };
        assert_eq!(wait("retry-after-ms", "250"), Some(250));
        assert_eq!(wait("retry-after", "2"), Some(2_000));
        assert_eq!(wait("retry-after", "Thu, 01 Jan 1970 00:00:07 GMT"), Some(7_000));
        assert_eq!(wait("retry-after", "-1"), None);
    }
}
