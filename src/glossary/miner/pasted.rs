//! Comments that were copied from one declaration to another, and so describe neither for sure.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::names::Declared;
use super::word::lower_pieces;
use crate::base::text::words::abbreviates;
use crate::facts::Analysis;
use crate::glossary::declarations::Site;

/// The comments that stand on several declarations with different names.
#[derive(Default)]
pub struct PastedComments(FxHashSet<u64>);

impl PastedComments {
    pub fn find(analysis: &Analysis, declared: &[Declared]) -> Self {
        let mut first_holders = FxHashMap::<u64, &str>::default();
        let mut pasted = FxHashSet::default();
        for Declared { name, sites } in declared {
            for key in sites.iter().filter_map(|&site| Self::key(analysis, site)) {
                if !are_variants(first_holders.entry(key).or_insert(name), name) {
                    pasted.insert(key);
                }
            }
        }
        Self(pasted)
    }

    pub fn is_on(&self, analysis: &Analysis, site: Site) -> bool {
        Self::key(analysis, site).is_some_and(|key| self.0.contains(&key))
    }

    /// A copybook and its record rightly have one comment, so components are compared among themselves.
    fn key(analysis: &Analysis, site: Site) -> Option<u64> {
        let doc = site.doc(analysis);
        (!doc.is_empty()).then(|| FxBuildHasher.hash_one((doc, site.member.is_some())))
    }
}

/// Whether one name ends in the other, as a getter does in its field. They may share a comment.
fn are_variants(a: &str, b: &str) -> bool {
    let backwards = |name| lower_pieces(name).collect::<Vec<_>>().into_iter().rev();
    a == b
        || backwards(a).zip(backwards(b)).all(|(a, b)| a == b || abbreviates(&a, &b) || abbreviates(&b, &a))
}
