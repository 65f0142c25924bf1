//! Drawing the tree.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::rows::entry_name;
use super::{Item, Row, Shelf};
use crate::base::text::{counted, short_number};
use crate::facts::ComponentId;
use crate::grouping::ModulePath;
use crate::tui::actions::{Action, Pane};
use crate::tui::widgets::{draw_details, draw_scrollbar, text};
use crate::tui::workbench::Workbench;

/// A pane this tall has room for details below the tree.
const DETAILS_FROM: u16 = 22;
const DETAILS: u16 = 7;

impl Workbench {
    pub fn draw_modules(&mut self, buffer: &mut Buffer, area: Rect) {
        let modules = &self.workspace.prompts().placement().modules;
        let accepted = modules.iter().filter(|placed| placed.module.accepted.is_some()).count();
        let state =
            if accepted == 0 { String::new() } else { format!("{accepted}/{} accepted", modules.len()) };
        let bottom = match self.modules.marks.len() {
            0 => Line::default(),
            marks => Span::styled(format!("{marks} marked"), self.theme.marked).into(),
        };
        let mut list = self.draw_pane(buffer, area, Pane::Modules, ["Modules", "", &state], bottom);
        self.modules.shows_details = list.height >= DETAILS_FROM;
        if self.modules.shows_details {
            list = draw_details(buffer, list, DETAILS, self.border(Pane::Modules), &self.row_details());
        }
        self.modules.list = list;
        let window = self.modules.cursor.window(self.modules.rows.len(), list.height.into());
        for (index, area) in window.clone().zip(list.rows()) {
            text::draw(buffer, area, &self.row_line(&self.modules.rows[index], area.width.into()));
            if index == self.modules.cursor.index {
                buffer.set_style(area, self.selection(Pane::Modules));
            }
        }
        draw_scrollbar(buffer, list, window, self.modules.rows.len());
    }

    fn row_line(&self, row: &Row, width: usize) -> Line<'static> {
        let theme = &self.theme;
        let is_marked = self.modules.marks.contains(&row.item);
        let arrow = row.is_open.map_or(' ', |open| if open { '▾' } else { '▸' });
        let (label, figures) = match &row.item {
            Item::Module(path) => self.module_label(path),
            Item::Entry(entry) => self.entry_label(row, &entry.id),
            Item::OutOfScope(id) => self.entry_label(row, id),
            Item::Shelf(shelf) => self.shelf_label(*shelf),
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

    fn module_label(&self, path: &ModulePath) -> (Vec<Span<'static>>, Vec<Span<'static>>) {
        let theme = &self.theme;
        let changed = Span::styled(
            self.changes.touches(path).map_or("  ", |own| if own { " ●" } else { " ◦" }),
            theme.warning,
        );
        let Some(placed) = self.workspace.prompts().placement().get(path) else {
            return (vec!["Overview".into()], vec![changed, " ".into()]);
        };
        let mut label = vec![path.name().to_owned().bold()];
        label.extend(placed.module.accepted.is_some().then(|| Span::styled(" ✓", theme.good)));
        let uses_term = self.focus != Pane::Modules && self.terms.using_modules.contains(path);
        let size = if self.is_over_budget(placed) { theme.warning } else { theme.muted };
        let figures = vec![
            Span::styled(if uses_term { " ◆" } else { "" }, theme.accent),
            Span::styled(format!(" {:>2}", short_number(placed.component_count)), theme.muted),
            Span::styled(format!(" {:>4}", short_number(placed.tokens)), size),
            changed,
            " ".into(),
        ];
        (label, figures)
    }

    fn entry_label(&self, row: &Row, id: &ComponentId) -> (Vec<Span<'static>>, Vec<Span<'static>>) {
        let (theme, analysis) = (&self.theme, self.workspace.analysis());
        let name = entry_name(analysis, id, row.component).to_owned();
        let Some(component) = row.component else {
            return (
                vec![Span::styled(name, theme.rejected)],
                vec![Span::styled(" missing   ", theme.error)],
            );
        };
        let mut label = vec![name.into()];
        label.extend(self.is_new(component).then(|| Span::styled(" new", theme.good)));
        label.extend(
            self.suggestion(row).map(|fit| Span::styled(format!(" → {}", fit.module.name()), theme.warning)),
        );
        let uses_term =
            self.focus != Pane::Modules && self.terms.using_components.binary_search(&component).is_ok();
        let figures = vec![
            Span::styled(if uses_term { " ◆" } else { "" }, theme.accent),
            Span::styled(
                format!(" {:>4}   ", short_number(analysis[component].tokens as usize)),
                theme.muted,
            ),
        ];
        (label, figures)
    }

    fn shelf_label(&self, shelf: Shelf) -> (Vec<Span<'static>>, Vec<Span<'static>>) {
        let (count, style) = match shelf {
            Shelf::Unassigned => (self.workspace.prompts().placement().unassigned.len(), self.theme.warning),
            Shelf::OutOfScope => (self.workspace.session().out_of_scope.len(), self.theme.muted),
            Shelf::Skipped => (self.workspace.analysis().skipped.len(), self.theme.muted),
        };
        (
            vec![Span::styled(shelf.name(), style)],
            vec![Span::styled(format!(" {}{:8}", short_number(count), ""), self.theme.muted)],
        )
    }

    /// The current row's details on one line, for a pane too short to show them.
    pub fn row_summary(&self) -> Line<'static> {
        let mut summary = Line::default();
        for line in self.row_details().into_iter().filter(|_| !self.modules.shows_details) {
            summary.extend((!summary.spans.is_empty()).then(|| Span::styled(" · ", self.theme.muted)));
            summary.extend(line.spans.into_iter().map(|span| span.patch_style(line.style)));
        }
        summary
    }

    /// What there is to know about the current row, the most pressing first.
    fn row_details(&self) -> Vec<Line<'static>> {
        let (theme, analysis) = (&self.theme, self.workspace.analysis());
        let row = self.modules.current();
        let key = |action| self.keymap.label(action);
        let plain = |text: String| Line::styled(text, theme.muted);
        match (&row.item, row.component) {
            (Item::Module(path), _) => self.module_details(path),
            (Item::OutOfScope(id), _) => {
                let reason =
                    self.workspace.session().out_of_scope.get(id).filter(|reason| !reason.is_empty());
                vec![
                    plain(format!("Out of scope: {}", reason.map_or("no reason given", String::as_str))),
                    plain(id.to_string()),
                ]
            }
            (Item::Entry(entry), None) => {
                vec![
                    Line::styled(
                        format!("No code matches it; {} drops it", key(Action::Dissolve)),
                        theme.warning,
                    ),
                    plain(entry.id.to_string()),
                ]
            }
            (Item::Entry(_), Some(component)) => {
                let fit = self.suggestion(row).map(|fit| {
                    Line::styled(
                        format!(
                            "{} moves it to {}: {}",
                            key(Action::AcceptModule),
                            fit.module.name(),
                            fit.reason
                        ),
                        theme.warning,
                    )
                });
                let code = &analysis[component];
                let ties = format!(
                    "{}, uses {}, used by {}",
                    code.declared.kind.as_str(),
                    code.depends_on.len(),
                    code.used_by.len()
                );
                fit.into_iter()
                    .chain([plain(ties), plain(analysis.file_of(component).path.clone())])
                    .collect()
            }
            (Item::Shelf(Shelf::Unassigned), _) => {
                vec![plain(format!(
                    "In no module, so in no prompt. {} places them all.",
                    key(Action::AcceptModule)
                ))]
            }
            (Item::Shelf(Shelf::OutOfScope), _) => {
                vec![plain(format!("In no prompt. {} brings one back.", key(Action::Scope)))]
            }
            (Item::Shelf(Shelf::Skipped), _) => {
                vec![plain("Files that were not analysed, and why.".to_owned())]
            }
        }
    }

    fn module_details(&self, path: &ModulePath) -> Vec<Line<'static>> {
        let (theme, analysis) = (&self.theme, self.workspace.analysis());
        let placement = self.workspace.prompts().placement();
        let plain = |text: String| Line::styled(text, theme.muted);
        let Some(placed) = placement.get(path) else {
            let lines = analysis.files.iter().map(|file| file.line_count as usize).sum();
            let counts = [
                (placement.modules.len(), "module"),
                (analysis.components.len(), "component"),
                (analysis.files.len(), "file"),
                (lines, "line"),
            ];
            return vec![plain(counts.map(|(count, noun)| counted(count, noun)).join(", "))];
        };
        let advice = self.advice(path);
        let ties: Vec<_> =
            advice.ties.iter().take(3).map(|(other, count)| format!("{} ({count})", other.name())).collect();
        let lines = [
            self.is_over_budget(placed).then(|| {
                let remedy = format!("; {} splits it", self.keymap.label(Action::Split));
                let remedy = if placed.component_count > 1 { &remedy } else { "" };
                Line::styled(format!("Over budget, so sent in parts{remedy}"), theme.warning)
            }),
            (!advice.misplaced.is_empty()).then(|| {
                Line::styled(
                    format!("{} may fit better elsewhere", counted(advice.misplaced.len(), "component")),
                    theme.warning,
                )
            }),
            Some(plain(format!(
                "{}, {} tokens",
                counted(placed.component_count, "component"),
                short_number(placed.tokens)
            )))
            .filter(|_| self.modules.shows_details),
            Some(plain(format!("Cohesion {:.0}%", advice.cohesion * 100.0)))
                .filter(|_| placed.component_count > 0),
            (!ties.is_empty()).then(|| plain(format!("Ties: {}", ties.join(", ")))),
            placed
                .module
                .accepted
                .as_ref()
                .map(|sign_off| Line::styled(format!("Accepted by {sign_off}"), theme.good)),
            (!placed.module.note.is_empty()).then(|| Line::from(format!("Note: {}", placed.module.note))),
        ];
        lines.into_iter().flatten().collect()
    }

    /// Whether the action has something to work on in the tree.
    pub fn row_allows(&self, action: Action) -> bool {
        let row = self.modules.current();
        let (modules, entries) = (
            !self.modules.target_modules().is_empty(),
            self.modules.targets().iter().any(|item| item.occurrence().is_some()),
        );
        match action {
            Action::OpenRow => row.is_open == Some(false),
            Action::Move | Action::MarkRow | Action::Scope => modules || entries,
            Action::AcceptModule => {
                modules || self.suggestion(row).is_some() || row.item == Item::Shelf(Shelf::Unassigned)
            }
            Action::NewModule | Action::Advice => true,
            _ => modules,
        }
    }
}
