//! The session's settings that change prompts: the projection, the instructions, the context
//! for definitions and the corrections to the facts.

use crate::engine::{Command, Correction, SessionContext, projections, query};
use crate::tui::actions::Action;
use crate::tui::dialogs::{Choice, Form, Picker};
use crate::tui::effect::Effect;
use crate::tui::prompt::Show;
use crate::tui::shared::Shared;

type List = fn(&mut SessionContext) -> &mut Vec<String>;

const CONTEXT_FIELDS: [(&str, List); 6] = [
    ("Organisation", |context| &mut context.organizational),
    ("Jurisdiction", |context| &mut context.juridical),
    ("Legal basis", |context| &mut context.legal_basis),
    ("Technical", |context| &mut context.technical),
    ("Historical", |context| &mut context.historical),
    ("Documents", |context| &mut context.documents),
];

pub fn choose_projection(shared: &Shared) -> Effect {
    let status = shared.query(query::Status);
    let (available, _) = projections::list(&status.root);
    let style = status.grouping_style;
    let choice = move |label: &str, detail: &str, name: Option<&str>| {
        let advise = move |shared: &Shared| {
            let now = shared.query(query::Status);
            let (name, key) = (now.projection.unwrap_or("no projection".into()), shared.key(Action::Regroup));
            let advice = format!("Switched to {name}. The modules stay; {key} regroups them its way.");
            Ok(if now.grouping_style == style { Effect::Nothing } else { Effect::Say(advice) })
        };
        Choice::new(
            label,
            detail,
            Effect::apply_slowly("Switching", Command::UseProjection(name.map(str::to_owned)), advise),
        )
    };
    let current = available.iter().position(|listed| Some(&listed.name) == status.projection.as_ref());
    let named = available.iter().map(|listed| choice(&listed.name, &listed.description, Some(&listed.name)));
    let choices = std::iter::once(choice("none", "The default objectives", None)).chain(named);
    let picker = Picker::new("Projection: who are the pages for?", choices);
    let picker = picker.starting_at(current.map_or(0, |index| index + 1));
    Effect::open(picker.or_typed(move |path| choice(path, "a projection file", Some(path))))
}

pub fn ask_instructions(shared: &Shared) -> Effect {
    let form = Form::new("Custom instructions", |values| {
        Ok(Effect::Apply(Command::SetInstructions(values.get("Instructions").to_owned())))
    });
    let form = form.lines("Instructions", &shared.query(query::Status).settings.instructions, 6);
    Effect::open(form.explained(&shared.theme, "They close every module's prompt."))
}

pub fn ask_context(shared: &Shared) -> Effect {
    let mut context = shared.query(query::Status).settings.context.clone();
    let present = context.clone();
    let mut form = Form::new("Context for definitions", move |values| {
        let mut context = present.clone();
        for (label, list) in CONTEXT_FIELDS {
            *list(&mut context) = values.list(label, ';');
        }
        let warn = Effect::later(|shared| {
            let warning = shared.query(query::DefinitionWarnings)?.pop();
            Ok(warning.map_or(Effect::Nothing, |warning| Effect::Say(format!("Warning: {warning}"))))
        });
        Ok(Effect::Apply(Command::SetContext(context)).and(Effect::Show(Show::TermDiff)).and(warn))
    });
    for (label, list) in CONTEXT_FIELDS {
        form = form.line(label, &list(&mut context).join("; "));
    }
    let remark = "Separate items with semicolons. Documents are text files, from the source folder; their passages on a term become its sources.";
    Effect::open(form.explained(&shared.theme, remark))
}

pub fn ask_corrections(shared: &Shared) -> Effect {
    let line = |(correction, reason): (&Correction, &String)| match reason.as_str() {
        "" => format!("{correction}\n"),
        _ => format!("{correction} # {reason}\n"),
    };
    let present: String = shared.query(query::Status).settings.corrections.iter().map(line).collect();
    let form = Form::new("Correct the facts", |values| {
        let lines = values.get("Corrections").lines().filter(|line| !line.trim().is_empty());
        let corrections = lines.map(Correction::with_reason).collect::<Result<_, _>>();
        let command = Command::SetCorrections(corrections.map_err(anyhow::Error::msg)?);
        Ok(Effect::apply_slowly("Reading the code again", command, super::nothing))
    });
    let remark = "One on each line: \"A calls B\", \"A is started by the scheduler\" or \"X is the same store as Y\". A reason may follow \" # \".";
    Effect::open(form.lines("Corrections", &present, 6).explained(&shared.theme, remark))
}
