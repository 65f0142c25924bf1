//! Term prompts, rules, the linter, drafts and threads.

mod drafts;
mod linting;
mod strategies;
mod term_prompts;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const CLAIM: &str = "class Claim { int rsvAmt; int dedAmt; int total() { return rsvAmt + dedAmt; } }";

/// A saved session whose glossary holds these `(identifier, business name, definition)`.
fn session(terms: &[(&str, &str, &str)]) -> Sandbox {
    let entry = |&(identifier, name, definition): &(&str, &str, &str)| {
        let entry = json!({"identifier": identifier, "business_name": name, "definition": definition, "confidence": 0.6});
        (identifier.to_owned(), entry)
    };
    let entries: Value = terms.iter().map(entry).collect();
    let sandbox =
        Sandbox::new(&[("Claim.java", CLAIM), ("../terms.json", &json!({"entries": entries}).to_string())]);
    sandbox.stdout(&["save", "--load-glossary", "../terms.json"]);
    sandbox
}

/// Both messages of the one prompt that `args` print.
fn prompt(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.stdout(&[&["prompt"], args].concat())
}
