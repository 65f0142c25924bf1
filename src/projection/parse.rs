//! A projection file's text to a [`Projection`], with every fault listed at once.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Artifact, CodeProvenance, GroupingStyle, Projection, file_pattern};
use crate::base::files::{FileError, parse_json, parse_toml};
use crate::base::text::counted;

impl Projection {
    /// Parses and validates the text of a projection file; the extension of `path` gives the format.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let is_json = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "json" => true,
            Some(extension) if extension == "toml" => false,
            _ => text.trim_start().starts_with('{'),
        };
        let mut value: Value = if is_json { parse_json(path, text)? } else { parse_toml(path, text)? };
        drop_nulls(&mut value);
        let Value::Object(document) = value else {
            bail!(FileError::new(path, "it is not a JSON object", r#"Begin with {"name": "…"}."#));
        };
        let mut faults = Vec::new();
        let projection = read(&mut Fields { table: &document, prefix: "", faults: &mut faults }, path);
        if !faults.is_empty() {
            bail!(
                "{}: the projection has {} to correct:\n  - {}",
                path.display(),
                counted(faults.len(), "error"),
                faults.join("\n  - ")
            );
        }
        Ok(Self { document, ..projection })
    }
}

fn drop_nulls(value: &mut Value) {
    if let Value::Object(table) = value {
        table.retain(|_, value| !value.is_null());
        table.values_mut().for_each(drop_nulls);
    }
}

fn read(fields: &mut Fields, path: &Path) -> Projection {
    let mut projection = Projection {
        name: fields.name(),
        description: fields.text("description"),
        clustering_goal: fields.text("clustering_goal"),
        clustering_examples: fields.text("clustering_examples"),
        code_provenance: fields.provenance(),
        framework_context: fields.text("framework_context"),
        objectives_override: fields.text("objectives_override"),
        audience: fields.text("audience"),
        perspective: fields.text("perspective"),
        doc_objectives: fields.texts("doc_objectives"),
        code_objectives: fields.texts("code_objectives"),
        doc_anti_objectives: fields.texts("doc_anti_objectives"),
        detail_level: fields.get("detail_level", "standard, detailed or concise").unwrap_or_default(),
        supplementary_file_patterns: fields.patterns("supplementary_file_patterns"),
        supplementary_file_role: fields.text("supplementary_file_role"),
        max_depth_override: fields
            .get("max_depth_override", "a whole number, 1 or more")
            .map(std::num::NonZeroU32::get),
        saved_grouping: fields
            .get::<Map<_, _>>("saved_grouping", "a module tree")
            .filter(|tree| !tree.is_empty())
            .map(Value::Object),
        glossary_path: beside(path, &fields.text("glossary_path")),
        output_artifacts: fields
            .list("output_artifacts", "documentation or data_dictionary")
            .unwrap_or_else(|| vec![Artifact::Documentation]),
        definitions: fields.section("definitions"),
        ..Projection::default()
    };
    projection.grouping =
        fields.get("grouping", "structure or business").unwrap_or_else(|| likely_grouping(&projection));
    projection
}

/// CodeWiki's projections have no `grouping` key, and say in prose that they are about the business.
fn likely_grouping(projection: &Projection) -> GroupingStyle {
    const SIGNS: [&str; 5] = ["business", "non-technical", "product manager", "product owner", "capabilit"];
    let prose = [&projection.name, &projection.audience, &projection.clustering_goal];
    if prose.iter().any(|text| SIGNS.iter().any(|sign| text.to_lowercase().contains(sign))) {
        GroupingStyle::Business
    } else {
        GroupingStyle::Structure
    }
}

/// The file `named` beside the projection if it is there, and otherwise as written.
fn beside(projection: &Path, named: &str) -> Option<PathBuf> {
    let named = Some(named).filter(|named| !named.is_empty())?;
    let near = std::path::absolute(projection.parent()?.join(named)).ok();
    Some(near.filter(|near| near.is_file()).unwrap_or_else(|| named.into()))
}

/// Reads one table's keys. A wrong value is noted and read as absent, so that reading goes on.
struct Fields<'a> {
    table: &'a Map<String, Value>,
    prefix: &'a str,
    faults: &'a mut Vec<String>,
}

impl Fields<'_> {
    fn convert<T: DeserializeOwned>(&mut self, key: &str, value: &Value, expected: &str) -> Option<T> {
        let converted = T::deserialize(value).ok();
        if converted.is_none() {
            let found = match value {
                Value::Array(_) => "a list".to_owned(),
                Value::Object(_) => "a table".to_owned(),
                other => other.to_string().chars().take(60).collect(),
            };
            self.faults.push(format!("`{}{key}` must be {expected}, not {found}", self.prefix));
        }
        converted
    }

    fn get<T: DeserializeOwned>(&mut self, key: &str, expected: &str) -> Option<T> {
        self.convert(key, self.table.get(key)?, expected)
    }

    fn list<T: DeserializeOwned>(&mut self, key: &str, expected: &str) -> Option<Vec<T>> {
        let items: Vec<Value> = self.get(key, "a list")?;
        let item = |(index, item)| self.convert(&format!("{key}[{index}]"), item, expected);
        Some(items.iter().enumerate().filter_map(item).collect())
    }

    fn text(&mut self, key: &str) -> String {
        self.get::<String>(key, "text").unwrap_or_default().trim().to_owned()
    }

    fn texts(&mut self, key: &str) -> Vec<String> {
        self.list(key, "text").unwrap_or_default()
    }

    fn name(&mut self) -> String {
        let name = self.text("name");
        if name.is_empty() && self.table.get("name").is_none_or(Value::is_string) {
            self.faults.push("`name` is required, and must not be empty".to_owned());
        }
        name
    }

    fn patterns(&mut self, key: &str) -> Vec<String> {
        let patterns = self.texts(key);
        for pattern in &patterns {
            if let Err(error) = file_pattern(pattern) {
                self.faults.push(format!("`{key}` holds the faulty pattern \"{pattern}\": {}", error.kind()));
            }
        }
        patterns
    }

    fn section<T: DeserializeOwned + Default>(&mut self, key: &str) -> T {
        let Some(table) = self.table.get(key) else { return T::default() };
        T::deserialize(table).unwrap_or_else(|error| {
            self.faults.push(format!("`{key}`: {error}"));
            T::default()
        })
    }

    fn provenance(&mut self) -> Option<CodeProvenance> {
        let table = self.get("code_provenance", "a table")?;
        let mut fields = Fields { table: &table, prefix: "code_provenance.", faults: self.faults };
        let conventions: Map<_, _> = fields.get("naming_conventions", "a table").unwrap_or_default();
        let meaning = |(pattern, meaning): (String, Value)| {
            let meaning = fields.convert(&format!("naming_conventions.{pattern}"), &meaning, "text")?;
            Some((pattern, meaning))
        };
        Some(CodeProvenance {
            naming_conventions: conventions.into_iter().filter_map(meaning).collect(),
            source_language: fields.text("source_language"),
            transpilation_tool: fields.text("transpilation_tool"),
            runtime_library_packages: fields.texts("runtime_library_packages"),
            known_boilerplate_patterns: fields.texts("known_boilerplate_patterns"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(text: &str) -> Result<Projection> {
        Projection::parse(Path::new("p.json"), text)
    }

    #[test]
    fn nulls_are_absent_and_unknown_keys_survive() {
        let text = r#"{"name":"x","audience":null,"detail_level":null,"team":{"a":1},
            "code_provenance":{"source_language":"PL/I","naming_conventions":null}}"#;
        let projection = json(text).unwrap();
        assert_eq!(projection.output_artifacts, [Artifact::Documentation]);
        let written = projection.to_json();
        assert!(written.contains("\"team\"") && !written.contains("null"), "{written}");
        assert_eq!(json(&written).unwrap(), projection);
    }

    #[test]
    fn every_fault_is_listed_at_once() {
        let text = r#"{"detail_level":"long","max_depth_override":0,"doc_objectives":["a",2],
            "output_artifacts":["pdf"],"supplementary_file_patterns":["[a"],
            "code_provenance":{"naming_conventions":{"WS_*":1}}}"#;
        let message = json(text).unwrap_err().to_string();
        assert!(message.starts_with("p.json: the projection has 7 errors"), "{message}");
        for key in ["`name`", "`doc_objectives[1]`", "`code_provenance.naming_conventions.WS_*`"] {
            assert!(message.contains(key), "{message}");
        }
    }

    #[test]
    fn a_business_reader_implies_business_modules_unless_the_file_says_otherwise() {
        let grouping = |rest: &str| json(&format!(r#"{{"name":"x"{rest}}}"#)).unwrap().grouping;
        assert_eq!(grouping(""), GroupingStyle::Structure);
        assert_eq!(grouping(r#","audience":"Business analysts""#), GroupingStyle::Business);
        assert_eq!(grouping(r#","audience":"business","grouping":"structure""#), GroupingStyle::Structure);
    }
}
