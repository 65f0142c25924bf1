//! A short stand-in for a component's code, from which the likeness of two can be estimated.

use serde::{Deserialize, Serialize};

const SLOTS: usize = 64;
const EMPTY: u8 = b'.';
const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// A one-permutation MinHash of the runs of three tokens in the code, one character a slot.
/// It is blind to layout and to the component's own name. Saved sessions hold sketches, so the
/// way that they are made must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Sketch([u8; SLOTS]);

impl Sketch {
    pub fn of(code: &str, own_name: &str) -> Self {
        let mut least = [u64::MAX; SLOTS];
        let mut previous = [0_u64; 2];
        for token in tokens(code) {
            let hash = if token == own_name { 1 } else { stable_hash(token) };
            let run = mix(hash ^ previous[0].rotate_left(21) ^ previous[1].rotate_left(42));
            let slot = &mut least[(run % SLOTS as u64) as usize];
            *slot = run.min(*slot);
            previous = [hash, previous[0]];
        }
        let digit = |hash: u64| DIGITS[(hash / SLOTS as u64 % DIGITS.len() as u64) as usize];
        Self(least.map(|hash| if hash == u64::MAX { EMPTY } else { digit(hash) }))
    }

    /// The share of runs that both have, in percent.
    pub fn likeness(&self, other: &Self) -> u8 {
        let (mut shared, mut used) = (0_u8, 0_u8);
        for (&ours, &theirs) in self.0.iter().zip(&other.0) {
            shared += u8::from((ours == theirs) & (ours != EMPTY));
            used += u8::from((ours != EMPTY) | (theirs != EMPTY));
        }
        (100 * usize::from(shared) / usize::from(used.max(1))) as u8
    }

    /// The likeness that tells something, when the names differ too. All short declarations look
    /// alike, so these must be equal, and an empty one is like no other.
    pub fn telling_likeness(&self) -> u8 {
        match self.0.iter().filter(|&&slot| slot != EMPTY).count() {
            ..7 => u8::MAX,
            7..26 => 100,
            _ => 0,
        }
    }
}

/// Words, and each other character that is not white space.
fn tokens(code: &str) -> impl Iterator<Item = &str> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii();
    let mut rest = code;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let length = rest.find(|c| !in_word(c)).map_or(rest.len(), |end| end.max(1));
        let token;
        (token, rest) = rest.split_at(length);
        (!token.is_empty()).then_some(token)
    })
}

/// FNV-1a of all but the white space: the same on every machine and in every release.
pub fn stable_hash(text: &str) -> u64 {
    let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    mix(bytes
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)))
}

fn mix(hash: u64) -> u64 {
    let hash = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ (hash >> 29)
}

impl From<Sketch> for String {
    fn from(sketch: Sketch) -> Self {
        sketch.0.into_iter().map(char::from).collect()
    }
}

impl TryFrom<String> for Sketch {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let slots = text.as_bytes().try_into().ok().filter(|_| text.is_ascii());
        slots.map(Self).ok_or_else(|| format!("a fingerprint is {SLOTS} letters, digits and dots"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORDER: &str = "class Order { long total; Order(long total) { this.total = total; } }";

    #[test]
    fn a_new_name_and_layout_change_nothing() {
        let renamed = ORDER.replace("Order", "Purchase").replace("; ", ";\r\n\t");
        assert_eq!(Sketch::of(&renamed, "Purchase"), Sketch::of(ORDER, "Order"));
    }

    #[test]
    fn likeness_falls_as_the_code_changes() {
        let likeness = |code: &str| Sketch::of(ORDER, "Order").likeness(&Sketch::of(code, "Order"));
        assert!((60..100).contains(&likeness(&ORDER.replace("{ long", "{ int tax; long"))));
        assert!(likeness("class Order { void ship(Address to) { post.send(to); } }") < 25);
    }
}
