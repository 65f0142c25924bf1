//! `.devin/wiki.json`, which tells DeepWiki what pages to write.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::{Exported, outline};
use crate::base::files::pretty_json;
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::engine::agents::lookup::masked;
use crate::grouping::ModulePath;
use crate::prompt::groups::free_name;

/// DeepWiki's limits, outside its enterprise plan.
const MOST_PAGES: usize = 30;
const MOST_NOTES: usize = 100;
const MOST_NOTE_CHARS: usize = 10_000;

#[derive(Serialize)]
struct WikiFile {
    repo_notes: Vec<Note>,
    pages: Vec<Page>,
}

#[derive(Serialize)]
struct Note {
    content: String,
}

#[derive(Serialize)]
struct Page {
    title: String,
    purpose: String,
    parent: Option<String>,
}

pub fn export(workspace: &Workspace, folder: &Path, force: bool) -> Result<Exported> {
    let mut warnings = Vec::new();
    let file =
        WikiFile { repo_notes: notes(workspace, &mut warnings), pages: pages(workspace, &mut warnings) };
    let exported =
        super::write(workspace, &folder.join(".devin"), &[("wiki.json", pretty_json(&file))], force)?;
    Ok(Exported { warnings, ..exported })
}

/// The highest modules get a page, and among those of one level the largest.
fn pages(workspace: &Workspace, warnings: &mut Vec<String>) -> Vec<Page> {
    let mut modules = outline::modules(workspace);
    let mut ranked = modules.clone();
    ranked.sort_by_key(|module| (module.path.depth(), std::cmp::Reverse(module.tokens)));
    let chosen: HashSet<&ModulePath> =
        ranked.iter().take(MOST_PAGES - 1).map(|module| &module.path).collect();
    if modules.len() > chosen.len() {
        let left_out = counted(modules.len() - chosen.len(), "module");
        warnings
            .push(format!("DeepWiki takes {MOST_PAGES} pages, so there is none for the lowest {left_out}"));
    }
    modules.retain(|module| chosen.contains(&module.path));

    let purpose = "What the system is for, and how its modules work together.".to_owned();
    let mut pages = vec![Page { title: "Overview".to_owned(), purpose, parent: None }];
    let mut titles = HashMap::<&ModulePath, String>::new();
    for module in modules {
        let name = masked(workspace, module.path.name());
        let title = free_name(&name, |title| pages.iter().any(|page| page.title.eq_ignore_ascii_case(title)));
        titles.insert(&module.path, title.clone());
        let purpose = masked(
            workspace,
            &format!("Document the module {name}. {}", outline::purpose(workspace, module)),
        );
        pages.push(Page { title, purpose, parent: titles.get(&module.path.parent()).cloned() });
    }
    pages
}

/// The reader, the instructions and the reviewed terms, in as few notes as hold them.
fn notes(workspace: &Workspace, warnings: &mut Vec<String>) -> Vec<Note> {
    let session = workspace.session();
    let mut lines = vec![format!("The pages follow the modules of {}.", session.settings.project)];
    if let Some(projection) = &session.projection {
        lines
            .extend((!projection.audience.is_empty()).then(|| format!("Write for: {}", projection.audience)));
        lines.extend(projection.doc_objectives.iter().map(|objective| format!("Do: {objective}")));
        lines.extend(projection.doc_anti_objectives.iter().map(|objective| format!("Avoid: {objective}")));
    }
    lines.extend(session.settings.instructions.lines().map(str::to_owned));
    lines.extend(
        outline::reviewed_terms(workspace).into_iter().map(|it| format!("Term {}", outline::term(it))),
    );

    let (mut notes, mut left_out) = (Vec::<Note>::new(), 0);
    for line in lines.iter().map(|line| masked(workspace, line)) {
        let has_room = notes.len() < MOST_NOTES && line.len() <= MOST_NOTE_CHARS;
        match notes.last_mut().filter(|note| note.content.len() + line.len() < MOST_NOTE_CHARS) {
            Some(note) => note.content += &format!("\n{line}"),
            None if has_room => notes.push(Note { content: line }),
            None => left_out += 1,
        }
    }
    if left_out > 0 {
        warnings.push(format!(
            "DeepWiki's notes have no room for {} of terms or instructions",
            counted(left_out, "line")
        ));
    }
    notes
}
