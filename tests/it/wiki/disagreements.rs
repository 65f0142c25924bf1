//! What single providers do differently, each as its documentation or source describes it.

use std::net::TcpListener;
use std::sync::Arc;

use serde_json::Value;

use super::*;

const SEARCH: &str = r#"{"text":"usrNm"}"#;

fn delta(delta: Value) -> Value {
    json!({"choices": [{"delta": delta}]})
}

fn finish(reason: &str) -> Value {
    json!({"choices": [{"delta": {}, "finish_reason": reason}]})
}

fn always(answer: Answer) -> ModelServer {
    ModelServer::start(move |_| answer.clone())
}

fn counting(text: &str, prompt_tokens: usize) -> Answer {
    let usage = json!({"prompt_tokens": prompt_tokens, "completion_tokens": 2});
    Answer::raw(200, json!({"choices": [{"message": {"content": text}}], "usage": usage}))
}

fn response(status: &str, output: Value) -> Answer {
    Answer::stream(&[
        json!({"type": format!("response.{status}"), "response": {"status": status, "output": output}}),
    ])
}

fn response_page() -> Value {
    json!([{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "# Page"}]}])
}

fn long_module(methods: usize) -> Sandbox {
    let shop = one_module();
    let methods: String =
        (0..methods).map(|n| format!("  int rule{n}(int a) {{ return a * {n} + 7; }}\n")).collect();
    shop.write("Order.java", format!("class Order {{\n{methods}}}"));
    shop
}

#[test]
fn a_reply_that_ends_for_no_good_reason_is_never_published() {
    let half = json!({"content": "# Half"});
    let failed = json!({"choices": [{"message": half, "error": {"code": 502, "message": "provider died"}}]});
    let paused = json!({"content": [{"type": "text", "text": "# Half"}], "stop_reason": "pause_turn"});
    let cases = [
        ("openai", Answer::message(&half, "error"), "the reason \"error\""),
        ("openai", Answer::message(&half, "insufficient_system_resource"), "insufficient_system_resource"),
        ("openai", Answer::stream(&[delta(half.clone()), finish("abort")]), "abort"),
        ("openai", Answer::raw(200, failed), "provider died"),
        ("anthropic", Answer::raw(200, paused), "pause_turn"),
        ("openai-responses", response("incomplete", response_page()), "incomplete"),
        ("openai-responses", Answer::stream(&[json!({"type": "error", "message": "it broke"})]), "it broke"),
    ];
    for (provider, answer, message) in cases {
        let shop = one_module();
        assert_ran(
            &generate(&shop, &always(answer), &["--retries", "0", "--provider", provider]),
            1,
            message,
        );
        assert!(!shop.path("docs/Orders.md").exists(), "{message}");
        assert!(shop.read("docs/metadata.json").contains("\"complete\": false"));
    }
    assert_ran(
        &generate(&one_module(), &after(vec![Answer::message(&half, "error")]), &[]),
        0,
        "Used 3 calls",
    );
}

#[test]
fn a_chat_turn_with_calls_goes_back_with_its_reasoning_and_signatures() {
    let call = |id: &str| {
        let function = json!({"name": "search_code", "arguments": SEARCH});
        json!({"id": id, "type": "function", "function": function, "extra_content": {"google": {"thought_signature": id}}})
    };
    let turn = json!({"role": "assistant", "content": "", "reasoning_content": "Let me look.", "tool_calls": [call("a"), call("b")]});
    let streamed = Answer::stream(&[
        delta(json!({"role": "assistant", "content": null, "reasoning_content": "Let me"})),
        delta(json!({"role": "assistant", "reasoning_content": " look."})),
        delta(json!({"tool_calls": [call("a")]})),
        delta(json!({"tool_calls": [call("b")]})),
        finish("stop"),
    ]);
    for answer in [Answer::message(&turn, "tool_calls"), streamed] {
        let server = after(vec![answer]);
        assert_ran(&generate(&one_module(), &server, &[]), 0, "Wrote 2 pages");
        assert_eq!(server.requests()[1].body["messages"][2], turn);
    }
}

#[test]
fn anthropics_blocks_go_back_in_their_order() {
    let thinking = |text| json!({"type": "thinking", "thinking": text, "signature": "s"});
    let call = |id| json!({"type": "tool_use", "id": id, "name": "search_code", "input": {"text": "usrNm"}});
    let blocks =
        json!([thinking("one"), {"type": "text", "text": "I look."}, call("a"), thinking("two"), call("b")]);
    let first = Answer::raw(200, json!({"content": blocks, "stop_reason": "tool_use"}));
    let done =
        Answer::raw(200, json!({"content": [{"type": "text", "text": "# Page"}], "stop_reason": "end_turn"}));
    let server = after(vec![first, done.clone(), done]);
    let flags = ["--provider", "anthropic", "--reasoning-effort", "low"];
    assert_ran(&generate(&one_module(), &server, &flags), 0, "Wrote 2 pages");
    let body = &server.requests()[1].body;
    assert_eq!((&body["messages"][1]["content"], &body["output_config"]["effort"]), (&blocks, &json!("low")));
}

#[test]
fn anthropics_cache_is_priced_and_its_refusal_is_quoted() {
    let usage = json!({"input_tokens": 0, "cache_read_input_tokens": 1_000_000, "cache_creation_input_tokens": 1_000_000});
    let server =
        always(Answer::raw(200, json!({"content": [{"type": "text", "text": "# Page"}], "usage": usage})));
    assert_ran(
        &generate(&one_module(), &server, &["--provider", "anthropic", "--input-price", "10"]),
        0,
        "cost of 27.00 USD",
    );

    let stop = json!({"stop_reason": "refusal", "stop_details": {"category": "cyber", "explanation": "Looks like malware"}});
    let server = always(Answer::stream(&[json!({"type": "message_delta", "delta": stop})]));
    assert_ran(
        &generate(&one_module(), &server, &["--provider", "anthropic"]),
        1,
        "Looks like malware (cyber)",
    );
}

#[test]
fn a_model_that_wants_the_responses_api_gets_it_and_keeps_its_tools() {
    let output = json!([
        {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "sealed"},
        {"type": "function_call", "call_id": "c", "name": "search_code", "arguments": SEARCH},
    ]);
    for (status, complaint) in [
        (
            400,
            "Function tools with reasoning_effort are not supported. To use function tools, use /v1/responses",
        ),
        (404, "This model is only supported in v1/responses and not in v1/chat/completions."),
    ] {
        let (shop, first) = (one_module(), response("completed", output.clone()));
        let server = ModelServer::start(move |request| match (request.path.as_str(), request.number) {
            ("/v1/responses", 1) => first.clone(),
            ("/v1/responses", _) => response("completed", response_page()),
            _ => Answer::error(status, "invalid_request_error", complaint),
        });
        assert_ran(&generate(&shop, &server, &["--reasoning-effort", "high"]), 0, "Wrote 2 pages");
        let requests = server.requests();
        let body = &requests[2].body;
        assert_eq!((requests.len(), super::body(&shop, "Orders.md").as_str()), (4, "# Page\n"));
        assert_eq!([&body["input"][1], &body["input"][2]], [&output[0], &output[1]]);
        assert_eq!((&body["input"][3]["call_id"], &body["store"]), (&json!("c"), &json!(false)));
        assert_eq!(
            (&body["reasoning"]["effort"], &body["max_output_tokens"]),
            (&json!("high"), &json!(25_000))
        );
        assert_eq!(body["instructions"], requests[0].system());
    }
}

#[test]
fn a_gateway_with_no_responses_api_is_asked_without_tools() {
    let server = ModelServer::start(|request| match (request.path.as_str(), request.body.get("tools")) {
        ("/v1/responses", _) => Answer::raw(404, "Not Found"),
        (_, Some(_)) => {
            Answer::error(400, "invalid_request_error", "To use function tools, use /v1/responses")
        }
        (_, None) => page(request),
    });
    assert_ran(&generate(&one_module(), &server, &[]), 0, "takes no tools");
}

#[test]
fn a_limit_spent_on_reasoning_is_raised_and_never_paid_for_twice() {
    let spent = Answer::message(&json!({"content": ""}), "length");
    let server = after(vec![spent.clone()]);
    assert_ran(&generate(&one_module(), &server, &[]), 0, "Wrote 2 pages");
    let limits: Vec<_> = server.requests().iter().map(|request| request.body["max_tokens"].clone()).collect();
    assert_eq!(limits, [8_192, 25_000, 25_000]);

    let server = always(spent);
    assert_ran(
        &generate(&one_module(), &server, &["--max-tokens", "900"]),
        1,
        "spent the limit on reasoning",
    );
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_stream_is_asked_for_unless_the_server_or_the_user_objects() {
    let refusal =
        Answer::error(400, "unsupported_value", "Your organization must be verified to stream this model.");
    let server = after(vec![refusal]);
    assert_ran(&generate(&one_module(), &server, &[]), 0, "Wrote 2 pages");
    let requests = server.requests();
    assert_eq!(
        (&requests[0].body["stream"], &requests[0].body["stream_options"]["include_usage"]),
        (&json!(true), &json!(true))
    );
    assert!(requests[2].body.get("stream").is_none() && requests[2].body.get("stream_options").is_none());

    let (shop, server) = (one_module(), ModelServer::start(page));
    let flags = ["--extra-body", r#"{"stream": null, "top_k": 5}"#, "--reasoning-effort", "none"];
    assert_ran(&generate(&shop, &server, &flags), 0, "Wrote 2 pages");
    let body = &server.requests()[0].body;
    assert!(body.get("stream").is_none() && body.get("stream_options").is_none());
    assert_eq!((&body["top_k"], &body["reasoning_effort"]), (&json!(5), &json!("none")));
    assert_ran(&generate(&shop, &server, &["--extra-body", "[1]"]), 2, "Give an object");
}

#[test]
fn every_wording_of_an_overflow_shrinks_the_prompt() {
    for complaint in [
        "The input token count (9) exceeds the maximum number of tokens allowed (8).",
        "The input (9 tokens) is longer than the model's context length (8 tokens).",
        "Input is too long for requested model.",
        "Input tokens exceed the configured limit of 8 tokens.",
    ] {
        let server = after(vec![Answer::error(400, "bad_request", complaint)]);
        assert_ran(&generate(&long_module(30), &server, &[]), 0, "so it was shrunk");
    }
}

#[test]
fn a_limit_above_vllms_window_is_lowered() {
    let complaint =
        "max_tokens=8192 cannot be greater than max_model_len=max_total_tokens=4096. Request fewer.";
    let server = after(vec![Answer::error(400, "BadRequestError", complaint)]);
    assert_ran(&generate(&one_module(), &server, &[]), 0, "Wrote 2 pages");
    assert_eq!(server.requests()[1].body["max_tokens"], 1024);
}

#[test]
fn a_reply_to_a_prompt_that_was_cut_is_neither_kept_nor_cached() {
    let shop = long_module(200);
    let tokens = shop.json(&curated(&["prompt", "--module", "Orders", "--json"]))["tokens"].as_u64().unwrap();
    assert!((2_200..5_000).contains(&tokens), "{tokens}");
    let server = ModelServer::start(|request| match request.user().len() {
        0..4_000 => page(request),
        _ => counting("# From a cut prompt", 2_048),
    });
    assert_ran(&generate(&shop, &server, &[]), 0, "so it was shrunk");
    assert!(body(&shop, "Orders.md").starts_with("# Orders"));
    let sent = server.requests().len();
    assert_ran(&generate(&shop, &server, &["--output", "../other"]), 0, "so it was shrunk");
    assert_eq!(server.requests()[sent].user(), server.requests()[0].user());

    let (shop, server) = (one_module(), always(counting("# Page", 40)));
    assert_ran(&generate(&shop, &server, &[]), 1, "the server read 40 tokens of a prompt of");
    assert!(!shop.path("docs/Orders.md").exists());
    assert_ran(&generate(&shop, &server, &["--allow-cut-prompts"]), 0, "Wrote 2 pages");
}

#[test]
fn reasoning_before_a_bare_closing_tag_is_dropped_and_a_quoted_tag_stays() {
    let quoting = "# Parser\n\nIt drops all up to </think>\nand `</think>` too.\n\n```\n</think>\n# x\n```";
    for (reply, page) in [
        ("The user wants `</think>`.\n</think>\n\n# Page", "# Page"),
        ("So, a page.</think># Page", "# Page"),
        ("# Plan\nFirst this.\n</think>\n# Page", "# Page"),
        (quoting, quoting),
    ] {
        let shop = one_module();
        generate(&shop, &after(vec![Answer::text(reply)]), &[]);
        assert_eq!(body(&shop, "Orders.md").replace("&lt;", "<").replace("\\<", "<").trim_end(), page);
    }
}

#[test]
fn an_error_that_holds_for_every_page_stops_the_run_whatever_its_status() {
    let gemini =
        json!([{"error": {"code": 400, "message": "API key not valid. Please pass a valid API key."}}]);
    let limit = "You have reached your specified API usage limits.";
    for (answer, advice) in [
        (Answer::error(400, "invalid_request_error", limit), "raise the spending limit"),
        (Answer::raw(400, gemini), "400: \"API key not valid. Please pass a valid API key.\". Check the key"),
        (Answer::error(404, "DeploymentNotFound", "It does not exist."), "the name of a deployment"),
    ] {
        let server = always(answer);
        assert_ran(&generate(&shop(), &server, &["--concurrency", "1"]), 1, advice);
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn a_content_filter_fails_one_page_and_is_named() {
    let moderation =
        json!({"error": {"code": 403, "message": "This model requires moderation. Your input was flagged."}});
    for answer in
        [Answer::raw(403, moderation), Answer::error(400, "content_filter", "The prompt was stopped.")]
    {
        let server =
            ModelServer::start(
                move |request| if subject(request) == "Users" { answer.clone() } else { page(request) },
            );
        let ran = generate(&shop(), &server, &[]);
        assert_ran(&ran, 1, "A content filter stopped this prompt");
        assert_ran(&ran, 1, "Wrote 3 pages");
    }
}

#[test]
fn a_certificate_that_is_not_trusted_is_named_as_the_cause() {
    use rustls::pki_types::PrivatePkcs8KeyDer;
    use rustls::sign::{CertifiedKey, SingleCertAndKey};

    // An Ed25519 key of 32 equal bytes, with a certificate that nobody could trust.
    let key = [&b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"[..], &[7; 32]].concat();
    #[expect(deprecated, reason = "it is the provider that codebrief is built with")]
    let provider = rustls::crypto::ring::default_provider();
    let key = provider.key_provider.load_private_key(PrivatePkcs8KeyDer::from(key).into()).unwrap();
    let certified = SingleCertAndKey::from(CertifiedKey::new(vec![vec![0x30, 0].into()], key));
    let config =
        rustls::ServerConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth().with_cert_resolver(Arc::new(certified));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/v1", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut connection = rustls::ServerConnection::new(config.into()).unwrap();
        connection.complete_io(&mut listener.accept().unwrap().0)
    });
    assert_ran(
        &one_module().run(&curated(&["generate", "--model", "m", "--base-url", &url])),
        1,
        "SSL_CERT_FILE",
    );
}
