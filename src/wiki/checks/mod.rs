//! Checks that a page's links resolve, its diagrams render, and the code that it cites exists.

mod citations;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use pulldown_cmark::{Event, LinkType, Tag};

use super::markdown::{self, Target};
use super::mermaid::Drawings;
use super::site::SitePage;
use crate::prompt::Prompts;
use citations::Citation;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    CutOff,
    Link(String),
    Diagram { number: usize, cause: String },
    Identifier(String),
    Path(String),
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutOff => write!(f, "the text is cut off at the length limit"),
            Self::Link(link) => write!(f, "the link to {link} leads nowhere"),
            Self::Diagram { number, cause } => write!(f, "Mermaid diagram {number} does not render: {cause}"),
            Self::Identifier(name) => write!(f, "`{name}` is not in the code"),
            Self::Path(path) => write!(f, "there is no file `{path}`"),
        }
    }
}

/// By page file. A page with none is absent.
pub type Findings = BTreeMap<String, Vec<Finding>>;

/// Checks the pages that a model wrote. `folder` is the wiki's.
pub fn check(pages: &[SitePage], drawings: &Drawings, prompts: &Prompts, folder: &Path) -> Findings {
    let anchors: BTreeMap<&str, Option<Vec<String>>> = pages
        .iter()
        .map(|page| {
            (page.file.as_str(), page.text.as_deref().filter(|_| page.is_by_model).map(markdown::anchors))
        })
        .collect();
    let written: Vec<(&str, &str)> = pages
        .iter()
        .filter(|page| page.is_by_model)
        .filter_map(|page| Some((page.file.as_str(), page.text.as_deref()?)))
        .collect();
    let cited: Vec<Vec<Citation>> = written.iter().map(|(_, text)| citations::in_page(text)).collect();
    let known = citations::Known::new(prompts, pages, cited.iter().flatten());

    let mut all = Findings::new();
    for ((file, text), cited) in written.into_iter().zip(&cited) {
        let resolves = |link: &str| match Target::of(link) {
            Target::Web => true,
            Target::Local { file: target, anchor } => {
                match anchors.get(if target.is_empty() { file } else { &target }) {
                    Some(Some(anchors)) => anchor.is_empty() || anchors.contains(&anchor),
                    Some(None) => true,
                    None => {
                        Path::new(&target).is_relative()
                            && !target.starts_with('\\')
                            && folder.join(&target).exists()
                    }
                }
            }
        };
        let mut findings: Vec<Finding> =
            links(text).filter(|link| !resolves(link)).map(Finding::Link).collect();
        findings.extend(text.contains(super::CUT_OFF_NOTICE).then_some(Finding::CutOff));
        findings.extend(undrawn(text, drawings));
        findings.extend(cited.iter().filter_map(|citation| known.fault(citation)));
        findings.sort();
        findings.dedup();
        if !findings.is_empty() {
            all.insert(file.to_owned(), findings);
        }
    }
    all
}

fn links(page: &str) -> impl Iterator<Item = String> {
    markdown::parser(page).filter_map(|event| match event {
        Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => None,
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some(dest_url.into_string())
        }
        _ => None,
    })
}

fn undrawn(page: &str, drawings: &Drawings) -> impl Iterator<Item = Finding> {
    markdown::diagrams(page).into_iter().zip(1..).filter_map(|((_, source), number)| {
        Some(Finding::Diagram { number, cause: drawings.get(&source)?.as_ref().err()?.clone() })
    })
}
