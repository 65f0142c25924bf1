//! The layout of the vocabulary's hash table, shared by the build script that writes it and the
//! code that reads it. A slot is a key of eight bytes and a rank of four; a key of 0 is a free slot.

pub const SLOTS: usize = 200_000;
pub const SLOT_BYTES: usize = 12;

/// A token up to this long is its own key, and so needs no second look.
pub const INLINE_BYTES: usize = 7;

const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bytes with their number on top or, for a longer token, a hash with the top bit set.
#[inline]
pub fn key(token: &[u8]) -> u64 {
    let length = token.len();
    let four =
        |at: usize| u64::from(u32::from_le_bytes([token[at], token[at + 1], token[at + 2], token[at + 3]]));
    let one = |at: usize| u64::from(token[at]) << (8 * at);
    // The reads overlap where the token is short, which is quicker than a loop.
    match length {
        0..4 => one(0) | one(length / 2) | one(length - 1) | (length as u64) << 56,
        4..=INLINE_BYTES => four(0) | four(length - 4) << (8 * (length - 4)) | (length as u64) << 56,
        _ => {
            let words = (0..length - 4).step_by(4).chain([length - 4]).map(four);
            words.fold(length as u64, |hash, word| (hash ^ word).wrapping_mul(MIX).rotate_left(29)) | 1 << 63
        }
    }
}

/// Thirty-two well spread bits of `key`.
pub fn mix(key: u64) -> u64 {
    (key ^ key >> 29).wrapping_mul(MIX) >> 32
}

/// The slots to try for `key`, in order and without end.
pub fn probes(key: u64) -> impl Iterator<Item = usize> {
    let first = (mix(key) * SLOTS as u64) >> 32;
    std::iter::successors(Some(first as usize), |&slot| Some(if slot + 1 == SLOTS { 0 } else { slot + 1 }))
}
