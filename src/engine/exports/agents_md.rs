//! A short section of `AGENTS.md`, between two marks. The rest of the file is the user's.

use std::path::Path;
use std::{fs, io};

use anyhow::Result;

use super::{Exported, outline};
use crate::base::files::{Boundary, FileError, resolved, write_atomic};
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::engine::agents::lookup::masked;

const START: &str = "<!-- codebrief:start -->";
const END: &str = "<!-- codebrief:end -->";
/// An agent reads the file in every conversation, so it stays short.
const MOST_MODULES: usize = 20;
const MOST_TERMS: usize = 20;

pub fn export(workspace: &Workspace, folder: &Path) -> Result<Exported> {
    let path = folder.join("AGENTS.md");
    Boundary::around(&workspace.analysis().root).check_links(&path)?;
    let old = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| FileError::io(&path, "read", &error))?,
    };
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let section = format!("{START}\n{}{END}", masked(workspace, &section(workspace))).replace('\n', line_end);
    let marks = |mark| old.match_indices(mark).map(|(at, _)| at).collect::<Vec<_>>();
    let new = match (&marks(START)[..], &marks(END)[..]) {
        ([], []) if old.trim().is_empty() => format!("{section}{line_end}"),
        ([], []) => format!("{}{line_end}{line_end}{section}{line_end}", old.trim_end_matches(['\r', '\n'])),
        (&[start], &[end]) if start < end => format!("{}{section}{}", &old[..start], &old[end + END.len()..]),
        _ => {
            let fix = format!("Leave one {START} with one {END} after it, or neither.");
            return Err(FileError::new(&path, "the marks around codebrief's section are damaged", fix).into());
        }
    };
    // The file is often a link to CLAUDE.md, and must stay one.
    write_atomic(&resolved(&path), new)?;
    Ok(Exported { files: vec![path], ..Exported::default() })
}

fn section(workspace: &Workspace) -> String {
    let mut text = "## How this code is organised\n\n\
        `codebrief export --to agents-md` writes this section and replaces any edit to it.\n\n"
        .to_owned();
    let modules = outline::modules(workspace);
    let up_to = |depth| modules.iter().filter(move |module| module.path.depth() <= depth);
    let deepest = modules.iter().map(|module| module.path.depth()).max().unwrap_or(1);
    let depth = (2..=deepest).take_while(|&depth| up_to(depth).count() <= MOST_MODULES).last().unwrap_or(1);
    for module in up_to(depth).take(MOST_MODULES) {
        let (indent, name) = ("  ".repeat(module.path.depth() - 1), outline::one_line(module.path.name()));
        text += &format!("{indent}- **{name}**: {}\n", outline::purpose(workspace, module));
    }
    text += &left_out(modules.len() - up_to(depth).count().min(MOST_MODULES), "module", "group");
    let terms = outline::reviewed_terms(workspace);
    if !terms.is_empty() {
        text += "\nUse the team's names for these terms:\n\n";
        text.extend(terms.iter().take(MOST_TERMS).map(|entry| format!("- {}\n", outline::term(entry))));
        text += &left_out(terms.len().saturating_sub(MOST_TERMS), "reviewed term", "glossary");
    }
    text + "\n`codebrief explain NAME --in .` says what an identifier means. \
        `codebrief mcp` serves the modules and the glossary as MCP tools.\n"
}

fn left_out(count: usize, noun: &str, command: &str) -> String {
    match count {
        0 => String::new(),
        _ => format!("- Not listed here: {}. `codebrief {command}` prints all.\n", counted(count, noun)),
    }
}
