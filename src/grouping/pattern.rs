//! Patterns on a component's path or name: `match` in the file, and the workbench's filter.

use anyhow::{Result, anyhow, ensure};
use globset::{GlobBuilder, GlobMatcher};

use crate::facts::{Analysis, ComponentIndex, paths};

/// A glob, in any letter case. With a slash it is matched against the path, and without one against
/// the names of the component and of its file. `orders/` stands for any folder of that name.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    matcher: GlobMatcher,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self> {
        let trimmed = text.trim();
        ensure!(!trimmed.is_empty(), "a pattern cannot be empty. Write one such as sales/** or SL*");
        let slashed = trimmed.replace('\\', "/");
        let relative = slashed.trim_start_matches("./").trim_start_matches('/');
        let glob = if relative.ends_with('/') { format!("**/{relative}**") } else { relative.to_owned() };
        let glob = GlobBuilder::new(&glob).case_insensitive(true).literal_separator(true).build();
        let glob =
            glob.map_err(|error| anyhow!("the pattern \"{trimmed}\" is not valid: {}", error.kind()))?;
        // `compile_matcher` panics on a glob that is too large, where a set reports it.
        globset::GlobSet::new([&glob])
            .map_err(|_| anyhow!("a pattern is too long. Write several shorter ones"))?;
        Ok(Self { text: text.to_owned(), matcher: glob.compile_matcher() })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn matches(&self, analysis: &Analysis, component: ComponentIndex) -> bool {
        let path = analysis.file_of(component).path.as_str();
        if self.text.contains(['/', '\\']) {
            return self.matcher.is_match(path);
        }
        let names = [analysis[component].declared.name.as_str(), paths::name(path), paths::stem(path)];
        names.iter().any(|name| self.matcher.is_match(name))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Pattern {}
