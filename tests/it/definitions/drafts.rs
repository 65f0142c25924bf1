//! `define`, and the threads that it saves.

use serde_json::{Value, json};

use super::{prompt, session};
use crate::model_server::{Answer, ModelServer};
use crate::sandbox::Sandbox;

const GLOSSARY: &str = ".codebrief/default/glossary.json";
const SOUND: &str = r#"{"definition": "Sum set aside for a loss", "reason": "The name says so."}"#;

fn undefined() -> Sandbox {
    session(&[("rsvAmt", "Reserve amount", ""), ("dedAmt", "Deductible amount", "")])
}

fn entry(sandbox: &Sandbox, identifier: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.read(GLOSSARY)).unwrap()["entries"][identifier].clone()
}

#[test]
fn a_draft_is_linted_repaired_refined_and_reaches_the_module_prompt() {
    let sandbox = undefined();
    let shown = sandbox.json(&["prompt", "--term", "rsvAmt", "--json"]);
    let server = ModelServer::replying(&[
        "Something set aside",
        SOUND,
        "```json\n{\"definition\": \"Sum set\\naside\"}\n```",
    ]);
    let report = sandbox.stdout(&server.with(&["define", "--term", "rsvAmt"]));
    assert!(
        report.starts_with("rsvAmt: Sum set aside for a loss\n  Linter: No ")
            && report.contains("(ARAI-02, high)"),
        "{report}"
    );
    let requests = server.requests();
    assert_eq!(json!([requests[0].system(), requests[0].user()]), json!([shown["system"], shown["user"]]));
    assert!(
        requests.len() == 2 && requests[1].said_by("user")[1].contains("ARAI-02 No vague container word")
    );

    let refine = ["define", "--term", "rsvAmt", "--message", "Shorter", "--strategy", "ALL_REASONS"];
    let preview = sandbox.stdout(&[&refine[..], &["--dry-run"]].concat());
    sandbox.stdout(&server.with(&refine));
    let sent = server.requests()[2].user().to_owned();
    assert!(preview.contains(&sent) && sent.contains("\"reason\": \"The name says so.\""), "{sent}");
    assert!(
        sent.contains("Definition so far: Sum set aside for a loss")
            && sent.contains("<REVIEWER>\nShorter\n")
    );

    assert_eq!(entry(&sandbox, "rsvAmt")["status"], "proposed");
    assert!(prompt(&sandbox, &["--all"]).contains("rsvAmt -> Reserve amount: Sum set aside"));
    let carried = sandbox.stdout(&["context", "--term", "rsvAmt", "--strategy", "ALL_MESSAGES"]);
    assert_eq!(carried.matches("USER_AGENT").count(), 2);
    assert!(sandbox.stdout(&["context"]).contains("> Shorter\nSum set aside\n"));
    assert!(sandbox.stdout(&["context", ".codebrief/default/threads.json"]).contains("\"Shorter\""));
}

#[test]
fn after_two_repairs_the_best_draft_is_kept() {
    let (sandbox, server) =
        (undefined(), ModelServer::replying(&["Something kept", "Sum that may be kept", "A thing"]));
    let report = sandbox.stdout(&server.with(&["define", "--term", "rsvAmt"]));
    assert_eq!(server.requests().len(), 3);
    assert_eq!(entry(&sandbox, "rsvAmt")["definition"], "Sum that may be kept");
    assert!(report.contains("Still found: No modal verb"), "{report}");
}

#[test]
fn a_reviewed_term_is_never_overwritten() {
    let (sandbox, server) = (undefined(), ModelServer::replying(&[SOUND]));
    sandbox.write(GLOSSARY, sandbox.read(GLOSSARY).replacen("\"proposed\"", "\"accepted\"", 1));
    let before = entry(&sandbox, "rsvAmt");
    sandbox.stdout(&server.with(&["define", "--below", "0.6"]));
    assert_eq!(server.requests().len(), 0);
    assert!(sandbox.stdout(&server.with(&["define", "--below", "1"])).starts_with("dedAmt: Sum"));
    assert!(sandbox.stdout(&server.with(&["define", "--term", "rsvAmt"])).contains("keeps its definition"));
    assert_eq!(entry(&sandbox, "rsvAmt"), before);
}

#[test]
fn one_failed_term_is_reported_and_the_others_are_saved() {
    let sandbox = undefined();
    let server = ModelServer::start(|request| {
        Answer::text(if request.user().contains("Term: Reserve") { "I cannot tell." } else { SOUND })
    });
    let ran = sandbox.run(&server.with(&["define"]));
    assert!(ran.code == 1 && ran.stderr.contains("rsvAmt: the model's reply could not be used"), "{ran:?}");
    let definitions =
        ["rsvAmt", "dedAmt"].map(|identifier| entry(&sandbox, identifier)["definition"].clone());
    assert_eq!(definitions, ["", "Sum set aside for a loss"]);
}

#[test]
fn a_prompt_that_overflows_is_sent_again_with_fewer_rules() {
    let server = ModelServer::start(|request| match request.system().contains('✅') {
        true => Answer::error(400, "context_length_exceeded", "too long"),
        false => Answer::text(SOUND),
    });
    let report = undefined().stdout(&server.with(&["define", "--term", "rsvAmt"]));
    assert!(report.contains("context is too small, so the examples"), "{report}");
}

#[test]
fn the_projection_sets_the_default_strategies() {
    let (sandbox, server) = (undefined(), ModelServer::replying(&[SOUND]));
    sandbox.write("../p.toml", "name = 'p'\n[definitions]\nstrategies = ['PRE_CONTEXT']");
    sandbox.stdout(&server.with(&["define", "--term", "rsvAmt", "--projection", "../p.toml"]));
    let carried = sandbox.stdout(&["context", "--term", "rsvAmt"]);
    assert_eq!(carried, "Definer: rsvAmt (Reserve amount) had no definition.");
}

#[test]
fn a_message_about_the_tree_regroups_it_and_keeps_the_reason() {
    let sandbox = Sandbox::new(&[("a/Claim.java", "class Claim {}"), ("a/Payment.java", "class Payment {}")]);
    let reply = json!({"reason": "Two processes.", "modules": {"Claiming": ["Claim"], "Paying": ["Payment", "Ghost"]}});
    let server = ModelServer::replying(&[&reply.to_string()]);
    sandbox.stdout(&server.with(&["define", "--tree", "--message", "Split this by business process"]));
    assert_eq!(sandbox.json(&["group"])["Paying"]["components"], json!(["a/Payment.java::Payment"]));
    let reasons = sandbox.stdout(&["context", "--tree", "--strategy", "ALL_REASONS"]);
    assert!(reasons.contains("Two processes.") && reasons.contains("Ghost"), "{reasons}");
    let next = sandbox.stdout(&["define", "--tree", "--message", "Merge them", "--dry-run"]);
    assert!(
        next.contains("- Claiming: Claim\n") && next.contains("\"Split this by business process\""),
        "{next}"
    );
}
