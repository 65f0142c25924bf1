//! Offsets and lengths. What cannot be known, or does not fit in 64 bits, is `None`.

use rustc_hash::FxHashMap;

use super::picture;
use super::scope::ScopeItem;
use crate::readers::mainframe::facts::Usage;

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// The position of the group that holds the item.
    pub parent: Option<usize>,
    /// The position of the record whose storage it is in, through any `REDEFINES`.
    pub record: usize,
    pub offset: Option<u64>,
    /// Of one occurrence.
    pub length: Option<u64>,
}

/// What a group passes on to its items.
#[derive(Clone, Copy)]
struct Group {
    at: Option<usize>,
    level: u8,
    usage: Usage,
    has_separate_sign: bool,
}

/// One place for each item.
pub fn lay_out(items: &[ScopeItem]) -> Vec<Place> {
    let mut places = Vec::with_capacity(items.len());
    let top = Group { at: None, level: 0, usage: Usage::Display, has_separate_sign: false };
    while places.len() < items.len() {
        place_items(items, top, Some(0), &mut places);
    }
    places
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
    places: &mut Vec<Place>,
) -> Option<u64> {
    let mut end = start;
    let mut siblings = FxHashMap::<&str, usize>::default();
    let first = places.len();
    while let Some(next) = items.get(places.len()).filter(|next| depth(next) > group.level) {
        let (at, item) = (places.len(), &next.item);
        if depth(next) == 1 {
            end = Some(0);
        } else if next.follows_gap {
            end = None;
        }
        let redefined = siblings.get(item.redefines.as_str()).map(|&sibling| places[sibling]);
        siblings.insert(&item.name, at);
        let own_record =
            if depth(next) == 1 { at } else { group.at.map_or(first, |parent| places[parent].record) };
        let (record, offset) = redefined.map_or((own_record, end), |place| (place.record, place.offset));
        places.push(Place { parent: group.at, record, offset, length: None });
        place_item(items, group, places);

        let Place { offset, length, .. } = places[at];
        let item_end = || {
            offset?.checked_add(length?.checked_mul(item.occurs.unwrap_or(1)).filter(|&it| it < u64::MAX)?)
        };
        end = if redefined.is_some() { end.map(|end| end.max(item_end().unwrap_or(0))) } else { item_end() };
    }
    end
}

/// Finds the length of the last item in `places`, placing any items that it holds.
fn place_item(items: &[ScopeItem], group: Group, places: &mut Vec<Place>) {
    let at = places.len() - 1;
    let (item, level, offset) = (&items[at].item, depth(&items[at]), places[at].offset);
    let usage = item.usage.unwrap_or(group.usage);
    let has_separate_sign = item.has_separate_sign || group.has_separate_sign;
    if item.picture.is_empty() && items.get(at + 1).is_some_and(|next| depth(next) > level) {
        let end = place_items(items, Group { at: Some(at), level, usage, has_separate_sign }, offset, places);
        places[at].length = end.zip(offset).map(|(end, offset)| end - offset);
        return;
    }
    let length = picture::size(&item.picture, usage, has_separate_sign);
    places[at].length = length;
    let boundary = match usage {
        Usage::Binary => length.map(|length| length.clamp(1, 4)),
        Usage::Bytes(bytes) => Some(bytes.max(1)),
        _ => None,
    };
    if let Some(boundary) = boundary.filter(|_| item.is_synchronised && item.redefines.is_empty()) {
        places[at].offset = offset.and_then(|offset| offset.checked_next_multiple_of(boundary));
    }
}
