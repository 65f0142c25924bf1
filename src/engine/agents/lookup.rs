//! Finding terms, files and modules by the names that an agent has for them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::answers::uses::Uses;
use crate::base::text::prose::first_sentence;
use crate::engine::{Workspace, answers, terms};
use crate::facts::ComponentIndex;
use crate::glossary::{self, Entry, Qualified, TermFacts};
use crate::grouping::ModulePath;
use crate::wiki::GenerateOptions;

const MOST_SUGGESTIONS: usize = 10;

/// A term as the session holds it or, where it holds none, as the first guess reads it.
#[derive(Clone, Debug)]
pub struct Meaning {
    pub entry: Entry,
    pub is_rejected: bool,
    /// Whether the code has changed since its review.
    pub is_stale: bool,
    /// Paths and lines.
    pub declarations: Vec<(String, u32)>,
    /// With no evidence from code that is out of scope.
    pub details: terms::Details,
}

/// The terms with this identifier, or else with this business name or synonym, in any letter case.
pub fn meanings(workspace: &Workspace, name: &str) -> Result<Vec<Meaning>> {
    let (analysis, prompts, name) = (workspace.analysis(), workspace.prompts(), name.trim());
    ensure!(!name.is_empty(), "the name is empty.");
    let glossary = &workspace.session().glossary;
    let lower = name.to_lowercase();
    let is_name = |text: &str| text.to_lowercase() == lower;
    let having = |test: &dyn Fn(&Entry) -> bool| -> Vec<Entry> {
        let all = prompts.outgoing_glossary().with_rejected();
        all.filter(|(entry, _)| test(entry)).map(|(entry, _)| Entry::clone(entry)).collect()
    };
    let mut entries = having(&|it| is_name(&it.identifier) || is_name(Qualified::parse(&it.identifier).name));
    if entries.is_empty() {
        entries = having(&|it| is_name(&it.business_name) || it.synonyms.iter().any(|it| is_name(it)));
    }
    if entries.is_empty() && !Qualified::parse(name).name.contains(' ') {
        let is_in_code = |it: &String| {
            glossary::components_using(analysis, it).into_iter().any(|it| prompts.is_in_scope(it))
        };
        let spelling = [name.to_owned(), name.to_uppercase()].into_iter().find(is_in_code);
        entries.extend(
            spelling.map(|identifier| prompts.outgoing_entry(&workspace.miner().propose(&identifier))),
        );
    }
    if entries.is_empty() {
        let near =
            having(&|it| format!("{} {}", it.identifier, it.business_name).to_lowercase().contains(&lower));
        let near =
            near.iter().take(MOST_SUGGESTIONS).map(|it| format!("{} ({})", it.identifier, it.business_name));
        match near.collect::<Vec<_>>().join(", ").as_str() {
            "" => bail!("neither the glossary nor the code has \"{name}\"."),
            near => bail!("no term is called \"{name}\". Some that hold it: {near}."),
        }
    }
    entries.sort_by_key(|entry| (entry.identifier != name, !entry.is_reviewed()));
    let stale = workspace.drift().stale_terms;
    let hidden = analysis.indices().filter(|&index| !prompts.is_in_scope(index));
    let hidden: BTreeSet<&String> = hidden.map(|index| &analysis.file_of(index).path).collect();
    let meaning = |entry: Entry| {
        let mut details = terms::details(workspace, &entry.identifier);
        details.evidence.retain(|it| it.place.as_ref().is_none_or(|(path, _)| !hidden.contains(path)));
        let concept = glossary.concept_spelled(&entry);
        details.facts =
            TermFacts::of(analysis, &concept, |it| prompts.is_in_scope(it), TermFacts::LINES_FOR_ONE).lines();
        let places = glossary::declarations(analysis, &entry.identifier).into_iter().map(|it| it.place);
        let places = places.filter(|place| prompts.is_in_scope(place.component));
        Meaning {
            is_rejected: glossary.is_rejected(&entry.identifier),
            is_stale: stale.contains(&entry.identifier),
            declarations: places
                .map(|place| (analysis.file_of(place.component).path.clone(), place.line))
                .collect(),
            details,
            entry,
        }
    };
    Ok(entries.into_iter().map(meaning).collect())
}

/// A component, and where it stands in the code and in the tree.
#[derive(Clone, Debug)]
pub struct Located {
    pub name: String,
    pub path: String,
    pub line: u32,
    /// The first sentence of its comment. May be empty.
    pub summary: String,
    /// How it is started from outside. May be empty.
    pub entry_points: String,
    pub module: Option<ModulePath>,
    pub is_in_scope: bool,
}

/// The components with this id, in this file or folder, or of this name.
pub fn locate(workspace: &Workspace, name: &str) -> Result<Vec<Located>> {
    Ok(components(workspace, name)?.into_iter().map(|index| located(workspace, index)).collect())
}

pub(super) fn components(workspace: &Workspace, name: &str) -> Result<Vec<ComponentIndex>> {
    let analysis = workspace.analysis();
    if let Some(index) = analysis.resolve(&name.trim().into()).filter(|_| name.contains("::")) {
        return Ok(vec![index]);
    }
    let absolute =
        Some(Path::new(name.trim())).filter(|path| path.is_absolute()).map(crate::base::files::resolved);
    let relative = absolute.as_deref().and_then(|path| path.strip_prefix(&workspace.location.root).ok());
    let path = relative.map_or(name.trim().into(), Path::to_string_lossy).replace('\\', "/");
    let path = Path::new(if path == "." { "" } else { path.trim_start_matches("./") });
    let file = |index: ComponentIndex| Path::new(&analysis.file_of(index).path);
    let tests: [&dyn Fn(ComponentIndex) -> bool; 3] =
        [&|index| file(index).starts_with(path), &|index| file(index).ends_with(path), &|index| {
            analysis[index].declared.name.eq_ignore_ascii_case(name.trim())
        }];
    let mut found =
        tests.iter().map(|test| analysis.indices().filter(|&index| test(index)).collect::<Vec<_>>());
    match found.find(|found| !found.is_empty()).filter(|_| !name.trim().is_empty()) {
        Some(found) => Ok(found),
        None => match analysis.skipped.iter().find(|skipped| Path::new(&skipped.path) == path) {
            Some(skipped) => bail!("{} was not analysed: {}.", skipped.path, skipped.reason),
            None => bail!("no analysed file, folder or component is called \"{name}\"."),
        },
    }
}

fn located(workspace: &Workspace, index: ComponentIndex) -> Located {
    let (analysis, declared) = (workspace.analysis(), &workspace.analysis()[index].declared);
    let is_in_scope = workspace.prompts().is_in_scope(index);
    let comment = if is_in_scope { first_sentence(&declared.doc) } else { "" };
    Located {
        name: declared.name.to_string(),
        path: analysis.file_of(index).path.clone(),
        line: declared.lines.start,
        summary: comment.split_whitespace().collect::<Vec<_>>().join(" "),
        entry_points: declared.entry_point.clone().unwrap_or_default(),
        module: workspace.prompts().placement().home(index).map(|home| home.path.clone()),
        is_in_scope,
    }
}

/// The components in scope that are in this module and in none below it.
pub fn own_components(workspace: &Workspace, module: &ModulePath) -> Vec<Located> {
    let own = workspace.prompts().placement().get(module).into_iter().flat_map(|placed| &placed.own);
    own.map(|&index| located(workspace, index)).collect()
}

/// The folders that hold a module's code, with that of the modules below it.
pub fn folders(workspace: &Workspace, module: &ModulePath) -> BTreeSet<String> {
    let code = workspace.prompts().placement().components_within(module);
    let paths = code.into_iter().map(|index| &workspace.analysis().file_of(index).path);
    paths.filter_map(|path| Some(path.rsplit_once('/')?.0.to_owned())).collect()
}

/// The file of a module's page, if the wiki has one.
pub fn page_file(workspace: &Workspace, options: &GenerateOptions, module: &ModulePath) -> Option<PathBuf> {
    let prompts = workspace.prompts();
    let file = prompts.page_file(&prompts.of_module(module).pop()?.module);
    Some(options.folder(workspace.session()).join(file)).filter(|path| path.is_file())
}

/// As [`answers::uses`], but a use in code that is out of scope keeps only its place, and is not quoted.
pub fn uses(workspace: &Workspace, name: &str) -> Result<Uses> {
    let mut found = answers::uses(workspace, name, false)?;
    let is_hidden = |index| !workspace.prompts().is_in_scope(index);
    for hidden in
        found.uses.iter_mut().filter(|it| workspace.analysis().resolve(&it.component).is_some_and(is_hidden))
    {
        hidden.text = "(out of scope)".to_owned();
    }
    Ok(found)
}

/// `text` with secrets hidden as in a prompt, since a session's own words may hold one too.
pub fn masked(workspace: &Workspace, text: &str) -> String {
    workspace.prompts().masked(text)
}
