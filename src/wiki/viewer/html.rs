//! A page's Markdown as HTML that holds no markup but ours.

use std::collections::HashSet;
use std::ops::Range;

use minijinja::HtmlEscape;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{Event, Tag, TagEnd, TextMergeWithOffset, html};

use super::doubts::{Doubt, Doubts};
use super::listings::{self, Wanted};
use super::terms::Terms;
use crate::base::text::counted;
use crate::facts::{Lines, paths};
use crate::prompt::Prompts;
use crate::wiki::citation::{Citation, Sources};
use crate::wiki::markdown::{self, Target};
use crate::wiki::mermaid::Drawings;
use crate::wiki::page_file::{Footer, SHORT_COMMIT};

/// What would end a data URL, or the attribute that holds it, or be read as markup.
const UNSAFE_IN_DATA_URL: &AsciiSet =
    &CONTROLS.add(b'%').add(b'#').add(b'?').add(b'"').add(b'\'').add(b'&').add(b'<').add(b'>');

pub struct Renderer<'a> {
    pub prompts: &'a Prompts,
    pub files: HashSet<&'a str>,
    pub drawings: &'a Drawings,
    pub terms: &'a Terms<'a>,
    pub sources: &'a Sources<'a>,
    pub holds_source: bool,
}

/// A page's Markdown, and how to show it.
pub struct Text<'a> {
    pub file: &'a str,
    pub markdown: &'a str,
    pub explains_terms: bool,
    pub doubts: Vec<Doubt>,
    pub footer: &'a Footer,
}

impl Renderer<'_> {
    /// The lines that the page cites are added to `wanted`.
    pub fn page(&self, page: Text<'_>, wanted: &mut Wanted) -> String {
        let mut anchors = markdown::anchors(page.markdown).into_iter();
        let (mut marker, mut doubts) = (self.terms.marker(), Doubts::new(page.doubts));
        let mut safe = Vec::new();
        let mut events = TextMergeWithOffset::new(markdown::parser(page.markdown).into_offset_iter());
        let ours = |html: String| Event::InlineHtml(html.into());
        let mut is_in_link = false;
        while let Some((event, range)) = events.next() {
            let mut prose = |text: &str, range: Range<usize>| {
                let written = |text: &str| match page.explains_terms {
                    true => marker.prose(text),
                    false => HtmlEscape(text).to_string(),
                };
                ours(doubts.in_text(text, page.markdown, range, written))
            };
            let event = match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let code = markdown::text_until(&mut events.by_ref().map(|it| it.0), TagEnd::CodeBlock);
                    let block =
                        if markdown::is_diagram(&kind) { self.diagram(&code) } else { code_block(&code) };
                    ours(block + &doubts.notes_up_to(range.end))
                }
                Event::Start(Tag::Heading { level, .. }) => ours(format!(
                    "<{level} data-anchor=\"{}\">",
                    HtmlEscape(&anchors.next().unwrap_or_default())
                )),
                Event::Start(Tag::Link { dest_url, .. }) => {
                    is_in_link = true;
                    ours(self.link(page.file, &dest_url))
                }
                Event::End(TagEnd::Link) => {
                    is_in_link = false;
                    ours(format!("</a>{}", doubts.notes_up_to(range.end)))
                }
                // Showing an image would be a request; its description stands in for it.
                Event::Start(Tag::Image { .. }) => Event::Start(Tag::Emphasis),
                Event::End(TagEnd::Image) => Event::End(TagEnd::Emphasis),
                Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
                Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
                Event::InlineHtml(tag) if markdown::is_line_break(&tag) => Event::HardBreak,
                Event::Html(text) | Event::InlineHtml(text) | Event::Text(text) => prose(&text, range),
                Event::Code(code) => {
                    let citation = if is_in_link { None } else { self.citation(&code, page.footer, wanted) };
                    let html = citation.unwrap_or_else(|| match page.explains_terms {
                        true => format!("<code>{}</code>", marker.code(&code)),
                        false => format!("<code>{}</code>", HtmlEscape(&code)),
                    });
                    ours(doubts.around(html, range))
                }
                // A sentence may end in markup, and a row's notes go into its last cell.
                Event::End(
                    end @ (TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_) | TagEnd::TableCell),
                ) => {
                    let rest = if end == TagEnd::TableCell {
                        page.markdown[range.end..].lines().next()
                    } else {
                        None
                    };
                    let rest = rest.filter(|rest| matches!(rest.trim(), "" | "|"));
                    safe.push(ours(doubts.notes_up_to(range.end + rest.map_or(0, |rest| rest.len() + 1))));
                    Event::End(end)
                }
                event => event,
            };
            safe.push(event);
        }
        safe.push(ours(doubts.notes_up_to(usize::MAX)));
        let mut page = String::new();
        html::push_html(&mut page, safe.into_iter());
        // The policy forbids style attributes. Text cannot match, since its `<` is escaped.
        ["<th", "<td"].iter().fold(page, |page, cell| {
            page.replace(&format!("{cell} style=\"text-align: "), &format!("{cell} class=\""))
        })
    }

    /// What stands under a page: its files and their commit, and what it does not mention.
    pub fn footer(&self, footer: &Footer, wanted: &mut Wanted) -> String {
        let commit =
            footer.commit.as_ref().map(|commit| format!("commit <code>{commit:.SHORT_COMMIT$}</code>"));
        let item = |path: &String| {
            format!("<li>{}</li>", self.source_link(&self.prompts.masked(path), path, None, footer, wanted))
        };
        let items: String = footer.files.iter().map(item).collect();
        let mut html = match (counted(footer.files.len(), "source file"), commit) {
            (_, None) if items.is_empty() => String::new(),
            (_, Some(commit)) if items.is_empty() => format!("<p>From {commit}.</p>"),
            (count, commit) => {
                let commit = commit.map(|commit| format!(" at {commit}")).unwrap_or_default();
                format!("<details><summary>From {count}{commit}</summary><ul>{items}</ul></details>")
            }
        };
        if !footer.omissions.is_empty() {
            let list: String = footer.omissions.iter().map(|omission| format!("- {omission}\n")).collect();
            let markdown = &self.prompts.masked(&list);
            let list = self
                .page(Text { file: "", markdown, explains_terms: false, doubts: Vec::new(), footer }, wanted);
            let count = footer.omissions.len();
            html +=
                &format!("<details><summary>Not mentioned on this page ({count})</summary>{list}</details>");
        }
        html
    }

    fn citation(&self, code: &str, footer: &Footer, wanted: &mut Wanted) -> Option<String> {
        let cited = self.sources.resolve(&Citation::parse(code)?).ok()?;
        Some(self.source_link(code, cited.path, Some(cited.lines), footer, wanted))
    }

    /// To the source in the site, or else in the repository.
    fn source_link(
        &self,
        text: &str,
        path: &str,
        lines: Option<Lines>,
        footer: &Footer,
        wanted: &mut Wanted,
    ) -> String {
        let (code, masked) = (format!("<code>{}</code>", HtmlEscape(text)), self.prompts.masked(path));
        let address = if self.holds_source {
            wanted.add(path, lines);
            Some(listings::address(&masked, lines))
        } else {
            let address = footer.web_address(path, lines);
            address.filter(|address| masked == path && self.prompts.masked(address) == *address)
        };
        match address {
            Some(address) => {
                format!("<a class=\"cite\" rel=\"noreferrer\" href=\"{}\">{code}</a>", HtmlEscape(&address))
            }
            None => code,
        }
    }

    fn link(&self, page: &str, destination: &str) -> String {
        match Target::of(destination) {
            Target::Web => format!("<a rel=\"noreferrer\" href=\"{}\">", HtmlEscape(destination)),
            Target::Local { file, anchor } => {
                let file = if file.is_empty() {
                    Some(page.to_owned())
                } else {
                    paths::join(paths::folder(page), &file)
                };
                match file.and_then(|file| self.files.get(file.as_str())) {
                    Some(file) => format!("<a href=\"#{}/{}\">", HtmlEscape(file), HtmlEscape(&anchor)),
                    None => "<a class=\"unlinked\">".to_owned(),
                }
            }
        }
    }

    fn diagram(&self, source: &str) -> String {
        let code = code_block(source);
        match self.drawings.get(source) {
            Some(Ok(svg)) => format!(
                "<figure><div class=\"canvas\"><img alt=\"Diagram\"{} src=\"data:image/svg+xml,{}\"></div>\
                 <details><summary>Diagram source</summary>{code}</details></figure>",
                lazy_size(svg).unwrap_or_default(),
                utf8_percent_encode(svg, UNSAFE_IN_DATA_URL)
            ),
            Some(Err(cause)) => format!(
                "<figure class=\"undrawn\"><figcaption>This diagram could not be drawn: {}.</figcaption>{code}</figure>",
                HtmlEscape(cause)
            ),
            None => code,
        }
    }
}

fn code_block(code: &str) -> String {
    format!("<pre><code>{}</code></pre>", HtmlEscape(code))
}

/// With its size known, a picture can wait until it is looked at, and moves nothing when it comes.
fn lazy_size(svg: &str) -> Option<String> {
    let (root, _) = svg.split_once('>')?;
    let size = |name: &str| root.split_once(&format!(" {name}=\""))?.1.split('"').next()?.parse::<f32>().ok();
    Some(format!(" loading=\"lazy\" width=\"{:.0}\" height=\"{:.0}\"", size("width")?, size("height")?))
}
