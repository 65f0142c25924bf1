//! `--include` and `--exclude`, read as people type them.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::anyhow;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

pub struct Patterns {
    flag: &'static str,
    patterns: Vec<Pattern>,
}

struct Pattern {
    typed: String,
    globs: GlobSet,
    has_matched: AtomicBool,
}

impl Patterns {
    pub fn new(flag: &'static str, typed: &[String], root: &Path) -> anyhow::Result<Self> {
        let compile = |typed: &String| {
            let globs = globs(typed, root).map_err(|error| {
                anyhow!("{flag} {typed}: {}. Use a folder, a file or a pattern such as *.java.", error.kind())
            })?;
            Ok(Pattern { typed: typed.clone(), globs, has_matched: AtomicBool::new(false) })
        };
        Ok(Self { flag, patterns: typed.iter().map(compile).collect::<anyhow::Result<_>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether a pattern matches `path` or a folder above it.
    pub fn matches(&self, path: &str) -> bool {
        let mut found = false;
        for pattern in self.patterns.iter().filter(|pattern| pattern.globs.is_match(path)) {
            pattern.has_matched.store(true, Relaxed);
            found = true;
        }
        found
    }

    /// Whether `path` matches a pattern that says more than `*.java` does.
    pub fn singles_out(&self, path: &str) -> bool {
        self.patterns.iter().any(|pattern| !pattern.is_extension() && pattern.globs.is_match(path))
    }

    /// A pattern such as `*.java` picks among source files, and leaves their descriptors in.
    pub fn chooses_languages(&self) -> bool {
        self.patterns.iter().any(Pattern::is_extension)
    }

    /// A warning for each pattern that has matched nothing.
    pub fn unused(&self) -> impl Iterator<Item = String> {
        let unused = self.patterns.iter().filter(|pattern| !pattern.has_matched.load(Relaxed));
        unused.map(|pattern| format!("{} {} matches nothing", self.flag, pattern.typed))
    }
}

impl Pattern {
    fn is_extension(&self) -> bool {
        let extension = self.typed.trim_start_matches("**/").strip_prefix("*.");
        extension.is_some_and(|extension| !extension.contains(['.', '/', '\\']))
    }
}

/// A pattern matches at any depth, unless it starts with `./`, `/` or the root's own path.
fn globs(typed: &str, root: &Path) -> Result<GlobSet, globset::Error> {
    let typed = typed.trim_matches(['"', '\'']).replace('\\', "/");
    let root = root.to_string_lossy().replace('\\', "/") + "/";
    let anchored = [root.as_str(), "./", "/"].iter().find_map(|start| typed.strip_prefix(start));
    let pattern = match anchored {
        Some("") => "**".to_owned(),
        None if typed == "." => "**".to_owned(),
        Some(rest) => rest.trim_end_matches('/').to_owned(),
        None => format!("**/{}", typed.trim_start_matches("*/").trim_end_matches('/')),
    };
    let mut set = GlobSetBuilder::new();
    for glob in [format!("{pattern}/**"), pattern] {
        // Mainframe members have their extensions in either case.
        let is_by_extension = typed.starts_with("*.") && typed.matches('.').count() == 1;
        set.add(GlobBuilder::new(&glob).literal_separator(true).case_insensitive(is_by_extension).build()?);
    }
    set.build()
}
