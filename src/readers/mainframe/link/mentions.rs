//! Brings the names that a program uses back to those that are declared.

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::catalogue::Catalogue;
use super::scope::Scope;
use crate::facts::{Analysis, Clue, Component, ComponentKind, Mention, Names};
use crate::readers::mainframe::bms::folded;
use crate::readers::mainframe::facts::Target;

/// The screen fields that one component can see.
#[derive(Default)]
pub struct ScreenFields<'a> {
    fields: FxHashSet<&'a str>,
    /// The names that the component declares itself.
    own: FxHashSet<&'a str>,
}

impl<'a> ScreenFields<'a> {
    pub fn of(scope: &Scope, catalogue: &'a Catalogue, analysis: &'a Analysis) -> Self {
        let unit = scope.units[0];
        let copied =
            catalogue[unit].references.iter().filter(|reference| reference.target == Target::Copybook);
        let maps = copied.filter_map(|reference| catalogue.find(unit, Target::Map, reference.name.text()));
        let sources: FxHashSet<usize> = maps.chain(scope.units.iter().copied()).collect();
        let fields: FxHashSet<&str> = sources
            .iter()
            .flat_map(|&source| &catalogue[source].screen_fields)
            .map(|it| it.as_str())
            .collect();
        if fields.is_empty() || catalogue.kind(unit) == ComponentKind::Map {
            return Self::default();
        }
        Self {
            fields,
            own: analysis[catalogue.component(unit)]
                .declared
                .members
                .iter()
                .map(|it| it.name.as_str())
                .collect(),
        }
    }

    /// `RATEI` and `RATEO` are the screen field `RATE`, unless the program declares them itself.
    pub fn field_of<'n>(&self, name: &'n str) -> Option<&'n str> {
        folded(name, |stem| self.fields.contains(stem)).filter(|_| !self.own.contains(name))
    }

    /// The clues with their screen fields so named, if there are any such fields.
    pub fn in_clues(&self, clues: &[Clue]) -> Option<Vec<Clue>> {
        let (mut clues, mut seen) =
            ((!self.fields.is_empty()).then(|| clues.to_vec())?, FxHashSet::default());
        clues.retain_mut(|clue| {
            for name in [&mut clue.identifier, &mut clue.text] {
                *name = self.field_of(name).unwrap_or(name).into();
            }
            clue.identifier != clue.text
                && seen.insert((clue.identifier.clone(), clue.kind, clue.text.clone()))
        });
        Some(clues)
    }
}

/// A mention of a name that `REPLACING` gave is a mention of the copybook's name too, and one of a
/// symbolic map's item is one of its screen field instead. `None` if that changes nothing.
pub fn as_declared(
    component: &Component,
    renamed: &[(CompactString, CompactString)],
    screen_fields: &ScreenFields,
    names: &Names,
) -> Option<Vec<Mention>> {
    let own = &component.mentions;
    let mut mentions = (!renamed.is_empty() || !screen_fields.fields.is_empty()).then(|| own.clone())?;
    mentions.extend(renamed.iter().filter_map(|(given, declared)| {
        let at = own.binary_search_by_key(&names.find(given)?, |mention| mention.name).ok()?;
        Some(Mention { name: names.find(declared)?, count: own[at].count })
    }));
    for mention in &mut mentions {
        let field = screen_fields.field_of(names.text(mention.name));
        mention.name = field.and_then(|field| names.find(field)).unwrap_or(mention.name);
    }
    mentions.sort_by_key(|mention| mention.name);
    mentions.dedup_by(|repeat, first| {
        first.count += if repeat.name == first.name { repeat.count } else { 0 };
        repeat.name == first.name
    });
    mentions.shrink_to_fit();
    Some(mentions)
}
