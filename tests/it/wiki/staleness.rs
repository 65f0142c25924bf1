//! `check --wiki`, the reasons why a page is stale, and the changes that cost no call.

use std::fs;

use serde_json::Value;

use super::checks::{system, writing};
use super::*;

const PAGE: &str = "`settle` allows 25 items (`OrderService.java:6-9`). `POST01` reads (`POST01.cbl:15`).";

fn check(system: &Sandbox) -> (i32, Value) {
    let ran = system.run(&curated(&["check", "--wiki", "docs", "--json"]));
    (ran.code, serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}")))
}

fn stale(report: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{}: {}", it["page"].as_str().unwrap(), it["reason"].as_str().unwrap());
    report["stale_pages"].as_array().unwrap().iter().map(line).collect()
}

fn edit(system: &Sandbox, file: &str, old: &str, new: &str) {
    assert!(system.read(file).contains(old), "{}", system.read(file));
    system.write(file, system.read(file).replace(old, new));
}

#[test]
fn the_gate_and_the_dry_run_name_each_stale_page_and_why() {
    let (shop, server) = (shop(), ModelServer::start(page));
    assert!(shop.error(&curated(&["check", "--wiki", "docs"])).contains("docs holds no wiki"));
    generate(&shop, &server, &[]);
    shop.write("ci-report.json", "{}");
    assert_ran(&shop.run(&curated(&["check", "--wiki", "docs"])), 0, "no findings in 5 pages");

    edit(&shop, "User.java", "String", "Object");
    define(&shop, "ordAmt", "The sum of the lines.");
    fs::remove_file(shop.path("docs/Sales-Carts.md")).unwrap();
    let (code, report) = check(&shop);
    let expected = [
        "Sales-Carts.md: its file is missing",
        "Sales-Orders.md: the glossary changed for ordAmt",
        "Sales.md: ",
        "Users.md: the code changed in User.java",
        "overview.md: ",
    ];
    assert_eq!((code, stale(&report).len()), (1, expected.len()), "{report:#}");
    assert!(stale(&report).iter().zip(expected).all(|(line, start)| line.starts_with(start)), "{report:#}");
    assert_eq!(stale(&shop.json(&curated(&["generate", "--dry-run", "--json"]))), stale(&report));
    assert!(shop.stdout(&curated(&["generate", "--dry-run"])).contains(expected[3]));

    generate(&shop, &server, &[]);
    assert_eq!(check(&shop).0, 0);
    shop.write("../tree.json", json!({"Sales": {"components": [ORDER, LINE, CART, USER]}}).to_string());
    assert!(stale(&check(&shop).1).contains(&"Users.md: its module is gone".to_owned()));
}

#[test]
fn comments_and_layout_move_the_citations_and_cost_no_call() {
    let (system, server) = (system(), writing(PAGE));
    generate(&system, &server, &["--no-cache"]);
    edit(&system, "OrderService.java", "public class", "/** Settles orders.\n * Nightly. */\npublic class");
    edit(&system, "OrderService.java", "(itemCount > MAX_ITEMS) {", "(itemCount\n > MAX_ITEMS) // Why?\n{");
    edit(&system, "POST01.cbl", "       0000-MAIN.", "      * The main line.\n       0000-MAIN.");
    let (code, report) = check(&system);
    assert_eq!((code, &report["findings"]), (1, &json!([])));
    assert!(matches!(&stale(&report)[..], [only] if only.contains("have moved")), "{report:#}");

    assert_ran(&generate(&system, &server, &["--no-cache"]), 0, "Used 0 calls");
    let page = system.read("docs/Orders.md");
    assert!(page.contains("`OrderService.java:8-13`") && page.contains("`POST01.cbl:16`"), "{page}");
    assert_eq!(check(&system).0, 0);

    edit(&system, "OrderService.java", "= 25", "= 30");
    let (_, report) = check(&system);
    assert_eq!(stale(&report)[0], "Orders.md: the code changed in OrderService.java");
    assert_eq!(report["findings"][0]["kind"], "cited_number");
}

#[test]
fn a_comment_costs_no_call_with_no_session_or_after_the_model_has_read_it() {
    let system = system();
    let server = ModelServer::start(|request| match request.body["messages"].as_array().unwrap().len() {
        2 => Answer::calls(&[
            ("read_components", r#"{"ids": ["Mailer"]}"#),
            ("search_code", r#"{"text": "void"}"#),
        ]),
        _ => page(request),
    });
    let run = || system.run(&server.with(&["generate", "--no-cache", "--load-grouping", "../tree.json"]));
    assert_ran(&run(), 0, "Used 4 calls");
    edit(
        &system,
        "Mailer.java",
        "    public void",
        "    /** Tells the customer what was paid. */\n    public void",
    );
    assert_ran(&run(), 0, "Used 0 calls");
}

#[test]
fn an_unreviewed_definition_that_someone_changed_makes_its_page_stale() {
    let (system, server) = (system(), writing(PAGE));
    edit(&system, "../glossary.json", "edited", "proposed");
    generate(&system, &server, &[]);
    edit(&system, "../glossary.json", "has earned", "has spent");
    assert_eq!(stale(&check(&system).1)[0], "Orders.md: unreviewed definitions of its terms changed");
}

#[test]
fn a_falsehood_added_by_hand_fails_the_gate() {
    let (system, server) = (system(), writing(PAGE));
    generate(&system, &server, &[]);
    system.write("docs/Orders.md", system.read("docs/Orders.md") + "\n`Mailer` calls `OrderService`.\n");
    let (code, report) = check(&system);
    assert_eq!((code, stale(&report).len()), (1, 0));
    let finding = json!({
        "page": "Orders.md", "kind": "call", "sentence": "`Mailer` calls `OrderService`.",
        "message": "no call from `Mailer` to `OrderService` was found",
    });
    assert_eq!(report["findings"], json!([finding]));
    assert!(
        report["omissions"][0]["not_mentioned"].as_array().unwrap().contains(&"the store `CUSTOMERS`".into())
    );
}

#[test]
fn a_record_of_the_first_release_still_spares_its_call() {
    let (system, server) = (system(), writing(PAGE));
    generate(&system, &server, &[]);
    for file in ["docs/.codebrief-wiki/Orders.json", "docs/.codebrief-wiki/overview.json"] {
        let record: Value = serde_json::from_str(&system.read(file)).unwrap();
        system.write(file, json!({"answers": record["answers"]}).to_string());
    }
    assert_eq!(check(&system).0, 0);
    assert_ran(&generate(&system, &server, &["--no-cache", "--force"]), 0, "Used 0 calls");
}

#[test]
fn a_wiki_that_needs_no_model_is_stale_once_the_facts_differ() {
    let shop = shop();
    shop.write("../data.json", json!({"name": "data", "output_artifacts": ["data_dictionary"]}).to_string());
    shop.stdout(&curated(&["generate", "--projection", "../data.json"]));
    assert!(shop.error(&curated(&["check", "--wiki", "docs"])).contains("Pass the --projection"));
    let check = |folder| shop.run(&curated(&["check", "--wiki", folder, "--projection", "../data.json"]));
    assert_ran(&check("docs"), 0, "The wiki is current");
    edit(&shop, "Cart.java", "int", "long");
    assert_ran(&check("docs/data"), 1, "data-dictionary.md: the code or the glossary changed");
}
