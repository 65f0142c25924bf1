//! The help and the palette, both read off the action table.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::actions::{ACTIONS, Action, Group};
use super::dialogs::{Choice, Picker, Question};
use super::effect::Effect;
use super::shared::Shared;
use super::theme::Theme;
use super::widgets::Document;

const THE_JOB: &str = "Correct the modules and the terms, read how the prompts change, then save.";

pub fn help(shared: &Shared) -> Effect {
    let theme = &shared.theme;
    let mut page = Document::default();
    page.push(THE_JOB);
    let mut groups: Vec<_> = ACTIONS.chunk_by(|one, other| one.group == other.group).collect();
    groups.sort_by_key(|specs| {
        specs[0].group.pane().map(|pane| pane != shared.focus).map_or(1, |other| 2 * u8::from(other))
    });
    for specs in groups {
        page.section(specs[0].group.title(), theme.heading);
        for spec in specs {
            let keys: Vec<String> = shared.keymap.keys(spec.action).map(|key| key.to_string()).collect();
            let name = Span::styled(format!("  :{}", spec.name), theme.muted);
            let gutter = Span::styled(format!("{:<13}", keys.join(" ")), theme.key);
            page.push_with(gutter, vec![spec.description.into(), name]);
        }
    }
    page.section("Symbols", theme.heading);
    for (symbol, style, meaning) in symbols(theme) {
        page.push_with(Span::styled(format!("{symbol:<13}"), style), Line::from(meaning));
    }
    Effect::open(Question::new("Help", page).wide())
}

pub fn palette(shared: &Shared) -> Effect {
    let offered = ACTIONS.iter().filter(|spec| {
        spec.group != Group::Moving && ![Action::Palette, Action::Cancel].contains(&spec.action)
    });
    let mut offered: Vec<_> = offered.collect();
    offered.sort_by_key(|spec| shared.keymap.keys(spec.action).next().is_some());
    let choices = offered.into_iter().map(|spec| {
        let key = shared.keymap.keys(spec.action).next().map(|key| format!(" ({key})")).unwrap_or_default();
        let focus = spec.group.pane().map_or(Effect::Nothing, Effect::Focus);
        Choice::new(spec.name, format!("{}{key}", spec.description), focus.and(Effect::Do(spec.action)))
    });
    let picker = Picker::new("Commands", choices).searching_details();
    Effect::open(picker)
}

pub fn choose_theme() -> Effect {
    let choices = Theme::names().into_iter().map(|name| {
        let advice = Effect::Say(format!("To keep it, put theme = \"{name}\" in your config.toml."));
        let chosen = name.clone();
        let load = Effect::later(move |_| Ok(Effect::UseTheme(Box::new(Theme::load(Some(&chosen))?))));
        Choice::new(name, "", load.and(advice))
    });
    Effect::open(Picker::new("Theme", choices))
}

fn symbols(theme: &Theme) -> [(&'static str, Style, &'static str); 11] {
    [
        ("9  14k", theme.muted, "A module's components, and the tokens of their code"),
        ("●", theme.warning, "Its prompt has changed (◦: that of a module inside it)"),
        ("◆", theme.accent, "It uses the chosen term"),
        ("→", theme.warning, "The component would fit better there"),
        ("71%", theme.warning, "The component was placed with this confidence, and is unconfirmed"),
        ("○", theme.error, "Confidence below 0.5"),
        ("◐", theme.warning, "Confidence below 0.8"),
        ("●", theme.good, "Confidence of 0.8 or more"),
        ("✓", theme.good, "Accepted, edited or placed by a person"),
        ("✗", theme.muted, "Rejected"),
        ("!", theme.warning, "Stale: the term's declaration has changed since its review"),
    ]
}
