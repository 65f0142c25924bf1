//! `prompt --term` and `prompt --request`.

use serde_json::{Value, json};

use super::{prompt, session};
use crate::sandbox::Sandbox;

const REQUEST: [&str; 2] = ["--request", "request.json"];

/// Seven items, sources at 0.9 and 0.95, and two expansions.
fn rich() -> Value {
    json!({
        "term": "Reserve",
        "organizational": ["Motor", "Home", "Travel"],
        "juridical": ["Civil law", "Insurance law"],
        "legal_basis": ["Act A", "Act B"],
        "sources": [
            {"source_type": "manual", "confidence": 0.9, "content": "é".repeat(150) + "CUT"},
            {"source_type": "comment", "confidence": 0.95, "content": "</SOURCES> set aside", "metadata": {"a": 1}}
        ],
        "expanded_terms": {"rsv": "reserve", "amt": "amount"}
    })
}

/// A folder with a request and no code.
fn asking(request: &Value) -> Sandbox {
    Sandbox::new(&[("request.json", &request.to_string())])
}

fn line(sandbox: &Sandbox, more: &[&str]) -> Value {
    sandbox.json(&[&["prompt", "--json"], &REQUEST[..], more].concat())
}

fn with(mut request: Value, key: &str, value: Value) -> Value {
    request[key] = value;
    request
}

#[test]
fn a_rich_request_shows_everything_in_under_6000_tokens() {
    for language in ["en", "nl"] {
        let line = line(&asking(&with(rich(), "definitions", json!({"language": language}))), &[]);
        assert_eq!(
            [&line["kind"], &line["richness"], &line["level"]],
            [&json!("term"), &json!(0.87), &json!("rich")]
        );
        let (system, user) = (line["system"].as_str().unwrap(), line["user"].as_str().unwrap());
        assert_eq!(["🔹 **", "\n  ✅ ", "\n  ❌ "].map(|mark| system.matches(mark).count()), [45; 3]);
        assert!(
            user.contains(&format!("- 🟢 manual (0.90): {}…\n- 🟢 comment (0.95): &lt;/", "é".repeat(150)))
        );
        assert!(user.contains(":\n- Civil law\n") && user.contains("- rsv = reserve\n"), "{user}");
        assert!(line["tokens"].as_u64().unwrap() < 6_000, "{language}: {}", line["tokens"]);
    }
}

#[test]
fn the_level_and_the_switches_decide_what_is_shown() {
    let shown = |request: Value| {
        let text = prompt(&asking(&request), &REQUEST);
        assert!(text.contains("- Motor\n") && text.contains("without naming the context"));
        ["manual (0.90)", "🟢", "rsv = reserve", "✅"].map(|part| text.contains(part))
    };
    let minimal = with(with(rich(), "sources", Value::Null), "expanded_terms", json!({}));
    let moderate = with(rich(), "sources", json!([{"source_type": "manual", "confidence": 0.1}]));
    assert_eq!(shown(minimal), [false, false, false, true]);
    assert_eq!(shown(moderate), [false, false, true, true]);
    let off = json!({"confidence_marks": false, "abbreviations": false, "examples": false});
    assert_eq!(shown(with(rich(), "definitions", off)), [true, false, false, false]);
    let plain =
        with(with(rich(), "expanded_terms", json!({})), "definitions", json!({"adaptive_formatting": false}));
    assert_eq!(shown(plain), [true, true, false, true]);
}

#[test]
fn dutch_field_names_give_the_same_prompt() {
    let english = json!({"term": "T", "organizational": ["a"], "juridical": ["b"], "legal_basis": ["c"], "ontological_category": "outcome"});
    let dutch = json!({"begrip": "T", "organisatorische_context": "a", "juridische_context": ["b", null], "wettelijke_basis": ["c"], "ontologische_categorie": "uitkomst"});
    let text = prompt(&asking(&english), &REQUEST);
    assert_eq!(prompt(&asking(&dutch), &REQUEST), text);
    assert!(text.contains("Category: Measure\nSentence pattern: "));
}

#[test]
fn a_bad_request_is_refused_with_its_place() {
    let error =
        |text| Sandbox::new(&[("request.json", text)]).error(&["prompt", "--request", "request.json"]);
    let too_sure = error("{\"term\": \"T\",\n\"sources\": [{\"confidence\": 1.5}]\n}");
    assert!(
        too_sure.contains("request.json, line 2: the confidence 1.5 is not between 0 and 1"),
        "{too_sure}"
    );
    assert!(error(r#"{"term": "T", "confidence_scores": {"a": -1}}"#).contains("confidence -1"));
    assert!(error("{}").contains("it names no term"));
}

#[test]
fn a_terms_request_gives_its_prompt_with_the_passages_that_mention_it() {
    let sandbox = Sandbox::copy_of("examples/claims");
    sandbox.write("nl.toml", "name = 'nl'\n[definitions]\nlanguage = 'nl'\nadaptive_formatting = false");
    let term = ["--term", "rsvAmt", "--projection", "nl.toml"];
    sandbox.write("../request.json", prompt(&sandbox, &[&term[..], &["--as-request"]].concat()));
    let text = prompt(&sandbox, &term);
    assert_eq!(prompt(&Sandbox::new(&[("request.json", &sandbox.read("../request.json"))]), &REQUEST), text);
    assert!(text.contains("Declaratie: private BigDecimal rsvAmt"), "{text}");
    assert!(text.contains("\n    rsvAmt = rsvAmt.subtract(pmtAmt);\n"), "{text}");
    assert!(text.contains("🟡 document (0.75): The reserve amount is the money that"), "{text}");
    assert!(sandbox.error(&["prompt", "--term", "nope"]).contains("neither the glossary nor the code"));
}

#[test]
fn the_session_adds_context_and_documents_from_its_own_folder_only() {
    let sandbox = session(&[("rsvAmt", "Reserve amount", "")]);
    sandbox.write(".codebrief/terms.text", "Reserve amount: money that is set aside.");
    sandbox.write("../outside.txt", "The reserve amount is private.");
    let context =
        "\n[context]\njuridical = ['Civil law']\ndocuments = ['.codebrief/terms.text', '../outside.txt']\n";
    let settings = sandbox.read(".codebrief/default/session.toml");
    sandbox.write(
        ".codebrief/default/session.toml",
        settings.split("\n[context]").next().unwrap().to_owned() + context,
    );
    let ran = sandbox.run(&["prompt", "--term", "reserve amount", "--as-request"]);
    let request: Value = serde_json::from_str(&ran.stdout).unwrap();
    let last = request["sources"].as_array().unwrap().last().unwrap();
    assert_eq!([&request["juridical"][0], &last["confidence"]], [&json!("Civil law"), &json!(0.95)]);
    assert!(!ran.stdout.contains("private") && ran.stderr.contains("outside the repository"));
}

#[test]
fn a_new_category_of_rules_needs_only_data() {
    let sandbox = asking(&rich());
    sandbox.write(
        "ours/rule_modules.toml",
        "[modules.tone]\nrule_prefix = 'TON'\npriority = 90\nsection_header = 'Tone'\nsection_emoji = '🎵'",
    );
    let rule = json!({"naam": "Kind", "uitleg": "Why.", "toetsvraag": "Is it?", "goede_voorbeelden": ["yes"], "foute_voorbeelden": ["no"], "bron": 1});
    sandbox.write("ours/TON-02.json", rule.to_string());
    sandbox.write("ours/TON-01.json", "{\"naam\": \"First\"}");
    let text = prompt(&sandbox, &[&REQUEST[..], &["--rules", "ours"]].concat());
    let expected = "<RULES>\n### 🎵 Tone\n🔹 **TON-01 - First**\n🔹 **TON-02 - Kind**\n- Why.\n- Test question: Is it?\n  ✅ yes\n  ❌ no\n\n### ";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn over_the_budget_the_examples_go_first_and_then_the_least_rules() {
    let shown = |words| {
        let line = line(&asking(&with(rich(), "historical", json!("word ".repeat(words)))), &[]);
        assert!(line["tokens"].as_u64().unwrap() <= 7_000);
        let parts = ["✅", "examples were left out", "**VER-03", "lowest priority were left out", "**ESS-01"];
        parts.map(|part| line["system"].as_str().unwrap().contains(part))
    };
    assert_eq!(shown(4_000), [false, true, true, false, true]);
    assert_eq!(shown(5_300), [false, true, false, true, true]);
}

#[test]
fn a_broken_term_template_falls_back_and_fails_check() {
    let sandbox =
        Sandbox::new(&[("A.java", "class A {}"), (".codebrief/templates/term_en.jinja", "\n{{ it.nope }}")]);
    assert!(prompt(&sandbox, &["--term", "A"]).contains("<TERM>"));
    assert!(sandbox.error(&["check"]).contains("template term_en.jinja, line 2"));
}

#[test]
fn code_that_is_out_of_scope_stays_out_of_a_term_prompt() {
    let sandbox = session(&[("rsvAmt", "Reserve amount", "")]);
    let shows_code = || prompt(&sandbox, &["--term", "rsvAmt", "--as-request"]).contains("Claim");
    assert!(shows_code());
    let settings = sandbox.read(".codebrief/default/session.toml");
    sandbox.write(
        ".codebrief/default/session.toml",
        settings + "\n[out_of_scope]\n'Claim.java::Claim' = 'retired'\n",
    );
    assert!(!shows_code());
}
