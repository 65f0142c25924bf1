//! What was parsed before, keyed by each file's path and text.
//!
//! A source folder has its own cache folder, with its entries spread over a few shards so that one
//! changed file rewrites little. A shard starts with a checksum keyed by the build and the options:
//! one that is damaged or stale fails it and counts as empty. No failure here reaches the user.

use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Options;

const SHARDS: usize = 16;

/// Past this size, the caches of the folders that changed longest ago are removed.
const MAX_BYTES: u64 = 512 << 20;

type Key = [u8; 32];

/// With no shards, it holds and keeps nothing.
#[derive(Default)]
pub struct Cache {
    folder: PathBuf,
    version: Key,
    shards: Vec<Shard>,
}

#[derive(Default)]
struct Shard {
    bytes: Vec<u8>,
    entries: FxHashMap<Key, Range<usize>>,
    /// The entries that this run used, with the bytes of those that it made.
    used: Mutex<Vec<(Key, Option<Vec<u8>>)>>,
}

/// The place of one file's entry.
pub struct Slot<'a>(Option<(&'a Shard, Key)>);

impl Cache {
    pub fn open(root: &Path, options: &Options) -> Self {
        let (Some(base), Some(version)) = (&options.cache, version(options)) else { return Self::default() };
        // Sessions with other filters get a folder of their own, so that they do not evict each other.
        let name = blake3::hash(format!("{root:?} {options:?}").as_bytes()).to_hex();
        let folder = base.join("analysis").join(&name[..16]);
        let load = |index: usize| Shard::load(&folder.join(index.to_string()), &version).unwrap_or_default();
        let shards = (0..SHARDS).into_par_iter().map(load).collect();
        Self { folder, version, shards }
    }

    pub fn slot(&self, path: &str, text: &str) -> Slot<'_> {
        let shard = self.shards.get(FxBuildHasher.hash_one(path) as usize % SHARDS);
        let key =
            || blake3::Hasher::new().update(path.as_bytes()).update(&[0]).update(text.as_bytes()).finalize();
        Slot(shard.map(|shard| (shard, key().into())))
    }

    /// Keeps the entries that were used since opening, and no others.
    pub fn save(self) {
        let save = |(index, shard): (usize, Shard)| {
            shard.save(&self.folder.join(index.to_string()), &self.version).unwrap_or(false)
        };
        let written =
            self.shards.into_par_iter().enumerate().map(save).filter(|&is_written| is_written).count();
        if written > 0
            && let Some(base) = self.folder.parent()
        {
            let _ = prune(base, MAX_BYTES);
        }
    }
}

/// Any new build may read files differently, so the program's own size and date are the version.
fn version(options: &Options) -> Option<Key> {
    let program = fs::metadata(std::env::current_exe().ok()?).ok()?;
    let build = (env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?);
    Some(blake3::hash(format!("{build:?} {:?}", options.mask).as_bytes()).into())
}

impl Slot<'_> {
    pub fn load<T: DeserializeOwned>(&self) -> Option<T> {
        let (shard, key) = self.0?;
        let value = postcard::from_bytes(&shard.bytes[shard.entries.get(&key)?.clone()]).ok()?;
        shard.keep(key, None);
        Some(value)
    }

    pub fn store(&self, value: &impl Serialize) {
        if let Some((shard, key)) = self.0
            && let Ok(mut bytes) = postcard::to_stdvec(value)
        {
            bytes.shrink_to_fit();
            shard.keep(key, Some(bytes));
        }
    }
}

impl Shard {
    fn load(path: &Path, version: &Key) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        let (checksum, mut rest) = bytes.split_first_chunk::<32>()?;
        if blake3::keyed_hash(version, rest) != *checksum {
            return None;
        }
        let mut entries = FxHashMap::default();
        while !rest.is_empty() {
            let ((key, entry), after): ((Key, &[u8]), _) = postcard::take_from_bytes(rest).ok()?;
            let end = bytes.len() - after.len();
            entries.insert(key, end - entry.len()..end);
            rest = after;
        }
        Some(Self { bytes, entries, used: Mutex::default() })
    }

    fn keep(&self, key: Key, made: Option<Vec<u8>>) {
        self.used.lock().unwrap_or_else(PoisonError::into_inner).push((key, made));
    }

    /// Returns whether there was anything to write.
    fn save(self, path: &Path, version: &Key) -> io::Result<bool> {
        let used = self.used.into_inner().unwrap_or_else(PoisonError::into_inner);
        if used.len() == self.entries.len() && used.iter().all(|(_, made)| made.is_none()) {
            return Ok(false);
        }
        let mut body = Vec::new();
        for (key, made) in used {
            let entry = made.as_deref().unwrap_or_else(|| &self.bytes[self.entries[&key].clone()]);
            body = postcard::to_extend(&(key, entry.len()), body).map_err(io::Error::other)?;
            body.extend_from_slice(entry);
        }
        let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
        fs::create_dir_all(folder)?;
        // The checksum catches a write that a crash cut short, so there is no need to wait for the disk.
        let mut staged = tempfile::NamedTempFile::new_in(folder)?;
        staged.write_all(blake3::keyed_hash(version, &body).as_bytes())?;
        staged.write_all(&body)?;
        staged.persist(path)?;
        Ok(true)
    }
}

/// Removes the oldest folders in `base` until the rest fit in `limit`. The newest always stays.
fn prune(base: &Path, limit: u64) -> io::Result<()> {
    let mut folders: Vec<(SystemTime, u64, PathBuf)> = Vec::new();
    for folder in fs::read_dir(base)?.flatten() {
        let files = fs::read_dir(folder.path()).into_iter().flatten().flatten();
        let size = files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
        folders.push((folder.metadata()?.modified()?, size, folder.path()));
    }
    folders.sort();
    let mut total: u64 = folders.iter().map(|folder| folder.1).sum();
    folders.pop();
    for (_, size, folder) in folders {
        if total > limit {
            fs::remove_dir_all(folder)?;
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
    fn an_entry_is_found_only_for_the_same_path_and_text() {
        let base = folder(&[]);
        let options = Options { cache: Some(base.path().into()), ..Options::default() };
        let cache = Cache::open(Path::new("shop"), &options);
        cache.slot("a.py", "one").store(&7_u32);
        cache.save();
        let cache = Cache::open(Path::new("shop"), &options);
        let found = [("a.py", "one"), ("a.py", "two"), ("b.py", "one")]
            .map(|(path, text)| cache.slot(path, text).load());
        assert_eq!(found, [Some(7_u32), None, None]);
    }

    #[test]
    fn pruning_stops_once_the_rest_fit() {
        let base = folder(&[("a/0", "1234"), ("b/0", "1234"), ("c/0", "1234")]);
        prune(base.path(), 8).unwrap();
        assert_eq!(fs::read_dir(base.path()).unwrap().count(), 2);
    }
}
