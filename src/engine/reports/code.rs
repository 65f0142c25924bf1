//! What was read in a source folder, with no tree or glossary.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::text::counted;
use crate::facts::dictionary::{EdgeRow, edge_rows};
use crate::facts::{
    Analysis, Component, ComponentId, ComponentKind, DataAccess, DependencyKind, Unread, Unresolved,
};

pub struct Code(pub(in crate::engine) Analysis);

impl Code {
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// Every file, component and edge.
    pub fn report(&self) -> impl Serialize {
        Report::new(&self.0)
    }

    /// For people, with at most `shown` rows of each list.
    pub fn summary(&self, shown: usize) -> String {
        summary(&self.0, shown)
    }
}

#[derive(Serialize)]
struct Report<'a> {
    files: Vec<FileRow<'a>>,
    components: Vec<ComponentRow<'a>>,
    edges: Vec<EdgeRow<'a>>,
    skipped: Vec<SkippedRow<'a>>,
    unresolved: Vec<UnresolvedRow<'a>>,
    unused: Vec<&'a ComponentId>,
    unread: Vec<Unread>,
}

#[derive(Serialize)]
struct FileRow<'a> {
    path: &'a str,
    language: &'a str,
    lines: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    plain: bool,
}

#[derive(Serialize)]
struct ComponentRow<'a> {
    id: &'a ComponentId,
    name: &'a str,
    kind: ComponentKind,
    path: &'a str,
    start_line: u32,
    end_line: u32,
    depends_on: Vec<&'a ComponentId>,
    /// Those of `depends_on` that were worked out from the values of variables.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    inferred: Vec<&'a ComponentId>,
    tokens: u32,
    is_test: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry_point: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    managed_by: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    data_access: &'a [DataAccess],
}

#[derive(Serialize)]
struct SkippedRow<'a> {
    path: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
struct UnresolvedRow<'a> {
    from: &'a ComponentId,
    kind: &'a str,
    name: &'a str,
    line: u32,
}

impl<'a> Report<'a> {
    fn new(analysis: &'a Analysis) -> Self {
        let files = analysis.files.iter().map(|it| FileRow {
            path: &it.path,
            language: it.language,
            lines: it.line_count,
            plain: it.profile().is_plain,
        });
        let unresolved = analysis.unresolved.iter().map(|it| UnresolvedRow {
            from: &analysis[it.from].id,
            kind: if it.kind == DependencyKind::Includes { "include" } else { "call" },
            name: &it.name,
            line: it.line,
        });
        Self {
            files: files.collect(),
            components: analysis
                .components
                .iter()
                .map(|component| ComponentRow::new(analysis, component))
                .collect(),
            edges: edge_rows(analysis),
            skipped: analysis
                .skipped
                .iter()
                .map(|it| SkippedRow { path: &it.path, reason: &it.reason })
                .collect(),
            unresolved: unresolved.collect(),
            unused: unused(analysis).map(|component| &component.id).collect(),
            unread: analysis.unread(),
        }
    }
}

impl<'a> ComponentRow<'a> {
    fn new(analysis: &'a Analysis, component: &'a Component) -> Self {
        let (declared, dependencies) = (&component.declared, component.depends_on.iter());
        Self {
            id: &component.id,
            name: &declared.name,
            kind: declared.kind,
            path: &analysis[component.file].path,
            start_line: declared.lines.start,
            end_line: declared.lines.end,
            depends_on: dependencies.clone().map(|it| &analysis[it.target].id).collect(),
            inferred: dependencies.filter(|it| it.inferred).map(|it| &analysis[it.target].id).collect(),
            tokens: component.tokens,
            is_test: declared.is_test,
            entry_point: declared.entry_point.as_deref(),
            managed_by: &declared.managed_by,
            data_access: &component.data_access,
        }
    }
}

/// The components that no other uses and that neither the outside nor a framework is known to start.
fn unused(analysis: &Analysis) -> impl Iterator<Item = &Component> {
    analysis.components.iter().filter(|component| {
        let declared = &component.declared;
        let is_part = component
            .depends_on
            .iter()
            .any(|it| it.kind == DependencyKind::Pairs && analysis[it.target].declared.name == declared.name);
        let is_run =
            declared.is_test || declared.entry_point.is_some() || declared.kind == ComponentKind::Resources;
        component.used_by.is_empty() && !is_run && !is_part && declared.managed_by.is_empty()
    })
}

fn summary(analysis: &Analysis, shown: usize) -> String {
    let lines = analysis.files.iter().map(|file| file.line_count as usize).sum();
    let dependencies = analysis.components.iter().map(|component| component.depends_on.len()).sum();
    let counts = [
        (analysis.files.len(), "file"),
        (lines, "line"),
        (analysis.components.len(), "component"),
        (dependencies, "dependency"),
    ];
    let mut text =
        format!("{}: {}\n\n", analysis.name(), counts.map(|(count, noun)| counted(count, noun)).join(", "));
    text += &languages(analysis);
    let unread = analysis.unread();
    if !unread.is_empty() {
        text += &format!("\nNot read as code: {}\n", Unread::list(&unread, shown));
    }

    let started = analysis
        .components
        .iter()
        .filter_map(|it| Some(format!("{}  {}", it.declared.entry_point.as_ref()?, it.id)));
    // A flood of vendored files must not push the one unreadable file out of sight.
    let mut skipped: Vec<_> = analysis.skipped.iter().collect();
    skipped.sort_by_key(|it| it.reason.contains("--keep-generated"));
    let is_include = |it: &Unresolved| it.kind == DependencyKind::Includes;
    let lists = [
        ("Skipped files", skipped.iter().map(|it| format!("{}: {}", it.path, it.reason)).collect()),
        ("Entry points", started.collect()),
        ("Unresolved calls", missing(analysis, |it| !is_include(it))),
        ("Absent copybooks and includes", missing(analysis, is_include)),
        (
            "Components that nothing here uses",
            unused(analysis).map(|it| it.id.to_string()).collect::<Vec<_>>(),
        ),
    ];
    for (title, rows) in lists.iter().filter(|(_, rows)| !rows.is_empty()) {
        text += &format!("\n{title} ({})\n", rows.len());
        text.extend(rows.iter().take(shown).map(|row| format!("  {row}\n")));
        if rows.len() > shown {
            text += &format!("  and {} more; --verbose lists them\n", rows.len() - shown);
        }
    }
    text
}

fn languages(analysis: &Analysis) -> String {
    let mut totals = BTreeMap::<&str, [usize; 3]>::new();
    for file in &analysis.files {
        let [files, lines, _] = totals.entry(file.language).or_default();
        *files += 1;
        *lines += file.line_count as usize;
    }
    for component in &analysis.components {
        totals.entry(analysis[component.file].language).or_default()[2] += 1;
    }
    let mut totals: Vec<_> = totals.into_iter().collect();
    totals.sort_by_key(|(_, [_, lines, _])| Reverse(*lines));
    let width = totals.iter().map(|(name, _)| name.len()).fold(12, usize::max);
    let rows = totals.iter().map(|(name, [files, lines, components])| {
        let is_plain = analysis.files.iter().any(|file| file.language == *name && file.profile().is_plain);
        let remark = if is_plain { "  plain: linked by names only" } else { "" };
        format!("  {name:<width$}{files:>7}{lines:>11}{components:>12}{remark}\n")
    });
    format!(
        "  {:<width$}{:>7}{:>11}{:>12}\n{}",
        "Language",
        "Files",
        "Lines",
        "Components",
        rows.collect::<String>()
    )
}

/// One row for each name that was not found, with the first place that asks for it.
fn missing(analysis: &Analysis, wanted: impl Fn(&Unresolved) -> bool) -> Vec<String> {
    let mut places = BTreeMap::<&str, Vec<&Unresolved>>::new();
    analysis
        .unresolved
        .iter()
        .filter(|it| wanted(it))
        .for_each(|it| places.entry(&it.name).or_default().push(it));
    let row = |(name, places): (&str, Vec<&Unresolved>)| {
        let others = if places.len() > 1 {
            format!(" and {}", counted(places.len() - 1, "other place"))
        } else {
            String::new()
        };
        format!("{name}  at {}:{}{others}", analysis.file_of(places[0].from).path, places[0].line)
    };
    places.into_iter().map(row).collect()
}
