//! Settling what a merge left open, one clash at a time.

use crossterm::event::KeyCode;
use ratatui::text::{Line, Span};

use crate::engine::{Command, ShownClash, Side, query};
use crate::tui::dialogs::Question;
use crate::tui::effect::Effect;
use crate::tui::theme::Theme;
use crate::tui::widgets::Document;

/// Whether an answer is for the clash on screen, or for all that are open.
#[derive(Clone, Copy)]
pub enum Reach {
    One,
    All,
}

/// Shows both sides of the clash at `index`. `choose` gives the effect of each answer.
pub fn question(
    theme: &Theme,
    clashes: &[ShownClash],
    index: usize,
    choose: impl Fn(Side, Reach) -> Effect,
) -> Question {
    let clash = &clashes[index];
    let mut page = Document::default();
    page.section(clash.subject.clone(), theme.heading);
    for (label, text) in
        [("Ours".to_owned(), &clash.ours), (format!("Theirs, from {}", clash.from), &clash.theirs)]
    {
        page.section(label, theme.muted);
        text.lines().for_each(|line| page.push_with(Span::raw("  "), Line::from(line.to_owned())));
    }
    let question = Question::new(format!("Clash {} of {}", index + 1, clashes.len()), page)
        .answer(KeyCode::Char('o'), "ours", choose(Side::Ours, Reach::One))
        .answer(KeyCode::Char('t'), "theirs", choose(Side::Theirs, Reach::One));
    if clashes.len() == 1 {
        return question;
    }
    question.answer(KeyCode::Char('O'), "all ours", choose(Side::Ours, Reach::All)).answer(
        KeyCode::Char('T'),
        "all theirs",
        choose(Side::Theirs, Reach::All),
    )
}

/// Asks about the session's clashes, if it has any, until all are settled or the user leaves them.
pub fn ask() -> Effect {
    ask_from(0)
}

fn ask_from(index: usize) -> Effect {
    Effect::later(move |shared| {
        let clashes = shared.query(query::Clashes);
        if clashes.is_empty() {
            return Ok(Effect::Nothing);
        }
        let index = index % clashes.len();
        let mut question = question(&shared.theme, &clashes, index, |side, reach| match reach {
            Reach::One => Effect::Apply(Command::Settle(index, side)).and(ask_from(index)),
            Reach::All => Effect::Apply(Command::SettleAll(side)),
        });
        if clashes.len() > 1 {
            question = question.answer(KeyCode::Char('n'), "next", ask_from(index + 1));
        }
        Ok(Effect::open(question.closing_with("later")))
    })
}
