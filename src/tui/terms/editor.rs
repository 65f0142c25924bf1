//! The term form, with the definition linted as it is typed.

use anyhow::{Context, Result, ensure};
use ratatui::text::{Line, Span};

use super::edits::describe;
use crate::glossary::definitions::Finding;
use crate::glossary::{Category, Entry, Wording};
use crate::tui::dialogs::{Form, Remarks, Values};
use crate::tui::theme::Theme;
use crate::tui::workbench::Workbench;

const IDENTIFIER: &str = "Identifier";
const NAME: &str = "Business name";
const DEFINITION: &str = "Definition";
const CATEGORY: &str = "Category";
const SYNONYMS: &str = "Synonyms";
const KIND: &str = "Defined as";

impl Workbench {
    pub fn edit_terms(&mut self) -> Result<()> {
        let (current, mut identifiers) = (self.current_term()?, self.terms.targets());
        let glossary = &self.workspace.session().glossary;
        let shown = match identifiers.contains(&current.identifier) {
            true => current,
            false => {
                identifiers.iter().find_map(|identifier| glossary.get(identifier)).cloned().unwrap_or(current)
            }
        };
        identifiers.retain(|identifier| *identifier != shown.identifier);
        if let Some(module) = self.module_using(&shown.identifier) {
            self.prepare_diff_of(&module);
        }
        self.open_editor(Entry::clone(&shown), identifiers, false);
        Ok(())
    }

    /// Opens the editor on a term with a definition that a model has offered.
    pub fn edit_with_definition(&mut self, identifier: &str, definition: &str) -> Result<()> {
        let entry =
            self.workspace.session().glossary.get(identifier).context("The term has been rejected.")?;
        self.open_editor(
            Entry { definition: definition.to_owned(), ..Entry::clone(entry) },
            Vec::new(),
            false,
        );
        Ok(())
    }

    pub fn settle_concept(&mut self) -> Result<()> {
        let term = self.current_term()?;
        let glossary = &self.workspace.session().glossary;
        let linked = self.workspace.miner().same_concept(glossary, &term.identifier);
        ensure!(!linked.is_empty(), "No other term names the same concept as {}.", term.identifier);
        self.open_editor(Entry::clone(&term), linked, true);
        Ok(())
    }

    /// Edits `entry`. The fields that the user changes go to `others` too, and for one concept so do
    /// the name and the definition, changed or not.
    pub(super) fn open_editor(&mut self, entry: Entry, others: Vec<String>, one_concept: bool) {
        let title = match others.len() {
            0 => format!("Edit {}", entry.identifier),
            count => format!("Edit {} and {count} more", entry.identifier),
        };
        let mut facts = vec![self.term_facts(&entry)];
        if !others.is_empty() {
            let what =
                if one_concept { "The name and definition also go" } else { "What you change also goes" };
            facts.push(Line::styled(
                format!("{what} to {}", others[..others.len().min(20)].join(", ")),
                self.theme.warning,
            ));
        }
        facts.extend(self.evidence_lines(&entry.identifier).into_iter().take(3));
        let edited = entry.clone();
        let form = Form::new(title, move |workbench, values| {
            workbench.reword(&edited, &others, one_concept, values)
        });
        self.open(self.with_wording_fields(form, entry, facts));
    }

    fn reword(&mut self, entry: &Entry, others: &[String], one_concept: bool, values: &Values) -> Result<()> {
        let (old, new, sign_off) = (entry.wording(), wording_in(values), self.workspace.sign_off());
        ensure!(!new.business_name.is_empty(), "A term needs a business name.");
        let label =
            format!("Edited {}", describe(&[std::slice::from_ref(&entry.identifier), others].concat()));
        self.edit(label, |session| {
            let glossary = &mut session.glossary;
            if glossary.get(&entry.identifier).is_none() {
                glossary.put(entry.clone());
            }
            glossary.reword(&entry.identifier, new.clone(), &sign_off);
            for other in others {
                if let Some(own) = glossary.get(other).map(|entry| entry.wording()) {
                    glossary.reword(other, carried_over(own, &old, &new, one_concept), &sign_off);
                }
            }
            Ok(())
        })?;
        self.terms.clear_marks();
        self.terms.reveal(&self.workspace, &entry.identifier);
        self.mark_users();
        self.show_diff_for_term(&entry.identifier);
        Ok(())
    }

    pub fn add_term(&mut self) {
        let form = Form::new("Add a term", |workbench, values| {
            let identifier = values.get(IDENTIFIER);
            ensure!(!identifier.is_empty(), "Give the identifier as the code spells it, or a phrase.");
            let is_new = workbench.workspace.session().glossary.get(identifier).is_none();
            ensure!(is_new, "{identifier} is in the glossary already. Filter for it there, and edit it.");
            let entry = workbench.workspace.miner().propose(identifier);
            workbench.reword(&entry, &[], false, values)
        });
        let blank = Entry::new("", "");
        self.open(self.with_wording_fields(form.line(IDENTIFIER, ""), blank, Vec::new()));
    }

    /// `facts` stand below the fields while the definition has no finding.
    fn with_wording_fields(&self, form: Form, entry: Entry, facts: Vec<Line<'static>>) -> Form {
        let (linter, glossary, theme) =
            (self.workspace.linter(), self.workspace.session().glossary.clone(), self.theme);
        let kinds = std::iter::once(String::new())
            .chain(linter.iter().flat_map(|linter| linter.rulebook.category_names()).map(str::to_owned));
        let form = form
            .line(NAME, &entry.business_name)
            .lines(DEFINITION, &entry.definition, 4)
            .one_of(CATEGORY, Category::ALL.map(Category::as_str), entry.category.as_str())
            .line(SYNONYMS, &entry.synonyms.join(", "))
            .one_of(KIND, kinds, &entry.semantic_category);
        form.remarks(8, move |values| {
            let typed = wording_in(values);
            let draft = Entry {
                business_name: typed.business_name,
                definition: values.raw(DEFINITION).to_owned(),
                synonyms: typed.synonyms,
                semantic_category: typed.semantic_category,
                ..entry.clone()
            };
            match linter.as_ref().map(|linter| linter.check(&draft, &glossary)) {
                Ok(findings) if findings.is_empty() => Remarks { lines: facts.clone(), faults: None },
                Ok(findings) => remarks_on(&findings, &theme),
                Err(error) => {
                    Remarks { lines: vec![Line::styled(format!("{error:#}"), theme.error)], faults: None }
                }
            }
        })
    }
}

/// The first finding in full, and the others by name.
fn remarks_on(findings: &[Finding], theme: &Theme) -> Remarks {
    let heading = |finding: &Finding| {
        Line::from(vec![
            Span::styled(format!("{} ", finding.rule), theme.warning),
            finding.message.clone().into(),
        ])
    };
    let mut lines: Vec<Line> = findings.iter().take(4).map(heading).collect();
    let example =
        Line::from(vec![Span::styled("  Good: ", theme.good), findings[0].good_example.clone().into()]);
    lines.splice(1..1, [Line::styled(format!("  {}", findings[0].reason), theme.muted), example]);
    Remarks {
        lines,
        faults: Some((DEFINITION, findings.iter().flat_map(|finding| finding.spans.clone()).collect())),
    }
}

fn wording_in(values: &Values) -> Wording {
    Wording {
        business_name: values.get(NAME).to_owned(),
        definition: values.get(DEFINITION).to_owned(),
        category: Category::ALL
            .into_iter()
            .find(|category| category.as_str() == values.get(CATEGORY))
            .unwrap_or(Category::Field),
        synonyms: values.list(SYNONYMS, ','),
        semantic_category: values.get(KIND).to_owned(),
    }
}

/// `own`, with the fields that differ between `old` and `new` taken from `new`.
fn carried_over(own: Wording, old: &Wording, new: &Wording, one_concept: bool) -> Wording {
    fn pick<T: Clone + PartialEq>(own: T, old: &T, new: &T, always: bool) -> T {
        if always || old != new { new.clone() } else { own }
    }
    Wording {
        business_name: pick(own.business_name, &old.business_name, &new.business_name, one_concept),
        definition: pick(
            own.definition,
            &old.definition,
            &new.definition,
            one_concept && !new.definition.is_empty(),
        ),
        category: pick(own.category, &old.category, &new.category, false),
        synonyms: pick(own.synonyms, &old.synonyms, &new.synonyms, false),
        semantic_category: pick(own.semantic_category, &old.semantic_category, &new.semantic_category, false),
    }
}
