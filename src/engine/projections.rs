//! Listing, showing and copying projections and templates. None of it needs a workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::base::files::{Boundary, FileError, write_atomic};
use crate::projection::{self, Projection};
use crate::prompt::diff::{blocks, unified};
use crate::prompt::{built_in_templates, user_templates};

#[derive(Serialize)]
pub struct Listed {
    pub name: String,
    pub description: String,
    pub source: String,
}

/// The projections that can be chosen by name, and a warning for each that cannot be read.
pub fn list(root: &Path) -> (Vec<Listed>, Vec<String>) {
    let (mut listed, mut warnings) = (Vec::new(), Vec::new());
    for projection::Listed { name, origin } in projection::list(root) {
        match origin.load(root) {
            Ok(Projection { description, .. }) => {
                listed.push(Listed { name, description, source: origin.to_string() })
            }
            Err(error) => warnings.push(format!("{error:#}")),
        }
    }
    (listed, warnings)
}

/// A valid projection's file as it is, or as JSON.
pub fn text(name: &str, root: &Path, as_json: bool) -> Result<String> {
    let origin = projection::locate(name, root)?;
    let projection = origin.load(root)?;
    Ok(if as_json { projection.to_json() } else { origin.text()? })
}

/// The copy is named after its file, and keeps the original's comments where both are TOML.
pub fn copy(name: &str, to: Option<&str>, root: &Path) -> Result<PathBuf> {
    let origin = projection::locate(name, root)?;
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

/// The built-in prompt templates and the user's own, by file name.
pub struct TemplateFiles {
    built_in: BTreeMap<String, String>,
    own: BTreeMap<String, String>,
    pub warnings: Vec<String>,
}

impl TemplateFiles {
    pub fn of(root: &Path) -> Self {
        let (own, warnings) = user_templates(root);
        Self { built_in: built_in_templates(), own, warnings }
    }

    /// Each with whether the user has one of their own.
    pub fn names(&self) -> impl Iterator<Item = (&String, bool)> {
        self.built_in.keys().map(|name| (name, self.own.contains_key(name)))
    }

    pub fn copy(&self, name: &str, root: &Path) -> Result<PathBuf> {
        let name = format!("{}.jinja", name.trim_end_matches(".jinja"));
        let Some(text) = self.built_in.get(&name) else {
            bail!("there is no template {name}. `codebrief projections templates` lists them.");
        };
        create(&root.join(".codebrief").join("templates").join(&name), text, root)
    }

    /// How the user's differ from the built-in ones.
    pub fn diff(&self) -> String {
        let mut diff = String::new();
        for (name, text) in &self.own {
            let changes = blocks(self.built_in.get(name).map_or("", String::as_str), text, 3);
            if !changes.is_empty() {
                diff += &unified(&format!("built-in/{name}"), &format!("yours/{name}"), &changes);
            }
        }
        diff
    }
}

/// Writes a new file. One that is there may hold someone's edits.
fn create(path: &Path, text: &str, root: &Path) -> Result<PathBuf> {
    Boundary::around(root).check_links(path)?;
    if path.exists() {
        bail!(FileError::new(path, "it exists already", "Edit it, or remove it first."));
    }
    write_atomic(path, text)?;
    Ok(path.to_owned())
}
