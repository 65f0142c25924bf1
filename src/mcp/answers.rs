//! The answers to an agent's questions, as text with a `path:line` for each statement.

use std::fmt::Display;

use anyhow::Result;

use crate::base::text::{counted, first_few};
use crate::engine::{AgentProposal, GenerateOptions, Located, Meaning, ModulePath, Workspace, query};

const MOST_PLACES: usize = 3;
const MOST_SPELLINGS: usize = 8;
/// In each section of a brief.
const MOST_FACTS: usize = 8;
const MOST_FACT_CHARS: usize = 240;

pub fn define(workspace: &Workspace, name: &str) -> Result<String> {
    let meanings = workspace.query(query::Meanings(name))?;
    Ok(meanings.into_iter().map(term).collect::<Vec<_>>().join("\n"))
}

fn term(meaning: Meaning) -> String {
    let Meaning { entry, is_rejected, is_stale, declarations, details } = meaning;
    let standing = match (is_rejected, entry.is_reviewed(), is_stale) {
        (true, ..) => "a person rejected this term, so do not rely on it".to_owned(),
        (_, true, true) => format!("{}, but its code has changed since", entry.review_note()),
        (_, true, false) => entry.review_note(),
        (_, false, _) => format!("not reviewed, confidence {}", entry.confidence),
    };
    let places: Vec<_> = declarations.iter().map(|(path, line)| format!("{path}:{line}")).collect();
    let mut text = format!("{}: {} ({standing})\n", entry.identifier, entry.business_name);
    text += &labelled("Definition", if entry.definition.is_empty() { "none yet" } else { &entry.definition });
    text += &labelled("Synonyms", &entry.synonyms.join(", "));
    text += &labelled("Type", &details.type_name);
    text += &labelled("Declared at", &first_few(&places, MOST_PLACES));
    text += &labelled("Used in", &counted(details.users, "component"));
    text += &labelled("Also spelled", &first_few(&details.spellings, MOST_SPELLINGS));
    text.extend(details.facts.iter().map(|fact| format!("{fact}\n")));
    for evidence in details.evidence.iter().filter(|_| !entry.is_reviewed()).take(MOST_PLACES) {
        let place = evidence.place.as_ref().map(|(path, line)| format!(" ({path}:{line})"));
        text += &format!("Evidence, {}: {}{}\n", evidence.kind, evidence.text, place.unwrap_or_default());
    }
    text
}

pub fn locate(workspace: &Workspace, wiki: &GenerateOptions, name: &str) -> Result<String> {
    let mut found = workspace.query(query::Locate(name))?;
    let home = |code: &Located| (!code.is_in_scope, code.module.clone());
    found.sort_by_key(home);
    let group = |group: &[Located]| {
        let heading = match home(&group[0]) {
            (true, _) => "Out of scope\n".to_owned(),
            (_, None) => "In no module yet. propose_placement suggests one.\n".to_owned(),
            (_, Some(path)) => heading(workspace, wiki, &path),
        };
        heading + &group.iter().map(component).collect::<String>()
    };
    Ok(found.chunk_by(|one, other| home(one) == home(other)).map(group).collect::<Vec<_>>().join("\n"))
}

/// With no module, the whole tree.
pub fn brief(workspace: &Workspace, wiki: &GenerateOptions, module: Option<&str>) -> Result<String> {
    let path = module_or_root(workspace, module)?;
    let mut text = if path.is_root() { overview(workspace, wiki) } else { heading(workspace, wiki, &path) };
    let modules = workspace.query(query::Modules);
    for below in modules.iter().filter(|module| module.path.is_within(&path) && module.path != path) {
        let note = below.note.lines().next().map(|note| format!(": {note}")).unwrap_or_default();
        text += &format!("- Module {} ({}){note}\n", below.path, counted(below.components, "component"));
    }
    for (title, facts) in workspace.query(query::Brief(&path)).sections {
        // The heading has the note already.
        let facts: Vec<_> = facts.iter().filter(|fact| title != "Purpose" || fact.place.is_some()).collect();
        let lines = facts.iter().take(MOST_FACTS).map(|fact| match &fact.place {
            Some((path, line)) => format!("- {} ({path}:{line})\n", abridged(&fact.text)),
            None => format!("- {}\n", fact.text),
        });
        let of_all = if facts.len() > MOST_FACTS {
            format!(" ({MOST_FACTS} of {})", facts.len())
        } else {
            String::new()
        };
        text += &section(&format!("{title}{of_all}"), lines);
    }
    Ok(text + &section("Components", workspace.query(query::OwnComponents(&path)).iter().map(component)))
}

pub fn business_rules(workspace: &Workspace, module: Option<&str>) -> Result<String> {
    let rules = workspace.query(query::BusinessRules(&module_or_root(workspace, module)?));
    let text: String = rules.iter().map(ToString::to_string).collect();
    let note = workspace.query(query::Unfollowed).map(|note| note + ", so their rules are missing.");
    Ok(with_notes(note.as_slice(), format_args!("{}\n{text}", counted(rules.len(), "rule"))))
}

/// What an answer leaves out comes first, so that it is on the first page.
pub fn with_notes(notes: &[String], answer: impl Display) -> String {
    notes.iter().map(|note| labelled("Note", note)).chain([answer.to_string()]).collect()
}

fn module_or_root(workspace: &Workspace, name: Option<&str>) -> Result<ModulePath> {
    let name = name.filter(|name| !name.trim().is_empty());
    name.map_or(Ok(ModulePath::root()), |name| workspace.query(query::FindModule(name)))
}

fn abridged(fact: &str) -> String {
    let ellipsis = if fact.chars().count() > MOST_FACT_CHARS { "…" } else { "" };
    format!("{fact:.MOST_FACT_CHARS$}{ellipsis}")
}

/// Nothing, if it has no lines.
fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    match lines.collect::<String>().as_str() {
        "" => String::new(),
        lines => format!("\n{title}\n{lines}"),
    }
}

fn overview(workspace: &Workspace, wiki: &GenerateOptions) -> String {
    let (status, totals, drift) =
        (workspace.query(query::Status), workspace.query(query::Totals), workspace.query(query::Unsettled));
    let mut text = format!(
        "{}: {}, {}, {}, of which a person has accepted {}.\n",
        status.settings.project,
        counted(totals.files, "file"),
        counted(totals.lines, "line"),
        counted(totals.modules, "module"),
        totals.accepted_modules
    );
    if totals.skipped_files > 0 {
        text += &labelled("Not analysed", &counted(totals.skipped_files, "file"));
    }
    if !drift.is_empty() {
        text += &labelled("Changed since the session was saved", &drift.counts());
    }
    text + &page(workspace, wiki, &ModulePath::root())
}

fn heading(workspace: &Workspace, wiki: &GenerateOptions, path: &ModulePath) -> String {
    let Some(module) = workspace.query(query::Module(path)) else { return String::new() };
    let standing =
        module.accepted.map_or("not reviewed".to_owned(), |sign_off| format!("accepted by {sign_off}"));
    let size = counted(module.components, "component");
    format!(
        "Module {path} ({size}, {standing})\n{}{}",
        labelled("Note", &module.note),
        page(workspace, wiki, path)
    )
}

fn page(workspace: &Workspace, wiki: &GenerateOptions, path: &ModulePath) -> String {
    let root = workspace.query(query::Status).root;
    let file = workspace.query(query::PageFile(wiki, path));
    let shown = file.map(|file| file.strip_prefix(&root).unwrap_or(&file).display().to_string());
    labelled("Page", shown.as_deref().unwrap_or("not written yet"))
}

fn component(code: &Located) -> String {
    let started =
        if code.entry_points.is_empty() { String::new() } else { format!(" [{}]", code.entry_points) };
    format!("- {} {}:{}{started} {}", code.name, code.path, code.line, code.summary).trim_end().to_owned()
        + "\n"
}

pub fn propose(workspace: &Workspace, proposal: &AgentProposal) -> Result<String> {
    let waiting = workspace.query(query::LeaveProposal(proposal))?;
    let marked = |mark, text: &str| text.lines().map(|line| format!("{mark} {line}\n")).collect::<String>();
    Ok(format!(
        "Proposed: {}. Nothing changes until a person takes it in the codebrief workbench.\n{}{}",
        waiting.title,
        marked('-', &waiting.before),
        marked('+', &waiting.after)
    ))
}

/// A line, unless there is nothing to say.
fn labelled(label: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{label}: {text}\n") }
}
