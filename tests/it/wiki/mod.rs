//! Models and the wiki, against a scripted server.

mod agents;
mod batches;
mod briefs;
mod checks;
mod disagreements;
mod pages;
mod proposals;
mod providers;
mod reruns;
mod staleness;
mod tools;
mod viewer;

use serde_json::json;

use crate::model_server::{Answer, ModelServer, Received};
use crate::sandbox::{Ran, Sandbox};

const ORDER: &str = "Order.java::Order";
const LINE: &str = "Line.java::Line";
const CART: &str = "Cart.java::Cart";
const USER: &str = "User.java::User";

/// Five pages: `Sales` with `Orders` and `Carts` below it, `Users`, and the overview.
fn shop() -> Sandbox {
    let tree = json!({
        "Sales": {"components": [ORDER, LINE, CART], "children": {
            "Orders": {"components": [ORDER, LINE], "children": {}},
            "Carts": {"components": [CART], "children": {}},
        }},
        "Users": {"components": [USER], "children": {}},
    });
    let shop = Sandbox::new(&[
        ("Order.java", "class Order { Line firstLine; int ordAmt; }"),
        ("Line.java", "class Line { int lineQty; }"),
        ("Cart.java", "class Cart { int cartCnt; }"),
        ("User.java", "class User { String usrNm; }"),
    ]);
    shop.write("../tree.json", tree.to_string());
    define(&shop, "ordAmt", "What the customer owes.");
    shop
}

/// One page and the overview.
fn one_module() -> Sandbox {
    let shop = shop();
    shop.write("../tree.json", json!({"Orders": {"components": [ORDER, LINE]}}).to_string());
    shop
}

/// Makes the glossary one reviewed term.
fn define(shop: &Sandbox, identifier: &str, definition: &str) {
    let entry = json!({
        "identifier": identifier, "business_name": "Order amount", "definition": definition, "status": "edited",
    });
    shop.write("../glossary.json", json!({"entries": {identifier: entry}}).to_string());
}

/// `args`, on the shop's tree and glossary.
fn curated<'a>(args: &[&'a str]) -> Vec<&'a str> {
    [args, &["--load-grouping", "../tree.json", "--load-glossary", "../glossary.json"]].concat()
}

fn generate(shop: &Sandbox, server: &ModelServer, flags: &[&str]) -> Ran {
    shop.run(&server.with(&curated(&[&["generate"], flags].concat())))
}

/// A page's file without its footer.
fn body(shop: &Sandbox, file: &str) -> String {
    shop.read(&format!("docs/{file}")).split("\n---\n").next().unwrap().to_owned()
}

#[track_caller]
fn assert_ran(ran: &Ran, code: i32, says: &str) {
    assert_eq!(ran.code, code, "{ran:#?}");
    assert!(ran.stderr.contains(says) || ran.stdout.contains(says), "no \"{says}\" in {ran:#?}");
}

/// The module that a request is about.
fn subject(request: &Received) -> &str {
    request.user().lines().next().unwrap().split('"').nth(1).unwrap_or("overview")
}

fn subjects(requests: &[Received]) -> Vec<&str> {
    let mut subjects: Vec<_> = requests.iter().map(subject).collect();
    subjects.sort_unstable();
    subjects
}

/// A page that differs whenever its prompt does.
fn page(request: &Received) -> Answer {
    let digest = blake3::hash(request.body["messages"].to_string().as_bytes()).to_hex();
    Answer::text(&format!("# {}\n\nEdition {digest:.8}.", subject(request)))
}

/// Gives these answers first, and pages after them.
fn after(answers: Vec<Answer>) -> ModelServer {
    ModelServer::start(move |request| answers.get(request.number).cloned().unwrap_or_else(|| page(request)))
}
