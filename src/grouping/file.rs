//! `module_tree.json`. What we do not understand, and the order of keys, survive a load and a save.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::tree::MAX_DEPTH;
use super::{Module, ModuleId, ModuleTree, Origins, Pattern};
use crate::base::files::{self, FileError};
use crate::base::sign_off::SignOff;
use crate::facts::ComponentId;

const TREE_KEY: &str = "module_tree";
/// In the order in which a new module is written.
const KNOWN_KEYS: [&str; 8] =
    ["module_id", "path", "note", "accepted", "match", "components", "placed", "children"];

const STRUCTURE_KEYS: [&str; 3] = ["module_id", "components", "children"];

type Keys = Map<String, Value>;

/// A module's keys as they were read. `components` and `children` hold only their empty spelling.
#[derive(Clone, Debug, Default)]
pub struct Layout(Option<Arc<Keys>>);

impl Layout {
    fn unknown(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter().flat_map(|keys| keys.iter()).filter(|(key, _)| !KNOWN_KEYS.contains(&key.as_str()))
    }
}

/// Spelling is not content: a module equals itself saved and loaded again.
impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.unknown().eq(other.unknown())
    }
}

impl Eq for Layout {}

/// The keys of a wrapped file, with `null` in the tree's place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wrapper(Option<Arc<Keys>>);

impl ModuleTree {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(path, &files::read_text(path)?)
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        if is_wrapped(text) {
            files::parse_json(path, text).map(|Wrapped(tree)| tree)
        } else {
            files::parse_json(path, text).map(|Plain(modules)| modules.into())
        }
    }

    /// An unedited tree gives the JSON value that it was read from, in the same order.
    pub fn to_json(&self) -> String {
        files::pretty_json(self)
    }
}

/// A module may itself be called `module_tree`; a wrapper is told by what stands in and beside it.
fn is_wrapped(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Top {
        module_tree: Keys,
        projection_name: Option<IgnoredAny>,
        saved_at: Option<IgnoredAny>,
    }
    text.contains("\"module_tree\"")
        && serde_json::from_str(text).is_ok_and(|top: Top| {
            top.projection_name.or(top.saved_at).is_some() || top.module_tree.values().all(Value::is_object)
        })
}

struct Plain(Vec<Arc<Module>>);

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Level { depth: 1 }).map(|(modules, _)| Self(modules))
    }
}

struct Wrapped(ModuleTree);

impl<'de> Deserialize<'de> for Wrapped {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(ModuleTree::default()))
    }
}

impl<'de> Visitor<'de> for Wrapped {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object that holds \"module_tree\"")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut keys = Keys::new();
        while let Some(key) = map.next_key::<String>()? {
            if key == TREE_KEY {
                self.0.modules = map.next_value::<Plain>()?.0;
                keys.insert(key, Value::Null);
            } else {
                keys.insert(key, map.next_value()?);
            }
        }
        self.0.wrapper = Wrapper(Some(Arc::new(keys)));
        Ok(self)
    }
}

/// Reads the modules of one level, and how the file spells "none" there.
struct Level {
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for Level {
    type Value = (Vec<Arc<Module>>, Value);

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level {
    type Value = (Vec<Arc<Module>>, Value);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of modules by name")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok((Vec::new(), Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        match items.next_element::<IgnoredAny>()? {
            None => Ok((Vec::new(), Value::Array(Vec::new()))),
            Some(_) => Err(de::Error::invalid_type(de::Unexpected::Other("a list"), &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut modules = Vec::new();
        while let Some(name) = map.next_key()? {
            if self.depth > MAX_DEPTH {
                let cause = format!("modules are nested past the depth limit of {MAX_DEPTH} levels");
                return Err(de::Error::custom(cause));
            }
            modules.push(Arc::new(map.next_value_seed(Body { name, depth: self.depth })?));
        }
        Ok((modules, Value::Object(Keys::new())))
    }
}

/// Reads one module.
struct Body {
    name: String,
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for Body {
    type Value = Module;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Module, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Body {
    type Value = Module;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the module \"{}\" to be an object with \"components\" and \"children\"", self.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Module, A::Error> {
        let mut module = Module { name: self.name, ..Module::default() };
        let mut keys = Keys::new();
        while let Some(key) = map.next_key::<String>()? {
            let kept = match key.as_str() {
                "components" => map.next_value::<Option<Vec<ComponentId>>>()?.map_or(Value::Null, |ids| {
                    module.components = ids;
                    Value::Array(Vec::new())
                }),
                "children" => {
                    let (children, none) = map.next_value_seed(Level { depth: self.depth + 1 })?;
                    module.children = children;
                    none
                }
                "match" => {
                    let value = map.next_value()?;
                    module.patterns = patterns_of(&value).map_err(de::Error::custom)?;
                    value
                }
                _ => map.next_value()?,
            };
            keys.insert(key, kept);
        }
        module.stored_id = keys.get("module_id").map(text_of).filter(|id| !id.is_empty()).map(ModuleId::from);
        module.folder = keys.get("path").map_or("", text_of).to_owned();
        module.note = keys.get("note").map_or("", text_of).to_owned();
        module.accepted = keys.get("accepted").and_then(sign_off_of);
        module.origins = keys.get("placed").map(origins_of).unwrap_or_default();
        module.layout = Layout(Some(Arc::new(keys)));
        Ok(module)
    }
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A list of patterns, or one alone.
fn patterns_of(value: &Value) -> anyhow::Result<Vec<Pattern>> {
    let pattern = |item: &Value| match item {
        Value::String(text) => Pattern::new(text),
        _ => anyhow::bail!("\"match\" must be a list of patterns, such as [\"sales/**\", \"SL*\"]"),
    };
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => items.iter().map(pattern).collect(),
        one => Ok(vec![pattern(one)?]),
    }
}

fn origins_of(value: &Value) -> Origins {
    Origins::deserialize(value).unwrap_or_default()
}

fn sign_off_of(value: &Value) -> Option<SignOff> {
    SignOff::deserialize(value).ok()
}

impl Serialize for ModuleTree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(keys) = &self.wrapper.0 else { return ByName(&self.modules).serialize(serializer) };
        let tree = || Written::Modules(ByName(&self.modules));
        serializer.collect_map(
            keys.iter().map(|(key, kept)| (key, if key == TREE_KEY { tree() } else { Written::Kept(kept) })),
        )
    }
}

struct ByName<'a>(&'a [Arc<Module>]);

impl Serialize for ByName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|module| (&module.name, module)))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Written<'a> {
    Kept(&'a Value),
    Text(&'a str),
    SignOff(&'a SignOff),
    Patterns(Vec<&'a str>),
    Origins(&'a Origins),
    Ids(&'a [ComponentId]),
    Modules(ByName<'a>),
}

impl Module {
    /// Its keys in the file, but for its id, its code and its children. A merge goes through these
    /// one by one, so a field that a module writes and reads is merged with no more work.
    pub fn details(&self) -> Keys {
        let mut keys = self.keys();
        keys.retain(|key, _| !STRUCTURE_KEYS.contains(&key.as_str()));
        keys
    }

    /// Fails if a value does not suit its key.
    pub fn with_details(&self, details: Keys) -> serde_json::Result<Self> {
        let mut keys = self.keys();
        keys.retain(|key, _| STRUCTURE_KEYS.contains(&key.as_str()) || details.contains_key(key));
        // A key that is new to the module has no place in its layout yet.
        let layout: Vec<_> = keys.keys().cloned().collect();
        keys.extend(details);
        let mut module = Body { name: self.name.clone(), depth: 1 }.deserialize(Value::Object(keys))?;
        if let Some(keys) = &mut module.layout.0 {
            Arc::make_mut(keys).retain(|key, _| layout.contains(key) || !KNOWN_KEYS.contains(&key.as_str()));
        }
        Ok(Self { children: self.children.clone(), ..module })
    }

    fn keys(&self) -> Keys {
        match serde_json::to_value(Self { children: Vec::new(), ..self.clone() }) {
            Ok(Value::Object(keys)) => keys,
            _ => unreachable!("a module is written as an object"),
        }
    }

    /// What to write under `key`: the value that was read, for as long as it still holds.
    fn written<'a>(&'a self, key: &str) -> Option<Written<'a>> {
        let is_new = self.layout.0.is_none();
        let kept = self.layout.0.as_ref().and_then(|keys| keys.get(key));
        let text = |now: &'a str| match kept {
            Some(kept) if text_of(kept) == now => Some(Written::Kept(kept)),
            _ => (!now.is_empty()).then_some(Written::Text(now)),
        };
        match key {
            "module_id" => text(self.stored_id.as_ref().map_or("", ModuleId::as_str)),
            "path" => text(&self.folder),
            "note" => text(&self.note),
            "accepted" if kept.and_then(sign_off_of) != self.accepted => {
                self.accepted.as_ref().map(Written::SignOff)
            }
            "match" if kept.and_then(|kept| patterns_of(kept).ok()).unwrap_or_default() != self.patterns => {
                (!self.patterns.is_empty())
                    .then(|| Written::Patterns(self.patterns.iter().map(Pattern::as_str).collect()))
            }
            "placed" if kept.map(origins_of).unwrap_or_default() != self.origins => {
                (!self.origins.is_empty()).then_some(Written::Origins(&self.origins))
            }
            "components" if is_new || !self.components.is_empty() => Some(Written::Ids(&self.components)),
            "children" if is_new || !self.children.is_empty() => {
                Some(Written::Modules(ByName(&self.children)))
            }
            _ => kept.map(Written::Kept),
        }
    }
}

impl Serialize for Module {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys: Vec<&str> =
            self.layout.0.iter().flat_map(|keys| keys.keys()).map(String::as_str).collect();
        // A key that the file lacked goes where a new module has it, so both save as the same bytes.
        for (rank, key) in KNOWN_KEYS.iter().enumerate() {
            if !keys.contains(key) {
                let after = keys.iter().rposition(|other| KNOWN_KEYS[..rank].contains(other));
                keys.insert(after.map_or(0, |position| position + 1), key);
            }
        }
        let mut map = serializer.serialize_map(None)?;
        for key in keys {
            if let Some(value) = self.written(key) {
                map.serialize_entry(key, &value)?;
            }
        }
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grouping::{ModulePath, TreeEdit};

    fn parse(text: &str) -> Result<ModuleTree, FileError> {
        ModuleTree::parse(Path::new("tree.json"), text)
    }

    #[test]
    fn untidy_files_save_as_they_were_read() {
        for text in [
            "{}",
            r#"{"B": {"children": {"B": {"components": ["x", "x"]}}, "owner": [1], "components": null}, "A/z": {}}"#,
            r#"{"A": {"path": null, "note": "", "accepted": true, "components": [], "children": []}}"#,
            r#"{"A": {"accepted": {"at": "then", "by": "me", "role": "lead"}, "children": null, "path": ["a"]}}"#,
            r#"{"projection_name": null, "module_tree": {"A": {"components": ["a"]}}, "saved_at": "then"}"#,
            r#"{"module_tree": {"components": ["a"], "children": {}}}"#,
        ] {
            let value: Value = serde_json::from_str(text).unwrap();
            assert_eq!(parse(text).unwrap().to_json(), files::pretty_json(&value));
        }
    }

    #[test]
    fn a_wrapper_is_told_from_a_module_of_that_name() {
        let top = |text| parse(text).unwrap().modules[0].name.clone();
        assert_eq!(top(r#"{"module_tree": {"A": {"components": []}}}"#), "A");
        assert_eq!(top(r#"{"module_tree": {"components": []}}"#), "module_tree");
    }

    #[test]
    fn an_edit_saves_the_same_before_and_after_a_reload() {
        let new = ModuleTree::from(vec![Arc::new(Module::new("A", vec!["a".into()], Vec::new()))]);
        let [new, loaded] = [parse(&new.to_json()).unwrap(), new].map(|mut tree| {
            tree.apply(TreeEdit::Note { module: ModulePath::parse("A"), note: "Old".into() }).unwrap();
            tree
        });
        assert_eq!(new.to_json(), loaded.to_json());
        assert_eq!(parse(&new.to_json()).unwrap(), new);
    }

    #[test]
    fn a_wrong_shape_is_named_with_its_line() {
        let error = parse("{\"A\": {},\n\"B\": [\"x\"]}").unwrap_err();
        assert_eq!(error.line, Some(2));
        assert!(error.cause.contains("the module \"B\" to be an object"), "{error}");
        assert_eq!(parse("{\"A\": {\n\n\"components\": [7]}}").unwrap_err().line, Some(3));
    }

    #[test]
    fn depth_has_a_limit() {
        let nested = |depth| format!("{}{{}}{}", r#"{"m": {"children": "#.repeat(depth), "}}".repeat(depth));
        assert_eq!(parse(&nested(MAX_DEPTH)).unwrap().walk().len(), MAX_DEPTH);
        for depth in [MAX_DEPTH + 1, 10_000] {
            assert!(parse(&nested(depth)).unwrap_err().cause.contains("depth limit"));
        }
    }
}
