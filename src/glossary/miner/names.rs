//! Every declared name, with the places that declare it and the clues about it.

use compact_str::CompactString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::facts::logic::{Flow, FlowKind};
use crate::facts::{Analysis, Clue, ComponentIndex, FILLER, NameId};
use crate::glossary::declarations::{Place, Site};
use crate::glossary::qualified::Qualified;

#[derive(Default)]
pub struct DeclaredNames {
    /// In the order of their first declarations.
    pub all: Vec<Declared>,
    positions: FxHashMap<CompactString, usize>,
    /// Each as a component, and a position among its clues.
    clues: FxHashMap<CompactString, Vec<(ComponentIndex, u32)>>,
    /// The positions of the first few flows that copy a value to or from each name.
    copies: FxHashMap<NameId, Vec<u32>>,
}

/// A name may be copied thousands of times; the first few say enough.
const COPIES_KEPT: usize = 8;

/// Whether both ends of a flow hold the same value.
pub fn is_copy(flow: &Flow) -> bool {
    matches!(flow.kind, FlowKind::Copy | FlowKind::Argument | FlowKind::Column)
}

/// One name, with all that declare it.
pub struct Declared {
    pub name: CompactString,
    /// The most telling first. Never empty.
    pub sites: Vec<Site>,
}

impl DeclaredNames {
    pub fn of(analysis: &Analysis) -> Self {
        let mut names = Self::default();
        analysis.indices().for_each(|component| names.add(analysis, component));
        let sort = |declared: &mut Declared| declared.sites.sort_by_key(|site| site.precedence(analysis));
        names.all.par_iter_mut().for_each(sort);
        for (at, flow) in (0..).zip(&analysis.flows).filter(|(_, flow)| flow.kind == FlowKind::Copy) {
            for end in [flow.from, flow.to] {
                let copies = names.copies.entry(end).or_default();
                copies.extend((copies.len() < COPIES_KEPT).then_some(at));
            }
        }
        names
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn find(&self, name: &str) -> Option<&Declared> {
        Some(&self.all[self.position(name)?])
    }

    /// The name behind a plain or qualified identifier. Mainframe names may come in any case.
    pub fn find_term(&self, identifier: &str) -> Option<&Declared> {
        self.find(identifier).or_else(|| {
            let name = Qualified::parse(identifier).name;
            self.find(name).or_else(|| self.find(&name.to_uppercase()).filter(|_| name.contains('-')))
        })
    }

    pub fn clues<'a>(
        &'a self,
        analysis: &'a Analysis,
        name: &str,
    ) -> impl Iterator<Item = (ComponentIndex, &'a Clue)> + use<'a> {
        let clues = self.clues.get(name).into_iter().flatten();
        clues.map(move |&(component, at)| (component, &analysis[component].declared.clues[at as usize]))
    }

    /// Some of the names that `name` is copied to or from, each with the place.
    pub fn copies<'a>(
        &'a self,
        analysis: &'a Analysis,
        name: &str,
    ) -> impl Iterator<Item = (&'a str, Place)> + use<'a> {
        let id = analysis.names.find(name);
        id.and_then(|id| self.copies.get(&id)).into_iter().flatten().map(move |&at| {
            let flow = &analysis.flows[at as usize];
            let other = if Some(flow.from) == id { flow.to } else { flow.from };
            (analysis.names.text(other), Place { component: flow.component, line: flow.line })
        })
    }

    fn add(&mut self, analysis: &Analysis, component: ComponentIndex) {
        let declaration = &analysis[component].declared;
        for member in std::iter::once(None).chain((0..declaration.members.len() as u32).map(Some)) {
            let site = Site { component, member };
            let name = site.name(analysis);
            if let Some(at) = self.position(name) {
                self.all[at].sites.push(site);
            } else if !name.is_empty() && name != FILLER {
                self.positions.insert(name.into(), self.all.len());
                self.all.push(Declared { name: name.into(), sites: vec![site] });
            }
        }
        for (at, clue) in (0..).zip(&declaration.clues) {
            self.clues.entry(clue.identifier.clone()).or_default().push((component, at));
        }
    }
}
