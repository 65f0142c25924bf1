//! Definitions in a workspace: its rules, a term's context and prompt, and drafts by a model.

mod drafting;
mod refinement;
mod requests;
mod tree_thread;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

pub use refinement::{Offer, Refinement};
pub use requests::request_prompt;

use super::Workspace;
use super::memo::Memo;
use super::terms::{in_the_code, scope};
use crate::base::text::mask::Masker;
use crate::glossary::definitions::{Documents, Linter, Rulebook, Source, TermContext};
use crate::glossary::{self, Entry, Evidence, Glossary, Miner};
use crate::projection::DefinitionOptions;
use crate::prompt::Templates;
use crate::prompt::strategies::Strategies;
use crate::prompt::term::{FollowUp, TERM_BUDGET, TermPrompt, TermWriter};
use crate::session::Session;

const MAX_EVIDENCE: usize = 8;

/// What is read from disk or compiled once for an analysis. Clones share it.
#[derive(Clone, Default)]
pub(super) struct Definitions {
    /// From `--rules`.
    rules_folder: Option<PathBuf>,
    rulebooks: Memo<DefinitionOptions, Rulebook>,
    linters: Memo<(DefinitionOptions, Vec<String>), Linter>,
    repository_documents: Memo<(), Documents>,
    added_documents: Memo<Vec<String>, Documents>,
}

impl Definitions {
    /// With nothing read yet.
    pub fn afresh(&self) -> Self {
        Self { rules_folder: self.rules_folder.clone(), ..Self::default() }
    }
}

impl Workspace {
    /// Lays the rules in `folder` over the usual ones.
    pub(super) fn use_rules(&mut self, folder: Option<&Path>) {
        self.definitions = Definitions { rules_folder: folder.map(Path::to_owned), ..Definitions::default() };
    }

    /// Built on first use, and again when the projection or the session's context changes.
    pub(super) fn linter(&self) -> Result<Arc<Linter>> {
        let session = self.session();
        let names = session.settings.context.names();
        let key = (options_of(session), names.clone());
        self.definitions.linters.get(key, || Ok(Linter::new(self.rulebook(session)?, &names)))
    }

    /// The prompt that asks for a term's definition, in any state of this workspace's session.
    pub(super) fn term_prompt(&self, session: &Session, identifier: &str) -> Result<TermPrompt> {
        self.term_prompt_within(session, identifier, TERM_BUDGET)
    }

    fn term_context(&self, session: &Session, identifier: &str) -> Result<TermContext> {
        let (entry, miner) = (self.term(session, identifier)?, self.miner());
        let entry = self.prompts().with_session(session.clone()).outgoing_entry(&entry);
        let code = in_the_code(self, session, &session.glossary.concept_spelled(&entry));
        let lists = session.settings.context.clone();
        Ok(TermContext {
            term: if entry.business_name.is_empty() { &entry.identifier } else { entry.concept_name() }
                .to_owned(),
            identifier: entry.identifier.clone(),
            declaration: code.declaration.clone(),
            spellings: code.spellings.clone(),
            facts: code.facts.clone(),
            usage: code.usage.clone(),
            definition: entry.definition.clone(),
            organizational: lists.organizational,
            juridical: lists.juridical,
            legal_basis: lists.legal_basis,
            technical: lists.technical,
            historical: lists.historical,
            sources: self.sources(session, &entry, &miner)?,
            expanded_terms: miner.read(&entry.identifier).expansions.into_iter().collect(),
            confidence_scores: [("business_name".to_owned(), entry.confidence.value().into())].into(),
            ontological_category: String::new(),
            semantic_category: entry.semantic_category.clone(),
        })
    }

    /// The identifier that `name` means: itself, or else a term's identifier or business name in any case.
    pub(super) fn find_term(&self, name: &str) -> Result<String> {
        let (glossary, name) = (&self.session().glossary, name.trim());
        let find = |field: fn(&Entry) -> &String| {
            glossary.entries().find(|entry| field(entry).eq_ignore_ascii_case(name)).cloned()
        };
        let known = glossary.get(name).cloned().or_else(|| find(|entry| &entry.identifier));
        let by_concept =
            || glossary.entries().find(|entry| entry.concept_name().eq_ignore_ascii_case(name)).cloned();
        let known = known.or_else(by_concept).or_else(|| find(|entry| &entry.business_name));
        Ok(known.map_or_else(|| self.term(self.session(), name), Ok)?.identifier.clone())
    }

    /// Faults in the rules, the added documents, the strategies and the user's term templates.
    pub(super) fn definition_warnings(&self) -> Result<Vec<String>> {
        let (session, linter, templates) = (self.session(), self.linter()?, self.prompts().templates());
        let (strategies, known) = (Strategies::of(session), templates.faults());
        if !session.templates.is_empty() {
            rehearse(&linter, &session.glossary, templates)?;
        }
        let of_templates = templates.faults().into_iter().filter(|fault| !known.contains(fault)).collect();
        let of_documents = self.added_documents(session)?.warnings.clone();
        Ok([linter.warnings.clone(), of_documents, strategies.warnings, of_templates].concat())
    }

    fn term_prompt_within(&self, session: &Session, identifier: &str, budget: usize) -> Result<TermPrompt> {
        let (context, rulebook) = (self.term_context(session, identifier)?, self.rulebook(session)?);
        Ok(self.with_templates(session, |templates| {
            TermWriter { rulebook: &rulebook, templates }.prompt(&context, budget)
        }))
    }

    fn with_templates<T>(&self, session: &Session, work: impl FnOnce(&Templates) -> T) -> T {
        match Templates::is_shared(session, self.session()) {
            true => work(self.prompts().templates()),
            false => work(&Templates::of(session)),
        }
    }

    /// The glossary's entry, or a proposal for an identifier that only the code has.
    fn term(&self, session: &Session, identifier: &str) -> Result<Arc<Entry>> {
        if let Some(entry) = session.glossary.get(identifier).or(session.glossary.get_rejected(identifier)) {
            return Ok(entry.clone());
        }
        if glossary::components_using(self.analysis(), identifier).is_empty() {
            bail!(
                "neither the glossary nor the code has \"{identifier}\". `codebrief glossary` lists the terms."
            );
        }
        Ok(Arc::new(self.miner().propose(identifier)))
    }

    fn sources(&self, session: &Session, entry: &Entry, miner: &Miner) -> Result<Vec<Source>> {
        let (analysis, in_scope) = (self.analysis(), scope(self.analysis(), session));
        let source = |evidence: Evidence| {
            let source = Source::new(evidence.kind, evidence.confidence.value(), &evidence.text);
            match evidence.place {
                Some(place) => source.at(&analysis.file_of(place.component).path, place.line),
                None => source,
            }
        };
        let of_repository =
            self.definitions.repository_documents.get((), || Ok(Documents::of_repository(analysis)))?;
        let passages =
            [self.added_documents(session)?, of_repository].map(|documents| documents.sources(entry));
        let evidence = miner
            .evidence(&entry.identifier)
            .into_iter()
            .filter(|it| it.place.is_none_or(|place| in_scope(place.component)))
            .take(MAX_EVIDENCE)
            .map(source);
        let mut sources: Vec<Source> = Vec::new();
        for source in evidence.chain(passages.into_iter().flatten()) {
            if sources.iter().all(|earlier| earlier.content != source.content) {
                sources.push(source);
            }
        }
        Ok(sources)
    }

    fn added_documents(&self, session: &Session) -> Result<Arc<Documents>> {
        let (paths, mask) = (&session.settings.context.documents, &session.settings.mask);
        let read = || Ok(Documents::added(&self.analysis().root, paths, &Masker::new(mask)?));
        self.definitions.added_documents.get(paths.clone(), read)
    }

    fn rulebook(&self, session: &Session) -> Result<Arc<Rulebook>> {
        let (options, extra) = (options_of(session), self.definitions.rules_folder.as_deref());
        self.definitions
            .rulebooks
            .get(options.clone(), || Ok(Rulebook::find(&options, &self.analysis().root, extra)?))
    }
}

fn options_of(session: &Session) -> DefinitionOptions {
    session.projection.as_ref().map(|projection| projection.definitions.clone()).unwrap_or_default()
}

/// Renders each template about terms with every part filled, so that its faults show.
fn rehearse(linter: &Linter, glossary: &Glossary, templates: &Templates) -> Result<()> {
    let text = || "The thing".to_owned();
    let rich = TermContext {
        organizational: vec![text(); 3],
        sources: vec![Source::new("comment", 1.0, "")],
        expanded_terms: [(text(), text())].into(),
        ..TermContext::default()
    };
    let writer = TermWriter { rulebook: &linter.rulebook, templates };
    writer.prompt(&rich, TERM_BUDGET);
    writer.repair(&linter.check(&Entry { definition: text(), ..Entry::new("x", "x") }, glossary));
    let (strategies, language) = (&Strategies::default(), linter.rulebook.options.language);
    FollowUp { thread: None, strategies, message: "x", language, tree: None }.text(templates).map(drop)
}
