//! Editing the tree, and reading the diffs.

use super::{open, outline, shop};

#[test]
fn a_move_shows_its_diff_and_is_undone_and_redone() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal
        .find("Invoice")
        .press("m")
        .answer("sto")
        .see("Moved Invoice to Stock")
        .see("Prompt · Stock · diff");
    terminal.press("u").see("none changed").press("ctrl-r").see("Redid: Moved Invoice").save_and_quit();
    assert_eq!(outline(&sandbox), ["Sales: Order", "Stock: Invoice Item Shelf"]);
}

#[test]
fn marked_components_make_a_new_module_that_nests_lifts_and_merges() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal
        .find("Invoice")
        .press("space")
        .find("Shelf")
        .press("space n")
        .answer("Back office")
        .see("Made the module");
    terminal
        .press(">")
        .see("Moved Back office under")
        .press("<")
        .see("to the top level")
        .press("s enter")
        .see("Saved");
    assert!(outline(&sandbox).contains(&"Back office: Invoice Shelf".to_owned()));
    terminal.press("M").answer("Stock").see("Merged Back office into Stock").save_and_quit();
    assert_eq!(outline(&sandbox), ["Sales: Order", "Stock: Invoice Item Shelf"]);
}

#[test]
fn a_split_is_dissolved_and_unassigned_code_is_placed() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("S").see("Split Sales").press("s enter").see("Saved");
    assert_eq!(outline(&sandbox).iter().filter(|line| line.starts_with("Sales/")).count(), 2);
    terminal
        .press("u")
        .find("Sales")
        .press("x")
        .see("now unassigned")
        .find("Unassigned")
        .press("a")
        .see("Placed 2 components");
    terminal.save_and_quit();
    assert_eq!(outline(&sandbox), ["Stock: Invoice Item Order Shelf"]);
}

#[test]
fn a_module_moves_under_another_and_the_tree_regroups() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("m").answer("Stock").see("Moved Sales under Stock").press("s enter").see("Saved");
    assert_eq!(outline(&sandbox), ["Stock: Invoice Item Order Shelf", "Stock/Sales: Invoice Order"]);
    terminal.press("R").see("Regrouped the tree").press("u home +").see("finer modules");
}

#[test]
fn notes_sign_offs_and_scope_reach_the_prompts() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("e").answer("Retired in spring.").see("Retired in").press("a").see("Accepted by tester");
    terminal
        .find("Shelf")
        .press("X")
        .answer("dead code")
        .see("Marked Shelf out of scope")
        .press("s enter")
        .see("Saved");
    let prompts = sandbox.stdout(&["prompt", "--all"]);
    assert!(prompts.contains("Retired in spring.") && !prompts.contains("binNo"));
    terminal.find("Shelf").see("Out of scope: dead code").press("X").see("Moved Shelf to Stock");
}

#[test]
fn a_name_that_is_taken_keeps_the_form_open() {
    let sandbox = shop();
    open(&sandbox, &[])
        .press("r")
        .answer("Stock")
        .see("already")
        .type_text("room")
        .press("enter")
        .see("Renamed Sales to Stockroom");
}

#[test]
fn a_projection_shows_its_diff_and_the_baseline_can_be_pinned() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("p").answer("ejb").see("3 of 3 prompts changed").see("+ <FRAMEWORK_CONTEXT>");
    terminal
        .press("]")
        .see("At change 2 of")
        .press("}")
        .see("Changed prompt 2 of 3")
        .press("{ {")
        .see("Changed prompt 3 of 3");
    terminal
        .press("b")
        .see("none changed")
        .press("I")
        .answer("Be brief.")
        .see("Be brief.")
        .press("u B")
        .see("3 of 3");
}

#[test]
fn a_large_module_is_read_part_by_part_and_searched() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &["--max-token-per-module", "40"]);
    terminal.see("Sales, part 1").press("i").see("over budget").press("esc 3 right").see("Sales, part 2");
    terminal.press("/").type_text("code").press("enter ]").see("At match 2 of");
}
