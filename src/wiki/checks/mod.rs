//! Checks a page against the facts, sentence by sentence.
//!
//! A false alarm costs a call and the reader's trust. So a sentence is flagged only where the facts
//! speak against it: what cannot be read as a claim, or what the analysis cannot know, passes.

mod calls;
mod cited;
mod claims;
mod code;
mod finding;
mod members;
mod names;
mod numbers;
mod omissions;
mod passage;
mod routes;
mod stores;
mod words;

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

pub use finding::{Fault, Finding};

use super::citation::Sources;
use super::markdown::{self, Target};
use super::mermaid;
use super::sentences::{self, Sentence, Token};
use super::site::SitePage;
use crate::facts::ComponentIndex;
use crate::prompt::Prompts;
use claims::Verb;
use code::Code;
use names::Vocabulary;
use routes::Routes;
use stores::Stores;

/// By page file. A page with none is absent.
pub type Findings = BTreeMap<String, Vec<Finding>>;

/// The facts, indexed for the checks. One serves all pages of a run.
pub struct Checker<'a> {
    pub sources: Sources<'a>,
    prompts: &'a Prompts,
    code: Code<'a>,
    vocabulary: Vocabulary<'a>,
    stores: Stores<'a>,
    routes: Routes<'a>,
}

impl<'a> Checker<'a> {
    pub fn new(prompts: &'a Prompts) -> Self {
        let analysis = prompts.analysis();
        Self {
            sources: Sources::new(prompts),
            prompts,
            code: Code::new(analysis),
            vocabulary: Vocabulary::new(prompts),
            stores: Stores::new(analysis),
            routes: Routes::new(analysis),
        }
    }

    /// `leads_somewhere` is asked about each link to another file, with its anchor.
    pub fn page(&self, page: &str, leads_somewhere: &dyn Fn(&str, &str) -> bool) -> Vec<Finding> {
        let anchors = markdown::anchors(page);
        let resolves = |link: &str| match Target::of(link) {
            Target::Web => true,
            Target::Local { file, anchor } if file.is_empty() => {
                anchor.is_empty() || anchors.contains(&anchor)
            }
            Target::Local { file, anchor } => leads_somewhere(&file, &anchor),
        };
        let mut findings = Vec::new();
        if page.contains(super::CUT_OFF_NOTICE) {
            findings.push(Finding { sentence: None, fault: Fault::CutOff });
        }
        for ((range, source), number) in markdown::diagrams(page).into_iter().zip(1..) {
            let fault = mermaid::syntax_error(&source).map(|cause| Fault::Diagram { number, cause });
            findings.extend(fault.map(|fault| Finding { sentence: Some(range), fault }));
        }
        for Sentence { range, mut tokens } in sentences::of_page(page) {
            let mut faults = Vec::new();
            for link in tokens.extract_if(.., |token| matches!(token, Token::Link(_))) {
                if let Token::Link(link) = link
                    && !resolves(&link)
                {
                    faults.push(Fault::Link(link));
                }
            }
            faults.extend(self.sentence(tokens, leads_somewhere));
            findings.extend(faults.into_iter().map(|fault| Finding { sentence: Some(range.clone()), fault }));
        }
        findings.sort_by(|one, other| one.fault.cmp(&other.fault));
        findings.dedup();
        findings
    }

    /// The entry points, stores and rules of `own` that `page` never mentions, in Markdown.
    pub fn omissions(&self, page: &str, own: &[ComponentIndex]) -> Vec<String> {
        omissions::of(self, page, own)
    }

    /// A name that is wrong in itself is not looked for on the cited lines or in a claim as well.
    fn sentence(&self, mut tokens: Vec<Token>, is_page: &dyn Fn(&str, &str) -> bool) -> Vec<Fault> {
        let mut faults = self.routes.faults(&tokens, &self.vocabulary);
        for token in &mut tokens {
            if let Token::Word(word) = token
                && (self.code.is_named_in_prose(word) || self.stores.is_named_in_prose(word))
            {
                *token = Token::Code(std::mem::take(word));
            }
            let Token::Code(span) = token else { continue };
            let fault = match cited::read(&self.sources, span) {
                Some(citation) => citation.err(),
                None if span.ends_with(".md") && is_page(span, "") => None,
                None => {
                    self.vocabulary.fault(span).or_else(|| members::fault(&self.code, &self.sources, span))
                }
            };
            if let Some(fault) = fault {
                faults.push(fault);
                *token = Token::Mark('?');
            }
        }
        for claim in claims::all_in(&tokens, &self.code, &self.sources) {
            faults.extend(match claim.verb {
                Verb::Calls | Verb::Runs | Verb::Links => calls::fault(&self.code, &claim),
                Verb::Reads | Verb::Writes => self.stores.fault(&self.code, &claim),
            });
        }
        if faults.iter().all(|fault| matches!(fault, Fault::Identifier(_) | Fault::Route { .. })) {
            faults.extend(cited::faults(self, &tokens));
        }
        faults
    }
}

/// Checks the pages that a model wrote. `folder` is the wiki's.
pub fn check(pages: &[SitePage], prompts: &Prompts, folder: &Path) -> Findings {
    let by_model = pages.iter().filter(|page| page.is_by_model);
    let written: Vec<_> =
        by_model.filter_map(|page| Some((page.file.as_str(), page.text.as_deref()?))).collect();
    let files: Vec<_> = pages.iter().map(|page| page.file.as_str()).collect();
    check_all(&Checker::new(prompts), &written, &files, folder)
}

/// `written` has the file and the text of each page to check. Their links may lead to `files` too.
pub fn check_all(checker: &Checker<'_>, written: &[(&str, &str)], files: &[&str], folder: &Path) -> Findings {
    let anchors: BTreeMap<_, _> =
        written.iter().map(|&(file, text)| (file, markdown::anchors(text))).collect();
    let leads_somewhere = |file: &str, anchor: &str| match anchors.get(file) {
        Some(anchors) => anchor.is_empty() || anchors.iter().any(|known| known == anchor),
        None => files.contains(&file) || is_file_in(folder, file),
    };
    let checked =
        written.par_iter().map(|&(file, text)| (file.to_owned(), checker.page(text, &leads_somewhere)));
    checked.filter(|(_, findings)| !findings.is_empty()).collect()
}

pub fn is_file_in(folder: &Path, link: &str) -> bool {
    Path::new(link).is_relative() && !link.starts_with('\\') && folder.join(link).exists()
}
