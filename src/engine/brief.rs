//! A module at a glance: its purpose, its ways in, its data, its rules and its neighbours.

use super::Workspace;
use super::answers::rules_in;
use super::source::Excerpt;
use crate::base::text::counted;
use crate::facts::{Access, ComponentIndex, Lines, Place};
use crate::grouping::{ModulePath, Profile};

/// Finding the rules of more code than this would keep a person waiting.
const MOST_LINES_FOR_RULES: u32 = 60_000;

#[derive(Clone, Debug)]
pub struct Brief {
    /// Each with its title. None is empty.
    pub sections: Vec<(&'static str, Vec<Fact>)>,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub text: String,
    /// The path and the line that state it.
    pub place: Option<(String, u32)>,
}

/// The root stands for the whole system.
pub fn brief(workspace: &Workspace, module: &ModulePath) -> Brief {
    let analysis = workspace.analysis();
    let Profile { code, note, described, starts, stores, uses, used_by } =
        Profile::new(analysis, workspace.prompts().placement(), module);
    let at = |component: ComponentIndex, place: &Place, text| Fact {
        text,
        place: Some((analysis.path_of(component, place).to_owned(), place.line)),
    };

    let purposes = described.into_iter().map(|component| {
        let declared = &analysis[component].declared;
        at(component, &Place::at(declared.lines.start), format!("{}: {}", declared.name, declared.purpose()))
    });

    let starts = starts.into_iter().map(|(component, entry)| {
        let text = format!("{} {entry}, in {}", entry.verb, analysis[component].declared.name);
        at(component, &entry.place, text.trim().to_owned())
    });
    let first_accesses = |writes: bool| {
        let first = |accesses: &Vec<(ComponentIndex, &Access)>| {
            let (component, access) = accesses.iter().find(|(_, access)| access.mode.writes == writes)?;
            Some(at(*component, &access.place, access.store.to_string()))
        };
        stores.values().filter_map(first).collect::<Vec<_>>()
    };
    let uses = uses.into_iter().map(|(other, edges)| {
        at(edges[0].0, &edges[0].1.place, format!("{other} ({})", counted(edges.len(), "place")))
    });
    let used_by =
        used_by.into_iter().map(|(other, count)| plain(format!("{other} ({})", counted(count, "use"))));

    let sections = [
        ("Purpose", note.map(|note| plain(note.to_owned())).into_iter().chain(purposes).collect()),
        ("Starts at", starts.collect()),
        ("Writes", first_accesses(true)),
        ("Reads", first_accesses(false)),
        ("Uses", uses.collect()),
        ("Used by", used_by.collect()),
        ("Rules", rules(workspace, &code)),
    ];
    Brief { sections: sections.into_iter().filter(|(_, facts)| !facts.is_empty()).collect() }
}

fn plain(text: String) -> Fact {
    Fact { text, place: None }
}

fn rules(workspace: &Workspace, code: &[ComponentIndex]) -> Vec<Fact> {
    let spans = code.iter().flat_map(|&component| &workspace.analysis()[component].spans);
    if spans.map(|span| span.end + 1 - span.start).sum::<u32>() > MOST_LINES_FOR_RULES {
        return vec![plain(
            "This is too much code. Choose a smaller module, or run `codebrief business-rules`.".into(),
        )];
    }
    let rules = rules_in(workspace, code).into_iter();
    rules
        .map(|rule| Fact {
            text: format!("{} → {}", rule.when, rule.then),
            place: Some((rule.place.path, rule.place.lines[0][0])),
        })
        .collect()
}

/// A whole file of code or a descriptor, masked. Empty if the analysis lacks it.
pub fn file(workspace: &Workspace, path: &str) -> Excerpt {
    let analysis = workspace.analysis();
    let text = match analysis.files.binary_search_by(|file| file.path.as_str().cmp(path)) {
        Ok(file) => {
            analysis.files[file].slice(Lines { start: 1, end: analysis.files[file].line_count }).to_owned()
        }
        Err(_) => analysis.read_other(path).unwrap_or_default(),
    };
    (1..).zip(text.lines().map(str::to_owned)).collect()
}
