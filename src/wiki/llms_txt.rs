//! `llms.txt`: the wiki's table of contents, in the form that llmstxt.org gives for agents.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{Event, Tag, TagEnd};

use super::briefs::{Briefing, View};
use super::markdown;
use super::site::SitePage;
use crate::base::text::prose::first_sentence;

pub const FILE: &str = "llms.txt";

const UNSAFE_IN_A_LINK: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'#').add(b'%').add(b'?');

/// Lists the pages that are written, each with its first sentence.
pub fn render(project: &str, pages: &[SitePage], briefings: &[Briefing]) -> String {
    let mut text = format!("# {}\n", one_line(project));
    let overview = pages.first().filter(|page| page.is_by_model).map(summary).filter(|it| !it.is_empty());
    text.extend(overview.map(|summary| format!("\n> {summary}\n")));
    for (heading, is_by_model) in [("Modules", true), ("Reference", false)] {
        let listed = pages.iter().filter(|page| page.is_by_model == is_by_model && page.text.is_some());
        let lines: String = listed.map(line).collect();
        if !lines.is_empty() {
            text += &format!("\n## {heading}\n\n{lines}");
        }
    }
    if !briefings.is_empty() {
        text += "\n## Briefs\n\n";
        text.extend(briefings.iter().map(|it| link(&it.title, &View::Brief.file(&it.page_file)) + "\n"));
    }
    text
}

fn link(title: &str, file: &str) -> String {
    let title = one_line(title).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    format!("- [{title}]({})", utf8_percent_encode(file, UNSAFE_IN_A_LINK))
}

fn line(page: &SitePage) -> String {
    let link = link(&page.title, &page.file);
    match summary(page) {
        summary if summary.is_empty() || !page.is_by_model => format!("{link}\n"),
        summary => format!("{link}: {summary}\n"),
    }
}

fn summary(page: &SitePage) -> String {
    let mut events = markdown::parser(page.text.as_deref().unwrap_or_default());
    events.find(|event| matches!(event, Event::Start(Tag::Paragraph)));
    let words = events.take_while(|event| *event != Event::End(TagEnd::Paragraph)).map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::SoftBreak | Event::HardBreak => " ".to_owned(),
        _ => String::new(),
    });
    one_line(first_sentence(&words.collect::<String>()))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
