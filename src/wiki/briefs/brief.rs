//! A module at a glance.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::writing::{Writing, blocks, link, section, table};
use super::{Subject, View, diagrams, traces};
use crate::base::text::counted;
use crate::facts::{Access, ComponentIndex, Mode, Place};

/// `below` holds its descendants.
pub fn page(writing: &Writing<'_>, subject: &Subject<'_>, below: &[Subject<'_>]) -> String {
    let note = subject.profile.note.map(|note| writing.text(note)).unwrap_or_default();
    [
        format!("# {}\n", writing.title(&subject.path)),
        blocks(&[note, summary(writing, subject, below)]),
        section("Purpose", &[if below.is_empty() { purposes(writing, subject) } else { String::new() }]),
        section("Structure", &[diagrams::parts(writing, subject), children(writing, subject, below)]),
        section("Ways in", &[traces::list(writing, std::slice::from_ref(subject))]),
        section("Data", &[diagrams::data(writing, subject), stores(writing, subject)]),
        section("Neighbours", &[neighbours(writing, subject)]),
        section("Components", &[components(writing, subject)]),
    ]
    .concat()
}

fn summary(writing: &Writing<'_>, subject: &Subject<'_>, below: &[Subject<'_>]) -> String {
    let (analysis, code) = (writing.analysis, &subject.profile.code);
    if code.is_empty() {
        return "It holds no code other than tests.".into();
    }
    let lines: u32 =
        code.iter().flat_map(|&it| &analysis[it].spans).map(|span| span.end + 1 - span.start).sum();
    let mut text = format!(
        "It has {} and {} of code, tests aside.",
        counted(code.len(), "component"),
        counted(lines as usize, "line")
    );
    let [traces, rules] = counts(subject, below);
    let found = [(traces, "trace", View::Traces), (rules, "business rule", View::Rules)];
    let found = found.into_iter().filter(|(count, ..)| *count > 0);
    let found: Vec<_> =
        found.map(|(count, noun, view)| link(&counted(count, noun), view, &subject.page_file, "")).collect();
    if !found.is_empty() {
        text += &format!(" See its {}.", found.join(" and "));
    }
    let unassigned = writing.prompts.placement().unassigned.len();
    if subject.path.is_root() && unassigned > 0 {
        text += &format!(" These pages leave out {} that no module holds.", counted(unassigned, "component"));
    }
    if let Some(note) = crate::answers::unfollowed_languages(analysis, code.iter().copied()) {
        text += &format!(" {}, so their rules are missing.", writing.text(&note));
    }
    text
}

/// The traces and the rules of a module, with those of its descendants among `others`.
fn counts(subject: &Subject<'_>, others: &[Subject<'_>]) -> [usize; 2] {
    let descendants = others.iter().filter(|it| it.path != subject.path && it.path.is_within(&subject.path));
    descendants
        .chain([subject])
        .fold([0, 0], |[traces, rules], it| [traces + it.ways_in.len(), rules + it.rules.len()])
}

fn purposes(writing: &Writing<'_>, subject: &Subject<'_>) -> String {
    let item = |&component: &ComponentIndex| {
        let declared = &writing.analysis[component].declared;
        format!(
            "- {}: {} ({})\n",
            writing.name(component),
            writing.text(declared.purpose()),
            writing.cite_place(component, &Place::at(declared.lines.start))
        )
    };
    subject.profile.described.iter().map(item).collect()
}

fn children(writing: &Writing<'_>, subject: &Subject<'_>, below: &[Subject<'_>]) -> String {
    let row = |child: &Subject<'_>| {
        let linked = |count: usize, view| match count {
            0 => String::new(),
            _ => link(&count.to_string(), view, &child.page_file, ""),
        };
        let comment = child.profile.described.first().map(|&component| {
            let comment = writing.analysis[component].declared.purpose();
            format!("{}: {}", writing.name(component), writing.text(comment))
        });
        let [traces, rules] = counts(child, below);
        [
            writing.module(&child.path, View::Brief),
            child.profile.note.map(|note| writing.text(note)).or(comment).unwrap_or_default(),
            child.profile.code.len().to_string(),
            linked(traces, View::Traces),
            linked(rules, View::Rules),
        ]
    };
    let children = below.iter().filter(|it| it.path.depth() == subject.path.depth() + 1);
    table(["Module", "About", "Components", "Traces", "Rules"], children.map(row))
}

fn stores(writing: &Writing<'_>, subject: &Subject<'_>) -> String {
    // Its own code is cited where it first touches the store. Code further down is named by its module.
    let users = |accesses: &[(ComponentIndex, &Access)], does: fn(Mode) -> bool| {
        let (mut own, mut modules) = (BTreeMap::new(), BTreeSet::new());
        for &(component, access) in accesses.iter().filter(|(_, access)| does(access.mode)) {
            if subject.own.binary_search(&component).is_ok() {
                own.entry(component).or_insert_with(|| writing.cite_place(component, &access.place));
            } else {
                modules.extend(writing.prompts.placement().home(component).map(|home| &home.path));
            }
        }
        let modules = modules.into_iter().map(|module| writing.module(module, View::Brief));
        own.into_values().chain(modules).collect::<Vec<_>>().join(", ")
    };
    let mut busiest_first: Vec<_> = subject.profile.stores.iter().collect();
    busiest_first.sort_by_key(|(_, accesses)| Reverse(accesses.len()));
    let rows = busiest_first.into_iter().map(|(store, accesses)| {
        [
            writing.text(store),
            writing.text(writing.stores.business_name(store)),
            users(accesses, |mode| mode.reads),
            users(accesses, |mode| mode.writes),
        ]
    });
    table(["File or table", "Business name", "Reads", "Writes"], rows)
}

fn neighbours(writing: &Writing<'_>, subject: &Subject<'_>) -> String {
    let (uses, used_by) = (&subject.profile.uses, &subject.profile.used_by);
    let others: BTreeSet<_> = uses.keys().chain(used_by.keys()).copied().collect();
    let rows = others.into_iter().map(|other| {
        let places = uses.get(other).map(|edges| {
            let first = writing.cite_place(edges[0].0, &edges[0].1.place);
            if edges.len() == 1 { first } else { format!("{first} and {} more", edges.len() - 1) }
        });
        let back = used_by.get(other).map(|&count| counted(count, "use"));
        [writing.module(other, View::Brief), places.unwrap_or_default(), back.unwrap_or_default()]
    });
    table(["Module", "Is used at", "Uses this module"], rows)
}

fn components(writing: &Writing<'_>, subject: &Subject<'_>) -> String {
    let rows = subject.own.iter().map(|&component| {
        let declared = &writing.analysis[component].declared;
        [
            writing.name(component),
            declared.kind.as_str().replace('_', " "),
            writing.text(declared.purpose()),
            writing.cite_place(component, &Place::at(declared.lines.start)),
        ]
    });
    table(["Component", "Kind", "Purpose", "Source"], rows)
}
