//! Drafting a definition, and answering the model about a term or the tree.

use anyhow::{Result, bail, ensure};
use crossterm::event::KeyCode;
use ratatui::text::{Line, Span};

use super::ask_model;
use crate::engine::{Client, Command, Offer, Refinement, Strategy, Subject, query};
use crate::tui::actions::Action;
use crate::tui::dialogs::{Choice, Form, Picker, Question};
use crate::tui::effect::Effect;
use crate::tui::prompt::{Draft, Show};
use crate::tui::shared::Shared;
use crate::tui::terms::edit_with_definition;
use crate::tui::widgets::Document;

pub fn define(shared: &Shared, subject: Subject) -> Result<Effect> {
    let Subject::Term(identifier) = subject else { bail!("Choose a term in the glossary first.") };
    ask_model(
        shared,
        move |workspace, client, progress| workspace.query(query::Define(&identifier, client, progress)),
        take_answer,
    )
}

/// Shows the thread so far, or starts one.
pub fn ask_reply(shared: &Shared, subject: Subject) -> Result<Effect> {
    match shared.query(query::AllThreads).get(&subject) {
        Some(_) => Ok(Effect::open(thread_question(shared, subject, Document::default()))),
        None => ask_message(shared, subject),
    }
}

pub fn ask_message(shared: &Shared, subject: Subject) -> Result<Effect> {
    Client::new(&shared.wiki.model)?;
    let example = match subject {
        Subject::Term(_) => "Shorter, and say that it excludes pending charges.",
        Subject::Tree => "Split this by business process.",
    };
    let form = Form::new(format!("Tell the model about {subject}"), move |values| {
        let (subject, message) = (subject.clone(), values.get("Message").to_owned());
        ensure!(!message.is_empty(), "Say what should change.");
        Ok(Effect::later(|shared| send(shared, subject, message)))
    });
    Ok(Effect::open(form.lines("Message", "", 4).explained(&shared.theme, format!("For example: {example}"))))
}

fn send(shared: &Shared, subject: Subject, message: String) -> Result<Effect> {
    ask_model(
        shared,
        move |workspace, client, progress| {
            workspace.query(query::Refine(&subject, &message, client, progress))
        },
        take_answer,
    )
}

fn take_answer(refinement: Refinement, shared: &Shared) -> Result<Effect> {
    let (warning, mut remarks) = (shared.theme.warning, Document::default());
    let mut effect =
        Effect::Show(Show::Row).and(Effect::Apply(Command::TakeRefinement(refinement.clone().into())));
    if !shared.query(query::WouldTake(&refinement)) {
        remarks.section("A person has reviewed it, so it stays as it is.", warning);
        effect = effect.and(Effect::say("The proposal is only in the thread."));
    }
    let notes = match &refinement.offer {
        Offer::Definition { findings, .. } => findings.iter().map(ToString::to_string).collect(),
        Offer::Tree(proposal) => proposal.notes.clone(),
    };
    notes.into_iter().for_each(|note| remarks.push(Line::styled(note, warning)));
    Ok(effect.and(Effect::later(move |shared| {
        let mut question = thread_question(shared, refinement.subject, remarks);
        question = question.answer(KeyCode::Char('u'), "undo", Effect::Do(Action::Undo));
        if let Offer::Definition { entry, .. } = refinement.offer {
            let edit =
                move |shared: &_| edit_with_definition(shared, &entry.identifier, entry.definition.clone());
            question = question.answer(KeyCode::Char('e'), "edit and accept", Effect::later(edit));
        }
        Ok(Effect::open(question.closing_with("keep")))
    })))
}

/// The thread, opened at its last exchange, with `remarks` after it.
fn thread_question(shared: &Shared, subject: Subject, remarks: Document) -> Question {
    let (theme, threads) = (&shared.theme, shared.query(query::AllThreads));
    let mut page = Document::default();
    for exchange in threads.get(&subject).iter().flat_map(|thread| &thread.messages) {
        if !page.rows.is_empty() {
            page.push("");
        }
        page.stops = vec![page.rows.len()];
        let mut turn = |who: &str, text: &str, style| {
            for (index, line) in text.lines().enumerate() {
                let label = Span::styled(format!("{:<8}", if index == 0 { who } else { "" }), theme.key);
                page.push_with(label, Line::styled(line.to_owned(), style));
            }
        };
        turn("You", exchange.message.as_deref().unwrap_or_default(), theme.muted);
        turn("Model", &exchange.response_text(), theme.dialog);
        turn("Why", &exchange.reasons().join("\n"), theme.muted);
        let sources: Vec<String> = exchange.sources.iter().map(|source| format!("- {source}")).collect();
        turn("Sources", &sources.join("\n"), theme.muted);
    }
    page.rows.extend(remarks.rows);
    let question = Question::new(format!("Thread on {subject}"), page);
    question.answer(KeyCode::Char('r'), "reply", Effect::later(|shared| ask_message(shared, subject)))
}

/// Choosing a strategy adds it to those in force, or takes it away.
pub fn choose_strategies(shared: &Shared, subject: &Subject) -> Effect {
    let in_force = shared.query(query::StrategiesInForce).chosen;
    let choices = Strategy::ALL.map(|strategy| {
        let mut next = in_force.clone();
        let is_on = next.extract_if(.., |chosen| *chosen == strategy).count() > 0;
        next.extend((!is_on).then_some(strategy));
        let effect = Effect::Show(Show::Draft(Draft::Reply(subject.clone())));
        let detail = if is_on { "✓ in force" } else { "" };
        Choice::new(strategy.name(), detail, effect.and(Effect::Apply(Command::UseStrategies(next))))
    });
    Effect::open(Picker::new("Context strategies: switch one on or off", choices))
}
