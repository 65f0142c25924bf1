//! `codebrief changes`.

use std::path::PathBuf;

use anyhow::Result;

use crate::base::text::counted;
use crate::cli::source::SourceFlags;
use crate::cli::{Outcome, output};
use crate::engine::{self, Change, ChangeStatus, Changes, ModuleChanges};

/// Without `--all`, the most changes under one heading and the most lines of one value.
const MOST_CHANGES: usize = 12;
const MOST_LINES: usize = 3;
/// A value that is longer than this gets a line of its own.
const SHORT_VALUE: usize = 44;

#[derive(clap::Args)]
#[command(after_help = "Comments and layout are no change. Exits with 1 if the code differs.")]
pub struct Args {
    /// The old version: a source folder, a session folder or a git revision
    a: String,
    /// The new version
    b: String,
    /// The source folder, or session, whose git revisions are meant
    #[arg(long = "in", value_name = "PATH", default_value = ".")]
    path: PathBuf,
    /// Shorten no list and no value
    #[arg(long)]
    all: bool,
    /// Print every change as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

pub fn run(args: Args) -> Result<Outcome> {
    let options = args.flags.options(&args.path);
    let changes =
        output::with_progress(|progress| engine::changes_between(&args.a, &args.b, &options, progress))?;
    output::warn(&changes.warnings, args.flags.verbose);
    if args.json {
        output::print_json(&changes)?;
    } else {
        let limits = if args.all { (usize::MAX, usize::MAX) } else { (MOST_CHANGES, MOST_LINES) };
        output::print(&text(&changes, limits))?;
    }
    Ok(Outcome::findings_if(!changes.modules.is_empty()))
}

fn sections(module: &ModuleChanges) -> [(&'static str, &'static str, &[Change]); 5] {
    [
        ("Rules", "rule", &module.rules),
        ("Routes and other entry points", "entry point", &module.routes),
        ("Fields", "field", &module.fields),
        ("Tables and files", "table change", &module.tables),
        ("Other code", "other edit", &module.other),
    ]
}

fn text(changes: &Changes, (most_changes, most_lines): (usize, usize)) -> String {
    let mut lines = vec![summary(changes)];
    let more = |count: usize| count.checked_sub(most_changes).filter(|more| *more > 0);
    for module in &changes.modules {
        lines.extend([String::new(), module.name.clone()]);
        for it in module.components.iter().take(most_changes) {
            lines.push(format!(
                "  {} {} {}",
                verb(it.change),
                it.kind.replace('_', " "),
                named(&it.name, &it.identifier)
            ));
        }
        lines
            .extend(more(module.components.len()).map(|more| format!("  and {more} more; --all lists them")));
        for (heading, _, changes) in sections(module).into_iter().filter(|it| !it.2.is_empty()) {
            lines.push(format!("  {heading}"));
            let is_rule = heading == "Rules";
            lines.extend(
                changes.iter().take(most_changes).flat_map(|change| described(change, is_rule, most_lines)),
            );
            lines.extend(more(changes.len()).map(|more| format!("    and {more} more; --all lists them")));
        }
    }
    if !changes.other_files.is_empty() {
        lines.extend([String::new(), "Files that are not read as code, and differ".to_owned()]);
        lines.extend(changes.other_files.iter().take(most_changes).map(|path| format!("  {path}")));
        lines.extend(
            more(changes.other_files.len()).map(|more| format!("  and {more} more; --all lists them")),
        );
    }
    lines.extend(changes.notes.iter().map(|note| format!("\n{note}.")));
    lines.join("\n") + "\n"
}

fn summary(changes: &Changes) -> String {
    let Some(first) = changes.modules.first() else { return "No module's code changed.".to_owned() };
    let count = |at: usize| changes.modules.iter().map(|module| sections(module)[at].2.len()).sum::<usize>();
    let nouns = sections(first).into_iter().enumerate().filter(|(at, _)| count(*at) > 0);
    let counts: Vec<_> = nouns.map(|(at, (_, noun, _))| counted(count(at), noun)).collect();
    let modules = counted(changes.modules.len(), "module");
    format!("{modules} changed{}{}.", if counts.is_empty() { "" } else { ": " }, counts.join(", "))
}

fn verb(status: ChangeStatus) -> &'static str {
    match status {
        ChangeStatus::Added => "Added",
        ChangeStatus::Removed => "Removed",
        ChangeStatus::Changed => "Changed",
        ChangeStatus::Moved => "Moved",
    }
}

fn named(name: &str, identifier: &str) -> String {
    if name == identifier { name.to_owned() } else { format!("{name} ({identifier})") }
}

fn described(change: &Change, is_rule: bool, most_lines: usize) -> Vec<String> {
    let file = change.path.rsplit('/').next().unwrap_or_default();
    let name = if is_rule { format!("in {}", change.name) } else { named(&change.name, &change.identifier) };
    let heading = |detail: &str| {
        let colon = if detail.is_empty() { "" } else { ": " };
        format!("    {} {name}{colon}{detail}  [{file}:{}]", verb(change.change), change.line)
    };
    let values: Vec<_> = [("was", &change.old), ("now", &change.new)]
        .into_iter()
        .filter_map(|(label, value)| Some((label, value.as_deref()?)))
        .collect();
    if values.iter().all(|(_, value)| value.len() <= SHORT_VALUE && !value.contains('\n')) {
        return vec![heading(&values.iter().map(|(_, value)| *value).collect::<Vec<_>>().join(" → "))];
    }
    let is_short = |value: &str| !value.is_empty() && value.len() <= SHORT_VALUE && !value.contains('\n');
    let differences: Vec<_> = change.values.iter().map(|it| format!("{} → {}", it.old, it.new)).collect();
    let are_short = change.values.iter().all(|it| is_short(&it.old) && is_short(&it.new));
    let mut lines = vec![heading(&if are_short { differences.join(", ") } else { String::new() })];
    for (label, value) in values {
        let labels = std::iter::once(label).chain(std::iter::repeat("   "));
        lines.extend(
            labels.zip(value.lines().take(most_lines)).map(|(label, line)| format!("      {label}  {line}")),
        );
        let more = value.lines().count().saturating_sub(most_lines);
        lines.extend((more > 0).then(|| format!("           and {}", counted(more, "more line"))));
    }
    lines
}
