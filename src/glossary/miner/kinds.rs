//! What kind of thing a declaration is.

use crate::facts::{Analysis, ComponentKind, FILLER, Member, MemberKind};
use crate::glossary::declarations::Site;
use crate::glossary::entry::Category;

pub fn category(analysis: &Analysis, site: Site) -> Category {
    use ComponentKind::{Function, Job, Procedure, Program, Subprogram, Subroutine};
    match site.member(analysis) {
        None => match analysis[site.component].declared.kind {
            Function | Program | Subprogram | Subroutine | Job | Procedure => Category::Operation,
            _ => Category::Entity,
        },
        Some(member) => match member.kind {
            MemberKind::Type if member.data.is_none() || is_record(analysis, site, member) => {
                Category::Entity
            }
            MemberKind::Type | MemberKind::Field => Category::Field,
            MemberKind::Constant | MemberKind::Value => Category::Constant,
            MemberKind::Operation => Category::Operation,
        },
    }
}

/// Whether a group item is a whole stored record, and not a part of one or of a table.
pub fn is_record(analysis: &Analysis, site: Site, group: &Member) -> bool {
    let kind = analysis[site.component].declared.kind;
    group.parent.is_none()
        && (group.is_stored || kind == ComponentKind::Copybook)
        && kind != ComponentKind::Table
}

/// Whether this is a member of a mainframe library, whose name had to fit in eight letters.
pub fn has_coded_name(analysis: &Analysis, site: Site) -> bool {
    let declared = &analysis[site.component].declared;
    site.member.is_none()
        && analysis.is_mainframe(site.component)
        && declared.kind != ComponentKind::Table
        && declared.name.len() <= 8
}

pub fn is_on_screen(analysis: &Analysis, site: Site) -> bool {
    analysis[site.component].declared.kind == ComponentKind::Map
}

/// The outermost group that holds a member, which is itself if none does.
pub fn record_of(analysis: &Analysis, site: Site) -> Site {
    holders(analysis, site).last().unwrap_or(site)
}

/// Likewise, but for stored data the outermost group that is stored: a program may write one part
/// of its working storage.
pub fn stored_record_of(analysis: &Analysis, site: Site) -> Site {
    let is_stored =
        |site: &Site| site.member(analysis).is_some_and(|member| member.is_stored || member.name == FILLER);
    if !site.member(analysis).is_some_and(|member| member.is_stored) {
        return record_of(analysis, site);
    }
    holders(analysis, site).take_while(is_stored).last().unwrap_or(site)
}

/// A member, and then the groups that hold it.
fn holders(analysis: &Analysis, site: Site) -> impl Iterator<Item = Site> {
    let holder = move |site: &Site| Some(Site { member: Some(site.member(analysis)?.parent?), ..*site });
    std::iter::successors(Some(site), holder).take(analysis[site.component].declared.members.len() + 1)
}

/// The name of a column's table, or of the outermost group that holds a field.
pub fn record_or_table(analysis: &Analysis, site: Site) -> &str {
    match analysis[site.component].declared.kind {
        ComponentKind::Table => &analysis[site.component].declared.name,
        _ => stored_record_of(analysis, site).name(analysis),
    }
}
