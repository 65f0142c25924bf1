//! What was parsed before, keyed by each file's path and text.
//!
//! A source folder's entries are spread over a few shards, so that one changed file rewrites
//! little. A shard starts with the version of the build that wrote it, and is empty to any other.

use std::fs;
use std::hash::BuildHasher;
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Options;
use crate::base::files::FileCache;

const SHARDS: usize = 16;

type Key = [u8; 32];

/// With no shards, it holds and keeps nothing.
#[derive(Default)]
pub struct Cache {
    files: Option<FileCache>,
    version: Key,
    shards: Vec<Shard>,
}

#[derive(Default)]
struct Shard {
    name: String,
    bytes: Vec<u8>,
    entries: FxHashMap<Key, Range<usize>>,
    /// The entries that this run used, with the bytes of those that it made.
    used: Mutex<Vec<(Key, Option<Vec<u8>>)>>,
}

/// The place of one file's entry.
pub struct Slot<'a>(Option<(&'a Shard, Key)>);

impl Cache {
    pub fn open(root: &Path, options: &Options) -> Self {
        let (Some(base), Some(version)) = (&options.cache, version()) else { return Self::default() };
        // Corrections change no file's reading.
        let options = Options { corrections: Default::default(), ..options.clone() };
        let files = FileCache::new(base, "analysis");
        let load = |index: usize| {
            // Sessions with other filters get shards of their own, so that they do not evict each other.
            let name = format!("{root:?} {options:?} {index}");
            let shard = files.read(name.as_bytes()).and_then(|bytes| Shard::parse(bytes, &version));
            Shard { name, ..shard.unwrap_or_default() }
        };
        let shards = (0..SHARDS).into_par_iter().map(load).collect();
        Self { files: Some(files), version, shards }
    }

    pub fn slot(&self, path: &str, text: &str) -> Slot<'_> {
        let shard = self.shards.get(FxBuildHasher.hash_one(path) as usize % SHARDS);
        let key =
            || blake3::Hasher::new().update(path.as_bytes()).update(&[0]).update(text.as_bytes()).finalize();
        Slot(shard.map(|shard| (shard, key().into())))
    }

    /// Keeps the entries that were used since opening, and no others.
    pub fn save(self) {
        let Some(files) = &self.files else { return };
        self.shards.into_par_iter().for_each(|shard| shard.save(files, &self.version));
    }
}

/// Any new build may read files differently, so the program's own size and date are the version.
fn version() -> Option<Key> {
    let program = fs::metadata(std::env::current_exe().ok()?).ok()?;
    let build = (env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?);
    Some(blake3::hash(format!("{build:?}").as_bytes()).into())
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
    fn parse(bytes: Vec<u8>, version: &Key) -> Option<Self> {
        let mut rest = bytes.strip_prefix(version.as_slice())?;
        let mut entries = FxHashMap::default();
        while !rest.is_empty() {
            let ((key, entry), after): ((Key, &[u8]), _) = postcard::take_from_bytes(rest).ok()?;
            let end = bytes.len() - after.len();
            entries.insert(key, end - entry.len()..end);
            rest = after;
        }
        Some(Self { bytes, entries, ..Self::default() })
    }

    fn keep(&self, key: Key, made: Option<Vec<u8>>) {
        self.used.lock().unwrap_or_else(PoisonError::into_inner).push((key, made));
    }

    fn save(self, files: &FileCache, version: &Key) {
        let used = self.used.into_inner().unwrap_or_else(PoisonError::into_inner);
        if used.len() == self.entries.len() && used.iter().all(|(_, made)| made.is_none()) {
            return;
        }
        let mut body = version.to_vec();
        for (key, made) in used {
            let entry = made.as_deref().unwrap_or_else(|| &self.bytes[self.entries[&key].clone()]);
            body = postcard::to_extend(&(key, entry.len()), body).expect("a vector takes any bytes");
            body.extend_from_slice(entry);
        }
        files.write(self.name.as_bytes(), &body);
    }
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
}
