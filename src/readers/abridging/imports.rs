//! Imports that only say where a name comes from. One that renames, or that runs code, stays.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::{Abridgement, Omission, numbered, only};
use crate::facts::{Analysis, ComponentIndex, Lines, paths};

/// The most lines of one import that are read.
const LONGEST_IMPORT: usize = 60;
/// The parts of a package's name that tell its library, and those that tell its owner.
const LIBRARY_PARTS: usize = 3;
const OWNER_PARTS: usize = 2;

pub fn drop_plain(analysis: &Analysis, index: ComponentIndex, abridgement: &mut Abridgement) {
    let (component, file) = (&analysis[index], analysis.file_of(index));
    let lines = component.spans.iter().flat_map(|&span| numbered(file, span));
    let outside: Vec<_> = lines.filter(|(number, _)| !component.declared.lines.contains(*number)).collect();
    match file.language {
        "java" | "kotlin" | "scala" | "csharp" => {
            drop_packages(&outside, paths::folder(&file.path), abridgement)
        }
        language => {
            let used = LazyCell::new(|| {
                let ties = analysis.components_in(component.file).flat_map(|it| &analysis[it].depends_on);
                ties.map(|tie| analysis[tie.target].declared.name.as_str()).collect::<FxHashSet<_>>()
            });
            for at in 0..outside.len() {
                // The prompt shows what the code uses from this code base, and nothing of a library.
                if let Some((lines, statement)) = statement_at(&outside[at..])
                    && let Some(names) = imported_names(language, &statement)
                    && !names.is_empty()
                    && names.iter().all(|name| used.contains(name))
                {
                    abridgement.leave_out(lines, Omission::Imports);
                }
            }
        }
    }
}

/// A file's own package goes too, where its `folder` says the same.
fn drop_packages(lines: &[(u32, &str)], folder: &str, abridgement: &mut Abridgement) {
    let own = lines.iter().find_map(|(_, line)| path_after(line, &["package ", "namespace "]));
    let owner = |path: &'_ str| path.split('.').take(OWNER_PARTS).map(str::to_owned).collect::<Vec<_>>();
    for &(number, line) in lines {
        if let Some(path) = path_after(line, &["import ", "using "]) {
            let is_standard = matches!(path.split('.').next(), Some("java" | "kotlin" | "scala" | "System"));
            if !is_standard && own.is_none_or(|own| owner(own) != owner(path)) {
                let names_a_type = line.trim_start().starts_with("import ");
                let package = path.rsplit_once('.').filter(|_| names_a_type).map_or(path, |it| it.0);
                let parts: Vec<_> = package.split('.').take(LIBRARY_PARTS).collect();
                abridgement.libraries.insert(parts.join("."));
            }
            abridgement.leave_out(only(number), Omission::Imports);
        } else if path_after(line, &["package "])
            .is_some_and(|path| folder.ends_with(&path.replace('.', "/")))
        {
            abridgement.leave_out(only(number), Omission::Imports);
        }
    }
}

/// The dotted path on a line that holds one of these keywords, the path and nothing else.
fn path_after<'a>(line: &'a str, keywords: &[&str]) -> Option<&'a str> {
    let rest = keywords.iter().find_map(|keyword| line.trim().strip_prefix(keyword))?;
    let path = rest.trim_end_matches(';').trim();
    let is_path = path.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '_' | '*'));
    (is_path && !path.is_empty()).then_some(path)
}

/// The import that starts on the first of these lines and ends where its brackets close.
fn statement_at(lines: &[(u32, &str)]) -> Option<(Lines, String)> {
    let &(start, first) = lines.first()?;
    if !["import ", "from ", "use "].iter().any(|keyword| first.starts_with(keyword)) {
        return None;
    }
    let mut statement = String::new();
    for (expected, &(end, line)) in (start..).zip(lines).take(LONGEST_IMPORT) {
        if end != expected {
            return None;
        }
        statement.extend([line.trim(), " "]);
        if statement.matches(['(', '{']).count() == statement.matches([')', '}']).count() {
            return Some((Lines { start, end }, statement.trim_end_matches([' ', ';']).to_owned()));
        }
    }
    None
}

fn imported_names<'a>(language: &str, statement: &'a str) -> Option<Vec<&'a str>> {
    if statement.contains([';', '#']) || statement.contains(" as ") {
        return None;
    }
    let list = match language {
        "python" => statement.strip_prefix("from ")?.split_once(" import ")?.1,
        "javascript" | "typescript" => statement.strip_prefix("import ")?.split_once(" from ")?.0,
        "rust" | "php" => statement.strip_prefix("use ")?,
        _ => return None,
    };
    let names = list.split([',', '{', '}', '(', ')']).filter_map(|path| path.rsplit([':', '\\']).next());
    Some(names.map(str::trim).filter(|name| !name.is_empty()).collect())
}
