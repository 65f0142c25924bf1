//! Words that name a role and not a subject, found from how the code base names things.
//!
//! `ReadableOrder`, `ReadableTax` and `ReadableUser` stand beside `Order`, `Tax` and `User`, so
//! "readable" is a role. Taking "order" out of the names that have it seldom leaves another name.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grouping::weights;

/// A role is attached to at least this many subjects.
const FEWEST_SUBJECTS: usize = 4;

/// The words that look like roles in these names, each given as its words.
pub fn roles(names: &[Vec<u32>]) -> FxHashSet<u32> {
    #[derive(Default)]
    struct Use {
        names: usize,
        attached: usize,
        subjects: FxHashSet<u32>,
    }
    let known: FxHashSet<&[u32]> = names.iter().map(Vec::as_slice).collect();
    let mut uses = FxHashMap::<u32, Use>::default();
    for name in &known {
        for (at, &word) in name.iter().enumerate() {
            let rest = [&name[..at], &name[at + 1..]].concat();
            let found = uses.entry(word).or_default();
            found.names += 1;
            if let Some(&subject) = rest.first().filter(|_| known.contains(rest.as_slice())) {
                found.attached += 1;
                found.subjects.insert(subject);
            }
        }
    }
    uses.retain(|_, found| {
        found.subjects.len() >= FEWEST_SUBJECTS
            && found.attached as f32 >= weights::ROLE_SHARE * found.names as f32
    });
    uses.into_keys().collect()
}

/// The words that many names have. If the code with such a word never depends on other code with it,
/// as with a `ModuleInitializer` in every project, it is a role too.
pub fn common_words(names: &[Vec<u32>]) -> impl Iterator<Item = u32> {
    const MANY: usize = 12;
    let mut counts = FxHashMap::<u32, usize>::default();
    names.iter().flatten().for_each(|&word| *counts.entry(word).or_default() += 1);
    counts.into_iter().filter(|&(_, count)| count >= MANY).map(|(word, _)| word)
}
