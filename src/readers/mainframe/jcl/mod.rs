//! JCL jobs and procedures: their steps, and the programs and data sets of each.

mod control;
mod statement;
mod steps;
mod symbols;

pub use control::{Commands, is_build_tool, is_control, is_utility};
pub use steps::{is_system_file, started_by_parameter};
pub use symbols::substitute;

use super::builder::{self, File};
use super::comments::without_padding;
use super::facts::Target;
use super::{Scanned, joined};
use crate::base::text::counted;
use crate::facts::{ComponentKind, EntryKind, EntryPoint, Place};
use statement::{Line, Listing};

pub fn scan(file: &File) -> Scanned {
    let listing = Listing::new(file.text);
    let job = listing.statements.iter().find(|statement| statement.operation == "JOB");
    let mut builder = file.builder(if job.is_some() { ComponentKind::Job } else { ComponentKind::Procedure });
    match job {
        Some(job) => {
            builder.declared.entry_points.push(EntryPoint::new(
                EntryKind::Job,
                &file.member,
                Place::at(job.lines.start),
            ));
        }
        None => {
            builder.define(Target::Procedure, &file.member);
            let named = listing.statements.iter().find(|it| it.operation == "PROC" && !it.name.is_empty());
            named.into_iter().for_each(|procedure| builder.define(Target::Procedure, &procedure.name));
        }
    }
    steps::read(&listing, &mut builder);

    let first_step = builder.declared.members.first().map_or(file.lines.end, |step| step.lines.start);
    builder.declared.doc = listing.comments.purpose(1, first_step, &file.member);
    if let [first, _, ..] = builder.declared.members.as_slice()
        && first.doc == builder.declared.doc
    {
        // There is no header, only a comment on the first of several steps.
        builder.declared.doc.clear();
    }
    let mut scanned = builder::finish([builder], &listing.comments);
    let withheld = listing.lines.iter().filter(|line| matches!(line, Line::Withheld)).count();
    if withheld > 0 {
        scanned.warnings.push(format!("{} of in-stream data withheld", counted(withheld, "line")));
    }
    scanned
}

pub fn clean(text: &str) -> String {
    let lines = Listing::new(text).lines;
    joined(lines.iter().enumerate().map(|(at, line)| match *line {
        Line::Shown(text) => text,
        Line::Comment(text) => without_padding(text),
        Line::Withheld if at > 0 && matches!(lines[at - 1], Line::Withheld) => "",
        Line::Withheld => "[in-stream data withheld]",
    }))
}
