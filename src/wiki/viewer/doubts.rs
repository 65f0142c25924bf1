//! Marks each sentence that the checks doubt, and says why right after it.

use std::ops::Range;

use minijinja::HtmlEscape;

pub struct Doubt {
    /// Bytes of the page's Markdown.
    pub sentence: Range<usize>,
    pub reason: String,
}

/// Those of one page whose reasons are still to give. It is asked in the order of the text.
pub struct Doubts(Vec<Doubt>);

impl Doubts {
    pub fn new(doubts: Vec<Doubt>) -> Self {
        Self(doubts)
    }

    /// The HTML of `text`, which stands at `range` of the page and may hold several sentences.
    pub fn in_text(
        &mut self,
        text: &str,
        page: &str,
        range: Range<usize>,
        mut written: impl FnMut(&str) -> String,
    ) -> String {
        let bounds = self.0.iter().flat_map(|doubt| [doubt.sentence.start, doubt.sentence.end]);
        let mut cuts: Vec<_> = bounds.filter(|&at| range.start < at && at < range.end).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let (mut html, mut start, mut rest) = (String::new(), range.start, text);
        for cut in cuts {
            // Escapes make the text shorter than its source, but both have the same words.
            let Some(source) = page.get(start..cut) else { continue };
            let (piece, after) = rest.split_at(end_of_same_words(rest, source));
            html += &self.around(written(piece), start..cut);
            (start, rest) = (cut, after);
        }
        html + &self.around(written(rest), start..range.end)
    }

    /// The HTML of what stands at `range`, marked if it is part of a doubted sentence.
    pub fn around(&mut self, html: String, range: Range<usize>) -> String {
        let overlaps = |doubt: &Doubt| doubt.sentence.start < range.end && range.start < doubt.sentence.end;
        if !self.0.iter().any(overlaps) {
            return html;
        }
        format!("<span class=\"doubted\">{html}</span>{}", self.notes_up_to(range.end))
    }

    /// The reasons for the sentences that have ended by this byte.
    pub fn notes_up_to(&mut self, end: usize) -> String {
        let ended = self.0.extract_if(.., |doubt| doubt.sentence.end <= end);
        ended
            .map(|it| {
                format!(" <small class=\"doubt\" role=\"note\">Check: {}.</small>", with_code(&it.reason))
            })
            .collect()
    }
}

/// The HTML of a finding, in which backticks stand around code.
pub fn with_code(reason: &str) -> String {
    let piece = |(position, text): (usize, &str)| match position % 2 {
        0 => HtmlEscape(text).to_string(),
        _ => format!("<code>{}</code>", HtmlEscape(text)),
    };
    reason.split('`').enumerate().map(piece).collect()
}

/// Where `text` has had as many blanks as `source`, and its last word if `source` ends in one.
fn end_of_same_words(text: &str, source: &str) -> usize {
    if text.starts_with(source) {
        return source.len();
    }
    let count = source.matches(' ').count();
    let mut blanks = text.match_indices(' ').map(|(at, _)| at);
    let end = if source.ends_with(' ') { blanks.nth(count - 1).map(|at| at + 1) } else { blanks.nth(count) };
    end.unwrap_or(text.len())
}
