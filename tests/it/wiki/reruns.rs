//! Paying once, and losing nothing.

use std::process::Stdio;
use std::sync::{Mutex, mpsc};
use std::{fs, thread};

use super::*;

fn written() -> (Sandbox, ModelServer) {
    let (shop, server) = (shop(), ModelServer::start(page));
    assert_ran(&generate(&shop, &server, &[]), 0, "Wrote 5 pages");
    (shop, server)
}

#[test]
fn an_unchanged_rerun_makes_no_call_and_changes_no_byte_even_with_no_cache() {
    let (shop, server) = written();
    let files = || ["index.html", "metadata.json", "Users.md"].map(|file| shop.read(&format!("docs/{file}")));
    let before = files();
    fs::remove_file(shop.path("docs/Users.md")).unwrap();
    assert_ran(&generate(&shop, &server, &["--no-cache"]), 0, "Wrote 0 pages, 5 already current");
    assert_eq!((server.requests().len(), files()), (5, before));
}

#[test]
fn cached_replies_fill_another_folder_but_serve_no_other_model() {
    let (shop, server) = written();
    assert_ran(&generate(&shop, &server, &["--output", "../other"]), 0, "5 replies from the cache");
    assert_eq!(server.requests().len(), 5);
    shop.stdout(&curated(&["generate", "--base-url", &server.url, "--model", "better"]));
    assert_eq!(server.requests().len(), 10);
}

#[test]
fn a_term_edit_rewrites_the_pages_that_hold_it_and_their_parents() {
    let (shop, server) = written();
    define(&shop, "ordAmt", "The sum of the lines.");
    assert_ran(&generate(&shop, &server, &[]), 0, "Wrote 3 pages, 2 already current");
    assert_eq!(subjects(&server.requests()[5..]), ["Orders", "Sales", "overview"]);
}

#[test]
fn a_killed_run_resumes_and_repeats_no_finished_request() {
    let (shop, (stalled, has_stalled)) = (shop(), mpsc::channel());
    let stalled = Mutex::new(stalled);
    let server = ModelServer::start(move |request| {
        if request.number == 2 {
            stalled.lock().unwrap().send(()).unwrap();
            thread::park();
        }
        page(request)
    });
    let args = server.with(&curated(&["generate", "--concurrency", "1", "--no-cache"]));
    let mut first = shop.command(&args).stderr(Stdio::null()).spawn().unwrap();
    has_stalled.recv().unwrap();
    first.kill().unwrap();
    first.wait().unwrap();
    assert_ran(&shop.run(&args), 0, "Wrote 3 pages, 2 already current");
    assert_eq!(server.requests().len(), 6);
}

#[test]
fn a_budget_stops_the_run_cleanly_and_the_next_goes_on() {
    let (shop, server) = (shop(), ModelServer::start(page));
    let tokens = shop.json(&curated(&["prompt", "--module", "Orders", "--json"]))["tokens"].as_u64().unwrap();
    let budget = (tokens * 5 / 2).to_string();
    assert_ran(&generate(&shop, &server, &["--budget-tokens", &budget]), 1, "stopped: the budget");
    assert_eq!(server.requests().len(), 2);
    assert_ran(&generate(&shop, &server, &[]), 0, "Wrote 3 pages, 2 already current");
}

#[test]
fn an_update_that_fails_leaves_the_old_page() {
    let (shop, _) = written();
    let old = shop.read("docs/Sales-Orders.md");
    define(&shop, "ordAmt", "The sum of the lines.");
    let server = ModelServer::start(|_| Answer::message(&json!({"content": "# Half a pa"}), "length"));
    assert_ran(&generate(&shop, &server, &[]), 1, "cut off");
    assert_eq!(shop.read("docs/Sales-Orders.md"), old);
}

#[test]
fn other_peoples_text_is_overwritten_only_by_force() {
    let (shop, server) = (shop(), ModelServer::start(page));
    shop.write("docs/overview.md", "Ours.");
    assert_ran(&generate(&shop, &server, &[]), 1, "codebrief did not write it");
    fs::rename(shop.path("docs/overview.md"), shop.path("../overview.md")).unwrap();
    assert_eq!(shop.read("../overview.md"), "Ours.");

    shop.write("docs/Sales-Orders.md", "Corrected.");
    assert_ran(&generate(&shop, &server, &[]), 0, "Sales-Orders.md was edited by hand, and is kept");
    assert!(shop.read("docs/index.html").contains("Corrected."));
    define(&shop, "ordAmt", "The sum of the lines.");
    assert_ran(&generate(&shop, &server, &[]), 1, "edited by hand");
    assert_eq!(shop.read("docs/Sales-Orders.md"), "Corrected.");

    let calls = server.requests().len();
    assert_ran(&generate(&shop, &server, &["--force", "--no-cache"]), 0, "Used 0 calls");
    assert!(shop.read("docs/Sales-Orders.md").starts_with("# Orders") && server.requests().len() == calls);
}

#[test]
fn the_pages_of_modules_that_are_gone_are_removed() {
    let (shop, server) = written();
    shop.write("docs/notes.md", "Ours.");
    shop.write("../tree.json", json!({"Users": {"components": [USER]}}).to_string());
    assert_ran(&generate(&shop, &server, &[]), 0, "1 already current");
    assert!(!shop.path("docs/Sales.md").exists() && shop.path("docs/notes.md").exists());
}

#[test]
fn chosen_pages_are_written_anew_past_the_record_and_the_cache() {
    let (shop, server) =
        (shop(), ModelServer::start(|request| Answer::text(&format!("# {}", request.number))));
    generate(&shop, &server, &[]);
    assert_ran(&generate(&shop, &server, &["--rewrite", "Carts", "--dry-run"]), 0, "3 pages to write");
    assert_ran(&generate(&shop, &server, &["--rewrite", "Carts"]), 0, "Wrote 3 pages, 2 already current");
    assert_eq!(subjects(&server.requests()[5..]), ["Carts", "Sales", "overview"]);
    assert_eq!(body(&shop, "Sales-Carts.md"), "# 5\n");
    assert_ran(&generate(&shop, &server, &[]), 0, "5 already current");
    assert_ran(&generate(&shop, &server, &["--rewrite", "overview"]), 0, "Wrote 1 page");
    assert_ran(&generate(&shop, &server, &["--rewrite-all"]), 0, "Used 5 calls");
    assert_ran(&generate(&shop, &server, &["--rewrite", "Ghost"]), 2, "there is no module");
}
