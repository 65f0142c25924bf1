//! `run`.

use super::*;
use crate::sandbox::copy_folder;

#[test]
fn two_sessions_rerun_byte_for_byte_from_a_clone_and_beside_their_own_output() {
    let shop = curated_shop();
    shop.stdout(&["save", "--session", "audit", "--projection", "business"]);
    copy_folder(&shop.path(""), &shop.path("../clone"));
    for _ in 0..2 {
        shop.stdout(&["run", SESSION, ".codebrief/audit", "--output", "out"]);
    }
    shop.stdout(&["run", "../clone", "../clone/.codebrief/audit", "--output", "../again"]);
    assert_eq!(contents(&shop.path("out")), contents(&shop.path("../again")));

    let prompts = shop.json_lines(&["prompt", "--all", "--json"]);
    let manifest = read_json(&shop, "out/default/manifest.json");
    assert_eq!(manifest["prompts"].as_array().unwrap().len(), prompts.len());
    for (listed, prompt) in manifest["prompts"].as_array().unwrap().iter().zip(prompts) {
        let text = shop.read(&format!("out/default/{}", listed["file"].as_str().unwrap()));
        assert!(text.contains(prompt["user"].as_str().unwrap()));
        assert_eq!(listed["tokens"], prompt["tokens"]);
        assert_eq!(listed["hash"], blake3::hash(text.as_bytes()).to_string());
    }
}

#[test]
fn a_failing_session_does_not_stop_the_others() {
    let shop = curated_shop();
    let ran = shop.run(&["run", "nowhere", SESSION, ".", "--output", "../out"]);
    assert!(ran.code == 1 && ran.stdout.ends_with("2 sessions: 1 done, 1 failed\n"), "{ran:?}");
    assert!(shop.path("../out/default/manifest.json").exists());
    assert!(shop.error(&["run", "nowhere", "--output", "../out"]).contains("nowhere: cannot read it"));
}

#[test]
fn names_that_collide_get_their_repository_in_front() {
    let shop = curated_shop();
    shop.stdout(&["save", "sales"]);
    shop.stdout(&["run", ".", "sales", "--output", "../out"]);
    assert!(shop.path("../out/shop-default").exists() && shop.path("../out/sales-default").exists());
    copy_folder(&shop.path(""), &shop.path("../fork"));
    shop.stdout(&["run", ".", "../fork", "--output", "../out"]);
    assert!(shop.path("../out/fork-default").exists());
}

#[test]
fn only_our_own_files_are_removed_or_overwritten() {
    let shop = curated_shop();
    let run = ["run", ".", "--output", "../out"];
    shop.stdout(&run);
    shop.write("../out/default/prompts/Mine.md", "mine");
    shop.write("../out/default/prompts/People.md", "edited");
    replace(&shop, TREE, "Sales", "../Trade");
    let ran = shop.run(&run);
    assert!(ran.code == 1 && ran.stderr.contains("People.md: it was edited by hand"), "{ran:?}");
    let files = contents(&shop.path("../out/default/prompts"));
    assert_eq!(files.keys().collect::<Vec<_>>(), ["Mine.md", "People.md", "Trade.md", "overview.md"]);
    assert_eq!(files["People.md"], b"edited");
    shop.stdout(&[&run[..], &["--force"]].concat());
    assert_ne!(shop.read("../out/default/prompts/People.md"), "edited");
    assert_eq!(shop.read("../out/default/prompts/Mine.md"), "mine");
}
