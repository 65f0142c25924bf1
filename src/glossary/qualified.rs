//! Identifiers that name one sense of a term: `Order.price`, `TRAN-CAT-KEY OF TRAN-CAT-RECORD`.

use crate::facts::{Declaration, FILLER, Member};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Qualified<'a> {
    pub name: &'a str,
    /// The class, record or component that holds it.
    pub owner: Option<&'a str>,
}

impl<'a> Qualified<'a> {
    pub fn parse(identifier: &'a str) -> Self {
        let plain = Self { name: identifier, owner: None };
        if !identifier.bytes().any(|byte| matches!(byte, b' ' | b'.' | b':')) {
            return plain;
        }
        let mut words = identifier.split(' ');
        match (words.next(), words.next(), words.next()) {
            (Some(name), Some("OF" | "IN"), Some(owner)) => Self { name, owner: Some(owner) },
            (_, None, _) => {
                match *identifier.rsplit(['.', ':']).filter(|s| !s.is_empty()).collect::<Vec<_>>() {
                    [name, owner, ..] => Self { name, owner: Some(owner) },
                    _ => plain,
                }
            }
            _ => plain,
        }
    }
}

/// The names of all that holds `member`, from the inside out, ending with the component's own.
pub fn owners<'a>(declared: &'a Declaration, member: &'a Member) -> impl Iterator<Item = &'a str> {
    let parent = |member: &&'a Member| declared.members.get(member.parent? as usize);
    let groups = std::iter::successors(Some(member), parent).skip(1).take(declared.members.len());
    groups.map(|group| group.name.as_str()).filter(|name| *name != FILLER).chain([declared.name.as_str()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_styles_give_a_name_and_an_owner() {
        let parts = |identifier| {
            let Qualified { name, owner } = Qualified::parse(identifier);
            (name, owner)
        };
        assert_eq!(parts("shop.Order.price"), ("price", Some("Order")));
        assert_eq!(parts("Order::price"), ("price", Some("Order")));
        assert_eq!(parts("CAT-KEY OF CAT-RECORD"), ("CAT-KEY", Some("CAT-RECORD")));
        assert_eq!(parts("date of birth"), ("date of birth", None));
        assert_eq!(parts("price."), ("price.", None));
    }
}
