//! The glossary stage: a model's names and definitions for the terms that nobody has reviewed.

use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{Batch, Change, Proposal, ask_all};
use crate::base::progress::Progress;
use crate::base::text::printable;
use crate::engine::Workspace;
use crate::glossary::{self, Category, Confidence, Entry, Glossary, Miner, Spellings};
use crate::model::{Client, Element};
use crate::prompt::stages::BATCH;

/// A mined glossary is ordered by usefulness, and its tail is not worth paying for.
const MAX_TERMS: usize = 2_000;
const MAX_NAME_CHARS: usize = 120;
const MAX_DEFINITION_CHARS: usize = 1_000;

/// The confidence in a new name of which the code bears out no word, and in one of which it bears
/// out every word. Red and yellow: only evidence or a person makes a term green.
const UNSUPPORTED: f64 = 0.4;
const SUPPORTED: f64 = 0.75;

#[derive(Clone, Debug)]
pub struct Draft {
    /// The entry that the model was asked about.
    before: Arc<Entry>,
    after: Entry,
}

/// Batches are cut before reviewed terms are left out, so that reviewing one changes one request.
pub fn batches(workspace: &Workspace) -> Vec<Batch<Arc<Entry>>> {
    let (prompts, miner) = (workspace.prompts(), workspace.miner());
    let is_open = |entry: &&Arc<Entry>| {
        let users = glossary::components_using(workspace.analysis(), &entry.identifier);
        !entry.is_reviewed() && (users.is_empty() || users.iter().any(|&user| prompts.is_in_scope(user)))
    };
    let entries: Vec<_> =
        workspace.session().glossary.distinct_entries().into_iter().take(MAX_TERMS).cloned().collect();
    let batch = |(index, entries): (usize, &[Arc<Entry>])| {
        let subjects: Vec<_> = entries.iter().filter(is_open).cloned().collect();
        (!subjects.is_empty())
            .then(|| Batch { prompt: prompts.glossary_batch(index + 1, &subjects, &miner), subjects })
    };
    entries.par_chunks(BATCH).enumerate().filter_map(batch).collect()
}

pub fn propose(workspace: &Workspace, client: &Client, progress: &Progress) -> Result<Proposal> {
    progress.start("Gathering evidence", 0);
    let (batches, miner) = (batches(workspace), workspace.miner());
    ensure!(!batches.is_empty(), "there is no term to draft: reviewed terms stay as they are");
    progress.start("Drafting the glossary", batches.len());
    let replies = ask_all(&batches, client, progress, |entries, reply| read(entries, reply, &miner))?;
    let mut proposal = replies.into_proposal("Draft the glossary with a model", "term", Change::Terms);
    if workspace.session().glossary.distinct_entries().len() > MAX_TERMS {
        proposal.notes.push(format!("Only the first {MAX_TERMS} terms, the most useful, were sent"));
    }
    Ok(proposal)
}

/// Reads a map by identifier or a list of entries, wrapped or not. Terms that were not asked
/// about are ignored.
fn read(entries: &[Arc<Entry>], reply: &Element<'_>, miner: &Miner) -> Result<Vec<Draft>, String> {
    let wrapped = ["entries", "terms", "glossary"].map(|key| reply.field(key));
    let is_wrapper = |inner: &&Element<'_>| !inner.is_null() && inner.field("business_name").is_null();
    let all = wrapped.iter().find(is_wrapper).unwrap_or(reply);
    let listed = all.items();
    let answer = |entry: &Entry| {
        let is_about_it =
            |item: &&Element<'_>| item.field("identifier").text().is_ok_and(|it| it == entry.identifier);
        listed.iter().find(is_about_it).cloned().unwrap_or_else(|| all.field(&entry.identifier))
    };
    Ok(entries.iter().filter_map(|entry| draft(entry, &answer(entry), miner)).collect())
}

fn draft(before: &Arc<Entry>, answer: &Element<'_>, miner: &Miner) -> Option<Draft> {
    let line = |key, limit| {
        let text = answer.field(key).text().ok()?.split_whitespace().collect::<Vec<_>>().join(" ");
        (!text.is_empty() && text.chars().count() <= limit).then(|| printable(&text).into_owned())
    };
    let business_name = line("business_name", MAX_NAME_CHARS)?;
    let claimed = answer.field("confidence").metric().ok().flatten().and_then(Confidence::new);
    let after = Entry {
        definition: line("definition", MAX_DEFINITION_CHARS).unwrap_or_else(|| before.definition.clone()),
        category: line("category", MAX_NAME_CHARS)
            .and_then(|it| it.parse::<Category>().ok())
            .unwrap_or(before.category),
        confidence: confidence(before, &business_name, claimed, miner),
        business_name,
        ..Entry::clone(before)
    };
    Some(Draft { before: before.clone(), after })
}

/// The model's own figure can only lower ours. Repeating the first guess, which it was shown, is no
/// new evidence, and a new name counts by the share of its words that the evidence holds.
pub fn confidence(before: &Entry, name: &str, claimed: Option<Confidence>, miner: &Miner) -> Confidence {
    let words = |text: &str| -> Vec<String> {
        crate::base::text::words::pieces(text).map(str::to_lowercase).collect()
    };
    let name = words(name);
    let earned = if name == words(&before.business_name) {
        before.confidence.value()
    } else {
        let evidence = miner.evidence(&before.identifier).into_iter().map(|evidence| evidence.text);
        let texts = evidence.chain([before.identifier.clone(), miner.read(&before.identifier).business_name]);
        let known: Vec<String> = texts.flat_map(|text| words(&text)).collect();
        let share = name.iter().filter(|word| known.contains(word)).count() as f64 / name.len().max(1) as f64;
        UNSUPPORTED + share * (SUPPORTED - UNSUPPORTED)
    };
    Confidence::estimate(claimed.map_or(earned, |claimed| earned.min(claimed.value())) as f32)
}

/// A term that was reviewed, rejected or otherwise changed meanwhile is left.
pub fn apply(drafts: &[Draft], glossary: &mut Glossary) {
    let earlier = glossary.clone();
    for Draft { before, after } in drafts {
        if glossary.get(&before.identifier) == Some(before) {
            glossary.put(after.clone());
        }
    }
    glossary.spread_edits_since(&earlier, Spellings::Linked);
}
