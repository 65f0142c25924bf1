//! `save`, `check`, `run` and `export`, and the session folder.

mod batch;
mod codewiki;
mod drift;
mod folder;
mod git;
mod sheets;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SESSION: &str = ".codebrief/default";
const GLOSSARY: &str = ".codebrief/default/glossary.json";
const SETTINGS: &str = ".codebrief/default/session.toml";
const TREE: &str = ".codebrief/default/module_tree.json";

/// The fixture's source, with no session.
fn shop() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/session-v1/source")
}

/// The shop with two modules, and one term edited by hand after the save.
fn curated_shop() -> Sandbox {
    let shop = shop();
    let tree = json!({
        "Sales": {"components": ["sales/Order.java::Order", "sales/Quote.java::Quote"], "children": {}},
        "People": {"components": ["people/Customer.java::Customer", "people/Fax.java::Fax"], "children": {}},
    });
    shop.write("../tree.json", tree.to_string());
    shop.stdout(&["save", "--load-grouping", "../tree.json"]);
    edit_json(&shop, GLOSSARY, |glossary| {
        glossary["entries"]["ordAmt"]["business_name"] = "Agreed price".into();
        glossary["entries"]["ordAmt"]["status"] = "edited".into();
    });
    shop
}

fn read_json(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(path)).unwrap()
}

fn edit_json(sandbox: &Sandbox, path: &str, change: impl FnOnce(&mut Value)) {
    let mut value = read_json(sandbox, path);
    change(&mut value);
    sandbox.write(path, value.to_string());
}

fn replace(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    let text = sandbox.read(path);
    assert!(text.contains(old), "{path} lacks {old}");
    sandbox.write(path, text.replace(old, new));
}

fn move_file(sandbox: &Sandbox, from: &str, to: &str) {
    sandbox.write(to, sandbox.read(from));
    fs::remove_file(sandbox.path(from)).unwrap();
}

/// Every file under `folder`, by its path from there.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(
                contents(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)),
            );
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}
