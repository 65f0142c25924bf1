//! Placing many components at once: names, review, followers, patterns and marks.

use super::{open, outline, shop};
use crate::sandbox::Sandbox;

#[test]
fn typed_names_place_the_code_and_the_review_confirms_it() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("N").type_text("Selling = Nonesuch").see("no component or file is called").press("ctrl-u");
    terminal.type_text("- Selling: orders = Invoice").press("enter").type_text("- Store = stock/");
    terminal.see("2 modules, 1 example, 1 pattern").press("enter enter").see("1 to confirm");
    terminal
        .press("c")
        .see("% for Selling: ")
        .press("a")
        .see("Confirmed Order")
        .press("esc")
        .see("Overview")
        .save_and_quit();
    assert_eq!(outline(&sandbox), ["Selling: Invoice Order", "Store: Item Shelf"]);
    let selling = &sandbox.json(&["group"])["Selling"];
    assert_eq!(selling["note"], "orders");
    assert_eq!(selling["placed"]["sales/Order.java::Order"], "by_hand");
}

#[test]
fn similar_code_follows_a_move_as_one_edit() {
    let sandbox = Sandbox::new(&[]);
    for subject in ["Order", "Refund", "Parcel"] {
        sandbox.write(&format!("{subject}.java"), format!("class {subject} {{}}"));
        for role in ["Page", "Service"] {
            sandbox.write(
                &format!("{subject}{role}.java"),
                format!("class {subject}{role} {{ {subject} it; }}"),
            );
        }
    }
    sandbox.write(
        "../tree.json",
        r#"{"Sales": {"components": ["Order.java::Order"]}, "Post": {"match": ["Parcel*"]}, "Back": {}}"#,
    );
    let mut terminal = open(&sandbox, &["--load-grouping", "../tree.json", "--place-new"]);
    terminal.find("Refund").press("m").answer("Back").see("2 could follow");
    terminal
        .press("f")
        .see("RefundPage → Back")
        .press("enter")
        .see("Moved 2 components to Back")
        .save_and_quit();
    assert!(outline(&sandbox).contains(&"Back: Refund RefundPage RefundService".to_owned()));
}

#[test]
fn a_pattern_counts_as_it_is_typed_and_spares_what_was_placed_by_hand() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.find("Shelf").press("a").see("Confirmed Shelf").find("Sales").press("=").type_text("stock/");
    terminal
        .see("Catches 2: 0 here already, 1 to come in")
        .see("accepted: Shelf")
        .press("enter")
        .save_and_quit();
    assert_eq!(outline(&sandbox), ["Sales: Invoice Item Order", "Stock: Shelf"]);
}

#[test]
fn a_glob_marks_its_matches_and_an_emptied_module_is_pointed_out() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal.press("/").type_text("qqq").see("Nothing matches").press("ctrl-u").type_text("stock/*.java");
    terminal.press("enter *").see("2 marked").press("m").answer("Sales").see("Stock empty");
    terminal.press("u").find("Sales").press("H").see("found a home for 2 components").save_and_quit();
    assert_eq!(outline(&sandbox), ["Stock: Invoice Item Order Shelf"]);
}

#[test]
fn scattered_letters_are_not_marked_beside_a_whole_match() {
    let sandbox = Sandbox::new(&[("Optin.java", "class Optin {}"), ("Option.java", "class Option {}")]);
    let mut terminal = open(&sandbox, &[]);
    terminal.press("/").type_text("optin").press("enter *").see("1 marked");
}

#[test]
fn only_code_that_is_like_the_moved_code_is_offered_to_follow() {
    let sandbox = Sandbox::new(&[]);
    for (name, field) in [("Order", ""), ("OrderPage", "Order"), ("Refund", ""), ("RefundPage", "Refund")] {
        let field = if field.is_empty() { String::new() } else { format!("{field} it;") };
        sandbox.write(&format!("{name}.java"), format!("class {name} {{ {field} }}"));
    }
    sandbox.write("../tree.json", r#"{"Orders": {}, "Back": {}}"#);
    let mut terminal = open(&sandbox, &["--load-grouping", "../tree.json", "--place-new"]);
    terminal.find("Refund").press("m").answer("Back").see("1 could follow");
    terminal.press("F").see("1 component moved").save_and_quit();
    assert_eq!(outline(&sandbox), ["Orders: Order OrderPage", "Back: Refund RefundPage"]);
}
