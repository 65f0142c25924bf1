//! The copybook that is generated from a BMS map, with one item for each screen field.

use rustc_hash::FxHashSet;

use super::{Abridgement, Omission, numbered, only};
use crate::facts::{Component, FILLER, SourceFile};
use crate::readers::mainframe::folded;

pub fn fold(file: &SourceFile, component: &Component, abridgement: &mut Abridgement) {
    // The reader gives a screen field the line of its input item, and the name without the `I`.
    let members = component.declared.members.iter().filter(|member| {
        let written = item(file.slice(only(member.lines.start))).and_then(|(name, _)| name.strip_suffix('I'));
        written == Some(member.name.as_str())
    });
    let fields: FxHashSet<_> = members.map(|member| member.name.as_str()).collect();
    if fields.is_empty() {
        return;
    }
    let is_generated = |name: &str| folded(name, |stem| fields.contains(stem)).is_some();
    let lines: Vec<_> = component.spans.iter().flat_map(|&span| numbered(file, span)).collect();
    for (at, &(number, line)) in lines.iter().enumerate() {
        let Some((name, clauses)) = item(line) else { continue };
        let is_routine = match name {
            FILLER => {
                let next = lines[at + 1..].iter().take(2).filter_map(|(_, line)| item(line));
                next.map(|(name, _)| name).find(|&name| name != FILLER).is_some_and(is_generated)
            }
            // An output item with an edited picture says how the value is shown.
            _ if name.ends_with('O') => is_generated(name) && clauses.contains(" X("),
            _ => is_generated(name) && !name.ends_with('I'),
        };
        if is_routine && clauses.ends_with('.') && !clauses.contains("VALUE") && !clauses.contains("OCCURS") {
            abridgement.leave_out(only(number), Omission::SymbolicMap);
        }
    }
}

/// The name and the clauses of a data item below level 1.
fn item(line: &str) -> Option<(&str, &str)> {
    let (level, rest) = line.trim().split_once(' ')?;
    level.parse::<u8>().ok().filter(|level| (2..50).contains(level))?;
    rest.trim_start().split_once(' ')
}
