//! Rounds of batch files.

use serde_json::Value;

use super::*;

/// Takes `results.jsonl` if there is one, and gives the next round's requests.
fn round(shop: &Sandbox) -> (Ran, Vec<Value>) {
    let mut args = curated(&["generate", "--model", "m", "--batch-out", "../requests.jsonl"]);
    if shop.path("../results.jsonl").exists() {
        args.extend(["--batch-in", "../results.jsonl"]);
    }
    let ran = shop.run(&args);
    (ran, shop.read("../requests.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect())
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
