//! A page's Markdown as HTML that holds no markup but ours.

use std::collections::HashSet;

use minijinja::HtmlEscape;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{Event, Tag, TagEnd, TextMergeStream, html};

use super::terms::Terms;
use crate::wiki::markdown::{self, Target};
use crate::wiki::mermaid::Drawings;
use crate::wiki::site::SitePage;

/// What would end a data URL, or the attribute that holds it, or be read as markup.
const UNSAFE_IN_DATA_URL: &AsciiSet =
    &CONTROLS.add(b'%').add(b'#').add(b'?').add(b'"').add(b'\'').add(b'&').add(b'<').add(b'>');

pub struct Renderer<'a> {
    pub files: HashSet<&'a str>,
    pub drawings: &'a Drawings,
    pub terms: &'a Terms<'a>,
}

impl Renderer<'_> {
    pub fn page(&self, page: &SitePage, text: &str) -> String {
        let mut anchors = markdown::anchors(text).into_iter();
        let mut marker = self.terms.marker();
        let mut safe = Vec::new();
        let mut events = TextMergeStream::new(markdown::parser(text));
        let ours = |html: String| Event::InlineHtml(html.into());
        while let Some(event) = events.next() {
            safe.push(match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let code = markdown::text_until(&mut events, TagEnd::CodeBlock);
                    ours(if markdown::is_diagram(&kind) { self.diagram(&code) } else { code_block(&code) })
                }
                Event::Start(Tag::Heading { level, .. }) => ours(format!(
                    "<{level} data-anchor=\"{}\">",
                    HtmlEscape(&anchors.next().unwrap_or_default())
                )),
                Event::Start(Tag::Link { dest_url, .. }) => ours(self.link(&page.file, &dest_url)),
                // Showing an image would be a request; its description stands in for it.
                Event::Start(Tag::Image { .. }) => Event::Start(Tag::Emphasis),
                Event::End(TagEnd::Image) => Event::End(TagEnd::Emphasis),
                Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
                Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
                Event::InlineHtml(tag) if markdown::is_line_break(&tag) => Event::HardBreak,
                Event::Html(markup) | Event::InlineHtml(markup) => Event::Text(markup),
                Event::Text(text) if page.is_by_model => ours(marker.prose(&text)),
                Event::Code(code) if page.is_by_model => ours(format!("<code>{}</code>", marker.code(&code))),
                event => event,
            });
        }
        let mut page = String::new();
        html::push_html(&mut page, safe.into_iter());
        // The policy forbids style attributes. Text cannot match, since its `<` is escaped.
        ["<th", "<td"].iter().fold(page, |page, cell| {
            page.replace(&format!("{cell} style=\"text-align: "), &format!("{cell} class=\""))
        })
    }

    fn link(&self, page: &str, destination: &str) -> String {
        match Target::of(destination) {
            Target::Web => format!("<a rel=\"noreferrer\" href=\"{}\">", HtmlEscape(destination)),
            Target::Local { file, anchor } => {
                match self.files.get(if file.is_empty() { page } else { &file }) {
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
                "<figure><div class=\"canvas\"><img alt=\"Diagram\" src=\"data:image/svg+xml,{}\"></div>\
                 <details><summary>Diagram source</summary>{code}</details></figure>",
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
