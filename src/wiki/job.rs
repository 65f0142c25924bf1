//! One prompt to be answered, with tools and without.

use std::cell::OnceCell;

use super::record::{Outcome, fingerprint};
use super::writer::Page;
use crate::facts::ComponentId;
use crate::grouping::ModulePath;
use crate::model::Request;
use crate::prompt::{Pages, Prompt, PromptId, Prompts, SubModule};

/// The session's prompts, and the same for a server or a batch that has no tools. An answer to
/// either makes a page current.
#[derive(Clone)]
pub struct PromptVariants {
    pub shown: Prompts,
    plain: Prompts,
}

impl PromptVariants {
    pub fn new(prompts: &Prompts) -> Self {
        let mut session = prompts.session().clone();
        session.settings_mut().tools = false;
        Self { shown: prompts.clone(), plain: prompts.with_session(session) }
    }

    pub fn with_budget(&self, tokens: usize) -> Self {
        Self { shown: self.shown.with_budget(tokens), plain: self.plain.with_budget(tokens) }
    }

    pub fn delegating(
        &self,
        module: &ModulePath,
        named: &[(String, Vec<ComponentId>)],
    ) -> anyhow::Result<Self> {
        let sub_module = |(name, ids): &(String, Vec<ComponentId>)| SubModule {
            name: name.clone(),
            components: ids.iter().filter_map(|id| self.shown.analysis().resolve(id)).collect(),
        };
        let sub_modules: Vec<_> = named.iter().map(sub_module).collect();
        Ok(Self {
            shown: self.shown.delegating(module, &sub_modules)?,
            plain: self.plain.delegating(module, &sub_modules)?,
        })
    }
}

pub struct Job<'a> {
    pub variants: &'a PromptVariants,
    pub id: PromptId,
    /// The pages of the module's children.
    pub below: &'a [Page],
    /// Exactly what the workbench shows, with the slots filled.
    pub shown: Prompt,
    inputs: &'a Pages,
    plain: OnceCell<Option<Prompt>>,
}

impl<'a> Job<'a> {
    pub fn new(
        variants: &'a PromptVariants,
        id: PromptId,
        inputs: &'a Pages,
        below: &'a [Page],
    ) -> Option<Self> {
        let shown = variants.shown.build_with_pages(&id, inputs)?;
        Some(Self { variants, id, below, shown, inputs, plain: OnceCell::new() })
    }

    pub fn plain(&self) -> &Prompt {
        let plain = self.plain.get_or_init(|| self.variants.plain.build_with_pages(&self.id, self.inputs));
        plain.as_ref().unwrap_or(&self.shown)
    }

    /// The request for a batch file and its `custom_id`, which holds the prompt's fingerprint.
    /// After a reply that was cut off, it asks for a shorter one.
    pub fn batch_request(&self, before: Option<&Outcome>) -> (String, Request) {
        let mut request = Request::from(self.plain());
        let name = self.variants.shown.masked(&self.shown.name);
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut id = format!("{:.30}-{}", words.collect::<Vec<_>>().join("-"), fingerprint_of(self.plain()));
        if let Some(Outcome::CutOff(text)) = before {
            ask_for_less(&mut request, text);
            id += "-short";
        }
        (id, request)
    }
}

pub fn fingerprint_of(prompt: &Prompt) -> String {
    fingerprint(&[&prompt.system, &prompt.user])
}

/// Asks for half of what fitted before the length limit.
pub fn ask_for_less(request: &mut Request, cut_off: &str) {
    let words = match cut_off.split_whitespace().count() {
        // The model spent it all on reasoning.
        0 => 500,
        words => (words / 2).max(20),
    };
    request.add_note(&format!("Be brief: a longer reply was cut off. Write at most {words} words."));
}
