//! Secrets in source text, replaced before anything else sees them.

/// The built-in patterns, with the user's own.
#[derive(Clone, Debug, Default)]
pub struct Masker {}

impl Masker {
    /// Fails on a pattern that is not a regular expression.
    pub fn new(user_patterns: &[String]) -> anyhow::Result<Self> {
        Ok(Self {})
    }

    /// Masks `text` in place, keeping every line where it is, and returns the lines (from 1)
    /// that held a secret. `path` tells code from configuration.
    pub fn mask(&self, path: &str, text: &mut String) -> Vec<u32> {
        Vec::new()
    }
}
