//! Writing the wiki from the workbench, after showing what it will take.

use anyhow::Result;
use crossterm::event::KeyCode;

use crate::tui::dialogs::{Form, Question};
use crate::tui::jobs::Mode;
use crate::tui::sessions::{shown_path, typed_path};
use crate::tui::widgets::Document;
use crate::tui::workbench::Workbench;

impl Workbench {
    pub fn ask_generate(&mut self) {
        let form = Form::new("Write the wiki", |workbench, values| {
            workbench.wiki.output = typed_path(values.get("Folder"))?;
            workbench.estimate()
        });
        let form = form.line("Folder", &shown_path(&self.wiki.output));
        self.open(
            form.explained(&self.theme, "Next comes an estimate. Nothing is sent until you accept it."),
        );
    }

    fn estimate(&mut self) -> Result<()> {
        let (workspace, options) = (self.workspace.clone(), self.wiki.clone());
        let estimate = move |_: &_| workspace.estimate(&options);
        self.jobs.start("Estimating", Mode::Exclusive, estimate, |workbench, estimate| {
            let mut page = Document::default();
            page.push(format!("{estimate}."));
            let advice = match estimate.prices {
                Some(_) => "The cost is in the currency of your prices.",
                None => "For a cost, give --input-price and --output-price.",
            };
            page.section(format!("Tool calls add to this. {advice}"), workbench.theme.muted);
            workbench.open(Question::new("Write the wiki?", page).answer(
                KeyCode::Enter,
                "write it",
                Self::generate,
            ));
            Ok(())
        })
    }

    fn generate(&mut self) -> Result<()> {
        let options = self.wiki.clone();
        self.ask_model(
            move |workspace, client, progress| {
                Ok((workspace.generate(&options, client, progress)?, client.usage()))
            },
            |workbench, (report, usage)| {
                let theme = workbench.theme;
                let mut page = Document::default();
                page.paragraph(&format!("{report}\nUsed {usage}."), theme.dialog);
                page.list("Stopped", report.stopped.clone(), theme.error);
                page.list("Failed", report.failures.clone(), theme.error);
                page.list("To check", report.findings_by_page(), theme.warning);
                page.list("Warnings", report.warnings, theme.warning);
                workbench.show_page();
                workbench.open(Question::new("The wiki", page));
                Ok(())
            },
        )
    }
}
