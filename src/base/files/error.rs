//! An error about one file.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Names the file, the line where one is known, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub cause: String,
    pub fix: String,
}

impl FileError {
    /// `cause` is a lower-case phrase, and `fix` a sentence.
    pub fn new(path: &Path, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line: None, cause: cause.into(), fix: fix.into() }
    }

    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// A failure to `verb` ("read", "write") the file.
    pub fn io(path: &Path, verb: &str, error: &io::Error) -> Self {
        use io::ErrorKind as Kind;
        let (cause, fix) = match error.kind() {
            Kind::NotFound => ("it does not exist", "Check the path."),
            Kind::PermissionDenied => {
                ("permission denied", "Check its permissions, or choose another place.")
            }
            Kind::ReadOnlyFilesystem => ("the disk is read-only", "Choose another place."),
            Kind::StorageFull | Kind::QuotaExceeded => ("the disk is full", "Free some space and try again."),
            Kind::IsADirectory => ("it is a folder", "Name a file."),
            Kind::NotADirectory | Kind::AlreadyExists => {
                ("a file stands where a folder must be", "Choose another place.")
            }
            _ => {
                return Self::new(
                    path,
                    format!("cannot {verb} it: {error}"),
                    "Check the path and try again.",
                );
            }
        };
        Self::new(path, format!("cannot {verb} it: {cause}"), fix)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}. {}", self.cause.trim_end_matches('.'), self.fix)
    }
}

impl std::error::Error for FileError {}
