//! The dialogs that place many components at once: names, patterns, followers, advice and other maps.

use anyhow::ensure;
use crossterm::event::KeyCode;
use ratatui::text::{Line, Span};

use crate::base::text::counted;
use crate::engine::{ComponentIndex, Fit, ModulePath, OtherMap, TreeAdvice, TreeCommand, Workspace, query};
use crate::tui::actions::Action;
use crate::tui::dialogs::{Choice, Form, Picker, Question, Remarks, Values};
use crate::tui::effect::{Effect, Errand, Mode};
use crate::tui::shared::Shared;
use crate::tui::widgets::Document;

/// A remark names this many components.
const NAMED: usize = 5;

/// Applies a command that gives examples, and then says whether similar code would follow them.
pub fn teaching(command: TreeCommand) -> Effect {
    let look = |workspace: &Workspace| (workspace.query(query::Now), workspace.query(query::Followers).len());
    let offer = Effect::quietly(Errand::Followers, look, |(then, count)| {
        Effect::later(move |shared| {
            if count == 0 || shared.query(query::Since(&then)).tree {
                return Ok(Effect::Nothing);
            }
            Ok(Effect::SayAlso(format!("{count} could follow: {} shows which.", shared.key(Action::Follow))))
        })
    });
    Effect::apply(command).and(offer)
}

pub fn offer_followers() -> Effect {
    let find = |workspace: Workspace, _: &_| Ok(workspace.query(query::Followers));
    Effect::job(
        "Looking for similar code",
        Mode::Exclusive,
        find,
        |moves: Vec<(ComponentIndex, Fit)>, shared| {
            ensure!(!moves.is_empty(), "Nothing would follow. Move or confirm a component first.");
            let mut page = Document::default();
            for (component, fit) in &moves {
                let code = shared.query(query::Component(*component));
                let why = format!("  {}, {}", fit.confidence, fit.reason);
                let mut line = Line::from(format!("{} → {}", code.name, fit.module.name()));
                line.push_span(Span::styled(why, shared.theme.muted));
                page.push(line);
            }
            let sure: Vec<_> = moves.iter().filter(|(_, fit)| fit.confidence.is_sure()).cloned().collect();
            let is_mixed = !sure.is_empty() && sure.len() < moves.len();
            let title = format!("Let {} follow?", counted(moves.len(), "component"));
            let mut question = Question::new(title, page).wide().answer(
                KeyCode::Enter,
                "move all",
                Effect::apply(TreeCommand::MoveAll(moves)),
            );
            if is_mixed {
                question = question.answer(
                    KeyCode::Char('s'),
                    "only 80% and up",
                    Effect::apply(TreeCommand::MoveAll(sure)),
                );
            }
            Ok(Effect::open(question))
        },
    )
}

pub fn ask_names(shared: &Shared) -> Effect {
    let (workspace, muted, warning) = (shared.workspace.clone(), shared.theme.muted, shared.theme.warning);
    let checking = workspace.clone();
    let form = Form::new("Name the modules that you want", move |values| {
        // A fault is shown in the form, which a job would have closed.
        checking.query(query::WantedModules(values.raw("Modules")))?;
        let command = TreeCommand::FromNames(values.raw("Modules").to_owned());
        Ok(Effect::apply_slowly("Placing the code", command, |shared| {
            let (count, key) = (shared.query(query::UnconfirmedCount), shared.key(Action::Review));
            let undo = shared.key(Action::Undo);
            Ok(Effect::say(format!(
                "Placed the code. {key} lists the {count} to confirm, least sure first. {undo} undoes it."
            )))
        }))
    });
    let remark = move |values: &Values| {
        let state = match workspace.query(query::WantedModules(values.raw("Modules"))) {
            _ if values.get("Modules").is_empty() => Line::default(),
            Ok(wanted) => {
                let examples = counted(wanted.iter().map(|module| module.examples.len()).sum(), "example");
                let patterns = counted(wanted.iter().map(|module| module.patterns.len()).sum(), "pattern");
                Line::from(format!("{}, {examples}, {patterns}", counted(wanted.len(), "module")))
            }
            Err(error) => Line::styled(format!("{error:#}"), warning),
        };
        let help = [
            "One to a line, with a note and examples if you like:",
            "  Billing: invoices and reminders = Invoice, SL910, billing/",
            "They replace all but the accepted modules.",
        ];
        Remarks {
            lines: [state].into_iter().chain(help.map(|line| Line::styled(line, muted))).collect(),
            faults: None,
        }
    };
    Effect::open(form.list("Modules", 12).remarks(5, remark))
}

pub fn ask_patterns(shared: &Shared, module: ModulePath) -> Effect {
    let old =
        shared.query(query::Module(&module)).map(|module| module.patterns.join(", ")).unwrap_or_default();
    let (workspace, muted, warning) = (shared.workspace.clone(), shared.theme.muted, shared.theme.warning);
    let target = module.clone();
    let form = Form::new(format!("Patterns of {}", module.name()), move |values| {
        Ok(teaching(TreeCommand::Match { module: target.clone(), patterns: values.get("Match").to_owned() }))
    });
    let remark = move |values: &Values| {
        let mut lines = Vec::new();
        match workspace.query(query::Caught(&module, values.get("Match"))) {
            _ if values.get("Match").is_empty() => {}
            Err(error) => lines.push(Line::styled(format!("{error:#}"), warning)),
            Ok(catch) => {
                let all = catch.here.len() + catch.arriving.len() + catch.fixed.len() + catch.taken.len();
                let state = format!(
                    "Catches {all}: {} here already, {} to come in",
                    catch.here.len(),
                    catch.arriving.len()
                );
                lines.push(if all == 0 {
                    Line::styled("Catches nothing", warning)
                } else {
                    Line::from(state)
                });
                for (components, label) in [
                    (&catch.arriving, "Come in"),
                    (&catch.fixed, "Stay, placed by hand or accepted"),
                    (&catch.taken, "Go to an earlier module's pattern"),
                ] {
                    let name =
                        |&component: &ComponentIndex| workspace.query(query::Component(component)).name;
                    let mut names: Vec<_> = components.iter().take(NAMED).map(name).collect();
                    names.extend(
                        (components.len() > NAMED).then(|| format!("{} more", components.len() - NAMED)),
                    );
                    lines.extend(
                        (!names.is_empty())
                            .then(|| Line::styled(format!("{label}: {}", names.join(", ")), muted)),
                    );
                }
            }
        }
        lines.push(Line::styled(
            "Names, paths or folders, with commas: SL*, sales/**, orders/. New code follows them.",
            muted,
        ));
        Remarks { lines, faults: None }
    };
    Effect::open(form.lines("Match", &old, 3).remarks(7, remark))
}

pub fn list_advice() -> Effect {
    let advise = |workspace: Workspace, _: &_| Ok(workspace.query(query::AllAdvice));
    Effect::job("Weighing the modules", Mode::Exclusive, advise, |advice: TreeAdvice, _| {
        ensure!(
            !advice.suggestions.is_empty(),
            "No component looks misplaced, and every module is within its budget."
        );
        let mut choices = Vec::new();
        if advice.moves.len() > 1 {
            let label = format!("Move all {}", counted(advice.moves.len(), "component"));
            choices.push(Choice::new(
                label,
                "as listed below, in one edit",
                Effect::apply(TreeCommand::MoveAll(advice.moves)),
            ));
        }
        if advice.empty.len() > 1 {
            let label = format!("Remove all {}", counted(advice.empty.len(), "empty module"));
            choices.push(Choice::new(
                label,
                "in one edit",
                Effect::apply(TreeCommand::Dissolve(advice.empty)),
            ));
        }
        // Enter on opening goes somewhere, and changes nothing.
        let first = choices.len();
        choices.extend(
            advice
                .suggestions
                .into_iter()
                .map(|it| Choice::new(it.label, it.reason, Effect::GoToRow(it.item))),
        );
        Ok(Effect::open(Picker::new("Advice: choose one to go there", choices).starting_at(first)))
    })
}

pub fn offer_maps() -> Effect {
    let find = |workspace: Workspace, _: &_| Ok(workspace.query(query::OtherMaps));
    Effect::job("Looking for other maps", Mode::Exclusive, find, |maps: Vec<OtherMap>, _| {
        ensure!(!maps.is_empty(), "Neither the folders nor the subjects give a clearly different map.");
        let choices = maps
            .into_iter()
            .map(|map| Choice::new(map.title(), map.names(), Effect::apply(TreeCommand::UseMap(map))));
        Ok(Effect::open(Picker::new("Other maps: choose one to replace the tree", choices)))
    })
}

pub fn ask_import_sheet(shared: &Shared) -> Effect {
    let form = Form::new("Import a sheet of modules", |values| {
        Ok(Effect::apply(TreeCommand::ImportSheet(values.path("File")?)))
    });
    let advice = "Takes the components that were moved there, and the names, purposes and sign-offs.";
    Effect::open(form.line("File", "").explained(&shared.theme, advice))
}
