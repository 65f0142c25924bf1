//! Which prompts differ between two states.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::compose::compose;
use super::diff::plain_text;
use super::frame::Frame;
use super::outline::Outline;
use super::prompts::State;
use super::vocabulary::Reach;
use super::{Pages, PromptId, Prompts, locked};
use crate::base::progress::Progress;
use crate::grouping::ModulePath;

/// The prompts that differ between two states, in the order of `ids`; removed ones come last.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub changes: Vec<PromptChange>,
    /// The number of prompts in the new state.
    pub total: usize,
    pub token_delta: i64,
}

impl Comparison {
    pub fn minor_count(&self) -> usize {
        self.changes.iter().filter(|change| change.is_minor).count()
    }

    /// The same changes with the minor ones last.
    pub fn by_weight(&self) -> Vec<&PromptChange> {
        let mut changes: Vec<_> = self.changes.iter().collect();
        changes.sort_by_key(|change| change.is_minor);
        changes
    }
}

/// An added prompt has no `old`, a removed one no `new`, and those of a renamed module differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PromptChange {
    pub old: Option<PromptId>,
    pub new: Option<PromptId>,
    pub token_delta: i64,
    /// Whether only its line numbers or its links to other modules differ.
    pub is_minor: bool,
}

/// What is remembered of a built prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Digest {
    hash: blake3::Hash,
    /// Of the text without line numbers and links.
    plain_hash: blake3::Hash,
    tokens: i64,
}

/// Builds only the prompts whose inputs differ. Gives up, with `None`, once `progress` is cancelled.
pub fn compare(old: &Prompts, new: &Prompts, progress: &Progress) -> Option<Comparison> {
    let (pairs, total) = pairs(old, new);
    let last = locked(&new.last_compared).clone();
    let since_old = EarlierState::between(&old.state, &new.state);
    let since_last = last.as_deref().and_then(|last| EarlierState::between(last, &new.state));
    let change = |(old_id, new_id): Pair| {
        let outline = new_id.as_ref().and_then(|id| Outline::new(&new.state, id));
        if outline.as_ref().zip(since_old.as_ref()).is_some_and(|(outline, since)| since.holds_for(outline)) {
            return None;
        }
        let before = old_id.as_ref().and_then(|id| digest(&old.state, id, || None));
        let inherited = || since_last.as_ref()?.digest(outline.as_ref()?);
        let after = new_id.as_ref().and_then(|id| digest(&new.state, id, inherited));
        let tokens = |digest: Option<Digest>| digest.map_or(0, |digest| digest.tokens);
        let token_delta = tokens(after) - tokens(before);
        let is_minor = old_id == new_id && before.map(|it| it.plain_hash) == after.map(|it| it.plain_hash);
        (before != after || old_id != new_id).then_some(PromptChange {
            old: old_id,
            new: new_id,
            token_delta,
            is_minor,
        })
    };
    progress.start("Comparing prompts", pairs.len());
    let unless_cancelled = |pair| {
        progress.step();
        (!progress.is_cancelled()).then(|| change(pair))
    };
    let changes: Option<Vec<_>> = pairs.into_par_iter().map(unless_cancelled).collect();
    let changes: Vec<_> = changes?.into_iter().flatten().collect();
    *locked(&new.last_compared) = Some(new.state.clone());
    Some(Comparison { token_delta: changes.iter().map(|change| change.token_delta).sum(), total, changes })
}

/// An old id and the new one that continues it.
type Pair = (Option<PromptId>, Option<PromptId>);

/// Every id of both states, each once, and the number of new ones.
fn pairs(old: &Prompts, new: &Prompts) -> (Vec<Pair>, usize) {
    let old_ids = old.ids();
    let mut unclaimed: BTreeSet<_> = old_ids.iter().cloned().collect();
    let claim = |id| (counterpart(old, new, &id).filter(|old| unclaimed.remove(old)), Some(id));
    let mut pairs: Vec<_> = new.ids().into_iter().map(claim).collect();
    let total = pairs.len();
    pairs.extend(old_ids.into_iter().filter(|id| unclaimed.contains(id)).map(|id| (Some(id), None)));
    (pairs, total)
}

fn digest(state: &State, id: &PromptId, inherited: impl FnOnce() -> Option<Digest>) -> Option<Digest> {
    let known = locked(&state.digests).get(id).copied();
    let digest = known.or_else(inherited).or_else(|| {
        let prompt = compose(state, &Outline::new(state, id)?, &Pages::new());
        let text = prompt.text();
        Some(Digest {
            hash: blake3::hash(text.as_bytes()),
            plain_hash: plain_text::fingerprint(&text),
            tokens: prompt.tokens as i64,
        })
    })?;
    locked(&state.digests).insert(id.clone(), digest);
    Some(digest)
}

/// An earlier state with the same code, frame and budget as the one at hand.
struct EarlierState<'a> {
    earlier: &'a State,
    changed_terms: Reach,
}

impl<'a> EarlierState<'a> {
    fn between(earlier: &'a State, later: &State) -> Option<Self> {
        let is_alike = Arc::ptr_eq(&earlier.analysis, &later.analysis)
            && earlier.budget == later.budget
            && Frame::is_shared(&earlier.session, &later.session);
        let changed_terms = || Reach::new(&later.analysis, &later.memo, earlier.glossary(), later.glossary());
        is_alike.then(|| Self { earlier, changed_terms: changed_terms() })
    }

    /// Whether the earlier state is sure to have given the same prompt.
    fn holds_for(&self, outline: &Outline) -> bool {
        !self.changed_terms.may_touch(&self.earlier.analysis, outline)
            && Outline::new(self.earlier, &outline.id).as_ref() == Some(outline)
    }

    fn digest(&self, outline: &Outline) -> Option<Digest> {
        let known = locked(&self.earlier.digests).get(&outline.id).copied();
        known.filter(|_| self.holds_for(outline))
    }
}

/// The prompt in `old` that `id` in `new` continues: the same one, or that of the module before it
/// was renamed or nested. Quick enough for a key press.
pub fn counterpart(old: &Prompts, new: &Prompts, id: &PromptId) -> Option<PromptId> {
    let renamed = || {
        old.placement().renamed_from(new.placement(), &id.module).or_else(|| same_code(old, new, &id.module))
    };
    let module = if old.state.layout().with_prompt(&id.module).is_some() { &id.module } else { renamed()? };
    Some(PromptId { module: module.clone(), part: id.part }).filter(|id| old.state.has(id))
}

/// A module that is gone and listed just the same code. A tree that was edited as a file has no ids to
/// follow a module by.
fn same_code<'a>(old: &'a Prompts, new: &Prompts, module: &ModulePath) -> Option<&'a ModulePath> {
    let listed = &new.placement().get(module)?.module.components;
    let mut gone =
        old.placement().modules.iter().filter(|it| !listed.is_empty() && it.module.components == *listed);
    gone.find(|it| new.placement().get(&it.path).is_none()).map(|it| &it.path)
}
