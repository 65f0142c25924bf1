//! The declarations that a prompt's code uses from elsewhere: a copybook's fields, the signatures
//! that it calls, and the data of a program whose logic was cut from it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::excerpt::{Shown, is_mainframe};
use super::quoting::one_line;
use crate::analysis::{Analysis, ComponentIndex, ComponentKind, DependencyKind, Lines, Member, MemberKind};
use crate::text::tokens;

/// The most allowed values shown for one field or enum.
const MAX_VALUES: usize = 12;
const MAX_LINE_CHARS: usize = 200;

#[derive(Default, Serialize)]
pub struct Borrowed<'a> {
    pub sources: Vec<Source<'a>>,
    is_cut: bool,
}

#[derive(Serialize)]
pub struct Source<'a> {
    id: &'a str,
    kind: &'static str,
    summary: String,
    pub declarations: String,
    #[serde(skip)]
    pub component: ComponentIndex,
    #[serde(skip)]
    pub members: Vec<&'a Member>,
}

/// A component that the code uses, and the lines chosen from it so far.
struct Lender<'a> {
    component: ComponentIndex,
    users: Vec<&'a Shown>,
    ties: u32,
    is_included: bool,
    is_named: bool,
    /// By the member's position.
    lines: BTreeMap<usize, String>,
}

/// Fills `budget` with the names of the components used, then the members that the code mentions,
/// then the rest of the records that it includes. The most used components go first each time.
pub fn borrow<'a>(
    analysis: &'a Analysis,
    shown: &[Shown],
    withheld: &[ComponentIndex],
    budget: usize,
) -> Borrowed<'a> {
    let mut lenders = lenders(analysis, shown, withheld);
    lenders.sort_by_key(|lender| (!lender.is_included, Reverse(lender.ties), lender.component));
    let mut purse = Purse { left: budget / 2, ran_out: false };
    for lender in &mut lenders {
        let heading =
            format!("- {} (kind): {}", analysis[lender.component].id, summary(analysis, lender.component));
        lender.is_named = purse.pay(&heading);
    }
    lenders.retain(|lender| lender.is_named);
    let names_were_cut = purse.ran_out;
    let mut purse = Purse { left: purse.left + budget / 2, ran_out: false };
    lenders.iter_mut().for_each(|lender| lender.lend(analysis, &mut purse, false));
    lenders
        .iter_mut()
        .filter(|lender| lender.is_included)
        .for_each(|lender| lender.lend(analysis, &mut purse, true));
    lenders.sort_by_key(|lender| lender.component);
    let is_shown = |component| shown.iter().any(|shown| shown.excerpt.component == component);
    lenders.retain(|lender| !lender.lines.is_empty() || !is_shown(lender.component));
    let sources = lenders.into_iter().map(|lender| lender.into_source(analysis)).collect();
    Borrowed { sources, is_cut: names_were_cut || purse.ran_out }
}

fn lenders<'a>(analysis: &Analysis, shown: &'a [Shown], withheld: &[ComponentIndex]) -> Vec<Lender<'a>> {
    let is_here = |target| shown.binary_search_by_key(&target, |shown| shown.excerpt.component).is_ok();
    let mut lenders = BTreeMap::new();
    for user in shown {
        let own = user.excerpt.component;
        let ties = analysis[own].depends_on.iter().filter(|tie| !is_here(tie.target));
        let ties = ties.map(|tie| (tie.target, tie.count, tie.kind == DependencyKind::Includes));
        let rest_of_itself = user.excerpt.lines.map(|_| (own, u32::MAX, false));
        for (component, count, is_included) in ties.chain(rest_of_itself) {
            if withheld.binary_search(&component).is_ok() {
                continue;
            }
            let lender = lenders.entry(component).or_insert_with(|| Lender {
                component,
                users: Vec::new(),
                ties: 0,
                is_included: false,
                is_named: false,
                lines: BTreeMap::new(),
            });
            lender.users.push(user);
            lender.ties = lender.ties.saturating_add(count);
            lender.is_included |= is_included && is_mainframe(analysis, component);
        }
    }
    lenders.into_values().collect()
}

struct Purse {
    left: usize,
    ran_out: bool,
}

impl Purse {
    /// Once one line does not fit, none does: what is shown is always the most wanted.
    fn pay(&mut self, line: &str) -> bool {
        if !self.ran_out {
            let left = self.left.checked_sub(tokens::count(line) + 1);
            (self.left, self.ran_out) = (left.unwrap_or(self.left), left.is_none());
        }
        !self.ran_out
    }
}

impl Lender<'_> {
    /// Adds the members that the code mentions or, with `all`, every member.
    fn lend(&mut self, analysis: &Analysis, purse: &mut Purse, all: bool) {
        if purse.ran_out {
            return;
        }
        let members = &analysis[self.component].declared.members;
        let mut wanted: Vec<bool> =
            members.iter().map(|member| all || self.is_used(analysis, member)).collect();
        let parent =
            |index: usize| members[index].parent.map(|it| it as usize).filter(|&parent| parent < index);
        for index in (0..members.len()).rev() {
            if let Some(parent) = parent(index) {
                wanted[parent] |= wanted[index];
            }
        }
        let mut values_shown = BTreeMap::<Option<usize>, usize>::new();
        for (index, member) in members.iter().enumerate() {
            let is_value = member.kind == MemberKind::Value;
            let mut line = None;
            if is_value && parent(index).map_or(self.is_enum(analysis), |parent| wanted[parent]) {
                let count = values_shown.entry(parent(index)).or_default();
                *count += 1;
                if *count == MAX_VALUES + 1 && !wanted[index] {
                    line = Some(MORE_VALUES.to_owned());
                }
                wanted[index] =
                    *count <= MAX_VALUES + usize::from(line.is_some()) || self.is_used(analysis, member);
                if all && *count == MAX_VALUES + 1 && !wanted[index] {
                    (wanted[index], line) = (true, Some(MORE_VALUES.to_owned()));
                }
            }
            if !wanted[index] || self.lines.contains_key(&index) {
                continue;
            }
            let Some(line) = line.or_else(|| declaration(analysis, self.component, member)) else { continue };
            let depth = std::iter::successors(parent(index), |&index| parent(index)).take(12).count();
            let line = "  ".repeat(depth) + &line;
            if !purse.pay(&line) {
                return;
            }
            self.lines.insert(index, line);
        }
    }

    fn is_enum(&self, analysis: &Analysis) -> bool {
        analysis[self.component].declared.kind == ComponentKind::Enum
    }

    fn is_used(&self, analysis: &Analysis, member: &Member) -> bool {
        use ComponentKind::{Job, Procedure, Program, Subprogram, Subroutine};
        // A called program's fields are its own, even where the caller has some of the same name.
        let is_sealed = matches!(
            analysis[self.component].declared.kind,
            Program | Subprogram | Subroutine | Job | Procedure
        );
        let can_see = |user: &Shown| match user.excerpt.component == self.component {
            true => !user.excerpt.shows_line(member.lines.start),
            false => !is_sealed,
        };
        let Some(name) = analysis.names.find(&member.name) else { return false };
        self.users.iter().any(|user| can_see(user) && user.mentions(analysis, name))
    }

    fn into_source(self, analysis: &Analysis) -> Source<'_> {
        let component = &analysis[self.component];
        let named = self.lines.iter().filter(|(_, line)| !line.ends_with(MORE_VALUES));
        Source {
            id: component.id.as_str(),
            kind: component.declared.kind.as_str(),
            summary: summary(analysis, self.component),
            component: self.component,
            members: named.map(|(&index, _)| &component.declared.members[index]).collect(),
            declarations: self.lines.into_values().collect::<Vec<_>>().join("\n"),
        }
    }
}

const MORE_VALUES: &str = "… more values";

/// The first sentence of a component's comment.
fn summary(analysis: &Analysis, component: ComponentIndex) -> String {
    let doc = &analysis[component].declared.doc;
    let paragraph = one_line(doc.trim().split("\n\n").next().unwrap_or_default());
    clipped(paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end())
}

fn declaration(analysis: &Analysis, component: ComponentIndex, member: &Member) -> Option<String> {
    if is_mainframe(analysis, component) {
        return Some(clipped(&data_item(member)));
    }
    let Lines { start, end } = member.lines;
    let text = analysis.file_of(component).slice(Lines { start, end: end.min(start + 40) });
    Some(clipped(&signature(text, &member.name).unwrap_or_else(|| data_item(member))))
}

fn data_item(member: &Member) -> String {
    let values = member.data.as_ref().map_or(&[][..], |data| &data.values);
    let mut line = one_line(&format!("{} {}", member.name, member.type_name));
    if !values.is_empty() {
        line = format!("{line} = {}", values[..values.len().min(MAX_VALUES)].join(", "));
    }
    if values.len() > MAX_VALUES {
        line = format!("{line} {MORE_VALUES}.");
    }
    line
}

/// From the line that names the member to the end of its parameters, without its body.
fn signature(text: &str, name: &str) -> Option<String> {
    let is_preamble = |line: &&str| {
        let line = line.trim_start();
        !line.contains(name) || ["@", "/", "*", "#"].iter().any(|lead| line.starts_with(lead))
    };
    let mut signature = String::new();
    let mut open = 0;
    for line in text.lines().skip_while(is_preamble) {
        for c in line.chars() {
            open += i32::from(c == '(') - i32::from(c == ')');
            if open <= 0 && matches!(c, '{' | ';') {
                return Some(one_line(&signature));
            }
            signature.push(c);
        }
        if open <= 0 {
            break;
        }
        signature.push(' ');
    }
    Some(one_line(&signature)).filter(|signature| !signature.is_empty())
}

fn clipped(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
