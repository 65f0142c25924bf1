//! Writes the sign-off sheet.

use std::collections::BTreeMap;

use super::{COLUMNS, Exported, digest, namesakes};
use crate::base::files::table::Table;
use crate::facts::{Analysis, ComponentIndex};
use crate::grouping::profile::best_described;
use crate::grouping::{Origin, Placement};

/// A cell lists this many entry points or stores, and counts the rest.
const LISTED: usize = 12;
/// The purpose of a module with no note is drawn from this many of its components.
const DESCRIBING: usize = 3;

/// A parent's row sums up its children, and lists only the components that are its own.
pub fn sheet(analysis: &Analysis, placement: &Placement) -> Table<'static> {
    let namesakes = namesakes(analysis);
    let label = |&component: &ComponentIndex| {
        let (id, name) = (&analysis[component].id, analysis[component].declared.name.as_str());
        let is_clear = namesakes[&name.to_lowercase()].len() == 1 && !name.contains([',', ';']);
        if is_clear { name } else { id.as_str() }
    };
    let mut rows = Vec::new();
    for (position, placed) in placement.modules.iter().enumerate() {
        let (module, all) = (&placed.module, placement.components_within(&placed.path));
        let (by, at) = module.accepted.clone().map(|sign_off| (sign_off.by, sign_off.at)).unwrap_or_default();
        let is_note = !module.note.is_empty();
        let exported = Exported {
            id: placed.id.to_string(),
            module: placed.path.to_string(),
            purpose: if is_note { module.note.clone() } else { purpose(analysis, &all) },
            is_note,
            accepted_by: by.clone(),
            components: placed.own.iter().map(|&own| digest(&analysis[own].id)).collect::<Vec<_>>().join(" "),
        };
        let within =
            placement.modules[position..].iter().take_while(|other| other.path.is_within(&placed.path));
        let origins = within.flat_map(|other| other.module.origins.values());
        let spans = all.iter().flat_map(|&component| &analysis[component].spans);
        let entry_points = all.iter().map(|&component| &analysis[component].declared).flat_map(|declared| {
            declared.entry_points.iter().map(|entry| match entry.name.is_empty() {
                true => format!("{entry} in {}", declared.name),
                false => entry.to_string(),
            })
        });
        rows.push(vec![
            exported.module.clone(),
            exported.purpose.clone(),
            listed(entry_points.collect()),
            listed(data(analysis, &all)),
            all.len().to_string(),
            spans.map(|span| span.end + 1 - span.start).sum::<u32>().to_string(),
            origins.filter(|origin| **origin != Origin::ByHand).count().to_string(),
            by,
            at,
            placed.own.iter().map(label).collect::<Vec<_>>().join("; "),
            serde_json::to_string(&exported).expect("text can be written"),
        ]);
    }
    Table { title: "Modules", columns: COLUMNS.to_vec(), rows }
}

/// What the comments of its main components say.
fn purpose(analysis: &Analysis, components: &[ComponentIndex]) -> String {
    let described =
        best_described(analysis, components, DESCRIBING).into_iter().map(|it| &analysis[it].declared);
    described.map(|code| format!("{}: {}", code.name, code.purpose())).collect::<Vec<_>>().join("\n")
}

/// The stores that it writes, and then those that it only reads.
fn data(analysis: &Analysis, components: &[ComponentIndex]) -> indexmap::IndexSet<String> {
    let mut stores = BTreeMap::<&str, bool>::new();
    for access in components.iter().flat_map(|&component| &analysis[component].data_access) {
        *stores.entry(&access.store).or_default() |= access.writes;
    }
    let mut stores: Vec<_> = stores.into_iter().collect();
    stores.sort_by_key(|&(_, writes)| !writes);
    stores
        .into_iter()
        .map(|(store, writes)| format!("{} {store}", if writes { "writes" } else { "reads" }))
        .collect()
}

fn listed(items: indexmap::IndexSet<String>) -> String {
    let more =
        items.len().checked_sub(LISTED).filter(|&more| more > 0).map(|more| format!("and {more} more"));
    items.into_iter().take(LISTED).chain(more).collect::<Vec<_>>().join("\n")
}
