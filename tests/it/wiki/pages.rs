//! What `generate` asks for and writes.

use std::process::Command;

use serde_json::Value;

use super::*;

#[test]
fn children_come_first_and_a_leaf_gets_the_prompt_that_is_shown() {
    let (shop, server) = (shop(), ModelServer::start(page));
    assert_ran(&generate(&shop, &server, &[]), 0, "Wrote 5 pages");
    let requests = server.requests();
    let request = |name| requests.iter().find(|request| subject(request) == name).unwrap();
    assert_eq!(subjects(&requests), ["Carts", "Orders", "Sales", "Users", "overview"]);
    let shown = shop.json(&curated(&["prompt", "--module", "Orders", "--json"]));
    assert_eq!(shown["system"], request("Orders").system());
    assert_eq!(shown["user"], request("Orders").user());
    assert!(request("Sales").user().contains(body(&shop, "Sales-Orders.md").trim()));
    assert!(request("overview").user().contains(body(&shop, "Sales.md").trim()));

    let metadata: Value = serde_json::from_str(&shop.read("docs/metadata.json")).unwrap();
    assert_eq!(metadata["generation_info"]["main_model"], "scripted");
    assert_eq!(metadata["statistics"], json!({"total_components": 4, "leaf_nodes": 3, "max_depth": 2}));
    assert_eq!((&metadata["projection"], &metadata["complete"]), (&Value::Null, &Value::Bool(true)));
    for file in ["overview.md", "module_tree.json", "first_module_tree.json", "glossary.md", "index.html"] {
        assert!(shop.path("docs").join(file).is_file());
        assert!(metadata["files_generated"].as_array().unwrap().contains(&file.into()));
    }
}

#[test]
fn awkward_names_get_distinct_pages_inside_the_folder() {
    let (shop, server) = (shop(), ModelServer::start(page));
    let module = |id| json!({"components": [id]});
    let tree =
        json!({"API": module(ORDER), "api": module(LINE), "../x": module(CART), "overview": module(USER)});
    shop.write("../tree.json", tree.to_string());
    assert_ran(&generate(&shop, &server, &[]), 0, "Wrote 5 pages");
    let overview = server.requests().pop().unwrap();
    for name in ["API", "api", "../x", "overview"] {
        let (_, link) = overview.user().split_once(&format!("- [{name}](")).unwrap();
        let file = link.split(')').next().unwrap();
        assert!(file != "overview.md" && !file.contains('/'));
        assert!(shop.read(&format!("docs/{file}")).starts_with(&format!("# {name}\n")));
    }
}

#[test]
fn a_failed_page_holds_back_its_parents_and_nothing_else() {
    let shop = shop();
    let server = ModelServer::start(|request| match subject(request) {
        "Carts" => Answer::error(400, "bad_request", "not today"),
        _ => page(request),
    });
    assert_ran(&generate(&shop, &server, &[]), 1, "Sales/Carts failed");
    assert_eq!(subjects(&server.requests()), ["Carts", "Orders", "Users"]);
    assert!(shop.read("docs/index.html").contains("not written yet"));
}

#[test]
fn what_a_page_gets_wrong_is_repaired_or_reported() {
    let text = "# Orders\n`Order.ordAmt`, `Line.java` and [home](overview.md) exist.\n\
        `OrderGhost`, `src/Gone.java`, [this](Nowhere.md) and [that](#no-heading) do not.\n\n\
        ```mermaid\ngraph TD\nA[run (fast)] --> B\n```\n\n```mermaid\nnot a diagram\n```";
    let shop = one_module();
    let ran = generate(&shop, &after(vec![Answer::text(text)]), &["--no-repair"]);
    assert_ran(&ran, 0, "1 to check");
    let findings = ran.stderr.lines().find_map(|line| line.strip_prefix("check: Orders.md: ")).unwrap();
    assert_eq!(
        findings.split("; ").collect::<Vec<_>>(),
        [
            "the link to #no-heading leads nowhere",
            "the link to Nowhere.md leads nowhere",
            "Mermaid diagram 2 does not render: unknown or missing Mermaid diagram header",
            "`OrderGhost` is not in the code",
            "there is no file `src/Gone.java`",
        ]
    );
    assert!(shop.read("docs/Orders.md").contains("A[\"run (fast)\"]"));
}

#[test]
fn a_dry_run_needs_no_model_and_writes_nothing() {
    let shop = shop();
    let dry_run = || shop.json(&curated(&["generate", "--dry-run", "--json", "--input-price", "2"]));
    let estimate = dry_run();
    assert_eq!(estimate["calls"], 5);
    assert_eq!(estimate["cost"], estimate["input_tokens"].as_f64().unwrap() * 2.0 / 1e6);
    assert!(!shop.path("docs").exists());
    generate(&shop, &ModelServer::start(page), &[]);
    assert_eq!((&dry_run()["calls"], &dry_run()["current"]), (&json!(0), &json!(5)));
}

#[test]
fn a_branch_is_created_once_and_pages_can_be_served_from_it() {
    let (shop, server) = (one_module(), ModelServer::start(page));
    assert_ran(&generate(&shop, &server, &["--create-branch"]), 2, "needs a git repository");
    assert!(Command::new("git").args(["init", "-q"]).current_dir(shop.path("")).status().unwrap().success());
    let run = || {
        assert_ran(&generate(&shop, &server, &["--create-branch", "--github-pages"]), 0, "On the branch");
        shop.read(".git/HEAD")
    };
    let head = run();
    assert!(head.contains("docs/codebrief-") && shop.path("docs/.nojekyll").exists());
    assert_eq!(run(), head);
}

#[test]
fn run_goes_on_to_the_wiki_of_each_session() {
    let (shop, server) = (shop(), ModelServer::start(page));
    shop.stdout(&curated(&["save", "--projection", "business"]));
    shop.stdout(&server.with(&["run", ".", "--output", "../out", "--generate"]));
    assert!(shop.read("../out/default/wiki/business/overview.md").starts_with("# overview"));
}

#[test]
fn a_projection_that_asks_only_for_the_dictionary_needs_no_model() {
    let shop = shop();
    shop.write("../data.json", json!({"name": "data", "output_artifacts": ["data_dictionary"]}).to_string());
    shop.stdout(&curated(&["generate", "--projection", "../data.json"]));
    for file in ["data-dictionary.md", "data-dictionary.csv", "index.html"] {
        assert!(shop.read(&format!("docs/data/{file}")).contains("cartCnt"));
    }
    assert!(!shop.path("docs/data/overview.md").exists());
}
