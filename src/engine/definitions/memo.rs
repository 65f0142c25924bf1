//! The last few results of slow work.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

/// Enough for the two sides of a diff, with an undo between them.
const KEPT: usize = 4;

/// Clones share their results.
pub struct Memo<K, V>(Arc<Mutex<Results<K, V>>>);

type Results<K, V> = VecDeque<(K, Arc<V>)>;

impl<K: PartialEq, V> Memo<K, V> {
    pub fn get(&self, key: K, work: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let results = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = results().iter().find(|(known, _)| *known == key) {
            return Ok(value.clone());
        }
        // The lock is not held here, so a key press never waits for another thread's work.
        let value = Arc::new(work()?);
        let mut results = results();
        results.push_front((key, value.clone()));
        results.truncate(KEPT);
        Ok(value)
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
