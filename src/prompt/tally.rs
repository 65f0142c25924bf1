//! Token counts of whole messages. The old and new sides of a diff share nearly all their code, so
//! the counts of fenced listings are remembered.

use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use super::locked;
use crate::base::text::tokens;

/// A shorter run is counted sooner than it is looked up.
const MIN_BYTES: usize = 400;
const MAX_REMEMBERED: usize = 8_000;

static REMEMBERED: LazyLock<Mutex<FxHashMap<blake3::Hash, usize>>> = LazyLock::new(Mutex::default);

/// Exactly [`tokens::count`], since no token joins a line end to a backtick after it.
pub fn count(message: &str) -> usize {
    let fences = memchr::memmem::find_iter(message.as_bytes(), "\n```").map(|at| at + 1);
    let cuts: Vec<_> = [0].into_iter().chain(fences).chain([message.len()]).collect();
    cuts.windows(2).map(|run| count_run(&message[run[0]..run[1]])).sum()
}

fn count_run(run: &str) -> usize {
    if run.len() < MIN_BYTES {
        return tokens::count(run);
    }
    let key = blake3::hash(run.as_bytes());
    let known = locked(&REMEMBERED).get(&key).copied();
    known.unwrap_or_else(|| {
        let count = tokens::count(run);
        let mut remembered = locked(&REMEMBERED);
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(key, count);
        count
    })
}
