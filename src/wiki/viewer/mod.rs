//! `index.html`: the whole wiki in one file that needs no network.
//!
//! Text from a model or from the source cannot run script here. Its HTML is escaped, its links
//! lead only to pages and to the web, and diagrams are images, in which browsers run nothing. As a
//! second line, the content security policy allows one script and one style sheet, and no request.

mod concepts;
mod doubts;
mod html;
mod listings;
mod room;
mod terms;

use minijinja::{Environment, context};
use rayon::prelude::*;
use serde::Serialize;

use super::GenerateOptions;
use super::briefs::Briefing;
use super::checks::{Finding, Findings};
use super::citation::Sources;
use super::mermaid::Drawings;
use super::page_file::Footer;
use super::site::SitePage;
use crate::prompt::Prompts;
use doubts::Doubt;
use html::{Renderer, Text};
use listings::Wanted;
pub use room::Room;
use terms::Terms;

const TEMPLATE: &str = include_str!("viewer.html");
const STYLE: &str = include_str!("viewer.css");
/// One script, in which each part uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("pages.js"),
    include_str!("tables.js"),
    include_str!("search.js"),
    include_str!("source.js"),
    include_str!("viewer.js"),
);

/// A table of every field in a million lines would stall the browser.
const MAX_PAGE_BYTES: usize = 4_000_000;

pub struct Viewer<'a> {
    pub prompts: &'a Prompts,
    pub options: &'a GenerateOptions,
    pub pages: &'a [SitePage],
    pub briefings: &'a [Briefing],
    pub room: &'a Room,
    /// The commit of the briefings.
    pub edition: &'a Footer,
    pub drawings: &'a Drawings,
    pub findings: &'a Findings,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// By a model.
    Written,
    /// A brief, traces or rules.
    Facts,
    Reference,
}

/// One page of the viewer. Those about one module follow each other, and are shown as tabs.
#[derive(Serialize)]
struct Article<'a> {
    file: String,
    title: String,
    depth: usize,
    kind: Kind,
    tab: &'static str,
    is_first_tab: bool,
    /// `None` for a page that is not written yet.
    #[serde(skip)]
    markdown: Option<&'a str>,
    #[serde(skip)]
    footer: Footer,
    html: Option<String>,
    footer_html: String,
    is_shortened: bool,
    /// As HTML.
    findings: Vec<String>,
}

impl<'a> Article<'a> {
    fn new(file: String, title: &str, depth: usize, kind: Kind, markdown: Option<&'a str>) -> Self {
        Self {
            file,
            title: title.to_owned(),
            depth,
            kind,
            tab: "Page",
            is_first_tab: true,
            markdown: markdown.map(opening),
            footer: Footer::default(),
            html: None,
            footer_html: String::new(),
            is_shortened: markdown.is_some_and(|text| text.len() > MAX_PAGE_BYTES),
            findings: Vec::new(),
        }
    }
}

impl<'a> Viewer<'a> {
    /// `warnings` is told of what the file has no room for.
    pub fn render(&self, warnings: &mut Vec<String>) -> anyhow::Result<String> {
        let (prompts, session) = (self.prompts, self.prompts.session());
        let glossary = prompts.masked(&concepts::markdown(prompts.outgoing_glossary()));
        let mut articles = self.articles(&glossary);
        let files: Vec<String> = articles.iter().map(|article| article.file.clone()).collect();
        let (terms, sources) = (Terms::new(prompts.outgoing_glossary()), Sources::new(prompts));
        let renderer = Renderer {
            prompts,
            files: files.iter().map(String::as_str).collect(),
            drawings: self.drawings,
            terms: &terms,
            sources: &sources,
            holds_source: !self.options.no_source,
        };
        let wanted: Vec<Wanted> =
            articles.par_iter_mut().map(|article| self.fill(article, &renderer)).collect();
        let (written, others): (Vec<_>, Vec<_>) =
            wanted.into_iter().zip(&articles).partition(|(_, article)| article.kind == Kind::Written);
        let wanted = written.into_iter().chain(others).map(|(wanted, _)| wanted).collect();
        warnings.extend(self.room.warning());
        let listings = listings::of(prompts, &sources, wanted, warnings);

        // No page can hold the hash of itself, so none can know this.
        let nonce = blake3::hash(&serde_json::to_vec(&(&articles, &listings))?).to_hex()[..32].to_owned();
        let projection = session.projection.as_ref().map(|projection| prompts.masked(&projection.name));
        let project = prompts.masked(&session.settings.project);
        let (pages, listings) = (minijinja::value::Serde(&articles), minijinja::value::Serde(&listings));
        let values =
            context! { project, projection, nonce, pages, listings, style => STYLE, script => SCRIPT };
        // Escaping a slash guards nothing, and paths are full of them.
        Ok(Environment::new().render_named_str("viewer.html", TEMPLATE, values)?.replace("&#x2f;", "/"))
    }

    /// Parents before their children, then the reference pages.
    fn articles<'b>(&'b self, glossary: &'b str) -> Vec<Article<'b>> {
        let views = |briefing: &'b Briefing, stands_alone: bool| {
            briefing.views.iter().enumerate().map(move |(position, (view, text))| {
                let file = view.file(&briefing.page_file);
                let shown = self.room.part_of(&file, text);
                let article = Article::new(file, &briefing.title, briefing.depth, Kind::Facts, Some(shown));
                Article {
                    tab: view.title(),
                    footer: Footer { files: briefing.files.clone(), ..self.edition.clone() },
                    is_first_tab: stands_alone && position == 0,
                    is_shortened: article.is_shortened || shown.len() < text.len(),
                    ..article
                }
            })
        };
        let mut articles = Vec::new();
        if !self.pages.iter().any(|page| page.is_by_model) {
            articles.extend(self.briefings.iter().flat_map(|briefing| views(briefing, true)));
        }
        for page in self.pages {
            let (kind, text) = match page.file.as_str() {
                _ if page.is_by_model => (Kind::Written, page.text.as_deref()),
                "glossary.md" => (Kind::Reference, Some(glossary)),
                _ => (Kind::Reference, page.text.as_deref()),
            };
            let article = Article::new(page.file.clone(), &page.title, page.depth, kind, text);
            articles.push(Article { footer: page.footer.clone(), ..article });
            let briefing = self.briefings.iter().find(|it| page.is_by_model && it.page_file == page.file);
            articles.extend(briefing.into_iter().flat_map(|briefing| views(briefing, false)));
        }
        articles
    }

    /// Writes an article's HTML, and gives the lines that it cites.
    fn fill(&self, article: &mut Article<'_>, renderer: &Renderer<'_>) -> Wanted {
        let mut wanted = Wanted::default();
        let findings = self.findings.get(&article.file).map_or(&[][..], Vec::as_slice);
        article.findings = findings.iter().map(|finding| doubts::with_code(&finding.to_string())).collect();
        let doubt = |finding: &Finding| {
            Some(Doubt { sentence: finding.sentence.clone()?, reason: finding.to_string() })
        };
        if let Some(markdown) = article.markdown {
            let text = Text {
                file: &article.file,
                markdown,
                explains_terms: article.kind == Kind::Written,
                doubts: findings.iter().filter_map(doubt).collect(),
                footer: &article.footer,
            };
            article.html = Some(renderer.page(text, &mut wanted));
            article.footer_html = renderer.footer(&article.footer, &mut wanted);
        }
        wanted
    }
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
