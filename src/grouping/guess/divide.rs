//! Builds the candidates for one level: along folders, or from what the code is about.

use super::Code;
use super::candidates::{Basis, Candidate};
use super::draft::{Label, Part, labels};
use super::folders::{Cutter, Hierarchy};
use super::leiden::communities;
use super::scale::Scale;
use crate::grouping::graph::{Graph, Tally, best, grouped, label_count};
use crate::grouping::weights;
use crate::projection::GroupingStyle;

impl Code<'_> {
    /// The dependencies among these sorted units.
    pub fn dependencies(&self, members: &[usize]) -> Graph {
        self.likeness.dependencies.among(members)
    }

    /// All the evidence about these sorted units.
    pub fn affinity(&self, members: &[usize]) -> Graph {
        self.likeness.graph.among(members).balanced()
    }

    /// A part for each folder. A large heap of files beside the folders is divided by content, and one of
    /// tiny folders into those that are alike.
    pub fn by_folders(&self, members: &[usize], scale: &Scale, hierarchy: Hierarchy) -> Vec<Part> {
        let cutter =
            Cutter { folders: &self.folders, dependencies: &self.likeness.dependencies, hierarchy, scale };
        let folders = cutter.cut(members);
        if folders.len() < 2 {
            return folders;
        }
        let mut parts = Vec::new();
        for part in folders {
            if scale.is_top
                && matches!(part.label, Label::Folders(_))
                && scale.share(&part.members) > weights::LARGE_HEAP
            {
                let small = cutter.each_folder(&part.members);
                let is_slight = |part: &Part| scale.share(&part.members) < weights::WEIGHTY_SHARE / 2.0;
                let bundles = self.absorb_tiny(
                    small.clone(),
                    &self.affinity(&part.members),
                    &part.members,
                    scale,
                    is_slight,
                );
                let mut bundles = self.relabelled(bundles, &small, scale);
                part.hand_down(&mut bundles);
                parts.extend(bundles);
                continue;
            }
            let is_heap = !matches!(part.label, Label::Folder(_))
                && scale.is_top
                && scale.is_over_budget(&part.members)
                && scale.dominates(&part.members);
            let candidates = if is_heap {
                self.by_content(&part.members, scale, GroupingStyle::Structure)
            } else {
                Vec::new()
            };
            match self.choose(candidates, &part.members, scale) {
                Some(mut inner) => {
                    part.hand_down(&mut inner);
                    parts.extend(inner);
                }
                None => parts.push(part),
            }
        }
        self.absorb_tiny(parts, &self.dependencies(members), members, scale, |part| {
            part.label != Label::Shared && scale.is_tiny(&part.members)
        })
    }

    /// Communities and, for the business and on the mainframe, subjects. Business areas stay whole in
    /// both, and make a map of their own if they hold most of the code.
    pub fn by_content(&self, members: &[usize], scale: &Scale, style: GroupingStyle) -> Vec<Candidate> {
        let is_business = style == GroupingStyle::Business;
        let (areas, are_enough) =
            if is_business && scale.is_top { self.areas(members, scale) } else { Default::default() };
        let homes = self.homes(&areas);
        let rest: Vec<_> = members.iter().copied().filter(|&member| homes[member].is_none()).collect();
        let graph = self.affinity(&rest);
        let mainframe = members.iter().filter(|&&member| self.units[member].is_mainframe).count();
        let has_subjects = is_business || 2 * mainframe > members.len();

        let subjects = has_subjects.then(|| self.by_subject(&rest, &graph, scale)).flatten();
        let subjects = subjects.map(|(mut parts, others)| {
            parts.extend(self.communities(&others, &self.affinity(&others), scale));
            (Basis::Subjects, parts)
        });
        let mut communities = self.communities(&rest, &graph, scale);
        if has_subjects {
            communities = self.with_subjects(communities, scale);
        }
        let mut found = Vec::new();
        if are_enough {
            found.push(Candidate { basis: Basis::Areas, parts: self.filled_areas(&areas, members) });
        }
        for (basis, mut parts) in subjects.into_iter().chain([(Basis::Communities, communities)]) {
            if has_subjects && scale.is_top {
                self.gather_by_kind(&mut parts);
            }
            let mut parts = self.tidied(parts, &graph, &rest, scale, areas.len());
            parts.extend(areas.iter().cloned());
            if scale.is_top {
                self.set_shared_apart(&mut parts);
                self.gather_scraps(&mut parts, scale);
            }
            found.push(Candidate { basis, parts });
        }
        found.retain(|candidate| candidate.parts.len() > 1);
        found
    }

    fn communities(&self, members: &[usize], graph: &Graph, scale: &Scale) -> Vec<Part> {
        let keys: Vec<_> = members.iter().map(|&member| self.units[member].key()).collect();
        let find =
            |resolution: f32| grouped(members, &communities(graph, &keys, scale.fineness * resolution));
        let is_large_and_flat =
            self.options.style == GroupingStyle::Structure && scale.is_over_budget(members);
        let resolutions: &[f32] = match (scale.is_top, is_large_and_flat) {
            (false, _) => &[1.0],
            (true, false) => &weights::TOP_RESOLUTIONS[1..],
            (true, true) => &weights::TOP_RESOLUTIONS,
        };
        let mut groups = Vec::new();
        for &resolution in resolutions {
            groups = find(resolution);
            let sizeable = groups.iter().filter(|members| !scale.is_tiny(members)).count();
            if sizeable as f32 <= weights::MOST_TOP_MODULES * scale.fineness {
                break;
            }
        }
        groups.into_iter().map(|members| Part::new(Label::Topic, members)).collect()
    }

    /// Without the tiny parts and, at the top, with no more than a reader can take in beside `others`.
    pub fn tidied(
        &self,
        parts: Vec<Part>,
        graph: &Graph,
        members: &[usize],
        scale: &Scale,
        others: usize,
    ) -> Vec<Part> {
        let is_tiny = |part: &Part| match part.label {
            // Below the top, code is divided only to fit, so a few full pages beat many thin ones.
            _ if !scale.is_top => scale.is_tiny(&part.members) || scale.fills(&part.members) < weights::THIN,
            Label::Subject(_) => false,
            _ => scale.is_tiny(&part.members),
        };
        let mut parts = self.absorb_tiny(parts, graph, members, scale, is_tiny);
        let most = (weights::MOST_TOP_MODULES * scale.fineness) as usize;
        // One place is kept for the shared code.
        let room = most.saturating_sub(others + 1).max(most / 2).max(2);
        while scale.is_top && parts.len() > room {
            let mut shares: Vec<_> = parts.iter().map(|part| scale.share(&part.members)).collect();
            shares.sort_by(f32::total_cmp);
            let (before, limit) = (parts.len(), shares[parts.len() - room - 1]);
            parts =
                self.absorb_tiny(parts, graph, members, scale, |part| scale.share(&part.members) <= limit);
            if parts.len() == before {
                break;
            }
        }
        parts
    }

    /// Has each part that was made of several `folders` list them, unless one of them makes most of it.
    pub fn relabelled(&self, mut parts: Vec<Part>, folders: &[Part], scale: &Scale) -> Vec<Part> {
        for part in &mut parts {
            let within =
                folders.iter().filter(|folder| part.members.binary_search(&folder.members[0]).is_ok());
            let named = within.filter_map(|folder| match &folder.label {
                Label::Folder(name) => Some((name.clone(), scale.share(&folder.members))),
                _ => None,
            });
            let mut named: Vec<_> = named.collect();
            named.sort_by(|a, b| b.1.total_cmp(&a.1));
            part.label = match &named[..] {
                [] => continue,
                [(name, share), ..] if *share >= weights::MOST * scale.share(&part.members) => {
                    Label::Folder(name.clone())
                }
                _ => Label::Folders(named.into_iter().map(|(name, _)| name).collect()),
            };
        }
        parts
    }

    /// Gives each tiny part, the smallest first, to the part that it is most linked to. Those with no
    /// links, or at the top only faint ones, are gathered in one. `graph` is that of `members`.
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
        let (mut links, mut unlinked) = (Tally::new(parts.len()), None);
        for at in order {
            if !is_tiny(&parts[at]) {
                continue;
            }
            for (other, weight) in parts[at].members.iter().flat_map(|member| graph.neighbours(node(member)))
            {
                links.add(labels[other], weight);
            }
            let has_room = |other: usize| {
                scale.is_top || tokens[other] > scale.budget || tokens[other] + tokens[at] <= scale.budget
            };
            let links = links.take();
            let all: f32 = links.iter().map(|(_, weight)| weight).sum();
            let least = if scale.is_top { weights::FAINT_LINK * all } else { 0.0 };
            let options = links
                .into_iter()
                .filter(|&(other, weight)| other != at && weight >= least && has_room(other));
            let pulls = options.map(|(other, weight)| (other, weight / parts[other].members.len() as f32));
            let heir = best(pulls).map(|(other, _)| other);
            let Some(heir) = heir.or(unlinked.filter(|&other: &usize| !parts[other].members.is_empty()))
            else {
                unlinked = Some(at);
                continue;
            };
            let moved = std::mem::take(&mut parts[at].members);
            moved.iter().for_each(|member| labels[node(member)] = heir);
            parts[heir].members.extend(moved);
            tokens[heir] += tokens[at];
        }
        if let Some(at) = unlinked.filter(|&at| !scale.is_top && is_tiny(&parts[at])) {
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
