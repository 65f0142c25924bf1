//! Reading files that people edit: any encoding, strict JSON and TOML, and a limit on size.

use std::collections::HashSet;
use std::path::Path;
use std::{fmt, fs};

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};

use super::FileError;
use crate::base::text::decode::decode;

const MAX_MEGABYTES: u64 = 128;

/// The text of a curated file, with no BOM and with `\n` line ends.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let text = read_marked_text(path)?;
    match text.lines().position(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
        Some(index) => Err(FileError::new(
            path,
            "it holds a git conflict marker",
            "Resolve the conflict and remove the markers.",
        )
        .at_line(index + 1)),
        None => Ok(text),
    }
}

/// As [`read_text`], for a reader that resolves git's conflict markers.
pub fn read_marked_text(path: &Path) -> Result<String, FileError> {
    let failed = |error| FileError::io(path, "read", &error);
    let metadata = fs::metadata(path).map_err(failed)?;
    if metadata.len() > MAX_MEGABYTES << 20 {
        let cause = format!("it is larger than the limit of {MAX_MEGABYTES} MB");
        return Err(FileError::new(path, cause, "Check that it is the right file, or split it."));
    }
    decode(fs::read(path).map_err(failed)?, None).ok_or_else(|| {
        FileError::new(path, "it is not a text file", "Save it as UTF-8 text, or as UTF-16 with a BOM.")
    })
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    parse_json(path, &read_text(path)?)
}

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    parse_toml(path, &read_text(path)?)
}

/// Parses the JSON `text` of the file at `path`. A repeated key is an error, since one of its
/// values would be lost. An error that `T`'s `Deserialize` raises gets the line too.
pub fn parse_json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    serde_json::from_str::<UniqueKeys>(text).and_then(|_| serde_json::from_str(text)).map_err(|error| {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let (cause, fix) = if error.is_eof() {
            ("the file is cut off", "Restore it from git or a backup.")
        } else if message.contains("recursion limit") {
            ("it is nested past the depth limit", "Flatten it.")
        } else if error.is_syntax() {
            (message, "Correct the JSON there.")
        } else {
            (message, "Correct it there.")
        };
        FileError::new(path, cause, fix).at_line(error.line().max(1))
    })
}

pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    toml::from_str(text).map_err(|error| {
        let failure = FileError::new(path, error.message().trim(), "Correct the TOML there.");
        match error.span().and_then(|span| text.get(..span.start)) {
            Some(before) => failure.at_line(before.matches('\n').count() + 1),
            None => failure,
        }
    })
}

/// Accepts any JSON in which no object repeats a key.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept_scalars {
    ($($method:ident: $scalar:ty),*) => {
        $(fn $method<E>(self, _: $scalar) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    accept_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        let mut seen = HashSet::new();
        while let Some(key) = map.next_key::<compact_str::CompactString>()? {
            if let Some(key) = seen.replace(key) {
                return Err(de::Error::custom(format!("the key \"{key}\" is repeated")));
            }
            map.next_value::<Self>()?;
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        parse_json::<serde_json::Value>(Path::new("g.json"), text).unwrap_err().to_string()
    }

    #[test]
    fn a_repeated_key_is_named_with_its_line() {
        assert_eq!(
            error("{\"a\": {\n\"b\": 1,\n\"b\": 2}}"),
            "g.json, line 3: the key \"b\" is repeated. Correct it there."
        );
    }

    #[test]
    fn a_cut_off_file_says_so() {
        assert!(error("{\n\"a\": [1,").starts_with("g.json, line 2: the file is cut off."));
    }

    #[test]
    fn a_conflict_marker_is_found_before_parsing() {
        let folder = crate::fixtures::folder(&[("g.json", "{\n<<<<<<< HEAD\n}")]);
        let error = read_text(&folder.path().join("g.json")).unwrap_err();
        assert_eq!((error.line, error.cause.as_str()), (Some(2), "it holds a git conflict marker"));
    }
}
