//! `codebrief projections`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::base::files::{Boundary, FileError, write_atomic};
use crate::cli::{Outcome, output};
use crate::projection::{self, Origin, Projection};
use crate::prompt::diff::{blocks, unified};
use crate::prompt::{built_in_templates, user_templates};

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

#[derive(Serialize)]
struct Row {
    name: String,
    description: String,
    source: String,
}

pub fn run(Args { action, root, json }: Args) -> Result<Outcome> {
    match action.unwrap_or(Action::List) {
        Action::List => list(&root, json)?,
        Action::Show { name } => {
            let origin = projection::locate(&name, &root)?;
            let projection = origin.load(&root)?;
            output::print(&if json { projection.to_json() } else { origin.text()? })?;
        }
        Action::Copy { name, to } => copy(&projection::locate(&name, &root)?, to.as_deref(), &root)?,
        Action::Templates { action } => return templates(action, &root),
    }
    Ok(Outcome::Done)
}

fn list(root: &Path, json: bool) -> Result<()> {
    let mut rows = Vec::new();
    for projection::Listed { name, origin } in projection::list(root) {
        match origin.load(root) {
            Ok(Projection { description, .. }) => {
                rows.push(Row { name, description, source: origin.to_string() })
            }
            Err(error) => output::note(format_args!("warning: {error:#}")),
        }
    }
    if json {
        return Ok(output::print_json(&rows)?);
    }
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or_default();
    for Row { name, description, source } in rows {
        output::print_line(format_args!("{name:width$}  {description} ({source})"))?;
    }
    Ok(())
}

/// The copy is named after its file, and keeps the original's comments where both are TOML.
fn copy(origin: &Origin, to: Option<&str>, root: &Path) -> Result<()> {
    let mut projection = origin.load(root)?;
    let own_file = PathBuf::from(origin.path().file_name().unwrap_or_default());
    let has_extension =
        |path: &Path, wanted| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
    let folder = root.join(".codebrief").join("projections");
    let target = match to.map(|to| (to, Path::new(to))) {
        None => folder.join(own_file),
        Some((_, path)) if has_extension(path, "toml") || has_extension(path, "json") => path.to_owned(),
        Some((to, path)) if to == "." || to.contains(std::path::is_separator) => path.join(own_file),
        Some((name, _)) => folder.join(format!("{name}.toml")),
    };
    let name = target.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    projection.document.insert("name".to_owned(), name.clone().into());
    let text = if has_extension(&target, "json") {
        projection.to_json()
    } else if let Ok(mut document) = origin.text()?.parse::<toml_edit::DocumentMut>() {
        document["name"] = toml_edit::value(name);
        document.to_string()
    } else {
        toml::to_string_pretty(&projection.document).context("this projection can only be copied as .json")?
    };
    create(&target, &text, root)
}

fn templates(action: Option<TemplateAction>, root: &Path) -> Result<Outcome> {
    let (built_in, (own, warnings)) = (built_in_templates(), user_templates(root));
    output::warn(&warnings, true);
    match action {
        None => {
            for name in built_in.keys() {
                output::print_line(format_args!(
                    "{name}{}",
                    if own.contains_key(name) { " (yours)" } else { "" }
                ))?;
            }
        }
        Some(TemplateAction::Copy { names }) => {
            for name in names.iter().map(|name| format!("{}.jinja", name.trim_end_matches(".jinja"))) {
                let Some(text) = built_in.get(&name) else {
                    bail!("there is no template {name}. `codebrief projections templates` lists them.");
                };
                create(&root.join(".codebrief").join("templates").join(&name), text, root)?;
            }
        }
        Some(TemplateAction::Diff) => {
            let mut diff = String::new();
            for (name, text) in &own {
                let changes = blocks(built_in.get(name).map_or("", String::as_str), text, 3);
                if !changes.is_empty() {
                    diff += &unified(&format!("built-in/{name}"), &format!("yours/{name}"), &changes);
                }
            }
            output::print_diff(&diff)?;
            return Ok(Outcome::findings_if(!diff.is_empty()));
        }
    }
    Ok(Outcome::Done)
}

/// Writes a new file and prints its path. A file that is there may hold someone's edits.
fn create(path: &Path, text: &str, root: &Path) -> Result<()> {
    Boundary::around(root).check_links(path)?;
    if path.exists() {
        bail!(FileError::new(path, "it exists already", "Edit it, or remove it first."));
    }
    write_atomic(path, text)?;
    Ok(output::print_line(path.display())?)
}
