//! A module at a glance: its purpose, its ways in, its data, its rules and its neighbours.

use std::collections::BTreeMap;

use super::Workspace;
use super::answers::rules_in;
use super::source::Excerpt;
use crate::base::text::counted;
use crate::base::text::prose::first_sentence;
use crate::facts::{ComponentIndex, Lines, Place};
use crate::grouping::ModulePath;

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
    let (analysis, placement) = (workspace.analysis(), workspace.prompts().placement());
    let mut code = placement.components_within(module);
    code.retain(|&component| !analysis[component].declared.is_test);
    let at = |component: ComponentIndex, place: &Place, text| Fact {
        text,
        place: Some((analysis.path_of(component, place).to_owned(), place.line)),
    };

    let note = placement.get(module).map(|placed| placed.module.note.clone()).filter(|note| !note.is_empty());
    let mut described: Vec<_> =
        code.iter().copied().filter(|&it| !analysis[it].declared.doc.is_empty()).collect();
    described.sort_by_key(|&it| {
        (analysis[it].declared.entry_points.is_empty(), std::cmp::Reverse(analysis[it].tokens))
    });
    let purposes = described.into_iter().take(3).map(|component| {
        let declared = &analysis[component].declared;
        at(
            component,
            &Place::at(declared.lines.start),
            format!("{}: {}", declared.name, first_sentence(&declared.doc)),
        )
    });

    let (mut starts, mut reads, mut writes) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    let (mut uses, mut used_by) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, usize>::new());
    let elsewhere =
        |other| placement.home(other).map(|home| &home.path).filter(|home| !home.is_within(module));
    for &component in &code {
        let own = &analysis[component];
        for entry in &own.declared.entry_points {
            starts.push(at(
                component,
                &entry.place,
                format!("{} {entry}, in {}", entry.verb, own.declared.name).trim().to_owned(),
            ));
        }
        for access in &own.accesses {
            let stores = if access.mode.writes { &mut writes } else { &mut reads };
            stores
                .entry(&access.store)
                .or_insert_with(|| at(component, &access.place, access.store.to_string()));
        }
        for edge in own.edges.iter().filter(|edge| edge.kind.as_dependency().is_some()) {
            elsewhere(edge.target)
                .into_iter()
                .for_each(|home| uses.entry(home).or_default().push((component, &edge.place)));
        }
        own.used_by
            .iter()
            .filter_map(|&user| elsewhere(user))
            .for_each(|home| *used_by.entry(home).or_default() += 1);
    }
    let uses = uses.into_iter().map(|(other, edges)| {
        at(edges[0].0, edges[0].1, format!("{other} ({})", counted(edges.len(), "place")))
    });
    let used_by =
        used_by.into_iter().map(|(other, count)| plain(format!("{other} ({})", counted(count, "use"))));

    let sections = [
        ("Purpose", note.map(plain).into_iter().chain(purposes).collect()),
        ("Starts at", starts),
        ("Writes", writes.into_values().collect()),
        ("Reads", reads.into_values().collect()),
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
