//! What counts as large or tiny while one set of units is divided.

use super::GuessOptions;
use crate::grouping::likeness::Unit;
use crate::grouping::weights;

/// A child module with this many files is not tiny, however short they are.
const SEVERAL_FILES: usize = 5;

pub struct Scale<'a> {
    units: &'a [Unit],
    /// Of the whole set.
    files: usize,
    tokens: usize,
    /// The most tokens that a leaf should hold.
    pub budget: usize,
    /// 1 by default, more for finer modules and less for coarser ones.
    pub fineness: f32,
    /// Whether the parts will be top modules.
    pub is_top: bool,
}

impl<'a> Scale<'a> {
    pub fn new(units: &'a [Unit], members: &[usize], options: &GuessOptions, is_top: bool) -> Self {
        let step =
            if options.granularity < 0 { 1.0 / weights::GRANULARITY_STEP } else { weights::GRANULARITY_STEP };
        let fineness = (0..options.granularity.unsigned_abs()).fold(1.0_f32, |fineness, _| fineness * step);
        let budget = (options.max_module_tokens as f64 / f64::from(fineness.max(1.0))) as usize;
        let mut scale = Self { units, files: 0, tokens: 0, budget, fineness, is_top };
        (scale.files, scale.tokens) = (scale.files(members), scale.tokens(members));
        scale
    }

    pub fn tokens(&self, members: &[usize]) -> usize {
        members.iter().map(|&member| self.units[member].tokens).sum()
    }

    pub fn files(&self, members: &[usize]) -> usize {
        members.iter().map(|&member| self.units[member].files).sum()
    }

    /// Their share of the whole. Files count for more than tokens, which one huge file can skew.
    pub fn share(&self, members: &[usize]) -> f32 {
        let of = |part: usize, whole: usize| part as f32 / whole.max(1) as f32;
        let files = weights::FILES_IN_SHARE * of(self.files(members), self.files);
        (files + of(self.tokens(members), self.tokens)) / (weights::FILES_IN_SHARE + 1.0)
    }

    /// The share of the budget that they fill.
    pub fn fills(&self, members: &[usize]) -> f32 {
        self.tokens(members) as f32 / self.budget.max(1) as f32
    }

    pub fn is_over_budget(&self, members: &[usize]) -> bool {
        self.tokens(members) > self.budget
    }

    /// Whether they would dwarf the modules beside them.
    pub fn dominates(&self, members: &[usize]) -> bool {
        self.share(members) * self.fineness > weights::DOMINANT_SHARE
    }

    /// Whether they are too little for a page of their own.
    pub fn is_tiny(&self, members: &[usize]) -> bool {
        let share = self.share(members) * self.fineness * self.fineness;
        let (fills, files) = (self.fills(members) * self.fineness, self.files(members));
        if !self.is_top {
            share < weights::LEAST_CHILD_SHARE || (fills < weights::TINY && files < SEVERAL_FILES)
        } else if fills >= weights::THIN {
            share < weights::LEAST_TOP_SHARE
        } else if files == 1 {
            share < weights::LEAST_ONE_FILE_SHARE
        } else {
            share < weights::LEAST_THIN_TOP_SHARE
        }
    }
}
