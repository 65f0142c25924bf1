//! The Markdown that pages are written in, and the turning of a model's reply into a page.

use std::collections::HashSet;
use std::ops::Range;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::mermaid;
use crate::base::text::printable;

pub fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS)
}

/// A reply as a file: out of its fence, free of control characters and of anything that could run,
/// and with its diagrams repaired.
pub fn page_from(reply: &str) -> String {
    let mut page = printable(unfenced(reply.replace("\r\n", "\n").trim())).into_owned() + "\n";
    for (range, _) in diagrams(&page).into_iter().rev() {
        let repaired = mermaid::repair(&page[range.clone()]);
        page.replace_range(range, &repaired);
    }
    without_markup(page)
}

pub fn is_line_break(tag: &str) -> bool {
    ["<br>", "<br/>", "<br />"].contains(&tag)
}

/// `page` with its raw HTML, and its links to scripts, turned into text. Many tools that publish
/// Markdown would pass them on to the browser. Escaping some can uncover more, so it is repeated.
fn without_markup(mut page: String) -> String {
    loop {
        let openings = markup_openings(&page);
        if openings.is_empty() {
            return page;
        }
        let mut escaped = String::with_capacity(page.len());
        for (at, c) in page.char_indices() {
            match c {
                '<' if openings.contains(&at) => escaped.push_str("&lt;"),
                '[' if openings.contains(&at) => escaped.push_str("&#91;"),
                _ => escaped.push(c),
            }
        }
        page = escaped;
    }
}

/// Where each `<` of raw HTML stands, and the first bracket of each link to a script.
fn markup_openings(page: &str) -> HashSet<usize> {
    let mut openings = HashSet::new();
    for (event, range) in parser(page).into_offset_iter() {
        let (start, source) = (range.start, &page[range]);
        match event {
            Event::InlineHtml(tag) if is_line_break(&tag) => {}
            Event::Html(_) | Event::InlineHtml(_) => {
                openings.extend(source.match_indices('<').map(|(at, _)| start + at));
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                if is_script(&dest_url) =>
            {
                openings.extend(source.find(['[', '<']).map(|at| start + at));
            }
            _ => {}
        }
    }
    openings
}

/// Browsers ignore white space in a scheme.
fn is_script(link: &str) -> bool {
    let link: String = link.chars().filter(|&c| c > ' ').flat_map(char::to_lowercase).collect();
    ["javascript:", "vbscript:", "data:"].iter().any(|scheme| link.starts_with(scheme))
}

/// Models often wrap the whole page in a `markdown` fence.
fn unfenced(reply: &str) -> &str {
    let inside = reply.split_once('\n').and_then(|(opening, rest)| {
        let fence = opening.trim_end().strip_suffix("markdown").or(opening.trim_end().strip_suffix("md"))?;
        (fence.len() >= 3 && fence.bytes().all(|byte| byte == b'`')).then(|| rest.strip_suffix(fence))?
    });
    inside.map_or(reply, str::trim)
}

pub fn is_diagram(kind: &CodeBlockKind<'_>) -> bool {
    matches!(kind, CodeBlockKind::Fenced(language) if language.trim().eq_ignore_ascii_case("mermaid"))
}

/// Each Mermaid block: where it stands, fences included, and its source.
pub fn diagrams(page: &str) -> Vec<(Range<usize>, String)> {
    let mut diagrams = Vec::new();
    let mut events = parser(page).into_offset_iter();
    while let Some((event, range)) = events.next() {
        if matches!(event, Event::Start(Tag::CodeBlock(kind)) if is_diagram(&kind)) {
            diagrams
                .push((range, text_until(&mut events.by_ref().map(|(event, _)| event), TagEnd::CodeBlock)));
        }
    }
    diagrams
}

/// Takes the events up to `end`, and gives their text.
pub fn text_until<'a>(events: &mut impl Iterator<Item = Event<'a>>, end: TagEnd) -> String {
    let mut text = String::new();
    for event in events.take_while(|event| *event != Event::End(end)) {
        if let Event::Text(piece) | Event::Code(piece) = event {
            text += &piece;
        }
    }
    text
}

/// The anchor of each heading in order, as GitHub makes them.
pub fn anchors(page: &str) -> Vec<String> {
    let (mut anchors, mut taken) = (Vec::new(), HashSet::new());
    let mut events = parser(page);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::Heading { level, .. }) = event {
            let title = text_until(&mut events, TagEnd::Heading(level)).to_lowercase().replace(' ', "-");
            let stem: String =
                title.chars().filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_')).collect();
            let mut candidates = [stem.clone()].into_iter().chain((1..).map(|n| format!("{stem}-{n}")));
            anchors.extend(candidates.find(|anchor| taken.insert(anchor.clone())));
        }
    }
    anchors
}

/// Where a link leads.
#[derive(Debug, PartialEq, Eq)]
pub enum Target {
    Web,
    /// `file` is empty for the same page, and `anchor` for its top.
    Local {
        file: String,
        anchor: String,
    },
}

impl Target {
    pub fn of(link: &str) -> Self {
        if ["http://", "https://", "mailto:"]
            .iter()
            .any(|scheme| link.to_ascii_lowercase().starts_with(scheme))
        {
            return Self::Web;
        }
        let link = percent_decode_str(link).decode_utf8_lossy();
        let (file, anchor) = link.split_once('#').unwrap_or((link.as_ref(), ""));
        Self::Local { file: file.trim_start_matches("./").to_owned(), anchor: anchor.to_lowercase() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_leaves_its_fence_and_only_its_diagrams_are_repaired() {
        let reply = "```markdown\r\n# A\x1b[2J\n\n```mermaid\ngraph TD\nA[f(x)]\n```\n\nB[f(x)]\n```";
        assert_eq!(page_from(reply), "# A␛[2J\n\n```mermaid\ngraph TD\nA[\"f(x)\"]\n```\n\nB[f(x)]\n");
    }

    #[test]
    fn html_and_script_links_become_text_but_code_stays() {
        let cases = [
            ("<script>\nrun()\n</script>", "&lt;script>\nrun()\n&lt;/script>"),
            ("A List<String><br>`<b>`", "A List&lt;String><br>`<b>`"),
            ("<div>\n~~~\n\n~~~\n<img src=x>\n~~~", "&lt;div>\n~~~\n\n~~~\n&lt;img src=x>\n~~~"),
            (
                "[a](JavaScript:run) <javascript:run> [b](b.md)",
                "&#91;a](JavaScript:run) &lt;javascript:run> [b](b.md)",
            ),
            ("```html\n<script>\n```", "```html\n<script>\n```"),
        ];
        for (reply, page) in cases {
            assert_eq!(page_from(reply).trim_end(), page);
        }
    }

    #[test]
    fn anchors_and_links_agree() {
        assert_eq!(anchors("# Café & `Bar`\n## Use\n## Use"), ["café--bar", "use", "use-1"]);
        let target = Target::Local { file: "My Page.md".into(), anchor: "café".into() };
        assert_eq!(Target::of("./My%20Page.md#Caf%C3%A9"), target);
    }
}
