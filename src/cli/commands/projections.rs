//! `codebrief projections`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::{Outcome, output};
use crate::engine::projections;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// The source folder whose own projections and templates count
    #[arg(long = "in", value_name = "PATH", default_value = ".", global = true)]
    root: PathBuf,
    /// List or show as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the projections that --projection finds by name (the default)
    List,
    /// Validate a projection and print its file
    Show {
        #[arg(value_name = "NAME|FILE")]
        name: String,
    },
    /// Copy a projection, to edit it
    Copy {
        #[arg(value_name = "NAME|FILE")]
        name: String,
        /// A new name, kept in .codebrief/projections, or a .toml or .json file, or a folder [default: the same name]
        #[arg(value_name = "NAME|PATH")]
        to: Option<String>,
    },
    /// List the prompt templates, or copy or compare them
    Templates {
        #[command(subcommand)]
        action: Option<TemplateAction>,
    },
}

#[derive(clap::Subcommand)]
enum TemplateAction {
    /// Copy built-in templates into .codebrief/templates, to edit them
    Copy {
        #[arg(required = true)]
        names: Vec<String>,
    },
    /// Show how your templates differ from the built-in wording; exits with 1 if they do
    Diff,
}

pub fn run(Args { action, root, json }: Args) -> Result<Outcome> {
    match action.unwrap_or(Action::List) {
        Action::List => list(&root, json)?,
        Action::Show { name } => output::print(&projections::text(&name, &root, json)?)?,
        Action::Copy { name, to } => {
            output::print_line(projections::copy(&name, to.as_deref(), &root)?.display())?
        }
        Action::Templates { action } => return templates(action, &root),
    }
    Ok(Outcome::Done)
}

fn list(root: &Path, json: bool) -> Result<()> {
    let (rows, warnings) = projections::list(root);
    output::warn(&warnings, true);
    if json {
        return Ok(output::print_json(&rows)?);
    }
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or_default();
    for projections::Listed { name, description, source } in rows {
        output::print_line(format_args!("{name:width$}  {description} ({source})"))?;
    }
    Ok(())
}

fn templates(action: Option<TemplateAction>, root: &Path) -> Result<Outcome> {
    let templates = projections::TemplateFiles::of(root);
    output::warn(&templates.warnings, true);
    match action {
        None => {
            for (name, is_own) in templates.names() {
                output::print_line(format_args!("{name}{}", if is_own { " (yours)" } else { "" }))?;
            }
        }
        Some(TemplateAction::Copy { names }) => {
            for name in names {
                output::print_line(templates.copy(&name, root)?.display())?;
            }
        }
        Some(TemplateAction::Diff) => {
            let diff = templates.diff();
            output::print_diff(&diff)?;
            return Ok(Outcome::findings_if(!diff.is_empty()));
        }
    }
    Ok(Outcome::Done)
}
