//! How strong a claim a declaration has to be a concept.

use rustc_hash::FxHashSet;

use crate::base::text::words::{is_filler, is_technical};
use crate::facts::{Analysis, ComponentKind, FILLER, Member, MemberKind};
use crate::glossary::declarations::Site;
use crate::glossary::entry::Category;
use crate::glossary::miner::kinds::{self, category};
use crate::glossary::miner::names::{Declared, DeclaredNames};
use crate::glossary::miner::word::{Word, is_only_technical, is_telling, lower, lower_pieces};
use crate::glossary::miner::word_roles::{is_container, is_generic, is_neutral, is_role};

/// What languages and frameworks require, in lower case and with no underscores.
const BOILERPLATE: &str = "clone compareto deserialize dfhcommarea doget dopost ejbactivate ejbcreate ejbload \
    ejbpassivate ejbpostcreate ejbremove ejbstore equals finalize fmt getservletinfo gethashcode hashcode main \
    serialversionuid tostring";
/// How a program's own bookkeeping ends: `WS-REJECT-COUNT`, `ACCT-FOUND-FLAG`.
const BOOKKEEPING: [&str; 6] = ["count", "flag", "indicator", "key", "line", "status"];
/// The words in the name of a record that only passes through a file.
const PASSING: [&str; 11] =
    ["err", "error", "heading", "line", "log", "print", "report", "rpt", "sort", "work", "wrk"];
/// The words with which the name of such a record may start, whatever follows.
const SCRATCH: [&str; 5] = ["print", "sort", "srt", "temp", "tmp"];
/// Other words that such a name may have, besides those that say it holds data.
const PARTS_OF_A_PAGE: [&str; 6] = ["blank", "head", "header", "rec", "title", "total"];
/// Verbs that any program uses on any data, besides the technical words.
const HANDLING: [&str; 13] = [
    "by", "can", "change", "compute", "contain", "generate", "modify", "persist", "retrieve", "search",
    "show", "upload", "verify",
];

/// The weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It may spell a concept, but is plumbing by itself.
    Copy,
    /// Known to one program or class.
    Local,
    /// Shown to users, or shared between programs.
    Shared,
    /// Kept in a file or a table.
    Stored,
}

/// Whether a name is no term at all, not even as plumbing: a test, an accessor, a framework's method.
pub fn is_noise(analysis: &Analysis, names: &DeclaredNames, declared: &Declared) -> bool {
    let (name, site) = (declared.name.as_str(), declared.sites[0]);
    let component = &analysis[site.component].declared;
    let plain = lower(&name.replace('_', ""));
    let is_special =
        name.starts_with("__") && name.ends_with("__") || BOILERPLATE.split(' ').any(|word| word == plain);
    let is_idle = match site.member(analysis) {
        None => {
            matches!(component.kind, ComponentKind::File | ComponentKind::Page | ComponentKind::Resources)
        }
        Some(member) if member.kind == MemberKind::Operation => {
            let is_step = matches!(component.kind, ComponentKind::Job | ComponentKind::Procedure);
            is_step || name.ends_with("-EXIT") || is_accessor(analysis, names, member)
        }
        Some(_) => false,
    };
    component.is_test || is_special || is_idle || plain.chars().count() < 2 || name.contains([' ', '(', '~'])
}

/// Whether it only gets or sets a field, which is the term.
fn is_accessor(analysis: &Analysis, names: &DeclaredNames, member: &Member) -> bool {
    let rest = ["get", "set", "is", "Get", "Set"].iter().find_map(|verb| member.name.strip_prefix(verb));
    let Some(field) = rest.filter(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '_')) else {
        return false;
    };
    let field = field.trim_start_matches('_');
    let mut letters = field.chars();
    let small: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
    let is_field = |name: &str| {
        names.find(name).is_some_and(|declared| category(analysis, declared.sites[0]) == Category::Field)
    };
    let is_short = member.lines.end.saturating_sub(member.lines.start) <= 3;
    is_short || is_field(field) || is_field(&small) || is_field(&format!("_{small}"))
}

/// Whether a declaration is plumbing whatever its words: a paragraph, a message, a library member
/// that only holds declarations.
pub fn is_plumbing(analysis: &Analysis, site: Site) -> bool {
    use ComponentKind::{Copybook, DataArea, Map, Procedure};
    match site.member(analysis) {
        None => matches!(analysis[site.component].declared.kind, Copybook | DataArea | Map | Procedure),
        Some(member) if member.kind == MemberKind::Operation => analysis.is_mainframe(site.component),
        Some(member) => {
            member.kind != MemberKind::Value && holds_text(member) && !kinds::is_on_screen(analysis, site)
        }
    }
}

/// Whether a COBOL item starts out with words in it, as a message or a heading does.
fn holds_text(member: &Member) -> bool {
    let is_text = |value: &String| {
        value.starts_with(['\'', '"']) && value.chars().filter(|c| c.is_alphabetic()).count() > 3
    };
    member.data.as_ref().is_some_and(|data| data.level > 0 && data.values.iter().any(is_text))
}

/// The records that are written to a file but store nothing: lines of a report or a log, and a sort's work.
pub fn passing_records(analysis: &Analysis) -> FxHashSet<Site> {
    let mut records = FxHashSet::default();
    for component in analysis.indices() {
        let members = (0..).zip(&analysis[component].declared.members);
        for (at, member) in members.filter(|(_, member)| marks_passing_record(member)) {
            // A heading is often a filler, which does not count as stored.
            let holder = member.parent.filter(|_| member.name == FILLER).unwrap_or(at);
            records.insert(record_to_judge(analysis, Site { component, member: Some(holder) }));
        }
    }
    records
}

/// The lines of a report stand together in one item, which passes as a whole. A part of an item
/// that is named as a record stands for itself.
pub fn record_to_judge(analysis: &Analysis, site: Site) -> Site {
    let stored = kinds::stored_record_of(analysis, site);
    let is_named_so = ["-REC", "-RECORD"].iter().any(|end| stored.name(analysis).ends_with(end));
    if is_named_so { stored } else { kinds::record_of(analysis, site) }
}

/// Whether a data item is part of a passing record.
pub fn is_in_passing_record(analysis: &Analysis, site: Site) -> bool {
    let Some(first) = record_to_judge(analysis, site).member else { return false };
    let members = &analysis[site.component].declared.members[first as usize..];
    let parts = members[1..].iter().take_while(|member| member.parent.is_some_and(|parent| parent >= first));
    members[0].data.is_some() && members[..1].iter().chain(parts).any(marks_passing_record)
}

/// It holds a heading, is edited for print, or is a record that is named for a line or for scratch work.
fn marks_passing_record(member: &Member) -> bool {
    let is_item = member.is_stored && level_of(member) > 0;
    let picture = member.type_name.strip_prefix("PIC ").unwrap_or_default();
    let is_edited = picture.contains(['Z', 'z', '*', '$', ',']);
    let is_line = || {
        let words: Vec<Word> = lower_pieces(&member.name).filter(|word| word.len() > 2).collect();
        let is_passing = |word: &Word| PASSING.contains(&word.as_str());
        let is_idle =
            |word: &Word| is_passing(word) || PARTS_OF_A_PAGE.contains(&word.as_str()) || is_container(word);
        let is_scratch = words.first().is_some_and(|first| SCRATCH.contains(&first.as_str()));
        let is_numbered =
            member.name.strip_prefix("LINE-").is_some_and(|rest| rest.starts_with(char::is_numeric));
        member.parent.is_none()
            && (is_scratch || is_numbered || words.iter().any(is_passing) && words.iter().all(is_idle))
    };
    member.kind != MemberKind::Value && holds_text(member) || is_item && (is_edited || is_line())
}

/// The level at which the length and the text of a varying column are declared.
pub const VARYING_PART: u8 = 49;

pub fn level_of(member: &Member) -> u8 {
    member.data.as_ref().map_or(0, |data| data.level)
}

/// What a standing is judged from.
pub struct Features<'a> {
    pub site: Site,
    pub category: Category,
    /// The plain words of its name, without qualifiers.
    pub words: &'a [Word],
    /// Whether its name ended in a word such as "record".
    pub is_container: bool,
    pub is_in_passing_record: bool,
    pub is_on_screen: bool,
    pub is_defined: bool,
    /// Whether its business name is more than a guess at a code.
    pub is_readable: bool,
}

impl Features<'_> {
    pub fn standing(&self, analysis: &Analysis) -> Standing {
        let component = &analysis[self.site.component].declared;
        let is_mainframe = analysis.is_mainframe(self.site.component);
        let (standing, is_earned) = match self.site.member(analysis) {
            _ if self.category == Category::Operation && is_mainframe => {
                (Standing::Shared, self.is_readable || self.is_defined)
            }
            _ if self.category == Category::Operation => {
                let is_of_utility =
                    ["Util", "Utils", "Helper"].iter().any(|end| component.name.ends_with(end));
                (Standing::Local, self.is_business_action() && !is_of_utility)
            }
            _ if component.kind == ComponentKind::Table => (Standing::Stored, true),
            None if component.members.iter().any(|member| member.is_stored) => (Standing::Stored, true),
            None => {
                let is_thing = self.tells() && !self.ends_in(is_only_technical);
                (
                    Standing::Shared,
                    !self.ends_in(is_role)
                        && (is_thing || self.is_defined && !self.words.iter().all(|word| is_generic(word))),
                )
            }
            Some(member) if is_mainframe => self.of_data_item(analysis, member),
            Some(member) if member.is_stored => (Standing::Stored, true),
            Some(member) if member.kind == MemberKind::Constant => {
                (Standing::Local, self.tells() && self.is_all_business() && self.is_readable)
            }
            Some(_) => {
                let is_worded = self.tells() && self.is_all_business();
                (Standing::Local, !self.ends_in(is_role) && (is_worded || self.is_defined))
            }
        };
        if is_earned { standing } else { Standing::Copy }
    }

    fn of_data_item(&self, analysis: &Analysis, member: &Member) -> (Standing, bool) {
        let is_specific = self.words.iter().any(|word| is_telling(word) && !is_generic(word));
        let has_stray_letter = self.words.iter().any(|word| word.len() == 1);
        let is_worded = is_specific && self.is_all_business() && self.is_readable && !has_stray_letter;
        let is_second_view = member.data.as_ref().is_some_and(|data| !data.redefines.is_empty());
        let is_length = level_of(member) == VARYING_PART && self.ends_in(|word| word == "length");
        let is_whole_record = member.parent.is_none() && member.kind == MemberKind::Type;
        let is_shared = matches!(
            analysis[self.site.component].declared.kind,
            ComponentKind::Copybook | ComponentKind::DataArea
        );
        if is_second_view || self.is_in_passing_record || is_length || self.is_container && !is_whole_record {
            (Standing::Copy, false)
        } else if self.is_on_screen {
            (Standing::Shared, is_worded)
        } else if member.is_stored {
            let is_bare = self.category == Category::Field && self.words.iter().all(|word| is_neutral(word));
            let is_named = self.category == Category::Field || self.is_readable || self.is_defined;
            (
                Standing::Stored,
                is_named && !self.ends_in(|word| word == "filler") && (self.tells() || is_bare),
            )
        } else if is_shared {
            (Standing::Shared, is_worded)
        } else {
            let is_null_indicator = self.words.first().is_some_and(|word| word == "indicator");
            let is_bookkeeping =
                is_null_indicator || self.ends_in(|word| BOOKKEEPING.contains(&word)) && !self.is_defined;
            (Standing::Local, is_worded && !is_bookkeeping && !self.is_container)
        }
    }

    fn tells(&self) -> bool {
        self.words.iter().any(|word| is_telling(word))
    }

    fn is_all_business(&self) -> bool {
        self.words.iter().all(|word| !is_technical(word) || is_neutral(word) || is_filler(word))
    }

    fn ends_in(&self, is_such: impl Fn(&str) -> bool) -> bool {
        self.words.last().is_some_and(|last| is_such(last))
    }

    fn is_business_action(&self) -> bool {
        let is_own_verb =
            self.words.first().is_some_and(|verb| is_telling(verb) && !HANDLING.contains(&verb.as_str()));
        is_own_verb && self.is_all_business()
    }
}
