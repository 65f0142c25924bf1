//! `propose`, and the stages' prompts.

use super::*;

fn saved() -> Sandbox {
    let shop = shop();
    shop.stdout(&["save", "--load-grouping", "../tree.json", "--projection", "business"]);
    shop
}

#[test]
fn a_regrouping_is_repaired_shown_and_saved_only_when_asked() {
    let reply = "Sure!\n````json\n{\"Buying\": [\"Order\", \"Cart\", \"Ghost\"], \"People\": [\"User\", \"Cart\"]}\n````";
    let (shop, server) = (saved(), ModelServer::replying(&[reply]));
    let before = shop.json(&["group"]);
    let ran = shop.run(&server.with(&["propose", "grouping"]));
    for text in ["+Buying/", "-Sales/", "unknown id: Ghost", "omitted: Line", "Nothing was saved"] {
        assert_ran(&ran, 0, text);
    }
    assert_eq!(shop.json(&["group"]), before);
    let shown = shop.json(&["prompt", "--stage", "grouping", "--json"]);
    assert_eq!((&shown["kind"], &shown["user"]), (&json!("grouping"), &json!(server.requests()[0].user())));
    assert!(server.requests()[0].system().contains("<GROUPING_STRATEGY>"));

    shop.stdout(&server.with(&["propose", "grouping", "--save"]));
    let tree = shop.json(&["group"]);
    assert_eq!(
        (&tree["Buying"]["components"], &tree["People"]["components"]),
        (&json!([CART, LINE, ORDER]), &json!([USER]))
    );
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn one_module_can_be_regrouped_alone() {
    let (shop, server) =
        (saved(), ModelServer::replying(&[r#"{"Heads": ["Order", "User"], "Lines": ["Line"]}"#]));
    shop.stdout(&server.with(&["propose", "grouping", "--within", "Orders", "--save"]));
    let tree = shop.json(&["group"]);
    assert_eq!(tree["Sales"]["children"]["Orders"]["children"]["Heads"]["components"], json!([ORDER]));
    assert_eq!(tree["Users"]["components"], json!([USER]));
}

#[test]
fn prose_is_asked_for_once_more_and_then_reported() {
    let server = ModelServer::replying(&["I would group them by feel."]);
    assert_ran(&saved().run(&server.with(&["propose", "grouping"])), 1, "It began \"I would group");
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn modules_get_names_that_stay_distinct() {
    let reply = r#"{"module:Sales": "Selling", "module:Sales/Orders": "Baskets", "Sales/Carts": "Baskets"}"#;
    let (shop, server) = (saved(), ModelServer::replying(&[reply]));
    assert_ran(&shop.run(&server.with(&["propose", "names", "--save"])), 0, "nothing usable for 1 module");
    let tree = shop.json(&["group"]);
    let children: Vec<_> = tree["Selling"]["children"].as_object().unwrap().keys().collect();
    assert_eq!(children, ["Baskets", "Baskets 2"]);
}

#[test]
fn the_glossary_stage_runs_first_doubts_the_model_and_reports_failed_batches() {
    let shop = one_module();
    let names =
        ["ordAmt".to_owned(), "lineQty".to_owned()].into_iter().chain((0..50).map(|n| format!("other{n}")));
    let entry = |name: String| {
        let status = if name == "lineQty" { "accepted" } else { "proposed" };
        (name.clone(), json!({"identifier": name, "business_name": "Guess", "status": status}))
    };
    shop.write(
        "../glossary.json",
        json!({"entries": names.map(entry).collect::<serde_json::Map<_, _>>()}).to_string(),
    );
    let draft = |identifier| json!({"identifier": identifier, "business_name": "Moon \u{1b}[2J tax", "confidence": 1});
    let reply = json!([draft("ordAmt"), draft("lineQty"), draft("invented")]).to_string();
    let server = ModelServer::start(move |request| match request.user() {
        user if !user.contains("<TERMS>") => page(request),
        user if user.contains("ordAmt") => Answer::text(&reply),
        _ => Answer::text("No."),
    });
    assert_ran(&generate(&shop, &server, &["--generate-glossary"]), 1, "glossary (batch 2) failed");
    let requests = server.requests();
    assert_eq!(subject(&requests[3]), "Orders");
    assert!(requests[3].system().contains("ordAmt -> Moon ␛[2J tax (unsure)"));
    assert!(
        requests[3].system().contains("lineQty -> Guess")
            && !shop.read("docs/glossary.md").contains("invented")
    );
    assert!(!shop.path(".codebrief").exists());
}

#[test]
fn a_module_with_a_note_stays_whole_and_missing_code_keeps_a_place() {
    let shop = shop();
    let gone = "Gone.java::Gone";
    let tree = json!({
        "Mine": {"components": [ORDER, LINE], "note": "Checked with finance."},
        "Rest": {"components": [CART, gone, USER]},
    });
    shop.write("../tree.json", tree.to_string());
    let server = ModelServer::replying(&[r#"{"Mine": ["Order", "Cart", "User"]}"#]);
    shop.stdout(&server.with(&curated(&["propose", "grouping", "--save"])));
    assert!(!server.requests()[0].user().contains(ORDER));
    let saved = shop.json(&["group"]);
    assert_eq!(saved["Mine"], tree["Mine"]);
    assert_eq!(saved["Mine 2"]["components"], json!([CART, gone, USER]));
}
