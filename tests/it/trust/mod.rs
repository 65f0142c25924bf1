//! What a cloned repository cannot make codebrief do, and what never leaves.

#[cfg(unix)]
mod links;
mod masking;
mod paths;

use crate::sandbox::Sandbox;

const SETTINGS: &str = ".codebrief/default/session.toml";
const GLOSSARY: &str =
    r#"{"entries": {"ordAmt": {"identifier": "ordAmt", "business_name": "PRIVATE", "status": "edited"}}}"#;

/// A small source folder, beside a folder `outside` in which every file says PRIVATE.
fn shop() -> Sandbox {
    Sandbox::new(&[
        ("Order.java", "class Order { Line firstLine; int ordAmt; }"),
        ("Line.java", "class Line { int lineQty; }"),
        ("../outside/Vault.java", "class Vault { int PRIVATE; }"),
        ("../outside/terms.json", GLOSSARY),
        ("../outside/reader.toml", "name = 'reader'\naudience = 'PRIVATE'"),
        ("../outside/objectives.jinja", "PRIVATE"),
    ])
}

fn saved_shop() -> Sandbox {
    let shop = shop();
    shop.stdout(&["save"]);
    shop
}

fn replace(shop: &Sandbox, path: &str, old: &str, new: &str) {
    let text = shop.read(path);
    assert!(text.contains(old), "{path} lacks {old}");
    shop.write(path, text.replace(old, new));
}

#[track_caller]
fn assert_refused(shop: &Sandbox, args: &[&str], says: &str) {
    let message = shop.error(args);
    assert!(message.contains(says) && !message.contains("PRIVATE"), "{args:?}: {message}");
}
