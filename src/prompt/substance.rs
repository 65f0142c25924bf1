//! What a page rests on, apart from how its code is commented and laid out.

use serde_json::json;

use super::Prompts;
use super::borrowed::{Summaries, borrow};
use super::excerpt::{Excerpt, Shown};
use super::introduction::Introduction;
use super::listing::Facts;
use super::outline::Outline;
use super::templates::BUILT_IN_FINGERPRINT;
use super::ties::Ties;
use super::vocabulary::meanings;
use crate::grouping::ModulePath;
use crate::prompt::PromptKind;
use crate::readers::{bare_code, bare_lines};

impl Prompts {
    /// A fingerprint of all that goes into a module's page and its parts, but for the pages below it.
    /// It stays the same through a change to comments, layout, line numbers, the cuts between parts,
    /// unreviewed definitions or the offer of tools. `None` if the module has no prompt.
    pub fn substance(&self, module: &ModulePath) -> Option<String> {
        let state = &*self.state;
        let (analysis, session, budget) = (&*state.analysis, &state.session, state.budget);
        let mut outline = Outline::uncut(state, module)?;
        // Any stray file changes these counts, such as a log that a CI job leaves in the folder.
        outline.place.unread.clear();
        let own = outline.components();
        let mut code = Vec::new();
        for excerpts in outline.excerpts.chunk_by(Excerpt::in_same_file(analysis)) {
            let file = analysis.file_of(excerpts[0].component);
            let lines = bare_lines(file);
            code.extend(excerpts.iter().map(|&excerpt| {
                let spans: Vec<_> = excerpt.spans(analysis).collect();
                let cited_as = state.memo.cited_as(analysis, &file.path);
                (Facts::of(analysis, excerpt, &outline), cited_as, bare_code(file, &lines, &spans))
            }));
        }
        let shown: Vec<_> = outline.excerpts.iter().map(|&excerpt| Shown::new(analysis, excerpt)).collect();
        // The parts of a large module each borrow their share.
        let mut borrowed =
            borrow(analysis, &state.memo, &shown, &outline.withheld, usize::MAX / 2, Summaries::Without);
        let terms = meanings(analysis, state.glossary(), &own, &borrowed);
        borrowed.sources.iter_mut().for_each(|source| source.declarations.retain(|c| !c.is_whitespace()));
        let mut ties = Ties::of(analysis, &state.memo, &own, &outline.withheld);
        ties.purposes.clear();
        let introduction = (outline.kind == PromptKind::Overview).then(|| {
            let mut introduction = Introduction::of(analysis, &outline.withheld, budget.introduction);
            introduction.entry_points.iter_mut().for_each(|started| started.summary.clear());
            introduction
        });
        let substance = json!([
            [&*BUILT_IN_FINGERPRINT, &session.settings.project, &self.name(&outline.id)],
            [
                json!(session.templates),
                json!(session.settings.mask),
                json!(session.settings.max_token_per_module)
            ],
            state.frame().slots_for(&outline),
            session.projection.as_ref().map(|projection| &projection.supplementary_file_role),
            state.supplements().show(analysis, &outline.files, budget.files),
            [
                json!(outline.place),
                json!(code),
                json!(borrowed),
                json!(terms),
                json!(ties),
                json!(introduction)
            ],
        ]);
        Some(blake3::hash(substance.to_string().as_bytes()).to_hex()[..24].to_owned())
    }
}
