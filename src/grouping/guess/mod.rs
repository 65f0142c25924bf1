//! The first guess at a module tree, made with no model.
//!
//! Each level of the tree has [`candidates`]: the [`folders`], the [`build_units`], the business
//! [`areas`], the [`subjects`] of the code, and the [`leiden`] communities of similar code. A score
//! chooses one, and its parts are divided in turn until every leaf fits the token limit. Names come
//! last, when the siblings that they must tell apart are known.

mod apart;
mod areas;
mod build_units;
mod candidates;
mod divide;
mod draft;
mod folders;
mod leiden;
mod naming;
mod other_maps;
mod scale;
mod stretches;
mod subjects;
mod topic;
mod vocabulary;

use std::sync::Arc;

use rayon::prelude::*;

use super::graph::grouped;
use super::likeness::{Likeness, Unit};
use super::tree::MAX_DEPTH;
use super::{Module, ModuleTree, weights};
use crate::facts::{Analysis, ComponentIndex};
use crate::glossary::Miner;
use crate::projection::{CodeProvenance, GroupingStyle};
use draft::{Draft, Label, Part};
use folders::{Folders, header_library};
use naming::Namer;
pub use other_maps::{OtherMap, other_maps};
use scale::Scale;
use stretches::stretches;
use vocabulary::{Vocabulary, Wording};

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
    guess_from(analysis, &Likeness::among(analysis, components), miner, options)
}

/// The first guess for all the code that `likeness` covers.
pub fn guess_from(
    analysis: &Analysis,
    likeness: &Likeness,
    miner: &Miner,
    options: &GuessOptions,
) -> ModuleTree {
    let (code, vocabulary) = Code::new(analysis, likeness, miner, options);
    code.finish(code.drafts(), vocabulary).into()
}

/// Like `first_guess`, but gives at least two modules whenever there are two components.
pub fn split(
    analysis: &Analysis,
    components: &[ComponentIndex],
    miner: &Miner,
    options: &GuessOptions,
) -> Vec<Arc<Module>> {
    let likeness = Likeness::among(analysis, components);
    let (code, vocabulary) = Code::new(analysis, &likeness, miner, options);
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
    likeness: &'a Likeness,
    units: &'a [Unit],
    folders: Vec<Folders<'a>>,
    wordings: Vec<Wording>,
}

impl<'a> Code<'a> {
    fn new(
        analysis: &'a Analysis,
        likeness: &'a Likeness,
        miner: &'a Miner,
        options: &'a GuessOptions,
    ) -> (Self, Vocabulary<'a>) {
        let units = &likeness.units[..];
        let library = header_library(analysis.files.iter().map(|file| file.path.as_str()));
        let folders: Vec<_> =
            units.iter().map(|unit| Folders::of(&unit.path, unit.is_mainframe, library)).collect();
        let mut vocabulary = Vocabulary::new(miner, &likeness.features);
        let wording = |(unit, folders)| vocabulary.wording(analysis, unit, folders);
        let mut wordings: Vec<_> = units.iter().zip(&folders).map(wording).collect();
        vocabulary.unite_subjects(&mut wordings);
        (Self { analysis, miner, options, likeness, units, folders, wordings }, vocabulary)
    }

    fn scale(&self, members: &[usize], is_top: bool) -> Scale<'_> {
        Scale::new(self.units, members, self.options, is_top)
    }

    /// The top modules, with all their descendants.
    fn drafts(&self) -> Vec<Draft> {
        let product = self.product();
        self.drafts_of(if product.is_empty() {
            Vec::new()
        } else {
            self.divide(&product, &self.scale(&product, true))
        })
    }

    /// The units that are neither tests nor scaffolding.
    fn product(&self) -> Vec<usize> {
        self.unclaimed(&self.scaffolding(), false)
    }

    fn unclaimed(&self, parts: &[Part], are_tests: bool) -> Vec<usize> {
        let homes = self.homes(parts);
        (0..self.units.len())
            .filter(|&member| homes[member].is_none() && self.units[member].is_test == are_tests)
            .collect()
    }

    /// The top modules for these parts of the product.
    fn drafts_of(&self, parts: Vec<Part>) -> Vec<Draft> {
        let mut apart = self.scaffolding();
        let tests = self.unclaimed(&apart, true);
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
        let is_ample = scale.fills(&part.members) * scale.fineness * scale.fineness > weights::AMPLE;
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
        grouped(members, &halves).into_iter().map(|members| Part::new(Label::Topic, members)).collect()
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
