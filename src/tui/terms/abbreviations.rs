//! Correcting an abbreviation once, for every term that has it.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::base::text::counted;
use crate::glossary::{self, Abbreviation};
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::jobs::Mode;
use crate::tui::sessions::typed_path;
use crate::tui::workbench::Workbench;

impl Workbench {
    pub fn list_abbreviations(&mut self) -> Result<()> {
        let workspace = self.workspace.clone();
        let list = move |_: &_| Ok(workspace.miner().abbreviations(&workspace.session().glossary));
        self.jobs.start(
            "Listing abbreviations",
            Mode::Exclusive,
            list,
            |workbench, abbreviations: Vec<Abbreviation>| {
                let choices = abbreviations.into_iter().map(|abbreviation| {
                    let label = format!(
                        "{} → {}",
                        abbreviation.short,
                        abbreviation.expansion.as_deref().unwrap_or("?")
                    );
                    let detail = format!(
                        "{:>10}, such as {}",
                        counted(abbreviation.terms.len(), "term"),
                        abbreviation.terms.first().map_or("", String::as_str)
                    );
                    Choice::new(label, detail, move |workbench| {
                        workbench.ask_expansion(abbreviation);
                        Ok(())
                    })
                });
                workbench.open(Picker::new("Abbreviations: choose one to correct it", choices));
                Ok(())
            },
        )
    }

    fn ask_expansion(&mut self, abbreviation: Abbreviation) {
        let Abbreviation { short, expansion, terms } = abbreviation;
        let examples = format!(
            "Renames the unreviewed among {}: {}. Leave it empty to drop it from names.",
            counted(terms.len(), "term"),
            terms[..terms.len().min(6)].join(", ")
        );
        let form = Form::new(format!("What does {short} stand for?"), move |workbench, values| {
            let long = values.get("Expansion");
            let outcome =
                if long.is_empty() { "is now left out".into() } else { format!("now reads \"{long}\"") };
            workbench
                .expand(&format!("{short} {outcome}"), [(short.to_lowercase(), long.to_owned())].into())?;
            if let Some(first) = terms.first() {
                workbench.show_diff_for_term(first);
            }
            Ok(())
        });
        self.open(
            form.line("Expansion", expansion.as_deref().unwrap_or_default()).explained(&self.theme, examples),
        );
    }

    pub fn ask_import_abbreviations(&mut self) {
        let form = Form::new("Import abbreviations", |workbench, values| {
            let list = glossary::read_abbreviations(&typed_path(values.get("File"))?)?;
            workbench.expand(&format!("Imported {}", counted(list.len(), "abbreviation")), list)
        });
        self.open(
            form.line("File", "").explained(&self.theme, "CSV, TOML, JSON, or lines such as acct = account."),
        );
    }

    fn expand(&mut self, label: &str, abbreviations: BTreeMap<String, String>) -> Result<()> {
        self.change(label, |workspace| workspace.set_abbreviations(abbreviations).map(drop))
    }
}
