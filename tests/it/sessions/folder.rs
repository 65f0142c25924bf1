//! Saving and resuming.

use super::*;
use crate::sandbox::copy_folder;

#[test]
fn nothing_is_written_until_a_save_which_prints_its_folder() {
    let shop = shop();
    let before = shop.stdout(&["prompt", "--all", "--projection", "business", "--instructions", "Be brief."]);
    assert!(!shop.path(".codebrief").exists());
    let folder = shop.stdout(&["save", "--projection", "business", "--instructions", "Be brief."]);
    let names: Vec<_> = contents(Path::new(folder.trim())).into_keys().collect();
    assert_eq!(names, ["fingerprints.json", "glossary.json", "module_tree.json", "session.toml"]);
    assert_eq!(shop.stdout(&["prompt", "--all"]), before);
    assert_eq!(shop.stdout(&["prompt", "--all", SESSION]), before);
}

#[test]
fn saving_unchanged_state_changes_no_byte_however_the_files_were_saved() {
    let shop = curated_shop();
    let prompts = shop.stdout(&["prompt", "--all"]);
    shop.write(SETTINGS, format!("\u{feff}{}# ours\nteam='x'\n", shop.read(SETTINGS)).replace('\n', "\r\n"));
    let utf16 =
        format!("\u{feff}{}", shop.read(TREE)).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    shop.write(TREE, utf16);
    let before = contents(&shop.path(SESSION));
    shop.stdout(&["save"]);
    assert_eq!(contents(&shop.path(SESSION)), before);
    assert_eq!(shop.stdout(&["prompt", "--all"]), prompts);

    let settings = shop.read(SETTINGS);
    shop.stdout(&["save", "--max-depth", "4"]);
    assert_eq!(shop.read(SETTINGS), settings.replace('\u{feff}', "") + "max_depth = 4\r\n");
}

#[test]
fn flags_beat_the_session_which_beats_the_projection() {
    let shop = shop();
    let tree = |name: &str| json!({name: {"components": ["sales/Order.java::Order"], "children": {}}});
    let projection =
        json!({"name": "ours", "saved_grouping": tree("Projected"), "glossary_path": "terms.json"});
    shop.write("../p/ours.json", projection.to_string());
    shop.write(
        "../p/terms.json",
        r#"{"entries": {"ordAmt": {"identifier": "ordAmt", "business_name": "Price"}}}"#,
    );
    shop.write("../flag.json", tree("Flagged").to_string());

    shop.stdout(&["save", "--projection", "../p/ours.json"]);
    assert_eq!(shop.json(&["group"]), tree("Projected"));
    assert_eq!(shop.json(&["glossary"])["entries"].as_object().unwrap().len(), 1);
    shop.write(TREE, tree("Saved").to_string());
    assert_eq!(shop.json(&["group", "--projection", "../p/ours.json"]), tree("Saved"));
    assert_eq!(shop.json(&["group", "--load-grouping", "../flag.json"]), tree("Flagged"));
    assert!(shop.stdout(&["group", "--fresh"]).contains("Customer"));
}

#[test]
fn a_clone_elsewhere_needs_nothing_from_the_first_machine() {
    let shop = shop();
    shop.write("../ours.toml", "name = 'ours'\naudience = 'Auditors of the ledger'");
    shop.write("../home/.config/codebrief/templates/note.jinja", "Ours");
    shop.stdout(&["save", "--projection", "../ours.toml", "--exclude", "people/Fax.java"]);
    let prompts = shop.stdout(&["prompt", "--all"]);
    assert!(prompts.contains("Auditors of the ledger") && !prompts.contains("class Fax"));

    let elsewhere = Sandbox::new(&[]);
    copy_folder(&shop.path(""), &elsewhere.path("clone"));
    assert_eq!(elsewhere.stdout(&["prompt", "--all", "clone"]), prompts);
    assert!(!elsewhere.json(&["analyze", "clone", "--json"])["components"].to_string().contains("Fax"));
}

#[test]
fn a_session_may_live_outside_its_source() {
    let shop = shop();
    shop.stdout(&["save", "sales", "--session", "sessions/sales"]);
    assert!(shop.read("sessions/sales/session.toml").contains("source = \"../../sales\""));
    let tree = shop.json(&["group", "sales"]);
    assert_eq!(shop.json(&["group", "sessions/sales"]), tree);
    assert!(shop.stdout(&["check", "--session", "sessions/sales"]).contains("matches the code"));

    fs::rename(shop.path("sales"), shop.path("trade")).unwrap();
    assert!(shop.error(&["check", "sessions/sales"]).contains("Correct `source`"));
    shop.stdout(&["save", "trade", "--session", "sessions/sales"]);
    shop.stdout(&["check", "sessions/sales"]);
}

#[test]
fn a_mistyped_session_is_an_error_that_lists_the_real_ones() {
    let shop = shop();
    shop.stdout(&["save", "--session", "audit"]);
    assert!(shop.error(&["group", "--session", "adit"]).contains("Saved sessions: audit."));
}

#[test]
fn a_broken_file_is_named_with_its_line_and_left_untouched() {
    let cases = [
        (TREE, "{\n<<<<<<< HEAD\n}", "module_tree.json, line 2: it holds a git conflict marker"),
        (GLOSSARY, "{\"entries\": {\n", "glossary.json, line 2: the file is cut off"),
        (SETTINGS, "version = 1\nsource = '../..'\nsource = '.'", "session.toml, line 3: duplicate key"),
        (SETTINGS, "version = 1\nsource = '../..'\ntools = 'yes'", "session.toml, line 3: invalid type"),
        (".codebrief/default/fingerprints.json", "[", "or delete it"),
    ];
    for (path, text, message) in cases {
        let shop = curated_shop();
        shop.write(path, text);
        let error = shop.error(&["save"]);
        assert!(error.contains(message), "{error}");
        assert_eq!(shop.read(path), text);
        // Only a merge that is under way outlasts a fresh start.
        assert_eq!(shop.run(&["save", "--fresh"]).code == 0, !text.contains("<<<"));
    }
}

#[test]
fn a_later_version_and_other_peoples_files_are_never_overwritten() {
    let shop = curated_shop();
    replace(&shop, SETTINGS, "version = 1", "version = 9");
    for args in [&["check"][..], &["check", SESSION], &["save", "--fresh"]] {
        let error = shop.error(args);
        assert!(error.contains("version 9") && error.contains("version 1"), "{error}");
    }
    shop.write("docs/module_tree.json", "{}");
    assert!(shop.error(&["save", "--session", "./docs"]).contains("would be overwritten"));
}

#[test]
fn a_save_killed_after_its_commit_is_read_as_done_and_finished_by_the_next() {
    let shop = curated_shop();
    shop.write(".codebrief/default/.committed/module_tree.json", shop.read(TREE).replace("Sales", "Trade"));
    let before = contents(&shop.path(SESSION));
    assert!(shop.json(&["group"]).get("Trade").is_some());
    assert_eq!(contents(&shop.path(SESSION)), before);
    shop.stdout(&["save"]);
    assert!(shop.read(TREE).contains("Trade") && !shop.path(".codebrief/default/.committed").exists());
}

/// Never regenerate this fixture: it stands for the sessions that users have committed.
#[test]
fn a_session_of_version_1_opens_for_ever() {
    let fixture = Sandbox::copy_of("tests/fixtures/session-v1");
    let prompts = fixture.stdout(&["prompt", "--all", "session"]);
    for curated in
        ["ordAmt -> Agreed price", "Quotes lapse after thirty days.", "Auditors", "Cite the class."]
    {
        assert!(prompts.contains(curated), "{curated}");
    }
    assert!(!prompts.contains("class Fax"));
    fixture.stdout(&["check", "session"]);

    move_file(&fixture, "source/sales/Quote.java", "source/sales/Offer.java");
    replace(&fixture, "source/sales/Offer.java", "Quote", "Offer");
    let report: Value = serde_json::from_str(&fixture.run(&["check", "session", "--json"]).stdout).unwrap();
    assert_eq!(
        report["moved"],
        json!([{"from": "sales/Quote.java::Quote", "to": "sales/Offer.java::Offer"}])
    );
}
