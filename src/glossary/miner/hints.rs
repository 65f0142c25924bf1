//! The words beside a name that may spell it out: its comment, label, column, type and neighbours.

use std::ops::Range;

use super::comments;
use super::kinds::category;
use super::manuals::Manuals;
use super::names::DeclaredNames;
use super::pasted::PastedComments;
use super::word::{Word, lower_pieces};
use crate::base::text::words::{abbreviates, acronym, is_filler, is_spelled_out, singular, spelled_from};
use crate::facts::{Analysis, ClueKind};
use crate::glossary::declarations::{Place, Site};

/// A name such as `id` has hundreds of declarations and clues; the first few say enough.
const SITES_READ: usize = 4;
const CLUES_READ: usize = 12;

/// The most trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HintKind {
    Label,
    Document,
    Comment,
    Column,
    Descriptor,
    Type,
    Moved,
    Owner,
}

impl HintKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Label => "screen label",
            Self::Document => "document",
            Self::Comment => "comment",
            Self::Column => "column",
            Self::Descriptor => "descriptor",
            Self::Type => "type",
            Self::Moved => "moved to or from",
            Self::Owner => "owner",
        }
    }
}

const CLUE_KINDS: [(ClueKind, HintKind); 4] = [
    (ClueKind::Label, HintKind::Label),
    (ClueKind::Column, HintKind::Column),
    (ClueKind::Descriptor, HintKind::Descriptor),
    (ClueKind::Type, HintKind::Type),
];

#[derive(Clone, Debug)]
pub struct Hint {
    pub kind: HintKind,
    pub text: String,
    pub place: Place,
    /// In lower case.
    pub words: Vec<Word>,
    /// For a comment that also stands on something else.
    pub is_pasted: bool,
    /// For a comment on one of several things that have this name, which says nothing of the others.
    pub is_partial: bool,
    /// `path:line` of a document. `place` is then that of the declaration.
    pub document: Option<String>,
}

/// What a hint says that a short form stands for.
pub struct LongForm {
    pub long: String,
    /// Whether the hint follows the name closely enough to rule out chance.
    pub is_close: bool,
}

/// Where hints come from.
#[derive(Default)]
pub struct HintSources {
    pub names: DeclaredNames,
    pub pasted: PastedComments,
    pub manuals: Manuals,
}

impl HintSources {
    /// The hints for `name` as these sites declare it, the most trusted first.
    pub fn gather(&self, analysis: &Analysis, name: &str, sites: &[Site]) -> Vec<Hint> {
        let mut hints = Vec::new();
        for &site in sites.iter().take(SITES_READ) {
            let place = site.place(analysis);
            let doc = Some(site.doc(analysis)).filter(|_| is_same_kind(analysis, site, sites[0]));
            if let Some(summary) = doc.and_then(comments::summary) {
                hints.push(Hint {
                    is_pasted: self.pasted.is_on(analysis, site),
                    is_partial: !speaks_for_all(analysis, site, sites),
                    ..Hint::new(HintKind::Comment, &summary, place)
                });
            }
            if let Some(member) = site.member(analysis) {
                hints.extend(
                    member.data.is_none().then(|| Hint::new(HintKind::Type, &member.type_name, place)),
                );
                hints.extend(
                    site.owners(analysis).next().map(|owner| Hint::new(HintKind::Owner, owner, place)),
                );
            }
        }
        if let Some((site, passage)) = sites.first().zip(self.manuals.on_identifier(name)) {
            let hint = Hint::new(HintKind::Document, &passage.text, site.place(analysis));
            hints.push(Hint { document: Some(passage.source.clone()), ..hint });
        }
        let clues = CLUE_KINDS.into_iter().flat_map(|(wanted, kind)| {
            let clues = self.names.clues(analysis, name).filter(move |(_, clue)| clue.kind == wanted);
            clues.map(move |(component, clue)| {
                Hint::new(kind, clue.text.trim(), Place { component, line: clue.line })
            })
        });
        let copies =
            self.names.copies(analysis, name).map(|(other, place)| Hint::new(HintKind::Moved, other, place));
        hints.extend(clues.chain(copies).take(CLUES_READ));
        let mut distinct = Vec::<Hint>::new();
        for hint in hints.into_iter().filter(|hint| !hint.text.is_empty() && hint.text != name) {
            if !distinct.iter().any(|earlier| earlier.kind == hint.kind && earlier.text == hint.text) {
                distinct.push(hint);
            }
        }
        distinct.sort_by_key(|hint| (hint.is_pasted, hint.kind));
        distinct
    }
}

/// A constructor has the name of its class, and a compile job that of its program, but their
/// comments are about something else.
fn is_same_kind(analysis: &Analysis, site: Site, other: Site) -> bool {
    let kind = |site: Site| site.member.is_none().then(|| analysis[site.component].declared.kind);
    category(analysis, site) == category(analysis, other) && kind(site) == kind(other)
}

/// Whether the comment at `site` holds for the name wherever it stands. Two classes may each have
/// a `customer`, while a record's field is the same in every copy of the record.
fn speaks_for_all(analysis: &Analysis, site: Site, sites: &[Site]) -> bool {
    let standing = |site: Site| {
        let member = site.member(analysis);
        (analysis[site.component].declared.is_test, member.map(|member| (member.is_stored, member.kind)))
    };
    let is_stored = site.member(analysis).is_some_and(|member| member.is_stored && member.data.is_some());
    let is_copied =
        is_stored && analysis.is_mainframe(site.component) && site.name(analysis).contains(['-', '_']);
    let mut peers = sites.iter().filter(|&&other| standing(other) == standing(site));
    let agrees =
        |other: &Site| other.component == site.component || other.doc(analysis) == site.doc(analysis);
    standing(site) == standing(sites[0]) && (is_copied || site.member.is_none() || peers.all(agrees))
}

impl Hint {
    fn new(kind: HintKind, text: &str, place: Place) -> Self {
        let (text, words) = (text.to_owned(), lower_pieces(text).collect());
        Self { kind, text, place, words, is_pasted: false, is_partial: false, document: None }
    }

    pub fn is_description(&self) -> bool {
        matches!(self.kind, HintKind::Comment | HintKind::Document)
    }

    /// The words here that `short` may stand for, where `name` holds all the words of its name.
    pub fn long_forms<'a>(&'a self, short: &'a str, name: &'a [Word]) -> impl Iterator<Item = LongForm> {
        // A word that the name already has in full cannot also be what its short form means.
        let is_free = move |word: &Word| !is_filler(word) && !name.contains(word);
        let stem = short.strip_suffix('s').unwrap_or(short);
        let fits = move |word: &Word| abbreviates(short, word) && word != stem && singular(word) != short;
        let words = self.words.iter().enumerate();
        let singles = words
            .filter(move |(_, word)| fits(word) && is_free(word) && is_spelled_out(word))
            .map(|(at, _)| at..at + 1);
        let run = spelled_from(short, &self.words).filter(|run| {
            !is_filler(&self.words[run.end - 1])
                && self.words[run.clone()].iter().all(|word| {
                    is_filler(word) || is_free(word) && (is_spelled_out(word) || acronym(word).is_some())
                })
        });
        // `ED` beside "Ending date" is its initials, and `VSL` beside "Vessel length" its first word.
        let are_initials = move |run: &Range<usize>| run.len() >= short.len();
        let runs = run
            .clone()
            .filter(are_initials)
            .into_iter()
            .chain(singles)
            .chain(run.filter(|run| !are_initials(run)));
        runs.filter(|_| !self.is_pasted).map(move |run| LongForm {
            is_close: are_initials(&run) && (short.len() > 2 || run.start == 0 && self.is_description())
                || self.is_close(short, run.clone(), name),
            long: self.long_form(short, run),
        })
    }

    /// Whether a word next to `run` matches the name's word on that side, or the hint has little else.
    fn is_close(&self, short: &str, run: Range<usize>, name: &[Word]) -> bool {
        let at = name.iter().position(|word| word == short).unwrap_or_default();
        let is_content = |word: &&Word| !is_filler(word);
        let agree = |named: Option<&Word>, said: Option<&Word>| {
            named
                .zip(said)
                .is_some_and(|(named, said)| named == said || named.len() > 1 && abbreviates(named, said))
        };
        let spare_words = self.words.iter().filter(is_content).count().saturating_sub(run.len());
        let is_terse = match self.kind {
            HintKind::Comment | HintKind::Document | HintKind::Descriptor => spare_words < name.len(),
            HintKind::Label | HintKind::Column => spare_words <= name.len(),
            HintKind::Type => spare_words == 0 || name.len() == 1 && spare_words <= 2,
            HintKind::Owner => at == 0 && run.start <= 1 && name.len() > 1 && run.len() == 1,
            HintKind::Moved => false,
        };
        is_terse
            || agree(name[..at].last(), self.words[..run.start].iter().rfind(is_content))
            || agree(name.get(at + 1), self.words[run.end..].iter().find(is_content))
    }

    fn long_form(&self, short: &str, run: Range<usize>) -> String {
        match &self.words[run] {
            [word] if !short.ends_with('s') => singular(word).into_owned(),
            words => words.join(" "),
        }
    }
}
