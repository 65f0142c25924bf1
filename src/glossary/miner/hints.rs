//! The words beside a name that may spell it out: its comment, label, column, type and neighbours.

use std::ops::Range;

use super::comments;
use super::own_words::{Word, lower_pieces};
use super::selection::category;
use super::survey::Survey;
use crate::base::text::words::{abbreviates, acronym, is_filler, is_spelled_out, singular, spelled_from};
use crate::facts::{Analysis, ClueKind};
use crate::glossary::Place;
use crate::glossary::declarations::Site;

/// A name such as `id` has hundreds of declarations and clues; the first few say enough.
const SITES_READ: usize = 4;
const CLUES_READ: usize = 12;

/// The most trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HintKind {
    Label,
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
            Self::Comment => "comment",
            Self::Column => "column",
            Self::Descriptor => "descriptor",
            Self::Type => "type",
            Self::Moved => "moved to or from",
            Self::Owner => "owner",
        }
    }
}

impl From<ClueKind> for HintKind {
    fn from(kind: ClueKind) -> Self {
        match kind {
            ClueKind::Label => Self::Label,
            ClueKind::Column => Self::Column,
            ClueKind::Moved => Self::Moved,
            ClueKind::Type => Self::Type,
            ClueKind::Descriptor => Self::Descriptor,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Hint {
    pub kind: HintKind,
    pub text: String,
    pub place: Place,
    /// In lower case.
    pub words: Vec<Word>,
    /// For a comment that also stands on something else.
    pub is_pasted: bool,
}

/// What a hint says that a short form stands for.
pub struct Spelling {
    pub long: String,
    /// Whether the hint follows the name closely enough to rule out chance.
    pub is_close: bool,
}

/// The hints for `name` as these sites declare it, the most trusted first.
pub fn gather(analysis: &Analysis, survey: &Survey, name: &str, sites: &[Site]) -> Vec<Hint> {
    let mut hints = Vec::<Hint>::new();
    let mut add = |kind, text: &str, place, is_pasted| {
        if !text.is_empty()
            && text != name
            && !hints.iter().any(|hint| hint.kind == kind && hint.text == text)
        {
            hints.push(Hint {
                kind,
                text: text.to_owned(),
                place,
                words: lower_pieces(text).collect(),
                is_pasted,
            });
        }
    };
    for &site in sites.iter().take(SITES_READ) {
        let (doc, place) = (site.doc(analysis), site.place(analysis));
        // A constructor has the name of its class, but its comment is about something else.
        let is_same_thing = category(analysis, site) == category(analysis, sites[0]);
        if let Some(summary) = comments::summary(doc).filter(|_| is_same_thing) {
            add(HintKind::Comment, &summary, place, survey.pasted.is_on(analysis, site));
        }
        if let Some(member) = site.member(analysis) {
            if member.data.is_none() {
                add(HintKind::Type, &member.type_name, place, false);
            }
            add(HintKind::Owner, site.owners(analysis).next().unwrap_or_default(), place, false);
        }
    }
    let mut clues: Vec<_> = survey
        .clues(name)
        .iter()
        .map(|&(at, clue)| (at, &analysis[at].declared.clues[clue as usize]))
        .collect();
    clues.sort_by_key(|(_, clue)| HintKind::from(clue.kind));
    for (component, clue) in clues.into_iter().take(CLUES_READ) {
        add(clue.kind.into(), clue.text.trim(), Place { component, line: clue.line }, false);
    }
    hints.sort_by_key(|hint| (hint.is_pasted, hint.kind));
    hints
}

impl Hint {
    /// The words here that `short` may stand for, where `name` holds all the words of its name.
    pub fn spellings<'a>(&'a self, short: &'a str, name: &'a [Word]) -> impl Iterator<Item = Spelling> {
        // A word that the name already has in full cannot also be what its short form means.
        let is_free = move |word: &Word| !is_filler(word) && !name.contains(word);
        let stem = short.strip_suffix('s').unwrap_or(short);
        let fits = move |word: &Word| abbreviates(short, word) && word != stem && singular(word) != short;
        let words = self.words.iter().enumerate();
        let singles = words
            .filter(move |(_, word)| fits(word) && is_free(word) && is_spelled_out(word))
            .map(|(at, _)| at..at + 1);
        let run = spelled_from(short, &self.words).filter(|run| {
            self.words[run.clone()].iter().all(|word| {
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
        runs.filter(|_| !self.is_pasted).map(move |run| Spelling {
            is_close: short.len() > 2 && are_initials(&run) || self.is_close(short, run.clone(), name),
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
            HintKind::Comment | HintKind::Descriptor => spare_words < name.len(),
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
