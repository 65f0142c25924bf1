//! A comparison as a list of names, a table or a unified diff.

use std::fmt::Write;

use rayon::prelude::*;
use serde::Serialize;

use super::{Block, blocks};
use crate::base::text::{counted, printable};
use crate::prompt::{Comparison, Pages, PromptChange, PromptId, Prompts};

/// The unchanged lines shown on each side of a change.
const CONTEXT: usize = 3;

/// The prompts with only minor changes come last.
pub struct Report {
    pub(super) entries: Vec<Entry>,
    total: usize,
    token_delta: i64,
}

/// One prompt that differs, under its name on each side that has it.
pub(super) struct Entry {
    old: Option<String>,
    new: Option<String>,
    pub is_minor: bool,
    pub token_delta: i64,
    pub blocks: Vec<Block>,
}

/// A renamed prompt is removed under one name and added under the other, and `renamed` links the two.
#[derive(Default, Serialize)]
pub struct Names<'a> {
    changed: Vec<&'a str>,
    added: Vec<&'a str>,
    removed: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    renamed: Vec<Renamed<'a>>,
    /// Those of `changed` in which only links or line numbers differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    minor: Vec<&'a str>,
}

#[derive(Serialize)]
struct Renamed<'a> {
    from: &'a str,
    to: &'a str,
}

impl Report {
    /// Without `lines`, no prompt is built, and only `names`, `stat` and `summary` have anything to say.
    pub fn new(old: &Prompts, new: &Prompts, comparison: &Comparison, lines: bool) -> Self {
        let text = |prompts: &Prompts, id: &Option<PromptId>| {
            let prompt =
                id.as_ref().filter(|_| lines).and_then(|id| prompts.build_with_pages(id, &Pages::new()));
            prompt.map(|prompt| prompt.text()).unwrap_or_default()
        };
        let entry = |change: &PromptChange| Entry {
            old: change.old.as_ref().map(|id| old.name(id)),
            new: change.new.as_ref().map(|id| new.name(id)),
            is_minor: change.is_minor,
            token_delta: change.token_delta,
            blocks: blocks(&text(old, &change.old), &text(new, &change.new), CONTEXT),
        };
        let entries = comparison.by_weight().into_par_iter().map(entry).collect();
        Self { entries, total: comparison.total, token_delta: comparison.token_delta }
    }

    pub fn names(&self) -> Names<'_> {
        let mut names = Names::default();
        for entry in &self.entries {
            let (old, new) = (entry.old.as_deref(), entry.new.as_deref());
            if old == new {
                names.changed.extend(new);
                names.minor.extend(new.filter(|_| entry.is_minor));
            } else {
                names.added.extend(new);
                names.removed.extend(old);
                names.renamed.extend(old.zip(new).map(|(from, to)| Renamed { from, to }));
            }
        }
        names
    }

    /// "3 of 14 prompts changed, 1 removed, +212 tokens".
    pub fn summary(&self) -> String {
        let total = counted(self.total, "prompt");
        if self.entries.is_empty() {
            return format!("No difference in {total}");
        }
        let removed = self.entries.iter().filter(|entry| entry.new.is_none()).count();
        let changed = self.entries.len() - removed;
        let removed = if removed > 0 { format!(", {removed} removed") } else { String::new() };
        let minor = match self.entries.iter().filter(|entry| entry.is_minor).count() {
            0 => String::new(),
            minor => format!(" ({minor} only in links or line numbers)"),
        };
        format!("{changed} of {total} changed{minor}{removed}, {}", signed_tokens(self.token_delta))
    }

    /// One line for each prompt, and the summary.
    pub fn stat(&self) -> String {
        let line = |entry: &Entry| {
            format!("{:<8}{:>+8}  {}\n", entry.status(), entry.token_delta, printable(&entry.title()))
        };
        self.entries.iter().map(line).collect::<String>() + &self.summary() + "\n"
    }

    pub fn unified(&self) -> String {
        let side = |side, name: &Option<String>| {
            name.as_ref().map_or("/dev/null".into(), |it| format!("{side}/{it}"))
        };
        self.entries.iter().map(|it| unified(&side("a", &it.old), &side("b", &it.new), &it.blocks)).collect()
    }
}

impl Entry {
    pub fn status(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "added",
            (_, None) => "removed",
            (old, new) if old == new => "changed",
            _ => "renamed",
        }
    }

    pub fn title(&self) -> String {
        match (&self.old, &self.new) {
            (Some(old), Some(new)) if old != new => format!("{old} → {new}"),
            (_, Some(new)) if self.is_minor => format!("{new} (only links or line numbers)"),
            (old, new) => new.clone().or_else(|| old.clone()).unwrap_or_default(),
        }
    }
}

/// "+212 tokens", "-1 token".
pub(super) fn signed_tokens(delta: i64) -> String {
    format!("{}{}", if delta < 0 { '-' } else { '+' }, counted(delta.unsigned_abs() as usize, "token"))
}

/// `blocks` in the unified format of `diff -u`.
pub fn unified(old_name: &str, new_name: &str, blocks: &[Block]) -> String {
    let mut text = format!("--- {old_name}\n+++ {new_name}\n");
    let (mut old_line, mut new_line) = (0, 0);
    for run in blocks.split_inclusive(|block| matches!(block, Block::Folded(_))) {
        let (mut lines, mut folded) = (Vec::new(), 0);
        for block in run {
            match block {
                Block::Same(same) => lines.extend(same.iter().map(|line| (' ', line))),
                Block::Folded(count) => folded = *count,
                Block::Changed { old, new } => {
                    lines.extend(old.iter().map(|line| ('-', &line.text)));
                    lines.extend(new.iter().map(|line| ('+', &line.text)));
                }
            }
        }
        let [old, new] = ['+', '-'].map(|other| lines.iter().filter(|(sign, _)| *sign != other).count());
        if !lines.is_empty() {
            let _ = writeln!(text, "@@ -{},{old} +{},{new} @@", old_line + old.min(1), new_line + new.min(1));
            text.extend(lines.iter().map(|(sign, line)| format!("{sign}{line}\n")));
        }
        (old_line, new_line) = (old_line + old + folded, new_line + new + folded);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hunks_are_numbered_as_diff_numbers_them() {
        let found = blocks("a\nb\nc\nd\ne\nf\ng\nh\n", "x\na\nb\nc\nd\ne\nf\nh\n", 1);
        assert_eq!(
            unified("1", "2", &found),
            "--- 1\n+++ 2\n@@ -1,1 +1,2 @@\n+x\n a\n@@ -6,3 +7,2 @@\n f\n-g\n h\n"
        );
    }
}
