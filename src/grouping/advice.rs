//! How well modules hold together, and where a component would fit best.
//!
//! Everything here looks only at the neighbours of the code in question, so that it can run on a
//! key press whatever the size of the code base.

use std::collections::BTreeMap;

use super::{ModulePath, Placement};
use crate::base::text::counted;
use crate::facts::{Analysis, ComponentIndex, DependencyKind};

/// How many components on either side are looked at for company in a file or folder.
const NEARBY: u32 = 16;

#[derive(Clone, Debug)]
pub struct Fit {
    pub module: ModulePath,
    /// From 0 to 1.
    pub score: f32,
    /// "7 of its 9 ties lead there".
    pub reason: String,
}

#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// The share of its ties that stay inside, from 0 to 1.
    pub cohesion: f32,
    /// Other modules and the number of ties to them, strongest first.
    pub ties: Vec<(ModulePath, usize)>,
    /// Its own components that would fit better elsewhere.
    pub misplaced: Vec<(ComponentIndex, Fit)>,
}

/// What draws some code to one module.
#[derive(Clone, Copy, Default)]
struct Pull {
    ties: usize,
    /// The ties, each counting for less the more widely its other end is tied.
    weight: f32,
    /// Components there that share a file or a folder with the code.
    file_mates: usize,
    folder_mates: usize,
}

/// The pulls on some code, by the position of the module.
#[derive(Default)]
struct Pulls(BTreeMap<usize, Pull>);

impl Pulls {
    /// `is_moving` tells the code itself, which exerts no pull.
    fn add_ties(
        &mut self,
        analysis: &Analysis,
        placement: &Placement,
        component: ComponentIndex,
        is_moving: impl Fn(ComponentIndex) -> bool,
    ) {
        let is_test = analysis[component].declared.is_test;
        for other in neighbours(analysis, component).filter(|&other| !is_moving(other)) {
            let code = &analysis[other];
            if let Some(home) = placement.home_position(other).filter(|_| code.declared.is_test == is_test) {
                let pull = self.0.entry(home).or_default();
                pull.ties += 1;
                pull.weight += 1.0 / ((code.used_by.len() + code.depends_on.len()) as f32).sqrt();
            }
        }
    }

    /// Components are sorted by file, so those of one folder lie near each other.
    fn add_company(
        &mut self,
        analysis: &Analysis,
        placement: &Placement,
        component: ComponentIndex,
        is_moving: impl Fn(ComponentIndex) -> bool,
    ) {
        let folder = |of| analysis.file_of(of).path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let (code, own_folder) = (&analysis[component], folder(component));
        let nearby = (component.0.saturating_sub(NEARBY)..=component.0 + NEARBY).map(ComponentIndex);
        for other in nearby.filter(|&other| !is_moving(other)) {
            let Some(home) = placement.home_position(other) else { continue };
            if analysis[other].declared.is_test == code.declared.is_test && folder(other) == own_folder {
                let pull = self.0.entry(home).or_default();
                pull.folder_mates += 1;
                pull.file_mates += usize::from(analysis[other].file == code.file);
            }
        }
    }

    fn total(&self) -> Pull {
        self.0.values().fold(Pull::default(), |sum, pull| Pull {
            ties: sum.ties + pull.ties,
            weight: sum.weight + pull.weight,
            file_mates: sum.file_mates + pull.file_mates,
            folder_mates: sum.folder_mates + pull.folder_mates,
        })
    }
}

impl Pull {
    /// The mean of its shares of the ties, the folder and the file. A file counts most.
    fn fit(self, total: Self, module: &ModulePath, owner: &str) -> Fit {
        let shares = [
            (self.weight, total.weight, 1.0),
            (self.folder_mates as f32, total.folder_mates as f32, 1.2),
            (self.file_mates as f32, total.file_mates as f32, 3.0),
        ];
        let known = || shares.iter().filter(|(_, whole, _)| *whole > 0.0);
        let sum = known().fold(0.0, |sum, (part, whole, worth)| sum + worth * part / whole);
        let score = sum / known().map(|(_, _, worth)| worth).sum::<f32>().max(1.0);
        let reason = match self {
            Self { file_mates: 1.., .. } => format!("code from {owner} file is there"),
            Self { ties: 1, .. } if total.ties == 1 => format!("{owner} only tie leads there"),
            Self { ties: 1, .. } => format!("1 of {owner} {} leads there", counted(total.ties, "tie")),
            Self { ties: 2.., .. } => format!("{} of {owner} {} ties lead there", self.ties, total.ties),
            Self { folder_mates: 1.., .. } => format!("code from {owner} folder is there"),
            _ => "no ties lead there".to_owned(),
        };
        Fit { module: module.clone(), score, reason }
    }
}

fn neighbours(analysis: &Analysis, component: ComponentIndex) -> impl Iterator<Item = ComponentIndex> {
    let code = &analysis[component];
    code.depends_on.iter().map(|dependency| dependency.target).chain(code.used_by.iter().copied())
}

/// The modules that suit these components, best first; never empty if the tree has a leaf.
/// Quick enough for a key press.
pub fn best_fits(analysis: &Analysis, placement: &Placement, components: &[ComponentIndex]) -> Vec<Fit> {
    let mut moving = components.to_vec();
    moving.sort();
    let is_moving = |other| moving.binary_search(&other).is_ok();
    let mut pulls = Pulls::default();
    for &component in components {
        pulls.add_ties(analysis, placement, component, is_moving);
        pulls.add_company(analysis, placement, component, is_moving);
    }
    let (total, owner) = (pulls.total(), if components.len() == 1 { "its" } else { "their" });
    let is_test = |component: &ComponentIndex| analysis[*component].declared.is_test;
    let are_tests = components.iter().all(is_test);
    let mut fits = Vec::new();
    for (position, module) in placement.modules.iter().enumerate() {
        if module.children.is_empty() || !module.own.is_empty() {
            let pull = pulls.0.get(&position).copied().unwrap_or_default();
            let is_other_kind = module.own.first().is_some_and(is_test) != are_tests;
            fits.push((pull.fit(total, &module.path, owner), is_other_kind));
        }
    }
    fits.sort_by(|(a, a_other), (b, b_other)| b.score.total_cmp(&a.score).then(a_other.cmp(b_other)));
    fits.into_iter().map(|(fit, _)| fit).collect()
}

/// Quick enough for a key press.
pub fn advise(analysis: &Analysis, placement: &Placement, module: &ModulePath) -> Advice {
    let subtree = placement.subtree(module);
    let mut counts = vec![0_usize; placement.modules.len()];
    for &component in placement.modules[subtree.clone()].iter().flat_map(|module| &module.own) {
        for home in neighbours(analysis, component).filter_map(|other| placement.home_position(other)) {
            counts[home] += 1;
        }
    }
    // A tie that stays inside is met from both of its ends.
    let inside = counts[subtree.clone()].iter().sum::<usize>() / 2;
    let outside = counts.iter().enumerate().filter(|(at, count)| **count > 0 && !subtree.contains(at));
    let mut ties: Vec<_> = outside.map(|(at, &count)| (placement.modules[at].path.clone(), count)).collect();
    ties.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let all = inside + ties.iter().map(|(_, count)| count).sum::<usize>();
    let own = placement.get(module).into_iter().flat_map(|module| &module.own);
    let misplaced = own.filter_map(|&c| Some((c, better_home(analysis, placement, c, subtree.start)?)));
    // Of two that each draw the other, only the first is told to move, or they would swap places.
    let is_awaited = |component: ComponentIndex, fit: &Fit| {
        neighbours(analysis, component).filter(|&other| other < component).any(|other| {
            let home = placement.home_position(other).filter(|&at| placement.modules[at].path == fit.module);
            home.and_then(|home| better_home(analysis, placement, other, home))
                .is_some_and(|fit| fit.module == *module)
        })
    };
    let misplaced = misplaced.filter(|(component, fit)| !is_awaited(*component, fit));
    Advice { cohesion: inside as f32 / all.max(1) as f32, ties, misplaced: misplaced.collect() }
}

/// Another module, if the component's other half is there, or if most of its ties lead there and
/// hardly any stay at home.
fn better_home(
    analysis: &Analysis,
    placement: &Placement,
    component: ComponentIndex,
    home: usize,
) -> Option<Fit> {
    let code = &analysis[component];
    let beside = [component.0.wrapping_sub(1), component.0 + 1].map(ComponentIndex);
    if beside
        .iter()
        .any(|&other| placement.home_position(other) == Some(home) && analysis[other].file == code.file)
    {
        return None;
    }
    if let Some(pair) = code.depends_on.iter().find(|dependency| dependency.kind == DependencyKind::Pairs) {
        let there = placement.home_position(pair.target).filter(|there| *there != home)?;
        let reason = format!("its other half, {}, is there", analysis[pair.target].declared.name);
        return Some(Fit { module: placement.modules[there].path.clone(), score: 1.0, reason });
    }
    let mut pulls = Pulls::default();
    pulls.add_ties(analysis, placement, component, |_| false);
    let (total, here) = (pulls.total(), pulls.0.remove(&home).unwrap_or_default());
    let (there, pull) = pulls.0.into_iter().max_by(|(_, a), (_, b)| a.weight.total_cmp(&b.weight))?;
    let is_clear = pull.ties >= 2 && 3 * pull.ties >= 2 * total.ties && pull.weight > 4.0 * here.weight;
    // Ties to widely used code alone prove little.
    (is_clear && pull.weight >= 0.75).then(|| pull.fit(total, &placement.modules[there].path, "its"))
}
