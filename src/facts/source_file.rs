//! A file of code.

use super::lines::LineIndex;
use super::{LanguageProfile, Lines};

#[derive(Debug)]
pub struct SourceFile {
    /// Relative to the root, with `/`.
    pub path: String,
    /// In lower case: `java`, `cobol`.
    pub language: &'static str,
    pub line_count: u32,
    /// Decoded and masked, with sequence columns and padding dropped and every line in its place.
    pub text: String,
    profile: LanguageProfile,
    lines: LineIndex,
    /// What CodeWiki puts in place of the path in an id: a PHP file's namespace.
    pub(super) namespace: Option<String>,
}

impl SourceFile {
    pub fn new(path: &str, language: &'static str, profile: LanguageProfile, text: String) -> Self {
        let lines = LineIndex::new(&text);
        Self {
            path: path.to_owned(),
            language,
            line_count: lines.count(),
            text,
            profile,
            lines,
            namespace: None,
        }
    }

    pub fn profile(&self) -> LanguageProfile {
        self.profile
    }

    pub fn set_namespace(&mut self, namespace: Option<String>) {
        self.namespace = namespace;
    }

    /// The text of these lines with their line ends, cut to the file.
    pub fn slice(&self, lines: Lines) -> &str {
        self.lines.slice(&self.text, lines)
    }
}
