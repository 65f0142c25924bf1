//! What the code does, as text. The command line and the MCP server show the same.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use crate::answers::assess::Assessment;
use crate::answers::impact::Impact;
use crate::answers::rules::{Rule, RulePlace};
use crate::answers::trace::{Step, StepKind, Trace};
use crate::answers::uses::{Role, Uses};
use crate::base::text::counted;

impl Display for Trace {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // The tables of one query stand on one line.
        let same_query = |a: &Step, b: &Step| {
            b.kind == StepKind::Store
                && (a.kind, a.depth, a.line, a.detail) == (b.kind, b.depth, b.line, b.detail)
        };
        let rows = self.steps.chunk_by(same_query).map(|steps| {
            let others: String = steps[1..].iter().map(|step| format!(", {}", step.name)).collect();
            let step = &steps[0];
            (
                format!("{}{}{others}", "  ".repeat(step.depth), label(step)),
                format!("{}:{}", step.path, step.line),
            )
        });
        f.write_str(&aligned(rows))
    }
}

fn label(step: &Step) -> String {
    match (step.kind, step.detail) {
        (StepKind::Store, verb) => format!("{verb} {}", step.name),
        (StepKind::Screen, detail) => format!("screen {} ({detail})", step.name),
        (StepKind::Program, "") => format!("program {}", step.name),
        (StepKind::Program, detail) => format!("program {} ({detail})", step.name),
        _ => step.name.clone(),
    }
}

impl Display for Uses {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for uses in self.uses.chunk_by(|a, b| a.role == b.role) {
            let title = match uses[0].role {
                Role::Declare => "Declared",
                Role::Set => "Set",
                Role::Test => "Tested",
                Role::Read => "Read",
            };
            let rows = uses.iter().map(|it| (format!("  {}:{}", it.path, it.line), it.text.clone()));
            writeln!(f, "{title} ({})\n{}", uses.len(), aligned(rows))?;
        }
        Ok(())
    }
}

impl Display for Impact {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = self.fields.iter().map(|field| {
            let chain = if field.at.is_empty() {
                String::new()
            } else {
                format!("\n      {}  at {}", field.via, field.at)
            };
            (format!("  {}", field.name), format!("{}:{}{chain}", field.path, field.line))
        });
        write!(f, "Fields ({})\n{}", self.fields.len(), aligned(rows))?;
        list(f, "Records", &self.records)?;
        list(f, "Stores", &self.stores)?;
        list(f, "Screens", &self.screens)?;
        list(f, "Entry points", &self.entry_points)?;
        list(f, "Components", &self.components)
    }
}

fn list(f: &mut Formatter<'_>, title: &str, items: &BTreeSet<impl Display>) -> fmt::Result {
    if !items.is_empty() {
        writeln!(f, "\n{title} ({})", items.len())?;
    }
    items.iter().try_for_each(|item| writeln!(f, "  {item}"))
}

impl Display for RulePlace {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let stretches = self.lines.iter().map(|[first, last]| format!("{}:{first}-{last}", self.path));
        f.write_str(&stretches.collect::<Vec<_>>().join(", "))
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}  {}\n  When {}\n  Then {}", self.place, self.id, self.when, self.then)?;
        match self.also.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ").as_str() {
            "" => Ok(()),
            others => writeln!(f, "  Also in {others}"),
        }
    }
}

impl Display for Assessment {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for wave in self.modules.chunk_by(|a, b| a.wave == b.wave) {
            let rows = wave.iter().map(|module| {
                let lists = [("owns", &module.owns, 6), ("needs a bridge to", &module.needs_bridge_to, 2)];
                let lists = lists.into_iter().filter(|(_, names, _)| !names.is_empty());
                let lists: String = lists
                    .map(|(verb, names, most)| format!("\n      {verb} {}", first_of(names, most)))
                    .collect();
                let (lines, decisions) =
                    (counted(module.lines, "line"), counted(module.decisions, "decision"));
                (format!("  {}", module.name), format!("{lines}, {decisions}{lists}"))
            });
            writeln!(f, "Wave {}\n{}", wave[0].wave, aligned(rows))?;
        }
        for (title, code) in [("Dead", &self.dead), ("Perhaps dead", &self.perhaps_dead)] {
            let rows = code.iter().map(|it| {
                (
                    format!("  {} {}", it.kind, it.name),
                    format!("{}:{}\n      {}", it.path, it.line, it.reason),
                )
            });
            writeln!(f, "{title} ({})\n{}", code.len(), aligned(rows))?;
        }
        writeln!(f, "Called or copied, but missing ({})", self.missing.len())?;
        self.missing.iter().try_for_each(|name| writeln!(f, "  {name}"))
    }
}

fn first_of(names: &[String], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more, which --json lists", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// A line for each row, with the second cells below each other where the first leaves room.
fn aligned(rows: impl Iterator<Item = (String, String)>) -> String {
    const WIDEST: usize = 64;
    let rows: Vec<_> = rows.collect();
    let width = rows
        .iter()
        .map(|(first, _)| first.chars().count())
        .filter(|&width| width <= WIDEST)
        .max()
        .unwrap_or(0);
    rows.iter().map(|(first, second)| format!("{first:width$}  {second}\n")).collect()
}
