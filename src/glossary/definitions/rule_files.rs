//! Reads folders of rules, each laid over those before it.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::Dir;
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lists::{lenient, nullable};
use super::{Priority, Rule, RuleSet};
use crate::base::files::{self, Boundary, FileError};
use crate::projection::{Language, SHIPPED};

/// Everything that the files define, by key.
#[derive(Debug, Default)]
pub struct RuleFiles {
    pub sets: IndexMap<String, RuleSet>,
    pub rules: IndexMap<String, Rule>,
    pub categories: IndexMap<String, CategoryTable>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CategoryTable {
    pub words: Vec<String>,
    /// By language code.
    #[serde(flatten)]
    pub wordings: IndexMap<String, CategoryWording>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CategoryWording {
    pub name: String,
    pub pattern: String,
}

#[derive(Deserialize)]
struct Modules<T> {
    modules: IndexMap<String, T>,
}

/// One JSON file, named for its rule.
#[derive(Default, Deserialize)]
#[serde(default)]
struct DutchRule {
    #[serde(deserialize_with = "nullable")]
    naam: String,
    #[serde(deserialize_with = "nullable")]
    uitleg: String,
    #[serde(deserialize_with = "nullable")]
    toetsvraag: String,
    #[serde(deserialize_with = "lenient")]
    goede_voorbeelden: Vec<String>,
    #[serde(deserialize_with = "lenient")]
    foute_voorbeelden: Vec<String>,
    #[serde(deserialize_with = "nullable")]
    prioriteit: Priority,
    #[serde(deserialize_with = "lenient")]
    herkenbaar_patronen: Vec<String>,
}

impl From<DutchRule> for Rule {
    fn from(rule: DutchRule) -> Self {
        Self {
            name: rule.naam,
            explanation: rule.uitleg,
            test_question: rule.toetsvraag,
            good: rule.goede_voorbeelden,
            bad: rule.foute_voorbeelden,
            priority: rule.prioriteit,
            patterns: rule.herkenbaar_patronen,
            ..Self::default()
        }
    }
}

impl RuleFiles {
    /// The built-in files, then those of `folders`. In each, the subfolder of the language comes last.
    pub fn read(language: Language, folders: &[PathBuf], boundary: &Boundary) -> Result<Self, FileError> {
        let mut all = Self::default();
        let shipped = ["rules".to_owned(), format!("rules/{}", language.code())];
        for file in shipped.iter().filter_map(|folder| SHIPPED.get_dir(folder)).flat_map(Dir::files) {
            all.add(file.path(), file.contents_utf8().unwrap_or_default())?;
        }
        for folder in folders {
            let of_language = Some(folder.join(language.code())).filter(|folder| folder.is_dir());
            for folder in std::iter::once(folder).chain(&of_language) {
                for path in rule_paths(folder)? {
                    boundary.check_links(&path)?;
                    all.add(&path, &files::read_text(&path)?)?;
                }
            }
        }
        Ok(all)
    }

    /// A file is parsed into its types first, because only that gives errors their line.
    fn add(&mut self, path: &Path, text: &str) -> Result<(), FileError> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if has_extension(path, "json") {
            self.rules.insert(stem.into_owned(), files::parse_json::<DutchRule>(path, text)?.into());
            return Ok(());
        }
        match &*stem {
            "rule_modules" => {
                files::parse_toml::<Modules<RuleSet>>(path, text)?;
                overlay(&mut self.sets, files::parse_toml::<Modules<_>>(path, text)?.modules, path)
            }
            "categories" => {
                files::parse_toml::<IndexMap<String, CategoryTable>>(path, text)?;
                overlay(&mut self.categories, files::parse_toml(path, text)?, path)
            }
            _ => {
                files::parse_toml::<IndexMap<String, Rule>>(path, text)?;
                overlay(&mut self.rules, files::parse_toml(path, text)?, path)
            }
        }
    }
}

/// Sets the fields that `tables` give, and keeps the others.
fn overlay<T: Default + Serialize + DeserializeOwned>(
    known: &mut IndexMap<String, T>,
    tables: IndexMap<String, toml::Table>,
    path: &Path,
) -> Result<(), FileError> {
    let failed = |cause: String| FileError::new(path, cause, "Correct the TOML there.");
    for (key, table) in tables {
        let value = known.entry(key).or_default();
        let mut fields = toml::Table::try_from(&*value).map_err(|error| failed(error.to_string()))?;
        fields.extend(table);
        *value = fields.try_into().map_err(|error| failed(error.to_string()))?;
    }
    Ok(())
}

fn rule_paths(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    if folder.is_file() {
        return Err(FileError::new(folder, "it is a file", "Name the folder that holds the rules."));
    }
    let listing = fs::read_dir(folder).map_err(|error| FileError::io(folder, "read", &error))?;
    let mut paths: Vec<PathBuf> = listing
        .flatten()
        .filter(|file| !file.file_name().to_string_lossy().starts_with('.'))
        .map(|file| file.path())
        .filter(|path| (has_extension(path, "json") || has_extension(path, "toml")) && path.is_file())
        .collect();
    paths.sort();
    Ok(paths)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
