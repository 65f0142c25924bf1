//! A page as its `.md` file has it: with links to the source, marks on the sentences that failed a
//! check, and a footer. All else works on the plain page, which [`plain`] gets back from the file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Tag, TagEnd};
use regex::Regex;

use super::checks::Finding;
use super::citation::{Citation, Sources};
use super::git::SourceLinks;
use super::markdown;
use crate::base::text::counted;
use crate::facts::Lines;

const MARK: &str = "⚠ [Check: ";
const SOURCES: &str = "**Source files**";
const OMISSIONS: &str = "**Not mentioned on this page:**";
const MAX_SHOWN_OMISSIONS: usize = 12;
pub const SHORT_COMMIT: usize = 10;

/// What stands under a page.
#[derive(Clone, Debug, Default)]
pub struct Footer {
    /// The module's own files and those that the page cites, sorted.
    pub files: Vec<String>,
    /// A commit that has these files as they were read. `None` while they have changes that are
    /// not committed, and outside git.
    pub commit: Option<String>,
    /// The module's entry points, stores and rules that the page never mentions, in Markdown.
    pub omissions: Vec<String>,
    pub links: SourceLinks,
}

impl Footer {
    /// The web address of a file, or of these lines of it, at the commit.
    pub fn web_address(&self, path: &str, lines: Option<Lines>) -> Option<String> {
        self.links.on_the_web(self.commit.as_deref()?, path, lines)
    }

    /// `span` as a link to the web address or, failing that, from the wiki's folder to the file.
    fn linked(&self, span: &str, path: &str, lines: Option<Lines>) -> String {
        let link = self.web_address(path, lines).or_else(|| self.links.beside_the_wiki(path, lines));
        link.map_or_else(|| span.to_owned(), |link| format!("[{span}]({link})"))
    }

    fn markdown(&self, sources: &Sources<'_>) -> String {
        if self.files.is_empty() {
            return String::new();
        }
        let commit = self.commit.as_ref().map(|commit| format!(" at commit `{commit:.SHORT_COMMIT$}`"));
        let files: Vec<_> =
            self.files.iter().map(|path| self.linked(&code(sources.short_name(path)), path, None)).collect();
        let mut text = format!("\n---\n\n{SOURCES}{}: {}\n", commit.unwrap_or_default(), files.join(", "));
        if !self.omissions.is_empty() {
            let (shown, rest) = self.omissions.split_at(self.omissions.len().min(MAX_SHOWN_OMISSIONS));
            let rest = (!rest.is_empty()).then(|| format!(", and {}", counted(rest.len(), "other")));
            let line = format!("\n{OMISSIONS} {}{}.\n", shown.join(", "), rest.unwrap_or_default());
            text += &edited(&line, self.citation_links(&line, sources));
        }
        text
    }

    /// A link cannot stand inside another.
    fn citation_links(&self, page: &str, sources: &Sources<'_>) -> Vec<Edit> {
        let links = ranges_of(page, |tag| matches!(tag, Tag::Link { .. } | Tag::Image { .. }));
        let link = |(range, citation): (Range<usize>, Citation)| {
            let cited = sources.resolve(&citation).ok()?;
            Some((range.clone(), self.linked(&page[range], cited.path, Some(cited.lines))))
        };
        let is_free =
            |(range, _): &(Range<usize>, Citation)| !links.iter().any(|it| it.contains(&range.start));
        Citation::all_in(page).into_iter().filter(is_free).filter_map(link).collect()
    }
}

/// Bytes of a page, and what takes their place.
type Edit = (Range<usize>, String);

pub fn text(page: &str, findings: &[Finding], footer: &Footer, sources: &Sources<'_>) -> String {
    let mut edits = footer.citation_links(page, sources);
    edits.extend(marks(page, findings));
    edited(page, edits) + closing_fence(page) + &footer.markdown(sources)
}

/// The page in a file, or in a model's reply that imitates one.
pub fn plain(file: &str) -> String {
    static ADDED: LazyLock<Regex> = LazyLock::new(|| {
        let [mark, sources, omissions] = [MARK, SOURCES, OMISSIONS].map(regex::escape);
        Regex::new(&format!(r"( |\n\n){mark}[^\]\n]*\]|\n---\n\n{sources}.*\n(\n{omissions}.*\n)?"))
            .expect("valid")
    });
    without_links(&ADDED.replace_all(&file.replace("\r\n", "\n"), ""))
}

/// `page` with its citations as plain code spans.
pub fn without_links(page: &str) -> String {
    let events: Vec<_> = markdown::parser(page).into_offset_iter().collect();
    let unlinked = events.windows(3).filter_map(|events| match events {
        [
            (Event::Start(Tag::Link { .. }), link),
            (Event::Code(span), range),
            (Event::End(TagEnd::Link), _),
        ] => Citation::parse(span).map(|_| (link.clone(), page[range.clone()].to_owned())),
        _ => None,
    });
    edited(page, unlinked.collect())
}

/// Other people's text as a code span that is safe in a table, a mark and a link.
pub fn code(text: &str) -> String {
    let safe = |c: char| match c {
        '`' => '\'',
        '|' => '¦',
        c if c.is_control() => ' ',
        c => c,
    };
    format!("`{}`", text.chars().map(safe).collect::<String>())
}

/// One for each sentence. That of a heading or a diagram stands below it, so that no anchor changes.
fn marks(page: &str, findings: &[Finding]) -> Vec<Edit> {
    let blocks = ranges_of(page, |tag| matches!(tag, Tag::Heading { .. } | Tag::CodeBlock(_)));
    let mut messages = BTreeMap::<(usize, &str), Vec<String>>::new();
    for (sentence, finding) in findings.iter().filter_map(|it| Some((it.sentence.as_ref()?, it))) {
        let place = match blocks.iter().find(|block| block.contains(&sentence.start)) {
            Some(block) => (page[..block.end].trim_end().len(), "\n\n"),
            None => (sentence.end, " "),
        };
        let message = finding.fault.markdown().replace('[', "(").replace(']', ")");
        messages.entry(place).or_default().push(message);
    }
    let mark = |((at, gap), messages): ((usize, &str), Vec<String>)| {
        (at..at, format!("{gap}{MARK}{}]", messages.join("; ")))
    };
    messages.into_iter().map(mark).collect()
}

/// Closes a block of code that the page leaves open, which would swallow the footer.
fn closing_fence(page: &str) -> &str {
    let extended = format!("{page}\nend\n");
    let blocks = ranges_of(&extended, |tag| matches!(tag, Tag::CodeBlock(_)));
    match blocks.last().filter(|block| block.end == extended.len()) {
        Some(block) if page[block.start..].starts_with('~') => "~~~~~~~~\n",
        Some(_) => "````````\n",
        None => "",
    }
}

fn ranges_of(page: &str, is_wanted: fn(&Tag<'_>) -> bool) -> Vec<Range<usize>> {
    let events = markdown::parser(page).into_offset_iter();
    events.filter(|(event, _)| matches!(event, Event::Start(tag) if is_wanted(tag))).map(|it| it.1).collect()
}

/// The edits must not overlap.
fn edited(page: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut page = page.to_owned();
    for (range, text) in edits.into_iter().rev() {
        page.replace_range(range, &text);
    }
    page
}
