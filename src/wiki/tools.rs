//! The model's tools. They read the analysis in memory and never the disk, so they reach only
//! analysed code, with its secrets masked, and none that is out of scope.

use regex::RegexBuilder;
use serde_json::{Value, json};

use super::citation;
use super::job::Job;
use super::record::{Read, fingerprint};
use super::writer::Page;
use crate::base::text::tokens;
use crate::facts::{Analysis, ComponentId, ComponentIndex};
use crate::model::{Element, ToolSpec, read_json};
use crate::prompt::groups::{self, Arrangement, Loose};
use crate::prompt::{Prompts, Tool};
use crate::readers::{bare_code, bare_lines};

const MAX_RESULT_TOKENS: usize = 8_000;
const MAX_MATCHES: usize = 40;
const MAX_LINE_CHARS: usize = 200;

pub enum Effect {
    Text(String),
    Delegate(Vec<(String, Vec<ComponentId>)>),
}

pub fn spec(tool: Tool) -> ToolSpec {
    let text = |description| json!({"type": "string", "description": description});
    let ids = json!({"type": "array", "items": text("A component's id, path::Name")});
    let object = |properties: Value, required: &[&str]| json!({"type": "object", "properties": properties, "required": required});
    let (description, parameters) = match tool {
        Tool::ReadComponents => {
            let from_line = json!({"type": "integer", "description": "Skip the lines before this one"});
            ("Read the source of components.", object(json!({"ids": ids, "from_line": from_line}), &["ids"]))
        }
        Tool::SearchCode => (
            "Find the lines of source that hold a text.",
            object(json!({"text": text("Plain text, in any case")}), &["text"]),
        ),
        Tool::ReadPage => (
            "Read the whole page of a module below this one.",
            object(json!({"module": text("The module's name, or its page's file")}), &["module"]),
        ),
        Tool::Delegate => {
            let module =
                object(json!({"name": text("A short name"), "components": ids}), &["name", "components"]);
            (
                "Divide this module into sub-modules, each to get its own page.",
                object(json!({"modules": {"type": "array", "items": module}}), &["modules"]),
            )
        }
    };
    ToolSpec { name: tool.name(), description, parameters }
}

/// An error is worded for the model.
pub fn run(job: &Job<'_>, name: &str, arguments: &str) -> Result<Effect, String> {
    let prompts = &job.variants.shown;
    let offered = prompts.tools(&job.id);
    let Some(tool) = offered.iter().find(|tool| tool.name() == name) else {
        let names: Vec<_> = offered.iter().map(|tool| tool.name()).collect();
        return Err(format!("there is no such tool here. You have {}", names.join(", ")));
    };
    if !serde_json::from_str::<Value>(arguments).is_ok_and(|value| value.is_object()) {
        return Err("the arguments are not a valid JSON object".into());
    }
    read_json(arguments, |arguments| {
        let text = match tool {
            Tool::ReadComponents => read_components(prompts, &arguments)?,
            Tool::SearchCode => search(prompts, &arguments.field("text").text()?)?,
            Tool::ReadPage => read_page(job.below, &arguments.field("module").text()?)?,
            Tool::Delegate => return delegate(job, &arguments),
        };
        let text = prompts.masked(&text);
        let room = MAX_RESULT_TOKENS.min(prompts.session().settings.max_token_per_module);
        let shown = tokens::prefix(&text, room);
        Ok(Effect::Text(if shown.len() < text.len() {
            format!("{shown}\n[The rest is too long to show.]")
        } else {
            text
        }))
    })
}

/// Whether a call still gives what it gave.
pub fn still_holds(job: &Job<'_>, read: &Read) -> bool {
    matches!(run(job, &read.tool, &read.arguments), Ok(Effect::Text(text)) if fingerprint(&[&text]) == read.result)
}

/// What a call gives, apart from comments, layout and line numbers.
pub fn gist(prompts: &Prompts, below: &[Page], read: &Read) -> Result<String, String> {
    let analysis = prompts.analysis();
    let squeezed = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    read_json(&read.arguments, |arguments| {
        let mut gist = String::new();
        if read.tool == Tool::ReadPage.name() {
            gist = citation::without_lines(&read_page(below, &arguments.field("module").text()?)?);
        } else if read.tool == Tool::ReadComponents.name() {
            for component in arguments.field("ids").list()?.iter().flat_map(|id| meant_by(prompts, id)) {
                let file = analysis.file_of(component);
                gist += &bare_code(file, &bare_lines(file), &analysis[component].spans);
            }
        } else {
            let text = squeezed(&arguments.field("text").text()?);
            let candidates = in_scope(prompts).filter(|&it| squeezed(&analysis.code(it)).contains(&text));
            let matches = candidates.flat_map(|component| {
                let is_its_own =
                    |number: u32| analysis[component].spans.iter().any(|span| span.contains(number));
                let lines =
                    bare_lines(analysis.file_of(component)).into_iter().filter(|line| is_its_own(line.0));
                let lines = lines.map(|(_, line)| squeezed(&line)).filter(|line| line.contains(&text));
                lines.map(|line| format!("{} {line}\n", analysis[component].id)).collect::<Vec<_>>()
            });
            gist.extend(matches.take(MAX_MATCHES));
        }
        Ok(gist)
    })
}

fn in_scope(prompts: &Prompts) -> impl Iterator<Item = ComponentIndex> {
    prompts.analysis().indices().filter(|&component| prompts.is_in_scope(component))
}

fn numbered_lines(analysis: &Analysis, component: ComponentIndex) -> impl Iterator<Item = (u32, &str)> {
    let file = analysis.file_of(component);
    analysis[component].spans.iter().flat_map(|span| (span.start..).zip(file.slice(*span).lines()))
}

/// Takes a bare name or a file's path for an id too.
fn meant_by<'a>(prompts: &'a Prompts, id: &'a str) -> impl Iterator<Item = ComponentIndex> + 'a {
    let analysis = prompts.analysis();
    let resolved = analysis.resolve(&id.into());
    in_scope(prompts).filter(move |&component| match resolved {
        Some(resolved) => component == resolved,
        None => {
            analysis[component].declared.name.eq_ignore_ascii_case(id)
                || analysis.file_of(component).path == id
                || id.contains('*') && prompts.masked(analysis[component].id.as_str()) == id
        }
    })
}

fn read_components(prompts: &Prompts, arguments: &Element<'_>) -> Result<String, String> {
    let analysis = prompts.analysis();
    let from_line = arguments.field("from_line").metric()?.unwrap_or_default() as u32;
    let mut sections = Vec::new();
    for id in arguments.field("ids").list()? {
        let before = sections.len();
        sections.extend(meant_by(prompts, &id).map(|component| {
            let lines = numbered_lines(analysis, component).filter(|(number, _)| *number >= from_line);
            let code: String = lines.map(|(number, line)| format!("{number} {line}\n")).collect();
            format!("{}\n{code}", analysis[component].id)
        }));
        if sections.len() == before {
            sections.push(format!("{id}\nNo such component is available. search_code gives ids.\n"));
        }
    }
    if sections.is_empty() {
        Err("\"ids\" must list at least one id".into())
    } else {
        Ok(sections.join("\n"))
    }
}

fn search(prompts: &Prompts, text: &str) -> Result<String, String> {
    let pattern = RegexBuilder::new(&regex::escape(text)).case_insensitive(true).build();
    let pattern =
        pattern.ok().filter(|_| !text.is_empty()).ok_or("\"text\" must hold a few words to look for")?;
    let analysis = prompts.analysis();
    let holds_it = |&component: &ComponentIndex| {
        analysis[component]
            .spans
            .iter()
            .any(|span| pattern.is_match(analysis.file_of(component).slice(*span)))
    };
    let matches = in_scope(prompts).filter(holds_it).flat_map(|component| {
        let lines = numbered_lines(analysis, component).filter(|(_, line)| pattern.is_match(line));
        lines.map(move |(number, line)| {
            format!("{}:{number}: {:.MAX_LINE_CHARS$}", analysis[component].id, line.trim())
        })
    });
    let mut matches: Vec<String> = matches.take(MAX_MATCHES + 1).collect();
    if let Some(extra) = matches.get_mut(MAX_MATCHES) {
        *extra = "[There are more. Search for a longer text.]".into();
    }
    Ok(if matches.is_empty() { "No line holds that text.".into() } else { matches.join("\n") })
}

fn read_page(below: &[Page], name: &str) -> Result<String, String> {
    let pages: Vec<&Page> = below.iter().flat_map(Page::with_descendants).collect();
    let exact = pages.iter().find(|page| page.file == name || page.module.to_string() == name);
    let page = exact.or_else(|| pages.iter().find(|page| page.module.name().eq_ignore_ascii_case(name)));
    page.and_then(|page| page.text.clone()).ok_or_else(|| {
        let files: Vec<_> = pages.iter().take(MAX_MATCHES).map(|page| page.file.as_str()).collect();
        format!("only the pages below this one can be read: {}", files.join(", "))
    })
}

/// What the sub-modules leave out stays with the module.
fn delegate(job: &Job<'_>, arguments: &Element<'_>) -> Result<Effect, String> {
    let (prompts, module) = (&job.variants.shown, &job.id.module);
    let mut groups = groups::read(arguments)?;
    groups.iter_mut().for_each(|group| group.limit_depth(1));
    let loose = |component: ComponentIndex| Loose {
        id: prompts.analysis()[component].id.clone(),
        component: Some(component),
        former: module.clone(),
    };
    let loose: Vec<_> = prompts.placement().components_within(module).into_iter().map(loose).collect();
    let modules = Arrangement::new(prompts.analysis(), &groups, &loose)?.modules();
    let sub_modules: Vec<_> = modules.iter().map(|sub| (sub.name.clone(), sub.components.clone())).collect();
    job.variants.delegating(module, &sub_modules).map_err(|error| error.to_string())?;
    Ok(Effect::Delegate(sub_modules))
}
