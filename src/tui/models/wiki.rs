//! Writing the wiki from the workbench, after showing what it will take.

use anyhow::Result;
use crossterm::event::KeyCode;

use super::ask_model;
use crate::engine::{Workspace, query};
use crate::tui::dialogs::{Form, Question};
use crate::tui::effect::{Effect, Mode};
use crate::tui::paths::shown_path;
use crate::tui::prompt::Show;
use crate::tui::shared::Shared;
use crate::tui::widgets::Document;

pub fn ask_generate(shared: &Shared) -> Effect {
    let form = Form::new("Write the wiki", |values| {
        Ok(Effect::UseWikiFolder(values.path("Folder")?).and(Effect::later(estimate)))
    });
    let advice = "Next comes an estimate. Nothing is sent until you accept it.";
    Effect::open(form.line("Folder", &shown_path(&shared.wiki.output)).explained(&shared.theme, advice))
}

fn estimate(shared: &Shared) -> Result<Effect> {
    let options = shared.wiki.clone();
    let estimate = move |workspace: Workspace, _: &_| workspace.query(query::EstimateWiki(&options));
    Ok(Effect::job("Estimating", Mode::Exclusive, estimate, |estimate, shared| {
        let mut page = Document::default();
        page.push(format!("{estimate}."));
        let advice = match estimate.prices {
            Some(_) => "The cost follows from the prices that you set.",
            None => "For a cost, give --input-price and --output-price.",
        };
        page.section(format!("Tool calls add to this. {advice}"), shared.theme.muted);
        let question = Question::new("Write the wiki?", page);
        Ok(Effect::open(question.answer(KeyCode::Enter, "write it", Effect::later(generate))))
    }))
}

fn generate(shared: &Shared) -> Result<Effect> {
    let options = shared.wiki.clone();
    ask_model(
        shared,
        move |workspace, client, progress| {
            Ok((workspace.query(query::WriteWiki(&options, client, progress))?, client.usage()))
        },
        |(report, usage), shared| {
            let (theme, mut page) = (&shared.theme, Document::default());
            page.paragraph(&format!("{report}\nUsed {usage}."), theme.dialog);
            page.list("Stopped", report.stopped.clone(), theme.error);
            page.list("Failed", report.failures.clone(), theme.error);
            page.list("To check", report.findings_by_page(), theme.warning);
            page.list("Warnings", report.warnings, theme.warning);
            Ok(Effect::Show(Show::Page).and(Effect::open(Question::new("The wiki", page))))
        },
    )
}
