//! The session's settings that change prompts: the projection, the instructions and the context
//! for definitions.

use anyhow::Result;

use crate::glossary::definitions::SessionContext;
use crate::projection::Projection;
use crate::tui::actions::Action;
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::workbench::Workbench;

type List = fn(&mut SessionContext) -> &mut Vec<String>;

const CONTEXT_FIELDS: [(&str, List); 6] = [
    ("Organisation", |context| &mut context.organizational),
    ("Jurisdiction", |context| &mut context.juridical),
    ("Legal basis", |context| &mut context.legal_basis),
    ("Technical", |context| &mut context.technical),
    ("Historical", |context| &mut context.historical),
    ("Documents", |context| &mut context.documents),
];

impl Workbench {
    pub fn choose_projection(&mut self) {
        let (available, _) = Projection::available(&self.workspace.analysis().root);
        let current = self.workspace.session().projection.as_ref().map(|projection| &projection.name);
        let start = available
            .iter()
            .position(|projection| Some(&projection.name) == current)
            .map_or(0, |index| index + 1);
        let none = Choice::new("none", "The default objectives", |workbench| workbench.use_projection(None));
        let named = |name: String, detail: &str| {
            Choice::new(name.clone(), detail, move |workbench| workbench.use_projection(Some(&name)))
        };
        let choices = available.into_iter().map(|projection| named(projection.name, &projection.description));
        let picker = Picker::new("Projection: who are the pages for?", std::iter::once(none).chain(choices));
        self.open(
            picker.starting_at(start).or_typed(move |path| named(path.to_owned(), "a projection file")),
        );
    }

    fn use_projection(&mut self, name: Option<&str>) -> Result<()> {
        let style = self.workspace.guess_options().style;
        let label = name.map_or("Dropped the projection".to_owned(), |name| format!("Switched to {name}"));
        self.change(&label, |workspace| workspace.set_projection(name))?;
        if self.workspace.guess_options().style != style {
            self.say(format!(
                "{label}. The modules stay; {} regroups them its way.",
                self.keymap.label(Action::Regroup)
            ));
        }
        Ok(())
    }

    pub fn ask_instructions(&mut self) {
        let form = Form::new("Custom instructions", |workbench, values| {
            workbench.edit("Edited the instructions".to_owned(), |session| {
                session.settings_mut().instructions = values.get("Instructions").to_owned();
                Ok(())
            })
        });
        let form = form.lines("Instructions", &self.workspace.session().settings.instructions, 6);
        self.open(form.explained(&self.theme, "They close every module's prompt."));
    }

    pub fn ask_context(&mut self) {
        let mut form = Form::new("Context for definitions", |workbench, values| {
            workbench.edit("Edited the context for definitions".to_owned(), |session| {
                for (label, list) in CONTEXT_FIELDS {
                    *list(&mut session.settings_mut().context) = values.list(label, ';');
                }
                Ok(())
            })?;
            workbench.show_term_diff();
            if let Some(warning) = workbench.workspace.definition_warnings()?.pop() {
                workbench.say(format!("Warning: {warning}"));
            }
            Ok(())
        });
        let mut context = self.workspace.session().settings.context.clone();
        for (label, list) in CONTEXT_FIELDS {
            form = form.line(label, &list(&mut context).join("; "));
        }
        let remark = "Separate items with semicolons. Documents are text files, from the source folder; their passages on a term become its sources.";
        self.open(form.explained(&self.theme, remark));
    }
}
