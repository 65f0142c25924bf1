//! The crate's build script. It writes the `cl100k_base` vocabulary as tables that are used in
//! place, so that counting tokens needs no start-up time and no heap.

mod slot;

use std::path::PathBuf;
use std::{env, fs};

use regex_syntax::hir::{Class, HirKind};

/// The ranks from here on are special tokens, which we count as plain text.
const ORDINARY_TOKENS: u32 = 100_256;

fn main() {
    // The folder is embedded, and only this makes a new file in it count as a change.
    println!("cargo::rerun-if-changed=projections");
    let encoding = tiktoken_rs::cl100k_base().expect("the encoding is part of its crate");
    let mut slots = vec![[0; slot::SLOT_BYTES]; slot::SLOTS];
    let (mut spellings, mut offsets) = (Vec::new(), vec![0_u32]);
    for rank in 0..ORDINARY_TOKENS {
        let token = encoding.decode_bytes(&[rank]).expect("ranks have no gaps");
        let key = slot::key(&token);
        let free =
            slot::probes(key).find(|&at| slots[at] == [0; slot::SLOT_BYTES]).expect("probing never ends");
        slots[free][..8].copy_from_slice(&key.to_le_bytes());
        slots[free][8..].copy_from_slice(&rank.to_le_bytes());
        if token.len() > slot::INLINE_BYTES {
            spellings.extend(token);
        }
        offsets.push(spellings.len() as u32);
    }
    write("slots.bin", slots.as_flattened());
    write("spellings.bin", &spellings);
    write("offsets.bin", &offsets.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    write("letters.rs", ranges(r"\p{L}").as_bytes());
    write("numbers.rs", ranges(r"\p{N}").as_bytes());
}

/// A Unicode class as a Rust array of ranges, exactly as the encoding's own pattern reads it.
fn ranges(class: &str) -> String {
    let Ok(HirKind::Class(Class::Unicode(class))) = regex_syntax::parse(class).map(|hir| hir.into_kind())
    else {
        panic!("{class} is a Unicode class");
    };
    let ranges: Vec<_> =
        class.iter().map(|range| (u32::from(range.start()), u32::from(range.end()))).collect();
    format!("{ranges:?}")
}

fn write(name: &str, content: &[u8]) {
    let path = PathBuf::from(env::var_os("OUT_DIR").expect("cargo runs this")).join(name);
    fs::write(path, content).expect("the build folder is writable");
}
