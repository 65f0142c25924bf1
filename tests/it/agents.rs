//! What coding agents get: the MCP server and the exports.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// A saved session of two modules, with one reviewed term and one guess.
pub fn shop() -> Sandbox {
    let shop = Sandbox::new(&[
        (
            "sales/Order.java",
            "/** What a customer asks for. */\nclass Order {\n  int ordAmt;\n  int ordQty;\n}",
        ),
        ("sales/Cart.java", "class Cart { Order order; }"),
        ("people/User.java", "class User { String usrNm; }"),
    ]);
    let tree = json!({
        "Sales": {"components": ["sales/Order.java::Order"], "note": "Takes orders."},
        "People": {"components": ["people/User.java::User", "sales/Cart.java::Cart"]},
    });
    let entries = json!({
        "ordAmt": {"identifier": "ordAmt", "business_name": "Order amount", "definition": "What the customer owes.", "status": "edited"},
        "ordQty": {"identifier": "ordQty", "business_name": "Ord quantity", "status": "proposed"},
    });
    shop.write("../tree.json", tree.to_string());
    shop.write("../glossary.json", json!({"entries": entries}).to_string());
    shop.stdout(&["save", "--load-grouping", "../tree.json", "--load-glossary", "../glossary.json"]);
    shop
}

pub struct Agent {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Agent {
    pub fn connect(shop: &Sandbox) -> Self {
        let mut server = shop.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut agent = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        let client = json!({"name": "test", "version": "1"});
        agent.ask(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        );
        agent.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        agent
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({"jsonrpc": "2.0", "id": fastrand::u32(..), "method": method, "params": params}));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    /// The tool's text, after "error: " if it failed.
    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        let prefix = if result["isError"] == true { "error: " } else { "" };
        format!("{prefix}{}", result["content"][0]["text"].as_str().unwrap())
    }

    #[track_caller]
    pub fn hears(&mut self, tool: &str, arguments: Value, texts: &[&str]) -> String {
        let answer = self.call(tool, arguments);
        assert!(texts.iter().all(|text| answer.contains(text)), "not all of {texts:?} in {answer}");
        answer
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let status = self.server.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}

#[test]
fn the_server_answers_from_the_session_with_lines() {
    let shop = shop();
    let mut agent = Agent::connect(&shop);
    assert_eq!(shop.stdout(&["mcp"]), "", "a client may leave without a word");
    let tools = agent.ask("tools/list", json!({}));
    let define = tools["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == "define").unwrap();
    assert_eq!(define["inputSchema"]["required"], json!(["name"]));
    for name in ["ordAmt", "order AMOUNT"] {
        agent.hears("define", json!({"name": name}), &["What the customer owes.", "sales/Order.java:3"]);
    }
    agent.hears("define", json!({"name": "usrNm"}), &["not reviewed", "people/User.java:1"]);
    agent.hears("define", json!({"name": "usr nm"}), &["error: neither"]);
    agent.hears("locate", json!({"path": "."}), &["Module People", "Module Sales"]);
    agent.hears("define", json!({"name": "amount"}), &["error: ", "ordAmt (Order amount)"]);
    for path in [
        "sales/Order.java",
        "./sales/Order.java",
        "Order.java",
        "order",
        shop.path("sales/Order.java").to_str().unwrap(),
    ] {
        agent.hears("locate", json!({"path": path}), &["Module Sales", "Takes orders.", "sales/Order.java:"]);
    }
    agent.hears("locate", json!({"path": "../tree.json"}), &["error: no analysed file"]);
    agent.hears("brief", json!({}), &["2 modules", "Module People (2 components)"]);
    agent.hears("brief", json!({"module": "sales"}), &["What a customer asks for"]);
}

#[test]
fn the_server_answers_questions_as_the_commands_do() {
    let shop = shop();
    let till = "class Till {\n  int dueAmt;\n  int feeAmt;\n  void ring(Order order) {\n    dueAmt = order.ordAmt;\n    \
        if (dueAmt > 500) { feeAmt = dueAmt * 2; }\n  }\n}";
    shop.write("sales/Till.java", till);
    shop.stdout(&["save", "--place-new"]);
    let mut agent = Agent::connect(&shop);
    for (command, arguments) in [
        (&["trace", "Till.ring"][..], json!({"start": "Till.ring"})),
        (&["uses", "dueAmt"], json!({"name": "dueAmt"})),
        (&["impact", "dueAmt"], json!({"name": "dueAmt"})),
        (&["assess"], json!({})),
    ] {
        let printed = shop.stdout(command);
        assert!(command == ["assess"] || printed.contains("sales/Till.java:"), "{printed}");
        agent.hears(command[0], arguments, &[printed.trim_end()]);
    }
    agent.hears("business_rules", json!({}), &["1 rule\nsales/Till.java:6-6", "500"]);
    agent.hears("brief", json!({}), &["Rules\n- ", "(sales/Till.java:6)"]);
    agent.hears("uses", json!({"name": "ghost"}), &["error: no field"]);
}

#[test]
fn an_answer_holds_no_secret_and_no_code_that_is_out_of_scope() {
    let shop = shop();
    shop.write("sales/Till.java", "class Till { void ring(Order order) { order.ordAmt = 4711; } }");
    shop.write("sales/Safe.java", "class Safe { void fill(Order order) { order.ordAmt = 9090; } }");
    shop.stdout(&["save", "--place-new", "--mask", "4711|owes"]);
    let settings = ".codebrief/default/session.toml";
    shop.write(settings, shop.read(settings) + "\n[out_of_scope]\n'sales/Safe.java::Safe' = 'Retired'\n");
    let mut agent = Agent::connect(&shop);
    let uses = agent.hears("uses", json!({"name": "ordAmt"}), &["sales/Till.java:1", "sales/Safe.java:1"]);
    let all =
        uses + &agent.call("define", json!({"name": "ordAmt"})) + &agent.call("business_rules", json!({}));
    assert!(["4711", "owes", "9090"].iter().all(|secret| !all.contains(secret)), "{all}");
}

#[test]
fn a_long_answer_comes_in_pages_that_leave_nothing_out() {
    let shop = shop();
    shop.write("Many.java", (0..400).map(|n| format!("class Numbered{n} {{}}\n")).collect::<String>());
    let mut agent = Agent::connect(&shop);
    let first = agent.hears("locate", json!({"path": "Many.java"}), &["Page 1 of 2. Call again with page=2"]);
    let both = first + &agent.hears("locate", json!({"path": "Many.java", "page": "2"}), &["Page 2 of 2"]);
    assert_eq!(both.matches("- Numbered").count(), 400);
    agent.hears("locate", json!({"path": "Many.java", "page": 0}), &["error: this answer has 2 pages"]);
}

#[test]
fn the_server_notices_changes_to_the_code_and_the_session() {
    let shop = shop();
    let mut agent = Agent::connect(&shop);
    agent.hears("locate", json!({"path": "Bill"}), &["error: "]);
    shop.write("sales/Bill.java", "class Bill {}");
    agent.hears("locate", json!({"path": "Bill"}), &["In no module yet"]);
    shop.write("../glossary.json", shop.read("../glossary.json").replace("owes", "has to pay"));
    shop.stdout(&["save", "--load-glossary", "../glossary.json"]);
    agent.hears("define", json!({"name": "ordAmt"}), &["has to pay"]);

    let tree = ".codebrief/default/module_tree.json";
    let whole = shop.read(tree);
    shop.write(tree, "{");
    agent.hears("brief", json!({}), &["error: ", "module_tree.json"]);
    shop.write(tree, whole);
    agent.hears("brief", json!({}), &["Module Sales"]);
}

#[test]
fn an_agent_writes_the_wiki_and_corrects_what_the_checks_find() {
    let shop = shop();
    let mut agent = Agent::connect(&shop);
    agent.hears("submit_page", json!({"id": "made-up", "text": "# Page"}), &["error: no prompt with the id"]);
    for still in ["2 pages still to write", "1 page still to write", "The wiki is complete"] {
        let prompt = agent.call("next_prompt", json!({}));
        let id = prompt.lines().next().unwrap().strip_prefix("id: ").unwrap();
        agent.hears("submit_page", json!({"id": id, "text": " "}), &["error: the text is empty"]);
        let (draft, repair) =
            (json!({"id": id, "text": "# Page\n\nIt calls `inventedMethod`."}), format!("{id}-repair"));
        agent.hears("submit_page", draft.clone(), &["- `inventedMethod`", &repair]);
        agent.hears("submit_page", draft, &["error: no prompt with the id"]);
        agent.hears("next_prompt", json!({"id": repair}), &["A check of the draft"]);
        let answer =
            agent.hears("submit_page", json!({"id": repair, "text": "# Page\n\nIt sells. Well."}), &[still]);
        assert!(!answer.contains("findings"), "{answer}");
    }
    agent.hears("next_prompt", json!({}), &["The wiki is complete"]);
    agent.hears("locate", json!({"path": "Order"}), &["Page: docs", "Sales.md"]);
    assert_eq!(shop.json(&["generate", "--dry-run", "--json", "--model", "any"])["calls"], 0);
    let contents = shop.read("docs/llms.txt");
    assert!(
        contents.starts_with("# shop\n\n> It sells") && contents.contains("- [Sales](Sales.md): It sells"),
        "{contents}"
    );
    assert!(contents.contains("- [Glossary](glossary.md)") && !contents.contains("Well"), "{contents}");
}

#[test]
fn an_llms_txt_of_the_users_own_is_kept_and_fails_no_wiki() {
    let shop = shop();
    shop.write("docs/llms.txt", "Ours.");
    let ran = shop.run(&["generate", "--model-command", "echo It sells."]);
    assert!(ran.code == 0 && ran.stderr.contains("llms.txt is your own"), "{ran:?}");
    assert_eq!(shop.read("docs/llms.txt"), "Ours.");
}

#[test]
fn a_proposal_changes_nothing_and_never_touches_reviewed_work() {
    let shop = shop();
    let before = (shop.json(&["group"]), shop.stdout(&["glossary"]));
    let mut agent = Agent::connect(&shop);
    let wording = |name, business_name: &str| json!({"name": name, "business_name": business_name, "reason": "Line 4."});
    agent.hears(
        "propose_term",
        wording("ordQty", "Items\nordered"),
        &["- Name: Ord quantity", "+ Name: Items ordered"],
    );
    agent.hears("propose_term", wording("ordAmt", "Total"), &["error: a person has reviewed ordAmt"]);
    agent.hears("propose_term", wording("ghost", "Ghost"), &["error: neither"]);
    agent.hears("propose_term", wording("ordQty", &"x".repeat(81)), &["error: the business name is longer"]);
    let place = |module| json!({"path": "Cart", "module": module, "reason": "It holds an order."});
    agent.hears("propose_placement", place("Sales"), &["+ Sales: sales/Cart.java::Cart"]);
    agent.hears("propose_placement", place("People"), &["error: Cart is in People already"]);
    assert_eq!((shop.json(&["group"]), shop.stdout(&["glossary"])), before);
}

#[test]
fn our_section_of_agents_md_is_replaced_and_the_rest_is_kept() {
    let shop = shop();
    shop.write("AGENTS.md", "# Rules\r\n\r\nBe kind.\r\n");
    shop.stdout(&["export", "--to", "agents-md"]);
    let first = shop.read("AGENTS.md");
    assert!(first.starts_with("# Rules\r\n\r\nBe kind.\r\n\r\n<!-- codebrief:start -->\r\n"), "{first}");
    assert!(first.contains("**Sales**: Takes orders. Holds `Order`, in `sales`."), "{first}");
    assert!(first.contains("`ordAmt`: Order amount. What the customer owes.") && !first.contains("ordQty"));
    shop.write("AGENTS.md", first.replace("Takes orders", "Edited") + "More.");
    shop.stdout(&["export", "--to", "agents-md"]);
    assert_eq!(shop.read("AGENTS.md"), first.clone() + "More.");
    shop.write("AGENTS.md", first.replace("codebrief:end", ""));
    assert!(shop.error(&["export", "--to", "agents-md"]).contains("marks"));
}

#[test]
fn a_skill_is_named_as_its_folder_and_tells_guesses_from_reviews() {
    let shop = shop();
    shop.stdout(&["export", "--to", "skill"]);
    let read = |file| shop.read(&format!(".agents/skills/shop-codebase/{file}"));
    assert!(read("SKILL.md").starts_with("---\nname: shop-codebase\ndescription: \""));
    assert!(read("references/modules.md").contains("- Cart (`sales/Cart.java:1`)"));
    let glossary = read("references/glossary.md");
    assert!(
        glossary.contains("owes. (reviewed)") && glossary.contains("Ord quantity (a guess"),
        "{glossary}"
    );
}

#[test]
fn deepwiki_gets_at_most_thirty_pages_with_distinct_titles() {
    let shop = shop();
    shop.write("Many.java", (0..40).map(|n| format!("class C{n} {{}}\n")).collect::<String>());
    let leaf = |n| json!({"components": [format!("Many.java::C{n}")]});
    let parent = |n| (format!("Part {n}"), json!({"children": {"Core": leaf(n), "Rest": leaf(n + 20)}}));
    shop.write("../tree.json", Value::Object((0..20).map(parent).collect()).to_string());
    let ran = shop.run(&["export", "--to", "deepwiki", "--load-grouping", "../tree.json"]);
    assert!(ran.code == 0 && ran.stderr.contains("none for the lowest 31 modules"), "{ran:?}");
    let file: Value = serde_json::from_str(&shop.read(".devin/wiki.json")).unwrap();
    let pages = file["pages"].as_array().unwrap();
    let titles: std::collections::HashSet<_> =
        pages.iter().map(|page| page["title"].as_str().unwrap()).collect();
    assert_eq!((pages.len(), titles.len()), (30, 30));
    assert_eq!(
        pages.iter().filter_map(|page| page["parent"].as_str()).filter(|it| titles.contains(it)).count(),
        9
    );
    assert!(file["repo_notes"][0]["content"].as_str().unwrap().contains("What the customer owes."));
}

#[test]
fn explain_shows_the_definition_that_the_session_holds() {
    let shop = shop();
    for place in [["--in", "."], ["--session", "default"]] {
        assert!(
            shop.stdout(&["explain", "ordAmt", place[0], place[1]]).ends_with("): What the customer owes.\n")
        );
    }
    shop.write("../capitals.json", shop.read("../glossary.json").replace("ordAmt", "ORD-AMT"));
    assert!(
        shop.stdout(&["explain", "ord-amt", "--load-glossary", "../capitals.json"]).contains("customer owes")
    );
    assert_eq!(
        shop.json(&["explain", "ordAmt", "--in", ".", "--json"])["definition"],
        "What the customer owes."
    );
}
