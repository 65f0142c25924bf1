//! Every declared name, with the places that declare it and the clues about it.

use compact_str::CompactString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::facts::{Analysis, Clue, ComponentIndex, FILLER};
use crate::glossary::declarations::Site;
use crate::glossary::qualified::Qualified;

#[derive(Default)]
pub struct DeclaredNames {
    /// In the order of their first declarations.
    pub all: Vec<Declared>,
    positions: FxHashMap<CompactString, usize>,
    /// Each as a component, and a position among its clues.
    clues: FxHashMap<CompactString, Vec<(ComponentIndex, u32)>>,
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
