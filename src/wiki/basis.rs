//! What a page was written from: enough to know that it still holds when only comments and layout
//! have changed, and to say why when it does not.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::record::fingerprint;
use crate::base::text::first_few;
use crate::facts::ComponentIndex;
use crate::glossary::Qualified;
use crate::grouping::ModulePath;
use crate::prompt::Prompts;
use crate::readers::{bare_code, bare_lines};

const MAX_NAMED: usize = 3;

/// All are fingerprints. `substance` and `drafts` decide, and the rest explain.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Basis {
    substance: String,
    /// Of the definitions that nobody has reviewed, which `substance` leaves out.
    drafts: String,
    instructions: String,
    /// By file.
    code: BTreeMap<String, String>,
    /// The reviewed ones, by identifier.
    terms: BTreeMap<String, String>,
}

impl Basis {
    /// `own` is the module's code, sorted.
    pub fn of(prompts: &Prompts, module: &ModulePath, own: &[ComponentIndex]) -> Self {
        let (analysis, session) = (prompts.analysis(), prompts.session());
        let mut code = BTreeMap::new();
        for components in own.chunk_by(|one, other| analysis[*one].file == analysis[*other].file) {
            let file = analysis.file_of(components[0]);
            let mut spans: Vec<_> = components.iter().flat_map(|&it| analysis[it].spans.clone()).collect();
            spans.sort_unstable();
            code.insert(
                prompts.masked(&file.path),
                fingerprint(&[&bare_code(file, &bare_lines(file), &spans)]),
            );
        }
        let is_used = |identifier: &str| {
            let name = analysis.names.find(Qualified::parse(identifier).name);
            name.is_some_and(|name| {
                analysis.names.users(name).iter().any(|user| own.binary_search(user).is_ok())
            })
        };
        let (mut terms, mut drafts) = (BTreeMap::new(), Vec::new());
        for entry in prompts.outgoing_glossary().entries().filter(|entry| is_used(&entry.identifier)) {
            match entry.is_reviewed() {
                true => drop(terms.insert(
                    entry.identifier.clone(),
                    fingerprint(&[&entry.business_name, &entry.definition]),
                )),
                false => drafts.push(entry.definition.as_str()),
            }
        }
        let instructions = serde_json::json!([prompts.slots(), &*session.templates]).to_string();
        Self {
            substance: prompts.substance(module).unwrap_or_default(),
            drafts: fingerprint(&drafts),
            instructions: fingerprint(&[&instructions]),
            code,
            terms,
        }
    }

    /// Why a page that was written from `earlier` no longer holds. A glossary that is guessed anew in
    /// each run takes its definitions from the comments, so they count as comments.
    pub fn change_since(&self, earlier: &Self, glossary_is_guessed: bool) -> Option<String> {
        let has_new_drafts = self.drafts != earlier.drafts && !glossary_is_guessed;
        if self.substance == earlier.substance && !has_new_drafts {
            return None;
        }
        let (files, terms) = (differing(&self.code, &earlier.code), differing(&self.terms, &earlier.terms));
        Some(match () {
            () if !files.is_empty() => format!("the code changed in {}", listed(&files)),
            () if self.instructions != earlier.instructions => {
                "the projection, the instructions or the templates changed".into()
            }
            () if !terms.is_empty() => format!("the glossary changed for {}", listed(&terms)),
            () if has_new_drafts => "unreviewed definitions of its terms changed".into(),
            () => "something around its code changed: what it uses or is used by, its place in the tree, \
                a term's name, a setting or codebrief's prompts"
                .into(),
        })
    }
}

/// The keys that one lacks, or whose values differ.
pub fn differing<'a>(one: &'a BTreeMap<String, String>, other: &'a BTreeMap<String, String>) -> Vec<&'a str> {
    let keys: BTreeSet<_> = one.keys().chain(other.keys()).collect();
    keys.into_iter().filter(|&key| one.get(key) != other.get(key)).map(String::as_str).collect()
}

pub fn listed(names: &[&str]) -> String {
    first_few(names, MAX_NAMED)
}
