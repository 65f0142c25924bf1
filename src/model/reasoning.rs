//! Tells a local model's reasoning from its answer.

const OPENING: &str = "<think>";
const CLOSING: &str = "</think>";

/// Drops the reasoning before the answer. A block that never closes is all reasoning. The opening
/// tag is absent where the server's template wrote it.
pub fn without_reasoning(text: &str) -> &str {
    let text = text.trim();
    if let Some(rest) = text.strip_prefix(OPENING) {
        return rest.split_once(CLOSING).map_or("", |(_, answer)| answer.trim());
    }
    let mut pieces = text.match_indices(CLOSING).map(|(at, _)| (&text[..at], &text[at + CLOSING.len()..]));
    pieces.find(|(before, after)| ends_reasoning(before, after)).map_or(text, |(_, answer)| answer.trim())
}

/// Whether a closing tag between these texts ends reasoning, and is not quoted by the answer.
fn ends_reasoning(before: &str, after: &str) -> bool {
    let opens_an_answer = |text: &str| text.starts_with(['#', '{', '[']);
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_in_code = before.matches("```").count() % 2 == 1 || line.matches('`').count() % 2 == 1;
    let ends_its_line = after.lines().next().is_none_or(|rest| rest.trim().is_empty());
    if is_in_code || before.contains(OPENING) {
        return false;
    }
    if opens_an_answer(before) {
        // Reasoning may begin with a heading too, but then the tag has a line to itself.
        return line.is_empty() && ends_its_line && opens_an_answer(after.trim_start());
    }
    ends_its_line || line.is_empty() || opens_an_answer(after.trim_start())
}
