//! Which declared names are terms, and of which category.

use super::own_words::{Word, lower, lower_pieces};
use super::survey::{Declared, Survey};
use crate::base::text::words::{Sureness, expansions, is_filler, is_technical, singular};
use crate::facts::{Analysis, ComponentKind, Member, MemberKind};
use crate::glossary::Category;
use crate::glossary::declarations::Site;

/// What languages and frameworks require, in lower case and with no underscores.
const BOILERPLATE: [&str; 22] = [
    "clone",
    "compareto",
    "deserialize",
    "dfhcommarea",
    "doget",
    "dopost",
    "ejbactivate",
    "ejbcreate",
    "ejbload",
    "ejbpassivate",
    "ejbpostcreate",
    "ejbremove",
    "ejbstore",
    "equals",
    "finalize",
    "fmt",
    "getservletinfo",
    "gethashcode",
    "hashcode",
    "main",
    "serialversionuid",
    "tostring",
];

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

/// The word that a piece of a name most likely is, in the singular.
pub fn likely_word(piece: &str) -> Word {
    let stem = singular(piece);
    let sure = |short: &str| expansions(short).iter().find(|sense| sense.sureness >= Sureness::Usual);
    sure(piece).or_else(|| sure(&stem)).map_or(stem.as_ref(), |sense| sense.long).into()
}

/// Whether `word` could say something about a business.
pub fn is_telling(word: &str) -> bool {
    word.len() > 1 && word.contains(char::is_alphabetic) && !is_filler(word) && !is_technical(word)
}

pub struct Selector<'a> {
    pub analysis: &'a Analysis,
    pub survey: &'a Survey,
}

impl Selector<'_> {
    pub fn is_term(&self, declared: &Declared) -> bool {
        let (name, site) = (declared.name.as_str(), declared.sites[0]);
        let component = &self.analysis[site.component].declared;
        let plain = lower(&name.replace('_', ""));
        let is_special =
            name.starts_with("__") && name.ends_with("__") || BOILERPLATE.contains(&plain.as_str());
        if component.is_test || is_special || plain.chars().count() < 2 || name.contains([' ', '(', '~']) {
            return false;
        }
        let stem = self.survey.prefixes.without_storage(name);
        let tells = lower_pieces(stem).any(|piece| is_telling(&likely_word(&piece)));
        match site.member(self.analysis) {
            None => match component.kind {
                ComponentKind::File | ComponentKind::Page | ComponentKind::Resources => false,
                ComponentKind::Function => tells || !component.doc.is_empty(),
                _ => true,
            },
            Some(member) if member.kind == MemberKind::Operation => {
                let is_step = matches!(component.kind, ComponentKind::Job | ComponentKind::Procedure);
                tells && !is_step && !name.ends_with("-EXIT") && !self.is_accessor(member)
            }
            Some(member) if member.kind == MemberKind::Type && member.data.is_none() => {
                tells || !member.doc.is_empty()
            }
            Some(member) => {
                member.is_stored
                    || tells && (plain.len() > 2 || !member.doc.is_empty())
                    || self.is_described(site, member)
            }
        }
    }

    /// A field with a plain name and a comment of its own, such as `status`, is worth a line.
    fn is_described(&self, site: Site, member: &Member) -> bool {
        member.doc.contains(' ') && member.name.len() > 3 && !self.survey.pasted.is_on(self.analysis, site)
    }

    /// Whether it only gets or sets a field, which is the term.
    fn is_accessor(&self, member: &Member) -> bool {
        let verbs = ["get", "set", "is", "Get", "Set"];
        let rest = verbs.iter().find_map(|verb| member.name.strip_prefix(verb));
        let Some(field) = rest.filter(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '_')) else {
            return false;
        };
        let field = field.trim_start_matches('_');
        let mut letters = field.chars();
        let small: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
        let is_field = |name: &str| {
            let declared = self.survey.find(name);
            declared.is_some_and(|declared| category(self.analysis, declared.sites[0]) == Category::Field)
        };
        let is_short = member.lines.end.saturating_sub(member.lines.start) <= 3;
        is_short || is_field(field) || is_field(&small) || is_field(&format!("_{small}"))
    }
}
