//! The cache and the number of threads never change a result.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::{Ran, Sandbox};

fn shards(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { shards(&path) } else { vec![path] }).collect()
}

#[test]
fn a_warm_stale_or_damaged_cache_gives_the_same_result() {
    let sandbox = Sandbox::copy_of("examples/claims");
    sandbox.write("Login.java", "class Login { String password = \"hunter2-hunter2\"; }");
    let agrees = || {
        for command in [&["analyze", "--json"][..], &["prompt", "--all"]] {
            let (cached, fresh) = (sandbox.run(command), sandbox.run(&[command, &["--no-cache"]].concat()));
            assert_eq!((cached.code, &cached.stdout, &cached.stderr), (0, &fresh.stdout, &fresh.stderr));
        }
    };
    agrees();
    sandbox.write("Login.java", "class Logon { String password = \"hunter2-hunter2\"; }");
    agrees();
    let shards = shards(&sandbox.path("../home"));
    assert!(!shards.is_empty());
    for (index, shard) in shards.iter().enumerate() {
        let mut bytes = fs::read(shard).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("hunter2"));
        let middle = bytes.len() / 2;
        if index % 2 == 0 {
            bytes.truncate(middle)
        } else {
            bytes[middle] ^= 1
        }
        fs::write(shard, bytes).unwrap();
    }
    agrees();
}

#[test]
fn one_thread_and_many_agree() {
    let sandbox = Sandbox::copy_of("examples");
    let with = |threads| {
        Ran::from(sandbox.command(&["analyze", "--json", "--no-cache"]).env("RAYON_NUM_THREADS", threads))
            .stdout
    };
    assert!(with("1").contains("depends_on"));
    assert_eq!(with("1"), with("7"));
}
