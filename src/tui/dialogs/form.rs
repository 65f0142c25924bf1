//! Labelled fields, with remarks that follow the typing.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::{Dialog, Response, draw_frame, inner_width};
use crate::tui::effect::Effect;
use crate::tui::keys::Key;
use crate::tui::paths::typed_path;
use crate::tui::theme::Theme;
use crate::tui::widgets::{Field, hints, text};

/// What the form holds, by label.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(Vec<(&'static str, String)>);

impl Values {
    /// The text exactly as typed; empty for a field that the form lacks.
    pub fn raw(&self, label: &str) -> &str {
        self.0.iter().find(|(name, _)| *name == label).map_or("", |(_, value)| value)
    }

    pub fn get(&self, label: &str) -> &str {
        self.raw(label).trim()
    }

    pub fn path(&self, label: &str) -> Result<PathBuf> {
        typed_path(self.get(label))
    }

    /// The field's items, which are separated by `separator` or by line breaks.
    pub fn list(&self, label: &str, separator: char) -> Vec<String> {
        let items = self.raw(label).split([separator, '\n']).map(str::trim);
        items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
    }
}

/// Shown below the fields.
#[derive(Default)]
pub struct Remarks {
    pub lines: Vec<Line<'static>>,
    /// A field, and the byte ranges in it that are at fault.
    pub faults: Option<(&'static str, Vec<Range<usize>>)>,
}

enum Input {
    Text(Box<Field>),
    OneOf(Vec<String>, usize),
}

struct Entry {
    label: &'static str,
    input: Input,
    height: u16,
    area: Rect,
}

type Submit = Box<dyn Fn(&Values) -> Result<Effect>>;
type Remark = Box<dyn Fn(&Values) -> Remarks>;

pub struct Form {
    title: String,
    entries: Vec<Entry>,
    focus: usize,
    submit: Submit,
    remark: Remark,
    /// Room kept for remarks, so that the form does not jump while they come and go.
    remark_height: usize,
    error: Option<String>,
    /// Whether Enter starts a new line, and confirms only after an empty one.
    takes_list: bool,
}

impl Form {
    /// An error from `submit`, or from its effect, is shown in the form, which keeps what was typed.
    pub fn new(title: impl Into<String>, submit: impl Fn(&Values) -> Result<Effect> + 'static) -> Self {
        Self {
            title: title.into(),
            entries: Vec::new(),
            focus: 0,
            submit: Box::new(submit),
            remark: Box::new(|_| Remarks::default()),
            remark_height: 0,
            error: None,
            takes_list: false,
        }
    }

    pub fn line(self, label: &'static str, text: &str) -> Self {
        self.with(label, Input::Text(Box::new(Field::new(text, false))), 1)
    }

    pub fn lines(self, label: &'static str, text: &str, height: u16) -> Self {
        self.with(label, Input::Text(Box::new(Field::new(text, true))), height)
    }

    /// One field for a list that is typed a line at a time, where an early Enter must not confirm.
    pub fn list(self, label: &'static str, height: u16) -> Self {
        Self { takes_list: true, ..self.lines(label, "", height) }
    }

    /// Whether Enter would start a new line now.
    fn awaits_line(&self) -> bool {
        let is_on_a_line =
            |(_, text): &(_, String)| !text.rsplit('\n').next().unwrap_or_default().trim().is_empty();
        self.takes_list && self.values().0.iter().any(is_on_a_line)
    }

    /// `chosen` joins the options if it is not among them. An empty option shows as "none".
    pub fn one_of(
        self,
        label: &'static str,
        options: impl IntoIterator<Item = impl ToString>,
        chosen: &str,
    ) -> Self {
        let mut options: Vec<String> = options.into_iter().map(|option| option.to_string()).collect();
        let index = options.iter().position(|option| option == chosen).unwrap_or_else(|| {
            options.insert(0, chosen.to_owned());
            0
        });
        self.with(label, Input::OneOf(options, index), 1)
    }

    pub fn remarks(self, height: usize, remark: impl Fn(&Values) -> Remarks + 'static) -> Self {
        Self { remark: Box::new(remark), remark_height: height, ..self }
    }

    /// A fixed remark.
    pub fn explained(self, theme: &Theme, text: impl Into<String>) -> Self {
        let (text, style) = (text.into(), theme.muted);
        self.remarks(0, move |_| Remarks {
            lines: text.lines().map(|line| Line::styled(line.to_owned(), style)).collect(),
            faults: None,
        })
    }

    fn with(mut self, label: &'static str, input: Input, height: u16) -> Self {
        self.entries.push(Entry { label, input, height, area: Rect::ZERO });
        self
    }

    fn values(&self) -> Values {
        let value = |entry: &Entry| match &entry.input {
            Input::Text(field) => (entry.label, field.text()),
            Input::OneOf(options, index) => (entry.label, options[*index].clone()),
        };
        Values(self.entries.iter().map(value).collect())
    }

    fn keys(&self, theme: &Theme) -> Line<'static> {
        let entry = &self.entries[self.focus];
        let keys = [
            Some(("Enter", if self.awaits_line() { "new line, and again to confirm" } else { "confirm" })),
            Some(("Esc", "cancel")),
            (self.entries.len() > 1).then_some(("Tab", "next")),
            Some(if matches!(entry.input, Input::Text(_)) {
                ("Ctrl-U", "clear")
            } else {
                ("←→", "change")
            }),
            (entry.height > 1 && !self.awaits_line()).then_some(("Ctrl-O", "new line")),
        ];
        hints(theme, keys.into_iter().flatten())
    }
}

impl Input {
    fn press(&mut self, key: Key) {
        match self {
            Self::Text(field) => field.press(key),
            Self::OneOf(options, index) => {
                let mut following = (1..=options.len()).map(|step| (*index + step) % options.len());
                let next = match key.code {
                    KeyCode::Right | KeyCode::Char(' ') => following.next(),
                    KeyCode::Left => following.nth_back(1),
                    KeyCode::Char(letter) => {
                        following.find(|next| options[*next].to_lowercase().starts_with(letter))
                    }
                    _ => None,
                };
                *index = next.unwrap_or(*index);
            }
        }
    }
}

impl Dialog for Form {
    fn press(&mut self, key: Key) -> Response {
        self.error = None;
        let (count, awaits_line) = (self.entries.len(), self.awaits_line());
        let entry = &mut self.entries[self.focus];
        match key.code {
            KeyCode::Enter if awaits_line => self.paste("\n"),
            KeyCode::Enter if key.modifiers.is_empty() => {
                return Response::Answer((self.submit)(&self.values()));
            }
            KeyCode::Up | KeyCode::Down if entry.height > 1 => entry.input.press(key),
            KeyCode::Tab | KeyCode::Down => self.focus = (self.focus + 1) % count,
            KeyCode::BackTab | KeyCode::Up => self.focus = (self.focus + count - 1) % count,
            _ => entry.input.press(key),
        }
        Response::Stay
    }

    fn paste(&mut self, text: &str) {
        if let Input::Text(field) = &mut self.entries[self.focus].input {
            field.paste(text);
        }
    }

    fn click(&mut self, mouse: Position) -> Response {
        self.focus = self.entries.iter().position(|entry| entry.area.contains(mouse)).unwrap_or(self.focus);
        Response::Stay
    }

    fn shows_error(&mut self, error: &str) -> bool {
        self.error = Some(error.to_owned());
        true
    }

    fn draw(&mut self, buffer: &mut Buffer, screen: Rect, theme: &Theme) {
        let width =
            inner_width(screen, if self.entries.iter().any(|entry| entry.height > 1) { 92 } else { 68 });
        let remarks = (self.remark)(&self.values());
        let error =
            self.error.iter().flat_map(|error| error.lines()).map(|line| Line::styled(line, theme.error));
        let below: Vec<Line> =
            error.chain(remarks.lines).flat_map(|line| text::wrap(&line, width.into())).collect();
        let below_height = below.len().max(self.remark_height);
        let fields: usize = self.entries.iter().map(|entry| usize::from(entry.height)).sum();
        let gap =
            u16::from(fields + self.entries.len() + self.remark_height + 4 <= usize::from(screen.height));
        let height = 1 + fields + usize::from(gap) * self.entries.len() + below_height;
        let mut rest = draw_frame(buffer, screen, theme, (width, height), &self.title, &self.keys(theme));
        let mut take = |height: u16| {
            let taken = Rect { height: height.min(rest.height), ..rest };
            rest = Rect { y: taken.bottom(), height: rest.height - taken.height, ..rest };
            taken
        };
        let labels =
            self.entries.iter().map(|entry| entry.label.len() as u16 + 2).max().unwrap_or(0).min(width);
        take(gap);
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let focused = index == self.focus;
            entry.area = take(entry.height);
            take(gap);
            text::draw(
                buffer,
                entry.area,
                &Span::styled(entry.label, if focused { theme.key } else { theme.muted }).into(),
            );
            let input = Rect { x: entry.area.x + labels, width: width - labels, ..entry.area };
            match &mut entry.input {
                Input::Text(field) => {
                    field.draw(buffer, input, theme.field, focused);
                    if let Some((_, ranges)) =
                        remarks.faults.as_ref().filter(|(label, _)| *label == entry.label)
                    {
                        field.mark(buffer, input, ranges, theme.fault);
                    }
                }
                Input::OneOf(options, index) => {
                    let option = if options[*index].is_empty() { "none" } else { &options[*index] };
                    let style = if focused { theme.selected } else { theme.dialog };
                    text::draw(buffer, input, &Span::styled(format!("‹ {option} ›"), style).into());
                }
            }
        }
        take(1 - gap);
        text::draw_all(buffer, take(u16::MAX), below);
    }
}
