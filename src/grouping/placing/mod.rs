//! Where code belongs, judged from the code that is placed already and from the names and notes of
//! the modules. New code, advice, dissolving a module and following a move all ask this one model.
//!
//! Placed code is an example that draws similar code to its module. Code with no place yet passes
//! that pull on, so three examples can fill a module of a hundred files.

mod hints;
mod matching;
mod reasons;
mod second_look;
mod spread;

use rayon::prelude::*;

use super::graph::Tally;
use super::likeness::{Likeness, pairs};
use super::{Chance, ModulePath, Occurrence, Origin, Placement, weights};
use crate::facts::{Analysis, ComponentIndex};
pub(super) use hints::Hints;
pub use matching::{Catch, catch, matching};
pub(super) use spread::{Pulls, spread};
use spread::{confidences, gather, strongest_first};

/// A module that suits some code.
#[derive(Clone, Debug)]
pub struct Fit {
    pub module: ModulePath,
    pub confidence: Chance,
    /// Such as "it uses Order".
    pub reason: String,
}

/// How a component stands in its module.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    ByHand,
    /// In an accepted module, or caught by a pattern of its module.
    Agreed,
    /// From the first guess or a loaded tree.
    Listed,
    Unconfirmed(Chance),
}

impl Standing {
    fn weight(self) -> f32 {
        match self {
            Self::ByHand => weights::EXAMPLE_BY_HAND,
            Self::Agreed | Self::Listed => 1.0,
            Self::Unconfirmed(confidence) => weights::EXAMPLE_UNCONFIRMED * confidence.share(),
        }
    }

    fn is_fixed(self) -> bool {
        matches!(self, Self::ByHand | Self::Agreed)
    }
}

/// Modules are known by their position in the placement. Quick enough to make on a key press.
pub struct Placer<'a> {
    analysis: &'a Analysis,
    likeness: &'a Likeness,
    placement: &'a Placement,
    /// For each placed component, its module and how it stands there.
    standings: Vec<Option<(usize, Standing)>>,
    /// Whether each module may be given code.
    is_open: Vec<bool>,
    /// Whether each module holds any tests, and any other code.
    holds: Vec<(bool, bool)>,
    hints: Hints<'a>,
}

/// The pulls on every unit while some components have no place.
struct Field {
    pulls: Vec<Pulls>,
    is_example: Vec<bool>,
    is_moving: Vec<bool>,
}

impl<'a> Placer<'a> {
    pub fn new(analysis: &'a Analysis, likeness: &'a Likeness, placement: &'a Placement) -> Self {
        let mut standings = vec![None; analysis.components.len()];
        let mut holds = vec![(false, false); placement.modules.len()];
        for (position, placed) in placement.modules.iter().enumerate() {
            let module = &placed.module;
            for (id, component) in &placed.entries {
                let Some(component) = component.filter(|&c| placement.home_position(c) == Some(position))
                else {
                    continue;
                };
                let is_caught = || module.patterns.iter().any(|pattern| pattern.matches(analysis, component));
                let standing = match module.origins.get(id) {
                    Some(Origin::ByHand) => Standing::ByHand,
                    _ if module.accepted.is_some() || is_caught() => Standing::Agreed,
                    Some(Origin::Unconfirmed { confidence, .. }) => Standing::Unconfirmed(*confidence),
                    None => Standing::Listed,
                };
                standings[component.0 as usize] = Some((position, standing));
                let is_test = analysis[component].declared.is_test;
                holds[position] = (holds[position].0 || is_test, holds[position].1 || !is_test);
            }
        }
        let modules = &placement.modules;
        let is_open: Vec<_> =
            modules.iter().map(|module| module.children.is_empty() || !module.own.is_empty()).collect();
        let described = modules.iter().enumerate().filter(|&(position, _)| is_open[position]).map(
            |(position, placed)| {
                let context = format!("{} {}", placed.path.parent().name(), placed.module.note);
                (position, placed.path.name().to_owned(), context)
            },
        );
        let hints = Hints::new(likeness, described);
        Self { analysis, likeness, placement, standings, is_open, holds, hints }
    }

    /// The best home for each of these components, wherever it is now. Empty if the tree is.
    pub fn homes(&self, components: &[ComponentIndex]) -> Vec<(ComponentIndex, Fit)> {
        let field = self.field(components);
        let home = |&component: &ComponentIndex| {
            let best = confidences(&self.pulls_on(&field, component)).next();
            let fit = best.map(|(module, confidence)| self.fit(&field, component, module, confidence));
            Some((component, fit.or_else(|| self.last_resort(component))?))
        };
        components.par_iter().filter_map(home).collect()
    }

    /// The modules that draw these components as a whole, the best first.
    pub fn fits(&self, components: &[ComponentIndex]) -> Vec<Fit> {
        let field = self.field(components);
        let each: Vec<_> = components.iter().map(|&component| self.pulls_on(&field, component)).collect();
        let mut all = Tally::new(self.is_open.len());
        each.iter().flatten().for_each(|&(module, pull)| all.add(module, pull / each.len() as f32));
        let fit = |(module, confidence)| {
            let pull = |pulls: &Pulls| pulls.iter().find(|pull| pull.0 == module).map_or(0.0, |pull| pull.1);
            let (keenest, _) = super::graph::best(components.iter().copied().zip(each.iter().map(pull)))?;
            let mut fit = self.fit(&field, keenest, module, confidence);
            if components.len() > 1 {
                fit.reason = format!("{}: {}", self.analysis[keenest].declared.name, fit.reason);
            }
            Some(fit)
        };
        confidences(&strongest_first(all.take())).filter_map(fit).collect()
    }

    /// The code that would follow these components, which a person has just placed, to their modules.
    /// Only code that is well linked to them follows, and none that was placed by hand, is accepted or is
    /// caught by a pattern.
    pub fn followers(&self, placed: &[ComponentIndex]) -> Vec<(ComponentIndex, Fit)> {
        let graph = &self.likeness.graph;
        let mut units: Vec<_> =
            placed.iter().filter_map(|&component| self.likeness.unit_of(component)).collect();
        units.sort_unstable();
        units.dedup();
        let mut nearness = vec![0.0_f32; graph.size()];
        for unit in units {
            nearness[unit] = 1.0;
            graph
                .neighbours(unit)
                .for_each(|(other, weight)| nearness[other] += weight / graph.degree(other));
        }
        let is_similar = |component: &ComponentIndex| {
            self.likeness.unit_of(*component).is_some_and(|unit| nearness[unit] >= weights::FOLLOW_LINKS)
        };
        let may_follow = |component: &ComponentIndex| match self.standings[component.0 as usize] {
            Some((_, Standing::Unconfirmed(_))) => true,
            Some((_, Standing::Listed)) => is_similar(component),
            _ => false,
        };
        let candidates: Vec<_> = self.analysis.indices().filter(may_follow).collect();
        let mut is_target = vec![false; self.is_open.len()];
        placed
            .iter()
            .filter_map(|&c| self.placement.home_position(c))
            .for_each(|module| is_target[module] = true);
        let field = self.field(&candidates);
        let follow = |&component: &ComponentIndex| {
            let (module, confidence) = confidences(&self.pulls_on(&field, component)).next()?;
            let is_elsewhere = self.placement.home_position(component) != Some(module);
            (is_target[module] && is_elsewhere && confidence >= weights::FOLLOW_CONFIDENCE)
                .then(|| (component, self.fit(&field, component, module, confidence)))
        };
        candidates.par_iter().filter(|component| is_similar(component)).filter_map(follow).collect()
    }

    /// Those of these components that would clearly fit better in another module, with that module.
    /// Unconfirmed code is left to its review.
    pub fn misplaced(&self, components: &[ComponentIndex]) -> Vec<(ComponentIndex, Fit)> {
        let field = self.field(&[]);
        let home = |unit: usize| self.placement.home_position(self.likeness.units[unit].lead);
        let advise = |&component: &ComponentIndex| {
            self.standings[component.0 as usize].filter(|(_, how)| *how == Standing::Listed)?;
            let unit = self.likeness.unit_of(component)?;
            if field.pulls[unit].len() > 1 {
                return self.parted(self.likeness.units[unit].lead, component);
            }
            let (module, confidence) = self.better_module(&field, unit)?;
            // Of two that each draw the other, only the first is told to move, or they would swap places.
            let is_awaited = self.likeness.graph.neighbours(unit).any(|(other, _)| {
                other < unit
                    && home(other) == Some(module)
                    && self.better_module(&field, other).map(|to| to.0) == home(unit)
            });
            let reason = (!is_awaited).then(|| self.reason_from_links(&field, unit, module))?;
            Some((
                component,
                Fit { module: self.path(module), confidence: f64::from(confidence).into(), reason },
            ))
        };
        components.par_iter().filter_map(advise).collect()
    }

    fn better_module(&self, field: &Field, unit: usize) -> Option<(usize, f32)> {
        let lead = self.likeness.units[unit].lead;
        let (home, _) = self.standings[lead.0 as usize].filter(|(_, how)| !how.is_fixed())?;
        let mut tally = Tally::new(self.is_open.len());
        gather(self.likeness, &field.pulls, unit, &mut tally);
        self.hints.of(unit).into_iter().for_each(|(module, pull)| tally.add(module, pull));
        let best = confidences(&self.allowed(lead, tally.take())).next();
        best.filter(|&(module, confidence)| module != home && confidence >= weights::MISPLACED_CONFIDENCE)
    }

    /// Advice for a declaration that is away from its definition.
    fn parted(&self, lead: ComponentIndex, component: ComponentIndex) -> Option<(ComponentIndex, Fit)> {
        let (home, _) = self.standings[component.0 as usize].filter(|(_, how)| !how.is_fixed())?;
        let half = pairs(self.analysis, component).next()?;
        let is_fixed = self.standings[half.0 as usize]?.1.is_fixed();
        let gives_way = is_fixed || self.analysis[component].file != self.analysis[lead].file;
        let there = self.placement.home_position(half).filter(|&there| there != home && gives_way)?;
        let reason = format!("its other half, {}, is there", self.analysis[half].declared.name);
        Some((component, Fit { module: self.path(there), confidence: Chance::CERTAIN, reason }))
    }

    fn field(&self, moving: &[ComponentIndex]) -> Field {
        let mut is_moving = vec![false; self.standings.len()];
        moving.iter().for_each(|component| is_moving[component.0 as usize] = true);
        let mut tally = Tally::new(self.is_open.len());
        let (mut pulls, mut is_example, mut free) = (Vec::new(), Vec::new(), Vec::new());
        for (number, unit) in self.likeness.units.iter().enumerate() {
            let staying = unit.components.iter().filter(|component| !is_moving[component.0 as usize]);
            let examples: Vec<_> =
                staying.filter_map(|component| self.standings[component.0 as usize]).collect();
            for (module, standing) in &examples {
                tally.add(*module, standing.weight() / examples.len() as f32);
            }
            pulls.push(tally.take());
            is_example.push(!examples.is_empty());
            if examples.is_empty() && !moving.is_empty() {
                let mut hints = self.hints.of(number);
                if let Some((module, Standing::Unconfirmed(confidence))) =
                    self.standings[unit.lead.0 as usize]
                {
                    hints.push((module, weights::STAYING * confidence.share()));
                }
                free.push((number, hints));
            }
        }
        spread(self.likeness, &mut pulls, &free, self.is_open.len());
        if 2 * free.len() > pulls.len() && !self.is_open.is_empty() {
            second_look::look_again(self.likeness, &mut pulls, free, self.is_open.len(), &self.hints.shared);
        }
        Field { pulls, is_example, is_moving }
    }

    /// The strongest first.
    fn pulls_on(&self, field: &Field, component: ComponentIndex) -> Pulls {
        let Some(unit) = self.likeness.unit_of(component) else { return Vec::new() };
        if !field.is_example[unit] {
            return self.allowed(component, field.pulls[unit].clone());
        }
        let mut tally = Tally::new(self.is_open.len());
        field.pulls[unit].iter().for_each(|&(module, pull)| tally.add(module, weights::SAME_UNIT * pull));
        gather(self.likeness, &field.pulls, unit, &mut tally);
        let code = &self.analysis[component];
        let linked =
            code.depends_on.iter().map(|dependency| dependency.target).chain(code.used_by.iter().copied());
        let staying = linked.filter(|other| !field.is_moving[other.0 as usize]);
        let homes: Vec<_> = staying.filter_map(|other| self.placement.home_position(other)).collect();
        homes.iter().for_each(|&home| tally.add(home, weights::OWN_DEPENDENCIES / homes.len() as f32));
        self.allowed(component, tally.take())
    }

    /// Tests go where there are tests, and other code does not, if there is a choice.
    fn allowed(&self, component: ComponentIndex, mut pulls: Pulls) -> Pulls {
        if pulls.iter().any(|&(module, _)| self.suits(component, module)) {
            pulls.retain(|&(module, _)| self.suits(component, module));
        }
        strongest_first(pulls)
    }

    fn suits(&self, component: ComponentIndex, module: usize) -> bool {
        let (tests, product) = self.holds[module];
        if self.analysis[component].declared.is_test { tests || !product } else { product || !tests }
    }

    fn last_resort(&self, component: ComponentIndex) -> Option<Fit> {
        let open = (0..self.is_open.len()).rev().filter(|&module| self.is_open[module]);
        let module = open.max_by_key(|&module| {
            (self.suits(component, module), self.placement.modules[module].own.len())
        })?;
        let reason = "nothing like it is placed yet".to_owned();
        Some(Fit { module: self.path(module), confidence: Chance::default(), reason })
    }

    fn fit(&self, field: &Field, component: ComponentIndex, module: usize, confidence: f32) -> Fit {
        let reason = self.reason(field, component, module);
        Fit { module: self.path(module), confidence: f64::from(confidence).into(), reason }
    }

    fn path(&self, module: usize) -> ModulePath {
        self.placement.modules[module].path.clone()
    }
}

impl Fit {
    pub fn origin(&self) -> Origin {
        Origin::Unconfirmed { confidence: self.confidence, reason: self.reason.clone() }
    }
}

impl Placement {
    /// The unconfirmed placements, the least sure first.
    pub fn unconfirmed(&self) -> Vec<(Occurrence, ComponentIndex, Chance)> {
        let mut found = Vec::new();
        for placed in self.modules.iter().filter(|placed| !placed.module.origins.is_empty()) {
            for (id, component) in &placed.entries {
                if let (Some(Origin::Unconfirmed { confidence, .. }), Some(component)) =
                    (placed.module.origins.get(id), component)
                {
                    found.push((
                        Occurrence { module: placed.path.clone(), id: id.clone() },
                        *component,
                        *confidence,
                    ));
                }
            }
        }
        found.sort_by_key(|&(_, _, confidence)| confidence);
        found
    }
}
