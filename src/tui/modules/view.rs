//! Drawing the tree.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::{ModulesPane, better_home};
use crate::base::text::{counted, short_number};
use crate::engine::{Item, ModulePath, Origin, Row, Shelf, query};
use crate::tui::actions::{Action, Pane};
use crate::tui::shared::{Edges, Shared};
use crate::tui::widgets::{draw_details, draw_scrollbar, text};

/// A pane this tall has room for details below the tree.
const DETAILS_FROM: u16 = 22;
const DETAILS: u16 = 7;

/// A name is not cut shorter than this to make room for what follows it.
const SHORTEST_NAME: usize = 14;

/// The left and the right end of a row.
type Label = (Vec<Span<'static>>, Vec<Span<'static>>);

impl ModulesPane {
    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, shared: &Shared) {
        let totals = shared.query(query::Totals);
        let state = match (shared.query(query::UnconfirmedCount), totals.accepted_modules) {
            (0, 0) => String::new(),
            (unconfirmed @ 1.., _) => format!("{unconfirmed} to confirm"),
            (0, accepted) => format!("{accepted}/{} accepted", totals.modules),
        };
        let bottom = match self.marks.len() {
            0 => Line::default(),
            marks => Span::styled(format!("{marks} marked"), shared.theme.marked).into(),
        };
        let edges = Edges { name: "Modules", subject: "", state: &state, filter: &self.filter, bottom };
        let mut list = shared.draw_pane(buffer, area, Pane::Modules, edges);
        self.shows_details = list.height >= DETAILS_FROM;
        if self.shows_details {
            list = draw_details(buffer, list, DETAILS, shared.border(Pane::Modules), &self.details(shared));
        }
        self.list = list;
        let window = self.cursor.window(self.rows.len(), list.height.into());
        for (index, area) in window.clone().zip(list.rows()) {
            text::draw(buffer, area, &self.line(shared, &self.rows[index], area.width.into()));
            if index == self.cursor.index {
                buffer.set_style(area, shared.selection(Pane::Modules));
            }
        }
        if !self.filter.trim().is_empty() && self.rows.iter().all(|row| !row.is_match) {
            let below = list.rows().nth(self.rows.len()).unwrap_or_default();
            text::draw(buffer, below, &Line::styled("   Nothing matches", shared.theme.warning));
        }
        draw_scrollbar(buffer, list, window, self.rows.len());
    }

    /// The current row's details on one line, for a pane too short to show them.
    pub fn summary(&self, shared: &Shared) -> Line<'static> {
        let mut summary = Line::default();
        for line in self.details(shared).into_iter().filter(|_| !self.shows_details) {
            summary.extend((!summary.spans.is_empty()).then(|| Span::styled(" · ", shared.theme.muted)));
            summary.extend(line.spans.into_iter().map(|span| span.patch_style(line.style)));
        }
        summary
    }

    fn line(&self, shared: &Shared, row: &Row, width: usize) -> Line<'static> {
        let theme = &shared.theme;
        let is_marked = self.marks.contains(&row.item);
        let arrow = row.is_open.map_or(' ', |open| if open { '▾' } else { '▸' });
        let room = width.saturating_sub(3 + 2 * row.depth);
        let (label, figures) = match &row.item {
            Item::Module(path) => module_label(shared, path, room),
            Item::Entry(_) | Item::OutOfScope(_) => entry_label(shared, row, room, self.is_reviewing),
            Item::Shelf(shelf) => shelf_label(shared, *shelf, &row.name),
        };
        let mut line = Line::from(vec![
            Span::styled(if is_marked { "▌" } else { " " }, theme.marked),
            Span::styled(format!("{}{arrow} ", "  ".repeat(row.depth)), theme.muted),
        ]);
        line.extend(
            label.into_iter().map(|span| if is_marked { span.patch_style(theme.marked) } else { span }),
        );
        text::spread(&line, &figures.into(), width)
    }

    /// What there is to know about the current row, the most pressing first.
    fn details(&self, shared: &Shared) -> Vec<Line<'static>> {
        let (row, theme) = (self.current(), &shared.theme);
        let plain = |text: String| Line::styled(text, theme.muted);
        let warning = |text: String| Line::styled(text, theme.warning);
        match (&row.item, row.component) {
            (Item::Module(path), _) => module_details(shared, path, self.shows_details),
            (Item::OutOfScope(id), _) => {
                let reason = shared.query(query::WhyOutOfScope(id)).unwrap_or("no reason given".to_owned());
                vec![plain(format!("Out of scope: {reason}")), plain(id.to_string())]
            }
            (Item::Entry(entry), None) => vec![
                warning(format!("No code matches it; {} drops it", shared.key(Action::Dissolve))),
                plain(entry.id.to_string()),
            ],
            (Item::Entry(entry), Some(component)) => {
                let key = shared.key(Action::AcceptModule);
                let fit = better_home(shared, row);
                let fit = fit
                    .map(|fit| warning(format!("{key} moves it to {}: {}", fit.module.name(), fit.reason)));
                let code = shared.query(query::Component(component));
                let uses = format!("{}, uses {}, used by {}", code.kind.as_str(), code.uses, code.used_by);
                let details = shared.query(query::EntryDetails(entry, component));
                let origin = details.origin.map(|origin| match origin {
                    Origin::ByHand => plain("Placed by hand".to_owned()),
                    Origin::Unconfirmed { confidence, reason } => {
                        warning(format!("{confidence} for {}: {reason}", entry.module.name()))
                    }
                });
                let purpose = (!details.purpose.is_empty()).then(|| Line::from(details.purpose));
                let versions = (!details.versions.is_empty())
                    .then(|| plain(format!("A version of {}", details.versions.join(", "))));
                [fit, origin, purpose, versions, Some(plain(uses)), Some(plain(code.path))]
                    .into_iter()
                    .flatten()
                    .collect()
            }
            (Item::Shelf(shelf), _) => vec![plain(match shelf {
                Shelf::Unconfirmed => {
                    let [confirm, moving, back] =
                        [Action::AcceptModule, Action::Move, Action::Review].map(|action| shared.key(action));
                    format!(
                        "Least sure first. {confirm} confirms, {moving} moves, {back} goes back to the tree."
                    )
                }
                Shelf::Unassigned => {
                    format!(
                        "In no module, so in no prompt. {} places them all.",
                        shared.key(Action::AcceptModule)
                    )
                }
                Shelf::OutOfScope => format!("In no prompt. {} brings one back.", shared.key(Action::Scope)),
                Shelf::Skipped => "Files that were not analysed, and why.".to_owned(),
            })],
        }
    }
}

fn module_label(shared: &Shared, path: &ModulePath, room: usize) -> Label {
    let theme = &shared.theme;
    let changed = shared.changes.touches(path).map_or("  ", |own| if own { " ●" } else { " ◦" });
    let changed = Span::styled(changed, theme.warning);
    let Some(module) = shared.query(query::Module(path)) else {
        return (vec!["Overview".into()], vec![changed, " ".into()]);
    };
    let mut label = Vec::from_iter(module.is_empty.then(|| Span::styled(" empty", theme.warning)));
    label.extend(module.accepted.is_some().then(|| Span::styled(" ✓", theme.good)));
    let size = if module.is_over_budget { theme.warning } else { theme.muted };
    let figures = vec![
        term_mark(shared, shared.term_users.modules.contains(path)),
        Span::styled(format!(" {:>2}", short_number(module.components)), theme.muted),
        Span::styled(format!(" {:>4}", short_number(module.tokens)), size),
        changed,
        " ".into(),
    ];
    let taken: usize = label.iter().chain(&figures).map(Span::width).sum();
    label.insert(0, text::shortened(path.name(), room.saturating_sub(taken)).bold());
    (label, figures)
}

/// In the review, a row ends with its module, and not with its size.
fn entry_label(shared: &Shared, row: &Row, room: usize, is_reviewing: bool) -> Label {
    let (theme, name) = (&shared.theme, row.name.to_string());
    let Some((component, entry)) = row.component.zip(row.item.occurrence()) else {
        return (vec![Span::styled(name, theme.rejected)], vec![Span::styled(" missing   ", theme.error)]);
    };
    let details = shared.query(query::EntryDetails(&entry, component));
    let uses_term = shared.term_users.components.binary_search(&component).is_ok();
    let mut figures = vec![term_mark(shared, uses_term)];
    match &details.origin {
        Some(Origin::Unconfirmed { confidence, .. }) => {
            let module = is_reviewing.then(|| text::fit(&entry.module.name().into(), room / 3));
            figures.extend(module.map(|module| Span::styled(format!(" {module}"), theme.accent)));
            let style = if confidence.is_sure() { theme.muted } else { theme.warning };
            let gap = if is_reviewing { " " } else { "   " };
            figures.push(Span::styled(format!(" {:>4}{gap}", confidence.to_string()), style));
        }
        origin => {
            let tokens = short_number(shared.query(query::Component(component)).tokens);
            figures.push(Span::styled(format!(" {tokens:>4}"), theme.muted));
            figures.push(Span::styled(if origin.is_some() { " ✓ " } else { "   " }, theme.good));
        }
    }
    let mut label = Vec::from_iter(
        details.distinction.map(|distinction| Span::styled(format!(" {distinction}"), theme.muted)),
    );
    let room = room.saturating_sub(figures.iter().map(Span::width).sum());
    let beside: usize = label.iter().map(Span::width).sum();
    label.insert(0, text::shortened(&name, room.saturating_sub(beside).max(SHORTEST_NAME.min(room))).into());
    label
        .extend(shared.drift.new.binary_search(&component).is_ok().then(|| Span::styled(" new", theme.good)));
    label.extend(
        better_home(shared, row).map(|fit| Span::styled(format!(" → {}", fit.module.name()), theme.warning)),
    );
    label.extend((!details.versions.is_empty()).then(|| Span::styled(" version", theme.accent)));
    if details.is_cryptic && !details.purpose.is_empty() {
        label.push(Span::styled(format!(" {}", details.purpose), theme.muted));
    }
    (label, figures)
}

fn term_mark(shared: &Shared, uses_term: bool) -> Span<'static> {
    Span::styled(if uses_term && shared.focus != Pane::Modules { " ◆" } else { "" }, shared.theme.accent)
}

fn shelf_label(shared: &Shared, shelf: Shelf, name: &str) -> Label {
    let (theme, totals) = (&shared.theme, shared.query(query::Totals));
    let (count, style) = match shelf {
        Shelf::Unconfirmed => (shared.query(query::UnconfirmedCount), theme.heading),
        Shelf::Unassigned => (totals.unassigned, theme.warning),
        Shelf::OutOfScope => (totals.out_of_scope, theme.muted),
        Shelf::Skipped => (totals.skipped_files, theme.muted),
    };
    let count = Span::styled(format!(" {}{:8}", short_number(count), ""), theme.muted);
    (vec![Span::styled(name.to_owned(), style)], vec![count])
}

fn module_details(shared: &Shared, path: &ModulePath, has_room: bool) -> Vec<Line<'static>> {
    let theme = &shared.theme;
    let plain = |text: String| Line::styled(text, theme.muted);
    let warning = |text: String| Line::styled(text, theme.warning);
    let misplaced = Some(shared.suggestions.misplaced_in(path)).filter(|&count| count > 0).map(|count| {
        warning(format!("{count} may fit better elsewhere; {} lists them", shared.key(Action::Advice)))
    });
    let Some(module) = shared.query(query::Module(path)) else {
        let all = shared.query(query::Totals);
        let size = format!("{}, {}", counted(all.modules, "module"), counted(all.components, "component"));
        return [Some(plain(size)), misplaced].into_iter().flatten().collect();
    };
    let advice = shared.query(query::AdviceOn(path));
    let neighbours =
        advice.neighbours.iter().take(3).map(|(other, count)| format!("{} ({count})", other.name()));
    let remedy =
        if module.components > 1 { format!("; {} splits it", shared.key(Action::Split)) } else { "".into() };
    let size = format!("{}, {} tokens", counted(module.components, "component"), short_number(module.tokens));
    let lines = [
        module.is_over_budget.then(|| warning(format!("Over budget, so sent in parts{remedy}"))),
        module.is_empty.then(|| warning(format!("Empty; {} removes it", shared.key(Action::Dissolve)))),
        misplaced,
        (!module.patterns.is_empty()).then(|| Line::from(format!("Matches {}", module.patterns.join(", ")))),
        has_room.then(|| plain(size)),
        (module.components > 0).then(|| plain(format!("Cohesion {:.0}%", advice.cohesion * 100.0))),
        (!advice.neighbours.is_empty())
            .then(|| plain(format!("Works with {}", neighbours.collect::<Vec<_>>().join(", ")))),
        module.accepted.map(|sign_off| Line::styled(format!("Accepted by {sign_off}"), theme.good)),
        (!module.note.is_empty()).then(|| Line::from(format!("Note: {}", module.note))),
    ];
    lines.into_iter().flatten().collect()
}
