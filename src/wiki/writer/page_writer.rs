//! One module on its way to a page: its parts first, then the page, and all again under a smaller
//! budget if the model's context overflows.

use std::cell::{Cell, RefCell};

use futures_util::{StreamExt, stream};

use super::{Page, Source, Writer};
use crate::base::text::tokens;
use crate::facts::ComponentId;
use crate::grouping::ModulePath;
use crate::model::{ModelError, Usage};
use crate::prompt::{Pages, PromptId};
use crate::wiki::basis::Basis;
use crate::wiki::job::{Job, PromptVariants};
use crate::wiki::page_file::Footer;
use crate::wiki::record::{self, Outcome, Record};
use crate::wiki::{CUT_OFF_NOTICE, Estimate};

/// Below this budget a part says too little to be worth a call.
const MIN_BUDGET: usize = 64;
const PARTS_AT_ONCE: usize = 4;

pub struct PageWriter<'a> {
    pub writer: &'a Writer<'a>,
    pub variants: PromptVariants,
    pub page: Page,
    pub record: RefCell<Record>,
    /// The most code or pages in one prompt, once an overflow has lowered it.
    budget: Option<usize>,
    /// The size of the smallest prompt that overflowed, and the complaint. No larger one is sent.
    pub overflowed: RefCell<Option<(usize, String)>>,
    /// Whether any of its answers came in this run.
    pub is_new: Cell<bool>,
    /// Those that the model has divided the module into.
    pub sub_modules: Vec<(String, Vec<ComponentId>)>,
}

/// Why a page is not written.
#[derive(Debug)]
pub enum NotWritten {
    /// For a page below, the next round of a batch, or a run that was stopped.
    Waiting,
    /// This draft waits for its repair.
    Unrepaired(String),
    Failed(String),
}

impl<'a> PageWriter<'a> {
    pub fn new(
        writer: &'a Writer<'a>,
        variants: PromptVariants,
        module: ModulePath,
        children: Vec<Page>,
    ) -> Self {
        let file = variants.shown.page_file(&module);
        let record = writer.folder().path_of(&record::file_for(&file));
        let record = record.map(|path| Record::read(&path)).unwrap_or_default();
        let record = if writer.rewrites(&module) { Record::default() } else { record }.into();
        let mut own = variants.shown.placement().get(&module).map(|it| it.own.clone()).unwrap_or_default();
        own.retain(|&component| variants.shown.is_in_scope(component));
        own.sort_unstable();
        let page = Page {
            module,
            file,
            text: None,
            own,
            footer: Footer::default(),
            children,
            delegated: Vec::new(),
        };
        Self {
            writer,
            variants,
            page,
            record,
            budget: None,
            overflowed: RefCell::default(),
            is_new: Cell::default(),
            sub_modules: Vec::new(),
        }
    }

    pub async fn write(mut self) -> Page {
        if matches!(self.writer.source, Source::Batch(_)) && self.is_rewritten() {
            // The round that brings the new answer must not find the old one.
            self.save_record();
        }
        let basis = Basis::of(&self.variants.shown, &self.page.module, &self.page.own);
        let (text, why_not_standing) = match self.standing(&basis).await {
            Ok(text) => (Ok(text), None),
            Err(reason) => {
                (self.text(&basis).await.inspect(|_| self.record.get_mut().forget_unused()), Some(reason))
            }
        };
        self.note_if_stale(&text, why_not_standing);
        let saved = text.as_ref().ok().map(|text| self.publish(text));
        if let Err(NotWritten::Unrepaired(draft)) = &text {
            // A refusal is reported when the page is done.
            let _ = self.publish(draft);
        }
        let mut report = self.writer.report();
        report.answered.extend(self.is_new.get().then(|| self.page.file.clone()));
        match saved {
            Some(Ok(())) if self.is_new.get() => report.written += 1,
            Some(Ok(())) => report.current += 1,
            Some(Err(_)) | None => report.unwritten += 1,
        }
        report.failures.extend(saved.and_then(Result::err).map(|refusal| refusal.to_string()));
        match text {
            Ok(text) => self.page.text = Some(text),
            Err(NotWritten::Failed(cause)) => report.failures.push(format!("{} failed: {cause}", self.id())),
            Err(NotWritten::Waiting | NotWritten::Unrepaired(_)) => {}
        }
        self.page
    }

    async fn text(&mut self, basis: &Basis) -> Result<String, NotWritten> {
        loop {
            let permit = self.writer.permits.acquire().await;
            let outcome = self.attempt(basis).await?;
            drop(permit);
            match outcome {
                Outcome::Text(text) | Outcome::CutOff(text) => return Ok(text),
                Outcome::Overflow(complaint) => self.shrink(complaint)?,
                Outcome::Delegated(sub_modules) => self.delegate(sub_modules).await?,
            }
        }
    }

    /// Divides the module, and writes the pages of its sub-modules.
    pub async fn delegate(&mut self, sub_modules: Vec<(String, Vec<ComponentId>)>) -> Result<(), NotWritten> {
        let module = &self.page.module;
        let variants = self.variants.delegating(module, &sub_modules);
        self.variants = variants.map_err(|error| NotWritten::Failed(error.to_string()))?;
        let divided = self.variants.shown.session().tree.get(module);
        self.page.delegated = divided.map(|it| it.children.clone()).unwrap_or_default();
        self.page.children = self.writer.children(&self.variants, module).await;
        self.sub_modules = sub_modules;
        Ok(())
    }

    /// The outcome of the page's prompt, with the finished page as its text, or the overflow of a part.
    async fn attempt(&self, basis: &Basis) -> Result<Outcome, NotWritten> {
        if self.writer.progress.is_cancelled() {
            return Err(NotWritten::Waiting);
        }
        let written = |child: &Page| Some((PromptId::page(child.module.clone()), child.text.clone()?));
        let mut inputs: Pages = self.page.children.iter().filter_map(written).collect();
        let mut failure = None;
        for (id, outcome) in self.parts().await {
            match outcome {
                Ok(Outcome::Text(notes)) => drop(inputs.insert(id, notes)),
                Ok(Outcome::CutOff(notes)) => drop(inputs.insert(id, with_notice(&notes))),
                Ok(overflow @ Outcome::Overflow(_)) => return Ok(overflow),
                Err(not_written @ NotWritten::Failed(_)) => failure = Some(not_written),
                Ok(Outcome::Delegated(_)) | Err(NotWritten::Waiting | NotWritten::Unrepaired(_)) => {}
            }
        }
        let absent = self.variants.shown.inputs(&self.id()).len() - inputs.len();
        if absent > 0 {
            self.estimate_page(&inputs, absent);
            return Err(failure.unwrap_or(NotWritten::Waiting));
        }
        let job =
            Job::new(&self.variants, self.id(), &inputs, &self.page.children).ok_or(NotWritten::Waiting)?;
        let outcome = match self.known(&job) {
            Some(outcome) => outcome,
            None => self.ask(&job).await?,
        };
        Ok(match outcome {
            Outcome::Text(reply) => Outcome::Text(self.settled(&job, &reply, basis).await?),
            Outcome::CutOff(reply) => Outcome::Text(self.settled(&job, &with_notice(&reply), basis).await?),
            other => other,
        })
    }

    /// Nothing is asked if a part is known to overflow, since all will be cut anew.
    async fn parts(&self) -> Vec<(PromptId, Result<Outcome, NotWritten>)> {
        let no_inputs = Pages::new();
        let ids = self.variants.shown.of_module(&self.page.module).into_iter().filter(|id| id.part.is_some());
        let jobs: Vec<_> = ids.filter_map(|id| Job::new(&self.variants, id, &no_inputs, &[])).collect();
        let known: Vec<_> = jobs.iter().map(|job| self.known(job)).collect();
        let overflows = known.iter().any(|outcome| matches!(outcome, Some(Outcome::Overflow(_))));
        let answer = async |(job, known): (&Job<'_>, Option<Outcome>)| match known {
            Some(outcome) => (job.id.clone(), Ok(outcome)),
            None if overflows => (job.id.clone(), Err(NotWritten::Waiting)),
            None => (job.id.clone(), self.ask(job).await),
        };
        stream::iter(jobs.iter().zip(known)).map(answer).buffered(PARTS_AT_ONCE).collect().await
    }

    /// Halves the code or pages in each prompt, and all else with them.
    fn shrink(&mut self, complaint: String) -> Result<(), NotWritten> {
        let prompts = &self.variants.shown;
        let own = prompts.placement().get(&self.page.module).map_or(&[][..], |module| &module.own);
        let code: usize = own.iter().map(|&component| prompts.analysis()[component].tokens as usize).sum();
        let pages: usize =
            self.page.children.iter().filter_map(|child| child.text.as_deref()).map(tokens::count).sum();
        let limit = prompts.session().settings.max_token_per_module;
        let budget = self.budget.unwrap_or(limit.min((code + pages).max(2 * MIN_BUDGET))) / 2;
        if budget < MIN_BUDGET {
            self.record.get_mut().forget_overflows();
            self.save_record();
            return Err(NotWritten::Failed(ModelError::Overflow(complaint).to_string()));
        }
        self.budget = Some(budget);
        self.variants = self.variants.with_budget(budget);
        if self.is_new.get() {
            let start = format!("{}: the prompt was too long for the model's context", self.id());
            let warnings = &mut self.writer.report().warnings;
            warnings.retain(|warning| !warning.starts_with(&start));
            warnings.push(format!("{start}, so it was shrunk to {budget} tokens of code or pages at a time"));
        }
        Ok(())
    }

    /// In a dry run, counts the call for a page whose inputs are still to come.
    fn estimate_page(&self, inputs: &Pages, absent: usize) {
        if matches!(self.writer.source, Source::Nothing)
            && let Some(prompt) = self.variants.shown.build_with_pages(&self.id(), inputs)
        {
            let limit = self.variants.shown.session().settings.max_token_per_module;
            let tokens = prompt.tokens + limit.min(absent * Estimate::REPLY_TOKENS);
            self.writer.report().to_come += Usage::of_call(tokens, Estimate::REPLY_TOKENS);
        }
    }

    pub fn is_rewritten(&self) -> bool {
        self.writer.rewrites(&self.page.module)
    }

    fn id(&self) -> PromptId {
        PromptId::page(self.page.module.clone())
    }

    pub fn save_record(&self) {
        if let Err(error) =
            self.writer.save(&record::file_for(&self.page.file), &self.record.borrow().to_json())
        {
            self.writer.report().warnings.push(error.to_string());
        }
    }
}

/// Closes a fence that the cut left open, so that the notice shows.
fn with_notice(text: &str) -> String {
    let fences = text.lines().filter(|line| line.trim_start().starts_with("```")).count();
    format!("{text}{}\n\n{CUT_OFF_NOTICE}", if fences % 2 == 1 { "\n```" } else { "" })
}
