//! Styled lines measured in terminal cells. All text reaches the screen through [`draw`].

use std::borrow::Cow;
use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::base::text::printable;

type Glyph<'a> = (Cow<'a, str>, Style);

/// Whether each byte is one cell, as in most lines. That spares the Unicode tables.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

fn graphemes(text: &str) -> impl Iterator<Item = &str> {
    let (plain, other) = if is_plain(text) { (text, "") } else { ("", text) };
    (0..plain.len()).map(|at| &plain[at..=at]).chain(other.graphemes(true))
}

/// The line as it is shown, if that takes no measuring and no cut.
fn whole(line: &Line, width: usize) -> Option<Line<'static>> {
    let length: usize = line.spans.iter().map(|span| span.content.len()).sum();
    (length <= width && line.spans.iter().all(|span| is_plain(&span.content))).then(|| {
        let shown = |span: &Span| Span::styled(span.content.to_string(), line.style.patch(span.style));
        Line::from_iter(line.spans.iter().map(shown)).style(line.style)
    })
}

/// The line's graphemes as they will be shown: control characters visible, and tabs as spaces.
fn glyphs<'a>(line: &'a Line) -> impl Iterator<Item = Glyph<'a>> {
    line.spans.iter().flat_map(|span| {
        let style = line.style.patch(span.style);
        graphemes(&span.content).flat_map(move |glyph| {
            let (shown, times) = match glyph.as_bytes() {
                [b' '..=b'~'] => (glyph.into(), 1),
                b"\t" => (" ".into(), 4),
                b"\n" | b"\r\n" => (" ".into(), 1),
                _ => (printable(glyph), 1),
            };
            std::iter::repeat_n((shown, style), times)
        })
    })
}

/// A glyph of one byte is printable ASCII.
fn cells(glyph: &str) -> usize {
    if glyph.len() == 1 { 1 } else { glyph.width() }
}

fn joined<'a>(glyphs: impl IntoIterator<Item = Glyph<'a>>, style: Style) -> Line<'static> {
    let mut spans: Vec<Span> = Vec::new();
    for (glyph, style) in glyphs {
        match spans.last_mut().filter(|span| span.style == style) {
            Some(span) => span.content.to_mut().push_str(&glyph),
            None => spans.push(Span::styled(glyph.to_string(), style)),
        }
    }
    Line::from(spans).style(style)
}

/// The line, cut with an ellipsis if it is wider than `width`.
pub fn fit(line: &Line, width: usize) -> Line<'static> {
    if let Some(line) = whole(line, width) {
        return line;
    }
    let mut kept: Vec<Glyph> = Vec::new();
    let mut used = 0;
    for glyph in glyphs(line) {
        if used + cells(&glyph.0) > width {
            while used >= width
                && let Some((dropped, _)) = kept.pop()
            {
                used -= cells(&dropped);
            }
            kept.extend((width > 0).then(|| ("…".into(), glyph.1)));
            break;
        }
        used += cells(&glyph.0);
        kept.push(glyph);
    }
    joined(kept, line.style)
}

/// A name that is cut in the middle if it is wider than `width`, since names often differ at the end.
pub fn shortened(name: &str, width: usize) -> String {
    if name.width() <= width {
        return name.to_owned();
    }
    let start = fit(&Line::from(name), width.div_ceil(2)).to_string();
    let mut room = width.saturating_sub(start.width());
    let fits = |glyph: &&str| room.checked_sub(glyph.width()).map(|left| room = left).is_some();
    let end: usize = name.graphemes(true).rev().take_while(fits).map(str::len).sum();
    start + &name[name.len() - end..]
}

/// The line, cut or padded to exactly `width`.
pub fn pad(line: &Line, width: usize) -> Line<'static> {
    let mut line = fit(line, width);
    line.push_span(" ".repeat(width.saturating_sub(line.width())));
    line
}

/// `left` and `right` at the two ends of `width`. `left` gives way.
pub fn spread(left: &Line, right: &Line, width: usize) -> Line<'static> {
    let right = fit(right, width);
    let mut line = pad(left, width.saturating_sub(right.width()));
    line.extend(right.spans);
    line
}

/// Draws one line at the top of `area`, over a band in the line's own style.
pub fn draw(buffer: &mut Buffer, area: Rect, line: &Line) {
    let area = Rect { height: area.height.min(1), ..area }.intersection(buffer.area);
    if !area.is_empty() {
        buffer.set_style(area, line.style);
        buffer.set_line(area.x, area.y, &fit(line, area.width.into()), area.width);
    }
}

pub fn draw_all<'a>(buffer: &mut Buffer, area: Rect, lines: impl IntoIterator<Item = Line<'a>>) {
    for (row, line) in area.rows().zip(lines) {
        draw(buffer, row, &line);
    }
}

pub fn draw_wrapped(buffer: &mut Buffer, area: Rect, lines: &[Line]) {
    draw_all(buffer, area, lines.iter().flat_map(|line| wrap(line, area.width.into())));
}

/// Breaks a line at spaces where it can. Continuations keep the line's indent, and hang under a bullet.
pub fn wrap(line: &Line, width: usize) -> Vec<Line<'static>> {
    if let Some(line) = whole(line, width) {
        return vec![line];
    }
    let glyphs: Vec<Glyph> = glyphs(line).collect();
    let spaces = glyphs.iter().take_while(|(glyph, _)| glyph == " ").count();
    let is_bullet = matches!(&glyphs[spaces..], [(dash, _), (space, _), ..] if dash == "-" && space == " ");
    let indent = (spaces + 2 * usize::from(is_bullet)).min(width / 4);
    let mut lines = Vec::new();
    let mut rest = &glyphs[..];
    while !rest.is_empty() || lines.is_empty() {
        let margin = if lines.is_empty() { 0 } else { indent };
        let mut used = margin;
        let fits = |(glyph, _): &&Glyph| {
            used += cells(glyph);
            used <= width
        };
        let mut end = rest.iter().take_while(fits).count().max(1).min(rest.len());
        if rest.get(end).is_some_and(|(next, _)| next != " ") {
            let space = rest[..end].iter().rposition(|(glyph, _)| glyph == " ");
            end = space.filter(|space| *space > end / 3).map_or(end, |space| space + 1);
        }
        let margin = std::iter::repeat_n((" ".into(), line.style), margin);
        lines.push(joined(margin.chain(rest[..end].iter().cloned()), line.style));
        rest = &rest[end..];
        rest = &rest[rest.iter().take_while(|(glyph, _)| glyph == " ").count()..];
    }
    lines
}

/// `text` with `mark` on these byte ranges, which are in order.
pub fn marked(text: &str, ranges: &[Range<usize>], mark: Style) -> Line<'static> {
    let mut spans = Vec::new();
    let mut done = 0;
    for range in ranges {
        if let (Some(before), Some(inside)) = (text.get(done..range.start), text.get(range.clone())) {
            spans.extend([Span::raw(before.to_owned()), Span::styled(inside.to_owned(), mark)]);
            done = range.end;
        }
    }
    spans.push(Span::raw(text[done..].to_owned()));
    Line::from(spans)
}

/// Where `needle` occurs in `text`, ignoring ASCII case.
pub fn occurrences(text: &str, needle: &str) -> Vec<Range<usize>> {
    if needle.is_empty() {
        return Vec::new();
    }
    let (text, needle) = (text.to_ascii_lowercase(), needle.to_ascii_lowercase());
    text.match_indices(&needle).map(|(start, found)| start..start + found.len()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str, width: usize) -> Vec<String> {
        wrap(&Line::from(text), width).iter().map(|line| line.to_string().trim_end().to_owned()).collect()
    }

    #[test]
    fn wide_characters_are_cut_by_cells() {
        assert_eq!(pad(&Line::from("顧客番号"), 6).to_string(), "顧客… ");
        assert_eq!(fit(&Line::from("cafe\u{301}"), 4).to_string(), "cafe\u{301}");
        assert_eq!(fit(&Line::from("abc"), 0).to_string(), "");
    }

    #[test]
    fn wrapping_prefers_spaces_and_keeps_the_indent() {
        assert_eq!(wrapped("  the reserve of a claim", 14), ["  the reserve", "  of a claim"]);
        assert_eq!(wrapped("顧客番号です", 5), ["顧客", "番号", "です"]);
        assert_eq!(wrapped("- one two", 8), ["- one", "  two"]);
        assert_eq!(wrapped("", 5), [""]);
        assert_eq!(wrapped("ab", 0), ["a", "b"]);
    }

    #[test]
    fn escape_codes_are_shown_as_text() {
        assert_eq!(wrapped("\x1b[31mred\tx", 40), ["␛[31mred    x"]);
    }
}
