//! Which of the briefs, rules and traces fit into one file that a browser still opens quickly.

use std::collections::HashSet;

use crate::base::text::counted;
use crate::wiki::briefs::{Briefing, View};

/// Of Markdown. With its diagrams and links, it takes ten times as much in the viewer.
const MOST_BYTES: usize = 3_000_000;

pub struct Room {
    /// The files that do not fit.
    left_out: HashSet<String>,
}

impl Room {
    pub fn among(briefings: &[Briefing]) -> Self {
        let (mut free, mut left_out) = (MOST_BYTES, HashSet::new());
        for wanted in [View::Brief, View::Rules, View::Traces] {
            for briefing in briefings {
                let Some((_, text)) = briefing.views.iter().find(|(view, _)| *view == wanted) else {
                    continue;
                };
                match free.checked_sub(text.len()) {
                    Some(rest) => free = rest,
                    None => drop(left_out.insert(wanted.file(&briefing.page_file))),
                }
            }
        }
        Self { left_out }
    }

    /// All of a file's text, or only its title.
    pub fn part_of<'a>(&self, file: &str, text: &'a str) -> &'a str {
        if self.left_out.contains(file) { text.lines().next().unwrap_or_default() } else { text }
    }

    pub fn warning(&self) -> Option<String> {
        let pages = counted(self.left_out.len(), "page");
        (!self.left_out.is_empty())
            .then(|| format!("the viewer has no room for {pages}, and links to the Markdown"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn traces_give_way_to_the_briefs_of_later_modules() {
        let text = format!("# Title\n{}", "x".repeat(MOST_BYTES * 2 / 5));
        let briefings = ["A.md", "B.md"].map(|file| Briefing {
            title: String::new(),
            depth: 1,
            page_file: file.into(),
            files: Vec::new(),
            views: vec![(View::Brief, text.clone()), (View::Traces, text.clone())],
        });
        let room = Room::among(&briefings);
        assert_eq!(room.part_of("briefs/B.md", &text).len(), text.len());
        assert_eq!(room.part_of("traces/A.md", &text), "# Title");
        assert!(room.warning().unwrap().contains("2 pages"));
    }
}
