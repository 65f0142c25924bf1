//! The tree for people: an outline and a Mermaid diagram.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::likeness::versions;
use super::{Origin, PlacedModule, Placement, advise};
use crate::base::text::{counted, printable, short_number};
use crate::facts::Analysis;

/// One line per module, with its size, its cohesion and what needs attention.
pub fn outline(analysis: &Analysis, placement: &Placement, max_module_tokens: usize) -> String {
    let mut rows = Vec::new();
    for (position, module) in placement.modules.iter().enumerate() {
        if module.path.depth() == 1 {
            add_rows(placement, position, "", "", &mut rows);
        }
    }
    let width = rows.iter().map(|(label, _)| label.width()).fold("Module".len(), usize::max);
    let mut text = format!("{:width$}  Components  Tokens  Cohesion\n", "Module");
    for (label, module) in rows {
        let advice = advise(analysis, placement, &module.path);
        let has_dependencies = advice.cohesion > 0.0 || !advice.neighbours.is_empty();
        let cohesion =
            if has_dependencies { format!("{:.0}%", advice.cohesion * 100.0) } else { "-".to_owned() };
        let line = format!(
            "{label}{}  {:>10}  {:>6}  {cohesion:>8}  {}",
            " ".repeat(width - label.width()),
            module.component_count,
            short_number(module.tokens),
            remarks(analysis, module, max_module_tokens).join(", "),
        );
        let _ = writeln!(text, "{}", line.trim_end());
    }
    if !placement.unassigned.is_empty() {
        let count = counted(placement.unassigned.len(), "component");
        let _ = writeln!(text, "\nUnassigned: {count}. --place-new finds each a module.");
    }
    text
}

fn add_rows<'a>(
    placement: &'a Placement,
    position: usize,
    branch: &str,
    indent: &str,
    rows: &mut Vec<(String, &'a PlacedModule)>,
) {
    let module = &placement.modules[position];
    rows.push((format!("{branch}{}", one_line(module.path.name())), module));
    for child in &module.children {
        let (fork, rail) =
            if Some(child) == module.children.last() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        add_rows(placement, *child, &format!("{indent}{fork}"), &format!("{indent}{rail}"), rows);
    }
}

fn remarks(analysis: &Analysis, module: &PlacedModule, max_module_tokens: usize) -> Vec<String> {
    let own_tokens: usize = module.own.iter().map(|&component| analysis[component].tokens as usize).sum();
    let missing = module.entries.iter().filter(|(_, component)| component.is_none()).count();
    let unconfirmed = module.module.origins.values().filter(|origin| **origin != Origin::ByHand).count();
    let versions = versions(analysis, &module.own).into_iter();
    let versions = versions
        .map(|set| one_line(&format!("{} versions of {}", set.len(), analysis[set[0]].declared.name)));
    let remarks = [
        module.is_empty().then(|| "empty".to_owned()),
        (unconfirmed > 0).then(|| format!("{unconfirmed} to confirm")),
        (own_tokens > max_module_tokens).then(|| "over budget".to_owned()),
        (missing > 0).then(|| format!("{missing} missing")),
        module.module.accepted.as_ref().map(|sign_off| one_line(&format!("accepted by {sign_off}"))),
    ];
    remarks.into_iter().flatten().chain(versions).collect()
}

/// A flowchart in which each module leads to its children.
pub fn mermaid(project: &str, placement: &Placement) -> String {
    let mut text = format!("flowchart LR\n    root[\"{}\"]\n", mermaid_label(project));
    for (position, module) in placement.modules.iter().enumerate() {
        let (name, size) = (mermaid_label(module.path.name()), counted(module.component_count, "component"));
        let parent =
            placement.position(&module.path.parent()).map_or("root".to_owned(), |at| format!("m{at}"));
        let _ = writeln!(text, "    {parent} --> m{position}[\"{name}<br>{size}\"]");
    }
    text
}

/// Mermaid reads `#34;` as the character with that number.
fn mermaid_label(name: &str) -> String {
    let escape = |c: char| match c {
        '"' | '#' | '&' | '<' | '>' | '`' | '%' | '\\' => format!("#{};", u32::from(c)),
        _ => c.to_string(),
    };
    one_line(name).chars().map(escape).collect()
}

fn one_line(name: &str) -> String {
    printable(name).replace(['\n', '\t'], " ")
}
