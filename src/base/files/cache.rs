//! Results that can be made again, kept in the user's cache folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Past this size, the entries of one kind that were written longest ago are removed.
const MAX_BYTES: u64 = 512 << 20;

/// The folders that this process has pruned.
static PRUNED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// One kind of result, with a file for each key. An entry that is damaged, or that cannot be read
/// or written, is only a miss.
#[derive(Clone, Debug)]
pub struct FileCache {
    folder: PathBuf,
}

impl FileCache {
    /// Touches no file.
    pub fn new(cache_folder: &Path, kind: &str) -> Self {
        Self { folder: cache_folder.join(kind) }
    }

    pub fn read(&self, key: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.file(key)).ok()?;
        let (value, checksum) = bytes.split_last_chunk::<{ blake3::OUT_LEN }>()?;
        if blake3::hash(value) != *checksum {
            return None;
        }
        bytes.truncate(bytes.len() - blake3::OUT_LEN);
        Some(bytes)
    }

    pub fn write(&self, key: &[u8], value: &[u8]) {
        let mut pruned = PRUNED.lock().unwrap_or_else(PoisonError::into_inner);
        if !pruned.contains(&self.folder) {
            pruned.push(self.folder.clone());
            let _ = prune(&self.folder, MAX_BYTES);
        }
        drop(pruned);
        let _ = self.try_write(key, value);
    }

    /// The checksum catches a write that a crash cut short, so there is no need to wait for the disk.
    fn try_write(&self, key: &[u8], value: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut staged = tempfile::NamedTempFile::new_in(&self.folder)?;
        staged.write_all(value)?;
        staged.write_all(blake3::hash(value).as_bytes())?;
        staged.persist(self.file(key))?;
        Ok(())
    }

    fn file(&self, key: &[u8]) -> PathBuf {
        self.folder.join(&blake3::hash(key).to_hex()[..40])
    }
}

/// Removes the oldest files in `folder` until the rest fit in `limit`.
fn prune(folder: &Path, limit: u64) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let metadata = entry.metadata()?;
        if metadata.is_dir() {
            // No entry is a folder, so this is what an older build cached.
            fs::remove_dir_all(entry.path())?;
        } else {
            files.push((metadata.modified()?, metadata.len(), entry.path()));
        }
    }
    files.sort();
    let mut total: u64 = files.iter().map(|(_, size, _)| size).sum();
    for (_, size, path) in files {
        if total > limit {
            fs::remove_file(path)?;
            total -= size;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::folder;

    #[test]
    fn a_damaged_entry_is_a_miss() {
        let base = folder(&[]);
        let cache = FileCache::new(base.path(), "kind");
        cache.write(b"key", b"value");
        assert_eq!((cache.read(b"key"), cache.read(b"other")), (Some(b"value".to_vec()), None));
        fs::write(cache.file(b"key"), [0; 40]).unwrap();
        assert_eq!(cache.read(b"key"), None);
    }

    #[test]
    fn pruning_stops_once_the_rest_fit() {
        let base = folder(&[("a", "1234"), ("b", "1234"), ("c", "1234")]);
        prune(base.path(), 8).unwrap();
        assert_eq!(fs::read_dir(base.path()).unwrap().count(), 2);
    }
}
