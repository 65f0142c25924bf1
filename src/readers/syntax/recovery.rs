//! One unclosed bracket can make the parser swallow every declaration after it. Indentation still
//! shows where they start, so the damaged stretch is cut there and each piece parsed by itself.

use std::ops::Range;

const KEYWORDS: &str = "abstract async class data def enum export final fn fun func function impl int interface \
    internal mod object pub public record sealed static struct trait type typedef void";

/// The pieces of `text` to parse in place of `node`, if it ran on over other declarations.
pub fn pieces(node: tree_sitter::Node<'_>, text: &str) -> Option<Vec<Range<usize>>> {
    let bytes = node.byte_range();
    let damaged = text.get(bytes.clone())?;
    let is_balanced = |(open, close)| damaged.matches(open).count() == damaged.matches(close).count();
    if !node.is_error() && [('{', '}'), ('(', ')'), ('[', ']')].into_iter().all(is_balanced) {
        return None;
    }
    let mut starts = declaration_starts(&text[bytes.start..])
        .map(|start| bytes.start + start)
        .filter(|&start| start > bytes.start);
    let mut cuts = vec![bytes.start, starts.next().filter(|&start| start < bytes.end)?];
    while cuts.last().is_some_and(|&last| last < bytes.end) {
        cuts.push(starts.next().unwrap_or(text.len()));
    }
    Some(cuts.windows(2).map(|cut| cut[0]..cut[1]).collect())
}

/// Whether the children of this kind of node stand at the left margin like top-level ones.
pub fn holds_declarations(kind: &str) -> bool {
    ["namespace", "preproc_", "linkage", "declaration_list"].iter().any(|part| kind.contains(part))
}

/// Where the unindented declarations start, with their comments and annotations.
fn declaration_starts(text: &str) -> impl Iterator<Item = usize> {
    let (mut offset, mut lead_in, mut follows_brace) = (0, None, false);
    text.split_inclusive('\n').filter_map(move |line| {
        let start = offset;
        offset += line.len();
        if line.starts_with(['@', '/', '#', '['])
            || line.starts_with("template")
            || lead_in.is_some() && line.starts_with(" *")
        {
            lead_in.get_or_insert(start);
            return None;
        }
        let start = lead_in.take().unwrap_or(start);
        let has_keyword =
            line.split_once(' ').is_some_and(|(word, _)| KEYWORDS.split(' ').any(|it| it == word));
        let is_start = line.starts_with(char::is_alphabetic) && (has_keyword || follows_brace);
        if !line.trim().is_empty() {
            follows_brace = matches!(line.trim_end(), "}" | "};");
        }
        is_start.then_some(start)
    })
}
