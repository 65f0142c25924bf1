//! The first guess at a module tree, made with no model.
//!
//! Files become [`units`]. Each level is cut along [`folders`] where they carry meaning, and into
//! [`leiden`] communities of the [`affinity`] graph where they do not, until every leaf fits the
//! token limit. Names come last, when the siblings that they must tell apart are known.

mod affinity;
mod apart;
mod divide;
mod draft;
mod folders;
mod graph;
mod leiden;
mod naming;
mod scale;
mod stretches;
mod subjects;
mod topic;
mod units;
mod vocabulary;
mod word_lists;

use std::sync::Arc;

use rayon::prelude::*;

use super::tree::MAX_DEPTH;
use super::{Module, ModuleTree};
use crate::facts::{Analysis, ComponentIndex};
use crate::glossary::Miner;
use crate::projection::{CodeProvenance, GroupingStyle};
use draft::{Draft, Label, Part};
use naming::Namer;
use scale::Scale;
use stretches::stretches;
use units::Unit;
use vocabulary::{Vocabulary, Wording};

/// Code that fits is still divided along its folders once it fills this share of the budget.
const AMPLE: f32 = 0.4;

#[derive(Clone, Debug)]
pub struct GuessOptions {
    pub style: GroupingStyle,
    pub provenance: Option<CodeProvenance>,
    pub max_module_tokens: usize,
    pub max_depth: Option<u32>,
    /// 0 is the default; each step up gives finer modules and each step down coarser ones.
    pub granularity: i8,
}

/// Groups these components, each into exactly one leaf. `miner` reads identifiers, for the names.
pub fn first_guess(
    analysis: &Analysis,
    components: &[ComponentIndex],
    miner: &Miner,
    options: &GuessOptions,
) -> ModuleTree {
    let (code, vocabulary) = Code::new(analysis, components, miner, options);
    code.finish(code.drafts(), vocabulary).into()
}

/// Like `first_guess`, but gives at least two modules whenever there are two components.
pub fn split(
    analysis: &Analysis,
    components: &[ComponentIndex],
    miner: &Miner,
    options: &GuessOptions,
) -> Vec<Arc<Module>> {
    let (code, vocabulary) = Code::new(analysis, components, miner, options);
    let mut drafts = code.drafts();
    if let [only] = &mut drafts[..] {
        drafts = if only.children.is_empty() {
            code.divided(&only.part, true)
        } else {
            std::mem::take(&mut only.children)
        };
    }
    code.finish(drafts, vocabulary)
}

/// The code to be grouped. Units are known everywhere by their position in `units`.
struct Code<'a> {
    analysis: &'a Analysis,
    miner: &'a Miner,
    options: &'a GuessOptions,
    units: Vec<Unit<'a>>,
    wordings: Vec<Wording>,
}

impl<'a> Code<'a> {
    fn new(
        analysis: &'a Analysis,
        components: &[ComponentIndex],
        miner: &'a Miner,
        options: &'a GuessOptions,
    ) -> (Self, Vocabulary<'a>) {
        let mut components = components.to_vec();
        components.sort();
        components.dedup();
        let units = units::units(analysis, &components);
        let mut vocabulary = Vocabulary::new(miner);
        let mut wordings: Vec<_> = units.iter().map(|unit| vocabulary.wording(analysis, unit)).collect();
        vocabulary.unite_subjects(&mut wordings);
        (Self { analysis, miner, options, units, wordings }, vocabulary)
    }

    fn scale(&self, members: &[usize], is_top: bool) -> Scale<'_> {
        Scale::new(&self.units, members, self.options, is_top)
    }

    /// The top modules, with all their descendants.
    fn drafts(&self) -> Vec<Draft> {
        let mut apart = self.scaffolding();
        let is_apart = |member: &usize| apart.iter().any(|part| part.members.binary_search(member).is_ok());
        let (tests, product): (Vec<_>, Vec<_>) = (0..self.units.len())
            .filter(|member| !is_apart(member))
            .partition(|&member| self.units[member].is_test);
        let parts =
            if product.is_empty() { Vec::new() } else { self.divide(&product, &self.scale(&product, true)) };
        let (own_tests, other_tests) = self.tests_by_part(&parts, &tests);
        if !other_tests.is_empty() {
            apart.push(Part::new(Label::Tests, other_tests));
        }
        let tested =
            parts.into_par_iter().zip(own_tests).map(|(part, tests)| self.grow_with_tests(part, tests));
        tested.chain(apart.into_par_iter().map(|part| self.grow(part))).collect()
    }

    fn grow_with_tests(&self, part: Part, tests: Vec<usize>) -> Draft {
        let mut draft = self.grow(part);
        if tests.is_empty() {
            return draft;
        }
        if draft.children.is_empty() {
            let part = Part::new(Label::Rest, draft.part.members.clone());
            draft.children.push(Draft::leaf(part, std::mem::take(&mut draft.components)));
        }
        draft.part.members.extend(&tests);
        draft.children.push(self.grow(Part::new(Label::Tests, tests)));
        draft
    }

    /// A part with the children that its size calls for.
    fn grow(&self, part: Part) -> Draft {
        let scale = self.scale(&part.members, false);
        let is_over_budget = scale.is_over_budget(&part.members);

        let is_ample = scale.tokens(&part.members) as f32 * scale.fineness * scale.fineness
            > scale.budget as f32 * AMPLE;
        let children = if is_over_budget || (is_ample && part.label != Label::Tests) {
            self.divided(&part, is_over_budget)
        } else {
            Vec::new()
        };
        if children.len() > 1 {
            return Draft::parent(part, children);
        }
        let components =
            part.members.iter().flat_map(|&member| &self.units[member].components).copied().collect();
        Draft::leaf(part, components)
    }

    /// The children of a part. If it `must` be divided there are at least two, unless it is a
    /// single component; otherwise there may be none.
    fn divided(&self, part: &Part, must: bool) -> Vec<Draft> {
        let scale = self.scale(&part.members, false);
        if let [member] = part.members[..] {
            return if must { self.stretched(member) } else { Vec::new() };
        }
        let mut parts = self.divide(&part.members, &scale);
        if parts.len() < 2 {
            parts = if must { self.halves(&part.members) } else { Vec::new() };
        }
        parts.into_par_iter().map(|part| self.grow(part)).collect()
    }

    /// The last resort for units that show no communities.
    fn halves(&self, members: &[usize]) -> Vec<Part> {
        let graph = self.affinity(members);
        let sizes: Vec<_> = members.iter().map(|&member| self.units[member].tokens).collect();
        let halves = graph.halves(&sizes);
        units::grouped(members, &halves).into_iter().map(|members| Part::new(Label::Topic, members)).collect()
    }

    /// A unit is cut only to meet the real limit, or when a person asks for that very unit to be split.
    fn stretched(&self, member: usize) -> Vec<Draft> {
        let unit = &self.units[member];
        let limit = self.options.max_module_tokens;
        let budget =
            if self.units.len() == 1 && unit.tokens <= limit { unit.tokens.saturating_sub(1) } else { limit };
        let draft = |components| Draft::leaf(Part::new(Label::Stretch, vec![member]), components);
        stretches(self.analysis, &unit.components, budget).into_iter().map(draft).collect()
    }

    fn finish(&self, mut drafts: Vec<Draft>, vocabulary: Vocabulary<'a>) -> Vec<Arc<Module>> {
        if self.options.max_depth.is_none() {
            drafts.iter_mut().for_each(draft::compact);
        }
        let levels = self.options.max_depth.map_or(MAX_DEPTH, |depth| MAX_DEPTH.min(depth as usize));
        Namer::new(self, vocabulary).modules(&draft::limit_depth(drafts, levels), "")
    }
}
