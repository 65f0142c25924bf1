//! `application.properties` and `application.yml`, as Spring and Quarkus read them with no profile.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser};

use crate::facts::{Analysis, paths};
use crate::readers::discovery::origin;

/// For each key, the files that set it and its value in each.
#[derive(Default)]
pub struct Settings(FxHashMap<String, Vec<(String, String)>>);

impl Settings {
    pub fn read(analysis: &Analysis) -> Self {
        let mut settings = Self::default();
        for path in &analysis.other_files {
            let read = match paths::extension(path) {
                _ if !matches!(paths::stem(path), "application" | "bootstrap") || origin::is_test(path) => {
                    continue;
                }
                "properties" => properties,
                "yml" | "yaml" => yaml,
                _ => continue,
            };
            for (key, value) in read(&analysis.read_other(path).unwrap_or_default()) {
                settings.0.entry(relaxed(&key)).or_default().push((path.clone(), value));
            }
        }
        settings
    }

    /// The value in the file below `folder` that is nearest to `from`.
    pub fn nearest(&self, from: &str, key: &str, folder: &str) -> Option<&str> {
        let all = self.0.get(&relaxed(key))?.iter().filter(|(path, _)| paths::is_within(path, folder));
        all.min_by_key(|(path, _)| Reverse(paths::closeness(from, path))).map(|(_, value)| value.as_str())
    }
}

/// Spring takes `context-path` and `contextPath` for one key.
fn relaxed(key: &str) -> String {
    key.to_ascii_lowercase().replace(['-', '_'], "")
}

fn properties(text: &str) -> Vec<(String, String)> {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with(['#', '!']));
    let pairs = lines.filter_map(|line| line.split_once(['=', ':']));
    pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect()
}

/// The plain values of the first document; later ones are for profiles.
fn yaml(text: &str) -> Vec<(String, String)> {
    const MAX_DEPTH: usize = 20;
    // Maven fills in `@name@` before Spring reads the file, and YAML allows no value to start so.
    let text = text.replace(": @", ": ");
    // For each open mapping, the key whose value comes next.
    let (mut keys, mut lists) = (Vec::<Option<String>>::new(), 0_usize);
    let mut pairs = Vec::new();
    for (event, _) in Parser::new_from_str(&text).map_while(Result::ok) {
        match event {
            Event::DocumentEnd => break,
            Event::SequenceStart(..) => lists += 1,
            Event::SequenceEnd if lists > 1 => lists -= 1,
            Event::SequenceEnd => {
                lists = 0;
                keys.last_mut().map(Option::take);
            }
            _ if lists > 0 => {}
            Event::MappingStart(..) => keys.push(None),
            Event::MappingEnd => {
                keys.pop();
                keys.last_mut().map(Option::take);
            }
            Event::Alias(_) => _ = keys.last_mut().map(Option::take),
            Event::Scalar(text, ..) => match keys.last_mut() {
                Some(key @ None) => *key = Some(text.into_owned()),
                _ => {
                    let path: Vec<_> = keys.iter().take(MAX_DEPTH).flatten().map(String::as_str).collect();
                    pairs.push((path.join("."), text.into_owned()));
                    keys.last_mut().map(Option::take);
                }
            },
            _ => {}
        }
    }
    pairs
}
