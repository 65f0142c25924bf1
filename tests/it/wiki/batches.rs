//! Rounds of batch files.

use serde_json::Value;

use super::*;

/// Takes `results.jsonl` if there is one, and gives the next round's requests.
fn round_of(shop: &Sandbox, command: &[&str]) -> (Ran, Vec<Value>) {
    let mut args = curated(&[command, &["--model", "m", "--batch-out", "../requests.jsonl"]].concat());
    if shop.path("../results.jsonl").exists() {
        args.extend(["--batch-in", "../results.jsonl"]);
    }
    let ran = shop.run(&args);
    (ran, shop.read("../requests.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn round(shop: &Sandbox) -> (Ran, Vec<Value>) {
    round_of(shop, &["generate"])
}

/// Answers in reverse order.
fn answer(shop: &Sandbox, requests: &[Value], script: impl Fn(&Received) -> Answer) {
    let result = |line: &Value| {
        let request =
            Received { number: 0, path: String::new(), headers: Vec::new(), body: line["body"].clone() };
        let body: Value = serde_json::from_str(&script(&request).body).unwrap();
        let status = if body["error"].is_null() { 200 } else { 400 };
        format!(
            "{}\n",
            json!({"custom_id": line["custom_id"], "response": {"status_code": status, "body": body}})
        )
    };
    shop.write("../results.jsonl", requests.iter().rev().map(result).collect::<String>());
}

#[test]
fn rounds_go_on_past_failures_until_the_wiki_is_whole() {
    let shop = shop();
    let (ran, mut requests) = round(&shop);
    assert_ran(&ran, 0, "Wrote 3 requests");
    assert_eq!(
        (&requests[0]["method"], &requests[0]["url"]),
        (&json!("POST"), &json!("/v1/chat/completions"))
    );
    let shown = shop.json(&curated(&["prompt", "--module", "Carts", "--json", "--no-tools"]));
    assert_eq!(requests[0]["body"]["messages"][0]["content"], shown["system"]);
    assert!(requests[0]["body"].get("tools").is_none());

    answer(&shop, &requests, |request| match subject(request) {
        "Carts" => Answer::error(400, "oops", "It broke."),
        "Users" => Answer::message(&json!({"content": "# Half"}), "length"),
        _ => page(request),
    });
    let mut sizes = Vec::new();
    while !requests.is_empty() {
        let ran;
        (ran, requests) = round(&shop);
        assert_ran(
            &ran,
            i32::from(!requests.is_empty()),
            if sizes.is_empty() { "It broke." } else { "Wrote" },
        );
        sizes.push(requests.len());
        answer(&shop, &requests, page);
    }
    assert_eq!(sizes, [2, 1, 1, 0]);
    assert!(shop.read("docs/Users.md").starts_with("# Users"));
    let server = ModelServer::start(page);
    let direct = shop.run(&curated(&["generate", "--model", "m", "--base-url", &server.url]));
    assert_ran(&direct, 0, "5 already current");
}

#[test]
fn an_answer_to_an_outdated_prompt_is_not_used() {
    let shop = one_module();
    let (_, old) = round(&shop);
    answer(&shop, &old, page);
    define(&shop, "ordAmt", "The sum of the lines.");
    let (ran, new) = round(&shop);
    assert_ran(&ran, 1, "ignored 1 result whose prompt is outdated");
    assert!(new[0]["custom_id"] != old[0]["custom_id"] && !shop.path("docs/Orders.md").exists());
}

#[test]
fn an_overflow_makes_the_next_round_smaller() {
    let shop = one_module();
    shop.write("Order.java", format!("class Order {{\n{}}}", "  void step() { run(1, 2); }\n".repeat(100)));
    let (_, whole) = round(&shop);
    answer(&shop, &whole, |_| Answer::error(400, "context_length_exceeded", "Too long."));
    let (ran, parts) = round(&shop);
    assert_ran(&ran, 1, "shrunk");
    assert!(parts.len() > 1 && parts.iter().all(|part| part.to_string().len() < whole[0].to_string().len()));
}

#[test]
fn requests_and_results_are_not_mistaken_for_each_other() {
    let shop = one_module();
    let (_, requests) = round(&shop);
    answer(&shop, &requests, page);
    assert!(
        shop.error(&curated(&["generate", "--batch-in", "../requests.jsonl"]))
            .contains("a request, not a result")
    );
    let over_results = curated(&["generate", "--model", "m", "--batch-out", "../results.jsonl"]);
    assert!(shop.error(&over_results).contains("not a file of requests"));
}

#[test]
fn a_limit_above_vllms_window_stays_lowered_in_later_rounds() {
    let shop = one_module();
    let complaint = "max_tokens=8192 cannot be greater than max_model_len=4096.";
    answer(&shop, &round(&shop).1, |_| Answer::error(400, "BadRequestError", complaint));
    for subject in ["Orders", "overview"] {
        let (_, requests) = round(&shop);
        assert!(
            requests[0]["custom_id"].as_str().unwrap().to_lowercase().starts_with(&subject.to_lowercase())
        );
        assert_eq!(requests[0]["body"]["max_tokens"], 1024);
        assert!(requests[0]["body"].get("stream").is_none());
        answer(&shop, &requests, page);
    }
}

#[test]
fn a_proposal_goes_through_rounds_and_a_bad_reply_is_corrected_in_the_next() {
    let (shop, command) = (shop(), ["propose", "grouping", "--save"]);
    let (ran, requests) = round_of(&shop, &command);
    assert_ran(&ran, 0, "Wrote 1 request");
    answer(&shop, &requests, |_| Answer::text("By feel."));
    let (ran, requests) = round_of(&shop, &command);
    assert_ran(&ran, 1, "Wrote 1 request");
    assert!(!shop.path(".codebrief").exists());
    answer(&shop, &requests, |_| {
        Answer::text(r#"{"Buying": ["Order", "Cart", "Line"], "People": ["User"]}"#)
    });
    let (ran, requests) = round_of(&shop, &command);
    assert_ran(&ran, 0, "+Buying/");
    assert!(requests.is_empty() && shop.json(&["group"])["People"].is_object());
}

#[test]
fn definitions_are_saved_only_after_their_last_round() {
    let (shop, command) = (shop(), ["define", "--term", "ordAmt"]);
    let entry = json!({"identifier": "ordAmt", "business_name": "Order amount", "status": "proposed"});
    shop.write("../glossary.json", json!({"entries": {"ordAmt": entry}}).to_string());
    let (mut ran, mut requests) = round_of(&shop, &command);
    let mut rounds = 0;
    while !requests.is_empty() && rounds < 5 {
        assert!(!shop.path(".codebrief").exists());
        // The linter finds that this is circular, so repairs follow.
        answer(&shop, &requests, |_| {
            Answer::text(r#"{"definition": "The order amount is the order amount."}"#)
        });
        (ran, requests) = round_of(&shop, &command);
        rounds += 1;
    }
    assert_ran(&ran, 0, "Drafted 1 of 1 term");
    assert_eq!(rounds, 3);
}
