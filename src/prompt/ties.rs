//! What a module's own code cannot show: how it is reached, and who else uses its data.
//!
//! Components are named without their modules, so that moving one changes no third module's prompt.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::memo::Memo;
use super::signature::summary;
use crate::facts::{Analysis, ComponentIndex, ComponentKind, EntryKind};

const MAX_COMPONENTS: usize = 40;
const MAX_STORES: usize = 40;
/// For each store, of writers and of readers.
const MAX_USERS: usize = 8;
const MAX_PURPOSES: usize = 30;

#[derive(Default, Serialize)]
pub struct Ties<'a> {
    reached: Vec<Reached<'a>>,
    stores: Vec<SharedStore<'a>>,
    /// What the mainframe members that are named here are for, since their names do not say.
    pub purposes: Vec<Purpose>,
    is_cut: bool,
}

/// Components that are reached in the same ways.
#[derive(Serialize)]
struct Reached<'a> {
    names: Vec<&'a str>,
    ways: Vec<Way<'a>>,
    has_more: bool,
}

#[derive(PartialEq, Serialize)]
struct Way<'a> {
    /// "CICS transaction CM00".
    entry_point: &'a str,
    /// The component with that entry point, then each that it passes through.
    callers: Vec<&'a str>,
}

#[derive(Serialize)]
struct SharedStore<'a> {
    name: &'a str,
    writers: Vec<String>,
    /// Only for a store that this code writes.
    readers: Vec<String>,
}

#[derive(Serialize)]
pub struct Purpose {
    name: String,
    summary: String,
}

impl<'a> Ties<'a> {
    /// `own` and `withheld` are sorted.
    pub fn of(
        analysis: &'a Analysis,
        memo: &Memo,
        own: &[ComponentIndex],
        withheld: &[ComponentIndex],
    ) -> Self {
        let is_allowed = |other: &ComponentIndex| withheld.binary_search(other).is_err();
        let is_outside = |other: &ComponentIndex| own.binary_search(other).is_err();
        let name = |other: &ComponentIndex| analysis[*other].declared.name.as_str();
        let (mut ties, mut named) = (Self::default(), BTreeSet::<ComponentIndex>::new());
        for component in own {
            let found = memo.ways_in(analysis, *component);
            let chains =
                found.chains.iter().filter(|it| it.iter().all(is_allowed) && it.iter().any(is_outside));
            let way = |chain: &Vec<ComponentIndex>| Way {
                entry_point: entry_point(analysis, chain[0]),
                callers: chain.iter().map(name).collect(),
            };
            let ways: Vec<_> = chains.clone().map(way).collect();
            if let Some(alike) = ties.reached.iter_mut().find(|other| other.ways == ways) {
                alike.names.push(name(component));
                alike.has_more |= found.has_more;
            } else if !ways.is_empty() && ties.reached.len() == MAX_COMPONENTS {
                ties.is_cut = true;
            } else if !ways.is_empty() {
                named.extend(chains.flatten());
                ties.reached.push(Reached { names: vec![name(component)], ways, has_more: found.has_more });
            }
        }
        for (store, is_written) in stores(analysis, own) {
            let Some(users) = memo.users_of(analysis, store) else { continue };
            if ties.stores.len() == MAX_STORES {
                ties.is_cut = true;
                break;
            }
            let mut others = |users: &[ComponentIndex]| {
                let mut others = users.iter().copied().filter(|it| is_allowed(it) && is_outside(it));
                let shown: Vec<_> = others.by_ref().take(MAX_USERS).collect();
                named.extend(&shown);
                let names = shown.iter().map(|&other| told_apart(analysis, other));
                names.chain(others.next().map(|_| "others".to_owned())).collect::<Vec<_>>()
            };
            let writers = others(&users.writers);
            let readers = if is_written { others(&users.readers) } else { Vec::new() };
            if !writers.is_empty() || !readers.is_empty() {
                ties.stores.push(SharedStore { name: store, writers, readers });
            }
        }
        // What the code itself uses is described among the declarations from elsewhere.
        let used = own.iter().flat_map(|&it| &analysis[it].depends_on).map(|tie| tie.target);
        used.for_each(|used| _ = named.remove(&used));
        let coded = named.into_iter().filter(|other| is_outside(other) && analysis.is_mainframe(*other));
        let purposes = coded
            .map(|other| Purpose { name: told_apart(analysis, other), summary: summary(analysis, other) });
        ties.purposes = purposes.filter(|it| !it.summary.is_empty()).take(MAX_PURPOSES).collect();
        ties
    }
}

/// Whether the ties of `own` would name `other`, were it in scope.
pub fn may_name<'a>(
    analysis: &'a Analysis,
    memo: &Memo,
    own: &[ComponentIndex],
) -> impl Fn(ComponentIndex) -> bool + use<'a> {
    let callers: BTreeSet<_> =
        own.iter().flat_map(|&it| memo.ways_in(analysis, it).chains.concat()).collect();
    let stores = stores(analysis, own);
    move |other| {
        callers.contains(&other)
            || analysis[other].data_access.iter().any(|access| stores.contains_key(access.store.as_str()))
    }
}

/// A job often has the name of its program or of its file.
fn told_apart(analysis: &Analysis, component: ComponentIndex) -> String {
    let declared = &analysis[component].declared;
    match declared.kind {
        ComponentKind::Job | ComponentKind::Procedure => {
            format!("{} {}", declared.kind.as_str(), declared.name)
        }
        _ => declared.name.to_string(),
    }
}

/// Each with whether this code writes it.
fn stores<'a>(analysis: &'a Analysis, own: &[ComponentIndex]) -> BTreeMap<&'a str, bool> {
    let mut stores = BTreeMap::new();
    for access in own.iter().flat_map(|&it| &analysis[it].data_access) {
        *stores.entry(access.store.as_str()).or_default() |= access.writes;
    }
    stores
}

/// The chains run between classes, so they do not tell which of a controller's routes leads on.
fn entry_point(analysis: &Analysis, component: ComponentIndex) -> &str {
    let declared = &analysis[component].declared;
    match &declared.entry_points[..] {
        [first, _, ..] if first.kind == EntryKind::Route => "HTTP",
        _ => declared.entry_point.as_deref().unwrap_or_default(),
    }
}
