//! A module's brief, and the source line behind each of its facts.

use std::sync::Arc;

use anyhow::{Context, Result};
use ratatui::text::{Line, Span};

use super::Show;
use super::content::Content;
use crate::engine::{Brief, ModulePath, Workspace, query};
use crate::tui::actions::Action;
use crate::tui::effect::{Effect, Errand, Mode};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Bookmark, Document};

/// What a brief was made for: a module, after so many edits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Occasion {
    module: ModulePath,
    edits: u64,
}

/// Finding rules is slow, so a job makes the brief. After an edit the old one stays until then.
#[derive(Clone, Default)]
pub struct Briefs {
    made: Option<(Occasion, Arc<Brief>)>,
    edits: u64,
    is_asked: bool,
    /// Where the reader was in the brief that is made.
    pub bookmark: Bookmark,
}

impl Briefs {
    pub fn note_edit(&mut self) {
        self.edits += 1;
    }

    /// The job that makes the chosen module's brief, unless that is made or another is under way.
    pub fn ask(&mut self, shared: &Shared) -> Effect {
        match self.lacking(shared).filter(|_| !self.is_asked) {
            Some(occasion) => {
                self.is_asked = true;
                Effect::quietly(
                    Errand::Brief,
                    move |workspace| make(workspace, occasion),
                    |(occasion, brief)| Effect::Briefed(occasion, brief),
                )
            }
            None => Effect::Nothing,
        }
    }

    pub fn receive(&mut self, occasion: Occasion, brief: Brief) {
        if self.made.as_ref().is_some_and(|(made, _)| made.module != occasion.module) {
            self.bookmark = Bookmark::default();
        }
        (self.made, self.is_asked) = (Some((occasion, brief.into())), false);
    }

    /// While the brief is lacking, a job that holds the keys until it is made, and then does `action`.
    pub fn wait_to(&self, action: Action, shared: &Shared) -> Option<Effect> {
        let occasion = self.lacking(shared)?;
        let work = move |workspace: Workspace, _: &_| Ok(make(&workspace, occasion));
        Some(Effect::job("Reading the module", Mode::Exclusive, work, move |(occasion, brief), _| {
            Ok(Effect::Briefed(occasion, brief).and(Effect::Do(action)))
        }))
    }

    fn lacking(&self, shared: &Shared) -> Option<Occasion> {
        let wanted = Occasion { module: shared.row.item.module(), edits: self.edits };
        self.made.as_ref().is_none_or(|(made, _)| *made != wanted).then_some(wanted)
    }

    pub fn content(&self, shared: &Shared) -> Content {
        let (theme, module) = (&shared.theme, shared.row.item.module());
        let mut page = Document::default();
        match self.made.as_ref().filter(|(made, _)| made.module == module) {
            None => page.push(Line::styled("Reading the module…", theme.muted)),
            Some((_, brief)) if brief.sections.is_empty() => {
                page.push(Line::styled(
                    "No entry point, data, rule or dependency is known here.",
                    theme.muted,
                ));
            }
            Some((_, brief)) => {
                for (title, facts) in &brief.sections {
                    page.section(format!("{title} ({})", facts.len()), theme.heading);
                    for fact in facts {
                        let place = fact.place.as_ref().map(|place| format!("  {}", short(place)));
                        let place = Span::styled(place.unwrap_or_default(), theme.muted);
                        page.choice_here();
                        page.push_with(
                            Span::styled("· ", theme.muted),
                            vec![fact.text.clone().into(), place],
                        );
                    }
                }
            }
        }
        Content::document("Brief", if module.is_root() { "Overview" } else { module.name() }, page)
    }

    /// Shows the line of the fact with this number.
    pub fn follow(&self, number: usize) -> Result<Effect> {
        let sections = self.made.iter().flat_map(|(_, brief)| &brief.sections);
        let fact =
            sections.flat_map(|(_, facts)| facts).nth(number).context("There is no fact to follow.")?;
        let (path, line) = fact.place.clone().context("No single line states this fact.")?;
        Ok(Effect::Show(Show::Line(path, line)))
    }
}

fn make(workspace: &Workspace, occasion: Occasion) -> (Occasion, Brief) {
    let brief = workspace.query(query::Brief(&occasion.module));
    (occasion, brief)
}

/// A file, opened at a line.
pub fn source_at(shared: &Shared, path: &str, wanted: u32) -> Content {
    let (theme, mut page) = (&shared.theme, Document { is_unwrapped: true, ..Document::default() });
    for (number, line) in shared.query(query::File(path)) {
        let is_wanted = number == wanted;
        if is_wanted {
            page.stop_here();
        }
        let gutter =
            Span::styled(format!("{number:>4} "), if is_wanted { theme.matched } else { theme.muted });
        page.push_with(gutter, if is_wanted { Span::styled(line, theme.accent) } else { line.into() });
    }
    let facts = vec![format!("{} returns", shared.key(Action::Back))];
    Content { facts, ..Content::document("Source", short(&(path.to_owned(), wanted)), page) }
}

fn short((path, line): &(String, u32)) -> String {
    format!("{}:{line}", path.rsplit('/').next().unwrap_or(path))
}
