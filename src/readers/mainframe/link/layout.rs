//! Offsets and lengths. What cannot be known, or does not fit in 64 bits, is `None`.

use rustc_hash::FxHashMap;

use super::picture;
use super::scope::{Scope, ScopeItem};
use crate::readers::mainframe::facts::Usage;

#[derive(Clone, Copy, Debug, Default)]
pub struct ItemPlace {
    /// The position of the group that holds the item.
    pub parent: Option<usize>,
    /// The position of the record whose storage it is in, through any `REDEFINES`.
    pub record: usize,
    pub offset: Option<u64>,
    /// Of one occurrence.
    pub length: Option<u64>,
    /// The widest boundary that `SYNC` puts it, or anything inside it, on. Otherwise 0.
    boundary: u64,
}

#[derive(Clone, Copy)]
pub struct MemberPlace {
    /// The member number of the record whose storage it is in.
    pub record: Option<u32>,
    pub offset: Option<u64>,
    pub length: Option<u64>,
}

/// What a group passes on to its items.
#[derive(Clone, Copy)]
struct Group {
    at: Option<usize>,
    level: u8,
    usage: Usage,
    has_separate_sign: bool,
    is_synchronised: bool,
    has_unknown_clause: bool,
}

impl Scope<'_> {
    /// One place for each item.
    pub fn lay_out(&self) -> Vec<ItemPlace> {
        let mut places = Vec::with_capacity(self.items.len());
        let top = Group {
            at: None,
            level: 0,
            usage: Usage::Display,
            has_separate_sign: false,
            is_synchronised: false,
            has_unknown_clause: false,
        };
        while places.len() < self.items.len() {
            place_items(&self.items, top, Some(0), &mut places);
        }
        places
    }

    /// The unit, the member number and the place of each item and each 66 level.
    pub fn member_places(&self, places: &[ItemPlace]) -> impl Iterator<Item = (usize, u32, MemberPlace)> {
        let items = self.items.iter().zip(places).filter_map(|(it, place)| {
            let record = self.items[place.record].item.member;
            Some((
                it.unit,
                it.item.member?,
                MemberPlace { record, offset: place.offset, length: place.length },
            ))
        });
        let renamed = self.renamings.iter().map(|renaming| {
            /// How far back in its record a renamed item is looked for.
            const MOST_ITEMS: usize = 5_000;
            let record = renaming.items_before.checked_sub(1).map(|last| places[last].record);
            let find = |name: &str| {
                let mut named = (record?..renaming.items_before)
                    .rev()
                    .take(MOST_ITEMS)
                    .filter(|&at| self.items[at].item.name == name);
                named.next().filter(|_| named.next().is_none()).map(|at| places[at])
            };
            let (offset, last) = (find(&renaming.first).and_then(|it| it.offset), find(&renaming.last));
            let length = last.and_then(|last| last.offset?.checked_add(last.length?)?.checked_sub(offset?));
            let record = record.and_then(|record| self.items[record].item.member);
            (renaming.unit, renaming.member, MemberPlace { record, offset, length })
        });
        items.chain(renamed)
    }
}

/// Level 77 is a record of one item.
fn depth(item: &ScopeItem) -> u8 {
    if item.item.level == 77 { 1 } else { item.item.level.max(1) }
}

/// Places the items of `group` from `start`, and returns where they end. Levels rise with each
/// call, which bounds the recursion.
fn place_items(
    items: &[ScopeItem],
    group: Group,
    start: Option<u64>,
    places: &mut Vec<ItemPlace>,
) -> Option<u64> {
    let mut end = start;
    let mut siblings = FxHashMap::<&str, usize>::default();
    let first = places.len();
    while let Some(next) = items.get(places.len()).filter(|next| depth(next) > group.level) {
        let (at, item) = (places.len(), &next.item);
        let redefined = siblings.get(item.redefines.as_str()).map(|&sibling| places[sibling]);
        let redefines_unknown = redefined.is_none() && !item.redefines.is_empty();
        if depth(next) == 1 {
            end = Some(0);
        } else if next.follows_gap || redefines_unknown && at > 0 {
            end = None;
        }
        siblings.insert(&item.name, at);
        let own_record =
            if depth(next) == 1 { at } else { group.at.map_or(first, |parent| places[parent].record) };
        let (record, offset) = redefined.map_or((own_record, end), |place| (place.record, place.offset));
        places.push(ItemPlace { parent: group.at, record, offset, length: None, boundary: 0 });
        place_item(items, group, places);

        let ItemPlace { offset, length, boundary, .. } = places[at];
        if let Some(parent) = group.at {
            places[parent].boundary = places[parent].boundary.max(boundary);
        }
        let item_end = || {
            offset?.checked_add(length?.checked_mul(next.occurs.unwrap_or(1)).filter(|&it| it < u64::MAX)?)
        };
        end = if redefined.is_some() { end.map(|end| end.max(item_end().unwrap_or(0))) } else { item_end() };
        end = end.filter(|_| !next.precedes_gap && !redefines_unknown);
    }
    end
}

/// Finds the length of the last item in `places`, placing any items that it holds.
fn place_item(items: &[ScopeItem], group: Group, places: &mut Vec<ItemPlace>) {
    let at = places.len() - 1;
    let (item, level, offset) = (&items[at].item, depth(&items[at]), places[at].offset);
    let own = Group {
        at: Some(at),
        level,
        usage: item.usage.unwrap_or(group.usage),
        has_separate_sign: item.has_separate_sign || group.has_separate_sign,
        is_synchronised: item.is_synchronised || group.is_synchronised,
        has_unknown_clause: item.has_unknown_clause || group.has_unknown_clause,
    };
    let may_move = item.redefines.is_empty();
    if item.picture.is_empty() && items.get(at + 1).is_some_and(|next| depth(next) > level) {
        let end = place_items(items, own, offset, places);
        // Slack before a group's first item lies outside the group.
        let offset = places[at + 1].offset.filter(|_| may_move).or(offset);
        let length = end.zip(offset).and_then(|(end, offset)| end.checked_sub(offset));
        // Slack after each occurrence puts the next on the same boundaries.
        let boundary = if items[at].occurs.is_some() { places[at].boundary.max(1) } else { 1 };
        (places[at].offset, places[at].length) =
            (offset, length.and_then(|it| it.checked_next_multiple_of(boundary)));
        return;
    }
    let length =
        picture::size(&item.picture, own.usage, own.has_separate_sign).filter(|_| !own.has_unknown_clause);
    places[at].length = length;
    let boundary = match own.usage {
        Usage::Binary => length.map(|length| length.clamp(1, 4)),
        Usage::Bytes(bytes) => Some(bytes.max(1)),
        _ => None,
    };
    if let Some(boundary) = boundary.filter(|_| own.is_synchronised && may_move) {
        (places[at].offset, places[at].boundary) =
            (offset.and_then(|it| it.checked_next_multiple_of(boundary)), boundary);
    }
}
