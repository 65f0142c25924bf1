//! Saving, recovering, merging, comparing and rescanning.

use std::fs;

use super::{SOURCE, open, outline, shop, term};
use crate::sandbox::Sandbox;

#[test]
fn nothing_is_written_until_the_user_saves() {
    let sandbox = Sandbox::new(SOURCE);
    let mut terminal = open(&sandbox, &[]);
    terminal.press("r").answer("Selling").press("q").see("Quit with unsaved edits?").press("d");
    assert!(terminal.child.wait().unwrap().success() && !sandbox.path(".codebrief").exists());
    let mut terminal = open(&sandbox, &[]);
    assert!(!terminal.frame("none changed").contents().contains("Recover"));
    terminal
        .press("r")
        .answer("Selling")
        .press("q s")
        .see(".codebrief/default/module_tree.json")
        .press("enter");
    assert!(terminal.child.wait().unwrap().success());
    assert!(outline(&sandbox).concat().contains("Selling: "));
}

#[cfg(unix)]
#[test]
fn edits_survive_a_kill_and_a_dropped_connection() {
    for name in ["KILL", "HUP"] {
        let sandbox = shop();
        let mut terminal = open(&sandbox, &[]);
        terminal.press("r").answer("Selling").see("Renamed");
        let is_kept =
            |entry: ignore::DirEntry| entry.path().extension().is_some_and(|extension| extension == "json");
        while !ignore::Walk::new(sandbox.path("../home/.local/state")).flatten().any(is_kept) {
            std::thread::yield_now();
        }
        super::console::signal(&terminal, name);
        terminal.child.wait().unwrap();
        open(&sandbox, &[]).see("Sales → Selling").press("enter").see("Recovered").save_and_quit();
        assert_eq!(outline(&sandbox)[0], "Selling: Invoice Order");
    }
}

#[test]
fn a_failed_save_keeps_the_edits() {
    let sandbox = Sandbox::new(SOURCE);
    let mut terminal = open(&sandbox, &[]);
    terminal.press("r").answer("Selling").press("s").see("Will be written");
    sandbox.write(".codebrief", "in the way");
    terminal.press("enter").see("Not saved").press("esc").see("default*");
    fs::remove_file(sandbox.path(".codebrief")).unwrap();
    terminal.save_and_quit();
    assert!(outline(&sandbox).concat().contains("Selling: "));
}

#[test]
fn two_workbenches_merge_and_ask_about_a_conflict() {
    let sandbox = shop();
    let (mut first, mut second) = (open(&sandbox, &[]), open(&sandbox, &[]));
    first.press("r").answer("Selling").press("2").find("dueAmt").press("e").answer("Debt").save_and_quit();
    second.press("2").find("dueAmt").press("e").answer("Arrears").press("s").see("1 clash").press("enter");
    second.see("Clash 1 of 1").see("Debt").press("o").see("Saved to").see("Selling");
    assert_eq!(
        (&term(&sandbox, "dueAmt")["business_name"], &*outline(&sandbox)[0]),
        (&"Arrears".into(), "Selling: Invoice Order")
    );
}

#[test]
fn a_clash_with_a_sheet_waits_in_the_session_until_it_is_settled() {
    let sandbox = shop();
    sandbox.write("../back.csv", "term,name\ndueAmt,Debt\n");
    let mut terminal = open(&sandbox, &[]);
    terminal
        .press("2")
        .find("dueAmt")
        .press("e")
        .answer("Arrears")
        .run("import-glossary")
        .answer("../back.csv");
    terminal
        .see("Theirs, from back.csv")
        .press("esc")
        .run("save-as")
        .answer("later")
        .see("with 1 clash to settle");
    open(&sandbox, &["--session", "later"]).see("Clash 1 of 1").press("t").see("Settled").save_and_quit();
    assert_eq!(
        sandbox.json(&["glossary", "--session", "later"])["entries"]["dueAmt"]["business_name"],
        "Debt"
    );
}

#[test]
fn another_session_is_saved_compared_and_opened() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("r").answer("Selling").run("save-as").answer("draft").see("session draft");
    terminal
        .run("compare-session")
        .answer("default")
        .see("against session default")
        .see("Prompt · Selling · diff");
    terminal
        .run("open-session")
        .answer("default")
        .see("session default ")
        .press("down")
        .see("Prompt · Sales");
    terminal.run("compare-revision").press("enter").see("git");
}

#[test]
fn the_grouping_and_the_glossary_are_saved_alone() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal
        .press("r")
        .answer("Selling")
        .press("s m")
        .answer("../tree.json")
        .see("Replace the file?")
        .press("enter")
        .see("Saved to");
    terminal.press("s g").answer("out/terms.csv").see("Saved to out");
    assert!(
        sandbox.read("../tree.json").contains("Selling")
            && sandbox.read("out/terms.csv").contains("Order quantity")
    );
    assert_eq!(outline(&sandbox)[0], "Sales: Invoice Order");
}

#[test]
fn a_rescan_shows_drift_and_keeps_unsaved_edits() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal
        .press("2")
        .find("ordQty")
        .press("a s enter")
        .see("Saved to")
        .press("1 r")
        .answer("Selling")
        .see("Renamed");
    sandbox.write("stock/Depot.java", "package stock;\nclass Depot { Item item; Item spare; }\n");
    sandbox.write(SOURCE[0].0, SOURCE[0].1.replace("int ordQty", "double ordQty"));
    fs::remove_file(sandbox.path("stock/Shelf.java")).unwrap();
    terminal.run("rescan").see("1 new component, 1 missing component, 1 stale term");
    terminal
        .press("w")
        .see("Depot → Stock")
        .press("x")
        .see("Dropped 1")
        .find("Depot")
        .see("Depot new")
        .press("a")
        .see("Moved Depot to Stock");
    terminal
        .find("Selling")
        .press("2")
        .see("! 1.0 Order quantity")
        .find("ordQty")
        .press("a")
        .see("✓ 1.0 Order quantity")
        .save_and_quit();
    assert_eq!(outline(&sandbox), ["Selling: Invoice Order", "Stock: Depot Item"]);
    sandbox.stdout(&["check"]);
}
