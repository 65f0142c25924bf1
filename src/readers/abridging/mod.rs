//! A component's code without what tells a reader nothing. No statement is left out but those of
//! trivial getters and setters, and every line that stays keeps its number.

mod accessors;
mod doc_comments;
mod imports;
mod symbolic_map;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::mainframe;
use crate::facts::{Analysis, ComponentIndex, ComponentKind, Lines, SourceFile};

/// A kind of text that was left out or restated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Omission {
    Imports,
    Comments,
    Accessors,
    /// `@Override` and `serialVersionUID`.
    CompilerHints,
    MapMacros,
    SymbolicMap,
}

#[derive(Debug, Default)]
pub struct Abridgement {
    /// By their first line. No two overlap.
    edits: BTreeMap<u32, Edit>,
    pub omissions: BTreeSet<Omission>,
    /// The packages from outside the code base that the imports named.
    pub libraries: BTreeSet<String>,
}

#[derive(Debug)]
struct Edit {
    last_line: u32,
    /// Empty if nothing stands in the lines' place.
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberedLine<'a> {
    pub number: u32,
    /// What restates a line may itself have several.
    pub text: &'a str,
}

impl Abridgement {
    pub fn of(analysis: &Analysis, index: ComponentIndex) -> Self {
        let (component, file) = (&analysis[index], analysis.file_of(index));
        let mut abridgement = Self::default();
        match component.declared.kind {
            ComponentKind::Map if file.language == mainframe::Language::Bms.name() => {
                for (lines, text) in mainframe::restated_map(&file.text) {
                    abridgement.replace(lines, text, Omission::MapMacros);
                }
            }
            ComponentKind::Copybook => symbolic_map::fold(file, component, &mut abridgement),
            _ if file.profile().is_mainframe || file.profile().is_plain => {}
            _ => {
                imports::drop_plain(analysis, index, &mut abridgement);
                doc_comments::drop_echoes(file, component, &mut abridgement);
                accessors::drop_trivial(file, component, &mut abridgement);
                let lines = component.spans.iter().flat_map(|&span| numbered(file, span));
                for (number, _) in lines.filter(|(_, line)| file.language == "java" && is_compiler_hint(line))
                {
                    abridgement.leave_out(only(number), Omission::CompilerHints);
                }
            }
        }
        abridgement
    }

    /// The lines of `span` that stay, without the blank ones. A comment mark alone counts as blank.
    pub fn lines<'a>(&'a self, file: &'a SourceFile, span: Lines) -> impl Iterator<Item = NumberedLine<'a>> {
        let line = |(number, text): (u32, &'a str)| {
            let text = match self.edit_at(number) {
                Some((first, edit)) if first == number => &edit.text,
                Some(_) => "",
                None => text.trim_end(),
            };
            let is_empty_comment = file.profile().is_mainframe && matches!(text, "*" | "//*");
            (!text.is_empty() && !is_empty_comment).then_some(NumberedLine { number, text })
        };
        numbered(file, span).filter_map(line)
    }

    pub fn is_changed(&self, line: u32) -> bool {
        self.edit_at(line).is_some()
    }

    fn is_dropped(&self, line: u32) -> bool {
        self.edit_at(line).is_some_and(|(_, edit)| edit.text.is_empty())
    }

    fn edit_at(&self, line: u32) -> Option<(u32, &Edit)> {
        let (&first, edit) = self.edits.range(..=line).next_back()?;
        (line <= edit.last_line).then_some((first, edit))
    }

    fn leave_out(&mut self, lines: Lines, omission: Omission) {
        self.replace(lines, String::new(), omission);
    }

    fn replace(&mut self, lines: Lines, text: String, omission: Omission) {
        if !(lines.start..=lines.end).any(|line| self.is_changed(line)) {
            self.edits.insert(lines.start, Edit { last_line: lines.end, text });
            self.omissions.insert(omission);
        }
    }
}

fn is_compiler_hint(line: &str) -> bool {
    let line = line.trim();
    let serial = line.strip_prefix("private static final long serialVersionUID");
    line == "@Override" || serial.is_some_and(|rest| rest.find(';') == rest.len().checked_sub(1))
}

fn numbered(file: &SourceFile, span: Lines) -> impl Iterator<Item = (u32, &str)> {
    (span.start..).zip(file.slice(span).lines())
}

fn only(line: u32) -> Lines {
    Lines { start: line, end: line }
}
