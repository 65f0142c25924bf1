//! Routes, listeners, beans and data access that only a framework's conventions make.

mod aspnet;
mod components;
mod express;
mod java_data;
mod java_routes;
mod python;

use serde_json::Value;

use super::Report;
use crate::sandbox::Sandbox;

fn table(files: &[(&str, &str)], name: &str) -> Vec<Value> {
    let rows = Sandbox::new(files).json(&["dictionary", "--table", name, "--format", "json"]);
    rows.as_array().unwrap().clone()
}

/// Each as `VERB /path handler`, sorted by path.
fn routes(files: &[(&str, &str)]) -> Vec<String> {
    let cells = |row: &Value| ["verb", "route", "handler"].map(|key| row[key].as_str().unwrap()).join(" ");
    table(files, "routes").iter().map(cells).collect()
}

impl Report {
    /// The stores of a component, each as `NAME r`, `NAME w` or `NAME rw`.
    #[track_caller]
    fn stores(&self, tail: &str) -> Vec<String> {
        let store = |it: &Value| {
            let mark = |key: &str| if it[key] == true { key[..1].to_owned() } else { String::new() };
            format!("{} {}{}", it["store"].as_str().unwrap(), mark("reads"), mark("writes"))
        };
        self.component(tail)["data_access"].as_array().into_iter().flatten().map(store).collect()
    }

    /// The names of the components that a component depends on.
    #[track_caller]
    fn used_names(&self, tail: &str) -> Vec<&str> {
        self.uses(tail).into_iter().map(|id| id.rsplit("::").next().unwrap()).collect()
    }

    fn unused_names(&self) -> Vec<&str> {
        let ids = self.0["unused"].as_array().unwrap().iter();
        ids.map(|id| id.as_str().unwrap().rsplit("::").next().unwrap()).collect()
    }
}
