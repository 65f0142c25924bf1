//! `glossary.json`, as CodeWiki reads and writes it, with our own keys added.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;
use std::sync::Arc;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::base::sign_off::SignOff;
use crate::facts::ComponentId;
use crate::glossary::{Category, Confidence, Entry, Glossary, Link, Status};

impl Serialize for Glossary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        File { glossary: self, lists_no_rejections: false }.serialize(serializer)
    }
}

impl Glossary {
    /// As a session holds it. `rejected` is there even when it is empty, since git would otherwise
    /// merge two first rejections into a file that has the key twice.
    pub fn to_session_json(&self) -> String {
        crate::base::files::pretty_json(&File { glossary: self, lists_no_rejections: true })
    }
}

struct File<'a> {
    glossary: &'a Glossary,
    /// Whether `rejected` is written even when it is empty.
    lists_no_rejections: bool,
}

impl Serialize for File<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let glossary = self.glossary;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("entries", &ByIdentifier(glossary.entries().collect()))?;
        if self.lists_no_rejections || glossary.rejected().next().is_some() {
            let mut rejected: Vec<_> = glossary.rejected().collect();
            rejected.sort_by_key(|entry| &entry.identifier);
            map.serialize_entry("rejected", &ByIdentifier(rejected))?;
        }
        glossary.extra.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}

/// What an entry says of its term, by the keys of `glossary.json`. A merge goes through these one by
/// one, so a field that [`Entry`] writes and reads is merged with no more work.
pub type Content = Map<String, Value>;

/// The keys that say who reviewed an entry and where the code declares it.
const NOT_CONTENT: [&str; 8] = [
    "identifier",
    "confidence",
    "status",
    "reviewed",
    "reviewed_by",
    "reviewed_at",
    "source_files",
    "component_ids",
];

impl Entry {
    /// The keys of the content that a sign-off vouches for.
    pub const WORDING: [&'static str; 5] =
        ["business_name", "definition", "category", "synonyms", "semantic_category"];

    pub fn content(&self) -> Content {
        let mut keys = self.keys();
        keys.retain(|key, _| !NOT_CONTENT.contains(&key.as_str()));
        keys
    }

    /// Fails if a value does not suit its key.
    pub fn with_content(&self, content: Content) -> serde_json::Result<Self> {
        let mut keys = self.keys();
        keys.retain(|key, _| NOT_CONTENT.contains(&key.as_str()));
        keys.extend(content);
        Ok(Written::deserialize(Value::Object(keys))?.into_entry(self.identifier.clone()))
    }

    fn keys(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(keys)) => keys,
            _ => unreachable!("an entry is written as an object"),
        }
    }

    /// The sign-off of a file that spells it `"reviewed": {"by", "at"}`. That spelling is kept
    /// among the unknown keys for as long as it holds.
    pub(in crate::glossary) fn nested_sign_off(&self) -> Option<SignOff> {
        SignOff::deserialize(self.extra.get("reviewed")?).ok()
    }
}

struct ByIdentifier<'a>(Vec<&'a Arc<Entry>>);

impl Serialize for ByIdentifier<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|entry| (&entry.identifier, entry)))
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("identifier", &self.identifier)?;
        map.serialize_entry("business_name", &self.business_name)?;
        map.serialize_entry("definition", &self.definition)?;
        map.serialize_entry("category", self.category.as_str())?;
        map.serialize_entry("confidence", &self.confidence.value())?;
        map.serialize_entry("source_files", &self.source_files)?;
        map.serialize_entry("component_ids", &self.component_ids)?;
        map.serialize_entry("status", self.status.as_str())?;
        for (key, text) in Link::KEYS.into_iter().zip(self.link.texts()) {
            if !text.is_empty() {
                map.serialize_entry(key, text)?;
            }
        }
        if !self.synonyms.is_empty() {
            map.serialize_entry("synonyms", &self.synonyms)?;
        }
        if !self.semantic_category.is_empty() {
            map.serialize_entry("semantic_category", &self.semantic_category)?;
        }
        if let Some(sign_off) = self.reviewed.as_ref().filter(|_| self.reviewed != self.nested_sign_off()) {
            map.serialize_entry("reviewed_by", &sign_off.by)?;
            map.serialize_entry("reviewed_at", &sign_off.at)?;
        }
        self.extra.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}

/// An entry as a file may hold it: any key may be absent or null.
#[derive(Default, Deserialize)]
#[serde(expecting = "a term, with an identifier and a business name")]
struct Written {
    identifier: Option<String>,
    business_name: Option<String>,
    definition: Option<String>,
    category: Option<Parsed<Category>>,
    confidence: Option<Parsed<Confidence>>,
    source_files: Option<Vec<String>>,
    component_ids: Option<Vec<ComponentId>>,
    status: Option<Parsed<Status>>,
    synonyms: Option<Vec<String>>,
    semantic_category: Option<String>,
    concept: Option<String>,
    qualifier: Option<String>,
    value_of: Option<String>,
    reviewed_by: Option<String>,
    reviewed_at: Option<String>,
    #[serde(flatten)]
    extra: Map<String, Value>,
}

impl Written {
    fn into_entry(self, identifier: String) -> Entry {
        let status = self.status.map_or(Status::Proposed, |status| status.0);
        let is_signed = self.reviewed_by.is_some() || self.reviewed_at.is_some();
        let entry = Entry {
            identifier,
            business_name: self.business_name.unwrap_or_default(),
            definition: self.definition.unwrap_or_default(),
            category: self.category.map_or(Category::Field, |category| category.0),
            confidence: self.confidence.map_or(Confidence::implied_by(status), |confidence| confidence.0),
            source_files: self.source_files.unwrap_or_default(),
            component_ids: self.component_ids.unwrap_or_default(),
            status,
            synonyms: self.synonyms.unwrap_or_default(),
            reviewed: is_signed.then(|| SignOff {
                by: self.reviewed_by.unwrap_or_default(),
                at: self.reviewed_at.unwrap_or_default(),
            }),
            semantic_category: self.semantic_category.unwrap_or_default(),
            link: Link::from_texts(
                [self.concept, self.qualifier, self.value_of].map(Option::unwrap_or_default),
            ),
            extra: self.extra,
        };
        Entry { reviewed: entry.reviewed.clone().or_else(|| entry.nested_sign_off()), ..entry }
    }
}

/// A text or number, checked while the parser is still on its line.
struct Parsed<T>(T);

impl<'de, T: FromStr<Err = String>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ParsedVisitor(PhantomData))
    }
}

struct ParsedVisitor<T>(PhantomData<T>);

impl<T: FromStr<Err = String>> Visitor<'_> for ParsedVisitor<T> {
    type Value = Parsed<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a word or a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Parsed<T>, E> {
        text.parse().map(Parsed).map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Parsed<T>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Parsed<T>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Parsed<T>, E> {
        self.visit_str(&number.to_string())
    }
}

impl<'de> Deserialize<'de> for Glossary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(GlossaryVisitor)
    }
}

struct GlossaryVisitor;

impl<'de> Visitor<'de> for GlossaryVisitor {
    type Value = Glossary;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a glossary, which is an object with \"entries\"")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Glossary, A::Error> {
        let mut glossary = Glossary::default();
        let mut has_terms = false;
        while let Some(key) = map.next_key::<String>()? {
            if key == "entries" || key == "rejected" {
                has_terms = true;
                map.next_value_seed(Section { glossary: &mut glossary, is_rejected: key == "rejected" })?;
            } else {
                Arc::make_mut(&mut glossary.extra).insert(key, map.next_value()?);
            }
        }
        if !has_terms && !glossary.extra.is_empty() {
            return Err(de::Error::custom("it is not a glossary, since it has no \"entries\""));
        }
        Ok(glossary)
    }
}

/// `entries` or `rejected`: an object by identifier, or a list.
struct Section<'a> {
    glossary: &'a mut Glossary,
    is_rejected: bool,
}

impl Section<'_> {
    fn add<E: de::Error>(&mut self, key: Option<String>, mut term: Written) -> Result<(), E> {
        let identifier = match (key, term.identifier.take()) {
            (Some(key), Some(identifier)) if key != identifier => {
                return Err(E::custom(format!(
                    "the term \"{key}\" has another identifier, \"{identifier}\""
                )));
            }
            (key, identifier) => key.or(identifier).unwrap_or_default(),
        };
        if identifier.trim().is_empty() {
            return Err(E::custom("a term has no identifier"));
        }
        if self.glossary.contains(&identifier) {
            return Err(E::custom(format!("the term \"{identifier}\" is repeated")));
        }
        if self.is_rejected {
            self.glossary.append(term.into_entry(identifier), true);
        } else if term.business_name.is_some() {
            self.glossary.append(term.into_entry(identifier), false);
        } else {
            return Err(E::custom(format!("the term \"{identifier}\" has no business_name")));
        }
        Ok(())
    }
}

impl<'de> de::DeserializeSeed<'de> for Section<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Section<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("terms by their identifiers")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, term)) = map.next_entry()? {
            self.add(Some(key), term)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            match item {
                Value::String(identifier) => self.add(Some(identifier), Written::default())?,
                term => self.add(None, Written::deserialize(term).map_err(de::Error::custom)?)?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::glossary::Format;

    fn parse(text: &str) -> Result<Glossary, String> {
        Glossary::parse(Path::new("g.json"), text).map_err(|error| error.to_string())
    }

    #[test]
    fn unknown_keys_survive_at_every_level() {
        let text = r#"{"team": {"a": [1]}, "rejected": {"tmp": {"why": "scratch"}},
            "entries": {"qty": {"business_name": "Quantity", "definition": null, "unit": {"si": false}}}}"#;
        let written = parse(text).unwrap().write(Format::Json);
        let value: Value = serde_json::from_str(&written).unwrap();
        assert_eq!(value["team"]["a"][0], 1);
        assert_eq!(value["rejected"]["tmp"]["why"], "scratch");
        assert_eq!(value["entries"]["qty"]["unit"]["si"], false);
        assert_eq!(parse(&written), parse(text));
    }

    #[test]
    fn faults_are_named_with_their_line() {
        let error = |body: &str| parse(&format!("{{\"entries\": {{\"a\": {{\n{body}\n}}}}}}")).unwrap_err();
        assert!(error("\"confidence\": 7, \"x\": 1").contains("line 2: the confidence 7 is not a number"));
        assert!(error("\"category\": \"noun\"").contains("line 2: the category \"noun\""));
        assert!(error("\"definition\": \"\"").contains("\"a\" has no business_name"));
        assert!(error("\"identifier\": \"b\"").contains("another identifier"));
        assert!(parse("{\"Trading\": {}}").unwrap_err().contains("not a glossary"));
    }

    #[test]
    fn rejected_terms_may_be_a_list_of_names() {
        assert!(parse(r#"{"entries": {}, "rejected": ["tmp"]}"#).unwrap().is_rejected("tmp"));
    }
}
