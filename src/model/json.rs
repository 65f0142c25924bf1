//! Finds the JSON in a reply, and reads its elements as text, lists, maps or metrics.

use std::cmp::Reverse;

use serde_json::Value;

/// A value in a reply, with the name by which errors call it. What is absent reads as null.
#[derive(Clone, Debug)]
pub struct Element<'a> {
    name: String,
    value: &'a Value,
}

impl<'a> Element<'a> {
    pub fn field(&self, key: &str) -> Self {
        Self { name: format!("\"{key}\""), value: &self.value[key] }
    }

    pub fn is_null(&self) -> bool {
        self.value.is_null()
    }

    pub fn is_map(&self) -> bool {
        self.value.is_object()
    }

    /// Null is empty, and a number or a boolean is its spelling.
    pub fn text(&self) -> Result<String, String> {
        match self.value {
            Value::Null => Ok(String::new()),
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Bool(_) | Value::Number(_) => Ok(self.value.to_string()),
            Value::Array(_) | Value::Object(_) => Err(self.mismatch("text")),
        }
    }

    /// Null is the empty list, any other single value is a list of one, and nulls inside are dropped.
    pub fn list(&self) -> Result<Vec<String>, String> {
        match self.value {
            Value::Object(_) => Err(self.mismatch("a list")),
            _ => self.items().iter().map(Self::text).collect(),
        }
    }

    /// The elements of a list of any type, by the rules of [`list`](Self::list).
    pub fn items(&self) -> Vec<Self> {
        let values = self.value.as_array().map_or(std::slice::from_ref(self.value), Vec::as_slice);
        let present = values.iter().zip(1..).filter(|(value, _)| !value.is_null());
        present
            .map(|(value, number)| Self { name: format!("item {number} of {}", self.name), value })
            .collect()
    }

    /// Null is the empty map.
    pub fn map(&self) -> Result<Vec<(&'a str, Self)>, String> {
        match self.value {
            Value::Null => Ok(Vec::new()),
            Value::Object(map) => Ok(map.keys().map(|key| (key.as_str(), self.field(key))).collect()),
            _ => Err(self.mismatch("a map")),
        }
    }

    /// A number, perhaps in quotes or as a percentage.
    pub fn metric(&self) -> Result<Option<f64>, String> {
        let text = self.text().map_err(|_| self.mismatch("a number"))?;
        let (digits, scale) = text.strip_suffix('%').map_or((text.as_str(), 1.0), |digits| (digits, 100.0));
        match digits.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Some(number / scale)),
            _ if text.is_empty() => Ok(None),
            _ => Err(self.mismatch("a number")),
        }
    }

    fn mismatch(&self, expected: &str) -> String {
        let found = match self.value {
            Value::Array(_) => "a list",
            Value::Object(_) => "a map",
            _ => "text",
        };
        format!("{} is {found} where {expected} is expected", self.name)
    }
}

/// What `reader` makes of the longest piece of JSON in `text` that it accepts.
pub fn read_json<T>(text: &str, reader: impl Fn(Element<'_>) -> Result<T, String>) -> Result<T, String> {
    let mut pieces = pieces(text);
    pieces.sort_by_key(|piece| Reverse(piece.len()));
    let mut first_fault = None;
    for piece in pieces {
        let value = serde_json::from_str(&piece).map_err(|error| format!("its JSON is not valid ({error})"));
        match value.and_then(|value| reader(Element { name: "the reply".into(), value: &value })) {
            Ok(read) => return Ok(read),
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    Err(first_fault.unwrap_or_else(|| "it holds no complete JSON".into()))
}

/// The outermost bracketed runs that start as JSON does. Fences and prose need no handling: they
/// are whatever lies between.
fn pieces(mut text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while let Some(start) = text.find(['{', '[']) {
        let (opening, inside) = text[start..].split_at(1);
        let firsts: &[char] = if opening == "{" { &['"', '}'] } else { &['"', '{', ']'] };
        if !inside.trim_start().starts_with(firsts) {
            text = inside;
            continue;
        }
        // The inner values of a piece that never closes must not pass for the whole reply.
        let Some((piece, rest)) = balanced(&text[start..]) else { break };
        pieces.push(piece);
        text = rest;
    }
    pieces
}

/// The run up to the matching bracket, and the text after it. Mends two habits of models: a
/// trailing comma, and a line break inside a string.
fn balanced(text: &str) -> Option<(String, &str)> {
    let mut piece = String::new();
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if escaped => escaped = false,
            '\\' if in_string => escaped = true,
            '"' => in_string = !in_string,
            '\n' if in_string => {
                piece.push_str("\\n");
                continue;
            }
            '{' | '[' if !in_string => depth += 1,
            '}' | ']' if !in_string => {
                depth -= 1;
                piece.truncate(piece.trim_end().trim_end_matches(',').len());
            }
            _ => {}
        }
        piece.push(c);
        if depth == 0 {
            return Some((piece, &text[at + 1..]));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(reply: &str) -> Result<Vec<String>, String> {
        read_json(reply, |reply| reply.field("a").list())
    }

    #[test]
    fn json_is_found_in_prose_and_in_any_fence() {
        let replies = [
            r#"{"a": ["```}"]}"#,
            "See {this} and [1]:\n`````json\n{\"a\": [\"```}\",],}\n`````\nNot {\"a\": 1}.",
            "<ANSWER>{\"a\": \"```}\"}</ANSWER>",
        ];
        for reply in replies {
            assert_eq!(list(reply).unwrap(), ["```}"], "{reply}");
        }
    }

    #[test]
    fn prose_and_cut_off_json_are_faults() {
        assert_eq!(list("I cannot.").unwrap_err(), "it holds no complete JSON");
        assert_eq!(list(r#"{"b": {"a": 1}, "c": ["#).unwrap_err(), "it holds no complete JSON");
    }

    #[test]
    fn anything_but_a_map_reads_as_a_list() {
        assert_eq!(list(r#"{"a": null}"#).unwrap(), [""; 0]);
        assert_eq!(list(r#"{"a": 7}"#).unwrap(), ["7"]);
        assert_eq!(list(r#"{"a": ["x", null, true]}"#).unwrap(), ["x", "true"]);
        assert_eq!(list(r#"{"a": {}}"#).unwrap_err(), "\"a\" is a map where a list is expected");
        assert_eq!(list(r#"{"a": [1, {}]}"#).unwrap_err(), "item 2 of \"a\" is a map where text is expected");
    }

    #[test]
    fn a_metric_may_be_quoted_or_a_percentage() {
        let metric = |value| read_json(&format!("{{\"a\": {value}}}"), |reply| reply.field("a").metric());
        assert_eq!(["0.5", "\"50%\"", "null"].map(metric), [Ok(Some(0.5)), Ok(Some(0.5)), Ok(None)]);
        assert!(metric("\"high\"").is_err());
    }
}
