//! Text that a saved session holds, and that was masked or put out of scope afterwards.

use std::fs;

use serde_json::json;

use super::*;
use crate::model_server::{Answer, ModelServer};

const DEFINITION: &str = "Total that Zanzibar Holdings owes us each quarter.";

/// Saved with `ordAmt` defined, but not reviewed, in the words of a comment in `Old.java`.
fn mined_shop(more: &[(&str, &str)]) -> Sandbox {
    let shop = shop();
    shop.write("Old.java", format!("class Old {{\n  /** {DEFINITION} */\n  int ordAmt;\n}}"));
    more.iter().for_each(|(path, text)| shop.write(path, text));
    let entry =
        json!({"identifier": "ordAmt", "business_name": "Zanzibar Holdings", "definition": DEFINITION});
    shop.write("../glossary.json", json!({"entries": {"ordAmt": entry}}).to_string());
    shop.stdout(&["save", "--load-glossary", "../glossary.json"]);
    assert!(shop.stdout(&["prompt", "--all"]).contains(&format!(": {DEFINITION}")));
    shop
}

fn put_out_of_scope(shop: &Sandbox) {
    shop.write(SETTINGS, shop.read(SETTINGS) + "\n[out_of_scope]\n\"Old.java::Old\" = \"dead\"\n");
}

/// All that a model is sent by each command that asks one, and the names and texts of the wiki's files.
fn all_that_leaves(shop: &Sandbox, flags: &[&str]) -> String {
    let server = ModelServer::start(|request| {
        if request.body["tools"].is_array() && request.said_by("tool").is_empty() {
            Answer::calls(&[("search_code", r#"{"text": "class"}"#)])
        } else {
            Answer::text("The ordAmt of an order.")
        }
    });
    let commands: [&[&str]; 5] = [
        &["generate"],
        &["propose", "glossary"],
        &["propose", "names"],
        &["propose", "grouping"],
        &["define", "--term", "ordAmt"],
    ];
    for command in commands {
        let before = server.requests().len();
        let ran = shop.run(&server.with(&[command, flags].concat()));
        assert!(server.requests().len() > before, "{command:?}: {ran:?}");
    }
    let mut all: String = server.requests().iter().map(|request| request.body.to_string()).collect();
    assert!(
        shop.read("docs/glossary.md").contains("ordAmt") && shop.read("docs/index.html").contains("ordAmt")
    );
    for entry in fs::read_dir(shop.path("docs")).unwrap().map(Result::unwrap) {
        all += &entry.file_name().to_string_lossy();
        all += &fs::read_to_string(entry.path()).unwrap_or_default();
    }
    all
}

#[track_caller]
fn assert_lacks(text: &str, word: &str) {
    let found = text.find(word).map(|at| &text[text.floor_char_boundary(at.saturating_sub(200))..at]);
    assert_eq!(found, None, "{word} follows this");
}

#[test]
fn a_word_that_is_masked_after_the_save_leaves_nowhere() {
    let shop = mined_shop(&[("Zanzibar/Fee.java", "class Fee { int feeAmt; }")]);
    let tree = json!({
        "Zanzibar fees": {"components": ["Zanzibar/Fee.java::Fee"], "note": "Ask Zanzibar."},
        "Orders": {"components": ["Order.java::Order", "Line.java::Line", "Old.java::Old"]},
    });
    shop.write(".codebrief/default/module_tree.json", tree.to_string());
    let left = all_that_leaves(&shop, &["--mask", "Zanzibar", "--instructions", "Write for Zanzibar."]);
    assert_lacks(&left, "Zanzibar");
    assert!(left.contains("Total that ******** Holdings"));
}

#[test]
fn a_comment_of_code_out_of_scope_leaves_nowhere() {
    let shop = mined_shop(&[]);
    put_out_of_scope(&shop);
    assert!(shop.stdout(&["glossary"]).contains(DEFINITION), "the session keeps it");
    assert_lacks(&all_that_leaves(&shop, &[]), "Zanzibar");
}

#[test]
fn a_definition_stays_if_live_code_says_the_same_or_a_person_accepted_it() {
    let live = format!("class Cart {{\n  /** {DEFINITION} */\n  int ordAmt;\n}}");
    let (copied, accepted) = (mined_shop(&[("Cart.java", &live)]), mined_shop(&[]));
    replace(&accepted, ".codebrief/default/glossary.json", "\"proposed\"", "\"accepted\"");
    for shop in [copied, accepted] {
        put_out_of_scope(&shop);
        assert!(shop.stdout(&["prompt", "--all"]).contains(&format!(": {DEFINITION}")));
    }
}
