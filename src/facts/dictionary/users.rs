//! Which components use a declaration: those that can see it and mention its name.

use std::collections::BTreeSet;

use crate::facts::{Analysis, ComponentIndex, ComponentKind, Member, NameId};

/// For each member, its users. Whoever uses a field or an 88 level also uses what holds it.
pub fn of_members(analysis: &Analysis, owner: ComponentIndex) -> Vec<BTreeSet<ComponentIndex>> {
    let members = &analysis[owner].declared.members;
    let audience = audience(analysis, owner);
    let mut users = vec![BTreeSet::new(); members.len()];
    for (number, member) in members.iter().enumerate().rev() {
        for name in spellings(analysis, member) {
            let mentioning = analysis.names.users(name);
            if mentioning.len() < audience.len() {
                users[number].extend(mentioning.iter().filter(|user| audience.contains(user)));
            } else {
                users[number].extend(audience.iter().filter(|user| mentioning.binary_search(user).is_ok()));
            }
        }
        if let Some(parent) = member.parent.map(|parent| parent as usize).filter(|&parent| parent < number) {
            let (holders, rest) = users.split_at_mut(number);
            holders[parent].extend(&rest[0]);
        }
    }
    users
}

/// The names of these components, tests aside. Sorted, and each once.
pub fn names(analysis: &Analysis, components: impl IntoIterator<Item = ComponentIndex>) -> Vec<&str> {
    let declared = components.into_iter().map(|index| &analysis[index].declared).filter(|it| !it.is_test);
    Vec::from_iter(declared.map(|it| it.name.as_str()).collect::<BTreeSet<_>>())
}

/// Its own name and, where the language has them, those of its accessors.
fn spellings(analysis: &Analysis, member: &Member) -> Vec<NameId> {
    let mut names = vec![member.name.to_string()];
    if let Some((first, rest)) = member.name.split_at_checked(1).filter(|_| member.data.is_none()) {
        names.extend(["get", "set", "is"].map(|verb| format!("{verb}{}{rest}", first.to_uppercase())));
    }
    names.iter().filter_map(|name| analysis.names.find(name)).collect()
}

/// The code that can see the members of `owner`, through any copybooks between them.
fn audience(analysis: &Analysis, owner: ComponentIndex) -> BTreeSet<ComponentIndex> {
    use ComponentKind::*;
    let kind = |index: ComponentIndex| analysis[index].declared.kind;
    if matches!(kind(owner), Program | Subprogram | Subroutine) {
        return BTreeSet::from([owner]);
    }
    let (mut reached, mut pending) = (BTreeSet::from([owner]), vec![owner]);
    while let Some(next) = pending.pop() {
        for &user in &analysis[next].used_by {
            if reached.insert(user) && matches!(kind(user), Copybook | DataArea) {
                pending.push(user);
            }
        }
    }
    reached.retain(|&index| !matches!(kind(index), Copybook | DataArea | Map | Table | Job | Resources));
    reached
}
