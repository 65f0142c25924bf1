//! Drafting a definition, and answering the model about a term or the tree.

use anyhow::{Result, ensure};
use crossterm::event::KeyCode;
use ratatui::text::{Line, Span};

use super::Draft;
use crate::engine::{Offer, Refinement};
use crate::model::Client;
use crate::prompt::strategies::{Strategies, Strategy};
use crate::session::threads::Subject;
use crate::tui::actions::{Action, Pane};
use crate::tui::dialogs::{Choice, Form, Picker, Question};
use crate::tui::widgets::Document;
use crate::tui::workbench::Workbench;

impl Workbench {
    /// The term, if the user is looking at one, or else the tree.
    fn subject(&self) -> Subject {
        match (self.prompt.request(), self.terms.current()) {
            (Some(Draft::Reply(subject)), _) => subject.clone(),
            (_, Some(term)) if self.focus == Pane::Glossary || self.prompt.shows_term() => {
                Subject::Term(term.identifier.clone())
            }
            _ => Subject::Tree,
        }
    }

    pub fn define_term(&mut self) -> Result<()> {
        let Subject::Term(identifier) = self.subject() else {
            anyhow::bail!("Choose a term in the glossary first.")
        };
        self.ask_model(
            move |workspace, client, progress| workspace.define(&identifier, client, progress),
            Self::take_answer,
        )
    }

    /// Shows the thread so far, or starts one.
    pub fn ask_reply(&mut self) -> Result<()> {
        let subject = self.subject();
        if self.workspace.session().threads.get(&subject).is_none() {
            return self.ask_message(subject);
        }
        self.open(self.thread_question(subject, Document::default()));
        Ok(())
    }

    pub(super) fn ask_message(&mut self, subject: Subject) -> Result<()> {
        Client::new(&self.wiki.model)?;
        let example = match subject {
            Subject::Term(_) => "Shorter, and say that it excludes pending charges.",
            Subject::Tree => "Split this by business process.",
        };
        let form = Form::new(format!("Tell the model about {subject}"), move |workbench, values| {
            let (subject, message) = (subject.clone(), values.get("Message").to_owned());
            ensure!(!message.is_empty(), "Say what should change.");
            workbench.ask_model(
                move |workspace, client, progress| workspace.refine(&subject, &message, client, progress),
                Self::take_answer,
            )
        });
        self.open(form.lines("Message", "", 4).explained(&self.theme, format!("For example: {example}")));
        Ok(())
    }

    fn take_answer(&mut self, refinement: Refinement) -> Result<()> {
        let (subject, theme) = (refinement.subject.clone(), self.theme);
        self.show_row();
        let is_taken = self.change(&format!("Took the model's proposal for {subject}"), |workspace| {
            workspace.apply_refinement(&refinement)
        })?;
        let mut remarks = Document::default();
        if !is_taken {
            remarks.section("A person has reviewed it, so it stays as it is.", theme.warning);
            self.say("The proposal is only in the thread.");
        }
        match &refinement.offer {
            Offer::Definition { entry, findings } => {
                findings
                    .iter()
                    .for_each(|finding| remarks.push(Line::styled(finding.to_string(), theme.warning)));
                self.terms.reveal(&self.workspace, &entry.identifier);
                self.show_diff_for_term(&entry.identifier);
            }
            Offer::Tree(proposal) => {
                proposal.notes.iter().for_each(|note| remarks.push(Line::styled(note.clone(), theme.warning)))
            }
        }
        let mut question =
            self.thread_question(subject, remarks)
                .answer(KeyCode::Char('u'), "undo", |workbench| workbench.update(Action::Undo));
        if let Offer::Definition { entry, .. } = refinement.offer {
            question = question.answer(KeyCode::Char('e'), "edit and accept", move |workbench| {
                workbench.edit_with_definition(&entry.identifier, &entry.definition)
            });
        }
        self.open(question.closing_with("keep"));
        Ok(())
    }

    /// The thread, opened at its last exchange, with `remarks` after it.
    fn thread_question(&self, subject: Subject, remarks: Document) -> Question {
        let theme = &self.theme;
        let mut page = Document::default();
        for exchange in
            self.workspace.session().threads.get(&subject).iter().flat_map(|thread| &thread.messages)
        {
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
            let sources: Vec<String> = exchange.sources.iter().map(ToString::to_string).collect();
            turn("Sources", &sources.join("\n"), theme.muted);
        }
        page.rows.extend(remarks.rows);
        Question::new(format!("Thread on {subject}"), page)
            .answer(KeyCode::Char('r'), "reply", |workbench| workbench.ask_message(subject))
    }

    /// Choosing a strategy adds it to those in force, or takes it away.
    pub fn choose_strategies(&mut self) {
        let (subject, in_force) = (self.subject(), Strategies::of(self.workspace.session()).chosen);
        let choices = Strategy::ALL.map(|strategy| {
            let mut next = in_force.clone();
            let is_on = next.extract_if(.., |chosen| *chosen == strategy).count() > 0;
            next.extend((!is_on).then_some(strategy));
            let subject = subject.clone();
            Choice::new(strategy.name(), if is_on { "✓ in force" } else { "" }, move |workbench| {
                workbench.show_draft(Draft::Reply(subject));
                let names: Vec<String> = next.iter().map(|strategy| strategy.name().to_owned()).collect();
                let label = format!("Switched {} {}", strategy.name(), if is_on { "off" } else { "on" });
                workbench.edit(label, |session| {
                    session.settings_mut().context_strategies = names;
                    Ok(())
                })
            })
        });
        self.open(Picker::new("Context strategies: switch one on or off", choices));
    }
}
