//! Each provider's format, and each way in which a server fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use super::*;

const KEY: &str = "sk-test-0123456789";

fn busy(status: u16) -> Answer {
    Answer::error(status, "busy", "come back later").header("retry-after-ms", "1")
}

fn with_key(shop: &Sandbox, args: &[&str]) -> Ran {
    Ran::from(shop.command(&curated(args)).env("CODEBRIEF_API_KEY", KEY))
}

#[test]
fn with_no_model_the_message_says_how_to_set_one() {
    assert!(shop().error(&["generate", "--generate-glossary"]).contains("CODEBRIEF_MODEL"));
}

#[test]
fn flags_beat_the_environment_which_beats_the_config_file() {
    let (shop, server) = (one_module(), ModelServer::start(page));
    let config =
        format!("theme = 'dark'\n[model]\nname = 'filed'\nbase_url = '{}'\ntemperature = 0.5", server.url);
    shop.write("../config/codebrief/config.toml", config);
    let config = shop.path("../config");
    let run = |variable: &str, flags: &[&str]| {
        let mut command = shop.command(&curated(&[&["generate"], flags].concat()));
        command.env("XDG_CONFIG_HOME", &config).env("APPDATA", &config).env("CODEBRIEF_MODEL", variable);
        assert_eq!(Ran::from(&mut command).code, 0);
        server.requests().pop().unwrap().body
    };
    assert_eq!(run("", &[])["model"], "filed");
    assert_eq!(run("set", &[])["model"], "set");
    let body = run("set", &["--model", "flagged"]);
    assert_eq!((&body["model"], &body["temperature"]), (&json!("flagged"), &json!(0.5)));
}

#[test]
fn the_limit_changes_its_name_once_and_no_temperature_is_sent() {
    let refuses = |request: &Received| match request.body.get("max_tokens") {
        Some(_) => Answer::error(400, "unsupported_parameter", "Use 'max_completion_tokens' instead."),
        None => page(request),
    };
    let server = ModelServer::start(refuses);
    assert_ran(&generate(&one_module(), &server, &["--max-tokens", "900"]), 0, "Wrote 2 pages");
    let requests = server.requests();
    assert_eq!((requests.len(), &requests[2].body["max_completion_tokens"]), (3, &json!(900)));
    assert!(requests[0].body.get("temperature").is_none());

    let server = ModelServer::start(|_| Answer::error(400, "unsupported_parameter", "max_tokens is wrong"));
    assert_ran(&generate(&one_module(), &server, &[]), 1, "max_tokens is wrong");
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_success_that_holds_no_page_is_a_failure() {
    let answers = [
        (Answer::message(&json!({"content": null}), "stop"), "empty"),
        (Answer::text("<think>only this</think> "), "empty"),
        (Answer::message(&json!({"content": null, "refusal": "I will not"}), "stop"), "I will not"),
        (Answer::message(&json!({"content": "# Half"}), "length"), "--keep-cut-off"),
        (Answer::raw(200, "<html>Log in</html>"), "not a chat completion"),
        (Answer::raw(200, json!({"error": {"message": "upstream died"}})), "upstream died"),
        (Answer::stream(&[json!({"choices": [{"delta": {"content": "# Ha"}}]})]), "broke off"),
    ];
    for (answer, message) in answers {
        let (shop, server) = (one_module(), ModelServer::start(move |_| answer.clone()));
        assert_ran(&generate(&shop, &server, &["--retries", "0"]), 1, message);
        assert!(!shop.path("docs/Orders.md").exists());
    }
}

#[test]
fn a_reply_that_is_cut_off_is_asked_for_shorter_or_kept_with_a_notice() {
    let cut_off = || after(vec![Answer::message(&json!({"content": "# Half\n```\ncode"}), "length")]);
    let (shop, server) = (one_module(), cut_off());
    assert_ran(&generate(&shop, &server, &[]), 0, "Wrote 2 pages");
    assert!(server.requests()[1].user().contains("Be brief") && !body(&shop, "Orders.md").contains("Half"));

    let shop = one_module();
    assert_ran(&generate(&shop, &cut_off(), &["--keep-cut-off"]), 0, "Orders.md: the text is cut off");
    assert!(body(&shop, "Orders.md").contains("code\n```\n\n> **Incomplete:**"));
}

#[test]
fn only_leading_reasoning_is_dropped_from_a_page() {
    let shop = one_module();
    generate(&shop, &after(vec![Answer::text("<think>hm</think>\n# The <think> tag")]), &[]);
    assert_eq!(body(&shop, "Orders.md"), "# The &lt;think> tag\n");
}

#[test]
fn a_busy_server_is_tried_again_and_then_given_up() {
    let dated = Answer::raw(503, "").header("retry-after", "Thu, 01 Jan 1970 00:00:00 GMT");
    let server = after([408, 409, 429, 500, 529].map(busy).into_iter().chain([dated]).collect());
    assert_ran(&generate(&one_module(), &server, &["--retries", "6"]), 0, "Used 2 calls");

    let server = ModelServer::start(|_| busy(429));
    assert_ran(&generate(&one_module(), &server, &["--retries", "2"]), 1, "429 (busy): \"come back later\"");
    assert_eq!(server.requests().len(), 3);

    let server = ModelServer::start(|_| Answer::raw(429, "").header("retry-after", "7200"));
    assert_ran(&generate(&one_module(), &server, &[]), 1, "It asks for 120 minutes");
}

#[test]
fn with_no_money_left_the_run_stops_at_once_and_keeps_what_is_done() {
    for (status, code) in
        [(429, "insufficient_quota"), (429, "enforced_spend_limit_reached"), (400, "budget_exceeded")]
    {
        let (shop, server) = (shop(), after(vec![Answer::text("# One"), Answer::error(status, code, "No.")]));
        assert_ran(&generate(&shop, &server, &["--concurrency", "1"]), 1, "Wrote 1 page, 4 still to write");
        assert_eq!(server.requests().len(), 2);
    }
}

#[test]
fn a_prompt_that_overflows_is_shrunk_and_never_sent_again() {
    let shop = one_module();
    let methods: String =
        (0..200).map(|n| format!("  int rule{n}(int a) {{ return a * {n} + 7; }}\n")).collect();
    shop.write("Order.java", format!("class Order {{\n{methods}}}"));
    let server = ModelServer::start(|request| match request.user().len() {
        0..4_000 => page(request),
        _ => Answer::error(400, "context_length_exceeded", "Too long."),
    });
    assert_ran(&generate(&shop, &server, &[]), 0, "Orders: the prompt was too long for the model's context");
    let requests = server.requests();
    let distinct: std::collections::HashSet<_> = requests.iter().map(Received::user).collect();
    assert_eq!(distinct.len(), requests.len());
    let answered: String = distinct.into_iter().filter(|user| user.len() < 4_000).collect();
    assert!((0..200).all(|n| answered.contains(&format!("rule{n}("))), "no logic is dropped");
    assert_ran(&generate(&shop, &server, &["--no-cache"]), 0, "2 already current");
    assert_eq!(server.requests().len(), requests.len());

    let server = ModelServer::start(|_| Answer::error(400, "exceed_context_size_error", "Too long."));
    assert_ran(&generate(&one_module(), &server, &[]), 1, "too long for the model");
}

#[test]
fn room_for_the_reply_is_given_up_before_the_prompt_is() {
    let complaint =
        "This model's maximum context length is 8192 tokens (900 in the messages, 8192 in the completion)";
    let server = after(vec![Answer::error(400, "BadRequestError", complaint)]);
    assert_ran(&generate(&one_module(), &server, &[]), 0, "Wrote 2 pages");
    assert_eq!(server.requests()[1].body["max_tokens"], 2048);
}

#[test]
fn a_base_url_is_completed_or_named_with_the_servers_answer() {
    let server = ModelServer::start(|request| match request.path.as_str() {
        "/v1/chat/completions" | "/proxy/v1/chat/completions" => page(request),
        _ => Answer::raw(404, "Nothing here"),
    });
    let run = |ending| {
        let url = server.url.replace("/v1", ending);
        one_module().run(&curated(&["generate", "--model", "m", "--base-url", &url]))
    };
    for ending in ["", "/v1/", "/v1/chat/completions", "/proxy"] {
        assert_ran(&run(ending), 0, "Wrote 2 pages");
    }
    assert_ran(&run("/wrong/v1"), 1, "/wrong/v1/chat/completions answered 404: \"Nothing here\"");
}

#[test]
fn a_key_is_sent_and_never_shown() {
    let server = ModelServer::start(|_| Answer::error(401, "invalid_api_key", &format!("Wrong key {KEY}")));
    let ran = with_key(&shop(), &server.with(&["generate", "--verbose", "--concurrency", "1"]));
    assert_ran(&ran, 1, "\"Wrong key [key]\". Check the key in CODEBRIEF_API_KEY");
    let [request] = &server.requests()[..] else { panic!("a wrong key is tried once") };
    assert_eq!(request.header("authorization").unwrap(), format!("Bearer {KEY}"));
}

#[test]
fn anthropic_is_spoken_to_in_its_own_format_and_may_answer_either_way() {
    let call = json!({"type": "tool_use", "id": "t", "name": "search_code", "input": {"text": "usrNm"}});
    let streamed = Answer::stream(&[
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": "hm"}}),
        json!({"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}}),
        json!({"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": "# Page"}}),
        json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}}),
    ]);
    let server = ModelServer::start(move |request| match request.number {
        0 => Answer::raw(200, json!({"content": [call], "stop_reason": "tool_use"})),
        _ => streamed.clone(),
    });
    let shop = one_module();
    assert_ran(&with_key(&shop, &server.with(&["generate", "--provider", "anthropic"])), 0, "Wrote 2 pages");
    assert_eq!(body(&shop, "Orders.md"), "# Page\n");
    let request = &server.requests()[1];
    assert_eq!(request.path, "/v1/messages");
    assert_eq!(
        [request.header("x-api-key"), request.header("anthropic-version")],
        [Some(KEY), Some("2023-06-01")]
    );
    assert_eq!((&request.body["max_tokens"], &request.body["stream"]), (&json!(8192), &json!(true)));
    assert_eq!(request.body["system"][0]["cache_control"]["type"], "ephemeral");
    assert_eq!(request.body["messages"][2]["content"][0]["tool_use_id"], "t");
}

#[test]
fn azure_takes_either_address_and_may_stream_empty_choices() {
    let done = json!({"choices": [{"delta": {"content": "# Page"}, "finish_reason": "stop"}]});
    let server = ModelServer::start(move |_| Answer::stream(&[json!({"choices": []}), done.clone()]));
    let deployment = "/openai/deployments/d/chat/completions?api-version=2024-10-21";
    for (given, used) in [("", "/openai/v1/chat/completions"), ("/openai/deployments/d", deployment)] {
        let url = server.url.replace("/v1", given);
        let ran =
            with_key(&one_module(), &["generate", "--provider", "azure", "--model", "d", "--base-url", &url]);
        assert_ran(&ran, 0, "Wrote 2 pages");
        let request = server.requests().pop().unwrap();
        assert_eq!((request.path.as_str(), request.header("api-key")), (used, Some(KEY)));
    }
}

#[test]
fn no_more_requests_are_under_way_than_allowed() {
    let counts = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
    let shared = Arc::clone(&counts);
    let server = ModelServer::start(move |request| {
        let [under_way, most] = &*shared;
        most.fetch_max(under_way.fetch_add(1, SeqCst) + 1, SeqCst);
        thread::sleep(Duration::from_millis(100));
        under_way.fetch_sub(1, SeqCst);
        page(request)
    });
    assert_ran(&generate(&shop(), &server, &["--concurrency", "2"]), 0, "Wrote 5 pages");
    assert!(counts[1].load(SeqCst) <= 2);
}
