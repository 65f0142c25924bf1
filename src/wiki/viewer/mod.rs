//! `index.html`: the whole wiki in one file that needs no network.
//!
//! Text from a model or from the source cannot run script here. Its HTML is escaped, its links
//! lead only to pages and to the web, and diagrams are images, in which browsers run nothing. As a
//! second line, the content security policy allows one script and one style sheet, and no request.

mod html;
mod terms;

use minijinja::{Environment, context};
use rayon::prelude::*;
use serde::Serialize;

use super::checks::Findings;
use super::mermaid::Drawings;
use super::site::SitePage;
use crate::prompt::Prompts;
use html::Renderer;
use terms::Terms;

const TEMPLATE: &str = include_str!("viewer.html");
const STYLE: &str = include_str!("viewer.css");
const SCRIPT: &str = include_str!("viewer.js");

/// A table of every field in a million lines would stall the browser.
const MAX_PAGE_BYTES: usize = 2_000_000;

#[derive(Serialize)]
struct Shown<'a> {
    file: &'a str,
    title: &'a str,
    depth: usize,
    is_by_model: bool,
    /// `None` for a page that is not written yet.
    html: Option<String>,
    is_shortened: bool,
    findings: Vec<String>,
}

pub fn render(
    prompts: &Prompts,
    pages: &[SitePage],
    drawings: &Drawings,
    findings: &Findings,
) -> anyhow::Result<String> {
    let (session, terms) = (prompts.session(), Terms::new(prompts.outgoing_glossary()));
    let renderer =
        Renderer { files: pages.iter().map(|page| page.file.as_str()).collect(), drawings, terms: &terms };
    let shown: Vec<Shown<'_>> = pages
        .par_iter()
        .map(|page| Shown {
            file: &page.file,
            title: &page.title,
            depth: page.depth,
            is_by_model: page.is_by_model,
            html: page.text.as_deref().map(|text| renderer.page(page, opening(text))),
            is_shortened: page.text.as_ref().is_some_and(|text| text.len() > MAX_PAGE_BYTES),
            findings: findings.get(&page.file).into_iter().flatten().map(ToString::to_string).collect(),
        })
        .collect();
    // No page can hold the hash of itself, so none can know this.
    let nonce = blake3::hash(&serde_json::to_vec(&shown)?).to_hex()[..32].to_owned();
    let projection = session.projection.as_ref().map(|projection| prompts.masked(&projection.name));
    let project = prompts.masked(&session.settings.project);
    let pages = minijinja::value::Serde(&shown);
    let values = context! { project, projection, nonce, pages, style => STYLE, script => SCRIPT };
    Ok(Environment::new().render_named_str("viewer.html", TEMPLATE, values)?)
}

/// The whole lines within the limit.
fn opening(text: &str) -> &str {
    let within = &text[..text.floor_char_boundary(MAX_PAGE_BYTES)];
    if within.len() == text.len() {
        text
    } else {
        within.rsplit_once('\n').map_or(within, |(lines, _)| lines)
    }
}
