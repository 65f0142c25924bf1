//! `context` on a thread file.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

const USER: &str = "USER_AGENT: \n{\n  \"user_message\": \"Kürzer \\\"bitte\\\"\"\n}";
const REPLY: &str = "Definer:\n{\n    \"system_response\": \"Short\"\n}\n";

fn thread() -> Value {
    json!({"precontext": "Before", "messages": [
        {"message": "One", "assistant": "First", "response": "Long"},
        {"message": "Kürzer \"bitte\"", "assistant": "Definer", "response": "Short",
         "response_fragment": ["a ", null, "b", 1], "response_finetuning": true,
         "steps": [{"assistant": "Drafter", "reason": "Why"}, {"assistant": "Linter"}, {"reason": "So"}]}
    ]})
}

fn run(thread: &Value, strategies: &str) -> Ran {
    Sandbox::new(&[("t.json", &thread.to_string())]).run(&["context", "t.json", "--strategy", strategies])
}

#[test]
fn each_strategy_gives_its_exact_bytes() {
    let first = "USER_AGENT: \n{\n  \"user_message\": \"One\"\n}\n\nFirst:\n{\n    \"system_response\": \"Long\"\n}\n";
    let reasons = r#"Linter:
{
    "system_reasons": [
        {
            "step": 1,
            "assistant": "Drafter",
            "reason": "Why"
        },
        {
            "step": 3,
            "assistant": "",
            "reason": "So"
        }
    ]
}
"#;
    let expected = [
        ("LAST_MESSAGE", USER.to_owned()),
        ("LAST_RESPONSE", REPLY.to_owned()),
        ("LAST_RESPONSE_FRAGMENT", REPLY.replace("Short", "a b1")),
        ("LAST_RESPONSE_FINETUNING", REPLY.replace("Short", "true")),
        ("LAST_MESSAGE_AND_RESPONSE", format!("{USER}\n\n{REPLY}")),
        ("ALL_MESSAGES", format!("THREAD:\n\n{first}\n\n{USER}\n\n{REPLY}")),
        ("PRE_CONTEXT", "Definer: Before".to_owned()),
        ("LAST_REASON", ":\n{\n    \"system_reason\": \"So\"\n}\n".to_owned()),
        ("ALL_REASONS", reasons.to_owned()),
    ];
    for (strategy, text) in expected {
        assert_eq!(run(&thread(), strategy).stdout, text, "{strategy}");
        for empty in [json!({}), json!({"messages": [{"assistant": "A", "steps": null}]})] {
            let ran = run(&empty, strategy);
            assert_eq!((ran.code, ran.stdout.as_str()), (0, ""), "{strategy}");
        }
    }
}

#[test]
fn several_run_in_their_given_order() {
    assert_eq!(run(&thread(), "LAST_RESPONSE, pre_context").stdout, format!("{REPLY}\n\nDefiner: Before"));
}

#[test]
fn an_unknown_name_or_no_name_gives_the_default_and_a_warning() {
    for names in ["NEWEST", ""] {
        let ran = run(&thread(), names);
        assert_eq!((ran.code, ran.stdout.as_str()), (0, USER));
        assert!(ran.stderr.starts_with("warning: ") && ran.stderr.contains(names), "{}", ran.stderr);
    }
}

#[test]
fn if_one_fails_all_fail_and_the_error_names_it() {
    let thread = json!({"messages": [{"message": "Hi", "response_fragment": {"a": 1}}]});
    assert_eq!(run(&thread, "LAST_MESSAGE").code, 0);
    let ran = run(&thread, "LAST_MESSAGE,LAST_RESPONSE_FRAGMENT");
    assert_eq!((ran.code, ran.stdout.as_str()), (2, ""));
    assert!(
        ran.stderr.contains("LAST_RESPONSE_FRAGMENT failed: response_fragment is a map"),
        "{}",
        ran.stderr
    );
}
