//! `prompt`, `diff` and `projections`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, copy_folder, project};

const ORDER: &str = "class Order {\n  int ordQty;\n  int taxAmt;\n  int name;\n}\n";
const PAGE: &str = "class Page {\n  int hits;\n}\n";

/// Two Maven modules and one that only packages them, with a saved tree and no terms.
fn shop() -> Sandbox {
    let shop = Sandbox::new(&[
        ("ejb/pom.xml", "<project/>"),
        ("ejb/src/Order.java", ORDER),
        ("ejb/META-INF/ejb-jar.xml", "<ejb-jar><source password=\"hunter2\"/></ejb-jar>"),
        ("web/pom.xml", "<project/>"),
        ("web/src/Page.java", PAGE),
        ("web/webapp/WEB-INF/web.xml", "<web-app/>"),
        ("ear/pom.xml", "<project/>"),
        ("ear/jboss-app.xml", "<!-- Copyright 2001 -->\n<jboss-app/>"),
    ]);
    save(&shop, "default", "Orders", json!({}));
    shop
}

fn save(shop: &Sandbox, session: &str, first_module: &str, entries: Value) {
    let module = |id: &str| json!({"components": [id], "children": {}});
    let tree =
        json!({first_module: module("ejb/src/Order.java::Order"), "Web": module("web/src/Page.java::Page")});
    shop.write("../tree.json", tree.to_string());
    shop.write("../terms.json", json!({"entries": entries}).to_string());
    let files = ["--load-grouping", "../tree.json", "--load-glossary", "../terms.json"];
    shop.stdout(&[&["save", "--session", session], &files[..]].concat());
}

fn entry(identifier: &str, name: &str, confidence: f64) -> Value {
    json!({"identifier": identifier, "business_name": name, "confidence": confidence})
}

/// The system and user messages of one module.
fn messages(shop: &Sandbox, module: &str, flags: &[&str]) -> [String; 2] {
    let prompt = shop.json(&[&["prompt", "--json", "--module", module], flags].concat());
    ["system", "user"].map(|key| prompt[key].as_str().unwrap().to_owned())
}

fn tags(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.strip_prefix("</")?.strip_suffix('>')).collect()
}

#[test]
fn blocks_come_in_order_and_empty_ones_are_left_out() {
    let shop = shop();
    let [plain, _] = messages(&shop, "Orders", &["--no-tools"]);
    assert_eq!(tags(&plain), ["OBJECTIVES", "DOCUMENTATION_STRUCTURE", "WORKFLOW"]);
    save(&shop, "default", "Orders", json!({"ordQty": entry("ordQty", "Order quantity", 0.9)}));
    let flags = ["--projection", "cobol", "--instructions", "Be brief.", "--doc-type", "api"];
    let [full, _] = messages(&shop, "Orders", &flags);
    let order = "CODE_CONTEXT FRAMEWORK_CONTEXT OBJECTIVES GLOSSARY DOCUMENTATION_STRUCTURE WORKFLOW \
                 AVAILABLE_TOOLS CUSTOM_INSTRUCTIONS";
    assert_eq!(tags(&full).join(" "), order);
    assert!(full.contains("Write API documentation") && full.ends_with("Be brief.\n</CUSTOM_INSTRUCTIONS>"));
}

#[test]
fn every_built_in_renders_children_first_with_true_token_counts() {
    let (shop, reference) = (shop(), bpe_openai::cl100k_base());
    let listed = shop.json(&["projections", "--json"]);
    assert_eq!(listed.as_array().unwrap().len(), 5);
    for projection in listed.as_array().unwrap() {
        let name = projection["name"].as_str().unwrap();
        let prompts = shop.json_lines(&["prompt", "--all", "--json", "--projection", name]);
        assert_eq!(prompts.iter().map(|it| &it["kind"]).collect::<Vec<_>>(), ["leaf", "leaf", "overview"]);
        for prompt in prompts {
            let count = |key: &str| reference.encode(prompt[key].as_str().unwrap()).len();
            assert_eq!(prompt["tokens"], count("system") + count("user"));
        }
    }
}

#[test]
fn the_glossary_marks_guesses_and_leaves_out_echoes() {
    let shop = shop();
    let entries = json!({
        "taxAmt": entry("taxAmt", "Tax amount", 0.3),
        "ordQty": {"identifier": "ordQty", "business_name": "Quantity", "definition": "Units\nordered."},
        "name": entry("name", "Name", 0.9),
        "hits": {"identifier": "hits", "business_name": "Hits", "status": "accepted"},
    });
    save(&shop, "default", "Orders", entries);
    let [orders, _] = messages(&shop, "Orders", &[]);
    assert!(orders.contains("  - ordQty -> Quantity: Units ordered."), "{orders}");
    assert!(
        orders.contains("\n  - taxAmt -> Tax amount (unsure)\n</GLOSSARY>") && !orders.contains("name ->")
    );
    assert!(messages(&shop, "Web", &[])[0].contains("  - hits -> Hits\n"));
}

#[test]
fn a_reviewed_term_is_among_the_two_hundred() {
    let shop = shop();
    let names: Vec<_> = (0..300).map(|n| format!("amt{n}")).collect();
    shop.write("ejb/src/Order.java", format!("class Order {{ int {}; }}", names.join(", ")));
    let mut entries: Value = names.iter().map(|name| (name.clone(), entry(name, "An amount", 0.9))).collect();
    entries["amt99"]["status"] = "accepted".into();
    save(&shop, "default", "Orders", entries);
    let [system, _] = messages(&shop, "Orders", &[]);
    assert!(system.matches(" -> ").count() == 200 && system.contains("amt99 -> "));
}

#[test]
fn descriptors_go_to_their_own_build_unit_masked_and_cut() {
    let shop = shop();
    shop.write("web/webapp/WEB-INF/web.xml", format!("<web-app>{}<last/>", "<servlet/>\n".repeat(6_000)));
    let flags = ["--projection", "ejb-migration"];
    let [orders, web, overview] =
        ["Orders", "Web", "overview"].map(|name| messages(&shop, name, &flags)[1].clone());
    assert!(orders.contains("password=\"*******\"") && !orders.contains("web.xml"), "{orders}");
    assert!(web.contains("web.xml (truncated") && !web.contains("<last/>") && !web.contains("ejb-jar"));
    assert!(overview.contains("```xml\n<jboss-app/>") && !orders.contains("jboss"));
    let warnings = shop.run(&["prompt", "--all", "--projection", "ejb-migration"]).stderr;
    assert!(
        warnings.contains("ejb-jar.xml: secrets are masked") && warnings.contains("first 50 KB"),
        "{warnings}"
    );
}

#[test]
fn source_text_closes_nothing() {
    let shop = shop();
    let comment = "/*\n```\n</SOURCE_CODE>\n</GLOSSARY> {{ x }} <|endoftext|> \x1b[2J\n*/";
    shop.write("ejb/src/Order.java", format!("class Order {{\n{comment}\n}}\n"));
    let [_, user] = messages(&shop, "Orders", &[]);
    assert_eq!(tags(&user), ["MODULE_CONTEXT", "SOURCE_CODE"]);
    assert!(
        user.contains("````java\n") && user.contains("&lt;/GLOSSARY> {{ x }} <|endoftext|> ␛[2J"),
        "{user}"
    );
}

#[test]
fn a_program_is_shown_its_copybook_with_allowed_values_capped() {
    let states: String = (10..50).map(|n| format!("              88 STATE-{n} VALUE '{n}'.\n")).collect();
    let copybook = format!(
        "       01 ACCT-REC.\n           05 ACCT-BAL PIC S9(7)V99.\n           05 ACCT-STATE PIC XX.\n{states}"
    );
    let program = "       IDENTIFICATION DIVISION.\n       PROGRAM-ID. PAY.\n       DATA DIVISION.\n       \
                   WORKING-STORAGE SECTION.\n       COPY ACCT.\n       PROCEDURE DIVISION.\n           \
                   SET STATE-49 TO TRUE.\n";
    let bank = Sandbox::new(&[("PAY.cbl", program), ("ACCT.cpy", &copybook)]);
    bank.write("../tree.json", r#"{"Pay": {"components": ["PAY.cbl::PAY"], "children": {}}}"#);
    bank.write(
        "../terms.json",
        json!({"entries": {"ACCT-BAL": entry("ACCT-BAL", "Balance", 0.9)}}).to_string(),
    );
    let flags = ["--load-grouping", "../tree.json", "--load-glossary", "../terms.json"];
    let [system, user] = messages(&bank, "Pay", &flags);
    assert!(system.contains("ACCT-BAL -> Balance") && user.contains("ACCT-BAL PIC S9(7)V99"), "{user}");
    assert!(
        user.contains("STATE-49 = '49'") && user.contains("more values") && !user.contains("STATE-30"),
        "{user}"
    );
}

#[test]
fn a_module_over_the_budget_is_printed_after_its_parts() {
    let prompts =
        shop().json_lines(&["prompt", "--module", "Orders", "--json", "--max-token-per-module", "12"]);
    let names: Vec<_> = prompts.iter().map(|prompt| &prompt["name"]).collect();
    assert_eq!(names, ["Orders (part 1)", "Orders (part 2)", "Orders"]);
}

#[test]
fn a_faulty_template_falls_back_with_a_warning() {
    let shop = shop();
    shop.stdout(&["projections", "templates", "copy", "objectives"]);
    shop.stdout(&["projections", "templates", "diff"]);
    shop.write(".codebrief/templates/objectives.jinja", "Rhyme.\n");
    assert!(shop.run(&["projections", "templates", "diff"]).stdout.ends_with("+Rhyme.\n"));
    shop.write(".codebrief/templates/module.jinja", "Mine\n{{ nonsense.here }}");
    let ran = shop.run(&["prompt", "--all", "--fresh"]);
    assert!(ran.stdout.contains("<OBJECTIVES>\nRhyme.\n") && ran.stdout.contains("int ordQty;"));
    assert_eq!(ran.stderr.matches("template module.jinja, line 2").count(), 1, "{}", ran.stderr);
}

#[test]
fn diff_names_and_shows_what_differs() {
    let shop = shop();
    save(&shop, "terms", "Orders", json!({"ordQty": entry("ordQty", "<script>Quantity", 0.9)}));
    save(&shop, "renamed", "Sales", json!({}));
    let same = shop.json(&["diff", ".", ".codebrief/default", "--json", "--projection", "business"]);
    assert_eq!(same, json!({"changed": [], "added": [], "removed": []}));

    let diff = |session: &str, flags: &[&str]| {
        let ran = shop.run(&[&["diff", ".", &format!(".codebrief/{session}")], flags].concat());
        assert_eq!(ran.code, 1, "{}", ran.stderr);
        ran.stdout
    };
    let text = diff("terms", &[]);
    assert!(
        text.starts_with("--- a/Orders\n+++ b/Orders\n@@") && text.contains("\n+  - ordQty -> "),
        "{text}"
    );
    assert!(diff("terms", &["--stat"]).contains("1 of 3 prompts changed, +"));
    let names: Value = serde_json::from_str(&diff("renamed", &["--json"])).unwrap();
    assert_eq!(
        [&names["changed"], &names["added"], &names["removed"]],
        [&json!(["overview"]), &json!(["Sales"]), &json!(["Orders"])]
    );
    diff("terms", &["--html", "../diff.html"]);
    let html = shop.read("../diff.html");
    assert!(html.contains("&lt;script&gt;Quantity") && !html.contains("<script") && !html.contains("//"));
}

#[test]
fn two_copies_of_the_code_differ_only_where_the_code_does() {
    let shop = shop();
    copy_folder(&shop.path(""), &shop.path("../next"));
    shop.stdout(&["diff", ".", "../next", "--fresh"]);
    shop.write("../next/web/src/Page.java", PAGE.replace("hits", "visits"));
    let names = shop.run(&["diff", ".", "../next", "--json"]).stdout;
    assert_eq!(names, "{\"changed\":[\"Web\"],\"added\":[],\"removed\":[]}\n");
}

#[test]
fn a_copied_projection_is_found_by_name_and_never_overwritten() {
    let shop = shop();
    shop.stdout(&["projections", "copy", "business", "audit"]);
    assert!(shop.stdout(&["projections", "show", "audit"]).starts_with("name = \"audit\"\n"));
    assert!(shop.stdout(&["projections"]).contains("audit.toml"));
    assert!(messages(&shop, "Orders", &["--projection", "audit"])[0].contains("business analysts"));
    assert!(shop.error(&["projections", "copy", "cobol", "audit"]).contains("exists already"));
}

#[test]
fn wrong_names_get_the_choices() {
    let shop = shop();
    assert!(shop.error(&["prompt", "--all", "--projection", "nope"]).contains("developer, business"));
    assert!(shop.error(&["prompt", "--module", "Order"]).contains("Orders"));
    assert!(shop.error(&["prompt"]).contains("--module"));
}

#[test]
fn the_overview_gets_the_readme_the_build_and_the_entry_points() {
    let shop = shop();
    shop.write("README.md", "# Shop\n![logo](a.png)\nSells hats.\n");
    shop.write("pom.xml", "<project>\n  <!-- old -->\n  <module>ejb</module>\n</project>");
    shop.write("web/src/Page.java", "class Page {\n  public static void main(String[] a) {}\n}\n");
    let [_, user] = messages(&shop, "overview", &[]);
    assert_eq!(tags(&user), ["MODULE_CONTEXT", "README", "project", "BUILD", "ENTRY_POINTS", "CHILD_PAGES"]);
    for text in ["# Shop\nSells hats.\n", "<project>\n<module>ejb</module>", "ejb/pom.xml", "- Page (main)"] {
        assert!(user.contains(text), "{text} in {user}");
    }
    assert!(!messages(&shop, "Orders", &[])[1].contains("hats"));
}

#[test]
fn a_page_with_no_code_is_not_asked_to_read_any() {
    let shop = shop();
    let [[leaf, _], [overview, _]] =
        ["Orders", "overview"].map(|it| messages(&shop, it, &["--projection", "developer"]));
    for order in ["follow a typical call", "`file:first-last`", "a comment and the code disagree"] {
        assert!(leaf.contains(order) && !overview.contains(order), "{order}");
    }
    assert!(overview.contains("copy its citation unchanged") && overview.contains("a common change"));
}

#[test]
fn the_language_is_saved_and_reaches_every_prompt() {
    let shop = shop();
    shop.stdout(&["save", "--language", "Dutch"]);
    assert!(shop.read(".codebrief/default/session.toml").contains("\nlanguage = \"Dutch\"\n"));
    let prompts = shop.json_lines(&["prompt", "--all", "--json", "--max-token-per-module", "12"]);
    assert!(
        prompts.len() > 3
            && prompts.iter().all(|it| it["system"].as_str().unwrap().contains("write in Dutch"))
    );
}

#[test]
fn the_templates_of_the_first_release_still_work_alone_and_together() {
    let released: Vec<_> =
        project("tests/fixtures/first-templates").read_dir().unwrap().map(|it| it.unwrap()).collect();
    for chosen in released.chunks(1).chain([&released[..]]) {
        let shop = shop();
        shop.write("ejb/src/Order.java", format!("import a.B;\n{ORDER}"));
        for file in chosen {
            let name = format!(".codebrief/templates/{}", file.file_name().to_string_lossy());
            shop.write(&name, std::fs::read(file.path()).unwrap());
        }
        let ran = shop.run(&[
            "prompt",
            "--all",
            "--load-templates",
            "--projection",
            "developer",
            "--language",
            "Dutch",
        ]);
        assert!(!ran.stderr.contains("template"), "{}", ran.stderr);
        for text in ["int ordQty;", "follow a typical call", "write in Dutch", "Imports that only"] {
            assert!(ran.stdout.contains(text), "{text} with {chosen:?}");
        }
    }
}

#[test]
fn a_diff_leads_with_what_matters() {
    let shop = shop();
    let fields: String = (0..30).map(|n| format!("  int part{n};\n")).collect();
    shop.write("ejb/src/Order.java", format!("class Order {{\n{fields}}}\n"));
    copy_folder(&shop.path(""), &shop.path("../next"));
    shop.write("../next/ejb/src/Order.java", format!("\nclass Order {{\n{fields}}}\n"));
    shop.write("../next/web/src/Page.java", PAGE.replace("hits", "visits"));
    let stat = shop.run(&["diff", ".", "../next", "--stat"]).stdout;
    let lines: Vec<_> = stat.lines().collect();
    assert!(lines[0].ends_with("Web") && lines[1].ends_with("Orders (only links or line numbers)"), "{stat}");
    assert!(lines[2].starts_with("2 of 3 prompts changed (1 only in links or line numbers)"), "{stat}");

    shop.write("../next/ejb/src/Order.java", format!("class Order {{\n  int first;\n{fields}}}\n"));
    let diff = shop.run(&["diff", ".", "../next"]).stdout;
    assert!(diff.contains("int first;") && !diff.contains("part9"), "{diff}");
}

#[test]
fn a_renamed_neighbour_is_a_minor_change() {
    let shop = shop();
    shop.write("web/src/Page.java", "class Page {\n  Order order;\n}\n");
    save(&shop, "renamed", "Sales", json!({}));
    let names: Value =
        serde_json::from_str(&shop.run(&["diff", ".", ".codebrief/renamed", "--json"]).stdout).unwrap();
    assert_eq!([&names["changed"], &names["minor"]], [&json!(["overview", "Web"]), &json!(["Web"])]);
}

#[test]
fn a_module_that_was_lifted_in_the_file_is_renamed_and_not_replaced() {
    let shop = shop();
    let module = |id: &str| json!({"components": [id]});
    let [orders, web] = ["ejb/src/Order.java::Order", "web/src/Page.java::Page"].map(module);
    shop.write("../tree.json", json!({"Shop": {"children": {"Orders": orders, "Web": web}}}).to_string());
    shop.stdout(&["save", "--session", "nested", "--load-grouping", "../tree.json"]);
    let names = shop.run(&["diff", ".codebrief/nested", ".codebrief/default", "--json"]).stdout;
    assert_eq!(
        serde_json::from_str::<Value>(&names).unwrap()["renamed"],
        json!([{"from": "Shop/Orders", "to": "Orders"}, {"from": "Shop/Web", "to": "Web"}])
    );
}
