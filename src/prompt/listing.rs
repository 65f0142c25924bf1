//! A prompt's own code: one listing for each file, headed by what the analysis knows of it.

use serde::Serialize;

use super::excerpt::Excerpt;
use super::outline::Outline;
use crate::facts::{Analysis, DataAccess, DependencyKind, Lines};

/// The most names in one list of facts.
const MAX_NAMES: usize = 30;

#[derive(Serialize)]
pub struct Listing<'a> {
    path: &'a str,
    language: &'static str,
    components: Vec<Facts<'a>>,
    code: String,
}

#[derive(Serialize)]
struct Facts<'a> {
    id: &'a str,
    kind: &'static str,
    /// "lines 1-400", for a component that was cut.
    portion: Option<String>,
    entry_point: Option<&'a str>,
    used_outside: bool,
    reads: Vec<&'a str>,
    writes: Vec<&'a str>,
    may_call: Vec<&'a str>,
    absent: Vec<&'a str>,
}

pub fn listings<'a>(analysis: &'a Analysis, outline: &Outline) -> Vec<Listing<'a>> {
    let same_file = |a: &Excerpt, b: &Excerpt| analysis[a.component].file == analysis[b.component].file;
    let listing = |excerpts: &[Excerpt]| {
        let file = analysis.file_of(excerpts[0].component);
        Listing {
            path: &file.path,
            language: file.language,
            components: excerpts.iter().map(|&excerpt| facts(analysis, excerpt, outline)).collect(),
            code: code(analysis, excerpts),
        }
    };
    outline.excerpts.chunk_by(same_file).map(listing).collect()
}

/// The text of one file's excerpts, without trailing spaces and runs of blank lines. A gap is marked
/// unless it is only the licence, and without line numbers, which other modules' code would move.
fn code(analysis: &Analysis, excerpts: &[Excerpt]) -> String {
    let index = analysis[excerpts[0].component].file;
    let is_code = |line: u32| {
        let mut spans = analysis.components_in(index).flat_map(|component| &analysis[component].spans);
        spans.any(|span| (span.start..=span.end).contains(&line))
    };
    let mut spans: Vec<_> = excerpts.iter().flat_map(|excerpt| excerpt.spans(analysis)).collect();
    spans.sort_unstable();
    let mut code = String::new();
    let mut next = None;
    for span in spans {
        if next.is_some_and(|next| next < span.start && (is_code(next) || is_code(span.start - 1))) {
            code.push_str("[other code of this file is not shown here]\n");
        }
        let unseen = Lines { start: span.start.max(next.unwrap_or_default()), ..span };
        for line in analysis[index].slice(unseen).lines().map(str::trim_end) {
            if !line.is_empty() || !code.ends_with("\n\n") {
                code.push_str(line);
                code.push('\n');
            }
        }
        next = next.max(Some(span.end + 1));
    }
    code
}

fn facts<'a>(analysis: &'a Analysis, excerpt: Excerpt, outline: &Outline) -> Facts<'a> {
    let component = &analysis[excerpt.component];
    let stores = |is_wanted: fn(&&DataAccess) -> bool| {
        names(component.data_access.iter().filter(is_wanted).map(|access| access.store.as_str()))
    };
    let inferred = component.depends_on.iter().filter(|dependency| {
        dependency.inferred
            && dependency.kind == DependencyKind::Calls
            && outline.withheld.binary_search(&dependency.target).is_err()
    });
    let from_here =
        &analysis.unresolved[analysis.unresolved.partition_point(|it| it.from < excerpt.component)..];
    let absent = from_here
        .iter()
        .take_while(|it| it.from == excerpt.component)
        .filter(|it| excerpt.shows_line(it.line));
    Facts {
        id: component.id.as_str(),
        kind: component.declared.kind.as_str(),
        portion: excerpt.lines.map(|lines| format!("lines {}-{}", lines.start, lines.end)),
        entry_point: component.declared.entry_point.as_deref(),
        used_outside: outline.used_outside.binary_search(&excerpt.component).is_ok(),
        reads: stores(|access| access.reads),
        writes: stores(|access| access.writes),
        may_call: names(inferred.map(|dependency| analysis[dependency.target].declared.name.as_str())),
        absent: names(absent.map(|unresolved| unresolved.name.as_str())),
    }
}

fn names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names.dedup();
    if names.len() > MAX_NAMES {
        names.truncate(MAX_NAMES);
        names.push("others");
    }
    names
}
