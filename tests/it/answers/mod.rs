//! `trace`, `uses`, `impact`, `business-rules` and `assess`.

mod cobol;
mod java;

use serde_json::Value;

/// For each element of a JSON array, these of its values joined by spaces.
fn rows(array: &Value, keys: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row =
        |row: &Value| keys.iter().map(|key| text(&row[key])).collect::<Vec<_>>().join(" ").trim().to_owned();
    array.as_array().unwrap().iter().map(row).collect()
}
