//! `session.toml`. A save changes only the keys whose values changed, so comments, layout and
//! keys that we do not know stay as they are.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Formatted, Item, TableLike};

use crate::base::files::{FileError, parse_toml};
use crate::facts::ComponentId;
use crate::session::Settings;

const VERSION: i64 = 1;

/// The keys that a new file holds as comments, each with a value of its type. A key that is set later
/// takes its comment's place. Were all added at the end, git could not merge two branches that each set one.
const UNSET_KEYS: [&str; 12] = [
    "projection = \"\"",
    "include = []",
    "exclude = []",
    "focus = []",
    "mask = []",
    "keep_generated = false",
    "encoding = \"\"",
    "instructions = \"\"",
    "language = \"\"",
    "doc_type = \"\"",
    "granularity = 0",
    "tools = true",
];
const UNSET_TABLES: [&str; 4] = ["[abbreviations]", "[context]", "[corrections]", "[out_of_scope]"];

/// What a new file starts as. The limits are spelled out, so that other defaults in a later
/// release change no prompt.
fn blank() -> String {
    let Settings { max_token_per_module, max_token_per_leaf_module, .. } = Settings::default();
    let comments = |lines: &[&str]| lines.iter().map(|line| format!("\n# {line}\n")).collect::<String>();
    format!(
        "# A codebrief session. Commit this folder; comments in this file are kept.\n\
         version = {VERSION}\nname = \"\"\nsource = \"\"\nproject = \"\"\n{}\n\
         max_token_per_module = {max_token_per_module}\n\n\
         max_token_per_leaf_module = {max_token_per_leaf_module}\n{}",
        comments(&UNSET_KEYS),
        comments(&UNSET_TABLES),
    )
}

/// `text` with the comment that stands for `key` turned into that key, if that changes no other.
fn with_key_set(text: &str, key: &str) -> Option<String> {
    let mut unset = UNSET_KEYS.into_iter().chain(UNSET_TABLES);
    let line = unset.find(|line| line.trim_matches(['[', ']']).split(' ').next() == Some(key))?;
    let set = text.replacen(&format!("\n# {line}\n"), &format!("\n{line}\n"), 1);
    let mut values: Table = set.parse().ok()?;
    values.remove(key)?;
    let before: Table = text.parse().ok()?;
    (values.len() == before.len() && before.iter().all(|(key, value)| values.get(key) == Some(value)))
        .then_some(set)
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SettingsFile {
    #[serde(flatten)]
    pub header: Header,
    #[serde(flatten)]
    pub settings: Settings,
}

/// The keys that are not [`Settings`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    #[serde(default)]
    pub name: String,
    /// The source folder, from the session's, with `/`.
    pub source: String,
    /// A built-in's name, or a file from the session's folder.
    pub projection: Option<String>,
    #[serde(default)]
    pub out_of_scope: BTreeMap<ComponentId, String>,
}

impl SettingsFile {
    pub fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        check_version(path, text)?;
        let file = Self { header: parse_toml(path, text)?, settings: parse_toml(path, text)? };
        match file.settings.fault() {
            Some((key, cause)) => {
                Err(error_at(path, text, key, format!("{key} {cause}"), "Correct it there."))
            }
            None => Ok(file),
        }
    }

    /// `text` with these values in it. A text that is absent or broken is replaced.
    pub fn write_over(&self, text: Option<&str>) -> String {
        let parsed = |text: &str| Some((text.to_owned(), Self::parse(Path::new(""), text).ok()?));
        let (mut text, old) =
            text.and_then(parsed).or_else(|| parsed(&blank())).expect("the blank file is valid");
        let [old, new] = [&old, self].map(|file| Table::try_from(file).expect("settings are plain values"));
        for (key, _) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
            text = with_key_set(&text, key).unwrap_or(text);
        }
        let mut document: DocumentMut = text.parse().expect("it was parsed above");
        update(document.as_table_mut(), &old, &new);
        document.to_string()
    }
}

/// Comes before all else, since a later version may have changed any other key.
fn check_version(path: &Path, text: &str) -> Result<(), FileError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let version = i64::from(parse_toml::<Versioned>(path, text)?.version);
    if version == VERSION {
        return Ok(());
    }
    let release = env!("CARGO_PKG_VERSION");
    let cause =
        format!("the session is of version {version}, and codebrief {release} reads version {VERSION}");
    let fix = if version > VERSION { "Upgrade codebrief." } else { "Correct it there." };
    Err(error_at(path, text, "version", cause, fix))
}

/// Fails only for a file of a later version, which not even `--fresh` may overwrite.
pub fn refuse_later_version(path: &Path, text: &str) -> Result<(), FileError> {
    let version = text.parse::<Table>().ok().and_then(|table| table.get("version")?.as_integer());
    if version.is_some_and(|version| version > VERSION) { check_version(path, text) } else { Ok(()) }
}

fn error_at(path: &Path, text: &str, key: &str, cause: String, fix: &str) -> FileError {
    let line = text.lines().position(|line| line.split('=').next().is_some_and(|left| left.trim() == key));
    FileError::new(path, cause, fix).at_line(line.unwrap_or_default() + 1)
}

fn update(document: &mut dyn TableLike, old: &Table, new: &Table) {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        document.remove(key);
    }
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        let item = document.entry(key).or_insert(Item::None);
        if let Value::Table(new) = value {
            let old = old.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
            if let Some(table) = item.or_insert(toml_edit::table()).as_table_like_mut() {
                // In a sorted table, two branches' new keys are apart.
                let was_sorted = table.iter().map(|(key, _)| key).is_sorted();
                update(table, &old, new);
                if was_sorted {
                    table.sort_values();
                }
            }
        } else {
            let serializer = toml_edit::ser::ValueSerializer::new();
            let mut value = value.serialize(serializer).expect("a TOML value is a TOML value");
            EscapeMarkers.visit_value_mut(&mut value);
            if let Some(old) = item.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *item = Item::Value(value);
        }
    }
}

/// Keeps a text on one line if a line of it would be taken for a git conflict marker.
struct EscapeMarkers;

impl VisitMut for EscapeMarkers {
    fn visit_string_mut(&mut self, text: &mut Formatted<String>) {
        let has_marker =
            text.value().lines().any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>"));
        if has_marker
            && let Ok(toml_edit::Value::String(escaped)) = serde_json::json!(text.value()).to_string().parse()
        {
            *text = escaped;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<SettingsFile, FileError> {
        SettingsFile::parse(Path::new("session.toml"), text)
    }

    #[test]
    fn a_change_touches_only_its_own_keys() {
        let text = "# Ours\nversion=1\nsource = '..'\nowner = 'team'\n# Why\nmax_depth = 2  # agreed\n\n\
                    [context]\nreviewer = 'x'\n";
        let mut file = parse(text).unwrap();
        assert_eq!(file.write_over(Some(text)), text);

        file.settings.max_depth = Some(3);
        file.settings.context.technical.push("CICS".into());
        file.header.out_of_scope.insert("a/B.java::B".into(), "dead".into());
        let added = "technical = [\"CICS\"]\n\n[out_of_scope]\n\"a/B.java::B\" = \"dead\"\n";
        assert_eq!(file.write_over(Some(text)), text.replace("= 2", "= 3") + added);
    }

    #[test]
    fn a_later_version_is_refused_whatever_else_it_holds() {
        let error = parse("source = 4\nversion = 7\n").unwrap_err();
        assert_eq!(error.line, Some(2));
        assert!(error.cause.contains("version 7") && error.cause.contains("version 1"), "{error}");
    }

    #[test]
    fn a_limit_of_zero_is_named_with_its_line() {
        let error = parse("version = 1\nsource = '.'\nmax_depth = 0\n").unwrap_err();
        assert_eq!(error.to_string(), "session.toml, line 3: max_depth must be 1 or more. Correct it there.");
    }
}
