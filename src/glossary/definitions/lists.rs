//! Lists of text as people and models write them in JSON.

use serde::de::{Deserialize, Deserializer, Error};
use serde_json::Value;

/// Null is the empty list, any other single value is a list of one, and nulls inside are dropped.
/// The text is kept to the byte. A map is an error that calls the list `name`.
pub fn text_list(value: &Value, name: &str) -> Result<Vec<String>, String> {
    if value.is_object() {
        return Err(format!("{name} is a map where a list is expected"));
    }
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let text = |(item, number): (&Value, usize)| match item {
        Value::Null => None,
        Value::String(text) => Some(Ok(text.clone())),
        Value::Bool(_) | Value::Number(_) => Some(Ok(item.to_string())),
        Value::Array(_) | Value::Object(_) => Some(Err(format!("item {number} of {name} is not text"))),
    };
    items.iter().zip(1..).filter_map(text).collect()
}

/// For serde: a [`text_list`] without its blank items.
pub(super) fn lenient<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let mut items = text_list(&Value::deserialize(deserializer)?, "this value").map_err(D::Error::custom)?;
    items.retain(|item| !item.trim().is_empty());
    Ok(items)
}

/// For serde: null stands for the empty value.
pub(super) fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
