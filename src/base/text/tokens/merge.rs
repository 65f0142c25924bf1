//! Byte-pair merging: how many tokens one piece becomes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::slot;

static SLOTS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/slots.bin"));
/// The tokens that are too long to be their own key, end to end, and where each rank's starts.
static SPELLINGS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/spellings.bin"));
static OFFSETS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/offsets.bin"));

fn bytes<const N: usize>(table: &[u8], at: usize) -> [u8; N] {
    *table[at..].first_chunk().expect("the tables hold whole numbers")
}

fn rank(token: &[u8]) -> Option<u32> {
    let key = slot::key(token);
    let offset = |rank: u32| u32::from_le_bytes(bytes(OFFSETS, 4 * rank as usize)) as usize;
    for at in slot::probes(key).map(|slot| slot * slot::SLOT_BYTES) {
        let found = u64::from_le_bytes(bytes(SLOTS, at));
        if found == key {
            let rank = u32::from_le_bytes(bytes(SLOTS, at + 8));
            if token.len() <= slot::INLINE_BYTES || &SPELLINGS[offset(rank)..offset(rank + 1)] == token {
                return Some(rank);
            }
        } else if found == 0 {
            break;
        }
    }
    None
}

/// Counts the tokens of pieces. Code repeats its identifiers, so recent answers are kept.
pub struct Merger {
    /// For short pieces: the key, with the count in four bits that a short key leaves free.
    short: Box<[u64; Self::RECENT]>,
    long: Box<[Recent; Self::RECENT]>,
    /// Indexed by the byte at which a part starts.
    parts: Vec<Part>,
    /// The rank and the start of pairs that could merge, the lowest and then the leftmost first.
    queue: BinaryHeap<Reverse<u64>>,
}

#[derive(Clone, Copy, Default)]
struct Recent {
    piece: [u8; 30],
    length: u8,
    tokens: u8,
}

#[derive(Clone, Copy)]
struct Part {
    previous: u32,
    next: u32,
    /// Of this part joined to the next. A queued pair with any other rank is out of date.
    rank: Option<u32>,
}

impl Merger {
    const RECENT: usize = 8192;
    const COUNT_SHIFT: u32 = 60;

    pub fn new() -> Self {
        Self {
            short: Box::new([0; Self::RECENT]),
            long: Box::new([Recent::default(); Self::RECENT]),
            parts: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    #[inline]
    pub fn tokens(&mut self, piece: &[u8]) -> usize {
        let key = slot::key(piece);
        let at = slot::mix(key) as usize % Self::RECENT;
        if piece.len() > slot::INLINE_BYTES {
            return self.tokens_of_long(piece, at);
        }
        if (self.short[at] ^ key) << (64 - Self::COUNT_SHIFT) != 0 {
            self.short[at] = key | (self.merge(piece) as u64) << Self::COUNT_SHIFT;
        }
        (self.short[at] >> Self::COUNT_SHIFT) as usize
    }

    fn tokens_of_long(&mut self, piece: &[u8], at: usize) -> usize {
        let recent = &self.long[at];
        if &recent.piece[..recent.length.into()] == piece {
            return recent.tokens.into();
        }
        let tokens = self.merge(piece);
        let recent = &mut self.long[at];
        if let Some(room) = recent.piece.get_mut(..piece.len()) {
            room.copy_from_slice(piece);
            (recent.length, recent.tokens) = (piece.len() as u8, tokens as u8);
        }
        tokens
    }

    /// Joins the pair of lowest rank until none is a token, in `n log n` steps.
    fn merge(&mut self, piece: &[u8]) -> usize {
        if rank(piece).is_some() {
            return 1;
        }
        let length = piece.len() as u32;
        self.parts.clear();
        self.parts.extend((0..=length).map(|at| Part {
            previous: at.saturating_sub(1),
            next: at + 1,
            rank: None,
        }));
        (0..length).for_each(|start| self.offer(piece, start));
        let mut tokens = piece.len();
        while let Some(Reverse(pair)) = self.queue.pop() {
            let start = pair as u32;
            let Part { previous, next: absorbed, rank } = self.parts[start as usize];
            if rank != Some((pair >> 32) as u32) {
                continue;
            }
            let next = self.parts[absorbed as usize].next;
            self.parts[absorbed as usize].rank = None;
            self.parts[start as usize].next = next;
            self.parts[next as usize].previous = start;
            tokens -= 1;
            self.offer(piece, start);
            if start > 0 {
                self.offer(piece, previous);
            }
        }
        tokens
    }

    /// Queues the part at `start` with the one after it, if together they are a token.
    fn offer(&mut self, piece: &[u8], start: u32) {
        let end = self.parts[self.parts[start as usize].next as usize].next;
        let rank = piece.get(start as usize..end as usize).and_then(rank);
        self.parts[start as usize].rank = rank;
        if let Some(rank) = rank {
            self.queue.push(Reverse(u64::from(rank) << 32 | u64::from(start)));
        }
    }
}
