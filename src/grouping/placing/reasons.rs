//! Says why code is drawn to a module, by the strongest piece of evidence.

use super::second_look::scatter_of_users;
use super::{Field, Placer};
use crate::base::text::counted;
use crate::facts::ComponentIndex;
use crate::grouping::graph::best;
use crate::grouping::likeness::{Feature, Kind};
use crate::grouping::weights;

impl Placer<'_> {
    pub(super) fn reason(&self, field: &Field, component: ComponentIndex, module: usize) -> String {
        let Some(unit) = self.likeness.unit_of(component) else { return String::new() };
        let has_mates = field.is_example[unit] && field.pulls[unit].iter().any(|pull| pull.0 == module);
        let mates = self.likeness.units[unit].components.iter().copied().take_while(|_| has_mates);
        let mut there = mates.filter(|&mate| {
            !field.is_moving[mate.0 as usize] && self.placement.home_position(mate) == Some(module)
        });
        match there.next() {
            Some(mate) if self.analysis[mate].file == self.analysis[component].file => {
                "code from its file is there".to_owned()
            }
            Some(mate) => format!("it belongs with {}", self.analysis[mate].declared.name),
            None => self.reason_from_links(field, unit, module),
        }
    }

    pub(super) fn reason_from_links(&self, field: &Field, unit: usize, module: usize) -> String {
        let graph = &self.likeness.graph;
        let pull =
            |other: usize| field.pulls[other].iter().find(|pull| pull.0 == module).map_or(0.0, |pull| pull.1);
        let links =
            graph.neighbours(unit).map(|(other, weight)| (other, pull(other) * weight / graph.degree(unit)));
        let link = best(links).filter(|&(_, pull)| pull > 0.0);
        let hints = self.hints.words(unit).filter(|hint| hint.1 == module);
        let hint = best(hints.map(|(feature, _, pull)| (feature, pull)));
        let pulls = hint.into_iter().chain(link).map(|(_, pull)| pull);
        if self.hints.sharing(unit, module) > pulls.fold(0.0, f32::max) {
            return format!("it is used by {}", counted(self.likeness.units[unit].users.len(), "file"));
        }
        let shared = &self.hints.shared;
        if shared.contains(&module) && scatter_of_users(self.likeness, &field.pulls, unit, shared) > 0.0 {
            return "several modules use it".to_owned();
        }
        match (hint, link) {
            (Some((word, hint)), _) if link.is_none_or(|(_, pull)| hint >= pull) => self.hinted(word),
            (_, Some((other, _))) => self.linked(unit, other),
            _ => "code that it works with is there".to_owned(),
        }
    }

    fn hinted(&self, word: Feature) -> String {
        let place = match self.likeness.features.kind(word) {
            Kind::Name => "name",
            Kind::Folder => "folder",
            Kind::Comment => "comment",
            _ => "code",
        };
        format!("its {place} says \"{}\"", self.likeness.features.text(word))
    }

    fn linked(&self, unit: usize, other: usize) -> String {
        let (units, features) = (&self.likeness.units, &self.likeness.features);
        let name = &self.analysis[units[other].lead].declared.name;
        let weight = |graph: &crate::grouping::graph::Graph| {
            graph.neighbours(unit).find(|link| link.0 == other).map_or(0.0, |link| link.1)
        };
        if 2.0 * weights::DEPENDENCY * weight(&self.likeness.dependencies) >= weight(&self.likeness.graph) {
            let uses = units[unit].uses.iter().any(|&(used, _)| used == other);
            return if uses { format!("it uses {name}") } else { format!("{name} uses it") };
        }
        let theirs: rustc_hash::FxHashMap<_, _> = features.of(other).collect();
        let shared: Vec<_> = features
            .of(unit)
            .filter_map(|(feature, weight)| Some((feature, weight * theirs.get(&feature)?)))
            .collect();
        let of_kind =
            |kind| shared.iter().copied().filter(move |&(feature, _)| features.kind(feature) == kind);
        let sums =
            Kind::ALL.map(|kind| (kind, kind.weight() * of_kind(kind).map(|pair| pair.1).sum::<f32>()));
        let kind = best(sums).map_or(Kind::Code, |(kind, _)| kind);
        let word = best(of_kind(kind)).map_or("", |(feature, _)| features.text(feature));
        match kind {
            Kind::Name | Kind::Letters => format!("it is named like {name}"),
            Kind::Folder => format!("its folder is like that of {name}"),
            Kind::Store => format!("it shares {word} with {name}"),
            Kind::Comment | Kind::Code => format!("it is about \"{word}\", like {name}"),
        }
    }
}
