//! What the overview is told of the system as a whole: its README, its build and its entry points.

use serde::Serialize;

use super::signature::summary;
use crate::base::text::tokens;
use crate::facts::{Analysis, ComponentIndex, paths};
use crate::readers::is_build_file;

/// The most other build files that are named.
const MAX_BUILD_FILES: usize = 30;

#[derive(Default, Serialize)]
pub struct Introduction<'a> {
    readme: Option<Document<'a>>,
    /// The build file nearest to the root.
    build: Option<Document<'a>>,
    other_build_files: Vec<&'a str>,
    pub entry_points: Vec<Started<'a>>,
    /// The components with entry points that there was no room for.
    more_entry_points: usize,
}

#[derive(Serialize)]
struct Document<'a> {
    path: &'a str,
    text: String,
    is_cut: bool,
}

#[derive(Serialize)]
pub struct Started<'a> {
    name: &'a str,
    entry_point: &'a str,
    pub summary: String,
}

impl<'a> Introduction<'a> {
    /// The README and the entry points each get about `budget` tokens, and the build half of that.
    pub fn of(analysis: &'a Analysis, withheld: &[ComponentIndex], budget: usize) -> Self {
        let files = || analysis.other_files.iter().map(String::as_str);
        let is_readme = |path: &&str| paths::without_extension(path).eq_ignore_ascii_case("readme");
        let mut build_files: Vec<_> = files().filter(|path| is_build_file(path)).collect();
        build_files.sort_by_key(|path| path.matches('/').count());
        let mut other_build_files: Vec<_> =
            build_files.iter().copied().skip(1).take(MAX_BUILD_FILES).collect();
        other_build_files.extend((build_files.len() > MAX_BUILD_FILES + 1).then_some("others"));

        let is_started =
            |it: &ComponentIndex| !analysis[*it].declared.is_test && withheld.binary_search(it).is_err();
        let mut started = analysis
            .indices()
            .filter(is_started)
            .filter_map(|component| Some((component, analysis[component].declared.entry_point.as_deref()?)))
            .peekable();
        let (mut entry_points, mut cost) = (Vec::new(), 0);
        while let Some((component, entry_point)) = started.next_if(|_| cost < budget) {
            // Comments are not counted, so that rewording one leaves the list as long as it was.
            const LINE_AND_SUMMARY: usize = 15;
            cost += tokens::count(entry_point) + LINE_AND_SUMMARY;
            let name = analysis[component].declared.name.as_str();
            entry_points.push(Started { name, entry_point, summary: summary(analysis, component) });
        }
        Self {
            readme: files().find(is_readme).and_then(|path| Document::read(analysis, path, budget, prose)),
            build: build_files.first().and_then(|path| Document::read(analysis, path, budget / 2, settings)),
            other_build_files,
            entry_points,
            more_entry_points: started.count(),
        }
    }
}

impl<'a> Document<'a> {
    fn read(analysis: &Analysis, path: &'a str, budget: usize, tidy: fn(&str) -> String) -> Option<Self> {
        let whole = tidy(&analysis.read_other(path).ok()?);
        let text = tokens::prefix(&whole, budget).to_owned();
        (!text.is_empty()).then_some(Self { path, is_cut: text.len() < whole.len(), text })
    }
}

/// Without pictures and badges, a table of contents, or the padding of tables.
fn prose(text: &str) -> String {
    let is_contents =
        |line: &str| line.starts_with(['-', '*']) && line.contains("](#") && line.ends_with(')');
    let is_kept = |line: &&str| !line.starts_with("![") && !line.starts_with("[![") && !is_contents(line);
    folded(text.lines().map(str::trim).filter(is_kept))
}

/// Without XML comments or indentation.
fn settings(text: &str) -> String {
    let mut pieces = text.split("<!--");
    let first = pieces.next().unwrap_or_default();
    let after_comments = pieces.map(|piece| piece.split_once("-->").map_or(piece, |(_, after)| after));
    folded([first].into_iter().chain(after_comments).collect::<String>().lines())
}

fn folded<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    lines.map(super::quoting::one_line).filter(|line| !line.is_empty()).map(|line| line + "\n").collect()
}
