//! CICS resource definitions: which program a transaction starts, and which data set a file is.

use compact_str::CompactString;

use super::builder::{self, ComponentBuilder, File, upper};
use super::comments::{Comments, sentence};
use super::facts::{BindingKind, Target};
use super::operands::options;
use super::{Scanned, without_sequence_number};
use crate::facts::{ClueKind, ComponentKind};

pub fn scan(file: &File) -> Scanned {
    let mut comments = Comments::default();
    let lines = (1..).zip(file.text.lines().map(without_sequence_number));
    for (number, line) in lines.clone().filter(|(_, line)| line.starts_with('*')) {
        comments.add(number, line);
    }
    let mut builder = file.builder(ComponentKind::Resources);
    read(lines.clone(), &mut builder);
    let first_command = lines.clone().find(|(_, line)| !line.starts_with('*') && !line.trim().is_empty());
    builder.declared.doc = comments.purpose(1, first_command.map_or(file.lines.end, |it| it.0), &file.member);
    builder::finish([builder], &comments)
}

/// Reads `DEFINE` commands, from a file of their own or from the input of a job.
pub fn read<'a>(lines: impl Iterator<Item = (u32, &'a str)>, builder: &mut ComponentBuilder) {
    let mut resource: Option<(CompactString, CompactString)> = None;
    let mut follows_define = false;
    let commands = lines.filter(|(_, line)| !line.starts_with('*'));
    for (line, (keyword, value)) in
        commands.flat_map(|(number, line)| options(line).map(move |it| (number, it)))
    {
        let keyword = upper(keyword);
        if value.is_empty()
            && matches!(keyword.as_str(), "DEFINE" | "DEF" | "ALTER" | "DELETE" | "ADD" | "LIST")
        {
            (resource, follows_define) = (None, keyword.starts_with("DEF") || keyword == "ALTER");
        } else if std::mem::take(&mut follows_define) {
            builder.mention(&upper(value));
            resource = Some((keyword, upper(value)));
        } else if let Some((kind, name)) = resource.as_ref().filter(|_| !value.is_empty()) {
            match keyword.as_str() {
                "PROGRAM" | "PROG" if kind.starts_with("TRANS") => {
                    builder.bind(BindingKind::Transaction, name, &upper(value), line);
                    builder.refer_to(Target::DefinedProgram, &upper(value), line);
                }
                "DSNAME" | "DSN" if kind == "FILE" => {
                    builder.bind(BindingKind::CicsFile, name, &upper(value), line)
                }
                "DESCRIPTION" | "DESC" => builder.clue(name, ClueKind::Descriptor, &sentence([value]), line),
                _ => {}
            }
        }
    }
}
