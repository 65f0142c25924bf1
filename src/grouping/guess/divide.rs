//! Divides one set of units into the parts of one level.

use super::Code;
use super::draft::{Label, Part};
use super::folders::{Cutter, Hierarchy};
use super::graph::{Graph, Tally, best, label_count};
use super::leiden::communities;
use super::scale::Scale;
use super::units::grouped;
use crate::base::text::words::{is_word, pieces};
use crate::projection::GroupingStyle;

/// Fewer units than this show no communities worth the name.
const FEWEST_TO_CLUSTER: usize = 6;
/// Below this modularity, folders follow the dependencies no better than chance.
const CHANCE_MODULARITY: f32 = 0.05;

/// Plain modularity favours a few large communities; readers want somewhat more.
const TOP_RESOLUTION: f32 = 1.2;

impl Code<'_> {
    /// By folders where they carry meaning, and by communities elsewhere. May give one part.
    pub fn divide(&self, members: &[usize], scale: &Scale) -> Vec<Part> {
        let mut parts = Vec::new();
        let folders = self.by_folders(members, scale);
        let is_whole = folders.len() == 1;
        for part in folders {
            let is_flat = !matches!(part.label, Label::Folder(_));
            let is_large = scale.is_over_budget(&part.members)
                && (is_whole || (scale.is_top && scale.dominates(&part.members)));
            let is_all = is_whole && scale.is_top && members.len() >= FEWEST_TO_CLUSTER;
            if (is_flat && is_large) || is_all {
                parts.extend(self.by_communities(part, scale));
            } else {
                parts.push(part);
            }
        }
        if scale.is_top {
            self.set_shared_apart(&mut parts);
            self.gather_scraps(&mut parts, scale);
        }
        if !is_whole {
            parts = self.absorb_tiny(parts, &self.dependencies(members), members, scale, |part| {
                part.label != Label::Shared && scale.is_tiny(&part.members)
            });
        }
        parts
    }

    fn by_folders(&self, members: &[usize], scale: &Scale) -> Vec<Part> {
        let whole = || vec![Part::new(Label::Topic, members.to_vec())];
        if self.options.style == GroupingStyle::Business {
            return whole();
        }
        let graph = self.dependencies(members);
        let cuts = [Hierarchy::Disk, Hierarchy::Packages].map(|hierarchy| {
            let parts = Cutter { units: &self.units, hierarchy, scale }.cut(members);
            let modularity = graph.modularity(&labels(&parts, members));
            (parts, modularity)
        });
        let (parts, modularity) = best(cuts).expect("there are two hierarchies");
        // Layers are tied across and not within, yet they are what a developer looks for. So ties
        // overrule only folders whose names say nothing either.
        let is_chance = modularity < CHANCE_MODULARITY && graph.edges().count() >= members.len() / 2;
        let unnamed = parts.iter().filter(|part| !self.is_named(part)).count();
        if parts.len() > 1 && is_chance && 2 * unnamed > parts.len() { whole() } else { parts }
    }

    fn is_named(&self, part: &Part) -> bool {
        let Label::Folder(name) = &part.label else { return true };
        let reading = self.miner.read(name).business_name.to_lowercase();
        !name.ends_with(|c: char| c.is_ascii_digit())
            && pieces(&reading).any(|word| word.len() > 1 && is_word(word))
    }

    /// By subject for the business and on the mainframe, and into communities for what that leaves.
    fn by_communities(&self, whole: Part, scale: &Scale) -> Vec<Part> {
        let members = &whole.members;
        let graph = self.affinity(members);
        let mainframe = members.iter().filter(|&&member| self.units[member].is_mainframe).count();
        let by_subject = self.options.style == GroupingStyle::Business || 2 * mainframe > members.len();
        let (mut parts, others) =
            if by_subject { self.by_subject(members, &graph, scale) } else { (Vec::new(), members.clone()) };
        let among_others = (!parts.is_empty()).then(|| self.affinity(&others));
        let keys: Vec<_> = others.iter().map(|&member| self.units[member].key()).collect();
        let resolution = scale.fineness * if scale.is_top { TOP_RESOLUTION } else { 1.0 };
        let labels = communities(among_others.as_ref().unwrap_or(&graph), &keys, resolution);
        parts.extend(grouped(&others, &labels).into_iter().map(|members| Part::new(Label::Topic, members)));
        if among_others.is_some() && scale.is_top {
            self.gather_by_kind(&mut parts);
        }
        let is_tiny = |part: &Part| match part.label {
            // Below the top, code is divided only to fit, so a few full pages beat many thin ones.
            _ if !scale.is_top => {
                scale.is_tiny(&part.members) || scale.tokens(&part.members) < scale.budget / 4
            }
            Label::Subject(_) => false,
            _ => scale.is_tiny(&part.members),
        };
        let mut parts = self.absorb_tiny(parts, &graph, members, scale, is_tiny);
        whole.hand_down(&mut parts);
        if parts.len() > 1 { parts } else { vec![whole] }
    }

    /// Gives each tiny part, the smallest first, to the part that it is most tied to. Those with no
    /// ties are gathered in one. `graph` is that of `members`.
    fn absorb_tiny(
        &self,
        mut parts: Vec<Part>,
        graph: &Graph,
        members: &[usize],
        scale: &Scale,
        is_tiny: impl Fn(&Part) -> bool,
    ) -> Vec<Part> {
        let mut labels = labels(&parts, members);
        let node = |member: &usize| members.partition_point(|other| other < member);
        let mut tokens: Vec<_> = parts.iter().map(|part| scale.tokens(&part.members)).collect();
        let mut order: Vec<_> = (0..label_count(&labels)).collect();
        order.sort_by_key(|&at| tokens[at]);
        let (mut ties, mut untied) = (Tally::new(parts.len()), None);
        for at in order {
            if !is_tiny(&parts[at]) {
                continue;
            }
            for (other, weight) in parts[at].members.iter().flat_map(|member| graph.neighbours(node(member)))
            {
                ties.add(labels[other], weight);
            }
            let has_room = |other: usize| {
                scale.is_top || tokens[other] > scale.budget || tokens[other] + tokens[at] <= scale.budget
            };
            let options = ties.take().into_iter().filter(|&(other, _)| other != at && has_room(other));
            let pulls =
                options.map(|(other, weight)| (other, weight / (parts[other].members.len() as f32).sqrt()));
            let heir = best(pulls).map(|(other, _)| other);
            let Some(heir) = heir.or(untied.filter(|&other: &usize| !parts[other].members.is_empty())) else {
                untied = Some(at);
                continue;
            };
            let moved = std::mem::take(&mut parts[at].members);
            moved.iter().for_each(|member| labels[node(member)] = heir);
            parts[heir].members.extend(moved);
            tokens[heir] += tokens[at];
        }
        if let Some(at) = untied.filter(|&at| !scale.is_top && is_tiny(&parts[at])) {
            let others = (0..parts.len()).filter(|&other| other != at && !parts[other].members.is_empty());
            if let Some(smallest) = others
                .min_by_key(|&other| tokens[other])
                .filter(|&other| tokens[other] + tokens[at] <= scale.budget)
            {
                let moved = std::mem::take(&mut parts[at].members);
                parts[smallest].members.extend(moved);
            }
        }
        parts.retain(|part| !part.members.is_empty());
        parts.iter_mut().for_each(|part| part.members.sort());
        parts
    }
}

/// For each of the sorted `members`, the position of its part.
fn labels(parts: &[Part], members: &[usize]) -> Vec<usize> {
    let mut labels = vec![0; members.len()];
    for (label, part) in parts.iter().enumerate() {
        for member in &part.members {
            labels[members.partition_point(|other| other < member)] = label;
        }
    }
    labels
}
