//! Small source trees for unit tests.

use std::fs;
use std::sync::Arc;

use tempfile::TempDir;

use crate::base::progress::Progress;
use crate::facts::Analysis;
use crate::readers;

/// A temporary folder that holds these `(path, text)` files.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The analysis of these `(path, text)` files, with default options and no cache.
pub fn analysed(files: &[(&str, &str)]) -> Arc<Analysis> {
    let folder = folder(files);
    let options = readers::Options::default();
    Arc::new(readers::analyse(folder.path(), &options, &Progress::default()).unwrap())
}
