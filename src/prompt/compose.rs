//! Gathers what an outline calls for and renders it: the one function behind every module's prompt.

use serde::Serialize;

use super::borrowed::{Borrowed, Summaries, borrow};
use super::excerpt::{Excerpt, Shown};
use super::frame::Slots;
use super::introduction::Introduction;
use super::listing::{Listing, listings};
use super::outline::{Outline, Place};
use super::prompts::State;
use super::supplementary::ShownFile;
use super::ties::Ties;
use super::vocabulary::{Term, terms};
use super::{Pages, Prompt, PromptId, PromptKind};
use crate::base::text::tokens;
use crate::facts::Analysis;

#[derive(Serialize)]
struct System<'a> {
    project: &'a str,
    kind: PromptKind,
    slots: &'a Slots,
    terms: Vec<Term>,
    tools: Vec<&'static str>,
    has_parts: bool,
    has_code: bool,
}

#[derive(Serialize)]
struct User<'a> {
    project: &'a str,
    kind: PromptKind,
    name: &'a str,
    part: Option<u32>,
    place: &'a Place,
    ties: Ties<'a>,
    introduction: Introduction<'a>,
    /// How to read the listings. Empty if there are none.
    legend: &'a str,
    listings: Vec<Listing<'a>>,
    borrowed: Borrowed<'a>,
    files: Vec<ShownFile<'a>>,
    file_role: &'a str,
    parts: &'a [Input<'a>],
    children: &'a [Input<'a>],
}

/// A part's notes or a child's page.
#[derive(Serialize)]
struct Input<'a> {
    title: String,
    /// `None` until it is written.
    text: Option<&'a str>,
    is_cut: bool,
}

pub fn compose(state: &State, outline: &Outline, pages: &Pages) -> Prompt {
    let State { analysis, session, budget, templates, memo, .. } = state;
    let (frame, kind) = (state.frame(), outline.kind);
    let project =
        Some(session.settings.project.as_str()).filter(|name| !name.is_empty()).unwrap_or("this system");
    let shown: Vec<_> = outline.excerpts.iter().map(|&excerpt| Shown::new(analysis, excerpt)).collect();
    let borrowed = borrow(analysis, memo, &shown, &outline.withheld, budget.borrowed, Summaries::With);
    let system = System {
        project,
        kind,
        slots: frame.slots_for(outline),
        terms: terms(state, outline, &shown, &borrowed),
        tools: outline.tools.iter().map(|tool| tool.name()).collect(),
        has_parts: !outline.parts.is_empty(),
        has_code: !outline.excerpts.is_empty(),
    };
    let inputs = inputs(state, outline, pages);
    let (parts, children) = inputs.split_at(outline.parts.len());
    let (listings, legend) = listings(analysis, memo, outline);
    let legend = if listings.is_empty() { String::new() } else { templates.render("legend.jinja", &legend) };
    let user = User {
        project,
        kind,
        name: outline.id.module.name(),
        part: outline.id.part,
        place: &outline.place,
        ties: match kind {
            PromptKind::Part => Ties::default(),
            _ => Ties::of(analysis, memo, &outline.components(), &outline.withheld),
        },
        introduction: match kind {
            PromptKind::Overview => Introduction::of(analysis, &outline.withheld, budget.introduction),
            _ => Introduction::default(),
        },
        legend: &legend,
        listings,
        borrowed,
        files: state.supplements().show(analysis, &outline.files, budget.files),
        file_role: session.projection.as_ref().map_or("", |it| &it.supplementary_file_role),
        parts,
        children,
    };
    let (system, user) = (templates.render("system.jinja", &system), templates.render("module.jinja", &user));
    // A user's template may not know of the legend, and no code is abridged in silence.
    let user = if session.templates.is_empty() || user.contains(&legend) {
        user
    } else {
        format!("{legend}\n\n{user}")
    };
    Prompt::new(state.name(&outline.id), kind, system, user)
}

/// The parts and then the children, shortened evenly to the room that the code leaves.
fn inputs<'a>(state: &State, outline: &Outline, pages: &'a Pages) -> Vec<Input<'a>> {
    let ids = state.inputs(&outline.id);
    let sizes: Vec<_> = ids.iter().map(|id| pages.get(id).map_or(0, |page| tokens::count(page))).collect();
    let code: usize = outline.excerpts.iter().map(|excerpt| excerpt.tokens).sum();
    let share = tokens::even_share(sizes.iter().copied(), state.budget.code.saturating_sub(code));
    let input = |(id, size): (&PromptId, usize)| Input {
        title: match id.part {
            Some(part) => contents(&state.analysis, &outline.parts[part as usize - 1]),
            None => id.module.name().to_owned(),
        },
        text: pages.get(id).map(|page| if size > share { tokens::prefix(page, share) } else { page }),
        is_cut: size > share,
    };
    ids.iter().zip(sizes).map(input).collect()
}

/// What a part holds, in a line.
fn contents(analysis: &Analysis, excerpts: &[Excerpt]) -> String {
    const MAX_NAMES: usize = 10;
    let name = |excerpt: &Excerpt| {
        let lines = excerpt.lines.map(|lines| format!(" (lines {}-{})", lines.start, lines.end));
        format!("{}{}", analysis[excerpt.component].declared.name, lines.unwrap_or_default())
    };
    let names: Vec<_> = excerpts.iter().take(MAX_NAMES).map(name).collect();
    names.join(", ") + if excerpts.len() > MAX_NAMES { " and others" } else { "" }
}
