//! What the code as a whole says about its names.

use compact_str::CompactString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::MiningOptions;
use super::comments::PastedComments;
use super::learned::Learned;
use super::own_words::OwnWords;
use super::prefixes::Prefixes;
use super::ranking::Ranker;
use super::selection::Selector;
use crate::facts::{Analysis, ComponentIndex};
use crate::glossary::declarations::Site;
use crate::glossary::qualified::Qualified;

#[derive(Default)]
pub struct Survey {
    /// In the order of their first declarations.
    pub declared: Vec<Declared>,
    positions: FxHashMap<CompactString, usize>,
    clues: FxHashMap<CompactString, Vec<ClueAt>>,
    pub words: OwnWords,
    pub prefixes: Prefixes,
    pub pasted: PastedComments,
    pub learned: Learned,
}

/// One name, with all that declare it.
pub struct Declared {
    pub name: CompactString,
    /// The most telling first. Never empty.
    pub sites: Vec<Site>,
    /// Whether it belongs in the glossary.
    pub is_term: bool,
    pub impact: f32,
}

/// A component, and a position among its clues.
pub type ClueAt = (ComponentIndex, u32);

impl Survey {
    pub fn take(analysis: &Analysis, options: &MiningOptions) -> Self {
        let mut survey = Self::default();
        analysis.indices().for_each(|component| survey.index(analysis, component));
        let by_precedence =
            |declared: &mut Declared| declared.sites.sort_by_key(|site| site.precedence(analysis));
        survey.declared.par_iter_mut().for_each(by_precedence);
        (survey.words, (survey.prefixes, survey.pasted)) = rayon::join(
            || OwnWords::gather(analysis, &survey.declared, options.abbreviations.keys()),
            || {
                (
                    Prefixes::find(analysis, options.provenance.as_ref()),
                    PastedComments::find(analysis, &survey.declared),
                )
            },
        );
        survey.learned = Learned::from_code(analysis, &survey);
        survey.judge(analysis, options);
        survey
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn find(&self, name: &str) -> Option<&Declared> {
        Some(&self.declared[self.position(name)?])
    }

    /// The name behind a plain or qualified identifier. Mainframe names may come in any case.
    pub fn find_term(&self, identifier: &str) -> Option<&Declared> {
        self.find(identifier).or_else(|| {
            let name = Qualified::parse(identifier).name;
            self.find(name).or_else(|| self.find(&name.to_uppercase()).filter(|_| name.contains('-')))
        })
    }

    pub fn clues(&self, name: &str) -> &[ClueAt] {
        self.clues.get(name).map_or(&[], Vec::as_slice)
    }

    fn index(&mut self, analysis: &Analysis, component: ComponentIndex) {
        let declaration = &analysis[component].declared;
        for member in std::iter::once(None).chain((0..declaration.members.len() as u32).map(Some)) {
            let site = Site { component, member };
            let name = site.name(analysis);
            if let Some(at) = self.position(name) {
                self.declared[at].sites.push(site);
            } else if !name.is_empty() && name != "FILLER" {
                self.positions.insert(name.into(), self.declared.len());
                self.declared.push(Declared {
                    name: name.into(),
                    sites: vec![site],
                    is_term: false,
                    impact: 0.0,
                });
            }
        }
        for (at, clue) in (0..).zip(&declaration.clues) {
            self.clues.entry(clue.identifier.clone()).or_default().push((component, at));
        }
    }

    fn judge(&mut self, analysis: &Analysis, options: &MiningOptions) {
        let selector = Selector { analysis, survey: self };
        let ranker = Ranker::new(analysis, self, options.provenance.as_ref());
        let judge = |declared| (selector.is_term(declared), ranker.impact(declared));
        let verdicts: Vec<_> = self.declared.par_iter().map(judge).collect();
        for (declared, verdict) in self.declared.iter_mut().zip(verdicts) {
            (declared.is_term, declared.impact) = verdict;
        }
    }
}
