//! The model's tools, and delegation.

use super::*;

fn offers(request: &Received, tool: &str) -> bool {
    request.body["tools"].as_array().into_iter().flatten().any(|spec| spec["function"]["name"] == tool)
}

/// Makes these calls for `module`, and writes its page once it has the results.
fn calling(module: &'static str, calls: &'static [(&str, &str)]) -> ModelServer {
    ModelServer::start(move |request| {
        let is_first_turn = subject(request) == module && request.said_by("tool").is_empty();
        if is_first_turn { Answer::calls(calls) } else { page(request) }
    })
}

fn results(server: &ModelServer) -> Vec<String> {
    server.requests().iter().flat_map(|request| request.said_by("tool")).map(str::to_owned).collect()
}

#[test]
fn every_call_is_answered_and_none_reaches_past_the_analysed_code() {
    let shop = one_module();
    shop.write("../Secret.java", "class Secret { int hidden; }");
    let server = calling(
        "Orders",
        &[
            ("read_components", r#"{"ids": ["User.java::User", "Cart"]}"#),
            ("search_code", r#"{"text": "CARTCNT"}"#),
            ("read_components", r#"{"ids": "../Secret.java"}"#),
            ("search_code", r#"{"text": "#),
            ("write_file", "{}"),
        ],
    );
    assert_ran(&generate(&shop, &server, &[]), 0, "Wrote 2 pages");
    let results = results(&server);
    assert!(results[0].contains("usrNm") && results[0].contains("cartCnt"));
    assert_eq!(results[1], "Cart.java::Cart:1: class Cart { int cartCnt; }");
    assert!(results[2].contains("No such component"));
    assert_eq!(results[3], "Error: the arguments are not a valid JSON object.");
    assert!(results[4].starts_with("Error: there is no such tool"));
}

#[test]
fn only_pages_below_can_be_read() {
    let server = calling(
        "Sales",
        &[("read_page", r#"{"module": "Carts"}"#), ("read_page", r#"{"module": "Users.md"}"#)],
    );
    generate(&shop(), &server, &[]);
    let results = results(&server);
    assert!(results[0].starts_with("# Carts") && results[1].starts_with("Error: only the pages below"));
}

#[test]
fn a_page_is_stale_once_what_its_tools_read_has_changed() {
    let (shop, server) = (one_module(), calling("Orders", &[("read_components", r#"{"ids": ["User"]}"#)]));
    generate(&shop, &server, &[]);
    shop.write("Cart.java", "class Cart { long cartCnt; }");
    assert_ran(&generate(&shop, &server, &[]), 0, "Wrote 0 pages");
    shop.write("User.java", "class User { String fullName; }");
    assert_ran(&generate(&shop, &server, &[]), 0, "Wrote 2 pages");
    assert!(results(&server)[1].contains("fullName"));
}

#[test]
fn a_model_that_never_stops_calling_tools_is_stopped() {
    let server = ModelServer::start(|_| Answer::calls(&[("search_code", r#"{"text": "int"}"#)]));
    assert_ran(&generate(&one_module(), &server, &[]), 1, "keeps calling tools");
    let requests = server.requests();
    assert_eq!((requests.len(), &requests[8].body["tool_choice"]), (10, &json!("none")));
}

#[test]
fn a_server_with_no_tools_gets_prompts_that_offer_none() {
    let server = ModelServer::start(|request| match request.body.get("tools") {
        Some(_) => Answer::error(400, "api_error", "this model does not support tools"),
        None => page(request),
    });
    let shop = one_module();
    assert_ran(&generate(&shop, &server, &[]), 0, "the server takes no tools");
    let shown = shop.json(&curated(&["prompt", "--module", "Orders", "--json", "--no-tools"]));
    assert_eq!(shown["system"], server.requests()[1].system());
    assert_ran(&generate(&shop, &server, &["--no-cache"]), 0, "2 already current");
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn delegation_inherits_every_block_and_ends_at_the_depth_limit() {
    let server = ModelServer::start(|request| match offers(request, "delegate") {
        true => Answer::calls(&[(
            "delegate",
            r#"{"modules": [{"name": "Again", "components": ["Order", "Line"]}]}"#,
        )]),
        false => page(request),
    });
    let shop = one_module();
    let flags = ["--max-token-per-leaf-module", "1", "--max-depth", "3", "--instructions", "Write in Dutch."];
    assert_ran(&generate(&shop, &server, &flags), 0, "Wrote 4 pages");
    let requests = server.requests();
    assert_eq!(subjects(&requests), ["Again", "Again", "Again", "Orders", "Orders", "overview"]);
    assert!(requests[2].system().contains("Write in Dutch.") && requests[2].system().contains("ordAmt ->"));
    assert!(shop.path("docs/Orders.Again.Again.md").is_file());
    assert!(shop.read("docs/module_tree.json").contains("Again"));
    assert!(!shop.read("docs/first_module_tree.json").contains("Again"));
    assert_ran(&generate(&shop, &server, &[&flags[..], &["--no-cache"]].concat()), 0, "4 already current");
    assert_eq!(server.requests().len(), 6);
}
