//! Asking a model from the workbench, against a scripted server.

use std::sync::{Mutex, mpsc};

use serde_json::json;

use super::{open, outline, shop, term};
use crate::model_server::{Answer, ModelServer};

#[test]
fn with_no_model_it_says_how_to_set_one() {
    let sandbox = shop();
    open(&sandbox, &[]).press("2 D").see("CODEBRIEF_MODEL");
}

#[test]
fn a_regrouping_is_read_sent_and_kept() {
    let sandbox = shop();
    let reply = json!({"modules": [{"name": "Trade", "components": ["Order", "Item"]}, {"name": "Books", "components": ["Invoice", "Shelf", "Ghost"]}]});
    let server = ModelServer::replying(&[&reply.to_string()]);
    let mut terminal = open(&sandbox, &server.with(&[]));
    terminal.press("P").answer("whole tree").see("This is what would be sent");
    assert!(server.requests().is_empty());
    terminal.press("enter").see("Ghost").press("esc").see("Books").save_and_quit();
    assert_eq!(outline(&sandbox), ["Trade: Item Order", "Books: Invoice Shelf"]);
}

#[test]
fn the_screen_stays_live_and_esc_cancels() {
    let sandbox = shop();
    let (_release, held) = mpsc::channel::<()>();
    let held = Mutex::new(held);
    let server = ModelServer::start(move |_| Answer::text(&format!("{:?}", held.lock().unwrap().recv())));
    let mut terminal = open(&sandbox, &server.with(&[]));
    terminal
        .press("2 D")
        .see("Esc cancel")
        .press("1 r")
        .answer("Selling")
        .see("Renamed")
        .press("esc")
        .see("Cancelled.");
}

#[test]
fn a_definition_is_drafted_refined_in_a_thread_and_saved() {
    let sandbox = shop();
    let reply =
        |definition: &str| json!({"definition": definition, "reason": "from the invoice"}).to_string();
    let server = ModelServer::replying(&[
        &reply("sum of money that a customer owes on an invoice"),
        &reply("unpaid sum on an invoice"),
    ]);
    let mut terminal = open(&sandbox, &server.with(&[]));
    terminal.press("2").find("dueAmt").press("D").see("Thread on dueAmt").see("from the invoice");
    terminal.press("r").answer("Shorter.").see("unpaid sum on an invoice").press("esc");
    terminal.run("context-strategies").answer("ALL_MESSAGES").see("+ THREAD:").save_and_quit();
    assert!(server.requests()[1].user().contains("Shorter."));
    assert_eq!(term(&sandbox, "dueAmt")["definition"], "unpaid sum on an invoice");
    assert!(sandbox.read(".codebrief/default/threads.json").contains("Shorter."));
}

#[test]
fn the_wiki_is_estimated_written_and_shown_beside_the_prompt() {
    let sandbox = shop();
    let server = ModelServer::start(|_| Answer::text("# A page\n\nWhat the shop does all day."));
    let mut terminal = open(&sandbox, &server.with(&[]));
    terminal.press("t t").see("No page yet").press("G").answer("wiki").see("Write the wiki?");
    assert!(server.requests().is_empty());
    terminal.press("enter").see("╭ The wiki").press("esc").see("What the shop does all day.");
    assert!(sandbox.path("wiki/index.html").exists());
}

#[test]
fn an_agents_proposals_wait_with_their_diff_and_taking_one_signs_nothing() {
    let sandbox = shop();
    let mut agent = crate::agents::Agent::connect(&sandbox);
    for (name, business_name) in [("skuCd", "Stock keeping unit"), ("dueAmt", "Dues")] {
        let wording = json!({"name": name, "business_name": business_name, "reason": "It is on the label."});
        agent.hears("propose_term", wording, &["Proposed"]);
    }
    agent.hears(
        "propose_placement",
        json!({"path": "Shelf", "module": "Sales", "reason": "Why not."}),
        &["Proposed"],
    );
    let mut terminal = open(&sandbox, &[]);
    terminal
        .see("An agent has left 3 proposals")
        .press("O")
        .answer("skuCd")
        .see("+ Name: Stock keeping unit");
    terminal
        .press("enter")
        .see("Took the agent's wording")
        .press("O")
        .answer("dueAmt")
        .press("x")
        .see("Dismissed");
    terminal.press("O").answer("Shelf").press("enter").see("Moved Shelf to Sales");
    terminal.press("O").see("No proposal waits").save_and_quit();
    let taken = term(&sandbox, "skuCd");
    assert!(
        taken["business_name"] == "Stock keeping unit"
            && taken["status"] != "edited"
            && taken["reviewed_by"].is_null()
    );
    assert!(
        taken["confidence"].as_f64().is_some_and(|confidence| confidence > 0.3 && confidence < 0.8),
        "{taken}"
    );
    assert_eq!(term(&sandbox, "dueAmt")["business_name"], "Due amount");
    assert_eq!(outline(&sandbox), ["Sales: Invoice Order Shelf", "Stock: Item"]);
}
