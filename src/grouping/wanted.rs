//! A list of the modules that a person wants, as typed or pasted.
//!
//! A line is `Name: note = example, example`, and only the name is needed. Tabs may stand for the
//! colon and the equals sign, as they do in cells copied from a spreadsheet. Indenting nests.

use anyhow::{Context, Result, ensure};

use super::{ModulePath, Pattern};
use crate::facts::{Analysis, ComponentIndex};

#[derive(Clone, Debug)]
pub struct Wanted {
    pub path: ModulePath,
    pub note: String,
    pub examples: Vec<ComponentIndex>,
    /// The examples that have a wildcard or end in a slash.
    pub patterns: Vec<Pattern>,
}

/// Parents before their children. One line alone may list several names, with commas between them.
pub fn wanted(analysis: &Analysis, text: &str) -> Result<Vec<Wanted>> {
    let mut lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    if let [only] = lines[..]
        && !only.contains([':', '=', '\t'])
    {
        lines = only.split([',', ';']).map(str::trim).filter(|name| !name.is_empty()).collect();
    }
    let (mut found, mut above) = (Vec::<Wanted>::new(), Vec::<(usize, ModulePath)>::new());
    for line in lines {
        let indent = line.len() - line.trim_start().len();
        above.retain(|(outer, _)| *outer < indent);
        let (name, note, examples) = cells(without_bullet(line.trim()));
        ensure!(!name.is_empty(), "\"{}\" has no name. Start the line with one", line.trim());
        let path = above.last().map_or_else(ModulePath::root, |(_, parent)| parent.clone()).child(name);
        ensure!(found.iter().all(|other| other.path != path), "\"{path}\" is listed twice");
        let mut module =
            Wanted { path: path.clone(), note: note.to_owned(), examples: Vec::new(), patterns: Vec::new() };
        for example in split_patterns(examples) {
            if example.contains(['*', '?', '[', '{']) || example.ends_with('/') {
                module.patterns.push(Pattern::new(example)?);
            } else {
                module.examples.extend(named(analysis, example).with_context(|| format!("in {name}"))?);
            }
        }
        let is_taken =
            |other: &&Wanted| other.examples.iter().any(|example| module.examples.contains(example));
        if let Some(other) = found.iter().find(is_taken) {
            anyhow::bail!("\"{}\" and \"{path}\" have the same example. Keep it in one", other.path);
        }
        above.push((indent, path));
        found.push(module);
    }
    ensure!(!found.is_empty(), "name at least one module");
    Ok(found)
}

/// The items of a list with commas or line breaks between them. `{a,b}` stays whole.
pub fn split_patterns(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let ends_item = move |c: char| {
        depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        c == '\n' || (matches!(c, ',' | ';' | '\t') && depth == 0)
    };
    text.split(ends_item).map(str::trim).filter(|item| !item.is_empty())
}

fn without_bullet(line: &str) -> &str {
    let Some((first, rest)) = line.split_once(' ') else { return line };
    let is_number = first.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
    if is_number || ["-", "*", "+", "•"].contains(&first) { rest.trim_start() } else { line }
}

fn cells(line: &str) -> (&str, &str, &str) {
    let (name, note, examples) = match line.split_once('\t') {
        Some((name, rest)) => {
            rest.split_once('\t').map_or((name, rest, ""), |(note, examples)| (name, note, examples))
        }
        None => {
            let (described, examples) = line.rsplit_once('=').unwrap_or((line, ""));
            let (name, note) = described.split_once(':').unwrap_or((described, ""));
            (name, note, examples)
        }
    };
    (name.trim(), note.trim(), examples)
}

/// The components with this id, path, name or file name.
fn named(analysis: &Analysis, example: &str) -> Result<Vec<ComponentIndex>> {
    if let Some(component) = example.contains("::").then(|| analysis.resolve(&example.into())).flatten() {
        return Ok(vec![component]);
    }
    let pattern =
        Pattern::new(&if example.contains('/') { format!("**/{example}") } else { example.to_owned() })?;
    let found: Vec<_> =
        analysis.indices().filter(|&component| pattern.matches(analysis, component)).collect();
    ensure!(!found.is_empty(), "no component or file is called \"{example}\". End a folder with a slash");
    Ok(found)
}
