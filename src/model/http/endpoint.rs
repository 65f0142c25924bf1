//! From the base URL that a user gave to the addresses worth trying.

use std::net::IpAddr;

use anyhow::{Context, Result, bail};
use reqwest::Url;

use crate::model::Provider;
use crate::model::message::Api;

const AZURE_API_VERSION: &str = "2024-10-21";

/// The likeliest address first. Users leave out `/v1`, or give the whole address.
pub fn addresses(provider: Provider, base_url: Option<&str>, api: Api) -> Result<Vec<Url>> {
    let mut url = parse(match (base_url, provider) {
        (Some(url), _) => url.trim(),
        (None, Provider::Anthropic) => "https://api.anthropic.com/v1",
        (None, Provider::Azure) => bail!("Azure needs --base-url, such as https://NAME.openai.azure.com"),
        (None, _) => "https://api.openai.com/v1",
    })?;
    let action = api.path();
    let given = url.path().trim_end_matches('/').to_owned();
    let endings = [api, Api::Chat, Api::Responses].map(Api::path);
    let mut base = endings.iter().find_map(|ending| given.strip_suffix(ending)).unwrap_or(&given);
    // Azure has no Responses API under a deployment's address.
    if let (Provider::Azure, Api::Responses, Some(at)) = (provider, api, base.find("/deployments/")) {
        base = &base[..at];
        url.set_query(None);
    }
    let is_deployment = provider == Provider::Azure && base.contains("/deployments/");
    if is_deployment && !url.query_pairs().any(|(name, _)| name == "api-version") {
        url.query_pairs_mut().append_pair("api-version", AZURE_API_VERSION);
    }
    let middles: &[&str] = match provider {
        _ if is_deployment || base.ends_with("/v1") => &[""],
        Provider::Azure if base.ends_with("/openai") => &["/v1"],
        Provider::Azure => &["/openai/v1", ""],
        _ if provider != Provider::Anthropic && !given.is_empty() => &["", "/v1"],
        _ => &["/v1", ""],
    };
    let address = |middle: &&str| {
        let mut address = url.clone();
        address.set_path(&format!("{base}{middle}{action}"));
        address
    };
    Ok(middles.iter().map(address).collect())
}

pub fn names_responses(base_url: &str) -> bool {
    parse(base_url.trim()).is_ok_and(|url| url.path().trim_end_matches('/').ends_with(Api::Responses.path()))
}

/// An address with no scheme is plain HTTP on this machine and HTTPS elsewhere.
fn parse(text: &str) -> Result<Url> {
    let url = if text.contains("://") {
        Url::parse(text).ok()
    } else {
        let plain = Url::parse(&format!("http://{text}")).ok().filter(is_loopback);
        plain.or_else(|| Url::parse(&format!("https://{text}")).ok())
    };
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .context("the base URL is not an HTTP address. Give one such as http://localhost:11434/v1")
}

pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// Without the login and the query, either of which may hold a secret.
pub fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(provider: Provider, base: &str) -> String {
        let api = if provider == Provider::Anthropic { Api::Anthropic } else { Api::Chat };
        addresses(provider, Some(base), api).unwrap()[0].to_string()
    }

    #[test]
    fn every_usual_spelling_reaches_the_same_address() {
        for base in [
            "localhost:1",
            "http://localhost:1/",
            "http://localhost:1/v1/",
            "localhost:1/v1/chat/completions",
        ] {
            assert_eq!(first(Provider::Openai, base), "http://localhost:1/v1/chat/completions");
        }
        for base in ["localhost:1", "localhost:1/v1", "localhost:1/v1/messages"] {
            assert_eq!(first(Provider::Anthropic, base), "http://localhost:1/v1/messages");
        }
        for base in ["localhost:1", "localhost:1/openai", "localhost:1/openai/v1/"] {
            assert_eq!(first(Provider::Azure, base), "http://localhost:1/openai/v1/chat/completions");
        }
    }

    #[test]
    fn an_azure_deployment_keeps_or_gets_its_version() {
        let address = "http://localhost:1/openai/deployments/d/chat/completions?api-version=";
        assert_eq!(
            first(Provider::Azure, "localhost:1/openai/deployments/d"),
            format!("{address}2024-10-21")
        );
        assert_eq!(first(Provider::Azure, &format!("{address}7")), format!("{address}7"));
    }

    #[test]
    fn a_shown_address_holds_no_secret() {
        assert_eq!(shown(&parse("http://me:pw@localhost:1/v1?key=k").unwrap()), "http://localhost:1/v1");
    }
}
