//! Accepting, rejecting, importing and splitting terms.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::base::sign_off::SignOff;
use crate::base::text::counted;
use crate::glossary::{Entry, Glossary};
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::sessions::typed_path;
use crate::tui::widgets::Motion;
use crate::tui::workbench::Workbench;

/// "ACCT-ID", or "3 terms".
pub fn describe(identifiers: &[String]) -> String {
    match identifiers {
        [identifier] => identifier.clone(),
        _ => counted(identifiers.len(), "term"),
    }
}

impl Workbench {
    pub fn current_term(&self) -> Result<Arc<Entry>> {
        self.terms.current().cloned().context("Choose a term first.")
    }

    pub fn accept_terms(&mut self) -> Result<()> {
        self.review("Accepted", Glossary::accept)
    }

    pub fn reject_terms(&mut self) -> Result<()> {
        self.review("Rejected", Glossary::reject)
    }

    pub fn ask_import_glossary(&mut self) {
        let form = Form::new("Import a glossary", |workbench, values| {
            let path = typed_path(values.get("File"))?;
            workbench.change("Imported the glossary's edits", |workspace| workspace.merge_glossary(&path))
        });
        let advice = "CSV or JSON. Takes the terms that were edited, accepted, rejected or added there.";
        self.open(form.line("File", "").explained(&self.theme, advice));
    }

    /// Settles the marked terms, or the current one and steps on to the next.
    fn review(&mut self, verb: &str, settle: fn(&mut Glossary, &str, &SignOff)) -> Result<()> {
        let (identifiers, sign_off) = (self.terms.targets(), self.workspace.sign_off());
        let first = identifiers.first().context("Choose a term first.")?;
        let stale = self.drift.stale_terms.clone();
        self.edit(format!("{verb} {}", describe(&identifiers)), |session| {
            for identifier in &identifiers {
                if stale.contains(identifier) {
                    session.glossary.sign_again(identifier, &sign_off);
                }
                settle(&mut session.glossary, identifier, &sign_off);
            }
            Ok(())
        })?;
        if self.terms.clear_marks() == 0 {
            self.terms.go(Motion::Lines(1));
            self.mark_users();
        }
        self.show_diff_for_term(first);
        Ok(())
    }

    pub fn split_senses(&mut self) -> Result<()> {
        let term = self.current_term()?;
        let miner = self.workspace.miner();
        let senses = miner.senses(&term.identifier);
        ensure!(
            !senses.is_empty(),
            "{} is not declared in several places, so it has one sense.",
            term.identifier
        );
        let choices = senses.into_iter().map(|sense| {
            let entry = self
                .workspace
                .session()
                .glossary
                .get(&sense)
                .map_or_else(|| miner.propose(&sense), |entry| Entry::clone(entry));
            Choice::new(sense, entry.business_name.clone(), move |workbench| {
                workbench.open_editor(entry, Vec::new(), false);
                Ok(())
            })
        });
        self.open(Picker::new(format!("Which {} has a meaning of its own?", term.identifier), choices));
        Ok(())
    }
}
