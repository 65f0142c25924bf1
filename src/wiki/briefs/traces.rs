//! What happens from each way into a module.

use super::writing::{Writing, link, section, table};
use super::{Subject, View, diagrams};
use crate::answers::trace::{self, Step, StepKind};
use crate::base::text::prose::purpose;
use crate::facts::{ComponentIndex, ComponentKind, EntryKind, EntryPoint, Place};
use crate::wiki::markdown;

const MOST_STEPS: usize = 120;

pub struct WayIn<'a> {
    component: ComponentIndex,
    /// `None` for a program that nothing in the code starts.
    entry: Option<&'a EntryPoint>,
    /// As Markdown.
    heading: String,
    anchor: String,
}

pub fn ways_in<'a>(writing: &Writing<'a>, code: &[ComponentIndex]) -> Vec<WayIn<'a>> {
    let (analysis, mut ways) = (writing.analysis, Vec::new());
    for &component in code {
        let declared = &analysis[component].declared;
        let mut add = |entry, title: String| {
            ways.push(WayIn { component, entry, heading: writing.text(title.trim()), anchor: String::new() });
        };
        for entry in &declared.entry_points {
            let title = match entry.kind {
                _ if entry.name.is_empty() => format!("{} ({entry})", declared.name),
                EntryKind::Route => format!("{} {}", entry.verb, entry.name),
                _ => format!("{} {entry}", entry.verb),
            };
            add(Some(entry), title);
        }
        let is_never_started = declared.entry_points.is_empty() && analysis[component].used_by.is_empty();
        if declared.kind == ComponentKind::Program && is_never_started {
            add(None, format!("program {}", declared.name));
        }
    }
    let outline: String = ways.iter().map(|way| format!("## {}\n", way.heading)).collect();
    ways.iter_mut().zip(markdown::anchors(&outline)).for_each(|(way, anchor)| way.anchor = anchor);
    ways
}

/// The ways into these modules' own code, each with a link to its trace.
pub fn list(writing: &Writing<'_>, subjects: &[Subject<'_>]) -> String {
    let row = |subject: &Subject<'_>, way: &WayIn<'_>| {
        let declared = &writing.analysis[way.component].declared;
        let place = way.entry.map_or(Place::at(declared.lines.start), |entry| entry.place.clone());
        let handler = way.entry.map_or("", |entry| entry.handler.as_str());
        let member = declared.members.iter().find(|member| !handler.is_empty() && member.name == handler);
        [
            link(&way.heading, View::Traces, &subject.page_file, &way.anchor),
            if subjects.len() > 1 { writing.module(&subject.path, View::Brief) } else { String::new() },
            writing.code(
                &member.map_or(declared.name.to_string(), |it| format!("{}.{}", declared.name, it.name)),
            ),
            writing.text(member.map_or(declared.purpose(), |member| purpose(&member.doc, &member.name))),
            writing.cite_place(way.component, &place),
        ]
    };
    let rows = subjects.iter().flat_map(|subject| subject.ways_in.iter().map(|way| row(subject, way)));
    table(["Way in", "Module", "Runs", "Purpose", "Source"], rows)
}

/// Its own traces, and where those of its descendants are. `None` if there are neither.
pub fn page(writing: &Writing<'_>, subject: &Subject<'_>, below: &[Subject<'_>]) -> Option<String> {
    let mut body: String = subject.ways_in.iter().map(|way| one(writing, way)).collect();
    body += &section("By module", &[list(writing, below)]);
    (!body.is_empty()).then(|| {
        format!(
            "# {}: traces\n\nA trace follows a way in through the code to its screens and stores. It leaves out error \
             handling and the way back to a menu.\n{body}",
            writing.title(&subject.path)
        )
    })
}

fn one(writing: &Writing<'_>, way: &WayIn<'_>) -> String {
    let trace = trace::trace_from(writing.analysis, way.component, way.entry);
    let (mut steps, mut hidden_depth, mut notes) = (Vec::new(), None, trace.notes);
    let count = trace.steps.len();
    for step in trace.steps {
        hidden_depth = hidden_depth.filter(|&depth| step.depth > depth);
        if hidden_depth.is_none() && is_out_of_scope(writing, &step) {
            hidden_depth = Some(step.depth);
        }
        steps.extend(hidden_depth.is_none().then_some(step));
    }
    notes
        .extend((steps.len() < count).then(|| "Steps in code that is out of scope are left out.".to_owned()));
    if steps.len() > MOST_STEPS {
        notes.push(format!(
            "These are the first {MOST_STEPS} of {} steps. The trace command prints all.",
            steps.len()
        ));
    }
    let items = steps.iter().take(MOST_STEPS).map(|step| {
        let citation = writing.cite(&step.path, [step.line; 2]);
        format!("{}- {} {citation}\n", "  ".repeat(step.depth), label(writing, step))
    });
    section(&way.heading, &[diagrams::flow(writing, &steps), items.collect(), writing.text(&notes.join(" "))])
}

fn is_out_of_scope(writing: &Writing<'_>, step: &Step) -> bool {
    let analysis = writing.analysis;
    writing.sources.source_file(&step.path).is_some_and(|file| {
        let mut hidden = analysis.components_in(file).filter(|&it| !writing.prompts.is_in_scope(it));
        hidden.any(|it| analysis[it].spans.iter().any(|span| span.contains(step.line)))
    })
}

fn label(writing: &Writing<'_>, step: &Step) -> String {
    let name = writing.text(&step.name);
    match (step.kind, step.detail) {
        (StepKind::Store, verb) => match writing.stores.business_name(&step.name) {
            business if business.is_empty() || step.name.eq_ignore_ascii_case(business) => {
                format!("{verb} **{name}**")
            }
            business => format!("{verb} **{}** ({name})", writing.text(business)),
        },
        (StepKind::Screen, detail) => format!("screen **{name}** ({detail})"),
        (StepKind::Program, "") => format!("program **{name}**"),
        (StepKind::Program, detail) => format!("program **{name}** ({detail})"),
        (StepKind::Paragraph, _) => format!("run {name}"),
        (StepKind::Step, _) => format!("step {name}"),
        (StepKind::Method, _) => format!("call {name}"),
        _ => format!("start **{name}**"),
    }
}
