//! The last few results of slow work.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

/// Enough for the two sides of a diff, with an undo between them.
const KEPT: usize = 4;

/// Clones share their results.
pub struct Memo<K, V>(Arc<Mutex<Results<K, V>>>);

type Results<K, V> = VecDeque<(K, Arc<V>)>;

impl<K: PartialEq, V> Memo<K, V> {
    pub fn get(&self, key: K, work: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        match self.find(&key) {
            Some(value) => Ok(value),
            None => Ok(self.keep(key, work()?)),
        }
    }

    /// For work that cannot fail.
    pub fn get_or_make(&self, key: K, work: impl FnOnce() -> V) -> Arc<V> {
        self.find(&key).unwrap_or_else(|| self.keep(key, work()))
    }

    fn find(&self, key: &K) -> Option<Arc<V>> {
        self.results().iter().find(|(known, _)| known == key).map(|(_, value)| value.clone())
    }

    fn keep(&self, key: K, value: V) -> Arc<V> {
        let (value, mut results) = (Arc::new(value), self.results());
        results.push_front((key, value.clone()));
        results.truncate(KEPT);
        value
    }

    /// The lock is never held during the work, so a key press does not wait for another thread's.
    fn results(&self) -> MutexGuard<'_, Results<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K, V> Clone for Memo<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}
