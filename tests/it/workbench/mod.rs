//! The workbench in a pseudo-terminal.

mod brief;
mod console;
mod glossary;
mod models;
mod placing;
mod regrouping;
mod screens;
mod sessions;
mod terminal;

use portable_pty::CommandBuilder;
use serde_json::{Value, json};

use crate::sandbox::{BINARY, Sandbox};
use terminal::Terminal;

const SOURCE: &[(&str, &str)] = &[
    (
        "sales/Order.java",
        "package sales;\nimport stock.Item;\n\n/** A request to buy items. */\npublic class Order {\n    /** Units that the customer asked for. */\n    int ordQty;\n    String custNo;\n    Item item;\n}\n",
    ),
    (
        "sales/Invoice.java",
        "package sales;\n\npublic class Invoice {\n    Order order;\n    long dueAmt;\n    String CUST_NO;\n}\n",
    ),
    ("stock/Item.java", "package stock;\n\npublic class Item {\n    String skuCd;\n    long dueAmt;\n}\n"),
    (
        "stock/Shelf.java",
        "package stock;\n\n// 棚 caf\u{e9} \x1b[31m\npublic class Shelf {\n    Item item;\n    int binNo;\n}\n",
    ),
];

/// A shop with a saved session, whose tree and glossary do not depend on the first guess.
fn shop() -> Sandbox {
    let sandbox = Sandbox::new(SOURCE);
    let module = |folder: &str, names: [&str; 2]| json!({"components": names.map(|name| format!("{folder}/{name}.java::{name}")), "children": {}});
    let tree =
        json!({"Sales": module("sales", ["Order", "Invoice"]), "Stock": module("stock", ["Item", "Shelf"])});
    let terms = [
        ("ordQty", "Order quantity", 0.9),
        ("custNo", "Customer number", 0.7),
        ("CUST_NO", "Customer number", 0.7),
        ("dueAmt", "Due amount", 0.6),
        ("skuCd", "Sku code", 0.3),
    ];
    let entry = |(id, name, confidence): (&str, &str, f64)| {
        (
            id.to_owned(),
            json!({"identifier": id, "business_name": name, "category": "field", "confidence": confidence}),
        )
    };
    sandbox.write("../tree.json", tree.to_string());
    sandbox
        .write("../terms.json", json!({"entries": serde_json::Map::from_iter(terms.map(entry))}).to_string());
    sandbox.stdout(&["save", "--load-grouping", "../tree.json", "--load-glossary", "../terms.json"]);
    sandbox
}

fn command(sandbox: &Sandbox, args: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(BINARY);
    command.args(args);
    command.cwd(sandbox.path(""));
    command.env_clear();
    sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    command
}

/// The workbench with its cursor on the first module, unless it opens with a question.
fn open(sandbox: &Sandbox, args: &[&str]) -> Terminal {
    let mut terminal = start(sandbox, args);
    if terminal.frame("Overview").contents().contains("? help") {
        terminal.press("down");
    }
    terminal
}

/// The workbench at 160x45 on its first screen, with any news on the status line.
fn start(sandbox: &Sandbox, args: &[&str]) -> Terminal {
    let terminal = Terminal::start(command(sandbox, args), 160, 45);
    terminal.frame("Overview");
    terminal
}

impl Terminal {
    #[track_caller]
    fn see(&mut self, text: &str) -> &mut Self {
        self.frame(text);
        self
    }

    /// Puts the focused list's cursor on the best match for `name`, leaving no filter.
    fn find(&mut self, name: &str) -> &mut Self {
        self.press("/").type_text(name).press("enter esc")
    }

    /// Replaces the text of a dialog's field, and confirms.
    fn answer(&mut self, text: &str) -> &mut Self {
        self.press("ctrl-u").type_text(text).press("enter")
    }

    /// Runs a command from the palette.
    fn run(&mut self, name: &str) -> &mut Self {
        self.press(":").answer(name)
    }

    #[track_caller]
    fn save_and_quit(&mut self) {
        self.press("s enter").see("Saved to").press("q");
        assert!(self.child.wait().unwrap().success());
    }
}

/// The saved tree as "Sales: Order Invoice", one line for each module with the code that it lists.
fn outline(sandbox: &Sandbox) -> Vec<String> {
    fn lines(modules: &Value, above: &str) -> Vec<String> {
        let module_lines = |(name, module): (&String, &Value)| {
            let ids = module["components"].as_array().unwrap().iter();
            let mut names: Vec<&str> = ids.filter_map(|id| id.as_str()?.rsplit("::").next()).collect();
            names.sort();
            [
                vec![format!("{above}{name}: {}", names.join(" "))],
                lines(&module["children"], &format!("{above}{name}/")),
            ]
            .concat()
        };
        modules.as_object().into_iter().flatten().flat_map(module_lines).collect()
    }
    lines(&sandbox.json(&["group"]), "")
}

fn term(sandbox: &Sandbox, identifier: &str) -> Value {
    sandbox.json(&["glossary"])["entries"][identifier].clone()
}

#[test]
fn a_terminal_is_told_once_about_a_file_and_always_about_a_flag() {
    let sandbox = shop();
    let printed = || {
        Terminal::start(command(&sandbox, &["group", "--exclude", "gone"]), 160, 45).wait(
            "the tree",
            |output| {
                Some(String::from_utf8_lossy(&output.bytes).into_owned())
                    .filter(|text| text.contains("Stock"))
            },
        )
    };
    let job = "//PAY JOB\n//RUN EXEC PGM=PAY\n//CARDS DD *\n1234 ALICE\n/*\n";
    sandbox.write("OLD.jcl", job);
    assert!(printed().contains("warning: OLD.jcl"));
    sandbox.write("NEW.jcl", job);
    let again = printed();
    assert!(again.contains("warning: NEW.jcl") && !again.contains("warning: OLD.jcl"), "{again}");
    assert!(again.contains("warning: --exclude gone"), "{again}");
}
