//! What counts as large or tiny while one set of units is divided.

use super::GuessOptions;
use super::units::Unit;

pub struct Scale<'a> {
    units: &'a [Unit<'a>],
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
    pub fn new(units: &'a [Unit<'a>], members: &[usize], options: &GuessOptions, is_top: bool) -> Self {
        let step = if options.granularity < 0 { 1.0 / 1.5 } else { 1.5 };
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
        (3.0 * of(self.files(members), self.files) + of(self.tokens(members), self.tokens)) / 4.0
    }

    pub fn is_over_budget(&self, members: &[usize]) -> bool {
        self.tokens(members) > self.budget
    }

    /// Whether they would dwarf the modules beside them.
    pub fn dominates(&self, members: &[usize]) -> bool {
        self.share(members) * self.fineness > 0.45
    }

    /// Whether they are too little for a page of their own.
    pub fn is_tiny(&self, members: &[usize]) -> bool {
        let finer = self.fineness * self.fineness;
        let (share, tokens) = (self.share(members) * finer, self.tokens(members) as f32 * self.fineness);
        let budget = self.budget as f32;
        if self.is_top {
            let is_slight = tokens < budget / 4.0;
            share
                < if !is_slight {
                    0.006
                } else if self.files(members) == 1 {
                    0.06
                } else {
                    0.015
                }
        } else {
            share < 0.02 || (tokens < budget / 12.0 && self.files(members) < 5)
        }
    }
}
