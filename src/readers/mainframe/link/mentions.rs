//! Brings the names that a program uses back to those that are declared.

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::catalogue::Catalogue;
use crate::facts::{Analysis, Clue, ComponentIndex, ComponentKind, Mention};
use crate::readers::mainframe::bms::folded;
use crate::readers::mainframe::facts::Target;

/// A mention of a name that `REPLACING` gave is a mention of the copybook's name too.
pub fn with_copybook_names(
    index: ComponentIndex,
    renamed: &[(CompactString, CompactString)],
    analysis: &Analysis,
) -> Vec<Mention> {
    let mut mentions = analysis[index].mentions.clone();
    let own = &analysis[index].mentions;
    mentions.extend(renamed.iter().filter_map(|(given, declared)| {
        let given = analysis.names.find(given)?;
        let at = own.binary_search_by_key(&given, |mention| mention.name).ok()?;
        Some(Mention { name: analysis.names.find(declared)?, count: own[at].count })
    }));
    merged(mentions)
}

/// `RATEI` and `RATEO` become the screen field `RATE`, unless the program declares them itself.
/// Changes `mentions` so, and returns the clues changed likewise.
pub fn fold_screen_fields(
    unit: usize,
    copybooks: &[usize],
    mentions: &mut Vec<Mention>,
    catalogue: &Catalogue,
    analysis: &Analysis,
) -> Option<Vec<Clue>> {
    let copied = catalogue[unit].references.iter().filter(|reference| reference.target == Target::Copybook);
    let maps = copied.filter_map(|reference| catalogue.find(unit, Target::Map, reference.name.text()));
    let sources: FxHashSet<usize> = maps.chain(copybooks.iter().copied()).chain([unit]).collect();
    let fields: FxHashSet<&str> =
        sources.iter().flat_map(|&source| &catalogue[source].screen_fields).map(|it| it.as_str()).collect();
    if fields.is_empty() || catalogue.kind(unit) == ComponentKind::Map {
        return None;
    }
    let (component, names) = (&analysis[catalogue.component(unit)], &analysis.names);
    let declared: FxHashSet<&str> =
        component.declared.members.iter().map(|member| member.name.as_str()).collect();
    let field_of = |name: &str| {
        folded(name, |stem| fields.contains(stem))
            .filter(|_| !declared.contains(name))
            .map(CompactString::from)
    };
    for mention in mentions.iter_mut() {
        mention.name =
            field_of(names.text(mention.name)).and_then(|field| names.find(&field)).unwrap_or(mention.name);
    }
    *mentions = merged(std::mem::take(mentions));
    let mut seen = FxHashSet::default();
    let mut clues = component.declared.clues.clone();
    clues.retain_mut(|clue| {
        for name in [&mut clue.identifier, &mut clue.text] {
            *name = field_of(name).unwrap_or_else(|| name.clone());
        }
        clue.identifier != clue.text && seen.insert((clue.identifier.clone(), clue.kind, clue.text.clone()))
    });
    Some(clues)
}

/// Sorted, with one mention for each name.
fn merged(mut mentions: Vec<Mention>) -> Vec<Mention> {
    mentions.sort_by_key(|mention| mention.name);
    mentions.dedup_by(|repeat, first| {
        first.count += if repeat.name == first.name { repeat.count } else { 0 };
        repeat.name == first.name
    });
    mentions
}
