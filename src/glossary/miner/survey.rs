//! What the code as a whole says about its names.

use super::hints::HintSources;
use super::learned::Learned;
use super::manuals::Manuals;
use super::names::DeclaredNames;
use super::own_words::OwnWords;
use super::pasted::PastedComments;
use super::prefixes::Prefixes;
use super::subject::Subject;
use crate::facts::Analysis;
use crate::projection::CodeProvenance;

pub struct Survey {
    pub sources: HintSources,
    pub words: OwnWords,
    pub prefixes: Prefixes,
    pub learned: Learned,
    pub subject: Subject,
}

impl Survey {
    /// `team` holds the short forms that the session explains.
    pub fn take<'a>(
        analysis: &Analysis,
        team: impl Iterator<Item = &'a String> + Send,
        provenance: Option<&CodeProvenance>,
    ) -> Self {
        let names = DeclaredNames::of(analysis);
        let (words, (prefixes, pasted, manuals)) = rayon::join(
            || OwnWords::gather(analysis, &names.all, team),
            || {
                let pasted = PastedComments::find(analysis, &names.all);
                (Prefixes::find(analysis, provenance), pasted, Manuals::read(analysis, &names))
            },
        );
        let mut sources = HintSources { names, pasted, manuals };
        let (learned, subject) = rayon::join(
            || Learned::from_code(analysis, &sources, &prefixes),
            || Subject::of(analysis, &sources, &words),
        );
        sources.manuals.prose = Vec::new();
        Self { sources, words, prefixes, learned, subject }
    }

    pub fn names(&self) -> &DeclaredNames {
        &self.sources.names
    }
}
