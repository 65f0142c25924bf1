//! Where a term is declared.

use std::cmp::Reverse;

use super::qualified::{Qualified, owners};
use crate::facts::{Analysis, ComponentIndex, ComponentKind, Lines, Member, MemberKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub component: ComponentIndex,
    pub line: u32,
}

impl Place {
    /// `path:line`.
    pub fn describe(self, analysis: &Analysis) -> String {
        format!("{}:{}", analysis.file_of(self.component).path, self.line)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TermDeclaration {
    pub place: Place,
    pub type_name: String,
    /// The declaring line or signature, with white space folded.
    pub text: String,
}

/// A component, or one of its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub component: ComponentIndex,
    pub member: Option<u32>,
}

impl Site {
    pub fn member(self, analysis: &Analysis) -> Option<&Member> {
        Some(&analysis[self.component].declared.members[self.member? as usize])
    }

    pub fn name(self, analysis: &Analysis) -> &str {
        self.member(analysis).map_or(&analysis[self.component].declared.name, |member| &member.name)
    }

    pub fn doc(self, analysis: &Analysis) -> &str {
        self.member(analysis).map_or(&analysis[self.component].declared.doc, |member| &member.doc)
    }

    pub fn lines(self, analysis: &Analysis) -> Lines {
        self.member(analysis).map_or(analysis[self.component].declared.lines, |member| member.lines)
    }

    pub fn place(self, analysis: &Analysis) -> Place {
        Place { component: self.component, line: self.lines(analysis).start }
    }

    /// All that holds a member, from the inside out.
    pub fn owners(self, analysis: &Analysis) -> impl Iterator<Item = &str> {
        let declared = &analysis[self.component].declared;
        self.member(analysis).into_iter().flat_map(|member| owners(declared, member))
    }

    pub fn is_held_by(self, analysis: &Analysis, owner: &str) -> bool {
        self.owners(analysis).any(|name| name.eq_ignore_ascii_case(owner))
    }

    /// Sorts the most telling declaration first: real code before tests, a component before a
    /// member, a program before the job that compiles it, and stored or commented data before the rest.
    pub fn precedence(self, analysis: &Analysis) -> impl Ord + use<> {
        let member = self.member(analysis);
        let component = &analysis[self.component].declared;
        let is_job = matches!(component.kind, ComponentKind::Job | ComponentKind::Procedure);
        let tells = (
            !component.is_test,
            member.is_none(),
            !is_job,
            member.is_some_and(|member| member.is_stored),
            member.is_some_and(|member| member.kind != MemberKind::Operation),
            !self.doc(analysis).is_empty(),
        );
        (Reverse(tells), self)
    }
}

/// `name` as the code spells it: itself if the code has it, else in another case.
pub fn spelling<'a>(analysis: &'a Analysis, name: &'a str) -> &'a str {
    if analysis.names.find(name).is_some() {
        return name;
    }
    let spellings =
        analysis.names.iter().map(|(_, text)| text).filter(|text| text.eq_ignore_ascii_case(name));
    spellings.min().unwrap_or(name)
}

/// The places that declare a plain or qualified identifier, the most telling first.
pub fn sites(analysis: &Analysis, identifier: &str) -> Vec<Site> {
    let mut sites = sites_named(analysis, identifier);
    if sites.is_empty() {
        let Qualified { name, owner } = Qualified::parse(identifier);
        sites = sites_named(analysis, spelling(analysis, name));
        sites.retain(|site| owner.is_none_or(|owner| site.is_held_by(analysis, owner)));
    }
    sites.sort_by_key(|site| site.precedence(analysis));
    sites
}

/// The same, but of the records that store a field, the one whose copybook has the most users leads.
pub fn sites_by_use(analysis: &Analysis, identifier: &str) -> Vec<Site> {
    let mut sites = sites(analysis, identifier);
    let is_stored = |site: &&Site| site.member(analysis).is_some_and(|it| it.is_stored && it.data.is_some());
    let stored = sites.iter().take_while(is_stored).count();
    sites[..stored].sort_by_cached_key(|site| {
        let name = analysis.names.find(&analysis[site.component].declared.name);
        Reverse(name.map_or(0, |name| analysis.names.users(name).len()))
    });
    sites
}

fn sites_named(analysis: &Analysis, name: &str) -> Vec<Site> {
    // A copybook or a job takes its name from its file, and need not mention it.
    let components = analysis.indices().filter(|&component| analysis[component].declared.name == name);
    let users = analysis.names.find(name).map_or(&[][..], |id| analysis.names.users(id));
    let members = users.iter().flat_map(|&component| members_named(analysis, component, name));
    components.map(|component| Site { component, member: None }).chain(members).collect()
}

pub fn members_named(
    analysis: &Analysis,
    component: ComponentIndex,
    name: &str,
) -> impl Iterator<Item = Site> {
    let members = (0..).zip(&analysis[component].declared.members);
    members
        .filter(move |(_, member)| member.name == name)
        .map(move |(at, _)| Site { component, member: Some(at) })
}

/// Where a term is declared, the most telling place first.
pub fn declarations(analysis: &Analysis, identifier: &str) -> Vec<TermDeclaration> {
    sites(analysis, identifier).into_iter().map(|site| declaration(analysis, site)).collect()
}

pub fn declaration(analysis: &Analysis, site: Site) -> TermDeclaration {
    /// Annotations and comments may come before the line that has the name.
    const LINES_SEARCHED: usize = 40;
    const MAX_BYTES: usize = 240;
    let (name, lines) = (site.name(analysis), site.lines(analysis));
    let text = analysis.file_of(site.component).slice(lines);
    let numbered = (lines.start..).zip(text.lines()).take(LINES_SEARCHED);
    let mut naming = numbered.filter(|(_, line)| !is_comment(line) && has_name(line, name));
    let first = naming.next();
    let found =
        first.into_iter().chain(naming).find(|(_, line)| !line.trim_start().starts_with('@')).or(first);
    let (line, mut text) = match found {
        Some((line, _)) => (line, signature(text.lines().skip((line - lines.start) as usize))),
        None => (lines.start, name.to_owned()),
    };
    text.truncate(text.floor_char_boundary(MAX_BYTES));
    let type_name = site.member(analysis).map(|member| member.type_name.to_string()).unwrap_or_default();
    TermDeclaration { place: Place { component: site.component, line }, type_name, text }
}

pub fn is_comment(line: &str) -> bool {
    ["*", "/*", "// ", "///", "# "].iter().any(|marker| line.trim_start().starts_with(marker))
}

pub fn has_name(line: &str, name: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && !name.contains(c));
    words.any(|word| word.eq_ignore_ascii_case(name))
}

/// The first of `lines`, with those that close its brackets, up to the body.
fn signature<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut words = Vec::new();
    let mut open = 0;
    for line in lines.take(12) {
        let head = line.split_once('{').map_or(line, |(head, _)| head);
        words.extend(head.split_whitespace());
        open += head.matches('(').count() as isize - head.matches(')').count() as isize;
        if open <= 0 || head.len() < line.len() {
            break;
        }
    }
    words.join(" ")
}
